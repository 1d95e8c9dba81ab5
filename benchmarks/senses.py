"""How well senses are found, through `sensift analyse --json` and the scorers that come with the data.

The stored weights were fitted on these words. `benchmarks.fit_senses` gives the cross-validated figures.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.labelled_words import read_gold_table
from benchmarks.measure import (
    SENSIFT_COMMAND,
    get_or_import_corpus,
    get_store_path,
    measure_command,
    report_metric,
    run_benchmark,
    run_lexicon_scorer,
    run_scorer,
)
from sensift.senses.suggestions import suggest_senses
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import WordAnalysis, analyse_word

ONE_TRANSLATION = {"europarl11": "de", "europarl3": "en"}
FRENCH_MINIMA = {
    "recall": 0.98,
    "ari": 0.52,
    "purity": 0.80,
    "rare_ap": 0.45,
    "senses_in_20_lines": 0.80,
    "expression_f1": 0.72,
    "expression_purity": 0.88,
}
FRENCH_MAXIMA = {"superclusters": 15, "other_word_in_rarest_10": 0.07}
MIN_ONE_TRANSLATION_ARI = 0.45
GREEK_MINIMA = {"default": {"ari": 0.29, "rare_ap": 0.40}, "paper": {"ari": 0.18}}
MIN_PSEUDOWORD_PURITY = {"default": 0.96, "paper": None}
VERDICT_COUNT = 10


def write_analyses(corpus: StoredCorpus, queries: list[str], rows_path: Path, *options: object) -> Path:
    command = [*SENSIFT_COMMAND, "analyse", corpus.name, *queries, *options, "--json"]
    measure_command(command, rows_path, get_store_path(corpus))
    return rows_path


def benchmark_french(data_directory: Path, scratch_directory: Path) -> None:
    inventory = read_gold_table(data_directory / "gold" / "europarl-lexicon" / "senses.tsv")
    figures = defaultdict(list)
    for name, language in ONE_TRANSLATION.items():
        corpus = get_or_import_corpus(data_directory, scratch_directory, name)
        queries = sorted({sense["lemma"] for sense in inventory if sense["corpus"] == name})
        rows_path = write_analyses(corpus, queries, scratch_directory / "rows.jsonl")
        for metric, value in run_lexicon_scorer(data_directory, "senses", name, rows_path).items():
            figures[metric].append(value)
        write_analyses(corpus, queries, rows_path, "--languages", language)
        figures["ari, one translation"].append(
            run_lexicon_scorer(data_directory, "senses", name, rows_path)["ari"]
        )
    minima = FRENCH_MINIMA | {"ari, one translation": MIN_ONE_TRANSLATION_ARI}
    for metric, values in figures.items():
        report_metric(
            f"French: {metric}",
            float(np.mean(values)),
            at_least=minima.get(metric),
            at_most=FRENCH_MAXIMA.get(metric),
            detail=" / ".join(map(str, values)),
        )


def measure_suggestion_accuracy(word: WordAnalysis, gold_uses: list[dict[str, str]]) -> float:
    """Answer `VERDICT_COUNT` questions from the labels; return the share of the rest suggested correctly."""
    names = sorted({use["sense"] for use in gold_uses})
    senses = {(int(use["row"]) - 1, int(use["token"]) - 1): names.index(use["sense"]) for use in gold_uses}
    positions = zip(word.matches.rows.tolist(), word.matches.first_tokens.tolist(), strict=True)
    expected = np.array([senses.get(position, -1) for position in positions])
    # A use without a label cannot be answered. Repeats are never asked about, so it is marked as one.
    analysis = replace(word.analysis, repeats=np.where(expected < 0, 0, word.analysis.repeats))
    labels = np.full(len(expected), -1)
    for _ in range(VERDICT_COUNT):
        use = suggest_senses(analysis, labels).next_use_to_label
        labels[use] = expected[use]
    return float((suggest_senses(analysis, labels).sense == expected)[(labels < 0) & (expected >= 0)].mean())


def benchmark_greek(data_directory: Path, scratch_directory: Path) -> None:
    corpus = get_or_import_corpus(data_directory, scratch_directory, "nt11", "grc")
    gold_path = data_directory / "gold" / "nt11-senses.tsv.xz"
    uses_by_lemma = defaultdict(list)
    for use in read_gold_table(gold_path):
        uses_by_lemma[use["lemma"]].append(use)
    for preset, minima in GREEK_MINIMA.items():
        rows_path = write_analyses(
            corpus, sorted(uses_by_lemma), scratch_directory / "rows.jsonl", "--preset", preset
        )
        for metric, value in run_scorer(data_directory, "senses", gold_path, rows_path).items():
            report_metric(f"nt11, {preset}: {metric}", value, at_least=minima.get(metric))
    accuracies = [
        measure_suggestion_accuracy(analyse_word(corpus, lemma), uses)
        for lemma, uses in uses_by_lemma.items()
    ]
    report_metric(
        f"nt11: correct suggestions after {VERDICT_COUNT} verdicts", float(np.mean(accuracies)), at_least=0.8
    )


def benchmark_pseudowords(data_directory: Path, scratch_directory: Path) -> None:
    corpus = get_or_import_corpus(data_directory, scratch_directory, "europarl11")
    queries = (data_directory / "gold" / "europarl11-pseudowords.txt").read_text(encoding="utf-8").split()
    for preset, minimum in MIN_PSEUDOWORD_PURITY.items():
        rows_path = write_analyses(
            corpus, queries, scratch_directory / "rows.jsonl", "--preset", preset, "-k", 2
        )
        purity = run_scorer(data_directory, "pseudowords", rows_path)["purity"]
        report_metric(f"europarl11, {preset}: pseudoword purity, K=2", purity, at_least=minimum)


def benchmark(data_directory: Path, scratch_directory: Path) -> None:
    benchmark_french(data_directory, scratch_directory)
    benchmark_greek(data_directory, scratch_directory)
    benchmark_pseudowords(data_directory, scratch_directory)


if __name__ == "__main__":
    run_benchmark(benchmark)
