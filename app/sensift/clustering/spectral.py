"""Spectral embedding and clustering of sparse vectors, without forming their similarity matrix."""

import numpy as np
from scipy.sparse import csr_array

from sensift.clustering.kmeans import run_kmeans
from sensift.core.decomposition import compute_leading_eigenpairs
from sensift.core.sparse_vectors import compute_row_norms, normalize_rows, sample_indices, sum_rows_by_group

MAX_FITTED_POINTS = 2000  # the others are embedded by their similarity to these
EMBEDDING_DIMENSIONS = 16
SIMILARITY_OFFSET = 0.002  # added to every similarity, so that an isolated pair of points is no cluster
MIN_EIGENVALUE = 0.065  # a smaller eigenvalue is noise
EIGENVALUE_DECAY_EXPONENT = 4


def compute_spectral_embedding(
    points: csr_array, fitted_rows: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenvalues of the similarities of `fitted_rows`, and coordinates (points, eigenvalues)."""
    fitted_rows = sample_indices(fitted_rows, MAX_FITTED_POINTS, rng)
    if len(fitted_rows) < 2:
        return np.ones(1), np.ones((points.shape[0], 1))
    fitted = points[fitted_rows]
    transposed = fitted.T
    self_similarities = (compute_row_norms(fitted) ** 2).astype(np.float32)

    def multiply_by_similarities(vector: np.ndarray) -> np.ndarray:
        """Multiply by the similarity matrix without its diagonal."""
        vector = vector.astype(np.float32)
        products = fitted @ (transposed @ vector) - self_similarities * vector
        return np.asarray(products + SIMILARITY_OFFSET * vector.sum())

    degrees = multiply_by_similarities(np.ones(len(fitted_rows)))
    scale = (degrees + 0.1 * degrees.mean()) ** -0.5  # reduces the influence of dense regions
    scale /= np.sqrt(multiply_by_similarities(scale) * scale)
    eigenvalues, eigenvectors = compute_leading_eigenpairs(
        lambda vector: scale * multiply_by_similarities(scale * vector),
        size=len(fitted_rows),
        count=min(EMBEDDING_DIMENSIONS, len(fitted_rows) - 1),
    )
    # The Nyström extension to all points.
    coefficients = (eigenvectors * scale[:, None] / np.maximum(eigenvalues, 0.01)).astype(np.float32)
    coordinates = points @ (transposed @ coefficients) + SIMILARITY_OFFSET * coefficients.sum(axis=0)
    coordinates[fitted_rows] = eigenvectors / scale[:, None]
    return eigenvalues, coordinates


def run_spectral_clustering(
    points: csr_array, fitted_rows: np.ndarray, k: int, rng: np.random.Generator
) -> np.ndarray:
    """Return each point's cluster, of at most `k`."""
    eigenvalues, coordinates = compute_spectral_embedding(points, fitted_rows, rng)
    # An eigenvector just after the first k is as informative as they are, so the later ones decay gradually.
    weights = (eigenvalues / max(eigenvalues[:k][-1], MIN_EIGENVALUE)).clip(0, 1) ** EIGENVALUE_DECAY_EXPONENT
    weights[:k] = 1
    directions = normalize_rows(
        csr_array(coordinates[sample_indices(fitted_rows, MAX_FITTED_POINTS, rng)] * weights)
    )
    labels = run_kmeans(directions, np.ones(directions.shape[0]), np.arange(directions.shape[0]), k, rng)
    centroids = normalize_rows(sum_rows_by_group(directions, labels)).toarray() * weights
    batches = (
        coordinates[start : start + MAX_FITTED_POINTS]
        for start in range(0, len(coordinates), MAX_FITTED_POINTS)
    )
    return np.concatenate([np.einsum("pd,cd->pc", batch, centroids).argmax(axis=1) for batch in batches])
