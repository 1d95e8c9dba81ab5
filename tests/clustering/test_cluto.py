from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from sensift.clustering import stopping_rules
from sensift.clustering.cluto import ClutoSolver, _Solution
from sensift.clustering.vector_space import VectorSpace, permute_within_columns
from sensift.contexts import senseclusters
from sensift.contexts.recipe import Recipe
from sensift.core.sparse_vectors import normalize_rows

METHODS = "direct", "rb", "rbr", "agglo"


def generate_points(seed, n=9):
    return normalize_rows(np.random.default_rng(seed).random((n, 4), np.float32) ** 3)


def generate_blobs(blob_size=30):
    truth = np.arange(3 * blob_size) % 3
    noise = np.random.default_rng(0).random((len(truth), 12), np.float32)
    return normalize_rows(noise * 0.3 + np.eye(3, dtype=np.float32).repeat(4, axis=1)[truth]), truth


def test_the_criteria_of_three_vectors():
    space = VectorSpace(np.array([[1, 0], [1, 0], [0, 1]], np.float32))
    labels = np.array([0, 0, 1])
    assert ClutoSolver(space, "i2").evaluate_criterion(labels) == pytest.approx(3)
    # The sum of all is (2, 1), so E1 = 2 · 2/√5 + 1 · 1/√5.
    assert ClutoSolver(space, "h2").evaluate_criterion(labels) == pytest.approx(3 / np.sqrt(5))


@given(st.integers(0, 999), st.sampled_from(["i2", "h2"]))
def test_move_gain_equals_criterion_difference(seed, criterion):
    space = VectorSpace(generate_points(seed))
    labels = np.arange(9) % 3
    evaluate = ClutoSolver(space, criterion).evaluate_criterion
    gains = _Solution(space, labels, criterion).compute_move_gains()
    for use, cluster in product(range(9), range(3)):
        moved = np.where(np.arange(9) == use, cluster, labels)
        assert gains[use, cluster] == pytest.approx(evaluate(moved) - evaluate(labels), abs=1e-4)


@given(st.integers(0, 999), st.integers(1, 12), st.sampled_from(METHODS), st.sampled_from(["i2", "h2"]))
def test_k_clusters_with_duplicate_vectors(seed, k, method, criterion):
    copies = generate_points(seed, 3)[np.arange(9) % 3]
    assert set(ClutoSolver(VectorSpace(copies), criterion).find_partition(method, k)) == set(range(min(k, 9)))


@given(st.integers(0, 999), st.sampled_from(["i2", "h2"]))
def test_bisections_nest_and_refining_them_loses_nothing(seed, criterion):
    solver = ClutoSolver(VectorSpace(generate_points(seed, 30)), criterion)
    three = solver.find_partition("rb", 3)
    four = solver.find_partition("rb", 4)
    assert len(set(zip(three, four, strict=True))) == 4
    assert solver.evaluate_criterion(solver.find_partition("rbr", 4)) >= solver.evaluate_criterion(four)


@given(st.integers(0, 999))
def test_upgma_is_average_linkage(seed):
    expected = AgglomerativeClustering(4, metric="cosine", linkage="average").fit_predict(
        generate_points(seed, 20)
    )
    assert (
        adjusted_rand_score(
            expected, ClutoSolver(VectorSpace(generate_points(seed, 20))).find_partition("agglo", 4)
        )
        == 1
    )


@pytest.mark.parametrize(("method", "space"), list(product(METHODS, ["vector", "similarity"])))
def test_three_blobs_are_found_from_a_sample_too(method, space, monkeypatch):
    monkeypatch.setattr(senseclusters, "MAX_MATRIX_USES", 40)
    vectors, truth = generate_blobs()
    pipeline = senseclusters.SenseClustersPipeline(VectorSpace(vectors), Recipe(space=space))
    for criterion in ("i2", "h2"):
        assert adjusted_rand_score(truth, pipeline.assign_labels(method, criterion, 3)) == 1
    assert [pipeline.choose_k(method, "i2", rule) for rule in ("gap", "pk2", "pk3")] == [3, 3, 3]


def test_the_stopping_rules_on_paper():
    values = np.array([10, 15, 18, 18.5, 19, 19.5])
    # The mean is 16.67 and the deviation 3.31, so 15 is the first above 16.67 - 0.7 · 3.31.
    assert stopping_rules.pk1(values) == 1
    # The ratios are 1.5, 1.2, 1.03, 1.03 and 1.03, with a deviation of 0.18.
    assert stopping_rules.pk2(values) == 3
    # The ratios are 1.071, 1.075, 1 and 1, with a deviation of 0.037.
    assert stopping_rules.pk3(values) == 2
    assert stopping_rules.gap(values, np.array([10, 11, 12, 12.5, 14, 15])) == 3
    assert [rule(np.ones(5)) for rule in (stopping_rules.pk1, stopping_rules.pk2, stopping_rules.pk3)] == [
        1,
        1,
        1,
    ]


@given(st.integers(0, 999))
def test_permutation_keeps_column_values(seed):
    matrix = generate_points(seed) * (generate_points(seed) > 0.2)
    shuffled = permute_within_columns(csr_array(matrix), np.random.default_rng(seed)).toarray()
    assert (np.sort(shuffled, axis=0) == np.sort(matrix, axis=0)).all()
