import numpy as np
import pytest

from sensift.evaluate import metrics


def test_accuracy_purandare_example():
    counts = np.array([[10, 0, 3, 2], [1, 1, 7, 1], [2, 1, 1, 6], [2, 15, 1, 2]]).T
    assert metrics.compute_mapped_accuracy(counts) == 38 / 55
    assert metrics.compute_majority_baseline(counts) == 17 / 55


def test_purity_and_entropy_of_pure_and_mixed_clusters():
    scores = metrics.score_clustering(list("aaaaab"), [7, 7, 7, 7, 2, 2])
    assert scores.purity == 5 / 6
    assert scores.entropy == pytest.approx(2 / 6)


def test_two_clusters_cannot_both_be_mapped_to_one_class():
    scores = metrics.score_clustering(list("aaaa"), [0, 0, 0, 1])
    assert (scores.purity, scores.accuracy, scores.entropy) == (1, 0.75, 0)


def test_adjusted_rand_index():
    # Of 15 pairs, 10 share a class, 7 share a cluster and 6 share both.
    expected_by_chance = 10 * 7 / 15
    expected = (6 - expected_by_chance) / ((10 + 7) / 2 - expected_by_chance)
    assert metrics.score_clustering(list("aaaaab"), [7, 7, 7, 7, 2, 2]).ari == pytest.approx(expected)
