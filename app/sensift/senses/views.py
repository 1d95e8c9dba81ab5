"""A view is one kind of evidence about the uses, as vectors whose dot products are similarities."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from sensift.core.sparse_vectors import (
    compute_row_norms,
    divide_rows,
    drop_empty_columns,
    stack_weighted_blocks,
)

ROW_BATCH_SIZE = 1024


@dataclass(frozen=True)
class View:
    """The vectors are `matrix`, or `matrix @ basis`. The product is never stored, to bound memory."""

    matrix: csr_array  # (uses, features)
    basis: np.ndarray | None = None  # (features, dimensions)

    @classmethod
    def from_embeddings(cls, bags: csr_array, embeddings: np.ndarray) -> Self:
        """Return the view whose vectors are the normalised rows of `bags @ embeddings`."""
        bags, columns = drop_empty_columns(bags)
        basis = embeddings[columns]
        starts = range(0, max(bags.shape[0], 1), ROW_BATCH_SIZE)
        norms = [compute_row_norms(bags[start : start + ROW_BATCH_SIZE] @ basis) for start in starts]
        return cls(divide_rows(bags, np.concatenate(norms)), basis)

    def compute_gram_matrix(self, uses: np.ndarray) -> np.ndarray:
        """Return the similarities of `uses` to each other, shape (len(uses), len(uses))."""
        rows = self.matrix[uses]
        if self.basis is None:
            return np.asarray((rows @ rows.T).toarray())
        vectors = rows @ self.basis
        return np.asarray(vectors @ vectors.T)

    def combine_similarities(self, references: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Return S @ `coefficients`, where S (uses, references) holds the similarities, without forming S."""
        combinations = self.matrix[references].T @ coefficients
        if self.basis is not None:
            combinations = self.basis @ (self.basis.T @ combinations)
        return np.asarray(self.matrix @ combinations)


type Views = Mapping[str, View]


def stack_views(views: Views, weights: Mapping[str, float]) -> csr_array:
    """Return vectors whose dot products are the weighted mean of those of the sparse views in `weights`."""
    names = [name for name in weights if name in views]
    return stack_weighted_blocks([views[name].matrix for name in names], [weights[name] for name in names])
