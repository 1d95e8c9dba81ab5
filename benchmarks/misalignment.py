"""The alignment quality of translations, of shifted files and of unrelated documents."""

from pathlib import Path

from benchmarks.measure import decompress_rows, report_metric, run_benchmark
from sensift.align.measurements import GOOD_QUALITY, MIN_USABLE_QUALITY
from sensift.formats.text_files import read_lines
from sensift.importing.build import build_corpus
from sensift.importing.options import ImportOptions
from sensift.importing.report import AlignmentSummary, ImportReport

PAIRS = [("europarl11", "el"), ("nt11", "sv"), ("ntrex13", "ja")]
ROW_COUNT = 500


def measure_pair(texts: dict[str, list[str]], scratch: Path, unaligned: bool = False) -> AlignmentSummary:
    paths = [scratch / f"pair.{tag}" for tag in texts]
    for path, lines in zip(paths, texts.values(), strict=True):
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    report = ImportReport()
    build_corpus(paths, "fr", ImportOptions(unaligned=unaligned), report=report)
    return report.alignment[0]


def benchmark(data: Path, scratch: Path) -> None:
    for name, tag in PAIRS:
        french, other = (
            list(
                read_lines(
                    decompress_rows(data / "corpora" / name / f"{name}.{each}.xz", scratch, 3 * ROW_COUNT)
                )
            )
            for each in ("fr", tag)
        )
        french = french[:ROW_COUNT]
        label = f"alignment quality, {name} fr-{tag}"
        aligned = measure_pair({"fr": french, tag: other[:ROW_COUNT]}, scratch)
        report_metric(label, aligned.quality or 0, at_least=GOOD_QUALITY)
        shifted = measure_pair({"fr": french, tag: other[1 : ROW_COUNT + 1]}, scratch)
        report_metric(f"{label}, shifted", shifted.quality or 0, detail=f"offset {shifted.offset}")
        unrelated = measure_pair({"fr": french, tag: other[-ROW_COUNT:]}, scratch, unaligned=True)
        report_metric(f"{label}, unrelated", unrelated.quality or 0, at_most=MIN_USABLE_QUALITY)


if __name__ == "__main__":
    run_benchmark(benchmark)
