"""External clustering metrics. `counts` is a contingency table of shape `(class_count, cluster_count)`.

scikit-learn and SciPy are imported on first use, to keep start-up fast.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class ClusteringScores(NamedTuple):
    purity: float
    entropy: float
    ari: float
    accuracy: float
    majority: float


def build_contingency_table(classes: ArrayLike, clusters: ArrayLike) -> np.ndarray:
    """Return the use count of each (class, cluster) pair, with both axes in sorted label order."""
    from sklearn.metrics.cluster import contingency_matrix

    return np.asarray(contingency_matrix(classes, clusters))


def compute_purity(counts: np.ndarray) -> float:
    """Return the share of uses that belong to their cluster's majority class."""
    return float(counts.max(axis=0).sum() / counts.sum())


def compute_entropy(counts: np.ndarray) -> float:
    """Return CLUTO's entropy: the size-weighted mean class entropy of the clusters, from 0 (pure) to 1."""
    if len(counts) < 2:
        return 0.0
    nonzero_cells = np.nonzero(counts)
    surprisal = np.log(counts.sum(axis=0)[nonzero_cells[1]] / counts[nonzero_cells])
    return float(counts[nonzero_cells] @ surprisal / counts.sum() / np.log(len(counts)))


def compute_adjusted_rand_index(classes: ArrayLike, clusters: ArrayLike) -> float:
    """Return the pairwise agreement of two labelings: 1 if identical, about 0 if independent."""
    from sklearn.metrics import adjusted_rand_score

    return float(adjusted_rand_score(classes, clusters))


def compute_mapped_accuracy(counts: np.ndarray) -> float:
    """Return the accuracy under the best one-to-one mapping of clusters to classes."""
    from scipy.optimize import linear_sum_assignment

    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum())


def compute_majority_baseline(counts: np.ndarray) -> float:
    """Return the accuracy of assigning every use to the largest class."""
    return float(counts.sum(axis=1).max() / counts.sum())


def score_clustering(classes: ArrayLike, clusters: ArrayLike) -> ClusteringScores:
    """Return all scores. `classes` and `clusters` are non-empty, with one number or string per use."""
    counts = build_contingency_table(classes, clusters)
    return ClusteringScores(
        purity=compute_purity(counts),
        entropy=compute_entropy(counts),
        ari=compute_adjusted_rand_index(classes, clusters),
        accuracy=compute_mapped_accuracy(counts),
        majority=compute_majority_baseline(counts),
    )
