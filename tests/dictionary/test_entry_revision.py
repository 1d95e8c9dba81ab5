"""The entries here are model-written."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensift.dictionary.entry_revision import parse_entry_file, select_entry
from sensift.dictionary.readers.dictionary_file import read_dictionary
from sensift.dictionary.readers.text_entry import parse_text_entry
from sensift.errors import InputError
from sensift.formats.input_file import InputFile
from sensift.review.senses import add_senses
from sensift.store.corpora import open_corpus
from sensift.words.analysis import analyse_word
from sensift.words.review_state import get_review_state


def parse_payer_entry(text):
    return parse_text_entry(text, "payer", lambda part: "paye" in part.lower() or "paie" in part)


@pytest.mark.parametrize(
    "text",
    [
        "payer v.t.\n1. to settle\n   payer 3 dettes\n2. (fig.) to suffer\n   il le paiera",
        "payer v.t.\r\n\r\n1) to settle: ~ 3 dettes\r\n\r\n2) Fig. to suffer: il le paiera\r\n",
        "payer 1 to settle: payer 3 dettes 2 [fig.] to suffer: il le paiera",
        "payer ① to settle • payer 3 dettes ② (fig.) to suffer • il le paiera",
        "(1) to settle « payer 3 dettes » (2) fig. to suffer « il le paiera »",
        "1°\u00a0to settle ; payer 3 dettes\n2°\u00a0fig. to suffer ; il le paiera",
        "a) to settle: payer 3 dettes b) (fig.) to suffer: il le paiera",
        "I. to settle: payer 3 dettes\nII. (fig.) to suffer: il le paiera",
        "A. Transitive\n1. to settle: payer 3 dettes\nB. Other\n2. (fig.) to suffer: il le paiera",
        "payer (verb)\n- to settle: payer 3 dettes\n- (fig.) to suffer: il le paiera",
        "to settle\n\tpayer 3 dettes = to pay debts\n(fig.) to suffer\n\til le paiera",
    ],
)
def test_parse_sense_layouts(text):
    actual = [(sense.name, sense.label.lower(), sense.examples) for sense in parse_payer_entry(text).senses]
    assert actual == [("to settle", "", ["payer 3 dettes"]), ("to suffer", "fig.", ["il le paiera"])]


@pytest.mark.parametrize(
    "text",
    [
        "1. give\n  a. owe\n  b. buy\n2. earn",
        "1 give (a) owe (b) buy 2 earn",
        "1. give\n1a. owe\n1b. buy\n2. earn",
        "1 give\n1.1 owe\n1.2 buy\n2 earn",
    ],
)
def test_parse_subsense_markers(text):
    actual = [[each.name for each in sense.list_subtree()] for sense in parse_payer_entry(text).senses]
    assert actual == [["give", "owe", "buy"], ["earn"]]


@pytest.mark.parametrize("marker", ["1.1", "a)", "1a."])
def test_parse_single_subsense(marker):
    first, _ = parse_payer_entry(f"1. give\n{marker} informal Earn.\n‘ça paie’\n2. il y en a. Assez").senses
    assert [(each.name, each.label, each.examples) for each in first.subsenses] == [
        ("Earn", "informal", ["ça paie"])
    ]


def test_parse_idioms_wrapped_lines_and_skipped_text():
    parsed = parse_payer_entry(
        "PAYER [peje]\n1. Subir les conséquences fâcheuses d'une faute que l'on a commise\nsoi-même. "
        "Il a payé, il paiera encore.\n"
        "Loc. Payer les pots cassés : subir seul. Payer de mine : faire illusion."
    )
    first, *idioms = parsed.senses
    assert first.gloss.endswith("commise soi-même.") and first.examples == ["Il a payé, il paiera encore."]
    assert [(each.kind, each.name, each.gloss) for each in idioms] == [
        ("idiom", "Payer les pots cassés", "subir seul."),
        ("idiom", "Payer de mine", "faire illusion."),
    ]
    assert parsed.skipped == ["PAYER [peje]"]


ENTRY_FRAGMENTS = [
    "1.",
    "2.",
    "1a",
    "a)",
    "b)",
    "I.",
    "II.",
    "\n",
    ":",
    ";",
    "Loc.",
    "payer",
    "mot",
    "«",
    "-",
    "①",
    "(",
]


@given(st.lists(st.sampled_from(ENTRY_FRAGMENTS), max_size=25))
def test_every_word_is_parsed_or_reported_as_skipped(parts):
    text = " ".join(f"mot{chr(97 + n)}" if part == "mot" else part for n, part in enumerate(parts))
    assert all(word in repr(parse_payer_entry(text)) for word in text.split() if word.startswith("mot"))


@pytest.mark.parametrize(
    ("path", "headword", "name", "example"),
    [
        ("dmlex/examples/0.xml", "abandon", "to suddenly leave a place or a person", "Abandon ship!"),
        ("dmlex/examples/22.xml", "autopsy", "pitva", "The coroner performed an autopsy."),
        ("lexonomy/simple-bilingual.xml", "arm", "paže, ruka", "My left arm hurts."),
        (
            "lexonomy/simple-monolingual.xml",
            "arm",
            "One of the upper limbs, from shoulder to wrist",
            "My left arm hurts.",
        ),
    ],
)
def test_parse_published_xml_examples(shared_directory, path, headword, name, example):
    file = InputFile(shared_directory / "formats" / "schemas" / path, path)
    first = select_entry(read_dictionary(file), headword, lambda _: False).senses[0]
    assert (first.name, first.examples[-1]) == (name, example)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<dictionary><entry>", "not well-formed"),
        (b"<dictionary><entry><headword>arm</headword></entry></dictionary>", "such as arm"),
        (b"", "No sense"),
        (bytes(range(32)) * 9, "not a text file"),
    ],
)
def test_invalid_entry_file_is_rejected(corpus, tmp_path, content, cause):
    (path := tmp_path / "entry").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        parse_entry_file(analyse_word(corpus, "payer"), InputFile(path, "entry"))


def test_equally_matching_senses_get_no_seeds(corpus):
    word = analyse_word(corpus, "payer")
    senses = [
        {"name": "to charge"},
        {"name": "se payer de mots", "kind": "idiom"},
        {"name": "settle", "examples": ["Payer le loyer."]},
        {"name": "remit", "examples": ["Payer le loyer."]},
    ]
    labels = get_review_state(word.with_entry(add_senses(word.entry, senses))).seed_labels
    seeds = {word.format_use_id(use): labels[use] for use in np.flatnonzero(labels >= 0)}
    assert {"4.3": 0, "8.3": 1}.items() <= seeds.items() <= {"4.3": 0, "6.4": 0, "8.3": 1}.items()


def test_missing_sense_stays_unmatched_after_a_bulk_accept(sample_store, client):
    url = "/api/corpora/sample/words/remercier"
    text = "1. to thank. Je vous remercie de votre aide."
    misfits = client.post(f"{url}/revise", data={"text": text}).json()["misfits"]
    dismissal_rows = {"506", "510", "538", "557", "578"}
    assert dismissal_rows <= {use.split(".")[0] for use in misfits}
    assert client.post(f"{url}/acceptances?only=suggested").is_success
    comparison = client.get(f"{url}/revise").json()
    assert comparison["misfits"] == misfits
    assert comparison["senses"][0]["given"] > 55
    assert "Senses that the entry may lack" in client.get(url.removeprefix("/api") + "/revise").text


def test_revise_api_previews_adds_once_and_compares(sample_store, client):
    url = "/api/corpora/sample/words/payer/revise"
    entry = {"text": "1. Verser. Payer le loyer, ses impôts.\n2. Faire payer qqn\n3. Payer un wigwam"}
    assert len(client.post(f"{url}?preview=true", data=entry).json()["senses"]) == 3
    assert analyse_word(open_corpus(sample_store, "sample"), "payer").entry.senses == []
    comparison = client.post(url, data=entry).json()
    assert [sense["attested"] for sense in comparison["senses"]] == [True, True, False]
    assert comparison["misfits"] and comparison == client.get(url).json()
    assert client.post(url, data=entry).status_code == 409
