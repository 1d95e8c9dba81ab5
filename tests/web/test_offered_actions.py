"""A page offers a role only what that role may do."""

import re
from urllib.parse import urljoin, urlsplit

import pytest
from lxml import html

from sensift.web.middleware.access_control import OWN_ACCOUNT

SKIPPED_PATHS = re.compile(r"^/api/|/words/(?!payer)|/translations/(?!en/pay$)")  # one word stands for all
WRITE_CONTROLS = "//*[@hx-post or @data-post][not(@disabled or @hidden or ancestor::fieldset[@disabled])]"


def crawl_pages(client):
    """Yield `(path, document)` for each page that links lead to from the home page, once for each path."""
    pending_urls = ["/", "/snippets"]
    visited_paths = set()
    while pending_urls:
        url = pending_urls.pop()
        path = urlsplit(url).path
        if path in visited_paths or SKIPPED_PATHS.search(path):
            continue
        visited_paths.add(path)
        response = client.get(url, follow_redirects=True)
        assert response.status_code not in (401, 403), url
        if response.headers["content-type"].startswith("text/html") and response.text.strip():
            document = html.fromstring(response.text)
            yield path, document
            links = document.xpath("//a/@href | //@hx-get")
            pending_urls += [urljoin(url, link) for link in links if not urlsplit(link).scheme]


@pytest.mark.parametrize("role", ["reader", "editor"])
def test_pages_offer_nothing_that_is_refused(payer_url, api_tokens, make_client, monkeypatch, role):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    administrator = make_client(api_tokens["administrator"])
    assert administrator.post(f"/api{payer_url}/flags?use=1.2", json={"flag": "rare"}).is_success
    assert administrator.post("/api/corpora/tiny/scan").is_success
    job = administrator.post("/api/corpora/tiny/headwords", json={"language": "en"}).json()

    documents = dict(crawl_pages(make_client(api_tokens[role])))
    assert {payer_url, f"{payer_url}/entry", f"/jobs/{job['id']}", "/corpora/tiny/report"} <= documents.keys()
    for path, document in documents.items():
        actions = [form.action or path for form in document.xpath("//form[@method='post'][.//button]")]
        assert not [action for action in actions if action.endswith(("/cancel", "/headwords"))], path
        if role == "reader":
            assert [action for action in actions if not action.startswith(OWN_ACCOUNT)] == [], path
            assert document.xpath(WRITE_CONTROLS) == [], path
