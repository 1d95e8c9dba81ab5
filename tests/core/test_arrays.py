import numpy as np
import pytest
from scipy.sparse import csr_array
from threadpoolctl import threadpool_info, threadpool_limits

from sensift.core.decomposition import compute_leading_eigenpairs, project_with_truncated_svd
from sensift.core.jit import single_threaded_blas
from sensift.core.ragged import RaggedArray
from sensift.core.sparse_vectors import encode_one_hot, normalize_rows


def get_blas_thread_counts():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_normalize_rows_keeps_format_and_zero_rows():
    matrix = np.array([[3.0, 4], [0, 0]])
    expected = pytest.approx(np.array([[0.6, 0.8], [0, 0]]))
    assert normalize_rows(matrix) == expected
    assert normalize_rows(csr_array(matrix)).toarray() == expected


def test_encode_one_hot_with_negative_label_and_extra_column():
    assert encode_one_hot(np.array([1, -1, 0]), 3).toarray().tolist() == [[0, 1, 0], [0, 0, 0], [1, 0, 0]]


def test_take_context_stops_at_row_boundaries():
    array = RaggedArray.from_rows([[1, 2], [3, 4, 5, 6], [7]])
    context = array.take_context(
        rows=np.array([1, 2]), first=np.array([1, 0]), last=np.array([2, 0]), width=2
    )
    assert context.tolist() == [[-1, 3, 6, -1], [-1, -1, -1, -1]]


def test_solvers_on_diagonal_matrix():
    diagonal = np.array([1.0, 9, 2, 5, 3])
    expected = np.eye(5)[:, [1, 3]]
    eigenvalues, eigenvectors = compute_leading_eigenpairs(lambda vector: diagonal * vector, 5, 2)
    assert eigenvalues == pytest.approx([9, 5])
    assert abs(eigenvectors) == pytest.approx(expected, abs=1e-6)
    assert abs(project_with_truncated_svd(np.diag(diagonal), 2)) == pytest.approx(expected * [9, 5], abs=1e-6)


def test_blas_limit_lasts_until_last_overlapping_block_exits():
    first_block = single_threaded_blas()
    with threadpool_limits(2, "blas"):
        first_block.__enter__()
        with single_threaded_blas():
            first_block.__exit__(None, None, None)
            assert get_blas_thread_counts() == {1}
        assert 2 in get_blas_thread_counts()
