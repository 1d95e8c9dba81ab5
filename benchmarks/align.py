"""Word alignment beside eflomal: error rate, speed and memory."""

import sys
from pathlib import Path

from benchmarks.measure import (
    SENSIFT_COMMAND,
    ResourceUsage,
    decompress_rows,
    measure_command,
    report_metric,
    run_benchmark,
    run_scorer,
)
from sensift.corpus.tokens import tokenise
from sensift.formats.text_files import read_lines

EFLOMAL = [Path(sys.executable).with_name("eflomal-align"), "--overwrite"]
PREFIXES = ["--source-prefix", 4, "--target-prefix", 4]
HANSARDS_AER = 5.5


def run_eflomal(source: Path, target: Path, scratch: Path, *options: object) -> ResourceUsage:
    """Both directions, into `forward` and `reverse` in the scratch directory."""
    return measure_command(
        [*EFLOMAL, "-s", source, "-t", target, "-f", scratch / "forward", "-r", scratch / "reverse", *options]
    )


def write_tokenised_pair(source: Path, target: Path, scratch: Path) -> tuple[Path, Path]:
    """Two files named `corpus.language.xz` as space-separated tokens, less the rows that one lacks."""
    sides = [tokenise(path.name.split(".")[1], read_lines(path)) for path in (source, target)]
    rows = ((sides[0].tokens.lengths > 0) & (sides[1].tokens.lengths > 0)).nonzero()[0]
    files = scratch / "source", scratch / "target"
    for side, file in zip(sides, files, strict=True):
        forms = side.vocabulary.forms
        lines = (" ".join(forms[word] for word in side.tokens[row].tolist() if forms[word]) for row in rows)
        file.write_text("".join(line + "\n" for line in lines), "utf-8")
    return files


def compute_best_eflomal_aer(data: Path, gold: Path, scratch: Path) -> float:
    """The least error rate of eflomal's two directions and of their intersection."""
    forward, reverse = ((scratch / name).read_text().splitlines() for name in ("forward", "reverse"))
    intersection = (
        " ".join(set(one.split()) & set(other.split())) for one, other in zip(forward, reverse, strict=True)
    )
    (scratch / "both").write_text("".join(line + "\n" for line in intersection))
    return min(
        run_scorer(data, "links", gold, scratch / name)["aer"] for name in ("forward", "reverse", "both")
    )


def benchmark_error_rates(data: Path, scratch: Path) -> None:
    for name in ("hansards-en-fr", "xl-wa-en-es", "xl-wa-en-it", "xl-wa-en-nl"):
        base = data / "gold" / "links" / name
        gold = Path(f"{base}.tsv.xz")
        source, target = (decompress_rows(Path(f"{base}.{end}.xz"), scratch) for end in ("source", "target"))
        measure_command([*SENSIFT_COMMAND, "align", source, target], scratch / "links")
        run_eflomal(source, target, scratch, *PREFIXES)
        eflomal_aer = compute_best_eflomal_aer(data, gold, scratch)
        report_metric(
            f"AER on {name}",
            run_scorer(data, "links", gold, scratch / "links")["aer"],
            at_most=HANSARDS_AER if name.startswith("hansards") else eflomal_aer,
            detail=f"eflomal on 4-letter prefixes: {eflomal_aer}",
        )


def benchmark_speed(data: Path, scratch: Path, rows: int | None = 100_000, min_speedup: int = 15) -> None:
    corpus_directory = data / "corpora" / "europarl3"
    source, target = (
        decompress_rows(corpus_directory / f"europarl3.{language}.xz", scratch, rows)
        for language in ("fr", "en")
    )
    measure_command(
        [
            *SENSIFT_COMMAND,
            "align",
            *(
                decompress_rows(corpus_directory / f"europarl3.{language}.xz", scratch / "warm", 100)
                for language in ("fr", "en")
            ),
        ]
    )
    sensift_usage = measure_command([*SENSIFT_COMMAND, "align", source, target], scratch / "links")
    eflomal_usage = run_eflomal(source, target, scratch)
    report_metric(
        f"aligning {f'{rows:,}' if rows else 'all'} rows of europarl3, times faster than eflomal",
        eflomal_usage.seconds / sensift_usage.seconds,
        at_least=min_speedup,
        detail=f"{sensift_usage.seconds:.1f} s and {sensift_usage.megabytes:.0f} MB "
        f"against {eflomal_usage.seconds:.0f} s and {eflomal_usage.megabytes:.0f} MB",
    )


def benchmark(data: Path, scratch: Path) -> None:
    benchmark_speed(data, scratch)
    benchmark_error_rates(data, scratch)
    benchmark_speed(data, scratch, None, 10)


if __name__ == "__main__":
    run_benchmark(benchmark)
