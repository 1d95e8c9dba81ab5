"""Import: its speed beside eflomal, its memory and store at scale, and the share that reading takes.

With `reading` after the data directory, only the last is measured.
"""

import shutil
import sys
from itertools import islice
from pathlib import Path

from benchmarks.align import run_eflomal, write_tokenised_pair
from benchmarks.corpus_files import LANGUAGES, WRITERS
from benchmarks.measure import (
    SENSIFT_COMMAND,
    ResourceUsage,
    decompress_rows,
    measure_command,
    report_metric,
    run_benchmark,
)
from sensift.formats.text_files import normalize_line, read_lines

TMX_UNITS = 500_000
PAIR_COUNT = 100_000
IN_MEMORY_FORMATS = "XLSX", "DOCX"
STREAM_SCRIPT = """
import sys
from pathlib import Path
from sensift.importing.options import ImportOptions
from sensift.importing.stages import detect_columns, list_files

with list_files([Path(sys.argv[1])], ImportOptions()) as listing:
    detection = detect_columns(listing, ImportOptions())
    print(sum(1 for detected in detection.detected_files for _ in detected.iter_rows()))
"""
READ_SCRIPT = """
import sys, time
from pathlib import Path
from sensift.core.progress import ignore_progress
from sensift.importing.options import ImportOptions
from sensift.importing.report import ImportReport
from sensift.importing.stages import detect_columns, join_tables, list_files, read_tables

options = ImportOptions()
report = ImportReport()
started = time.perf_counter()
with list_files([Path(sys.argv[1])], options) as listing:
    tables = read_tables(detect_columns(listing, options), "fr", options, report, ignore_progress)
join_tables(tables, "fr", options, report, ignore_progress)
print(time.perf_counter() - started)
"""


def import_files(files: list[Path], store: Path) -> ResourceUsage:
    return measure_command(
        [*SENSIFT_COMMAND, "import", "corpus", *files, "--source", "fr", "--replace"], store=store
    )


def warm_up(data_directory: Path, temp_directory: Path) -> None:
    """Compile the kernels and prepare each language's dictionary, as any earlier import would have."""
    files = [
        decompress_rows(file, temp_directory / "warm", 200)
        for file in (data_directory / "corpora" / "europarl11").glob("*.xz")
    ]
    import_files(files, temp_directory / "warm.db")


def compare_with_eflomal(data_directory: Path, temp_directory: Path) -> None:
    files = sorted((data_directory / "corpora" / "europarl11").glob("*.xz"))
    sensift_usage = import_files(files, temp_directory / "europarl11.db")
    french = data_directory / "corpora" / "europarl11" / "europarl11.fr.xz"
    eflomal_seconds = 0.0
    for file in files:
        if file != french and ".ids" not in file.name:
            eflomal_seconds += run_eflomal(
                *write_tokenised_pair(french, file, temp_directory), temp_directory
            ).seconds
    detail = (
        f"{sensift_usage.seconds:.1f} s and {sensift_usage.megabytes:.0f} MB, against {eflomal_seconds:.0f} s"
    )
    report_metric(
        "import of europarl11, times faster than eflomal's ten pairs",
        eflomal_seconds / sensift_usage.seconds,
        at_least=8,
        detail=detail,
    )


def measure_scaling(data_directory: Path, temp_directory: Path) -> None:
    compressed_files = sorted((data_directory / "corpora" / "europarl3").glob("*.xz"))
    files = [decompress_rows(file, temp_directory / "whole") for file in compressed_files]
    with files[0].open("rb") as lines:
        row_count = sum(1 for _ in lines)
    tenth_import = import_files(
        [decompress_rows(file, temp_directory / "tenth", row_count // 10) for file in compressed_files],
        temp_directory / "tenth.db",
    )
    full_import = import_files(files, temp_directory / "europarl3.db")
    text_bytes = sum(file.stat().st_size for file in files if file.suffix != ".ids")
    store_bytes = sum(file.stat().st_size for file in temp_directory.glob("europarl3.db*"))
    report_metric("import of europarl3, peak MB of all processes", full_import.megabytes, at_most=2000)
    detail = f"{full_import.seconds:.1f} s against {tenth_import.seconds:.1f} s"
    report_metric(
        "import of europarl3, time against a tenth of it",
        full_import.seconds / tenth_import.seconds,
        at_most=12,
        detail=detail,
    )
    detail = f"{store_bytes / 1e6:.0f} MB against {text_bytes / 1e6:.0f} MB"
    report_metric(
        "store of europarl3, size against the plain text", store_bytes / text_bytes, at_most=3, detail=detail
    )


def write_pairs(data_directory: Path, temp_directory: Path, format_name: str, count: int) -> Path:
    """Write the first `count` French-English pairs of europarl3 in one format, and return the directory."""
    texts = (
        read_lines(data_directory / "corpora" / "europarl3" / f"europarl3.{tag}.xz") for tag in LANGUAGES
    )
    pairs = ((normalize_line(fr), normalize_line(en)) for fr, en in zip(*texts, strict=True))
    directory = temp_directory / f"{WRITERS[format_name].__name__}-{count}"
    directory.mkdir()
    WRITERS[format_name](directory, list(islice(filter(all, pairs), count)))
    return directory


def measure_reading(data_directory: Path, temp_directory: Path) -> None:
    for format_name in WRITERS:
        count = TMX_UNITS if format_name == "TMX" else PAIR_COUNT
        large, small = (
            write_pairs(data_directory, temp_directory, format_name, size) for size in (count, count // 10)
        )
        measure_command([sys.executable, "-c", READ_SCRIPT, large], temp_directory / "seconds")
        read_seconds = float((temp_directory / "seconds").read_text())
        full_import = import_files([large], temp_directory / "read.db")
        label = f"{format_name} of {count:,} pairs"
        detail = f"{read_seconds:.1f} s of {full_import.seconds:.1f} s"
        report_metric(
            f"{label}, reading's share of the import",
            read_seconds / full_import.seconds,
            at_most=0.2,
            detail=detail,
        )
        large_megabytes, small_megabytes = (
            measure_command([sys.executable, "-c", STREAM_SCRIPT, directory]).megabytes
            for directory in (large, small)
        )
        limit = None if format_name in IN_MEMORY_FORMATS else 1.1
        detail = f"{large_megabytes:.0f} MB against {small_megabytes:.0f} MB"
        report_metric(
            f"{label}, the reader's memory against a tenth",
            large_megabytes / small_megabytes,
            at_most=limit,
            detail=detail,
        )
        for directory in (large, small):
            shutil.rmtree(directory)
        for file in temp_directory.glob("read.db*"):
            file.unlink()


def measure_all(data_directory: Path, temp_directory: Path) -> None:
    warm_up(data_directory, temp_directory)
    for measure in (measure_scaling, measure_reading, compare_with_eflomal):
        measure(data_directory, temp_directory)


def measure_reading_only(data_directory: Path, temp_directory: Path) -> None:
    warm_up(data_directory, temp_directory)
    measure_reading(data_directory, temp_directory)


if __name__ == "__main__":
    run_benchmark(measure_reading_only if sys.argv[2:] == ["reading"] else measure_all)
