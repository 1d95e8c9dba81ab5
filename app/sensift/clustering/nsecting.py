"""N-secting K-means: recursively split n points into N = ceil(n/m) clusters until none exceeds m points."""

import numpy as np
from scipy.sparse import csr_array

from sensift.clustering.kmeans import run_kmeans
from sensift.core.progress import ProgressCallback, ignore_progress

MAX_RELAXED_SPLIT_COUNT = 32  # the limit on N if `relaxed`; without it the first split costs n²/m
SEED_CANDIDATE_COUNT = 16  # per seed; on Europarl, fewer leave the objective above that of scikit-learn
KMEANS_ITERATIONS_PER_SPLIT = 5  # of K-means per split; more lowered the objective by under 1% on Europarl


def split_indices_by_group(groups: np.ndarray) -> list[np.ndarray]:
    """Return the ascending indices of each non-empty group. `groups` has non-negative labels."""
    order = np.argsort(groups, kind="stable")
    ends = np.cumsum(np.bincount(groups)).tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False) if start < end]


def run_nsecting_kmeans(
    points: csr_array,
    kinds: np.ndarray,
    m: int,
    rng: np.random.Generator,
    relaxed: bool = False,
    progress: ProgressCallback = ignore_progress,
) -> np.ndarray:
    """Return (rows,) cluster labels for the unit vectors `points`, with at most `m` rows per cluster.

    Rows with different `kinds` never share a cluster. `relaxed` departs from the paper: N is capped at
    `MAX_RELAXED_SPLIT_COUNT`, and singleton clusters are pooled.
    """
    # Identical vectors move together, so each is clustered once, with its count as its weight.
    fingerprints = points @ np.random.default_rng(0).random(points.shape[1]) + 1000.0 * kinds
    _, first_indices, inverse, counts = np.unique(
        fingerprints, return_index=True, return_inverse=True, return_counts=True
    )
    weights = np.zeros(len(kinds), np.int64)
    weights[first_indices] = counts
    labels = np.empty(len(kinds), np.int64)
    representatives = np.sort(first_indices)
    pending = [representatives[part] for part in split_indices_by_group(kinds[representatives])]
    cluster_count = 0
    assigned_count = 0
    while pending:
        members = pending.pop()
        size = int(weights[members].sum())
        if size > m and len(members) > 1:
            n = -(-size // m)
            n, n_local_trials = (min(n, MAX_RELAXED_SPLIT_COUNT), 3) if relaxed else (n, SEED_CANDIDATE_COUNT)
            parts = split_indices_by_group(
                run_kmeans(
                    points,
                    weights,
                    members,
                    n,
                    rng,
                    max_iter=KMEANS_ITERATIONS_PER_SPLIT,
                    n_init=1,
                    n_local_trials=n_local_trials,
                )
            )
            if len(parts) > 1:
                pending += [members[part] for part in parts]
                progress("Grouping the uses", assigned_count / len(kinds))
                continue
        labels[members] = cluster_count
        cluster_count = cluster_count + 1
        assigned_count = assigned_count + size
    labels = labels[first_indices][inverse]
    if relaxed:
        # Pool the singletons of each kind, so that the user does not review one cluster per use.
        is_singleton = np.bincount(labels)[labels] == 1
        labels = np.unique(np.where(is_singleton, -1 - kinds.astype(np.int64), labels), return_inverse=True)[
            1
        ]
    return _split_oversized_groups(labels, m)


def _split_oversized_groups(groups: np.ndarray, m: int) -> np.ndarray:
    """Split each group of more than `m` rows, such as one of identical vectors, into equal parts."""
    sizes = np.bincount(groups)
    part_counts = -(-sizes // m)
    rank = np.empty(len(groups), np.int64)
    rank[np.argsort(groups, kind="stable")] = np.arange(len(groups))
    rank -= (np.cumsum(sizes) - sizes)[groups]
    return np.asarray(
        (np.cumsum(part_counts) - part_counts)[groups] + rank * part_counts[groups] // sizes[groups]
    )
