"""A word's pattern list, on a generated corpus and on the sample."""

import numpy as np
import pytest
from patterns.french_corpus import publish_french_corpus
from scipy.sparse import csr_array

from sensift.errors import NotFoundError
from sensift.patterns.contrast import (
    build_membership_matrix,
    compute_poisson_log_likelihood,
    find_distinct_translations,
    measure_translation_distances,
)
from sensift.patterns.word_roles import SyntacticRole
from sensift.store.corpora import open_corpus
from sensift.store.database import open_store
from sensift.words.analysis import analyse_word
from sensift.words.language_resources import get_language_profile
from sensift.words.options import Options
from sensift.words.patterns import (
    find_group_patterns,
    find_minority_patterns,
    find_pattern_uses,
    find_use_pattern,
    list_patterns,
)


@pytest.fixture(scope="module")
def payer(tmp_path_factory):
    """The analysis of *payer*, and the clause name of each use."""
    store = open_store(f"sqlite:///{tmp_path_factory.mktemp('patterns') / 'store.db'}")
    corpus, clause_names = publish_french_corpus(store)
    word = analyse_word(corpus, "payer")
    yield word, clause_names[word.matches.rows]
    store.close()


def list_uses(clauses, *names):
    return np.flatnonzero(np.isin(clauses, names)).tolist()


def test_roles_are_inferred_from_distribution(payer):
    corpus = payer[0].corpus
    roles = dict(
        zip(corpus.get_vocabulary("fr").lemmas, get_language_profile(corpus, "fr").role, strict=True)
    )
    assert roles["le"] == SyntacticRole.DETERMINER
    assert roles["pour"] == roles["sur"] == SyntacticRole.PREPOSITION
    assert (roles["pot"], roles["."]) == (SyntacticRole.CONTENT, SyntacticRole.BOUNDARY)


@pytest.mark.parametrize(
    ("label", "clause_names", "has_distinct_translation"),
    [
        ("se payer", ["reflexive"], True),
        ("payer les pots cassés", ["idiom"], True),
        ("payer pour", ["preposition", "negated preposition"], False),
        ("payer … sur", ["gapped preposition"], False),
    ],
)
def test_pattern_has_exactly_its_uses(payer, label, clause_names, has_distinct_translation):
    word, clauses = payer
    pattern = {pattern.label: pattern for pattern in list_patterns(word)}[label]
    assert pattern.uses.tolist() == list_uses(clauses, *clause_names)
    assert pattern.has_distinct_translation == has_distinct_translation
    assert find_pattern_uses(word, label.replace(" … ", "...")).tolist() == pattern.uses.tolist()


def test_list_omits_auxiliaries_negation_and_subject_pronouns(payer):
    """The modal and negated clauses have translations of their own, which must not make them patterns."""
    labels = [pattern.label for pattern in list_patterns(payer[0])]
    assert labels[:2] == ["se payer", "payer les pots cassés"]
    assert not {"nous", "devons", "devoir", "il", "ne", "pas"}.intersection(" ".join(labels).split())


def test_expression_of_analysis_is_pattern_of_its_uses(payer):
    word, clauses = payer
    for use in list_uses(clauses, "idiom"):
        assert (
            word.analysis.get_citation_form(use)
            == find_use_pattern(word, use).label
            == "payer les pots cassés"
        )
    assert find_use_pattern(word, list_uses(clauses, "plain")[0]) is None


def test_group_heading_and_minority_patterns(payer):
    word, clauses = payer
    groups = np.select([clauses == "plain", clauses == "reflexive"], [0, 2], -1)
    assert [pattern and pattern.label for pattern in find_group_patterns(word, groups)] == [
        None,
        None,
        "se payer",
    ]
    uses = np.array([*list_uses(clauses, "plain", "gapped preposition"), list_uses(clauses, "reflexive")[0]])
    minorities = [(pattern.label, count) for pattern, count in find_minority_patterns(word, uses)]
    assert minorities == [("se payer", 1), ("payer … sur", 9)]


@pytest.mark.parametrize(
    ("label", "clause_names"),
    [
        ("payer … impôts", ["collocate"]),
        ("payer...impôt", ["collocate"]),
        ("devoir payer", ["modal"]),
        ("payer pas", ["negated", "negated preposition"]),
        ("ne paie pas pour", ["negated preposition"]),
        ("payer le pot", ["idiom"]),
        ("payer … [impôt, pot…]", ["collocate", "idiom"]),
    ],
)
def test_unlisted_label_is_read_as_query(payer, label, clause_names):
    word, clauses = payer
    assert find_pattern_uses(word, label).tolist() == list_uses(clauses, *clause_names)


@pytest.mark.parametrize(
    "label", ["payer up", "impôts … payer", "payer", "payer …", "pots", "[", "payer \ud800"]
)
def test_label_without_uses_is_not_found(payer, label):
    with pytest.raises(NotFoundError, match="has no pattern"):
        find_pattern_uses(payer[0], label)


def test_gapped_query_has_patterns(payer):
    word = analyse_word(payer[0].corpus, "le ...1 payer")
    assert len(find_pattern_uses(word, "le … payer pour")) == 7


def test_label_keeps_its_uses_under_other_settings(payer):
    word, clauses = payer
    other = analyse_word(word.corpus, "payer", Options(evidence="contexts", k=2, seed=5))
    assert find_pattern_uses(other, "payer les pots cassés").tolist() == list_uses(clauses, "idiom")


def test_causative_in_sample(sample_store):
    word = analyse_word(open_corpus(sample_store, "sample"), "payer")
    assert "faire payer" in [pattern.label for pattern in list_patterns(word)[:3]]
    rows = word.matches.rows[find_pattern_uses(word, "faire payer")] + 1
    assert rows.tolist() == [20, 87, 168, 185, 231, 314, 337, 428, 493, 513]


@pytest.mark.parametrize("query", ["payer", "café", "faire payer", "débat|payer", "?"])
def test_word_with_few_uses(corpus, query):
    word = analyse_word(corpus, query)
    assert all(len(pattern.uses) >= 2 for pattern in list_patterns(word))
    assert find_group_patterns(word, np.zeros(len(word), int)) == [None]
    for use in range(len(word)):
        pattern = find_use_pattern(word, use)
        assert pattern is None or use in pattern.uses


def test_poisson_log_likelihood():
    # 2 * (4 ln 4 - 3), and -2 * (0 + 2)
    scores = compute_poisson_log_likelihood(np.array([4, 0]), np.array([1, 2]))
    assert scores == pytest.approx([5.0904, -4], abs=1e-3)


def test_disjoint_translations_are_distinct():
    translations = csr_array(np.eye(2, dtype=np.float32)[[0] * 20 + [1] * 60])
    members = build_membership_matrix([np.arange(20), np.arange(0, 80, 2)], 80)
    assert measure_translation_distances(members, translations) == pytest.approx([2**0.5, 0], abs=0.03)
    assert find_distinct_translations(members, translations).tolist() == [True, False]
