"""Candidates, their selection and their citation forms, on clauses with hand-assigned roles."""

from dataclasses import replace

import numpy as np
import pytest
import tiny_corpus
from scipy.sparse import csr_array

from sensift.patterns.candidates import find_candidates
from sensift.patterns.citation_forms import format_citation_form
from sensift.patterns.citation_rules import cite_possessive, cite_predicative
from sensift.patterns.constructions import find_constructions
from sensift.patterns.expressions import select_expressions
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.windows import ClauseWindows
from sensift.patterns.word_roles import LanguageProfile, SyntacticRole

ROLES = {
    **dict.fromkeys(["le", "un", "leur", "son", "their", "der"], SyntacticRole.DETERMINER),
    **dict.fromkeys(["de", "à", "en", "to", "zu"], SyntacticRole.PREPOSITION),
    **dict.fromkeys(["faire", "up"], SyntacticRole.GRAMMATICAL),
    "faveur": SyntacticRole.COMPOUND,
}


def make_windows(language, headword, clause_counts):
    """Return the windows of `headword` in each clause, repeated by its count. `_` is a new word each time."""
    clauses = [clause for clause, count in clause_counts.items() for _ in range(count)]
    lines = [
        " ".join(f"x{row}y{column}" if word == "_" else word for column, word in enumerate(clause.split()))
        for row, clause in enumerate(clauses)
    ]
    side = tiny_corpus.make_side(language, lines)
    lemmas = side.vocabulary.lemmas
    roles = np.array([ROLES.get(lemma, SyntacticRole.CONTENT) for lemma in lemmas], np.int8)
    shares = np.where(roles == SyntacticRole.CONTENT, 1e-5, 1e-2)
    profile = LanguageProfile(
        shares, roles, np.zeros(len(lemmas), bool), lemmas.index("de") if "de" in lemmas else -1
    )
    resources = LanguageResources(language, side.vocabulary, profile, np.zeros((len(lemmas), 1)))
    heads = np.flatnonzero(side.vocabulary.lemma_of[side.tokens.values] == lemmas.index(headword))
    positions = heads - side.tokens.offsets[:-1]
    context = side.tokens.take_context(np.arange(len(lines)), positions, positions, 12)
    return ClauseWindows(resources, context, side.tokens.values[heads])


def find_all_candidates(windows):
    candidates = find_candidates(windows, np.ones(len(windows), bool))
    return candidates, [candidates.get_uses(index).tolist() for index in range(len(candidates))]


def test_candidates_are_recurring_words_other_than_auxiliaries_and_negation():
    clauses = {"_ relever le défi": 3, "nous devons/devoir relever _": 4, "il ne relève/relever pas _": 4}
    _, use_lists = find_all_candidates(make_windows("fr", "relever", {**clauses, "_ relever le gant": 1}))
    assert use_lists == [[0, 1, 2]]


def test_each_use_gets_its_most_probable_expression():
    clauses = {"_ tirer _": 5, "_ tirer parti _": 4, "_ tirer profit _": 4, "_ tirer vite _": 4}
    windows = make_windows("fr", "tirer", clauses)
    candidates, use_lists = find_all_candidates(windows)
    probabilities = np.array([{5: 0.5, 9: 0.9, 13: 0.01}[uses[0]] for uses in use_lists])
    expressions = select_expressions(candidates, probabilities, windows, csr_array((17, 1)))
    assert expressions.citation_forms == ["tirer profit", "tirer parti"]
    assert expressions.of_use.tolist() == [-1] * 5 + [1] * 4 + [0] * 4 + [-1] * 4


@pytest.mark.parametrize(
    ("language", "headword", "key", "clauses", "expected"),
    [
        (
            "fr",
            "tirer",
            "sonnette",
            {"_ tire/tirer la/le sonnette d'/de alarme _": 3},
            "tirer la sonnette d'alarme",
        ),
        ("fr", "rendre", "compte", {"_ se rend/rendre compte _": 5}, "se rendre compte"),
        (
            "fr",
            "combler",
            "retard",
            {"_ combler leur retard _": 5, "_ combler le retard _": 1},
            "combler son retard",
        ),
        ("fr", "passer", "inaperçu", {"_ passer inaperçue/inaperçu _": 3}, "passer inaperçu"),
        (
            "fr",
            "ligne",
            "grand",
            {"_ les/le grandes/grand lignes/ligne de _": 5, "_ une/un ligne _": 2, "_ la/le ligne _": 2},
            "grandes lignes",
        ),
        ("fr", "citer", "rapport", {"citer rapport annuel sectoriel adopté hier": 2}, "citer rapport"),
        ("fr", "relever", "catégorie", {"_ relever le _ _ catégorie": 3}, "relever … catégorie"),
        ("en", "take", "time", {"_ take their time _": 5}, "take one's time"),
        ("de", "stellen", "verfügung", {"_ zur/zu verfügung gestellt/stellen": 5}, "zur verfügung stellen"),
        ("de", "schließen", "lücke", {"_ lücke zu schließen": 5}, "lücke schließen"),
    ],
)
def test_citation_form(language, headword, key, clauses, expected):
    windows = make_windows(language, headword, clauses)
    vocabulary = windows.resources.vocabulary
    candidates, _ = find_all_candidates(windows)
    key_lemma = vocabulary.lemmas.index(key)
    key_type = np.flatnonzero(vocabulary.lemma_of == key_lemma)[0]
    candidates = replace(
        candidates, key_types=np.array([key_type]), types=np.full_like(candidates.types, key_type)
    )
    uses = np.flatnonzero((windows.lemmas == key_lemma).any(axis=1))
    assert format_citation_form(candidates, 0, uses, windows) == expected


def test_agreement_is_removed_only_where_the_result_is_certain():
    assert cite_possessive("leur", ["la"], "fr") == "sa"
    assert cite_possessive("leur", ["notre"], "fr") == "leur"
    assert cite_possessive("unserer", [], "de") == "seiner"
    assert cite_predicative("rigoureuses", "rigoureux", "fr") == "rigoureux"
    assert cite_predicative("ouverte", "ouvrir", "fr") == "ouverte"
    assert cite_predicative("reasons", "reason", "en") == "reasons"


@pytest.mark.parametrize(
    ("language", "headword", "clauses", "expected"),
    [
        (
            "fr",
            "payer",
            {"fait/faire payer _": 2, "il ne fait/faire pas payer _": 1},
            {"faire payer": [0, 1, 2]},
        ),
        (
            "fr",
            "céder",
            {"céder le _ de _ en faveur de _": 2, "céder _ que _ à _": 2},
            {"céder … en faveur de": [0, 1]},
        ),
        ("en", "give", {"_ give up": 1, "we give it up": 1, "we will not give _": 2}, {"give up": [0, 1]}),
        ("de", "schließen", {"ich schließe/schließen mich _": 2}, {"sich schließen": [0, 1]}),
    ],
)
def test_constructions(language, headword, clauses, expected):
    constructions = find_constructions(make_windows(language, headword, clauses), headword)
    assert {construction.label: construction.uses.tolist() for construction in constructions} == expected
