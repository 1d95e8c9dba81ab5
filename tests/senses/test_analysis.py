"""What holds for every analysis, under both presets."""

import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from senses.linked_corpus import analyse_rows, generate_uses, make_word_features

from sensift.errors import InputError
from sensift.senses.analysis import SenseAnalysis, analyse_uses
from sensift.senses.descriptions import (
    find_nearest_uses,
    find_rarity_reasons,
    select_centroid_terms,
    select_heading_terms,
)
from sensift.senses.map_layout import compute_map_coordinates
from sensift.senses.settings import ClusteringSettings
from sensift.senses.suggestions import suggest_senses
from sensift.senses.vectors import UseStatus

presets = pytest.mark.parametrize("preset", ["paper", "default"])
translations = st.sampled_from(["a* x", "b* y", "a* c*", "x d*", "x y", "", "!e* z", ",*"])
rows = st.tuples(st.sampled_from(["w*", "p w*", "q w* p", "r v* s", "p q r w*"]), translations, translations)


def assert_analyses_equal(actual, expected):
    for name, array in actual.to_arrays().items():
        np.testing.assert_array_equal(array, expected.to_arrays()[name], err_msg=name)


@presets
@given(st.lists(rows, min_size=1, max_size=40), st.integers(1, 12), st.none() | st.integers(1, 20))
@pytest.mark.filterwarnings("error")
def test_analysis_invariants(preset, corpus_rows, m, k):
    analysis = analyse_rows(corpus_rows, preset=preset, m=m, k=k)
    n = len(corpus_rows)
    sizes = np.bincount(analysis.cluster)
    supercluster_sizes = np.bincount(analysis.supercluster)
    assert sizes.sum() == n
    assert 1 <= sizes.min() <= sizes.max() <= m
    assert supercluster_sizes.min() >= 1
    assert analysis.k == len(supercluster_sizes) <= (k or n)
    assert (np.diff(supercluster_sizes) <= 0).all()
    assert (np.diff(analysis.parent) >= 0).all()
    assert (analysis.parent[analysis.cluster] == analysis.supercluster).all()
    assert sorted(analysis.reading_rank) == list(range(n))
    assert (np.isnan(analysis.integrity) == (sizes == 1)).all()
    broken = analysis.status == UseStatus.BROKEN
    assert not set(analysis.cluster[broken]) & set(analysis.cluster[~broken])
    assert (analysis.reading_rank[broken] >= (~broken).sum()).all()

    suggestions = suggest_senses(analysis, np.arange(n) % 4 - 1)
    shares = (
        analysis.rarity,
        analysis.similarity,
        analysis.integrity[sizes > 1],
        compute_map_coordinates(analysis),
    )
    for share in (*shares, suggestions.confidence, suggestions.outlier_score):
        assert ((share >= 0) & (share <= 1)).all()
    assert len(select_heading_terms(analysis, analysis.cluster)) == len(sizes)
    assert all(
        reason.uses <= reason.total for reason in find_rarity_reasons(analysis, np.flatnonzero(~broken))
    )
    assert 0 not in find_nearest_uses(analysis, 0)[0]


@presets
def test_result_depends_on_seed_but_not_thread_count(preset, monkeypatch):
    word = make_word_features(generate_uses(5000)[0], preset=preset)
    results = []
    for threads, seed in (1, 3), (4, 3), (4, 4):
        monkeypatch.setenv("SENSIFT_THREADS", str(threads))
        settings = ClusteringSettings(preset, m=10, seed=seed)
        results.append(analyse_uses(replace(word), settings))
    assert_analyses_equal(results[0], results[1])
    assert (results[1].cluster != results[2].cluster).any()


@presets
def test_no_uses(preset):
    analysis = analyse_rows([("rien", "nothing", "nichts")], preset=preset)
    assert (len(analysis), analysis.k, len(analysis.integrity)) == (0, 0, 0)
    assert (
        select_heading_terms(analysis, analysis.cluster)
        == select_centroid_terms(analysis, np.arange(0))
        == []
    )
    assert compute_map_coordinates(analysis).shape == (0, 2)
    assert suggest_senses(analysis, np.arange(0)).next_use_to_label is None


@presets
def test_one_use(preset):
    analysis = analyse_rows([("payer*", "pay*", "zahlen*")], preset=preset, k=5)
    assert (analysis.cluster.tolist(), analysis.k, analysis.reading_rank.tolist()) == ([0], 1, [0])
    assert np.isnan([analysis.integrity, analysis.supercluster_integrity]).all()
    assert analysis.similarity == pytest.approx([1])


@presets
def test_identical_vectors_end_in_even_clusters_of_one_supercluster(preset):
    analysis = analyse_rows([(f"payer* {i}", "pay*", "zahlen*") for i in range(25)], preset=preset, m=10)
    assert np.bincount(analysis.cluster).tolist() == [9, 8, 8]
    assert analysis.k == 1
    assert analysis.integrity == pytest.approx([1, 1, 1])


@presets
def test_k_above_the_number_of_clusters_leaves_no_empty_supercluster(preset):
    corpus_rows = [(f"{i} payer*", f"word{i // 2}*", f"wort{i // 2}*") for i in range(6)]
    analysis = analyse_rows(corpus_rows, preset=preset, m=2, k=50)
    assert 3 <= analysis.k == len(set(analysis.supercluster)) == len(analysis.parent)


@presets
def test_analysis_round_trips_through_npz(preset):
    analysis = analyse_rows(generate_uses(50)[0], preset=preset)
    file = io.BytesIO()
    np.savez(file, **analysis.to_arrays())
    file.seek(0)
    assert_analyses_equal(analysis, SenseAnalysis.from_arrays(np.load(file)))


@presets
def test_other_vectors_can_be_clustered_in_a_corpus_without_translations(preset):
    settings = ClusteringSettings(preset, k=2, m=3)
    word = make_word_features([(f"{i} mot*",) for i in range(10)], (), preset)
    vectors = replace(word.vectors, matrix=csr_array([[5.0, 0, 1]] * 6 + [[0, 3, 1]] * 4))
    analysis = analyse_uses(replace(word, vectors=vectors, uses_translations=False), settings)
    assert analysis.supercluster.tolist() == [0] * 6 + [1] * 4
    assert (analysis.status == UseStatus.LINKED).all()


@presets
def test_pseudoword_spelling_does_not_affect_clusters(preset):
    corpus_rows = generate_uses(60)[0]
    pseudoword_rows = [
        (f"{text} {word}".replace("w*", f"{word}*"), *rest)
        for (text, *rest), word in zip(corpus_rows, "wv" * 30, strict=True)
    ]
    single_word_rows = [(text.replace("v", "w"), *rest) for text, *rest in pseudoword_rows]
    actual = analyse_rows(pseudoword_rows, preset=preset, k=2)
    expected = analyse_rows(single_word_rows, preset=preset, k=2)
    np.testing.assert_array_equal(actual.cluster, expected.cluster)
    np.testing.assert_array_equal(actual.supercluster, expected.supercluster)


@presets
def test_progress_is_monotonic_and_can_cancel(preset):
    settings = ClusteringSettings(preset)
    word = make_word_features(generate_uses(300)[0], preset=preset)
    shares = []
    analyse_uses(word, settings, lambda stage, share: shares.append(share))
    assert shares == sorted(shares)
    assert 0 < shares[-1] <= 1

    def cancel_after_start(stage, share):
        if share > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        analyse_uses(word, settings, cancel_after_start)


@pytest.mark.parametrize("invalid_setting", [{"k": 0}, {"m": -1}, {"seed": -1}, {"preset": "best"}])
def test_invalid_setting_error_quotes_value(invalid_setting):
    with pytest.raises(InputError, match=str(*invalid_setting.values())):
        ClusteringSettings(**invalid_setting)
