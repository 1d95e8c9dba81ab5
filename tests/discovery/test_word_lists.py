"""Word lists and keywords: the function, the API, the page and the command."""

import csv
import io
from dataclasses import replace

import openpyxl
import pytest
import tiny_corpus
from lxml import html

from sensift.corpus.rows import Origin
from sensift.discovery import lemma_frequencies
from sensift.discovery.word_lists import WordListRequest, build_word_list
from sensift.errors import SensiftError
from sensift.review import entry_settings
from sensift.review.entry import open_entry
from sensift.store.jobs import list_jobs
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word

# 20 tokens: 10 in 1999 and 10 in 2001. An upper-case form stands for the verb *ferme*.
ROWS = [
    ("la ferme et la vache", "A", "1999-03-01"),
    ("il FERME/fermer la ferme .", "B", "1999-11-30"),
    ("la cyberferme et la été", "C", "2001-01-15"),
    ("cybercafé cybercafés/cybercafé =SUM(A1) FERME/ferme 12", "C", "2001-06-01"),
]
URL = "/corpora/dated/wordlist"


def publish_rows(store, name, rows, with_tags=False):
    origins = [Origin("", document, date) for _, document, date in rows]
    corpus = tiny_corpus.make_corpus([(text, "x@0") for text, *_ in rows], ("fr", "en"), origins)
    if with_tags:
        side = corpus.sides["fr"]
        tags = ["VERB" if form == "FERME" else "NOUN" for form in side.vocabulary.forms]
        corpus.sides["fr"] = replace(side, vocabulary=replace(side.vocabulary, tags=tags))
    return publish_corpus(store, name, corpus, ["fr"])


@pytest.fixture
def corpus(store):
    return publish_rows(store, "dated", ROWS)


def list_values(corpus, *columns, **conditions):
    records = build_word_list(corpus, WordListRequest(**conditions)).iter_records()
    return [tuple(map(record.get, columns)) if columns else record["lemma"] for record in records]


def test_frequency_per_million_and_documents(any_store):
    corpus = publish_rows(any_store, "dated", ROWS)
    assert list_values(corpus, "lemma", "frequency", "per_million", "documents", "first_seen")[:4] == [
        ("la", 5, 250_000, 3, "1999-03-01"),
        ("ferme", 3, 150_000, 3, "1999-03-01"),
        ("cybercafé", 2, 100_000, 1, "2001-06-01"),
        ("et", 2, 100_000, 2, "1999-03-01"),
    ]
    assert lemma_frequencies.get_corpus_size(corpus, "fr") == (20, 10)
    assert len(list_values(corpus)) == 10

    entry_settings.set_form_overrides(open_entry(corpus, "fr", "cybercafé"), {"cybercafés": False})
    assert (
        list_values(corpus, "frequency", pattern="cybercafé")
        == [(len(analyse_word(corpus, "cybercafé")),)]
        == [(1,)]
    )


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"pattern": "CYBER*"}, ["cybercafé", "cyberferme"]),
        ({"pattern": "*ferme | il"}, ["ferme", "cyberferme", "il"]),
        ({"min_frequency": 3}, ["la", "ferme"]),
        ({"pattern": "e*|é*|f*", "sort": "lemma"}, ["et", "été", "ferme", "fermer"]),
        ({"min_frequency": 2, "sort": "documents", "reverse": True}, ["cybercafé", "et", "ferme", "la"]),
        ({"after": "1999"}, ["cybercafé", "=sum(a1)", "cyberferme", "été"]),
        ({"after": "2001-01"}, ["cybercafé", "=sum(a1)"]),
        ({"after": "1999-03-01", "period": "1999"}, ["fermer", "il"]),
        ({"pattern": "cyber*|il", "sort": "first_seen"}, ["cybercafé", "cyberferme", "il"]),
    ],
)
def test_filters_and_sort_orders(corpus, conditions, expected):
    assert list_values(corpus, **conditions) == expected


def test_status_filter(corpus):
    entry_settings.set_status(open_entry(corpus, "fr", "ferme"), "finished")
    assert list_values(corpus, "lemma", "status", status="finished") == [("ferme", "finished")]
    assert list_values(corpus, status="not started", pattern="ferme*") == ["fermer"]
    assert list_values(corpus, status="in review") == []


def test_tagged_corpus_has_one_item_per_part_of_speech(store, corpus):
    tagged = publish_rows(store, "tagged", ROWS, with_tags=True)
    assert list_values(tagged, "pos", "frequency", pattern="ferme") == [("NOUN", 2), ("VERB", 1)]
    assert list_values(tagged, pos="verb") == ["ferme", "fermer"]
    # The same text without tags: no lemma may look like a keyword.
    assert max(list_values(tagged, "keyness", against="dated")) == (1,)
    assert set(list_values(corpus, "keyness", against="tagged")) == {(1,)}


@pytest.mark.parametrize(
    "conditions",
    [{"against": "1999"}, {"period": "2001", "against": "..2000"}, {"period": "2001", "against": "dated"}],
)
def test_keyness_against_a_period(corpus, conditions):
    keyness = dict(list_values(corpus, "lemma", "keyness", **conditions))
    assert next(iter(keyness.items())) == ("cybercafé", 200_001)
    assert keyness["la"] == pytest.approx(200_001 / 300_001, abs=1e-4)
    assert "vache" not in keyness


def test_keyness_against_a_corpus(store, corpus):
    publish_rows(store, "other", [("la vache la la", "", "")])
    keyness = dict(list_values(corpus, "lemma", "keyness", against="other"))
    assert keyness["ferme"] == 150_001
    assert keyness["vache"] == pytest.approx(50_001 / 250_001, abs=1e-4)


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"pos": "VERB"}, "no parts of speech"),
        ({"against": "1980"}, "run from 1999-03-01 to 2001-06-01"),
        ({"against": "dated"}, "same rows"),
        ({"period": "1980"}, "no rows in 1980"),
        ({"after": "March"}, "Invalid date “March”"),
        ({"sort": "keyness"}, "needs a period"),
        ({"status": "done"}, "one of not started"),
        ({"pattern": "cyber.*"}, "not supported"),
    ],
)
def test_invalid_request_is_explained(corpus, conditions, message):
    with pytest.raises(SensiftError, match=message):
        list_values(corpus, **conditions)


@pytest.mark.parametrize(
    "query", ["pattern=*e*", "period=1999&pattern=la|ferme", "against=2001-06&pattern=la|ferme"]
)
def test_frequency_link_opens_that_many_lines(client, store, query):
    publish_rows(store, "dated", ROWS, with_tags=True)
    links = html.fromstring(client.get(f"{URL}?{query}").text).xpath("//a[@data-count]")
    assert links
    for link in links:
        assert client.get(f"/api{link.get('href')}").json()["total"] == int(link.get("data-count"))


def test_error_returns_to_the_form(client, corpus):
    response = client.get(URL, params={"pattern": "cyber*", "against": "nowhere"})
    page = html.fromstring(response.text)
    assert response.status_code == 404
    assert page.xpath("//input[@name='pattern' or @name='against']/@value") == ["cyber*", "nowhere"]
    assert "nowhere" in page.xpath("string(//main//*[@role='alert'])")


def test_api_exports_and_command_agree(client, corpus, run_cli, tmp_path):
    records = run_cli("wordlist", "dated", "--against", "1999", "--json")
    listed = client.get(f"/api{URL}?against=1999&size=2&page=2").json()
    assert (listed["total"], listed["tokens"], listed["lemmas"]) == (7, 10, records[2:4])

    rows = list(
        csv.DictReader(io.StringIO(client.get(f"/api{URL}/export?against=1999").content.decode("utf-8-sig")))
    )
    assert [row["lemma"] for row in rows] == [record["lemma"].replace("=", "'=") for record in records]

    run_cli("wordlist", "dated", "--against", "1999", "--output", tmp_path / "list.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "list.xlsx").active
    assert [(row[0].value, row[0].data_type, row[2].value) for row in sheet.iter_rows(2)] == [
        (record["lemma"], "s", record["frequency"]) for record in records
    ]


def test_corpus_page_gives_token_and_lemma_counts(client, corpus):
    assert "20 tokens and 10 lemmas" in " ".join(
        html.fromstring(client.get("/corpora/dated").text).text_content().split()
    )


def test_large_corpus_is_counted_by_a_job(client, store, corpus, monkeypatch):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    monkeypatch.setattr(lemma_frequencies, "MIN_ROWS_FOR_JOB", 1)
    monkeypatch.setattr("sensift.store.corpora.ROW_BATCH_SIZE", 3)
    assert client.get(f"{URL}?pattern=la").status_code == 202
    (job,) = list_jobs(store)
    lemma_frequencies.run_counting_job(store, job.arguments, lambda stage, share: None)
    assert html.fromstring(client.get(job.link).text).xpath("//a/@data-count") == ["5"]
