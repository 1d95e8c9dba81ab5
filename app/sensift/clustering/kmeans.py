"""K-means on sparse unit vectors, whose squared distance is twice (1 - cosine)."""

import numpy as np
from scipy.sparse import csr_array

from sensift.core.jit import jit_kernel

SIMD_LANES = 32  # values processed per iteration of a vectorised loop
# Centroids compared with a vector at once; more would not fit in the CPU cache.
CENTROID_BLOCK_SIZE = 8 * SIMD_LANES
DENSE_COLUMN_MIN_SHARE = 1 / 8  # a column that is non-zero in a larger share of the rows is stored dense
COSINE_TOLERANCE = 1e-5  # vectors whose cosine is this close to 1 differ only by rounding


def run_kmeans(
    points: csr_array,
    weights: np.ndarray,
    members: np.ndarray,
    k: int,
    rng: np.random.Generator,
    max_iter: int = 20,
    n_init: int = 8,
    n_local_trials: int = 3,
) -> np.ndarray:
    """Cluster the rows `members` of `points` into at most `k` groups, and return (len(members),) labels.

    `weights` has one value per row of `points`. Of `n_init` runs, the one with the least inertia is returned.
    `n_local_trials` is the number of k-means++ candidates per seed.
    """
    arrays = _extract_submatrix(points.indptr, points.indices, points.data, members, points.shape[1])
    sample_weight = weights[members].astype(np.float32)
    initial_labels = [
        _init_kmeans_plusplus(*arrays, sample_weight, rng.random((min(k, len(members)), n_local_trials)))
        for _ in range(n_init)
    ]
    return max(
        initial_labels, key=lambda labels: _run_lloyd_iterations(*arrays, sample_weight, labels, max_iter)
    )


@jit_kernel
def _extract_submatrix(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, members: np.ndarray, dimension_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Return the CSR arrays and width of the rows `members` without their empty columns."""
    new_indptr = np.zeros(len(members) + 1, np.uint32)
    for i, row in enumerate(members):
        new_indptr[i + 1] = new_indptr[i] + indptr[row + 1] - indptr[row]
    columns = np.empty(new_indptr[-1], np.uint32)
    values = np.empty(new_indptr[-1], np.float32)
    new_columns = np.zeros(dimension_count, np.uint32)
    column_count = 0
    index = 0
    for row in members:
        for j in range(indptr[row], indptr[row + 1]):
            if not new_columns[indices[j]]:
                column_count += 1
                new_columns[indices[j]] = column_count
            columns[index] = new_columns[indices[j]] - 1
            values[index] = data[j]
            index += 1
    return new_indptr, columns, values, column_count


@jit_kernel
def _densify_frequent_columns(
    indptr: np.ndarray, columns: np.ndarray, values: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's index among the dense columns (or -1), and the (dense, points) array."""
    n = len(indptr) - 1
    dense_count = 0
    dense_row_by_column = np.full(len(counts), -1, np.int32)
    for column in range(len(counts)):
        if counts[column] > DENSE_COLUMN_MIN_SHARE * n:
            dense_row_by_column[column] = dense_count
            dense_count += 1
    dense_columns = np.zeros((dense_count, n), np.float32)
    for i in range(n):
        for j in range(indptr[i], indptr[i + 1]):
            if dense_row_by_column[columns[j]] >= 0:
                dense_columns[dense_row_by_column[columns[j]], i] = values[j]
    return dense_row_by_column, dense_columns


@jit_kernel
def _init_kmeans_plusplus(
    indptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dimension_count: int,
    sample_weight: np.ndarray,
    draws: np.ndarray,
) -> np.ndarray:
    """Return initial labels: each point's nearest seed under greedy k-means++.

    `draws` is (k, n_local_trials), uniform in [0, 1). Of each row's candidates, the one that lowers the
    inertia most becomes the seed.
    """
    n = len(sample_weight)
    # An inverted index (CSC layout), so that a seed only visits the points that share a dimension with it.
    column_offsets = np.zeros(dimension_count + 2, np.uint32)
    for column in columns:
        column_offsets[column + 2] += 1
    for column in range(dimension_count):
        column_offsets[column + 2] += column_offsets[column + 1]
    half_squared_norms = np.zeros(n, np.float32)  # 0 for a use without translations
    column_rows = np.empty(len(columns), np.uint32)
    column_values = np.empty(len(columns), np.float32)
    for i in range(n):
        for j in range(indptr[i], indptr[i + 1]):
            index = column_offsets[columns[j] + 1]
            column_rows[index] = i
            column_values[index] = values[j]
            half_squared_norms[i] += values[j] * values[j] / 2
            column_offsets[columns[j] + 1] += 1
    dense_row_by_column, dense_columns = _densify_frequent_columns(
        indptr, columns, values, column_offsets[1:-1] - column_offsets[:-2]
    )

    # Distances are halved squared Euclidean distances: 1 - cosine for unit vectors.
    labels = np.zeros(n, np.int32)
    distances = np.full(n, 2, np.float32)
    trial_distances = np.zeros(n, np.float32)
    best_distances = np.zeros(n, np.float32)
    cumulative_weights = np.empty(n)
    for label in range(len(draws)):
        total = 0.0
        for i in range(n):
            total += sample_weight[i] * distances[i]
            cumulative_weights[i] = total
        if total == 0:
            break
        best_gain = np.float32(-1)
        for draw in draws[label]:
            seed = np.searchsorted(cumulative_weights, (1 - draw) * total)
            for i in range(n):
                trial_distances[i] = half_squared_norms[i] + half_squared_norms[seed]
            for j in range(indptr[seed], indptr[seed + 1]):
                seed_column = columns[j]
                value = values[j]
                row = dense_row_by_column[seed_column]
                if row >= 0:
                    for i in range(n):
                        trial_distances[i] -= value * dense_columns[row, i]
                else:
                    for index in range(column_offsets[seed_column], column_offsets[seed_column + 1]):
                        trial_distances[column_rows[index]] -= value * column_values[index]
            gain = np.float32(0)
            for i in range(n):
                gain += sample_weight[i] * max(distances[i] - trial_distances[i], np.float32(0))
            if gain > best_gain:
                best_gain = gain
                best_distances, trial_distances = trial_distances, best_distances  # swap the buffers
        for i in range(n):
            distance = best_distances[i] if best_distances[i] > COSINE_TOLERANCE else np.float32(0)
            labels[i] = label if distance < distances[i] else labels[i]
            distances[i] = min(distance, distances[i])
    return labels


@jit_kernel
def _run_lloyd_iterations(
    indptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dimension_count: int,
    sample_weight: np.ndarray,
    labels: np.ndarray,
    max_iter: int,
) -> float:
    """Update `labels` in place. Return the weighted sum of squares explained by the centroids."""
    n = len(sample_weight)
    k = 1
    for label in labels:
        k = max(k, label + 1)
    width = min(-(-k // SIMD_LANES) * SIMD_LANES, CENTROID_BLOCK_SIZE)
    centroids = np.empty((dimension_count, width), np.float32)
    sizes = np.empty(width, np.float32)
    offsets = np.empty(width, np.float32)
    scores = np.empty(width, np.float32)
    bits = scores.view(np.int32)  # positive floats sort as their bits do, whose maximum is vectorised
    best_scores = np.empty(n, np.int32)
    new_labels = np.empty(n, np.int32)
    explained = 0.0
    for _ in range(max_iter):
        best_scores[:] = 0
        explained = 0.0
        for block_start in range(0, k, width):
            centroids[:] = 0
            sizes[:] = 0
            offsets[:] = 0
            for i in range(n):
                if block_start <= labels[i] < block_start + width:
                    sizes[labels[i] - block_start] += sample_weight[i]
                    for j in range(indptr[i], indptr[i + 1]):
                        centroids[columns[j], labels[i] - block_start] += sample_weight[i] * values[j]
            for column in range(dimension_count):
                for lane in range(width):
                    centroids[column, lane] /= max(sizes[lane], np.float32(1e-20))
                    offsets[lane] += centroids[column, lane] * centroids[column, lane]
            # The nearest centroid c has the highest x·c - |c|²/2. Adding 2 makes that positive.
            for lane in range(width):
                explained += sizes[lane] * offsets[lane]
                offsets[lane] = 2 - offsets[lane] / 2 if sizes[lane] else 0
            for i in range(n):
                for lane in range(width):
                    scores[lane] = offsets[lane]
                for j in range(indptr[i], indptr[i + 1]):
                    column = columns[j]
                    value = values[j]
                    for lane in range(width):
                        scores[lane] += value * centroids[column, lane]
                top_score = np.int32(0)
                for lane in range(width):
                    top_score = max(top_score, bits[lane])
                if top_score > best_scores[i]:
                    nearest = np.int32(0)
                    for lane in range(width):
                        nearest = max(nearest, np.int32(lane if bits[lane] == top_score else 0))
                    best_scores[i] = top_score
                    new_labels[i] = block_start + nearest
        move_count = 0
        for i in range(n):
            move_count += labels[i] != new_labels[i]
            labels[i] = new_labels[i]
        if not move_count:
            break
    return explained
