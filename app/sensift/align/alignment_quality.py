"""Estimate the probability that the two sides of a row translate each other, calibrated without labels.

Each source is also scored against the target of an adjacent row, which gives negative examples for this
language pair. EM then estimates the share of misaligned rows. Each row is scored with a glossary trained on
the other folds.

The constants were tuned on samples of Europarl, the Bible, news and a manual with 5% of their rows shifted.
"""

import numpy as np
from scipy.special import expit, logit

from sensift.align.copy_detection import estimate_translation_probability
from sensift.align.measurements import MIN_USABLE_QUALITY, MeasuredAlignment
from sensift.align.passage_scoring import (
    Glossary,
    StemCounts,
    build_glossaries,
    count_stems,
    score_length_ratio,
    score_word_overlap,
)
from sensift.align.row_offsets import find_shifted_ranges
from sensift.align.stems import StemmedSide
from sensift.align.swap_test import measure_quality
from sensift.core.jit import jit_kernel, map_in_threads
from sensift.core.ragged import RaggedArray
from sensift.corpus.model import Side

FOLD_COUNT = 4
LINK_COUNT_DISCOUNT = 0.5
CALIBRATION_SAMPLE_ROWS = 20_000  # the maximum number of rows that the calibration is fitted on
EM_ITERATIONS = 25
# Priors for small corpora: the feature weights, and the share of misaligned rows.
PRIOR_WEIGHTS = np.array([0, 0.3, 0.7, -0.4])
PRIOR_MISALIGNED_SHARE = 0.03
PRIOR_ROWS = 50
RIDGE_PENALTY = 1.0


def measure_alignment(
    source: Side, target: Side, stemmed: tuple[StemmedSide, StemmedSide], links: RaggedArray
) -> MeasuredAlignment:
    """Return the alignment of `links`, which may come from any aligner.

    The calibration assumes that most rows are aligned, so the fit is set to 0 in shifted ranges, and
    everywhere if the quality of the other rows is below `MIN_USABLE_QUALITY`.
    """
    character_counts = [_count_row_characters(side) * (side.tokens.lengths > 0) for side in (source, target)]
    shifted_ranges = find_shifted_ranges(*character_counts)
    is_unshifted = np.ones(len(links), bool)
    for start, end, _ in shifted_ranges:
        is_unshifted[start:end] = False
    fit = _compute_fit(source, target, stemmed, links, character_counts) * is_unshifted
    quality = measure_quality(*stemmed)
    unshifted_quality = measure_quality(*stemmed, is_unshifted) if shifted_ranges else quality
    if unshifted_quality is not None and unshifted_quality < MIN_USABLE_QUALITY:
        fit[:] = 0
    return MeasuredAlignment(links, fit, quality, shifted_ranges)


def _compute_fit(
    source: Side,
    target: Side,
    stemmed: tuple[StemmedSide, StemmedSide],
    links: RaggedArray,
    character_counts: list[np.ndarray],
) -> np.ndarray:
    """Return `Alignment.fit`, float32 (rows,)."""
    fit = np.zeros(len(links), np.float32)
    rows = np.flatnonzero((source.tokens.lengths > 0) & (target.tokens.lengths > 0))
    if len(rows):
        row_features, shifted_features = _extract_features(stemmed, links, rows, character_counts)
        weights, misaligned_share = _fit_calibration(
            row_features[:: -(-len(row_features) // CALIBRATION_SAMPLE_ROWS)], shifted_features
        )
        fit[rows] = _smooth_over_adjacent_rows(np.clip(row_features @ weights, -30, 30), misaligned_share)
    return np.asarray(fit * estimate_translation_probability(source, target))


def _extract_features(
    stemmed: tuple[StemmedSide, StemmedSide],
    links: RaggedArray,
    rows: np.ndarray,
    character_counts: list[np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """Return the features of `rows`, and those of a sample of their sources paired with adjacent targets."""
    length_ratio = np.median((character_counts[0][rows] + 1) / (character_counts[1][rows] + 1))
    character_counts = [character_counts[0], character_counts[1] * length_ratio]
    indices = np.arange(len(rows))
    neighbours = indices ^ 1  # pairs of adjacent rows share a fold and swap targets
    folds = [
        fold
        for fold_index in range(FOLD_COUNT)
        if len(fold := indices[indices // 2 % FOLD_COUNT == fold_index])
    ]
    fold_counts = map_in_threads(lambda fold: count_stems(*stemmed, links, rows[fold]), folds)
    total_counts = [sum(counts) for counts in zip(*fold_counts, strict=True)]
    row_features = np.empty((len(rows), len(PRIOR_WEIGHTS)))

    def extract_fold_features(fold_index: int) -> np.ndarray:
        training_counts = StemCounts(
            *(total - part for total, part in zip(total_counts, fold_counts[fold_index], strict=True))
        )
        glossaries = build_glossaries(*stemmed, training_counts, LINK_COUNT_DISCOUNT)
        fold = folds[fold_index]
        row_features[fold] = _compute_pair_features(
            *glossaries, character_counts[0], character_counts[1], rows[fold], rows[fold]
        )
        fold = fold[neighbours[fold] < len(rows)][:: -(-len(rows) // CALIBRATION_SAMPLE_ROWS)]
        return _compute_pair_features(
            *glossaries, character_counts[0], character_counts[1], rows[fold], rows[neighbours[fold]]
        )

    return row_features, np.concatenate(map_in_threads(extract_fold_features, range(len(folds))))


def _count_row_characters(side: Side) -> np.ndarray:
    lengths = np.array(list(map(len, side.vocabulary.forms)), np.int32)[side.tokens.values]
    return np.add.reduceat(np.append(lengths, np.int32(0)), side.tokens.offsets[:-1], dtype=np.int32).astype(
        float
    )


@jit_kernel
def _compute_pair_features(
    source: Glossary,
    target: Glossary,
    source_character_counts: np.ndarray,
    target_character_counts: np.ndarray,
    source_rows: np.ndarray,
    target_rows: np.ndarray,
) -> np.ndarray:
    """Return (pairs, 4): a constant 1, the word overlap score, the length ratio score and sqrt(tokens)."""
    stem_mask = np.zeros(max(len(source.translation_rate), len(target.translation_rate)) + 1, np.uint8)
    features = np.ones((len(source_rows), 4))
    for pair in range(len(source_rows)):
        s = source_rows[pair]
        t = target_rows[pair]
        features[pair, 1] = score_word_overlap(source, s, s + 1, target, t, t + 1, stem_mask, 1.0)
        features[pair, 2] = score_length_ratio(source_character_counts[s], target_character_counts[t])
        features[pair, 3] = np.sqrt(
            source.offsets[s + 1] - source.offsets[s] + target.offsets[t + 1] - target.offsets[t]
        )
    return features


def _fit_calibration(row_features: np.ndarray, shifted_features: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the weights that map features to a log likelihood ratio, and the share of misaligned rows.

    In a misaligned region the adjacent target is sometimes the correct one, so both sets are mixtures.
    """
    weights = PRIOR_WEIGHTS.copy()
    misaligned_share = PRIOR_MISALIGNED_SHARE
    realigned_share = PRIOR_MISALIGNED_SHARE
    features = np.concatenate([row_features, shifted_features])
    ridge = RIDGE_PENALTY * np.eye(len(weights))
    for _ in range(EM_ITERATIONS):
        aligned_probabilities = (
            expit(row_features @ weights - logit(misaligned_share)),
            expit(shifted_features @ weights + logit(realigned_share)),
        )
        misaligned_share = _estimate_share(1 - aligned_probabilities[0])
        realigned_share = min(_estimate_share(aligned_probabilities[1]), 0.5)
        # One damped Newton step of a logistic regression on these soft labels.
        labels = np.concatenate(aligned_probabilities)
        predicted = expit(features @ weights + logit((labels.sum() + 1) / (len(labels) + 2)))
        gradient = features.T @ (labels - predicted) - ridge @ (weights - PRIOR_WEIGHTS)
        step = np.linalg.solve((features.T * (predicted * (1 - predicted))) @ features + ridge, gradient)
        weights += step / max(1, np.abs(features @ step).mean() / 2)
    return weights, misaligned_share


def _estimate_share(probabilities: np.ndarray) -> float:
    return (float(probabilities.sum()) + PRIOR_ROWS * PRIOR_MISALIGNED_SHARE) / (
        len(probabilities) + PRIOR_ROWS
    )


def _smooth_over_adjacent_rows(log_ratios: np.ndarray, misaligned_share: float) -> np.ndarray:
    """Return posteriors with a prior conditioned on the adjacent rows, as misaligned rows occur in runs."""
    posteriors = expit(log_ratios - logit(misaligned_share))
    for _ in range(5):
        padded = np.pad(posteriors, 1, constant_values=1 - misaligned_share)
        before = padded[:-2]
        after = padded[2:]
        # (rows, 3): the probability that none, one or both of the adjacent rows are misaligned.
        neighbour_states = np.stack(
            [before * after, before + after - 2 * before * after, (1 - before) * (1 - after)], 1
        )
        rates = ((1 - posteriors) @ neighbour_states + 10 * misaligned_share) / (neighbour_states.sum(0) + 10)
        posteriors = expit(log_ratios - logit(np.clip(neighbour_states @ rates, 0.01, 0.99)))
    return np.asarray(posteriors)
