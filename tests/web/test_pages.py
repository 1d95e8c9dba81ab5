"""The pages and the JSON API, without a browser."""

from urllib.parse import quote

import pytest
import tiny_corpus
from lxml import html

from sensift.store.versions import publish_corpus
from sensift.words import analysis

WORD_PATH = "/corpora/tiny/words/payer"
API_PATH = f"/api{WORD_PATH}"


@pytest.fixture
def corpus(store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])


def parse_page(response):
    assert response.status_code == 200, response.text
    return html.fromstring(response.text)


def test_empty_store_links_to_import(client):
    assert "Import a corpus" in client.get("/").text


def test_reviewed_word_has_no_broken_link(client, sample_store):
    word = "/corpora/sample/words/payer"
    client.post(f"/api{word}/assignments?supercluster=1", json={"sense": "1"}).raise_for_status()
    client.post(f"/api{word}/flags?cluster=1", json={"flag": "idiom", "note": "n"}).raise_for_status()
    url_patterns = set()
    pending_urls = ["/", word]
    while pending_urls:
        response = client.get(url := pending_urls.pop())
        assert response.is_success, url
        if "html" in response.headers.get("content-type", ""):  # a poll may answer 204
            for link in parse_page(response).xpath("//a/@href | //div/@hx-get"):
                path, _, query = link.partition("?")
                url_pattern = (
                    *path.split("/")[1:4:2],
                    *path.split("/")[5:7][: 2 - ("clusters" in path or "transl" in path)],
                )
                # Each split or merge repeats `regroup`, which would make every link a new pattern.
                url_pattern += tuple(
                    part.partition("=")[0] for part in query.split("&") if "regroup=" not in part
                )
                if link.startswith("/") and url_pattern not in url_patterns and "opus" not in link:
                    url_patterns.add(url_pattern)
                    pending_urls.append(link)
    assert len(url_patterns) > 30


def test_a_small_word_shows_all_its_lines_with_their_linked_words(client, corpus):
    uses = parse_page(client.get(WORD_PATH)).xpath("//article")
    assert len(uses) == 8
    [charge] = [use for use in uses if use.get("id") == "use-4-3"]
    assert charge.xpath(".//mark/text()") == ["payer", "charge", "berechnen"]


def test_languages_not_displayed_show_only_linked_words(client, corpus):
    for url in (f"{WORD_PATH}?show=de", WORD_PATH):  # the second request relies on the stored choice
        use = parse_page(client.get(url)).get_element_by_id("use-4-3")
        assert use.xpath("dl/dd/@lang") == ["de"]
        assert use.xpath("details/summary//bdi/text()") == ["charge"]


@pytest.mark.parametrize("query", ["et/ou", "très/rare", "100%25", "a?b#c", '<b>&"x"', "."])
def test_special_characters_in_query_are_escaped_in_url_and_html(client, store, query):
    corpus = tiny_corpus.make_corpus([("x <script>alert(1)</script>".replace("/", "∕"), "y@0")], ["fr", "en"])
    vocabulary = corpus.sides["fr"].vocabulary
    vocabulary.forms[0] = vocabulary.lemmas[0] = query
    corpus.sides["fr"].texts[0] = query + corpus.sides["fr"].texts[0][1:]
    publish_corpus(store, "50% <i>", corpus, ["fr"])
    page = parse_page(client.get("/search", params={"corpus": "50% <i>", "q": query}))
    assert page.xpath("//h1/text()") == [query]
    assert page.xpath("//main//script | //main//i") == []
    [concordance] = page.xpath("//a[.='Concordance']/@href")
    assert parse_page(client.get(concordance)).xpath("//h1/text()") == [query]
    assert client.get(f"/api{concordance}").json()["total"] == 1
    if query == "et/ou":
        assert parse_page(client.get(f"/corpora/{quote('50% <i>')}/words/et/ou")).xpath("//h1/text()") == [
            query
        ]


def test_query_without_matches_suggests_similar_words(client, corpus):
    page = client.get("/corpora/tiny/words/pyer")
    assert page.status_code == 404
    assert html.fromstring(page.text).xpath("//ul[@class='words']//a/@href") == [WORD_PATH]
    assert client.get("/api/corpora/tiny/words/pyer").json()["near"] == ["payer"]


@pytest.mark.parametrize(
    ("url", "status", "expected_message"),
    [
        (f"{WORD_PATH}?k=0", 400, "K, the number of superclusters"),
        (f"{WORD_PATH}?m=many", 422, "m: Input should be a valid integer"),
        (f"{WORD_PATH}?languages=it", 400, "no Italian"),
        (f"{WORD_PATH}/clusters/99", 404, "clusters 1 to"),
        (f"{WORD_PATH}/superclusters/0", 404, "superclusters 1 to"),
        ("/corpora/other", 404, "The store has: tiny"),
    ],
)
def test_invalid_request_gives_same_error_on_page_and_api(client, corpus, url, status, expected_message):
    for response in (client.get(url), client.get(f"/api{url}")):
        assert (response.status_code, expected_message in response.text) == (status, True), response.text


def test_the_settings_stay_in_every_link(client, sample_store):
    page = parse_page(client.get("/corpora/sample/words/payer?k=3&m=9&languages=en&languages=de&seed="))
    assert len(page.find_class("group")) == 3
    assert all(
        "?languages=en&languages=de&k=3&m=9" in link for link in page.xpath("//a[@data-cluster]/@href")
    )


def test_api_clusters_and_pages_cover_every_use(client, sample_store):
    api = "/api/corpora/sample/words/glisser"
    word = client.get(api, params={"m": 6}).json()
    clusters = [cluster for group in word["superclusters"] for cluster in group["clusters"]]
    assert sum(cluster["members"] for cluster in clusters) == word["uses"] > 60
    pages = [
        client.get(f"{api}/uses", params={"size": 50, "page": number}).json()["uses"] for number in (1, 2, 3)
    ]
    assert [len(page) for page in pages] == [50, word["uses"] - 50, 0]
    first = client.get(f"{api}/clusters/1", params={"m": 6}).json()
    assert len(first["uses"]) == first["members"] <= 6
    assert first["centre"][0].keys() >= {"language", "lemma", "weight"}


def test_a_clusters_flag_and_note_survive_other_settings_and_a_new_import(client, store, corpus):
    cluster = client.get(f"{API_PATH}/uses?m=2&use=4.3").json()["uses"][0]["cluster"]
    members = {use["text"] for use in client.get(f"{API_PATH}/clusters/{cluster}?m=2").json()["uses"]}
    client.post(f"{API_PATH}/flags?m=2&cluster={cluster}", json={"flag": "novel"}).raise_for_status()
    client.post(f"{API_PATH}/notes?m=2&cluster={cluster}", json={"text": "causative"}).raise_for_status()
    publish_corpus(
        store,
        "tiny",
        tiny_corpus.make_corpus(tiny_corpus.PAYER_ROWS[2:3] + tiny_corpus.PAYER_ROWS[::-1]),
        ["fr"],
        replace=True,
    )
    flagged = client.get(f"{API_PATH}/uses?preset=paper&k=1&flag=novel").json()["uses"]
    assert {use["text"] for use in flagged} == members
    assert all(use["group_notes"] == ["causative"] for use in flagged)


def test_verdict_from_stale_page_is_refused(client, store, corpus):
    path, _, settings = (
        parse_page(client.get(WORD_PATH)).get_element_by_id("word").get("data-api").partition("?")
    )
    client.post(f"{API_PATH}/forms", json={"forms": {"payons": False}}).raise_for_status()
    assert client.post(f"{path}/flags?{settings}&cluster=1", json={"flag": "rare"}).status_code == 409
    assert client.post(f"{path}/flags?{settings}&use=1.2", json={"flag": "rare"}).status_code == 200
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"], replace=True)
    assert client.post(f"{path}/flags?{settings}&use=1.2", json={"flag": "novel"}).status_code == 409


def test_verdict_requires_a_valid_selection(client, corpus):
    assert client.post(f"{API_PATH}/flags", json={"flag": "rare"}).status_code == 400
    assert client.post(f"{API_PATH}/flags?use=3.1", json={"flag": "rare"}).status_code == 404
    assert client.get(f"{API_PATH}/history").json()["total"] == 0


def test_suggestions_stay_suggestions_until_accepted(client, corpus):
    client.post(f"{API_PATH}/assignments?use=1.2", json={"sense": "1"})
    assert client.post(f"{API_PATH}/assignments?use=4.3", json={"sense": "2"}).json()["to_do"] == 6
    suggested = {
        use["row"]: use["suggestion"] for use in client.get(f"{API_PATH}/uses?only=suggested").json()["uses"]
    }
    assert (suggested[2], suggested[6]) == ("1", "2")
    assert client.get(f"{API_PATH}/uses?sense=2").json()["total"] == 1
    client.post(f"{API_PATH}/acceptances?only=todo").raise_for_status()
    assert {4, 6} <= {use["row"] for use in client.get(f"{API_PATH}/uses?sense=2").json()["uses"]}


def test_a_very_common_word_shows_progress_and_then_opens(client, corpus, monkeypatch):
    monkeypatch.setattr(analysis, "MIN_ROWS_FOR_STORED_ANALYSIS", 3)
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    response = client.get(f"{WORD_PATH}?k=2")
    assert (response.status_code, "occurs in 7 rows" in response.text) == (202, True)
    client.get(f"{API_PATH}?k=2").raise_for_status()
    assert client.get(f"{WORD_PATH}?k=2").status_code == 200


def test_removing_corpus_with_annotations_requires_confirmation(client, corpus):
    client.post(f"{API_PATH}/flags?use=1.2", json={"flag": "rare"})
    assert client.post("/corpora/tiny/remove").status_code == 409
    assert client.delete("/api/corpora/tiny").status_code == 409
    assert client.post("/corpora/tiny/remove", data={"confirmation": "tiny"}).status_code == 200
    assert client.get("/api/corpora").json() == []
