"""The precision of the lexicon scan, and the false positive rate of comparisons."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import get_or_import_corpus, report_metric, run_benchmark
from sensift.discovery.comparison import compare_subcorpora
from sensift.discovery.scan import scan_headword
from sensift.discovery.selection import Selection, select_uses
from sensift.discovery.subcorpora import resolve_subcorpora
from sensift.evaluate.labels import read_labels
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import analyse_word

SPLITS_PER_WORD = 3


def measure_scan_precision(corpus: StoredCorpus, gold: Path) -> None:
    """A group is correct if most of its uses have one sense, which is not the word's most frequent."""
    results = []
    baseline = []
    for headword, labels in sorted(read_labels(gold).items()):
        if not (result := scan_headword(corpus, "grc", headword)):
            continue
        word = analyse_word(corpus, result.query)
        senses = {(row, token): label for _, row, token, label in labels}
        sense = np.array(
            [
                senses.get(position, "")
                for position in zip(word.matches.rows + 1, word.matches.first_tokens + 1, strict=True)
            ]
        )
        main = Counter(senses.values()).most_common(1)[0][0]

        def is_minority_sense(uses: np.ndarray, sense: np.ndarray = sense, main: str = main) -> bool:
            commonest, count = Counter(sense[uses]).most_common(1)[0]
            return commonest not in ("", main) and 2 * count > len(uses)

        uses = select_uses(word, Selection(finding=result.finding))
        rng = np.random.default_rng(0)
        results.append((result.score, is_minority_sense(uses)))
        baseline += [is_minority_sense(rng.choice(len(word), len(uses), replace=False)) for _ in range(20)]
    correct = [is_minority_sense for _, is_minority_sense in sorted(results, reverse=True)]
    third = len(correct) // 3
    for name, subset in (
        ("first", correct[:third]),
        ("second", correct[third:-third]),
        ("last", correct[-third:]),
    ):
        report_metric(
            f"nt11 reading list, {name} third: groups that are a minority sense",
            np.mean(subset),
            detail=f"{len(subset)} words",
        )
    report_metric("nt11: random groups of those sizes that are a minority sense", np.mean(baseline))


def measure_false_positives(corpus: StoredCorpus, queries: Path) -> None:
    """Two random halves of the documents differ in their topics, but in no period or genre."""
    rng = np.random.default_rng(0)
    false_positives = []
    for headword in sorted(set(queries.read_text(encoding="utf-8").replace("|", " ").split())):
        word = analyse_word(corpus, headword)
        document = corpus.get_facet("document").codes[word.matches.rows]
        name = corpus.get_facet("document").names[document[0]]
        a, b = resolve_subcorpora(word, name, "")
        valid_uses = np.union1d(a.uses, b.uses)
        for _ in range(SPLITS_PER_WORD):
            in_first_half = np.isin(document[valid_uses], rng.permutation(np.unique(document))[::2])
            findings = compare_subcorpora(
                replace(a, uses=valid_uses[in_first_half]), replace(b, uses=valid_uses[~in_first_half])
            ).findings
            false_positives.append(
                [any(finding.verdict == verdict for finding in findings) for verdict in ("new", "commoner")]
            )
    for verdict, share in zip(("new", "commoner"), np.mean(false_positives, axis=0), strict=True):
        report_metric(
            f"europarl11, random halves: comparisons with any verdict “{verdict}”",
            share,
            detail=f"of {len(false_positives)}",
        )


def benchmark(data: Path, scratch: Path) -> None:
    measure_scan_precision(
        get_or_import_corpus(data, scratch, "nt11", "grc"), data / "gold" / "nt11-senses.tsv.xz"
    )
    measure_false_positives(
        get_or_import_corpus(data, scratch, "europarl11"), data / "gold" / "europarl11-pseudowords.txt"
    )


if __name__ == "__main__":
    run_benchmark(benchmark)
