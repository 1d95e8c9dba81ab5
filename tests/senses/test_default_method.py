"""What the default method adds to the paper's."""

from dataclasses import replace
from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array
from senses.linked_corpus import analyse_rows, generate_uses, make_word_features
from sklearn.metrics import adjusted_rand_score

from sensift.clustering.expected_ari import run_local_search
from sensift.clustering.spectral import (
    SIMILARITY_OFFSET,
    compute_spectral_embedding,
)
from sensift.core.sparse_vectors import normalize_rows
from sensift.evaluate.metrics import score_clustering
from sensift.senses.analysis import analyse_uses
from sensift.senses.descriptions import find_nearest_uses, find_rarity_reasons, select_heading_terms
from sensift.senses.settings import ClusteringSettings
from sensift.senses.vectors import UseStatus

ROUTINE = [(f"on{i} va payer* la note", "we pay* the bill", "wir zahlen* die Rechnung") for i in range(40)]
SLIPPED = [(f"il{i} payer* un billet", "he slip* a note", "er zustecken* Geld") for i in range(2)]


def test_translation_weight_formula():
    # Of 8 English tokens, pay has cf 2 and af 2, and up has cf 4 and af 1.
    rows = [("a payer*", "pay* up*"), ("b payer*", "pay* x"), ("c", "up up up x")]
    weights = np.array([log(1 + 8 / 2) / 5**0.25, log(1 + 8 / 4) / 4**0.25])
    weights *= np.array([2.5 / 7, 1.5 / 9]) ** 0.2
    actual = make_word_features(rows, ["en"]).vectors.matrix.toarray()[0]
    assert actual == pytest.approx(weights / np.linalg.norm(weights))


def test_the_spectrum_is_that_of_the_dense_similarity_matrix():
    rng = np.random.default_rng(0)
    points = normalize_rows(csr_array(np.eye(3)[rng.integers(3, size=90)] + rng.random((90, 3)) / 3))
    dense = (points @ points.T).toarray() * (1 - np.eye(90)) + SIMILARITY_OFFSET
    density_scale = (dense.sum(axis=1) + 0.1 * dense.sum(axis=1).mean()) ** -0.5
    dense *= np.outer(density_scale, density_scale)
    expected = np.linalg.eigvalsh(dense / np.sqrt(np.outer(dense.sum(axis=1), dense.sum(axis=1))))
    assert compute_spectral_embedding(points, np.arange(90), rng)[0][:3] == pytest.approx(
        expected[:-4:-1], abs=1e-4
    )


@pytest.mark.parametrize("senses", [1, 2, 3, 6])
def test_senses_of_equal_size_are_all_counted(senses):
    rows = [(f"x{use} w*", f"sense{use // 20}*", f"sinn{use // 20}*") for use in range(20 * senses)]
    groups = analyse_rows(rows).supercluster
    assert adjusted_rand_score(np.repeat(range(senses), 20), groups) == 1


@pytest.mark.parametrize("seed", range(5))
def test_expected_ari_is_exact_and_locally_optimal_for_binary_probabilities(seed):
    rng = np.random.default_rng(seed)
    senses = rng.integers(4, size=30)
    start = rng.integers(3, size=30)
    probabilities = (senses[:, None] == senses).astype(np.float32) - np.eye(30, dtype=np.float32)
    index, groups = run_local_search(probabilities, start, 3)
    assert index == pytest.approx(adjusted_rand_score(senses, groups))
    moves = (
        np.where(np.arange(30) == use, target_group, groups) for use in range(30) for target_group in range(3)
    )
    assert max(adjusted_rand_score(senses, moved) for moved in moves) == pytest.approx(index)


@pytest.mark.parametrize("n", [100, 4000])
def test_automatic_k_recovers_senses(n):
    rows, senses = generate_uses(n)
    analysis = analyse_rows(rows)
    assert score_clustering(senses, analysis.supercluster).purity > 0.95
    assert len(set(senses[np.argsort(analysis.reading_rank)[:10]])) == 3


def test_spurious_link_leaves_use_paraphrased():
    common = ("il se payer* de mots", "he is just* talk" + " just" * 1000, "er redet nur")
    assert analyse_rows([*ROUTINE, common]).status[-1] == UseStatus.PARAPHRASED
    assert analyse_rows([*ROUTINE, (common[0], "he is just* talk", common[2])]).status[-1] == UseStatus.LINKED


def test_rare_use_ranks_first_with_reason():
    analysis = analyse_rows(ROUTINE + SLIPPED)
    assert set(np.argsort(-analysis.rarity)[:2]) == {40, 41}
    (reason,) = find_rarity_reasons(analysis, np.array([40]))
    assert ({term.lemma for term in reason.terms}, reason.uses, reason.total) == (
        {"slip", "zustecken"},
        2,
        42,
    )
    assert find_nearest_uses(analysis, 40)[0].tolist() == [41]
    headings = select_heading_terms(analysis, analysis.supercluster, languages=["de"])
    assert [[term.lemma for term in terms] for terms in headings] == [["zahlen"], ["zustecken"]]


def test_broken_uses_are_set_apart_and_paraphrased_ones_stay_rare():
    irregular_rows = [
        ("se payer* de mots", "empty talk", "leeres Gerede"),
        ("un payer* ici", "!fish* swim", "!Fische* schwimmen"),
        ("deux payer* ici", "", ""),
    ]
    analysis = analyse_rows(ROUTINE + irregular_rows)
    assert analysis.status[40:].tolist() == [UseStatus.PARAPHRASED, UseStatus.BROKEN, UseStatus.BROKEN]
    assert analysis.rarity.argmax() == 40
    assert analysis.rarity[41:].tolist() == [0, 0]
    assert not analysis.translations[[41]].nnz


@pytest.mark.parametrize("german", ["", "!Fische* schwimmen"])
def test_a_missing_or_misaligned_language_is_no_evidence(german):
    partial = [(f"tu{i} va payer* la note", "we pay* the bill", german) for i in range(10)]
    analysis = analyse_rows(ROUTINE + partial + SLIPPED)
    assert len(set(analysis.supercluster[:50])) == 1
    assert analysis.rarity[40:50].max() < analysis.rarity[50:].min()
    assert analysis.integrity[analysis.cluster[40:50]] == pytest.approx(1, abs=0.01)


def test_a_repeated_sentence_counts_once():
    single_analysis = analyse_rows(ROUTINE + SLIPPED[:1])
    repeated_analysis = analyse_rows(ROUTINE + SLIPPED[:1] * 30)
    assert repeated_analysis.repeats[40:].tolist() == [-1] + [40] * 29
    assert repeated_analysis.rarity[40:] == pytest.approx(single_analysis.rarity[40], abs=0.01)
    assert repeated_analysis.reading_rank[41:].min() == 41
    assert find_rarity_reasons(repeated_analysis, np.array([50]))[0][1:] == (1, 41)


def test_aligned_repeat_represents_broken_repeat():
    assert analyse_rows([("a payer*", "!x*", ""), ("a payer*", "pay*", "")]).repeats.tolist() == [1, -1]


def test_translations_that_also_translate_the_same_other_word_are_alike():
    rows = [("a payer*", "pay*"), ("b payer*", "remit*"), ("c payer*", "atone*")]
    word = make_word_features([*rows, ("verser", "pay remit")], ["en"])
    lexicons = make_word_features([*rows, ("verser*", "pay* remit*")], ["en"]).lexicons
    analysis = analyse_uses(replace(word, lexicons=lexicons), ClusteringSettings())
    assert find_nearest_uses(analysis, 0)[0].tolist() == [1]


def test_context_separates_identically_translated_senses():
    rows = [(f"x{i} fils de homme*", "son of man*", "Sohn des Menschen*") for i in range(20)]
    rows += [(f"y{i} un certain homme*", "a certain man*", "ein gewisser Menschen*") for i in range(15)]
    assert analyse_rows(rows).supercluster.tolist() == [0] * 20 + [1] * 15


def test_a_synonym_in_one_language_makes_no_supercluster():
    rows = [(f"{i} payer*", "pay*", ["zahlen*", "bezahlen*"][i % 2], "pagare*") for i in range(60)]
    rows += [(f"x{i} payer*", "charge*", "berechnen*", "addebitare*") for i in range(10)]
    assert analyse_rows(rows, ["en", "de", "it"]).supercluster.tolist() == [0] * 60 + [1] * 10


def test_singletons_are_pooled():
    singleton_rows = [(f"mot{i} payer*", f"word{i}*", f"wort{i}*") for i in range(5)]
    assert np.bincount(analyse_rows(ROUTINE + singleton_rows, k=1).cluster).min() > 1


def test_function_words_and_single_links_head_a_group_only_as_a_last_resort():
    rows = [(f"{i} faire payer*", f"charge* for* {'extra*' * (i == 0)}", "x") for i in range(3)]
    analysis = analyse_rows([*rows, ("a payer*", "for*", "x"), ("pour", "for " * 50, "x")])
    headings = select_heading_terms(analysis, np.array([0, 0, 0, 1]))
    assert [[term.lemma for term in terms] for terms in headings] == [["charge"], ["for"]]
