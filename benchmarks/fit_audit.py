"""Fit the two models of the audit on the French gold set, and report figures cross-validated by word.

    python -m benchmarks.fit_audit DATA_DIRECTORY

This rewrites `words/coverage/model_weights.json`. The gap model is fitted on out-of-fold predictions of the
match model, with randomly withheld senses. The figures are for the scorer's own seeds.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.audit import CORPORA, SEEDS, TARGET
from benchmarks.fit_senses import Examples, fit_logistic_model
from benchmarks.labelled_words import FOLD_COUNT, read_gold_table
from benchmarks.measure import get_or_import_corpus, report_metric, run_benchmark, run_lexicon_scorer
from sensift.core.linear_model import Features, Weights, predict_probabilities
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import analyse_word
from sensift.words.coverage.cells import Cells, get_cells
from sensift.words.coverage.comparison import WEIGHTS_PATH, find_gaps, list_gap_candidates
from sensift.words.coverage.descriptions import SenseDescription
from sensift.words.coverage.features import compute_match_features
from sensift.words.lines import read_lines

MATCH_L2_PENALTY = 3e-4
GAP_L2_PENALTY = 1e-3
USES_PER_SENSE = 10  # the expected number that the match model is fitted on
WITHHELD_SHARE = 0.25
FRAGMENT_TARGET = 0.1  # for a group that has less than a third of its sense's uses
# Kind of dictionary to its weight and its number of random draws of withheld senses.
VARIANTS = {"full": (1, 12), "equivalents only": (0.4, 4), "no equivalents": (0.4, 2)}


@dataclass(eq=False)
class GoldWord:
    corpus_name: str
    lemma: str
    sense_names: list[str]
    cells: Cells
    locations: dict[int, dict[str, int]]  # `row` and `start` of each labelled use
    labels: np.ndarray  # (uses,) a sense index; `len(sense_names)` for another word; -1 if unlabelled
    examples: list[Examples]  # of the match model
    features: dict[str, Features]  # on `cells.sample`, by variant

    @property
    def fold(self) -> int:
        return zlib.crc32(self.lemma.encode()) % FOLD_COUNT

    def match_senses(self, variant: str, weights: Weights) -> np.ndarray:
        """Return (2, sampled uses, senses): the last two arguments of `list_gap_candidates`."""
        features = self.features[variant]
        return np.stack(
            np.broadcast_arrays(
                predict_probabilities(features, weights), features.get("equivalent_linked", 0)
            )
        )


def describe_gold_sense(sense: dict[str, str], variant: str) -> SenseDescription:
    description = SenseDescription(
        citation_form=sense["citation_form"] if sense["kind"] == "expression" else "",
        definition=sense["definition"],
        equivalents=tuple(("en", text) for text in sense["english"].split("; ")),
        examples=(sense["example"],),
    )
    if variant == "equivalents only":
        return replace(description, definition="", examples=())
    return replace(description, equivalents=()) if variant == "no equivalents" else description


def read_gold_words(data_directory: Path, corpus: StoredCorpus) -> Iterator[GoldWord]:
    inventory, gold_uses = (
        [
            row
            for row in read_gold_table(data_directory / "gold" / "europarl-lexicon" / name)
            if row["corpus"] == corpus.name
        ]
        for name in ("senses.tsv", "uses.tsv.xz")
    )
    for lemma in dict.fromkeys(sense["lemma"] for sense in inventory):
        senses = [sense for sense in inventory if sense["lemma"] == lemma]
        names = [sense["sense"] for sense in senses]
        gold = {
            (int(use["row"]), int(use["start"])): use["sense"] for use in gold_uses if use["lemma"] == lemma
        }
        word = analyse_word(corpus, lemma)
        cells = get_cells(word)
        labels = np.full(len(word), -1)
        locations = {}
        for line in read_lines(
            word, np.flatnonzero(np.isin(word.matches.rows + 1, [row for row, _ in gold]))
        ):
            if name := gold.get((line.row, line.source.spans[0][0])):
                labels[line.use] = [*names, "other-word"].index(name)
                locations[line.use] = {"row": line.row, "start": line.source.spans[0][0]}

        sizes = np.bincount(labels + 1)[labels + 1]
        is_drawn = np.random.default_rng(0).random(len(word)) < USES_PER_SENSE / sizes
        drawn_uses = np.flatnonzero(is_drawn & (labels >= 0) & (labels < len(names)) & (cells.of_use >= 0))
        drawn_labels = labels[drawn_uses]
        use_weights = np.sqrt(sizes[drawn_uses]) / np.bincount(drawn_labels)[drawn_labels]
        uses = np.union1d(cells.sample, drawn_uses)
        examples = []
        features: dict[str, Features] = {}
        for variant, (weight, _) in VARIANTS.items():
            descriptions = [describe_gold_sense(sense, variant) for sense in senses]
            values = {
                name: np.broadcast_to(value, (len(uses), len(senses)))
                for name, value in compute_match_features(word, uses, descriptions).items()
            }
            features[variant] = {
                name: value[uses.searchsorted(cells.sample)] for name, value in values.items()
            }
            examples.append(
                Examples(
                    {name: value[uses.searchsorted(drawn_uses)].ravel() for name, value in values.items()},
                    np.eye(len(senses))[drawn_labels].ravel(),
                    np.repeat(use_weights * weight, len(senses)),
                )
            )
        yield GoldWord(corpus.name, lemma, names, cells, locations, labels, examples, features)


def iter_gap_examples(word: GoldWord, match_weights: Weights) -> Iterator[Examples]:
    """A candidate is right if most of its labelled uses have one withheld sense."""
    sense_count = len(word.sense_names)
    is_known = (word.labels >= 0) & (word.cells.of_use >= 0)
    cell_counts = np.zeros((len(word.cells), sense_count + 1))
    np.add.at(cell_counts, (word.cells.of_use[is_known], word.labels[is_known]), 1)
    rng = np.random.default_rng(zlib.crc32(word.lemma.encode()))
    for variant, (weight, draw_count) in VARIANTS.items():
        matches = word.match_senses(variant, match_weights)
        for is_withheld in rng.random((draw_count, sense_count)) < WITHHELD_SHARE:
            candidates = list_gap_candidates(word.cells, *matches[:, :, ~is_withheld])
            counts = candidates.masks @ cell_counts
            senses = counts.argmax(axis=1)
            largest = counts.max(axis=1)
            sizes = cell_counts.sum(axis=0)[senses]
            is_right = np.append(is_withheld, False)[senses] & (2 * largest > counts.sum(axis=1))
            is_right &= largest >= np.minimum(2, sizes)
            features = candidates.compute_features()
            yield Examples(
                {name: np.broadcast_to(value, senses.shape)[largest > 0] for name, value in features.items()},
                (is_right * np.where(3 * largest >= sizes, 1, FRAGMENT_TARGET))[largest > 0],
                np.full(np.sum(largest > 0), weight),
            )


def fit_by_fold(examples: dict[GoldWord, list[Examples]], l2_penalty: float) -> list[Weights]:
    """Return the weights without each fold, and last those fitted on all words."""
    return [
        fit_logistic_model(
            [part for word, parts in examples.items() if word.fold != fold for part in parts], l2_penalty
        )
        for fold in range(FOLD_COUNT + 1)
    ]


def list_kept_senses(word: GoldWord, seed: int) -> np.ndarray:
    """Return a mask of the senses in the dictionary that the scorer writes for `seed`."""
    is_kept = np.array(
        [zlib.crc32(f"{seed}:{word.lemma}:{name}".encode()) // 7 % 4 > 0 for name in word.sense_names]
    )
    return np.asarray(is_kept | ~is_kept.any())


def fit_models(data_directory: Path, scratch_directory: Path) -> None:
    corpora = [get_or_import_corpus(data_directory, scratch_directory, name) for name in CORPORA]
    words = [word for corpus in corpora for word in read_gold_words(data_directory, corpus)]
    match_weights = fit_by_fold({word: word.examples for word in words}, MATCH_L2_PENALTY)
    gap_examples = {word: list(iter_gap_examples(word, match_weights[word.fold])) for word in words}
    gap_weights = fit_by_fold(gap_examples, GAP_L2_PENALTY)
    WEIGHTS_PATH.write_text(
        json.dumps({"matches": match_weights[-1], "gaps": gap_weights[-1]}, indent=1) + "\n"
    )

    findings_path = scratch_directory / "findings.jsonl"
    figures = defaultdict(list)
    for name in CORPORA:
        for seed in SEEDS:
            findings = []
            for word in (word for word in words if word.corpus_name == name):
                matches = word.match_senses("full", match_weights[word.fold])
                candidates = list_gap_candidates(word.cells, *matches[:, :, list_kept_senses(word, seed)])
                for gap in find_gaps(candidates, gap_weights[word.fold]):
                    uses = [word.locations[use] for use in gap.uses.tolist() if use in word.locations]
                    findings.append(
                        {"kind": "missing-sense", "headword": word.lemma, "score": gap.score, "uses": uses}
                    )
            findings.sort(key=lambda finding: -finding["score"])
            findings_path.write_text("\n".join(map(json.dumps, findings)))
            for measure, value in run_lexicon_scorer(
                data_directory, "audit", name, findings_path, seed
            ).items():
                figures[f"{name}: {measure}"].append(value)
                figures[f"both corpora: {measure}"].append(value)
    for label, values in sorted(figures.items()):
        target = TARGET if label.startswith("both") else None
        report_metric(f"audit, cross-validated, {label}", float(np.mean(values)), at_least=target)


if __name__ == "__main__":
    run_benchmark(fit_models)
