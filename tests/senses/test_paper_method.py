"""Each formula of the paper, on an example small enough to work out on paper."""

from math import sqrt

import numpy as np
import pytest
from scipy.sparse import csr_array
from senses.linked_corpus import analyse_rows, make_word_features

from sensift.clustering.kmeans import run_kmeans
from sensift.clustering.nsecting import run_nsecting_kmeans
from sensift.core.sparse_vectors import normalize_rows
from sensift.senses.descriptions import select_centroid_terms
from sensift.senses.term_weights import compute_af_cf_weight

# n = 4. af/n and af/cf: ask 3/4 and 3/3; the 1/4 and 1/8; fragen 2/4 and 2/5; urge 1/4 and 1/2.
DEMANDER = [
    ("a demander*", "ask* the*", "fragen*"),
    ("b demander*", "ask* the", "fragen*"),
    ("c demander*", "ask* the", "x"),
    ("d demander*", "urge* the", "x"),
    ("autre", "urge the the the the", "fragen fragen fragen"),
]


def test_a_weight_is_the_larger_of_af_over_n_and_af_over_cf():
    af = np.array([30, 2, 5])
    cf = np.array([1000, 4, 50_000])
    assert compute_af_cf_weight(af, cf, 100).tolist() == [0.3, 0.5, 0.05]


def test_a_vector_has_a_weighted_dimension_per_language_and_translation():
    vectors = make_word_features(DEMANDER, preset="paper").vectors
    terms = list(zip(vectors.term_language, vectors.term_lemma, strict=True))
    assert terms == [("en", "ask"), ("en", "the"), ("en", "urge"), ("de", "fragen")]
    expected = [
        np.array([1, 0.25, 0, 0.5]) / sqrt(1.3125),
        np.array([1, 0, 0, 0.5]) / sqrt(1.25),
        [1, 0, 0, 0],
        [0, 0, 1, 0],
    ]
    assert vectors.matrix.toarray() == pytest.approx(np.array(expected))


def test_the_same_spelling_in_two_languages_is_two_dimensions():
    rows = [("a mot*", "gift*", "x"), ("b mot*", "x", "gift*")]
    assert make_word_features(rows, preset="paper").vectors.matrix.toarray().tolist() == [[1, 0], [0, 1]]


def test_kmeans_ignores_vector_norms():
    points = normalize_rows(csr_array([[1, 0, 0, 0], [30, 40, 0, 0], [0, 0, 2, 0], [0, 0, 4, 3]]))
    groups = run_kmeans(points, np.ones(4), np.arange(4), 2, np.random.default_rng(0))
    assert groups[0] == groups[1] != groups[2] == groups[3]


def test_the_papers_ten_vectors_under_a_cap_of_three_are_split_in_four():
    points = normalize_rows(
        csr_array(np.eye(4)[[0, 0, 0, 1, 1, 1, 2, 2, 3, 3]] + np.arange(10)[:, None] / 1000)
    )
    clusters = run_nsecting_kmeans(points, np.zeros(10, int), 3, np.random.default_rng(0))
    partition = {tuple(np.flatnonzero(clusters == cluster)) for cluster in clusters}
    assert partition == {(0, 1, 2), (3, 4, 5), (6, 7), (8, 9)}


def test_a_cluster_that_is_still_too_large_is_split_again():
    # N = 2 separates the outlier from the other five, whose two groups need a second split.
    points = normalize_rows(csr_array([[0, 0, 1]] + [[1, 0.01, 0]] * 3 + [[1, 0.04, 0]] * 2))
    clusters = run_nsecting_kmeans(points, np.zeros(6, int), 3, np.random.default_rng(0))
    assert {tuple(np.flatnonzero(clusters == c)) for c in clusters} == {(0,), (1, 2, 3), (4, 5)}


def test_integrity_similarity_rarity_and_reading_order():
    # Every weight is 1. With r = 1/sqrt(2), the vectors are (r, r, 0, 0), (1, 0, 0, 0), and (0, 0, r, r).
    rows = [("a payer*", "pay*", "zahlen*"), ("b payer*", "pay*", "x"), ("c payer*", "charge*", "fordern*")]
    analysis = analyse_rows(rows, preset="paper", m=2, k=1)
    pair_norm = sqrt(2 + sqrt(2))  # the lengths of the sums
    total_norm = sqrt(3 + sqrt(2))
    assert analysis.cluster.tolist() == [0, 0, 1]
    assert analysis.integrity == pytest.approx([np.cos(np.pi / 8), np.nan], nan_ok=True)
    assert analysis.supercluster_integrity == pytest.approx([total_norm / 3])
    assert analysis.similarity == pytest.approx([pair_norm / total_norm, 1 / total_norm])
    assert analysis.rarity == pytest.approx([1 - pair_norm / 2, 1 - pair_norm / 2, 1], abs=1e-6)
    assert analysis.reading_rank[2] == 0
    assert select_centroid_terms(analysis, np.array([0, 1])) == [
        ("en", "pay", pytest.approx((1 + sqrt(0.5)) / 2), 2),
        ("de", "zahlen", pytest.approx(sqrt(0.5) / 2), 1),
    ]


def test_superclusters_join_the_clusters_whose_centroids_are_alike():
    rows = [(f"{i} payer*", "pay*", ["zahlen*", "bezahlen*"][i % 2]) for i in range(8)]
    rows += [(f"{i} faire payer*", "charge*", ["fordern*", "berechnen*"][i % 2]) for i in range(4)]
    analysis = analyse_rows(rows, preset="paper", m=2, k=2)
    assert analysis.supercluster.tolist() == [0] * 8 + [1] * 4
    assert analysis.parent.tolist() == [0, 0, 0, 0, 1, 1]
