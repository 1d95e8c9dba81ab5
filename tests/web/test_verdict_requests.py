"""The review API: displayed selections, summaries, idempotency keys and text limits."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import tiny_corpus
from lxml import html

from sensift.review.actions import PendingAction, record_action
from sensift.review.entry import open_entry
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus

WORD_PATH = "/corpora/tiny/words/payer"
API_PATH = f"/api{WORD_PATH}"
ALL_ROWS = [1, 2, 4, 5, 5, 6, 8, 9]


@pytest.fixture(autouse=True)
def corpus(store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])


def post_action(client, path, **body):
    return client.post(f"{API_PATH}/{path}", json=body).raise_for_status().json()["summary"]


def get_page(client, url):
    return html.fromstring(client.get(url).raise_for_status().text)


def get_rows(client, query):
    return [use["row"] for use in client.get(f"{API_PATH}/uses?{query}").json()["uses"]]


def get_header_target(client, query):
    return (
        get_page(client, f"{WORD_PATH}/concordance?{query}")
        .get_element_by_id("panel-head")
        .get("data-target")
    )


@pytest.mark.parametrize("query", ["only=suggested", "only=todo", "only=annotated", "flag=rare", "sense=1"])
def test_header_verdict_applies_to_displayed_uses(client, query):
    post_action(client, "assignments?use=1.2", sense="1")
    post_action(client, "flags?use=2.2", flag="rare")
    displayed_rows = get_rows(client, query)
    target = get_header_target(client, query)
    post_action(client, "assignments?use=4.3", sense="1")
    post_action(client, "flags?use=8.3", flag="rare")
    assert get_rows(client, query) != displayed_rows
    post_action(client, f"flags?{target}", flag="idiom")
    assert get_rows(client, "flag=idiom") == displayed_rows


def test_header_verdict_on_todo_can_be_corrected(client):
    target = get_header_target(client, "only=todo")
    post_action(client, f"assignments?{target}", sense="1")
    assert post_action(client, f"assignments?{target}", sense="2") == "Gave 8 uses sense 2"
    assert get_rows(client, "sense=2") == ALL_ROWS


def test_moved_part_on_split_page_can_be_corrected(client):
    post_action(client, "assignments?only=todo", sense="1")
    target = get_page(client, f"{WORD_PATH}/split?sense=1").get_element_by_id("part-1").get("data-target")
    post_action(client, f"assignments?{target}", sense="2")
    moved_rows = get_rows(client, "sense=2")
    post_action(client, f"assignments?{target}", sense="3")
    assert (get_rows(client, "sense=2"), get_rows(client, "sense=3")) == ([], moved_rows)


@pytest.mark.parametrize("revision", [-1, 1])
def test_revision_outside_the_log_is_refused(client, revision):
    response = client.post(f"{API_PATH}/flags?only=todo&revision={revision}", json={"flag": "rare"})
    assert (response.status_code, "revisions 0 to 0" in response.text) == (409, True)


def test_acceptance_takes_the_displayed_suggestion(client):
    post_action(client, "assignments?use=1.2", sense="1")
    post_action(client, "assignments?use=4.3", sense="2")
    post_action(
        client, "acceptances?use=6.4", revision=1
    )  # sense 1 was the only candidate; now it is sense 2
    assert get_rows(client, "sense=1") == [1, 6]


def test_acceptance_of_a_removed_sense_is_refused(client):
    post_action(client, "assignments?use=1.2", sense="1")
    client.delete(f"{API_PATH}/senses/1")
    assert client.post(f"{API_PATH}/acceptances?use=2.2", json={"revision": 1}).status_code == 409


def test_removal_summary_counts_only_changed_uses(client):
    post_action(client, "flags?use=1.2&use=2.2&use=4.3", flag="rare")
    post_action(client, "assignments?flag=rare", sense="1")
    post_action(client, "assignments?use=1.2", sense="2")
    assert (
        post_action(client, "assignments?flag=rare", sense=None)
        == "Took the sense from 2 of 3 uses; 1 keeps its own"
    )
    assert (
        post_action(client, "assignments?flag=rare", sense=None)
        == "Took no sense from 3 uses; 1 keeps its own"
    )
    assert post_action(client, "assignments?use=1.2", sense=None) == "Took the sense from row 1"
    summary = post_action(client, "flags?flag=rare", flag="rare", on=False)
    assert summary == "Removed no flag rare from 3 uses; 3 keep their own"


@pytest.mark.parametrize(
    ("path", "body"), [("senses", {"name": "a"}), ("assignments?only=todo", {"sense": "new"})]
)
def test_repeated_request_with_idempotency_key_records_one_action(client, path, body):
    def send_request(_):
        response = client.post(f"{API_PATH}/{path}", json=body, headers={"Idempotency-Key": "k"})
        return response.raise_for_status().json()["summary"]

    with ThreadPoolExecutor(4) as pool:
        summaries = set(pool.map(send_request, range(8)))
    assert [action["summary"] for action in client.get(f"{API_PATH}/history").json()["actions"]] == list(
        summaries
    )
    assert len(summaries) == 1


def test_requests_without_a_key_or_with_another_body_are_all_recorded(client):
    for name, headers in [
        ("a", {}),
        ("a", {}),
        ("b", {"Idempotency-Key": "k"}),
        ("c", {"Idempotency-Key": "k"}),
    ]:
        client.post(f"{API_PATH}/senses", json={"name": name}, headers=headers)
    assert [sense["name"] for sense in client.get(f"{API_PATH}/senses").json()["senses"]] == [
        "a",
        "a",
        "b",
        "c",
    ]


def test_append_past_the_limit_is_refused_and_the_note_stays_editable(client):
    post_action(client, "notes?use=1.2", text="x" * 19_990)
    response = client.post(f"{API_PATH}/flags?use=1.2", json={"flag": "rare", "note": "y" * 20})
    assert (response.status_code, "20,011 characters" in response.text) == (400, True)
    assert (
        post_action(client, "notes?use=1.2", text="short", previous="x" * 19_990) == "Noted “short” on row 1"
    )


def test_merge_past_the_limit_is_refused(client):
    for letter in "ab":
        post_action(client, "senses", gloss=letter * 15_000)
    response = client.post(f"{API_PATH}/senses/1/merge", json={"into": "2"})
    assert (response.status_code, "merged gloss has 30,002 characters" in response.text) == (400, True)


def test_stored_texts_past_the_limit_can_be_shortened(client, store):
    post_action(client, "assignments?use=1.2", sense="1")
    entry = open_entry(open_corpus(store, "tiny"), "fr", "payer")
    text = "x" * 20_011
    changes = [
        {"field": "note", "value": text, "scope": "use", "uses": list(entry.position_by_anchor_key)},
        {"field": "gloss", "value": text, "sense": entry.senses[0].key},
    ]
    record_action(entry, None, lambda _: PendingAction("Stored long texts", changes))
    assert post_action(client, "notes?use=1.2", text="short", previous=text) == "Noted “short” on row 1"
    client.patch(
        f"{API_PATH}/senses/1", json={"gloss": "short", "previous": {"gloss": text}}
    ).raise_for_status()


def test_group_note_is_listed_once_and_editable_under_other_settings(client):
    post_action(client, "notes?k=1&supercluster=1", text="routine")
    use_count = len(get_rows(client, "only=annotated"))
    [item] = get_page(client, "/corpora/tiny/flags").xpath("//article")
    [link] = item.xpath("p[@class='note-text']/a")
    assert link.text == f"On a group of {use_count} uses"

    page = get_page(client, f"{link.get('href')}&k=3")
    header = page.get_element_by_id("panel-head")
    assert (len(page.xpath("//article")), header.xpath("textarea")[0].text.strip()) == (use_count, "routine")
    post_action(client, "forms", forms={"payons": False})  # the group now has a member outside the query
    post_action(client, f"notes?k=3&{header.get('data-target')}", text="edited", previous="routine")
    post_action(client, "forms", forms={"payons": None})
    uses = client.get(f"{API_PATH}/uses?only=annotated").json()["uses"]
    assert [use["group_notes"] for use in uses] == [["edited"]] * use_count


def test_header_of_a_single_use_displays_the_note_that_it_writes(client):
    post_action(client, "assignments?use=1.2", sense="1")
    post_action(client, "notes?sense=1", text="own")
    header = get_page(client, f"{WORD_PATH}/concordance?sense=1").get_element_by_id("panel-head")
    assert header.xpath("textarea")[0].text.strip() == "own"
