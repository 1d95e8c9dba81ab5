"""How many lines the user reads before each of Schwarz's four constructions in europarl3."""

import re
from pathlib import Path

import numpy as np

from benchmarks.measure import get_or_import_corpus, report_metric, run_benchmark
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import WordAnalysis, analyse_word
from sensift.words.lines import read_lines
from sensift.words.patterns import find_use_pattern, list_patterns

# By name: the headword, the pattern's label, and a regular expression for the true uses with the headword
# written as §. The matches were model-checked.
CONSTRUCTIONS = {
    "faire payer": ("payer", "faire payer", r"\b(?:faire|fai[st]\w*|font|fer\w+|fasse\w*) §"),
    "glisser qc à qn": ("glisser", "glisser … à", r"§ une? (?:\w+ ){1,2}à "),
    "abandonner qc en faveur de qc": (
        "abandonner",
        "abandonner … en faveur de",
        r"§ les? [^,.]* en faveur d",
    ),
    "payer qc sur qc": (
        "payer",
        "payer … sur",
        r"§ (?:\S+ ){1,3}(?:TVA|taxes?|impôts?|droits|intérêts) (?:\w+ ){0,2}sur ",
    ),
}
PARAPHRASE_ROW = 237220  # one-based; *se payer de mots*


def match_true_uses(word: WordAnalysis, regex: str) -> np.ndarray:
    """Return a mask of the uses whose sentence matches `regex`."""
    sources = (line.source for line in read_lines(word))
    texts = (
        f"{source.text[: source.spans[0][0]]}§{source.text[source.spans[-1][1] :]}" for source in sources
    )
    return np.array([bool(re.search(regex, text)) for text in texts])


def count_lines_through_patterns(
    word: WordAnalysis, is_true_use: np.ndarray, label: str
) -> tuple[float, str]:
    """Return the rank of `label` plus that of its first true use, and a description."""
    patterns = list_patterns(word)
    for rank, pattern in enumerate(patterns, 1):
        is_hit = is_true_use[pattern.uses]
        if pattern.label == label and is_hit.any():
            line_rank = int(is_hit.argmax()) + 1
            kind_rank = [other.kind for other in patterns[:rank]].count(pattern.kind)
            return rank + line_rank, (
                f"label {rank} ({pattern.kind} {kind_rank}), line {line_rank}; "
                f"{is_hit.sum()} of {is_true_use.sum()} true uses among its {len(is_hit)}"
            )
    return float("nan"), "no listed pattern names it"


def measure_constructions(corpus: StoredCorpus) -> None:
    for name, (headword, label, regex) in CONSTRUCTIONS.items():
        word = analyse_word(corpus, headword)
        is_true_use = match_true_uses(word, regex)
        baseline = f"of {len(word)}; {(len(word) + 1) / (is_true_use.sum() + 1):.0f} in a random order"
        report_metric(f"{name}: lines in corpus order", int(is_true_use.argmax()) + 1, detail=baseline)
        report_metric(f"{name}: lines in reading order", word.analysis.reading_rank[is_true_use].min() + 1)
        line_count, detail = count_lines_through_patterns(word, is_true_use, label)
        report_metric(f"{name}: labels and lines through the patterns", line_count, detail=detail)

    word = analyse_word(corpus, "payer")
    use = int(word.matches.rows.searchsorted(PARAPHRASE_ROW - 1))
    pattern = find_use_pattern(word, use)
    rank = int(np.sum(word.analysis.rarity > word.analysis.rarity[use])) + 1
    report_metric(
        "se payer de mots: rank in the rare list", rank, detail=f"pattern: {pattern and pattern.label}"
    )


def benchmark(data_directory: Path, scratch_directory: Path) -> None:
    measure_constructions(get_or_import_corpus(data_directory, scratch_directory, "europarl3"))


if __name__ == "__main__":
    run_benchmark(benchmark)
