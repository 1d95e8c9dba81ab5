"""Sentence alignment: F1 on Text+Berg, a missing book of the Bible, and growth of the time."""

import json
from pathlib import Path

from benchmarks.measure import SENSIFT_COMMAND, measure_command, report_metric, run_benchmark, run_scorer
from sensift.formats.text_files import read_lines


def benchmark_text_berg(data: Path, scratch: Path) -> None:
    for name, parts in (("development", ["dev"]), ("test", ["test0", "test1", "test2"])):
        files = []
        for part in parts:
            base = data / "gold" / "sentences" / f"textberg-{part}"
            measure_command(
                [*SENSIFT_COMMAND, "align", "--sentences", f"{base}.de", f"{base}.fr"], scratch / part
            )
            files += [f"{base}.pairs", scratch / part]
        report_metric(
            f"strict F1 of sentence pairs, Text+Berg {name}",
            run_scorer(data, "sentences", *files)["f1"],
            at_least=0.85,
        )


def benchmark_missing_verses(data: Path, scratch: Path, language: str, verses: int) -> float:
    """The seconds taken to align the French Bible's first verses with a translation that lacks some."""
    corpus_directory = data / "corpora" / "bible12"
    gap = range(verses // 2, verses // 2 + verses // 10)
    rows_by_language = {"fr": range(verses), language: [row for row in range(verses) if row not in gap]}
    for tag, rows in rows_by_language.items():
        lines = list(read_lines(corpus_directory / f"bible12.{tag}.xz"))
        (scratch / tag).write_text("".join(lines[row] + "\n" for row in rows), "utf-8")
    usage = measure_command(
        [*SENSIFT_COMMAND, "align", "--sentences", scratch / "fr", scratch / language], scratch / "beads"
    )
    beads = ([json.loads(side) for side in line.split(":")] for line in read_lines(scratch / "beads"))
    correct_count = sum(
        source == [rows_by_language[language][row] for row in target]
        for source, target in beads
        if len(target) == 1
    )
    report_metric(
        f"verses paired rightly, {verses:,} of fr-{language} with a tenth missing",
        correct_count / len(rows_by_language[language]),
        detail=f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB",
    )
    return usage.seconds


def benchmark(data: Path, scratch: Path) -> None:
    benchmark_text_berg(data, scratch)
    benchmark_missing_verses(data, scratch, "zh", 3000)
    small, large = (benchmark_missing_verses(data, scratch, "de", verses) for verses in (3000, 30_000))
    report_metric("sentence alignment, time for ten times the text", large / small, at_most=12)


if __name__ == "__main__":
    run_benchmark(benchmark)
