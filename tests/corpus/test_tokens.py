import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensift.corpus.rows import AnnotatedToken, TaggedText
from sensift.corpus.tokens import split_sentences, split_words, tokenise


def get_forms_and_lemmas(side, row=0):
    words = side.vocabulary
    return [(words.forms[word], words.lemmas[words.lemma_of[word]]) for word in side.tokens[row]]


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("fr", "L’homme qu'on paie aujourd'hui", "L’ homme qu' on paie aujourd'hui"),
        ("fr", "l' organisation", "l' organisation"),
        ("fr-CA", "A-t-il payé ? Payez-vous-en !", "A -t-il payé ? Payez -vous -en !"),
        ("fr", "un rendez-vous, peut-être aux États-Unis", "un rendez-vous , peut-être aux États-Unis"),
        ("fr", "il faut payer.Il refuse 3,5 %", "il faut payer . Il refuse 3,5 %"),
        ("it", "dell'uomo dev'essere un po'", "dell' uomo dev' essere un po '"),
        ("ca", "l'home col·legi porta'l", "l' home col·legi porta 'l"),
        ("pt", "pagá-lo pagar-lhe-á", "pagá -lo pagar -lhe -á"),
        ("en", "John’s dogs' owner won't pay", "John ’s dogs ' owner wo n't pay"),
        ("zh-Hant", "起初，神創造天地。", "起初 ， 神 創造 天地 。"),
        ("ja", "私は学生です。", "私 は 学生 です 。"),
        ("ar", "وَقَالَ لِلنَّاسِ وكتابه", "وَ قَالَ لِ لنَّاسِ و كتاب ه"),
        ("fr", "😀 l'𝔘nion😀paie", "😀 l' 𝔘nion 😀 paie"),
    ],
)
def test_split_words(language, text, forms):
    assert split_words(text, language) == forms.split()


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [
        ("fr", "J’ai dormi au guichet", "je avoir dormir à le guichet"),
        ("fr", "Au-delà jusqu'aux ponts", "à le - delà jusque à le pont"),
        ("fr", "nous sommes", "nous être"),
        ("fr", "ils pay\xadèrent et ﬁnirent", "lui payer et finir"),
        ("es", "darle convertirse llevándose", "dar convertir llevar"),
        ("it", "farlo dirmi", "fare dire"),
        ("de", "zum Bahnhof", "zu der Bahnhof"),
        ("it", "dell'acqua", "di il acqua"),
        ("pt", "fazê-lo", "fazer o"),
        ("en", "it's John's and can't", "it be John 's and can not"),
        ("ar", "بكلمته والارض", "ب كلمة ه و أرض"),
        ("yo", "Ọmọ ỌMỌ ọmọ", "ọmọ ọmọ ọmọ"),
    ],
)
def test_tokenise_assigns_lemmas(language, text, lemmas):
    assert [lemma for _, lemma in get_forms_and_lemmas(tokenise(language, [text]))] == lemmas.split()


def test_contraction_tokens_share_span():
    assert tokenise("fr", ["😀 au port"]).get_token_spans(0) == [(0, 1), (2, 4), (2, 4), (5, 9)]


def test_tagged_plain_and_missing_rows_mix():
    tagged = TaggedText(
        "Ils paient du vin",
        [AnnotatedToken("Ils", "il", "PRON"), AnnotatedToken("paient"), AnnotatedToken("du vin", "vin")],
    )
    side = tokenise("fr", iter([tagged, "", "Ils paient"]))
    assert get_forms_and_lemmas(side) == [("Ils", "il"), ("paient", "payer"), ("du vin", "vin")]
    assert side.vocabulary.tags[side.tokens[0][0]] == "PRON"
    assert list(side.texts) == ["Ils paient du vin", "", "Ils paient"]
    assert side.tokens.lengths.tolist() == [3, 0, 2]
    assert side.vocabulary.counts[side.tokens[2][1]] == 2


@pytest.mark.parametrize("rows", [[], [""], ["", " "]])
def test_tokenise_empty_rows(rows):
    side = tokenise("fr", rows)
    assert side.tokens.lengths.tolist() == [0] * len(rows)
    assert side.vocabulary.forms == []


@pytest.mark.parametrize("piece", ["l'", "a-", "-le", "paie", "وَ", "a.B"])
def test_tokenise_very_long_word(piece):
    for language in ("fr", "ar"):
        assert "".join(split_words(piece * 20_000, language)) == piece * 20_000
    assert tokenise("fr", [piece * 20_000]).get_token_spans(0)[-1][1] == 20_000 * len(piece)


LETTERS = "l d au t il lo s n İ ß á paie Paie 7 😀 𝔘 神 و ل ه كتاب"
PIECES = [*LETTERS.split(), *" '’´-‑.:,\u064e\u0640\u0301\xad"]


@pytest.mark.parametrize("language", ["fr", "en", "it", "pt", "ca", "ar", "und"])
@given(rows=st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=10, max_size=10))
def test_tokens_cover_text(language, rows):
    def get_letters(pieces):
        return "".join("".join(pieces).split()).replace("\xad", "")

    if language != "fr":  # building a vocabulary is slow and language-independent
        assert [get_letters(split_words(row, language)) for row in rows] == list(map(get_letters, rows))
        return
    side = tokenise(language, rows)
    assert all(side.vocabulary.lemmas)
    for row_index, row in enumerate(rows):
        spans = dict.fromkeys(side.get_token_spans(row_index))
        assert get_letters(row[start:end] for start, end in spans) == get_letters(row)


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("fr", ["M. Dupont dit : « Je paie. »", "Mme. Roy refuse !", "Et vous ?"]),
        ("en", ["Mr. Smith met J. R. Hartley.", "It cost 3.50 in all."]),
        ("zh", ["起初，神創造天地。", "地是空虛混沌。"]),
        ("de", []),
    ],
)
def test_split_sentences(language, sentences):
    assert split_sentences(" ".join(sentences), language) == sentences
