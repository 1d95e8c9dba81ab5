"""How well the audit finds senses that were withheld from a dictionary, and what a real dictionary costs.

    python -m benchmarks.audit DATA_DIRECTORY

The shipped weights were fitted on these words. `benchmarks.fit_audit` gives figures cross-validated by word.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.measure import (
    SENSIFT_COMMAND,
    get_or_import_corpus,
    get_store_path,
    measure_command,
    report_metric,
    run_benchmark,
    run_lexicon_scorer,
)

CORPORA = "europarl11", "europarl3"
SEEDS = range(5)
TARGET = 0.7
MAX_SECONDS = 860  # ten times the import of europarl3
MAX_MEGABYTES = 2000


def write_gold_dictionary(data_directory: Path, corpus_name: str, seed: int, path: Path) -> None:
    scorer = data_directory / "bench" / "score_lexicon.py"
    gold_directory = data_directory / "gold" / "europarl-lexicon"
    measure_command([sys.executable, scorer, "dictionary", gold_directory, corpus_name, seed], path)


def benchmark(data_directory: Path, scratch_directory: Path) -> None:
    dictionary_path = scratch_directory / "dictionary.tei"
    findings_path = scratch_directory / "findings.jsonl"
    figures = defaultdict(list)
    for name in CORPORA:
        store_path = get_store_path(get_or_import_corpus(data_directory, scratch_directory, name))
        for seed in SEEDS:
            write_gold_dictionary(data_directory, name, seed, dictionary_path)
            command = [*SENSIFT_COMMAND, "audit", name, dictionary_path, "--kind", "missing-sense", "--json"]
            measure_command(command, findings_path, store_path)
            for measure, value in run_lexicon_scorer(
                data_directory, "audit", name, findings_path, seed
            ).items():
                figures[measure].append(value)
    for measure, values in figures.items():
        report_metric(f"audit, both corpora: {measure}", mean(values), at_least=TARGET)

    real_path = data_directory / "formats" / "dictionaries" / "freedict-fra-eng.tei.xz"
    usage = measure_command([*SENSIFT_COMMAND, "audit", CORPORA[-1], real_path], store=store_path)
    report_metric("audit of freedict-fra-eng against europarl3, s", usage.seconds, at_most=MAX_SECONDS)
    report_metric("audit of freedict-fra-eng against europarl3, MB", usage.megabytes, at_most=MAX_MEGABYTES)


if __name__ == "__main__":
    run_benchmark(benchmark)
