import numpy as np
from senses.linked_corpus import make_word_features

from sensift.senses.evidence import Evidence

ROWS = [
    ("il fait* bien payer* cher", "he charges* a lot*", "!falsch*"),
    ("rien ici", "nothing", "nichts"),
    ("payer* tout", "", "alles zahlen*"),
    ("payer* tout", "pay* all", "alles zahlen*"),
    ("tout payer*", "pay* all", "alles zahlen*"),
]


def format_lemmas(lemmas, vocabulary):
    return " ".join(vocabulary.lemmas[lemma] if lemma >= 0 else "_" for lemma in lemmas)


def test_a_use_has_each_linked_token_once_even_if_two_of_its_words_share_it():
    word = make_word_features(ROWS)
    evidence = word.evidence
    vocabularies = word.vocabularies
    links = [
        (language, token, vocabularies[evidence.languages[language]].lemmas[lemma])
        for language, token, lemma, _ in evidence.links[0].tolist()
    ]
    assert links == [(0, 1, "charges"), (0, 3, "lot"), (1, 0, "falsch")]
    assert evidence.links.lengths.tolist() == [3, 1, 2, 2]


def test_missing_language_has_nan_fit():
    np.testing.assert_array_equal(make_word_features(ROWS).evidence.fit[:2], [[1, 0], [np.nan, 1]])


def test_windows_stop_at_the_ends_of_the_row():
    word = make_word_features(ROWS)
    evidence = word.evidence
    vocabularies = word.vocabularies
    assert format_lemmas(evidence.source_context[0], vocabularies["fr"]) == "_ " * 9 + "il cher" + " _" * 9
    assert format_lemmas(evidence.target_context[1, 1], vocabularies["de"]) == "_ _ alles _ _ _"
    assert format_lemmas(evidence.target_context[1, 0], vocabularies["en"]) == "_ _ _ _ _ _"


def test_sentence_hash_depends_on_text_and_position():
    sentence = make_word_features(ROWS).evidence.sentence_hashes
    assert sentence[1] == sentence[2]
    assert len(set(sentence)) == 3
    assert (
        len(set(make_word_features([("a* a", "x", "x"), ("a a*", "x", "x")]).evidence.sentence_hashes)) == 2
    )


def test_concatenate_evidence():
    evidence = make_word_features(ROWS).evidence
    concatenated = Evidence.concatenate([evidence, evidence])
    assert (len(concatenated), concatenated.languages) == (8, ("en", "de"))
    assert concatenated.links[5].tolist() == evidence.links[1].tolist()
    assert concatenated.query_types[4].tolist() == evidence.query_types[0].tolist()
