"""Concordance filters, sort orders and the counts derived from them, against values worked out by hand."""

import csv
import io

import pytest
import tiny_corpus
from lxml import etree, html

from sensift.discovery import reverse_lookup
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word
from sensift.words.forms import list_alternative_headwords
from sensift.words.options import Options
from sensift.words.parts_of_speech import count_parts_of_speech

WORD_URL = "/corpora/tiny/words/payer"
ROWS = [
    ("Il a payé/payer un", "He paid/pay@2 one", "Er zahlte/zahlen@2 eins"),
    ("Il paie/payer deux", "He pays/pay@1 for@1 two", "Er büßt/büßen@1 zwei"),
    ("Le payer trois", "The charge@1 three", "Das Zahlen@1 drei"),
    ("Il paie/payer quatre", "He atones/atone@1 four", "Er zahlt/zahlen@1 vier"),
    ("Il paie/payer cinq", "!Good pay@1", "Er zahlt/zahlen@1 fünf"),
    ("On paie/payer six", "One pays/pay@1 and pays/pay@1", "Man blecht/blechen@1"),
]
DATES = ["1999-12-31", "2000-01-15", "2000-03-01", "2001-03", "2002", ""]


@pytest.fixture(autouse=True)
def corpus(store):
    corpus = tiny_corpus.make_corpus(
        ROWS, origins=[tiny_corpus.Origin(date=date, speaker=date[:1]) for date in DATES]
    )
    vocabulary = corpus.sides["de"].vocabulary
    # `tiny_corpus` lowercases lemmas; give the noun its own capitalised lemma.
    vocabulary.lemma_of[vocabulary.forms.index("Zahlen")] = len(vocabulary.lemmas)
    vocabulary.lemmas.append("Zahlen")
    publish_corpus(store, "tiny", corpus, ["fr"])
    return open_corpus(store, "tiny")


def list_rows(client, **parameters):
    response = client.get(f"/api{WORD_URL}/uses", params=parameters)
    assert response.status_code == 200, response.text
    return [use["row"] for use in response.json()["uses"]]


def post_verdict(client, route, **body):
    client.post(f"/api{WORD_URL}/{route}", json=body).raise_for_status()


@pytest.mark.parametrize(
    ("translation", "expected_rows"),
    [
        ("de:Zahlen", [3]),
        ("de:zahlen", [1, 4, 5]),
        ("Zahlen", [3]),
        ("ZAHLEN", [1, 3, 4, 5]),
        ("en:pay", [1, 2, 6]),  # the English of row 5 is misaligned
        ("paid", [1]),
        ("EN:Paid", [1]),
        ("pay for", [2]),
        ("pays for", [2]),
        ("pay one", [1]),  # consecutive, with one word linked
        ("he pay", [1, 2]),
        ("pay two", []),  # not consecutive
        ("atone four good", []),  # consecutive only across rows 4 and 5
        ("pay büßen", []),
        ("de:pay", []),
        ("one", []),  # in the sentence, but not linked
        (" ", []),
    ],
)
@pytest.mark.parametrize("languages", ["", "de", "en"])
def test_translation_filter(client, translation, expected_rows, languages):
    assert list_rows(client, translation=translation, languages=languages) == expected_rows


def test_translation_options_have_filter_counts(client):
    page = html.fromstring(client.get(f"{WORD_URL}/concordance?languages=en&show=de").text)
    options = {option.get("value"): option.text for option in page.xpath("//*[@id='translations']/option")}
    assert (options["de:zahlen"], options["de:Zahlen"]) == ("German, 3 uses", "German, 1 use")


@pytest.mark.parametrize(
    ("path", "expected_counts"), [("en/pay", (5, 3)), ("de/zahlen", (3, 3)), ("de/Zahlen", (1, 1))]
)
def test_translation_page_counts_links_and_uses(client, path, expected_counts):
    [headword] = client.get(f"/api/corpora/tiny/translations/{path}").json()["headwords"]
    assert (headword["links"], headword["uses"]) == expected_counts


def test_translation_page_follows_dropped_forms_and_corrected_links(client):
    post_verdict(client, "forms", forms={"payé": False})
    post_verdict(client, "links?use=2.2", language="en", tokens=[3])
    [headword] = client.get("/api/corpora/tiny/translations/en/pay").json()["headwords"]
    assert (headword["uses"], list_rows(client, translation="en:pay")) == (1, [6])


def test_translation_page_labels_estimate_for_frequent_headword(client, monkeypatch):
    monkeypatch.setattr(reverse_lookup, "MIN_ROWS_FOR_STORED_ANALYSIS", len(ROWS))
    page = html.fromstring(client.get("/corpora/tiny/translations/en/pay").text)
    assert page.xpath("string(//td[@class='number'])") == "about 5"


@pytest.mark.parametrize(
    ("language", "expected_rows"), [("en", [4, 3, 1, 6, 2, 5]), ("de", [6, 2, 1, 3, 4, 5])]
)
def test_sort_by_translation_uses_shown_language(client, language, expected_rows):
    page = html.fromstring(client.get(f"{WORD_URL}/concordance?sort=translation&show={language}").text)
    assert page.xpath("//article/@aria-label") == [f"Row {row}" for row in expected_rows]


@pytest.mark.parametrize(
    ("date", "expected_rows"),
    [
        ("2000", [2, 3]),
        ("2000-3", [3]),
        ("2000..2001", [2, 3, 4]),
        ("2001..", [4, 5]),
        ("..1999", [1]),
        ("1066", []),
    ],
)
def test_date_filter(client, date, expected_rows):
    assert list_rows(client, date=date) == expected_rows


def test_invalid_date_is_rejected(client):
    response = client.get(f"/api{WORD_URL}/uses?date=March")
    assert (response.status_code, "“March”" in response.json()["detail"]) == (400, True)


def test_speaker_filter(client):
    assert list_rows(client, speaker="2") == [2, 3, 4, 5]


@pytest.fixture
def dismissed_uses(client):
    """Rows 1-3 have sense 1, rows 4-5 its subsense, and row 6 none. Rows 1, 4 and 6 are dismissed."""
    post_verdict(client, "assignments?use=1.3&use=2.2&use=3.2", sense="new")
    post_verdict(client, "senses", name="subsense", parent="1")
    subsense_key = client.get(f"/api{WORD_URL}").json()["senses"][1]["key"]
    post_verdict(client, "assignments?use=4.2&use=5.2", sense=subsense_key)
    post_verdict(client, "flags?use=1.3", flag="example")
    post_verdict(client, "flags?use=1.3&use=6.2", flag="misaligned", note="group note")
    post_verdict(client, "flags?use=4.2", flag="not-this-word", note="use note")


def test_dismissed_uses_count_under_no_sense(client, dismissed_uses):
    assert list_rows(client, sense="1") == [2, 3, 5]
    assert list_rows(client, sense="1", direct=True) == [2, 3]
    assert list_rows(client, only="dismissed") == [1, 4, 6]
    assert list_rows(client, only="todo") == []
    entry = client.get(f"/api{WORD_URL}/entry").json()
    assert (entry["senses"][0]["uses"], entry["senses"][0]["subsenses"][0]["uses"]) == (3, 1)
    assert [example["use"] for example in entry["dismissed"]["flagged"]] == ["1.3", "4.2", "6.2"]


def test_removing_flag_restores_sense(client, dismissed_uses):
    post_verdict(client, "flags?use=1.3", flag="misaligned", on=False)
    assert list_rows(client, sense="1") == [1, 2, 3, 5]


def test_csv_marks_dismissed_rows(client, dismissed_uses):
    text = client.get(f"/api{WORD_URL}/export?format=csv").content.decode("utf-8-sig")
    rows = sorted(csv.DictReader(io.StringIO(text)), key=lambda row: row["row"])
    assert [row["sense"] for row in rows] == ["", "1", "1", "", "1a", ""]
    assert [row["dismissed"] for row in rows] == ["yes", "", "", "yes", "", "yes"]
    assert (rows[3]["flags"], rows[3]["note"]) == ("not-this-word", "use note")


@pytest.mark.parametrize("format", ["tei", "dmlex", "lift", "lexonomy"])
def test_dictionary_formats_omit_dismissed_uses(client, dismissed_uses, format):
    document = etree.fromstring(client.get(f"/api{WORD_URL}/export?format={format}").content)
    text = document.xpath("string()")
    assert "Il paie cinq" in text
    assert not any(sentence in text for sentence in ("Il a payé un", "Il paie quatre", "On paie six"))
    assert b"without a sense" not in etree.tostring(document)


@pytest.mark.parametrize(
    ("query", "pos", "expected_counts"),
    [
        ("payer", "", {"VERB": 4, "NOUN": 1}),
        ("payer", "NOUN", {"VERB": 4, "NOUN": 1}),
        ("payer deux", "", {"VERB": 1}),
    ],
)
def test_part_of_speech_counts_follow_query_and_dropped_forms(client, store, query, pos, expected_counts):
    corpus = tiny_corpus.make_corpus(ROWS)
    vocabulary = corpus.sides["fr"].vocabulary
    vocabulary.tags[:] = ["NOUN" if form == "payer" else "VERB" for form in vocabulary.forms]
    publish_corpus(store, "tagged", corpus, ["fr"])
    client.post("/api/corpora/tagged/words/payer/forms", json={"forms": {"payé": False}}).raise_for_status()
    word = analyse_word(open_corpus(store, "tagged"), query, Options(pos=pos or None))
    assert dict(count_parts_of_speech(word)) == expected_counts


def test_other_reading_count_follows_dropped_forms(client, store):
    publish_corpus(store, "homographs", tiny_corpus.make_corpus(), ["fr"])
    url = "/api/corpora/homographs/words/payer/forms"
    client.post(url, json={"forms": {"payons": False}}).raise_for_status()
    word = analyse_word(open_corpus(store, "homographs"), "=paie")
    assert list_alternative_headwords(word) == [("payer", "payer", 7)]
