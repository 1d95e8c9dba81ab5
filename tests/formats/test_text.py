import bz2
import gzip
import lzma
from compression import zstd
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensift.corpus.languages import is_rtl, parse_filename_language, parse_language, resolve_language
from sensift.errors import InputError
from sensift.formats import text_files
from sensift.formats.text_files import read_lines

FRENCH = ["Le cœur a ses raisons… dit-il.", "", "Ça coûte 3 €, l’été."]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("terminator", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("has_final_terminator", [True, False])
def test_encodings_and_line_ends(files, encoding, terminator, has_final_terminator):
    path = files.write("a", (terminator.join(FRENCH) + terminator * has_final_terminator).encode(encoding))
    assert list(read_lines(path)) == FRENCH


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("ru", "cp1251", "Он заплатил за всё и ушёл домой."),
        ("pl", "cp1250", "Zapłacił za wszystko i wrócił późno."),
        ("el", "cp1253", "Πλήρωσε τον λογαριασμό και έφυγε."),
        ("zh", "gb18030", "他付了钱以后就回家了。"),
    ],
)
def test_code_pages_of_other_alphabets(files, language, encoding, text):
    assert files.read_texts(f"a.{language}", text.encode(encoding)) == [{language: text}]


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, bz2.compress, zstd.compress])
def test_compression_is_detected_by_content(files, pack):
    packed = pack("\n".join(FRENCH).encode())
    assert list(read_lines(files.write("a", packed))) == FRENCH
    with pytest.raises(InputError, match="cut short"):
        list(read_lines(files.write("a", packed[:-9])))


def test_late_non_ascii_byte_determines_encoding(files):
    assert list(read_lines(files.write("a", b"plain\n" * 100_000 + b"caf\xe9\n")))[-1] == "café"


def test_invalid_utf8_byte_reports_line_number(files):
    with pytest.raises(InputError, match="line 3"):
        list(read_lines(files.write("a", "été\nété\n".encode() + b"caf\xe9\n")))


def test_only_line_terminators_split_rows(files):
    text = normalize("NFD", "un\u2028été\x85très\x0cchaud\ret\0sec\n\x1b[32mfin\x1b[0m\n")
    assert files.read_texts("a.fr", text) == [{"fr": "un été très chaud et sec"}, {"fr": "fin"}]


@given(
    st.lists(st.text(st.characters(categories=["L", "N", "P", "Zs", "Zl"]), min_size=1), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_lines_round_trip(module_files, lines, encoding, terminator):
    path = module_files.write("a", terminator.join(lines).encode(encoding))
    assert list(read_lines(path)) == [normalize("NFC", line) for line in lines]


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [(b"", "is empty"), (bytes(range(256)) * 9, "not a text file"), (b"\0" * 999, "not a text file")],
)
def test_unusable_files(files, content, expected_message):
    with pytest.raises(InputError, match=f"a.fr.* {expected_message}"):
        files.read_rows("a.fr", content)


def test_limits_of_line_length_and_unpacked_size(files, monkeypatch):
    with pytest.raises(InputError, match="line 2: over 5,000,000"):
        list(read_lines(files.write("a", gzip.compress(b"a\n" + b"a" * 6_000_000))))
    monkeypatch.setattr(text_files, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        list(read_lines(files.write("a", gzip.compress(b"a\n" * 1000))))


@pytest.mark.parametrize("text", ["de", "deu", "ger", "DE_de", "German", "german", "Deutsch", " allemand "])
def test_parse_language_aliases(text):
    assert parse_language(text) == "de"


def test_regional_language_tags():
    assert [parse_language(text) for text in ("fra_ca", "French (Canada)", "pt-PT", "arb")] == [
        "fr-CA", "fr-CA", "pt-PT", "ar"
    ]  # fmt: skip
    assert resolve_language("fr", ["en", "fr-CA"]) == "fr-CA"
    assert resolve_language("French", ["fr-CA", "fr"]) == "fr"
    assert is_rtl("ar") and not is_rtl("grc")
    for requested, expected_message in (
        ("en", "en-US and en-GB"),
        ("qz", "not a known"),
        ("de", "no German"),
    ):
        with pytest.raises(InputError, match=expected_message):
            resolve_language(requested, ["en-US", "en-GB"])


@pytest.mark.parametrize(
    ("name", "tag"),
    [
        ("europarl.de-en.en.gz", "en"),
        ("news-src.eng.txt", "en"),
        ("news.fra-CA.txt", "fr-CA"),
        ("nt.grc.conllu.xz", "grc"),
        ("French/day1.txt", "fr"),
        ("book_pt_BR.docx", "pt-BR"),
        ("French/zola_english.txt", None),
        ("corpus.DE_de", "de-DE"),
        ("corpus.sv_se.txt", "sv-SE"),
        ("corpus.en-fr.txt", None),
        ("train.src", None),
        ("my_book.txt", None),
    ],
)
def test_parse_filename_language(name, tag):
    assert parse_filename_language(name) == tag


def test_sports_scores_are_not_word_links(files):
    assert files.read_texts("a.fr", "3-1\n2-2\nLe match") == [
        {"fr": "3-1"},
        {"fr": "2-2"},
        {"fr": "Le match"},
    ]


def test_content_overrides_file_name_hint(files):
    text = "Nous ne voulons pas payer cette facture, parce que les travaux ne sont pas encore terminés."
    assert files.read_texts("my_book.txt", text) == [{"fr": text}]


WESTERN_TEXTS = {
    "fr": "Le cœur a ses raisons.\nÇa coûte 3 € à la pièce, même en été.",
    "de": "Die Länder zahlen für größere Häuser.\nÜbermorgen kostet es 5 €.",
    "es": "El niño pagó la factura de la exposición.\n¿Quién pidió más café por 2 €?",
}


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "iso8859_15"])
@pytest.mark.parametrize("language", WESTERN_TEXTS)
def test_western_code_page_detection(files, language, encoding):
    text = WESTERN_TEXTS[language]
    assert list(read_lines(files.write("a", text.encode(encoding)))) == text.split("\n")


@pytest.mark.parametrize(
    "text",
    ["don’t", "north–south", "word—word", "Škoda", "Poblacht na hÉireann", "col·legi",
     "£5", "“One” and “two”, “three” or “four”; she said“five” and “six” and “seven”"],
)  # fmt: skip
def test_cp1252_edge_cases(files, text):
    assert list(read_lines(files.write("a", text.encode("cp1252")))) == [text]
