"""Senses from contexts: quality on the gold data, speed against scikit-learn, and memory."""

import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.measure import (
    SENSIFT_COMMAND,
    decompress_rows,
    measure_command,
    report_metric,
    run_benchmark,
    run_scorer,
)
from sensift.contexts.encoder_files import RECOMMENDED_MODEL
from sensift.contexts.recipe import PRESETS

PEER = Path(__file__).with_name("peers") / "contexts.py"


def split_by_lemma(table: Path) -> dict[str, tuple[Path, list[str]]]:
    """Write one table per lemma, and return its path and gold senses by lemma."""
    header, *lines = table.read_bytes().splitlines(keepends=True)
    rows = defaultdict(list)
    for line in lines:
        rows[line.split(b"\t")[1].decode()].append(line)
    tables = {}
    for lemma, lemma_lines in rows.items():
        path = table.with_name(f"{table.stem}-{lemma}.tsv")
        path.write_bytes(b"".join([header, *lemma_lines]))
        tables[lemma] = path, [line.split(b"\t")[2].decode() for line in lemma_lines]
    return tables


def measure_quality(data: Path, scratch: Path, encoder: str | None = None) -> None:
    options = ["--json", *(["--encoder", encoder] if encoder else [])]
    output = scratch / "clusters.jsonl"
    variant, targets = (
        ("with the encoder", (0.45, 0.15, 0.72)) if encoder else ("default", (0.25, 0.07, 0.66))
    )
    contexts = data / "gold" / "contexts"
    snippets = data / "gold" / "snippets"

    ari_by_lemma = {}
    for lemma, (path, senses) in split_by_lemma(
        decompress_rows(contexts / "line-hard-serve-interest.tsv.xz", scratch)
    ).items():
        measure_command([*SENSIFT_COMMAND, "discriminate", path, "-k", len(set(senses)), *options], output)
        ari_by_lemma[lemma] = run_scorer(data, "clusters", path, output)["ari"]
    mean = sum(ari_by_lemma.values()) / len(ari_by_lemma)
    report_metric(
        f"ARI, line, hard, serve, interest, true K, {variant}",
        mean,
        at_least=targets[0],
        detail=str(ari_by_lemma),
    )

    for name, command, source, gold, target in (
        (
            "Senseval-2",
            "discriminate",
            contexts / "senseval2.tsv.xz",
            contexts / "senseval2.tsv.xz",
            targets[1],
        ),
        ("AMBIENT", "snippets", snippets / "ambient-results.tsv.xz", snippets / "ambient.tsv.xz", targets[2]),
    ):
        measure_command([*SENSIFT_COMMAND, command, source, *options], output)
        scores = run_scorer(data, "clusters", gold, output)
        report_metric(f"ARI, {name}, {variant}", scores["ari"], at_least=target, detail=str(scores))


def measure_speed(data: Path, scratch: Path) -> None:
    source = data / "gold" / "contexts" / "line-hard-serve-interest.tsv.xz"
    table = decompress_rows(source, scratch / "4000", 4001)
    lsa = ["--features", "unigrams", "--svd", 2, "--method", "direct"]
    for name, options, peer in (
        ("default", [], "LSA"),
        ("LSA", lsa, "LSA"),
        *((preset, ["--preset", preset], preset) for preset in ("PB1", "PB3", "SC1", "SC2")),
    ):
        commands = (
            [*SENSIFT_COMMAND, "discriminate", table, "-k", 6, "--json", *options],
            [sys.executable, PEER, table, 6, peer],
        )
        sensift_seconds, peer_seconds = (
            min(measure_command(command).seconds for _ in range(3)) for command in commands
        )
        detail = f"{sensift_seconds:.2f} s against {peer_seconds:.2f} s"
        report_metric(
            f"discriminate, 4,000 uses, {name}: times faster than scikit-learn",
            peer_seconds / sensift_seconds,
            at_least=2,
            detail=detail,
        )


def measure_memory(data: Path, scratch: Path) -> None:
    """40,000 uses of one lemma: all the gold contexts, long and short, as if they had one target."""
    tables = sorted((data / "gold" / "contexts").glob("*.tsv.xz"))
    lines = [
        line for table in tables for line in decompress_rows(table, scratch).read_bytes().splitlines()[1:]
    ]
    rows = [
        b"%d\tword\t%s\n" % (number, line.split(b"\t", 3)[3]) for number, line in enumerate(lines[-40_000:])
    ]
    table = scratch / "40000.tsv"
    table.write_bytes(b"".join([b"id\tlemma\tleft\ttarget\tright\n", *rows]))
    for name, options in {"default": [], **{preset: ["--preset", preset] for preset in PRESETS}}.items():
        usage = measure_command([*SENSIFT_COMMAND, "discriminate", table, "-k", 6, "--json", *options])
        report_metric(
            f"discriminate, 40,000 uses, {name}: MB",
            usage.megabytes,
            at_most=2000,
            detail=f"{usage.seconds:.1f} s",
        )


def benchmark(data: Path, scratch: Path) -> None:
    measure_quality(data, scratch)
    measure_speed(data, scratch)
    measure_memory(data, scratch)
    if "--encoder" in sys.argv:  # it downloads the model, and takes minutes
        measure_quality(data, scratch, RECOMMENDED_MODEL)


if __name__ == "__main__":
    run_benchmark(benchmark)
