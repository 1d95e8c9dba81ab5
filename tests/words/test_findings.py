"""Folding rare uses into findings, in the API and on the page."""

import numpy as np
import pytest
import tiny_corpus
from lxml import html
from playwright.sync_api import expect

from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word
from sensift.words.findings import get_findings
from sensift.words.lemma_kinds import find_function_words, find_proper_names

WORD_PATH = "/corpora/c/words/relever"
RAISE_ROWS = [61, 62, 63, 64, 65]


def spell_number(number):
    return "mot" + "".join(chr(ord("a") + int(digit)) for digit in str(number))


def make_routine_rows(count):
    return [(f"{spell_number(index)} relever", "note@1", "bemerken@1") for index in range(count)]


def make_raise_rows():
    return [(f"{spell_number(index)}x relever", "raise@1", "anheben@1") for index in range(5)]


def publish_rows(store, rows, languages=("fr", "en", "de")):
    publish_corpus(store, "c", tiny_corpus.make_corpus(rows, languages), [languages[0]])
    return open_corpus(store, "c")


def list_finding_rows(corpus):
    word = analyse_word(corpus, "relever")
    findings = get_findings(word)
    return [sorted(word.matches.rows[findings.get_uses(index)] + 1) for index in range(len(findings))]


@pytest.fixture
def corpus(store):
    """Rows 61 to 65 have a rare sense. A repeat, a misaligned row and three kinds of routine use follow."""
    rows = [*make_routine_rows(60), *make_raise_rows(), make_raise_rows()[0]]
    rows.append(("motzz relever", "!raise@1", "!anheben@1"))
    rows += [(f"libre{letter} relever", f"free{letter}@1", f"frei{letter}@1") for letter in "abc"]
    rows += [(f"sans{letter} relever", "nothing", "nichts") for letter in "abcdef"]
    rows += [(f"casse{letter} relever", "noted@1", "Randbemerkung@1") for letter in "abcdef"]
    return publish_rows(store, rows)


def test_rare_sense_outscores_free_missing_and_variant_translations(corpus, client):
    first, second, *_ = client.get(f"/api{WORD_PATH}/findings").json()["findings"]
    assert sorted([first["id"], *first["alike"]]) == [f"{row}.2" for row in RAISE_ROWS]
    assert (first["members"], first["example"]["translations"]["en"]) == (5, ["raise"])
    assert {term["lemma"] for term in first["translations"]} == {"raise", "anheben"}
    assert first["score"] > 3 * second["score"]


def test_group_of_five_is_first_among_15000_uses(store):
    rows = [*make_routine_rows(14_700), *make_raise_rows()]
    rows += [
        (f"{spell_number(n)}y relever", f"e{spell_number(n)}@1", f"d{spell_number(n)}@1") for n in range(295)
    ]
    assert list_finding_rows(publish_rows(store, rows))[0] == list(range(14_701, 14_706))


def test_unusual_collocate_is_first_under_usual_translation(store):
    """The usual objects share their contexts and translations elsewhere; *gant* has its own."""
    objects = [spell_number(index) for index in range(12)]
    rows = [
        (f"{spell_number(n)}s , relever {objects[n % 12]}", "meet@2 challenge@3", "annehmen@2 Aufgabe@3")
        for n in range(96)
    ]
    rows.append(("enfin , relever gant", "meet@2 glove@3", "annehmen@2 Handschuh@3"))
    rows += [(f"laine gant {spell_number(n)}g", "glove@1", "Handschuh@1") for n in range(4)]
    rows += [(" ".join(f"{spell_number(n)}{end}" for end in "klmnopqrtu"), "x", "x") for n in range(2000)]
    assert list_finding_rows(publish_rows(store, rows))[0] == [97]


def test_verdict_covers_exactly_the_folded_lines(corpus, client):
    article = html.fromstring(client.get(f"{WORD_PATH}/rare").text).xpath("//article")[0]
    assert article.xpath("string(details[@class='similar-uses']/summary)") == "4 more like it"
    assert len(article.xpath("details[@class='similar-uses']/a")) == 4
    client.post(
        f"/api{WORD_PATH}/flags?{article.get('data-target')}", json={"flag": "rare"}
    ).raise_for_status()
    assert [use["row"] for use in client.get(f"/api{WORD_PATH}/uses?flag=rare").json()["uses"]] == RAISE_ROWS


def test_finding_parameter_and_pages(corpus, client):
    def list_rows(use_id):
        return [use["row"] for use in client.get(f"/api{WORD_PATH}/uses?finding={use_id}").json()["uses"]]

    assert list_rows("64.2") == RAISE_ROWS
    assert list_rows("67.2") == [67]  # a misaligned use is in no finding
    assert client.get(f"/api{WORD_PATH}/uses?finding=1.9").status_code == 404
    first_two = client.get(f"/api{WORD_PATH}/findings?size=2").json()["findings"]
    assert client.get(f"/api{WORD_PATH}/findings?size=1&page=2").json()["findings"] == first_two[1:]
    assert client.get(f"/api{WORD_PATH}/findings?page=999").json()["findings"] == []


@pytest.mark.parametrize(
    ("rows", "languages", "expected"),
    [([("relever",)], ("fr",), [[1]]), ([("relever", "!note@0")], ("fr", "en"), [])],
)
def test_word_with_one_use(store, rows, languages, expected):
    assert list_finding_rows(publish_rows(store, rows, languages)) == expected


def test_names_and_function_words_are_told_by_their_translations(store):
    rows = [("Kohl verkauft Haus trotzdem", "Kohl@0 sells@1 house@2 however@3")] * 3
    corpus = publish_rows(store, rows, ("de", "en"))
    lemmas = np.array(corpus.get_vocabulary("de").lemmas)
    assert lemmas[find_proper_names(corpus, "de")].tolist() == ["kohl"]
    assert set(lemmas[find_function_words(corpus, "de")]) & {"verkauft", "trotzdem"} == {"trotzdem"}


def test_keys_unfold_flag_and_file_a_finding(corpus, page):
    page.goto(f"{WORD_PATH}/rare")
    finding = page.locator(".rare-finding").first
    page.keyboard.press("ArrowDown")
    page.keyboard.press("l")
    expect(finding.locator(".similar-uses > a:visible")).to_have_count(4)
    page.keyboard.press("n")
    page.keyboard.press("1")
    expect(page.locator("#sense-bar .chip.sense small")).to_have_text("5")
    expect(finding.locator("[aria-pressed=true]")).to_have_text(["1", "novel"])
    page.keyboard.press("Enter")
    expect(page.locator("#panel .use")).to_have_count(5)
