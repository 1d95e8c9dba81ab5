"""Every count on a page equals the number of lines that its link opens."""

import re
from urllib.parse import urlsplit

import pytest
import tiny_corpus
from lxml import html

from sensift.discovery.scan import run_scan
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus

LINE_PAGE_PATH = re.compile(r"/words/[^/]+/(concordance|uses|rare|(super)?clusters/\d+)$")
COUNT_IN_TEXT = re.compile(r"(\d[\d,]*) (?:uses?\b|to do|suggested|fit no sense)")
WORD_PAGES = (
    "",
    "/superclusters/1",
    "/rare",
    "/rare?only=paraphrased",
    "/entry",
    "/senses",
    "/revise",
    "/pictures",
)


def fetch_page(client, url):
    response = client.get(url)
    assert response.status_code == 200, url
    return html.fromstring(response.text)


def parse_link_count(link):
    """Return the count that `link` displays, or None."""
    if link.get("data-count"):
        return int(link.get("data-count"))
    text = " ".join([*link.itertext(), link.get("title", "")])
    if match := COUNT_IN_TEXT.search(text):
        return int(match[1].replace(",", ""))
    numbers = [each.text_content().strip().replace(",", "") for each in [*link.xpath("small"), link]]
    return next((int(number) for number in numbers if number.isdigit()), None)


def count_lines(client, url):
    page = fetch_page(client, url)
    pager_text = page.xpath("string(//nav[@aria-label='Pages']/span)")
    if pager_text:
        return int(pager_text.rpartition(" of ")[2].replace(",", ""))
    return len(page.xpath("//article[contains(@class, 'use')]"))


def assert_link_counts(client, page_urls):
    """Assert that each page has counted links, and that each of them opens that number of lines."""
    line_counts = {}
    mismatches = []
    for page_url in page_urls:
        links = fetch_page(client, page_url).xpath("//a[@href]")
        counted_links = {
            (link.get("href"), count)
            for link in links
            if LINE_PAGE_PATH.search(urlsplit(link.get("href")).path)
            and (count := parse_link_count(link)) is not None
        }
        assert counted_links, page_url
        for url, count in sorted(counted_links):
            if url not in line_counts:
                line_counts[url] = count_lines(client, url)
            if count != line_counts[url]:
                mismatches.append((page_url, url, count, line_counts[url]))
    assert mismatches == []


def post_verdict(client, word_url, route, **body):
    client.post(f"/api{word_url}/{route}", json=body).raise_for_status()


def list_use_names(client, word_url, selection):
    uses = client.get(f"/api{word_url}/uses?{selection}").json()["uses"]
    return [f"{use['row']}.{use['token']}" for use in uses]


@pytest.mark.parametrize("has_senses", [False, True])
def test_word_page_counts_with_dismissed_uses(client, sample_store, has_senses):
    word_url = "/corpora/sample/words/payer"
    names = list_use_names(client, word_url, "supercluster=1")
    if has_senses:
        post_verdict(client, word_url, "assignments?supercluster=1", sense="new")
        post_verdict(client, word_url, "senses", name="subsense", parent="1")
        subsense_key = client.get(f"/api{word_url}").json()["senses"][1]["key"]
        post_verdict(client, word_url, "assignments?use=" + "&use=".join(names[1:9]), sense=subsense_key)
    post_verdict(client, word_url, f"flags?use={names[0]}", flag="misaligned")
    post_verdict(client, word_url, f"flags?use={names[1]}", flag="not-this-word")
    unassigned_name = list_use_names(client, word_url, "supercluster=2")[0]
    post_verdict(client, word_url, f"flags?use={unassigned_name}", flag="misaligned")
    assert_link_counts(client, [word_url + path for path in WORD_PAGES])


@pytest.fixture
def dated_corpora(store):
    """Publish `old` and `new`, with repeated and misaligned rows, and translations that differ in case."""
    verbs = [("pay", "zahlen")] * 45 + [("pay", "Zahlen")] * 5 + [("charge", "berechnen")] * 10
    later_verbs = [("pay", "zahlen")] * 40 + [("suffer", "büßen")] * 20
    for name, translations in ("old", verbs + later_verbs), ("new", later_verbs + later_verbs[::-1]):
        rows = [
            (f"Il paie/payer n{index}", f"He@0 {english}@1 n{index}@2", f"Er@0 {german}@1 n{index}@2")
            for index, (english, german) in enumerate(translations)
        ]
        rows += [rows[0], rows[-1], ("Qui paie/payer", "!Good pay@1", "!Guten zahlen@1")]
        origins = [
            tiny_corpus.Origin(document=f"d{index % 10}-{index // 60}", date=str(2000 + min(index // 60, 1)))
            for index in range(len(rows))
        ]
        publish_corpus(store, name, tiny_corpus.make_corpus(rows, origins=origins), ["fr"])


@pytest.mark.parametrize("query", ["side=2001", "side=2000&against=2001", "against=corpus:new"])
def test_compare_page_counts(client, dated_corpora, query):
    page_url = f"/corpora/old/words/payer/compare?{query}"
    assert fetch_page(client, page_url).xpath("//*[@id='work']//a[@data-count]")
    assert_link_counts(client, [page_url])


def test_chart_counts_by_date_and_document(client, dated_corpora):
    assert_link_counts(client, ["/corpora/old/words/payer/pictures"])


def test_reading_list_and_translation_page_counts(client, sample_store):

    run_scan(open_corpus(sample_store, "sample"), "fr")
    assert_link_counts(client, ["/corpora/sample/scan", "/corpora/sample/translations/en/pay"])
