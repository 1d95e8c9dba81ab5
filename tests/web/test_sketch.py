"""The word sketch, on a hand-parsed corpus and on the sample."""

from dataclasses import replace
from math import log2

import numpy as np
import pytest
import tiny_corpus
from lxml import html
from playwright.sync_api import expect

from sensift.corpus.model import DEPENDENCY_DTYPE
from sensift.store.versions import publish_corpus

# A French sentence, each word's one-based head and relation, and its translation.
PARSED_ROWS = [
    ("nous tirons/tirer la leçon", "2:nsubj 0:root 4:det 2:obj", "we learn@1 the@3 lesson@3"),
    ("la leçon est tirée/tirer", "2:det 4:nsubj:pass 4:aux:pass 0:root", "the lesson@1 is learnt/learn@3"),
    ("la leçon que nous tirons/tirer", "2:det 0:root 5:obj 5:nsubj 2:acl:relcl", "the lesson@1 we draw@4"),
    ("tirer la conclusion de la crise", "0:root 3:det 1:obj 6:case 6:det 1:obl:arg", "draw@0 conclusion@2"),
    ("tirer de la crise la conclusion", "0:root 4:case 4:det 1:obl:arg 6:det 1:obj", "draw@0 conclusion@5"),
    ("la leçon qui tire/tirer le rideau", "2:det 0:root 4:nsubj 2:acl:relcl 6:det 4:obj", "the lesson@1"),
    ("la conclusion ou la conclusion", "2:det 0:root 5:cc 5:det 2:conj", "the conclusion@1"),
]
TAGS = {"nous": "PRON", "que": "PRON", "qui": "PRON", "la": "DET", "le": "DET", "de": "ADP", "tirer": "VERB"}
API_URL = "/api/corpora/parsed/words"

expect.set_options(timeout=30_000)


@pytest.fixture
def parsed_client(store, client):
    corpus = tiny_corpus.make_corpus([(french, english) for french, _, english in PARSED_ROWS], ("fr", "en"))
    side = corpus.sides["fr"]
    edges = [edge.split(":", 1) for _, parse, _ in PARSED_ROWS for edge in parse.split()]
    relations = ["", *dict.fromkeys(relation for _, relation in edges)]
    dependencies = np.array(
        [(int(head) - 1, relations.index(name)) for head, name in edges], DEPENDENCY_DTYPE
    )
    tags = [TAGS.get(side.vocabulary.lemmas[lemma], "NOUN") for lemma in side.vocabulary.lemma_of]
    side = replace(
        side, vocabulary=replace(side.vocabulary, tags=tags, relations=relations), dependencies=dependencies
    )
    publish_corpus(store, "parsed", replace(corpus, sides={**corpus.sides, "fr": side}), ["fr"])
    return client


def read_collocates(client, url):
    relations = client.get(url).json()["relations"]
    return {item["pattern"]: item for relation in relations for item in relation["collocates"]}


def read_rows(client, url, pattern):
    return [use["row"] for use in client.get(f"{url}/uses", params={"pattern": pattern}).json()["uses"]]


def test_active_passive_and_relative_clause_share_one_row(parsed_client):
    collocates = read_collocates(parsed_client, f"{API_URL}/tirer/sketch")
    # tirer has 6 uses; leçon and conclusion have 4 tokens each, and crise has 2.
    assert [(pattern, item["uses"], item["log_dice"]) for pattern, item in collocates.items()] == [
        ("leçon (object)", 3, round(14 + log2(6 / 10), 2)),
        ("conclusion (object)", 2, round(14 + log2(4 / 10), 2)),
        ("crise (complement with de)", 2, 13),
    ]
    assert read_rows(parsed_client, f"{API_URL}/tirer", "leçon (object)") == [1, 2, 3]
    assert collocates["leçon (object)"]["translations"] == [
        {"language": "en", "headword": "learn", "collocate": "lesson"}
    ]


def test_noun_has_inverse_relation(parsed_client):
    assert list(read_collocates(parsed_client, f"{API_URL}/leçon/sketch")) == ["tirer (object of)"]
    assert read_rows(parsed_client, f"{API_URL}/leçon", "tirer (object of)") == [1, 2, 3]


def test_collocate_reports_its_senses(parsed_client):
    url = f"{API_URL}/tirer"
    parsed_client.post(f"{url}/assignments?use=1.2&use=2.4", json={"sense": "new", "name": "learn"})
    collocates = read_collocates(parsed_client, f"{url}/sketch?relation=object")
    senses = [[(sense["name"], sense["uses"]) for sense in item["senses"]] for item in collocates.values()]
    assert senses == [[("learn", 2)], []]


def test_unknown_relation_and_collocate_are_not_found(parsed_client):
    response = parsed_client.get(f"{API_URL}/tirer/sketch?relation=subject")
    assert response.status_code == 404
    assert "It has: object, complement with de." in response.json()["detail"]
    assert parsed_client.get("/corpora/parsed/words/tirer/sketch?pattern=rideau (subject)").status_code == 404


def test_page_counts_match_their_lines(parsed_client):
    page = html.fromstring(parsed_client.get("/corpora/parsed/words/tirer/sketch").text)
    links = page.xpath("//li[starts-with(@id, 'collocate-')]/a/@href")
    panels = [html.fromstring(parsed_client.get(link).text) for link in links]
    assert [len(panel.find_class("use")) for panel in panels] == [3, 2, 2]
    assert "No collocate" in parsed_client.get("/corpora/parsed/words/rideau/sketch").text


def test_untagged_corpus_has_window_collocates(store, client, publish_tiny_corpus):
    rows = [
        ("tirer leçon leçon", "learn@0 lesson@1"),
        ("leçon 1 2 3 4 tirer", "lesson@0 learn@5"),
        ("leçon 1 2 3 4 5 tirer", "lesson@0 learn@6"),
    ]
    publish_tiny_corpus(store, rows, ("fr", "en"))
    (collocate,) = read_collocates(client, "/api/corpora/tiny/words/tirer/sketch").values()
    assert (collocate["pattern"], collocate["log_dice"]) == ("leçon (nearby)", round(14 + log2(4 / 7), 2))
    assert collocate["translations"] == [{"language": "en", "headword": "learn", "collocate": "lesson"}]
    assert read_rows(client, "/api/corpora/tiny/words/tirer", "leçon (nearby)") == [1, 2]


def test_one_key_files_collocate(sample_store, page):
    page.goto("/corpora/sample/words/payer")
    with page.expect_navigation():
        page.keyboard.press("L")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    row = page.locator("#collocate-1-2")
    use_count = row.locator(".number").first.inner_text()
    page.keyboard.press("1")
    expect(row.locator(".chip.sense")).to_be_visible()
    expect(page.locator("#sense-bar .chip.sense small")).to_have_text(use_count)
    page.keyboard.press("Enter")
    expect(row).to_have_attribute("aria-current", "true")
    expect(page.locator("#panel .use")).to_have_count(int(use_count))
