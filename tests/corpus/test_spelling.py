"""A search finds every spelling of a word, and no other word."""

import pytest

from sensift.corpus.rows import AnnotatedToken, TaggedText
from sensift.corpus.spelling import make_search_key
from sensift.corpus.tokens import split_words, tokenise
from sensift.search.simple_syntax import resolve_lemma
from sensift.search.vocabulary_index import VocabularyIndex


def search_rows(language, rows, query):
    """Return the headword of `query`, and the indices of the rows that it finds."""
    side = tokenise(language, rows)
    index = VocabularyIndex(side.vocabulary, language)
    lemma = resolve_lemma(index, query)
    types = set(index.get_word_types(lemma))
    return side.vocabulary.lemmas[lemma], [row for row in range(len(rows)) if types & set(side.tokens[row])]


@pytest.mark.parametrize(
    ("language", "headword", "spellings", "other_words"),
    [
        ("az", "ılıq", "Ilıq ılıq ILIQ", "İliq iliq"),
        ("fa", "کودک", "کودک كودك كودك\u200cها", ""),
        ("fa", "خوردن", "می\u200cخورد میخورد نمی\u200cخورم مي\u200cخورد", ""),
        ("ur", "کتاب", "کتاب کتاب كتاب کِتاب ﻛﺘﺎﺏ", ""),
        ("ro", "țară", "țară ţară Ţara", ""),
        ("de", "Fuß", "Fuß Fuss FUSS Füsse", ""),
        ("de", "Straße", "Straße Strasse STRASSE", ""),
        ("de", "Masse", "Masse Massen", "Maße Maß"),
        ("de", "Maß", "Maße Maß", "Masse Massen"),
        ("el", "άνθρωπος", "άνθρωπος άνθρωπός ΑΝΘΡΩΠΟΣ ΑΝΘΡΩΠΟΙ", ""),
        ("el", "πότε", "πότε", "ποτέ"),
        ("kk", "бала", "бала бала\u0301", ""),
        ("th", "ทำงาน", "เขาทำงานทุกวัน เขาท\u0e4d\u0e32งานทุกวัน", ""),
        ("th", "น้ำ", "ดื่มน้ำ ดื่มน\u0e4d\u0e49\u0e32", ""),
        ("yi", "הויז", "הויז \u202bהויז\u202c \u2067הויז\u2069.", ""),
        ("af", "fiets", "ﬁets fi\xadets Fiets", ""),
        ("gn", "ka’a", "ka’a ka’a Ka'a kaʼa ka´a ka`a", "kaa"),
        ("yua", "ha", "ha 'ha' ‘ha.’", "ha' haʼ"),
        ("yua", "ha'", "ha' ha', ha’ Haʼ", "ha 'ha'"),
        ("to", "ʻofa", "ʻofa ʻofa 'Ofa ‘ofa", "ofa"),
        ("ca", "il·lusió", "il·lusió iŀlusió il.lusió il•lusió IL.LUSIÓ", ""),
        ("fr", "cœur", "cœur cœurs coeur", ""),
    ],
)
def test_search_finds_spelling_variants(language, headword, spellings, other_words):
    rows = f"{spellings} {other_words}".split()
    assert search_rows(language, rows, headword) == (headword, list(range(len(spellings.split()))))


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [("en", "ＡＢＣ", "abc"), ("tr", "İSTANBUL", "istanbul"), ("ru", "всё", "все"), ("de", "GROẞ", "gross")],
)
def test_spellings_share_key(language, first, second):
    assert make_search_key(first, language) == make_search_key(second, language)


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [("tr", "KIR", "kir"), ("ru", "мой", "мои"), ("mk", "ќе", "ке"), ("fr", "où", "ou")],
)
def test_words_have_different_keys(language, first, second):
    assert make_search_key(first, language) != make_search_key(second, language)


def test_exact_query_does_not_use_key():
    index = VocabularyIndex(tokenise("af", ["fiets"]).vocabulary, "af")
    assert resolve_lemma(index, "ﬁets") == 0
    assert resolve_lemma(index, "=ﬁets") is None


def test_form_lookup_separates_words_with_one_key():
    vocabulary = tokenise("de", ["Masse Maße Straße STRASSE"]).vocabulary
    index = VocabularyIndex(vocabulary, "de")
    assert [vocabulary.forms[word] for word in index.find_form_types("maße")] == ["Maße"]
    assert [vocabulary.forms[word] for word in index.find_form_types("straße")] == ["Straße", "STRASSE"]


def test_apostrophe_inside_quotation_is_letter():
    assert split_words("Xub'ij: 'Kinwaj ja' chanim.'", "quc") == [
        "Xub'ij",
        ":",
        "'",
        "Kinwaj",
        "ja'",
        "chanim",
        ".",
        "'",
    ]


def test_compound_marks_are_stripped_from_lemmas():
    pairs = [
        ("päämajan", "pää#maja"),
        ("belt", "op_bellen"),
        ("#", "#"),
        ("C#", "C#"),
        ("a_b", "a_b"),
        ("a b", "a_b"),
    ]
    words = [AnnotatedToken(form, lemma) for form, lemma in pairs]
    side = tokenise("und", [TaggedText(" ".join(form for form, _ in pairs), words)])
    assert side.vocabulary.lemmas == ["päämaja", "opbellen", "#", "C#", "a_b", "a b"]
