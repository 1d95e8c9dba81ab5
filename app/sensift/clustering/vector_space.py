"""A set of vectors, optionally factored, that clustering accesses only through dot products."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sensift.core.sparse_vectors import Matrix, compute_row_norms

MAX_BLOCK_CELLS = 1 << 22  # bounds the dense blocks


def to_dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def permute_within_columns(matrix: Matrix, rng: np.random.Generator) -> Matrix:
    """Shuffle each column independently, which gives reference data without cluster structure."""
    if isinstance(matrix, np.ndarray):
        return rng.permuted(matrix, axis=0)
    columns = matrix.tocsc()
    row_count = matrix.shape[0]
    # A column with s values draws one row from each of s equal intervals, at a random circular offset.
    sizes = np.diff(columns.indptr)
    column_sizes, start = (
        np.repeat(values, sizes) for values in (sizes, rng.integers(row_count, size=len(sizes)))
    )
    rank = np.arange(columns.nnz) - np.repeat(columns.indptr[:-1], sizes)
    new_rows = (
        start + rng.integers(rank * row_count // column_sizes, (rank + 1) * row_count // column_sizes)
    ) % row_count
    columns.indices = new_rows.astype(columns.indices.dtype)
    columns.has_sorted_indices = False
    return columns.tocsr()


@dataclass(frozen=True)
class VectorSpace:
    """The vectors `weights @ basis`, or the weights alone.

    A second-order vector is a sum of word vectors. Kept as that product it stays sparse: written out, those
    of 40,000 uses would take several gigabytes.
    """

    weights: Matrix  # (uses, words)
    basis: Matrix | None = None  # (words, dimensions)

    def __len__(self) -> int:
        return int(self.weights.shape[0])

    def take_rows(self, rows: np.ndarray | slice) -> Self:
        return type(self)(self.weights[rows], self.basis)

    def sum_by_group(self, members: Matrix) -> np.ndarray:
        """Return each group's vector sum, (dimensions, groups), for an indicator matrix (uses, groups)."""
        totals = to_dense(self.weights.T @ members)
        return totals if self.basis is None else self.basis.T @ totals

    def dot(self, vectors: np.ndarray) -> np.ndarray:
        """Return the dot products (uses, others) with `vectors` of shape (dimensions, others)."""
        return to_dense(self.weights @ (vectors if self.basis is None else self.basis @ vectors))

    def make_row_blocks(self) -> list[slice]:
        max_width = max(*self.weights.shape, 0 if self.basis is None else self.basis.shape[1], 1)
        block_rows = max(1, MAX_BLOCK_CELLS // max_width)
        return [slice(start, start + block_rows) for start in range(0, len(self), block_rows)]

    def get_vectors(self, rows: slice) -> Matrix:
        return self.weights[rows] if self.basis is None else self.weights[rows] @ self.basis

    def compute_norms(self) -> np.ndarray:
        return np.concatenate([compute_row_norms(self.get_vectors(rows)) for rows in self.make_row_blocks()])

    def compute_similarities(self) -> np.ndarray:
        """Return all pairwise dot products, shape (uses, uses)."""
        products = np.empty((len(self), len(self)), np.float32)
        for rows in self.make_row_blocks():
            block = self.get_vectors(rows).T
            products[rows] = self.dot(block if self.basis is None else to_dense(block)).T
        return products
