"""The supercluster cards: box labels, headings, splitting and merging."""

import re
from dataclasses import replace
from math import hypot

import numpy as np
import pytest
from lxml import html
from playwright.sync_api import expect

from sensift.words.analysis import analyse_word
from sensift.words.cluster_summaries import build_heading
from sensift.words.options import Options

expect.set_options(timeout=30_000)

WORD_URL = "/corpora/tiny/words/vol"
# Rows 1 to 16, 17 to 24 and 25 to 30. The use is token 2.
SENSES = [
    (16, "aéroport", "flight", "Flug"),
    (8, "bijouterie", "theft", "Diebstahl"),
    (6, "hirondelle", "flock", "Schwarm"),
]
ROWS = [
    (f"{english}{index}a vol {collocate} {english}{index}b .", f"{english}@1", f"{german}@1")
    for count, collocate, english, german in SENSES
    for index in range(count)
]
PAPER_OPTIONS = "preset=paper&k=3&m=20"


@pytest.fixture(autouse=True)
def vol_corpus(store, publish_tiny_corpus):
    # The other rows make the collocates rare in the corpus, as content words are.
    other_rows = [(" ".join(f"a{index}b{column}" for column in range(100)), "x", "x") for index in range(80)]
    return publish_tiny_corpus(store, ROWS + other_rows)


def read_texts(client, query, xpath):
    page = html.fromstring(client.get(f"{WORD_URL}?{query}").text)
    return [" ".join(element.text_content().split()) for element in page.xpath(xpath)]


def list_supercluster_sizes(client, query):
    return [group["members"] for group in client.get(f"/api{WORD_URL}?{query}").json()["superclusters"]]


def test_headings_label_only_display_languages(client, vol_corpus):
    headings = "//section[starts-with(@id, 'group-')]//h2"
    assert "de flug en flight" in read_texts(client, f"{PAPER_OPTIONS}&show=de,en", headings)[0]
    german_heading = read_texts(client, f"{PAPER_OPTIONS}&show=de", headings)[1]
    assert "de diebstahl" in german_heading and "theft" not in german_heading
    word = analyse_word(vol_corpus, "vol", Options(evidence="contexts", k=3))
    word = replace(word, analysis=replace(word.analysis, expression=np.full(30, -1)))
    assert [term.lemma for term in build_heading(word, np.arange(16, 24)).context_words] == ["bijouterie"]


def test_boxes_show_translation_then_collocate(client):
    labels = "//*[@id='group-{}']//a[@data-cluster]/bdi"
    assert read_texts(client, f"{PAPER_OPTIONS}&show=de", labels.format(2)) == ["diebstahl"]
    assert read_texts(client, "k=3&m=8&show=en", labels.format(1))[:2] == ["flight", "aéroport"]


@pytest.mark.parametrize(
    ("member_count", "expression", "pattern"), [(9, "vol de nuit", "vol de nuit"), (8, "", "vol de nuit")]
)
def test_majority_expression_heads_supercluster(vol_corpus, member_count, expression, pattern):
    word = analyse_word(vol_corpus, "vol", Options(preset="paper", k=3))
    analysis = replace(
        word.analysis,
        expression=np.where(np.arange(30) < member_count, 0, -1),
        citation_forms=np.array(["vol de nuit"]),
    )
    heading = build_heading(replace(word, analysis=analysis), np.arange(16), ["en"])
    assert (heading.expression, heading.pattern, str(heading)) == (
        expression,
        pattern,
        expression or "flight",
    )


def test_merge_and_split_recompute_groups(vol_corpus):
    def analyse_steps(*steps):
        return analyse_word(vol_corpus, "vol", Options(preset="paper", k=3, m=8, regroup=steps))

    merged = analyse_steps("merge-25.2-1.2")
    assert merged.analysis.supercluster.tolist() == [0] * 16 + [1] * 8 + [0] * 6
    assert merged.analysis.parent[merged.analysis.cluster].tolist() == merged.analysis.supercluster.tolist()
    # The two senses' vectors are orthogonal.
    assert merged.analysis.supercluster_integrity == pytest.approx([hypot(16, 6) / 22, 1], abs=1e-3)
    assert "|regroup:merge-25.2-1.2|" in merged.signature
    split = analyse_steps("merge-25.2-1.2", "split-2.2").analysis
    assert split.supercluster.tolist() == [0] * 16 + [2] * 8 + [1] * 6
    assert analyse_steps().analysis.supercluster.tolist() == [0] * 16 + [1] * 8 + [2] * 6


def test_split_divides_single_cluster(client):
    assert list_supercluster_sizes(client, "preset=paper&k=1&m=100") == [30]
    assert list_supercluster_sizes(client, "preset=paper&k=1&m=100&regroup=split-1.2") == [16, 14]
    assert list_supercluster_sizes(client, "preset=paper&k=1&m=100&regroup=split-1.2,split-17.2") == [
        16,
        8,
        6,
    ]


def test_regroup_skips_missing_use_and_rejects_invalid_step(client):
    assert list_supercluster_sizes(client, f"{PAPER_OPTIONS}&regroup=merge-1.2-99.1") == [16, 8, 6]
    for steps, message in ("split-1", "not “split-1”"), (",".join(["split-1.2"] * 101), "the limit is 100"):
        response = client.get(f"/api{WORD_URL}?regroup={steps}")
        assert response.status_code == 400
        assert message in response.json()["detail"]


def test_verdict_from_other_grouping_is_refused(client):
    [api_url] = html.fromstring(client.get(f"{WORD_URL}?{PAPER_OPTIONS}").text).xpath("//@data-api")
    url = api_url.replace("?", "/assignments?supercluster=1&regroup=merge-1.2-17.2&")
    assert client.post(url, json={"sense": "new"}).status_code == 409


def test_merge_judge_reload_and_split_with_keyboard(page, client):
    def expect_sizes(*sizes):
        expect(page.locator(".group .size")).to_have_text([re.compile(rf"^{size} uses") for size in sizes])
        page.wait_for_load_state()

    page.goto(f"{WORD_URL}?{PAPER_OPTIONS}")
    for key in ("ArrowDown", "ArrowDown", "f"):
        page.keyboard.press(key)
    expect(page.locator(".merge-candidates a").first).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".merge-candidates a:focus")).to_contain_text("flock")
    page.keyboard.press("Enter")
    expect_sizes(16, 14)
    expect(page.locator("#group-2")).to_be_focused()
    page.keyboard.press("1")
    expect(page.locator("#to-do")).to_have_text("16 to do")
    judged_uses = client.get(f"/api{WORD_URL}/uses?sense=1").json()["uses"]
    assert [use["row"] for use in judged_uses] == list(range(17, 31))

    page.reload()
    expect_sizes(16, 14)
    page.locator("#group-2").press("b")
    expect_sizes(16, 8, 6)
    page.keyboard.press("z")
    expect_sizes(16, 14)
