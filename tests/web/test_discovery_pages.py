"""The charts, the comparison, the reading list and a translation's page."""

import re

import pytest
import tiny_corpus
from live_server import find_accessibility_violations
from lxml import html
from playwright.sync_api import expect

from sensift.discovery.chart_data import ChartRow
from sensift.discovery.chart_layout import FLOW_HEIGHT, compute_bar_layout, compute_flow_layout
from sensift.review.senses import add_senses
from sensift.review.verdicts import assign_sense, flag
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word

TINY_WORD_PATH = "/corpora/tiny/words/payer"
SAMPLE_PATH = "/corpora/sample"


@pytest.fixture
def corpus(store):
    origins = [
        tiny_corpus.Origin(document=f"<b>{row_index % 2}", date=f"{2000 + row_index // 4}-01")
        for row_index in range(len(tiny_corpus.PAYER_ROWS))
    ]
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(origins=origins), ["fr"])


def sum_counts_by_name(rows):
    return {row["name"]: sum(row["counts"]) for row in rows}


def test_chart_data_equals_manual_counts(corpus, client):
    chart_data = client.get(f"/api{TINY_WORD_PATH}/pictures").json()
    assert (chart_data["by"], chart_data["map"]["row"]) == ("supercluster", [1, 2, 4, 5, 5, 6, 8, 9])
    assert all(0 <= value <= 1 for value in chart_data["map"]["x"] + chart_data["map"]["y"])
    assert sum_counts_by_name(chart_data["translations"]["en"]) == {"pay": 4, "charge": 2, "none found": 1}
    assert sum_counts_by_name(chart_data["dates"]) == {"2000": 3, "2001": 4, "2002": 1}
    assert sum_counts_by_name(chart_data["documents"]) == {"<b>0": 4, "<b>1": 4}


def test_charts_group_by_sense_once_senses_exist(corpus, store, client):
    word = analyse_word(open_corpus(store, "tiny"), "payer")
    assign_sense(word.entry, word.uses([2, 5]), "new", "<i>charge")
    chart_data = client.get(f"/api{TINY_WORD_PATH}/pictures").json()
    assert [(group["name"], group["uses"]) for group in chart_data["groups"]] == [
        ("<i>charge", 2),
        ("no sense yet", 6),
    ]
    assert {row["name"]: row["counts"] for row in chart_data["translations"]["de"]}["berechnen"] == [2, 0]
    page = client.get(f"{TINY_WORD_PATH}/pictures").text
    assert "Senses over time" in page
    assert "<i>charge" not in page and "<b>0" not in page
    assert "Superclusters over time" in client.get(f"{TINY_WORD_PATH}/pictures?by=supercluster").text


def test_chart_counts_equal_selected_lines(corpus, store, client):
    word = analyse_word(open_corpus(store, "tiny"), "payer")
    entry = assign_sense(word.entry, word.uses([0, 1, 2]), "new", "pay")
    entry = add_senses(entry, [{"name": "charge", "parent": "1"}])
    entry = assign_sense(entry, word.uses([5]), entry.senses[1].key)
    flag(entry, word.uses([0, 7]), "not-this-word")
    chart_data = client.get(f"/api{TINY_WORD_PATH}/pictures").json()

    def count_lines(selection):
        return client.get(f"/api{TINY_WORD_PATH}/uses", params=selection).json()["total"]

    assert [
        (group["name"], group["uses"], count_lines(group["selection"])) for group in chart_data["groups"]
    ] == [
        ("pay", 2, 2),
        ("charge", 1, 1),
        ("no sense yet", 3, 3),
        ("dismissed", 2, 2),
    ]
    assert [count_lines(row["selection"]) for row in chart_data["dates"]] == [3, 4, 1]


def test_bar_and_ribbon_sizes_are_proportional_to_counts():
    rows = [ChartRow("a", [3, 0, 1], {}), ChartRow("b", [0, 0, 4], {})]
    assert compute_bar_layout(rows[0]) == [(0, 0, 75), (2, 75, 25)]
    flow = compute_flow_layout(rows)
    assert [8 * ribbon.height / FLOW_HEIGHT for ribbon in flow.ribbons] == [3, 1, 4]
    assert flow.ribbons[2].left == pytest.approx(flow.ribbons[1].left + flow.ribbons[1].height, abs=0.1)
    assert [node.at for node in flow.groups] == [0, 2]


def test_a_translation_lists_its_headwords(corpus, client):
    translation = client.get("/api/corpora/tiny/translations/en/Charges").json()
    assert (translation["lemma"], translation["tokens"]) == ("charge", 2)
    shares = [(word["headword"], word["links"], word["share"]) for word in translation["headwords"]]
    assert shares == [("payer", 2, pytest.approx(2 / 3)), ("faire", 1, pytest.approx(1 / 3))]
    link = html.fromstring(client.get("/corpora/tiny/translations/en/charge").text).xpath("//tbody//a/@href")[
        0
    ]
    assert [use["row"] for use in client.get(f"/api{link}").json()["uses"]] == [4, 6]
    assert client.get("/corpora/tiny/translations/en/a%2Fb").status_code == 404


@pytest.mark.parametrize("languages", [("fr",), ("fr", "en", "de")])
@pytest.mark.parametrize("query", ["café", "payer", "faire payer"])
def test_the_pages_open_for_any_word_of_any_corpus(store, client, languages, query):
    publish_corpus(
        store,
        "bare",
        tiny_corpus.make_corpus([row[: len(languages)] for row in tiny_corpus.PAYER_ROWS], languages),
        ["fr"],
    )
    for path in (f"words/{query}/pictures", f"words/{query}/compare", "scan"):
        assert client.get(f"/corpora/bare/{path}").status_code == 200


def test_invalid_comparison_side_shows_error_and_keeps_form(corpus, client):
    response = client.get(f"{TINY_WORD_PATH}/compare?side=1066")
    page = html.fromstring(response.text)
    assert (response.status_code, page.xpath("//input[@name='side'][not(@type='hidden')]/@value")) == (
        400,
        ["1066"],
    )
    assert "dates run from 2000-01 to 2002-01" in page.text_content()


def test_scan_compare_and_charts_in_browser(page, sample_store):
    def assert_accessible():
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            assert find_accessibility_violations(page, colours_only=scheme == "dark") == []

    page.goto(f"{SAMPLE_PATH}/scan")
    page.get_by_role("button", name="Scan the corpus").click()
    expect(page.get_by_role("button", name="Scan again")).to_be_visible(timeout=120_000)
    assert_accessible()
    page.get_by_role("link", name="remercier", exact=True).click()
    expect(page.locator("#panel .use")).to_have_count(5)

    page.get_by_role("link", name="Compare", exact=True).click()
    page.get_by_label("Compare", exact=True).fill("2023..2024")
    page.get_by_label("against", exact=True).fill("")
    page.keyboard.press("Enter")
    expect(page.locator(".finding").first).to_contain_text("5 uses")
    assert_accessible()

    page.get_by_role("link", name="Charts").click()
    page.locator(".disclosure summary").first.click()
    assert_accessible()
    page.locator("section:has(.flow) summary").first.click()
    page.get_by_role("row", name="dismiss").get_by_role("link", name="other headwords").click()
    expect(page.locator("tbody tr").first).to_contain_text("remercier")
    assert_accessible()
    page.go_back()
    page.locator(".map a").nth(1).click()
    expect(page).to_have_url(re.compile("/words/remercier/clusters/2$"))
