"""Suggested target phrases, and the user's choice of equivalents and patterns."""

import io
import json

import numpy as np
import openpyxl
import pytest
import tiny_corpus
from live_server import find_accessibility_violations
from playwright.sync_api import expect

from sensift.core.ragged import RaggedArray
from sensift.patterns.target_phrases import find_expression_words, rank_equivalents
from sensift.patterns.target_sentences import SOURCE_REACH_TOKENS, WordTables, collect_target_sentences
from sensift.patterns.word_roles import LanguageProfile, SyntacticRole
from sensift.review.archive import restore_archive

API_PATH = "/api/corpora/tiny/words/payer"
CORPUS_ROWS = tiny_corpus.PAYER_ROWS + [
    (f"{name} paie/payer cher {noun}", "He@0 suffers/suffer@1", "Er@0 büßt/büßen@1")
    for name, noun in (("Luc", "ceci"), ("Anne", "cela"), ("Paul", "tout"), ("Marie", "ça"))
]
ROLES = {
    **dict.fromkeys(("the", "a", "our", "la", "de"), SyntacticRole.DETERMINER),
    **dict.fromkeys(("with", "at", "of", "à"), SyntacticRole.PREPOSITION),
    ".": SyntacticRole.BOUNDARY,
}


def make_tables(side):
    roles = np.array([ROLES.get(lemma, SyntacticRole.CONTENT) for lemma in side.vocabulary.lemmas])
    profile = LanguageProfile(np.full(len(roles), 1e-4), roles, np.ones(len(roles), bool))
    return WordTables(side.language, side.vocabulary, profile)


def suggest_phrases(source, head_token, citation_form, translations, is_subentry=True, language="en"):
    """Return `(text, use_count)` for the uses of one `source` sentence with each of `translations`."""
    corpus = tiny_corpus.make_corpus([(source, text) for text in translations], ("fr", language))
    rows = np.arange(len(translations))
    tokens = np.full(len(rows), head_token)
    context = corpus.sides["fr"].tokens.take_context(rows, tokens, tokens, SOURCE_REACH_TOKENS)
    words = find_expression_words(context, np.full(len(rows), citation_form), make_tables(corpus.sides["fr"]))
    sentences = collect_target_sentences(
        corpus, ("fr", language), rows, RaggedArray.from_rows(tokens[:, None]), 0.5
    )
    phrases = rank_equivalents(sentences, words, make_tables(corpus.sides[language]), is_subentry)
    return [(phrase.text, phrase.use_count) for phrase in phrases]


def test_phrase_joins_inflected_passive_and_modified_uses():
    translations = [
        "We@0 sound@1 the@2 alarm@3 .",
        "We@0 sounded/sound@1 the@2 general alarm@3 .",
        "The@2 alarm@3 was/be sounded/sound@1 .",
        "We@0 raised/raise@1 the@2 alarm@3 .",
        "We@0 raise@1 the@2 alarm@3 .",
        "!We@0 sound@1 the@2 alarm@3 .",
    ]
    assert suggest_phrases("Nous tirons/tirer la sonnette", 1, "tirer la sonnette", translations) == [
        ("sound the alarm", 3),
        ("raise the alarm", 2),
    ]


def test_phrase_includes_unlinked_particle_and_preposition():
    translations = [
        "He@0 got/get@2 away with it",
        "He@0 gets/get@2 away with murder",
        "He@0 will get@2 away with that",
    ]
    assert suggest_phrases("Il s'en tire/tirer", 2, "s'en tirer", translations) == [("get away with", 3)]


def test_phrase_keeps_frozen_forms_and_generalises_possessives():
    costs = ["Avoid it at@0 all@1 costs/cost@2 .", "Stop it at@0 all@1 costs/cost@2 ."]
    assert suggest_phrases("à tout prix", 2, "à tout prix", costs) == [("at all costs", 2)]
    word = ["We@0 kept/keep@1 our word@2 .", "We@0 keep@1 our word@2 ."]
    assert suggest_phrases("Nous tenons/tenir parole", 1, "tenir parole", word) == [("keep one's word", 2)]


def test_english_article_agrees_with_the_cited_noun():
    translations = 2 * ["We@0 launch@1 a fierce@4 attack@3 ."]
    assert suggest_phrases("Nous lançons/lancer la attaque féroce", 1, "lancer attaque", translations) == [
        ("launch an attack", 2)
    ]


def test_german_phrase_is_cited_with_its_verb_last():
    translations = [
        "Er@0 stellt/stellen@1 es heute Abend wieder einmal infrage@2",
        "Er@0 will es infrage@2 stellen@1",
    ]
    assert suggest_phrases("Il met/mettre cause", 1, "mettre cause", translations, language="de") == [
        ("infrage stellen", 2)
    ]


@pytest.mark.parametrize(("is_subentry", "expected"), [(True, []), (False, [("ask", 4)])])
def test_headword_translation_is_suggested_only_for_a_sense(is_subentry, expected):
    translations = 2 * ["I@0 ask@1 a@2 question@3 .", "I@0 ask@1 a@2 favour@3 ."]
    phrases = suggest_phrases("Je pose/poser la question", 1, "poser la question", translations, is_subentry)
    assert set(phrases) == {("ask a question", 2), ("ask a favour", 2), *expected}


@pytest.fixture
def corpus(store, publish_tiny_corpus):
    return publish_tiny_corpus(store, CORPUS_ROWS)


@pytest.fixture
def entry_client(corpus, client):
    """A client for an entry whose sense 1 is *pay* twice, and whose sense 2 is *payer cher*."""
    client.post(f"{API_PATH}/assignments?use=1.2&use=2.2", json={"sense": "1"})
    client.post(f"{API_PATH}/assignments?use=11.2&use=12.2&use=13.2&use=14.2", json={"sense": "2"})
    return client


def choose_equivalent(client, text, sense="1", **fields):
    return client.post(
        f"{API_PATH}/senses/{sense}/equivalents", json={"language": "en", "text": text, **fields}
    )


def get_senses(client, name="tiny"):
    return client.get(f"/api/corpora/{name}/words/payer/entry").json()["senses"]


def get_equivalents(client):
    return [tuple(equivalent.values()) for equivalent in get_senses(client)[0]["equivalents"]["en"]]


def test_choose_move_remove_and_undo_equivalents(entry_client):
    assert get_equivalents(entry_client) == [("pay", 2, False)]
    choose_equivalent(entry_client, "  settle \n up ")
    assert get_equivalents(entry_client) == [("settle up", 0, True), ("pay", 2, False)]
    choose_equivalent(entry_client, "pay")
    choose_equivalent(entry_client, "pay")
    entry_client.post(
        f"{API_PATH}/senses/1/equivalents/move", json={"language": "en", "text": "pay", "steps": -9}
    )
    assert get_equivalents(entry_client) == [("pay", 2, True), ("settle up", 0, True)]
    choose_equivalent(entry_client, "settle up", chosen=False)
    assert get_equivalents(entry_client) == [("pay", 2, True)]
    for _ in range(3):
        entry_client.post(f"{API_PATH}/undo")
    assert get_equivalents(entry_client) == [("settle up", 0, True), ("pay", 2, False)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": " "}, "is empty"),
        ({"text": "x" * 501}, "limit is 500"),
        ({"text": "x", "language": "it"}, "no Italian"),
    ],
)
def test_invalid_equivalent_is_refused(entry_client, fields, message):
    response = choose_equivalent(entry_client, **fields)
    assert response.status_code == 400 and message in response.json()["detail"]


def test_merge_joins_chosen_equivalents(entry_client):
    for sense, text in (("1", "pay"), ("2", "bill"), ("2", "pay")):
        choose_equivalent(entry_client, text, sense)
    entry_client.post(f"{API_PATH}/senses/2/merge", json={"into": "1"})
    assert [text for text, _, chosen in get_equivalents(entry_client) if chosen] == ["pay", "bill"]


def test_choices_are_exported_and_restored(
    entry_client, corpus, store, publish_tiny_corpus, export_bytes, tmp_path
):
    choose_equivalent(entry_client, "settle")
    (label, _), *other_patterns = get_senses(entry_client)[1]["patterns"]
    entry_client.post(f"{API_PATH}/senses/2/patterns", json={"pattern": label})
    senses = get_senses(entry_client)
    assert (senses[1]["patterns"], senses[1]["dropped_patterns"]) == (other_patterns, [label])

    header, row, _ = openpyxl.load_workbook(io.BytesIO(export_bytes(corpus, "xlsx")))["Senses"].values
    assert (row[header.index("en")], row[header.index("en_chosen")]) == ("pay (2)", "settle")
    path = tmp_path / "work.json"
    path.write_bytes(export_bytes(corpus, "json"))
    assert json.loads(path.read_bytes())["words"][0]["entry"]["senses"][0]["equivalents"]["en"] == [
        {"lemma": "settle", "uses": 0, "chosen": True},
        {"lemma": "pay", "uses": 2, "chosen": False},
    ]
    restore_archive(publish_tiny_corpus(store, CORPUS_ROWS, name="copy"), path)
    assert get_senses(entry_client, "copy") == senses


def test_choose_equivalents_and_drop_a_pattern_by_keyboard(entry_client, page):
    def press_keys(*keys):
        for key in keys:
            page.keyboard.press(key)
            expect(page.locator("body:not([data-saving]), body[data-saving='0']")).to_be_attached()

    page.goto("/corpora/tiny/words/payer/entry?show=en")
    chosen = page.locator(".equivalent.chosen bdi")
    press_keys("ArrowDown", "ArrowRight", "Space")
    expect(chosen).to_have_text(["pay"])
    press_keys("+")
    page.keyboard.type('<b>foot "one\'s" bill')
    press_keys("Enter")
    expect(chosen).to_have_text(["pay", '<b>foot "one\'s" bill'])
    expect(page.locator("input:focus")).to_have_value("")
    press_keys("Escape", "ArrowRight", "ArrowRight", "Space")
    expect(chosen).to_have_text(['<b>foot "one\'s" bill', "pay"])
    assert find_accessibility_violations(page) == []
    press_keys("ArrowLeft", "ArrowLeft", "ArrowLeft", "Space")
    expect(chosen).to_have_text(["pay"])
    expect(page.locator(".choice-row:focus")).to_have_count(1)

    page.locator(".collocations").last.focus()
    press_keys("ArrowRight", "Space")
    expect(page.locator(".dropped-pattern button:focus")).to_have_count(1)
    press_keys("u")
    expect(page.locator(".dropped-pattern")).to_have_count(0)
