"""How often the first three English equivalents of a labelled sense include one of the inventory's."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tests.live_server import run_live_server

from benchmarks.measure import (
    get_or_import_corpus,
    get_store_path,
    report_metric,
    run_benchmark,
    run_lexicon_scorer,
)
from sensift.store.database import open_store

# The method was developed on europarl11, so only europarl3 has targets.
TARGETS = {"europarl11": {}, "europarl3": {"expression_hit": 0.65, "sense_hit": 0.85}}


def benchmark(data_directory: Path, scratch_directory: Path) -> None:
    for name, targets in TARGETS.items():
        corpus = get_or_import_corpus(data_directory, scratch_directory, name)
        # The scorer assigns senses, which the other benchmarks must not see.
        path = scratch_directory / f"equivalents-{name}.db"
        with (
            closing(sqlite3.connect(get_store_path(corpus))) as source,
            closing(sqlite3.connect(path)) as copy,
        ):
            source.backup(copy)
        with closing(open_store(f"sqlite:///{path}")) as store, run_live_server(store) as base_url:
            scores = run_lexicon_scorer(data_directory, "equivalents", name, base_url)
        for metric, value in sorted(scores.items()):
            report_metric(f"{name}: {metric}", value, at_least=targets.get(metric))


if __name__ == "__main__":
    run_benchmark(benchmark)
