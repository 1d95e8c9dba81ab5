"""A headword with several parts of speech. The sentences are model-written."""

from dataclasses import replace

import pytest
import tiny_corpus
from lxml import etree
from playwright.sync_api import expect

from sensift.review import archive_schema
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus

WORD_PATH = "/corpora/tiny/words/ferme"
API_PATH = f"/api{WORD_PATH}"
# The form *fermes* is tagged NOUN, and *ferme* ADJ. The tag in row 6 is wrong.
ROWS = [
    ("Une position ferme", "A firm@2 position@1"),
    ("Un ton ferme", "A firm@2 tone@1"),
    ("Un refus ferme", "A firm@2 refusal@1"),
    ("Des vieilles fermes/ferme", "Old@1 farms/farm@2"),
    ("Des petites fermes/ferme", "Small@1 farms/farm@2"),
    ("Une grande ferme", "A big@1 farm@2"),
]


def publish_tagged_corpus(store, rows=ROWS):
    corpus = tiny_corpus.make_corpus(rows, ("fr", "en"))
    side = corpus.sides["fr"]
    tags = [{"ferme": "ADJ", "fermes": "NOUN"}.get(form, "X") for form in side.vocabulary.forms]
    sides = {**corpus.sides, "fr": replace(side, vocabulary=replace(side.vocabulary, tags=tags))}
    publish_corpus(store, "tiny", replace(corpus, sides=sides), ["fr"], replace=True)


@pytest.fixture(autouse=True)
def tagged_corpus(store):
    publish_tagged_corpus(store)


@pytest.fixture
def assigned_senses(client):
    for uses, name in (("use=1.3&use=2.3", "solid"), ("use=4.3", "farmstead"), ("use=3.3", "resolute")):
        client.post(f"{API_PATH}/assignments?{uses}", json={"sense": "new", "name": name}).raise_for_status()


def list_rows(client, tag):
    return [use["row"] for use in client.get(f"{API_PATH}/uses?pos={tag}&sort=corpus").json()["uses"]]


def test_corrected_tag_moves_use_and_survives_reimport(store, client):
    assert client.get(API_PATH).json()["parts_of_speech"] == {"ADJ": 4, "NOUN": 2}
    assert (
        client.post(f"{API_PATH}/pos?use=6.3", json={"pos": "NOUN"}).json()["summary"]
        == "Tagged row 6 as NOUN"
    )
    client.post(f"{API_PATH}/pos?use=1.3", json={"pos": "ADV"})
    assert [list_rows(client, tag) for tag in ("ADJ", "noun", "ADV")] == [[2, 3], [4, 5, 6], [1]]
    assert client.get(f"{API_PATH}?pos=ADV").json()["parts_of_speech"] == {"NOUN": 3, "ADJ": 2, "ADV": 1}
    archive_schema.ReviewArchive.model_validate(client.get(f"{API_PATH}/export?format=json").json())

    publish_tagged_corpus(store, [("Bonjour", "Hello@0"), *ROWS])
    assert list_rows(client, "NOUN") == [5, 6, 7]
    client.post(f"{API_PATH}/pos?use=7.3", json={"pos": None})
    assert list_rows(client, "NOUN") == [5, 6]
    assert client.post(f"{API_PATH}/pos?use=7.3", json={"pos": "noon"}).status_code == 400


def test_supercluster_follows_corrected_tag(client):
    client.post(f"{API_PATH}/pos?use=6.3", json={"pos": "NOUN"})
    client.post(f"{API_PATH}/pos?use=1.3", json={"pos": "ADV"})
    tags_by_supercluster = {}
    for use in client.get(f"{API_PATH}/uses").json()["uses"]:
        tags_by_supercluster.setdefault(use["supercluster"], set()).add(use["pos"])
    assert [len(tags) for tags in tags_by_supercluster.values()] == [1] * len(tags_by_supercluster)


def test_entry_restricted_to_tag_has_only_its_senses(client, assigned_senses):
    client.post(f"{API_PATH}/flags?use=6.3", json={"flag": "rare"})

    def list_senses(entry):
        return [(sense["sense"]["name"], sense["part_of_speech"]) for sense in entry["senses"]]

    entry = client.get(f"{API_PATH}/entry").json()
    assert list_senses(entry) == [("solid", "ADJ"), ("farmstead", "NOUN"), ("resolute", "ADJ")]
    noun_entry = client.get(f"{API_PATH}/entry?pos=NOUN").json()
    assert list_senses(noun_entry) == [("farmstead", "NOUN")]
    assert (len(entry["unsorted"]["flagged"]), noun_entry["unsorted"]["flagged"]) == (1, [])


def test_accepting_suggestions_does_not_cross_tags(client, assigned_senses):
    client.post(f"{API_PATH}/acceptances?only=todo")
    uses = client.get(f"{API_PATH}/uses?sort=corpus").json()["uses"]
    assert (uses[4]["sense"], uses[5]["sense"] != "2") == ("2", True)


@pytest.mark.parametrize("format", ["tei", "dmlex", "lift", "lexonomy"])
def test_export_has_entry_per_tag(store, assigned_senses, export_bytes, format):
    root = etree.fromstring(export_bytes(open_corpus(store, "tiny"), format))
    entries = [etree.tostring(entry, encoding="unicode").lower() for entry in root.iter("{*}entry")]
    words = "noun", "solid", "resolute", "farmstead"
    assert [[word for word in words if word in entry] for entry in entries] == [
        ["solid", "resolute"],
        ["noun", "farmstead"],
    ]
    identifiers = root.xpath("//@xml:id | //@id")
    assert len(identifiers) == len(set(identifiers))


def test_correct_tag_with_keyboard(page):
    page.goto(f"{WORD_PATH}/uses?use=6.3&pos=ADJ")
    page.locator("#use-6-3").focus()
    page.keyboard.press("y")
    expect(page.locator("select[name=pos]")).to_be_focused()
    for key in ("ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    tag_links = page.get_by_role("navigation", name="Part of speech").get_by_role("link")
    expect(tag_links).to_have_text(["any part of speech", "ADJ 3", "NOUN 3"])
