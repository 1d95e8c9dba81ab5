"""The concordance's one-line layout, and the page of an invalid query."""

from lxml import html
from playwright.sync_api import expect

COUNT_VISIBLE_USES = """() => [...document.querySelectorAll(".use")]
  .filter((use) => use.getBoundingClientRect().bottom <= innerHeight).length"""


def test_one_line_layout_fits_thirty_hits_and_takes_verdicts(sample_store, page):
    page.goto("/corpora/sample/words/payer/concordance")
    with page.expect_navigation():
        page.keyboard.press("v")
    assert page.evaluate(COUNT_VISIBLE_USES) >= 30

    page.keyboard.press("f")
    page.get_by_label("Translation", exact=True).fill("en:paid")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Clear")).to_be_visible()
    expect(page.locator(".one-line .linked-words[lang=en]").first).to_have_text("paid")
    page.locator(".use").first.focus()
    page.keyboard.press("r")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".use").first.locator(".chip.flag")).to_be_visible()


def test_invalid_query_returns_to_the_search_box(client, payer_url):
    query = '[lemma="<b>"] within <s/>'
    response = client.get("/search", params={"corpus": "tiny", "q": query})
    page = html.fromstring(response.text)
    assert response.status_code == 400
    assert page.xpath("//input[@name='q']/@value") == [query]
    assert page.xpath("//main//mark/text()") == ["w"]
    assert client.get("/api/corpora/tiny/words/[lemma=x]").json()["position"] == 8
