"""Fit the weights of the default method on both gold sets, and report figures cross-validated by word.

    python -m benchmarks.fit_senses DATA_DIRECTORY [CONFIGURATION...]

This rewrites those configurations in `model_weights.json`; by default, all. Each of the three models is
fitted on the out-of-fold predictions of the models before it.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from benchmarks.labelled_words import FOLD_COUNT, OTHER_WORD, UNLABELLED, LabelledWord, read_labelled_words
from benchmarks.measure import (
    get_or_annotate_corpus,
    get_or_import_corpus,
    report_metric,
    run_benchmark,
    run_lexicon_scorer,
    run_scorer,
)
from sensift.core.linear_model import Features, Weights, predict_probabilities
from sensift.core.sparse_vectors import encode_one_hot
from sensift.patterns.expressions import Expressions
from sensift.senses.analysis import analyse_uses, find_expressions
from sensift.senses.landmarks import Landmarks, select_landmarks
from sensift.senses.model_weights import WEIGHTS_PATH, MethodWeights
from sensift.senses.pairwise_model import compute_pair_features
from sensift.senses.rarity import RARE_SHARE, compute_rarity_features
from sensift.senses.settings import ClusteringSettings
from sensift.senses.superclusters import find_superclusters
from sensift.words.options import Options

ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
CONFIGURATIONS = "translations", "contexts", "translations+encoder", "contexts+encoder"
# Corpus to its headword language, and the language that stands for "one translation".
CORPORA = {"europarl11": ("fr", "de"), "europarl3": ("fr", "en"), "nt11": ("grc", "en")}
ANNOTATED_CORPUS = "europarl11"  # read both with and without a parse
L2_PENALTIES = {"expressions": 2e-4, "pairs": 1e-2, "rarity": 3e-2}
# nt11 has nearly four times as many words.
GREEK_WEIGHT = 0.45
PAIRS_PER_WORD = 2000
RARE_USES_WEIGHT = 0.1
OTHER_WORD_WEIGHT = 3


class Examples(NamedTuple):
    features: Features  # each of shape (examples,), or a scalar
    targets: np.ndarray  # probabilities
    weights: np.ndarray


def fit_logistic_model(examples: Sequence[Examples], l2_penalty: float) -> Weights:
    terms = sorted({term for part in examples for term in part.features})
    matrix = np.vstack(
        [
            np.column_stack(
                [np.broadcast_to(part.features.get(term, 0), part.targets.shape) for term in terms]
            )
            for part in examples
        ],
        dtype=np.float32,
    )
    targets = np.concatenate([part.targets for part in examples])
    weights = np.concatenate([part.weights for part in examples])
    matrix[abs(matrix) < 1e-6] = 0  # or scaling would amplify the rounding errors of a constant feature
    scaler = StandardScaler().fit(matrix)
    # A soft target is a positive and a negative example, weighted by its probability.
    labels, rows = np.nonzero([targets < 1, targets > 0])
    sample_weights = np.where(labels, targets[rows], 1 - targets[rows]) * weights[rows] / weights.sum()
    model = LogisticRegression(C=1 / l2_penalty, solver="newton-cholesky")
    model.fit(scaler.transform(matrix)[rows], labels, sample_weights)
    coefficients = model.coef_[0] / scaler.scale_
    values = [model.intercept_[0] - coefficients @ scaler.mean_, *coefficients]
    return {
        term: round(float(value), 4)
        for term, value in zip(["intercept", *terms], values, strict=True)
        if value
    }


def select_terms(features: Features, *indices: np.ndarray) -> Features:
    """Return the array features at `indices`, the scalars, and the product of each array and scalar."""
    scalars = {name: value for name, value in features.items() if np.ndim(value) == 0}
    arrays = {name: np.asarray(values)[indices] for name, values in features.items() if name not in scalars}
    products = {
        f"{array}*{scalar}": arrays[array] * scalars[scalar] for array, scalar in product(arrays, scalars)
    }
    return {**arrays, **scalars, **products}


def get_word_weight(word: LabelledWord, greek_weight: float = GREEK_WEIGHT) -> float:
    if word.corpus_name == "nt11":
        return greek_weight / 3 if word.options.languages else greek_weight
    return 0.5 if word.corpus_name == ANNOTATED_CORPUS else 1  # its words are read twice


def make_expression_examples(word: LabelledWord) -> Examples:
    """The target is the squared F1 with a gold expression. A match with a plain sense counts a little."""
    overlaps = (word.features.candidates.uses @ encode_one_hot(word.senses)).toarray()
    sizes = overlaps.sum(axis=1)
    credit = 0.5 if word.is_expression is None else np.where(word.is_expression, 1, 0.3)
    scores = (2 * overlaps / (sizes[:, None] + word.sense_sizes) * credit).max(axis=1)
    is_known = sizes >= 2
    features = word.features.expression_features
    return Examples(
        {name: np.broadcast_to(values, sizes.shape)[is_known] for name, values in features.items()},
        scores[is_known] ** 2,
        np.minimum(sizes[is_known], 6) * get_word_weight(word) ** 2,
    )


def make_pair_examples(word: LabelledWord, expressions: Expressions) -> Examples:
    landmarks = select_landmarks(word.features, seed=0)
    if np.mean(word.senses == UNLABELLED) > 0.5 and not word.features.encode_uses:
        # Only a sample of this word is labelled, and few of the landmarks would be in it.
        labelled_uses = np.flatnonzero((word.senses >= 0) & word.features.vectors.is_counted)
        landmarks = Landmarks(word.features, np.union1d(labelled_uses, landmarks.uses[::2]))
    senses = word.senses[landmarks.uses]
    pairs = np.random.default_rng(0).choice(np.flatnonzero(senses >= 0), (2, PAIRS_PER_WORD))
    first, second = pairs[:, pairs[0] != pairs[1]]
    return Examples(
        select_terms(compute_pair_features(landmarks, expressions), first, second),
        (senses[first] == senses[second]).astype(float),
        np.full(len(first), get_word_weight(word) * min(1, np.sum(senses >= 0) / 40)),
    )


def make_rarity_examples(word: LabelledWord, expressions: Expressions, pair_weights: Weights) -> Examples:
    landmarks = select_landmarks(word.features, seed=0)
    same_sense = predict_probabilities(compute_pair_features(landmarks, expressions), pair_weights)
    superclusters = find_superclusters(landmarks, same_sense, expressions)
    features = compute_rarity_features(landmarks, same_sense, superclusters, expressions)
    uses = np.flatnonzero((word.senses != UNLABELLED) & word.features.vectors.is_counted)
    rare_senses = np.flatnonzero(word.sense_sizes <= RARE_SHARE * word.sense_sizes.sum())
    is_rare = np.isin(word.senses[uses], rare_senses)
    # Average precision gives each word the same weight, however many rare uses it has.
    weights = np.where(is_rare, RARE_USES_WEIGHT / max(is_rare.sum(), 1), 1 / len(uses)) * is_rare.any()
    return Examples(
        select_terms(features, uses),
        is_rare.astype(float),
        weights * np.where(word.senses[uses] == OTHER_WORD, OTHER_WORD_WEIGHT, 1) * get_word_weight(word, 1),
    )


def fit_method(words: Sequence[LabelledWord]) -> list[MethodWeights]:
    """Return the weights fitted without each fold, and last those fitted on all words."""
    fold_weights: list[dict[str, Weights]] = [{} for _ in range(FOLD_COUNT + 1)]

    def fit_folds(model: str, examples: list[Examples]) -> None:
        for fold, weights in enumerate(fold_weights):
            training = [part for word, part in zip(words, examples, strict=True) if word.fold != fold]
            weights[model] = fit_logistic_model(training, L2_PENALTIES[model])

    fit_folds("expressions", [make_expression_examples(word) for word in words])
    expressions = {word: find_expressions(word.features, fold_weights[word.fold]) for word in words}
    fit_folds("pairs", [make_pair_examples(word, expressions[word]) for word in words])
    fit_folds(
        "rarity",
        [make_rarity_examples(word, expressions[word], fold_weights[word.fold]["pairs"]) for word in words],
    )
    return list(fold_weights)


def iter_records(word: LabelledWord, weights: MethodWeights) -> Iterator[dict[str, object]]:
    """Yield the fields of `analyse --json` that the scorers read."""
    analysis = analyse_uses(word.features, ClusteringSettings(), weights=weights)
    for use in np.flatnonzero(word.senses != UNLABELLED).tolist():
        yield word.locations[use] | {
            "query": word.query,
            "supercluster": int(analysis.supercluster[use]),
            "rarity": float(analysis.rarity[use]),
            "reading_rank": int(analysis.reading_rank[use]),
            "expression": analysis.get_citation_form(use),
        }


def score_out_of_fold(
    words: Sequence[LabelledWord],
    fold_weights: Sequence[MethodWeights],
    data_directory: Path,
    rows_path: Path,
) -> Iterator[tuple[str, dict[str, float]]]:
    """Yield a description and the scorer's figures, for each corpus and choice of languages."""
    groups = defaultdict(list)
    for word in words:
        has_parse = bool(word.features.resources.vocabulary.relations)
        groups[word.corpus_name, ",".join(word.options.languages) or "all", has_parse].append(word)
    for (corpus_name, languages, has_parse), group in groups.items():
        records = (record for word in group for record in iter_records(word, fold_weights[word.fold]))
        rows_path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        if corpus_name == "nt11":
            figures = run_scorer(
                data_directory, "senses", data_directory / "gold" / "nt11-senses.tsv.xz", rows_path
            )
        else:
            figures = run_lexicon_scorer(data_directory, "senses", corpus_name, rows_path)
        yield f"{corpus_name}{' parsed' * has_parse}, {languages}", figures


def read_training_words(
    data_directory: Path, scratch_directory: Path, configuration: str
) -> list[LabelledWord]:
    evidence, _, has_encoder = configuration.partition("+")
    words = []
    for name, (source, one_language) in CORPORA.items():
        if has_encoder and name == "nt11":  # the encoder does not know Ancient Greek
            continue
        corpora = [get_or_import_corpus(data_directory, scratch_directory, name, source)]
        if name == ANNOTATED_CORPUS:
            corpora.append(get_or_annotate_corpus(corpora[0]))
        for corpus, languages in product(
            corpora, [(), (one_language,)] if evidence == "translations" else [()]
        ):
            options = Options(
                evidence=evidence, languages=languages, encoder=ENCODER if has_encoder else None
            )
            words += read_labelled_words(data_directory, corpus, options)
    return words


def fit_configurations(data_directory: Path, scratch_directory: Path) -> None:
    for configuration in sys.argv[2:] or CONFIGURATIONS:
        words = read_training_words(data_directory, scratch_directory, configuration)
        fold_weights = fit_method(words)
        all_weights = json.loads(WEIGHTS_PATH.read_bytes()) | {configuration: fold_weights[-1]}
        WEIGHTS_PATH.write_text(json.dumps(all_weights, indent=1, sort_keys=True) + "\n", encoding="utf-8")
        for description, figures in score_out_of_fold(
            words, fold_weights, data_directory, scratch_directory / "rows.jsonl"
        ):
            for name, value in figures.items():
                report_metric(f"{configuration}, {description}: {name}", value)


if __name__ == "__main__":
    run_benchmark(fit_configurations)
