"""Norms, sums and cosines of row vectors. Nothing here calls BLAS, whose sums vary with its thread count."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

type Matrix = csr_array | np.ndarray

MIN_DIVISOR = 1e-9


def to_float32_csr(matrix: Matrix) -> csr_array:
    """Convert to float32 values and int32 indices, the layout that the kernels are compiled for."""
    converted = csr_array(matrix, dtype=np.float32)
    converted.indices = converted.indices.astype(np.int32, copy=False)
    converted.indptr = converted.indptr.astype(np.int32, copy=False)
    return converted


def get_nonzero_rows(matrix: csr_array) -> np.ndarray:
    """Return the row index of each stored value, shape (nnz,)."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def compute_row_norms(matrix: Matrix) -> np.ndarray:
    """Return the Euclidean norm of each row, shape (rows,)."""
    if isinstance(matrix, np.ndarray):
        squared_norms = np.einsum("ij,ij->i", matrix, matrix)
    else:
        squared_norms = np.bincount(get_nonzero_rows(matrix), matrix.data**2, matrix.shape[0])
    return np.asarray(np.sqrt(squared_norms))


def replace_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    """Return a matrix with the sparsity pattern of `matrix` and the stored `values` (nnz,)."""
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape)


def scale_rows(matrix: csr_array, factors: np.ndarray) -> csr_array:
    """Multiply row i by `factors[i]`."""
    return replace_values(matrix, matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr)))


def divide_rows[Rows: Matrix](matrix: Rows, divisors: np.ndarray) -> Rows:
    """Divide row i by `divisors[i]`. A row whose divisor is at most `MIN_DIVISOR` becomes zeros."""
    factors = np.divide(1, divisors, out=np.zeros(len(divisors), np.float32), where=divisors > MIN_DIVISOR)
    divided: Rows = (
        matrix * factors[:, None]
        if isinstance(matrix, np.ndarray)
        else scale_rows(to_float32_csr(matrix), factors)
    )
    return divided


def normalize_rows[Rows: Matrix](matrix: Rows) -> Rows:
    """Scale each row to unit norm. Zero rows stay zero, dense input stays dense, and sparse stays sparse."""
    rows: Rows = matrix if isinstance(matrix, np.ndarray) else to_float32_csr(matrix)
    return divide_rows(rows, compute_row_norms(rows))


def encode_one_hot(labels: np.ndarray, column_count: int = 0) -> csr_array:
    """Return the float32 indicator matrix (len(labels), max(column_count, largest label + 1)).

    A negative label gives a row of zeros.
    """
    is_labelled = labels >= 0
    columns = labels[is_labelled].astype(np.int32)
    indptr = np.append(0, np.cumsum(is_labelled)).astype(np.int32)
    shape = len(labels), max(column_count, int(columns.max(initial=-1)) + 1)
    return csr_array((np.ones(len(columns), np.float32), columns, indptr), shape)


def filter_values(matrix: csr_array, keep_mask: np.ndarray) -> csr_array:
    """Drop the stored values where `keep_mask` (nnz,) is false."""
    kept = np.flatnonzero(keep_mask)
    indptr = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], indptr), matrix.shape)


def stack_weighted_blocks(blocks: Sequence[csr_array], weights: Sequence[float]) -> csr_array:
    """Stack horizontally, so that the dot product of two rows is the weighted mean of those of the blocks."""
    active = [(block, weight) for block, weight in zip(blocks, weights, strict=False) if weight]
    total_weight = sum(weight for _, weight in active)
    scaled = [replace_values(block, block.data * (weight / total_weight) ** 0.5) for block, weight in active]
    return to_float32_csr(hstack(scaled, format="csr"))


def drop_empty_columns(matrix: csr_array) -> tuple[csr_array, np.ndarray]:
    """Return the matrix without its empty columns, and the original indices of the remaining columns."""
    is_used = np.zeros(matrix.shape[1], bool)
    is_used[matrix.indices] = True
    columns = np.flatnonzero(is_used)
    new_indices = np.empty(len(is_used), np.int32)
    new_indices[columns] = np.arange(len(columns))
    arrays = matrix.data, new_indices[matrix.indices], matrix.indptr
    return csr_array(arrays, (matrix.shape[0], len(columns))), columns


def compute_dot_products(left: csr_array, right: csr_array) -> np.ndarray:
    """Return the dense `left @ right.T`. `right` is densified, so it should have few rows."""
    right, columns = drop_empty_columns(right)
    return np.asarray(left[:, columns] @ right.T.toarray(order="C"))


def sample_indices(indices: np.ndarray, max_count: int, rng: np.random.Generator) -> np.ndarray:
    """Return `indices`, or a sorted sample without replacement if there are more than `max_count`."""
    return indices if len(indices) <= max_count else np.sort(rng.choice(indices, max_count, replace=False))


def sum_rows_by_group(matrix: csr_array, groups: np.ndarray, weights: np.ndarray | None = None) -> csr_array:
    """Return the sum of each group's rows, shape (groups, columns). `groups` and `weights` are per row."""
    membership = encode_one_hot(groups)
    if weights is not None:
        membership = scale_rows(membership, weights)
    return to_float32_csr(membership.T.tocsr() @ matrix)


def compute_paired_cosines(matrix: csr_array, centroids: csr_array, labels: np.ndarray) -> np.ndarray:
    """Return the cosine of each row i to `centroids[labels[i]]`, shape (rows,)."""
    rows = get_nonzero_rows(matrix)
    centroids = normalize_rows(centroids).sorted_indices()
    centroid_values = centroids[labels[rows], matrix.indices] if matrix.nnz else 0
    return np.minimum(np.bincount(rows, normalize_rows(matrix).data * centroid_values, len(labels)), 1)


def compute_integrity(group_sums: csr_array, sizes: np.ndarray) -> np.ndarray:
    """Return the mean cosine of each group's unit vectors to their centroid; NaN for a group of one.

    The mean of x·S/|S| over the n vectors x with the sum S is |S|/n.
    """
    return np.where(sizes > 1, np.minimum(compute_row_norms(group_sums) / sizes, 1), np.nan)
