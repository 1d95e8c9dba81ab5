"""Predict senses from a few labelled uses, and choose the next use to label (active learning).

A Gaussian process over the uses' vectors, with one output per sense.
"""

from dataclasses import dataclass

import numpy as np

from sensift.clustering.nsecting import split_indices_by_group
from sensift.core.sparse_vectors import (
    compute_dot_products,
    normalize_rows,
    sample_indices,
    sum_rows_by_group,
)
from sensift.senses.analysis import SenseAnalysis
from sensift.senses.rarity import MAX_REFERENCES, average_nearest
from sensift.senses.vectors import UseStatus

MAX_TRAINING_EXAMPLES = 400  # labelled uses learnt from, shared among the senses
CANDIDATE_POOL_SIZE = 300  # unlabelled uses considered for `next_use_to_label`
# Chosen on the tuning half of nt11.
CLASS_BALANCE_EXPONENT = 0.2  # the strength of the penalty on senses with more examples
NOISE_VARIANCE = 0.2
UNCERTAINTY_WEIGHT = 1.0  # the preference for querying uses that lie between two senses


@dataclass(frozen=True)
class SenseSuggestions:
    sense: np.ndarray  # per use: its label if it has one; -1 while no use has
    confidence: np.ndarray  # per use, from 0 to 1; 1 if labelled
    outlier_score: np.ndarray  # per use, from 0 to 1 (dissimilar to every sense); 0 if labelled or broken
    next_use_to_label: int | None  # the most informative unlabelled use; None if there is none


def suggest_senses(analysis: SenseAnalysis, labels: np.ndarray) -> SenseSuggestions:
    """Predict every use's sense. `labels` (uses,) has a non-negative sense id, or -1 if unlabelled."""
    points = analysis.vectors
    rng = np.random.default_rng(0)
    is_labelled = labels >= 0
    is_valid = analysis.status != UseStatus.BROKEN
    labelled = np.flatnonzero(is_labelled)
    groups = [
        labelled[members]
        for members in split_indices_by_group(np.unique(labels[labelled], return_inverse=True)[1])
    ]
    # Sample per sense, so that a whole labelled supercluster cannot displace a sense with one example.
    samples = [sample_indices(group, max(MAX_TRAINING_EXAMPLES // len(groups), 1), rng) for group in groups]
    examples = np.concatenate([labelled[:0], *samples])
    senses, example_classes = np.unique(labels[examples], return_inverse=True)

    def compute_covariance(left_uses: np.ndarray, right_uses: np.ndarray) -> np.ndarray:
        return np.where(
            left_uses[:, None] == right_uses, 1.0, compute_dot_products(points[left_uses], points[right_uses])
        )

    inverse = np.linalg.inv(compute_covariance(examples, examples) + NOISE_VARIANCE * np.eye(len(examples)))
    weights = (inverse @ np.eye(len(senses))[example_classes]).astype(np.float32)
    scores = points @ (points[examples].T @ weights)
    example_counts = np.bincount(example_classes)
    scores /= (example_counts / example_counts.min(initial=MAX_TRAINING_EXAMPLES)) ** CLASS_BALANCE_EXPONENT
    top_two_scores = np.sort(np.column_stack([np.zeros((len(labels), 2), np.float32), scores]))[:, -2:]

    pool = sample_indices(
        np.flatnonzero(~is_labelled & is_valid & (analysis.repeats < 0)), CANDIDATE_POOL_SIZE, rng
    )
    cross_covariance = compute_covariance(pool, examples)
    posterior_covariance = compute_covariance(pool, pool) - cross_covariance @ inverse @ cross_covariance.T
    uncertainty = np.exp(-UNCERTAINTY_WEIGHT * (top_two_scores[pool, 1] - top_two_scores[pool, 0]))
    gains = (
        uncertainty
        * (posterior_covariance**2 @ uncertainty)
        / (posterior_covariance.diagonal() + NOISE_VARIANCE)
    )

    centroids = normalize_rows(sum_rows_by_group(points[examples], example_classes))
    similarity = compute_dot_products(points, centroids).max(axis=1, initial=0)
    typical_similarity = _measure_neighbour_similarity(analysis)
    return SenseSuggestions(
        sense=np.where(is_labelled, labels, senses[scores.argmax(axis=1)] if len(senses) else -1),
        confidence=np.where(is_labelled, 1, np.minimum(top_two_scores[:, 1], 1)),
        outlier_score=np.where(
            is_labelled | ~is_valid, 0, np.clip(1 - (similarity / typical_similarity) ** 2, 0, 1)
        ),
        next_use_to_label=int(pool[gains.argmax()]) if len(pool) else None,
    )


def _measure_neighbour_similarity(analysis: SenseAnalysis) -> float:
    """Return the median similarity of a use to its nearest neighbours."""
    uses = np.flatnonzero(analysis.repeats < 0)
    if len(uses) < 2:
        return 1
    points = analysis.vectors[sample_indices(uses, MAX_REFERENCES, np.random.default_rng(0))]
    similarities = compute_dot_products(points, points)
    np.fill_diagonal(similarities, 0)
    return max(float(np.median(average_nearest(similarities))), 0.01)
