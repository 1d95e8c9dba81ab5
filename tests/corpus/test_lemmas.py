from itertools import product

import pytest
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from sensift.core import resources
from sensift.corpus.lemmas import lemmas_of
from sensift.corpus.morphology.lemma_dictionary import LemmaDictionary
from sensift.corpus.tokens import tokenise

SENTENCES = [
    "Je demande une réponse.",
    "La demande est arrivée hier.",
    "Il porte un manteau.",
    "Il a fermé la porte.",
    "Les routes sont abandonnées.",
    "Je suis content.",
]


@pytest.fixture(scope="module")
def side():
    sample = (resources.PACKAGE_DIRECTORY / "sample" / "sample.fr").read_text(encoding="utf-8").splitlines()
    return tokenise("fr", SENTENCES + sample)


def get_token_lemmas(side, row, form):
    """Return the lemmas that match the first token of `form` in `row`, the primary lemma first."""
    words = side.vocabulary
    word = next(word for word in side.tokens[row] if words.forms[word] == form)
    alternatives = [lemma for other, lemma in words.alternative_lemmas if other == word]
    return [words.lemmas[lemma] for lemma in (words.lemma_of[word], *alternatives)]


@pytest.mark.parametrize("language", ["ms", "fa"])
def test_lemma_table_matches_simplemma(language):
    assert dict(LemmaDictionary(language)) == dict(DefaultDictionaryFactory().get_dictionary(language))


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *args, **kwargs: tmp_path / "cache")
    return tmp_path / "cache"


def test_cached_lemma_table_is_reused(cache_directory, monkeypatch):
    expected = dict(LemmaDictionary("ms"))
    monkeypatch.setattr(DefaultDictionaryFactory, "get_dictionary", None)
    assert dict(LemmaDictionary("ms")) == expected


@pytest.mark.parametrize("damage", ["empty", "truncated", "overwritten"])
def test_corrupt_lemma_cache_is_rebuilt(cache_directory, damage):
    expected = dict(LemmaDictionary("ms"))
    [path] = cache_directory.rglob("*.npz")
    content = path.read_bytes()
    corrupt_content = {
        "empty": b"",
        "truncated": content[:5000],
        "overwritten": content[:5000] + b"?" * 9 + content[5009:],
    }[damage]
    path.write_bytes(corrupt_content)
    assert dict(LemmaDictionary("ms")) == expected
    assert path.read_bytes() != corrupt_content


def test_lemma_table_loads_without_writable_cache(cache_directory):
    cache_directory.write_text("a file, so no directory can be created here")
    assert dict(LemmaDictionary("ms")) == dict(DefaultDictionaryFactory().get_dictionary("ms"))


def test_reversed_lemma_table_matches_simplemma(cache_directory, monkeypatch):
    # Malay replaces Swahili, whose dictionary is slow to convert.
    monkeypatch.setattr("sensift.corpus.morphology.dictionary_arrays.PREFIXING_LANGUAGES", {"ms"})
    dictionary = LemmaDictionary("ms")
    assert dictionary.entries.byte_step == -1
    assert dict(dictionary) == dict(DefaultDictionaryFactory().get_dictionary("ms"))


@pytest.mark.parametrize(
    ("language", "form", "lemmas"),
    [
        ("fr", "demande", {"demande", "demander"}),
        ("fr", "Paie", {"paie", "payer"}),
        ("fr", "abandonnées", {"abandonné", "abandonner"}),
        ("fr", "suis", {"être", "suivre"}),
        ("fr", "présidents", {"président"}),
        ("de", "abgefangen", {"abgefangen", "abfangen"}),
        ("en", "left", {"left", "leave"}),
        ("yo", "Ọmọ", {"ọmọ"}),
    ],
)
def test_analogy_adds_lemma_candidates(language, form, lemmas):
    assert set(lemmas_of(form, language)) == lemmas


def test_left_neighbour_outweighs_more_frequent_noun():
    verbs = ["regarde", "cherche", "pense", "trouve", "ajoute", "accepte", "propose", "examine"]
    nouns = ["problème", "système", "siècle", "principe", "domaine"]
    texts = ["Je compte sur vous.", *["Voici le compte de Paul.", "Voici un compte du pays."] * 20]
    texts += ["Nous comptons sur vous.", "Il faut compter."]
    texts += map(" ".join, product(["Je", "On", "Il"], verbs, ["sur vous.", "le texte."]))
    texts += map(" ".join, product(["Voici"], ["le", "un", "ce"], nouns, ["de Paul.", "du pays."]))
    texts += [f"Voici {number} et {number + 1} : oui, merci beaucoup." for number in range(200)]
    side = tokenise("fr", texts * 10)
    assert "compter" in get_token_lemmas(side, 0, "compte")
    assert get_token_lemmas(side, 1, "compte") == ["compte"]


def test_context_disambiguates_homographs(side):
    assert "demander" in get_token_lemmas(side, 0, "demande")
    assert get_token_lemmas(side, 1, "demande") == ["demande"]
    assert "porter" in get_token_lemmas(side, 2, "porte")
    assert get_token_lemmas(side, 3, "porte") == ["porte"]
    assert "abandonner" in get_token_lemmas(side, 4, "abandonnées")
    assert get_token_lemmas(side, 5, "suis")[0] == "être"


@pytest.mark.parametrize(
    ("language", "text", "form", "lemmas"),
    [
        ("de", "Er fängt morgen mit der Arbeit an.", "fängt", {"fangen", "anfangen"}),
        ("de", "Er fängt an der Küste Fische.", "fängt", {"fangen"}),
        ("de", "Er fängt Fische. Von heute an", "fängt", {"fangen"}),
        ("nl", "Hij neemt zijn moeder mee", "neemt", {"nemen", "meenemen"}),
    ],
)
def test_separated_particle_verbs(language, text, form, lemmas):
    assert set(get_token_lemmas(tokenise(language, [text]), 0, form)) - {form} == lemmas


def test_participle_matches_verb_lemma(side):
    rows = [row for row, text in enumerate(side.texts) if " abandonné " in text]
    assert len(rows) > 20
    assert all("abandonner" in get_token_lemmas(side, row, "abandonné") for row in rows)


def test_ambiguous_form_prefers_frequent_verb():
    rows = (
        ["je crois que oui"] * 300
        + ["nous croyons", "il croyait"] * 30
        + ["je connais", "il faut croître"] * 5
    )
    assert get_token_lemmas(tokenise("fr", rows), 0, "crois")[0] == "croire"


def test_unassigned_candidate_has_zero_count():
    words = tokenise("fr", ["la porte", "la maison"] * 200 + ["les portes"] + ["nous portons"]).vocabulary
    types = zip(words.forms, words.lemma_of, words.counts, strict=True)
    assert {words.lemmas[lemma]: n for form, lemma, n in types if form == "porte"} == {
        "porte": 200,
        "porter": 0,
    }


@pytest.mark.parametrize("language", ["fr", "de", "en"])
def test_treebank_verb_recall_and_precision(shared_directory, language, monkeypatch):
    monkeypatch.syspath_prepend(resources.PACKAGE_DIRECTORY.parents[1])
    from benchmarks.lemmas import compute_scores, match_tokens, run_searches
    from benchmarks.tagged_text import read_treebank

    sentences = read_treebank(shared_directory, language)
    side = tokenise(language, sentences.texts)
    recall, precision = compute_scores(list(match_tokens(sentences, side)), run_searches(side), {"VERB"})
    assert recall >= 0.97
    assert precision >= 0.93


@pytest.mark.parametrize(
    ("language", "form", "verb"),
    [
        ("es", "se", "ser"),
        ("es", "de", "dar"),
        ("es", "entre", "entrar"),
        ("it", "da", "dare"),
        ("fr", "avant", "avoir"),
    ],
)
def test_function_word_does_not_match_verb(language, form, verb):
    path = resources.PACKAGE_DIRECTORY / "sample" / f"sample.{language}"
    words = tokenise(language, path.read_text(encoding="utf-8").splitlines()).vocabulary
    pairs = [*enumerate(words.lemma_of), *words.alternative_lemmas]
    assert form in words.forms
    assert not any(
        words.counts[word]
        for word, lemma in pairs
        if (words.forms[word], words.lemmas[lemma]) == (form, verb)
    )
