"""Truncated SVD and eigendecomposition, with results that do not depend on the thread count.

The solvers are imported on first use, to keep start-up fast.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from sensift.core.jit import single_threaded_blas


def project_with_truncated_svd(
    matrix: csr_array | np.ndarray, rank: int, seed: int = 0, fitted_rows: np.ndarray | None = None
) -> np.ndarray:
    """Return the rows' coordinates on the `rank` leading right singular vectors, shape (rows, rank).

    The singular vectors are those of the rows `fitted_rows`, or by default of all rows.
    """
    from sklearn.utils.extmath import randomized_svd

    with single_threaded_blas():
        fitted = matrix if fitted_rows is None else matrix[fitted_rows]
        _, _, right_vectors = randomized_svd(fitted, rank, n_iter=4, random_state=seed)
        return np.asarray(matrix @ right_vectors.T)


def compute_leading_eigenpairs(
    multiply: Callable[[np.ndarray], np.ndarray], size: int, count: int, seed: int = 0, tol: float = 1e-3
) -> tuple[np.ndarray, np.ndarray]:
    """Return the largest eigenvalues (count,), descending, and their eigenvectors (size, count).

    `multiply` computes the product of a symmetric (size, size) matrix and a vector. `count` must be less
    than `size`. `tol` is the relative accuracy of the eigenvalues.
    """
    from scipy.sparse.linalg import LinearOperator, eigsh

    operator = LinearOperator((size, size), multiply, dtype=float)
    start_vector = np.random.default_rng(seed).random(size)
    with single_threaded_blas():
        eigenvalues, eigenvectors = eigsh(operator, count, which="LA", tol=tol, v0=start_vector)
    return eigenvalues[::-1], eigenvectors[:, ::-1]
