"""Reading whole dictionaries, and attaching them to a corpus."""

import gzip

import pytest
import tiny_corpus
from dictionary.sample_dictionaries import DICTIONARIES

from sensift.dictionary.attachment import attach_dictionary, load_dictionary
from sensift.dictionary.readers.dictionary_file import read_dictionary
from sensift.dictionary.readers.drafts import build_sense_draft
from sensift.dictionary.source_senses import adopt_source_senses
from sensift.errors import ConflictError, InputError, NotFoundError
from sensift.formats.input_file import InputFile
from sensift.review import verdicts
from sensift.review.entry import open_entry
from sensift.review.senses import add_senses, remove_sense
from sensift.store.backup import create_backup, restore_backup
from sensift.store.corpora import open_corpus
from sensift.store.dictionaries import read_audit_decisions, save_audit_decision
from sensift.store.review_log import remove_corpus
from sensift.words.analysis import analyse_word


@pytest.fixture
def make_file(tmp_path):
    def write_file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return InputFile(tmp_path / name, name)

    return write_file


@pytest.mark.parametrize("name", DICTIONARIES)
def test_every_format_gives_the_same_senses(corpus, make_file, name):
    dictionary = attach_dictionary(corpus, make_file(f"{name}.gz", gzip.compress(DICTIONARIES[name])))
    assert (dictionary.file_name, dictionary.language, list(dictionary.target_tags)) == (name, "fr", ["en"])
    assert {
        entry.headword: [sense.equivalents for sense in entry.senses] for entry in dictionary.entries
    } == {
        "payer": [{"en": ["pay", "settle"]}, {"en": ["buy"]}],
        "débat": [{"en": ["debate"]}],
    }


def test_lift_citation_form_is_the_headword_and_a_source_is_no_example(make_file):
    content = """<lift><entry><lexical-unit><form lang="sw"><text>toto</text></form>
    <form lang="sw-Arab"><text>توتو</text></form></lexical-unit>
    <citation><form lang="sw"><text>mtoto</text></form></citation>
    <sense><gloss lang="en"><text>child</text></gloss><example source="Notebook">
    <note type="reference"><form lang="en"><text>Notebook</text></form></note></example></sense>
    </entry></lift>"""
    dictionary = read_dictionary(make_file("words.lift", content))
    (entry,) = dictionary.find_entries("توتو")
    assert (entry.headword, entry.variants, entry.senses[0].examples) == ("mtoto", ["toto", "توتو"], [])


def test_tei_grouping_senses_and_second_spellings(make_file):
    content = """<div><entry><form><orth>run</orth><orth>runne</orth></form>
    <sense n="I"><gramGrp><pos>V</pos></gramGrp>
    <sense n="1"><sense><cit type="trans"><quote>courir</quote></cit></sense></sense>
    <sense n="2"><usg type="indicator">a business</usg>
    <sense><cit type="trans"><quote>diriger</quote></cit></sense></sense>
    <sense n="3"><cit type="idiom"><quote><oRef/> wild</quote><cit type="trans"><quote>errer</quote></cit>
    </cit></sense></sense>
    <sense n="II"><form><orth>run out</orth></form>
    <sense><sense><cit type="trans"><quote>manquer</quote></cit></sense></sense></sense></entry></div>"""
    drafts = map(build_sense_draft, read_dictionary(make_file("words.tei", content)).list_senses("Runne"))
    assert [(draft.kind, draft.name, draft.gloss) for draft in drafts] == [
        ("sense", "courir", ""),
        ("sense", "a business", "diriger"),
        ("idiom", "run wild", "errer"),
        ("idiom", "run out", "manquer"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "payer\tpay; settle (a bill, a debt)\n",
        "```csv\nheadword\tgloss\npayer\tpay; settle (a bill, a debt)\n```\n",
        "My words,\n\nTranslations,Lemma\n" + '"pay, settle (a bill, a debt)",payer\n',
        "id,mot,pos,traduction (anglais)\n7,payer,v," + '"pay; settle (a bill, a debt)"\n',
    ],
)
def test_table_layouts(make_file, content):
    (entry,) = read_dictionary(make_file("words.csv", content)).entries
    assert (entry.headword, entry.senses[0].list_equivalents()) == (
        "payer",
        ["pay", "settle (a bill, a debt)"],
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("words.xml", "<a>\n<entry>", "words.xml is not well-formed XML.*line 2"),
        ("words.xml", "<tmx/>", "no entry"),
        (
            "words.xml",
            '<!DOCTYPE a [<!ENTITY b SYSTEM "other.xml">]><a><entry>&b;</entry></a>',
            "well-formed",
        ),
        ("words.nvh", "entry: a\n  sense\n", "words.nvh, line 2"),
        ("words.nvh", "".join(f"{' ' * depth}a: b\n" for depth in range(60)), "line 51: nested"),
        ("words.csv", "payer,v,pay\n", "needs a header"),
        ("words.csv", "headword,sound\npayer,peje\n", "no column “equivalents”"),
        ("words.csv", "", "not a dictionary"),
    ],
)
def test_invalid_file_keeps_the_attached_dictionary(corpus, make_file, name, content, cause):
    attach_dictionary(corpus, make_file("words.lift", DICTIONARIES["words.lift"]))
    with pytest.raises(InputError, match=cause):
        attach_dictionary(corpus, make_file(name, content))
    assert load_dictionary(corpus).file_name == "words.lift"


def test_dictionary_and_decisions_survive_reimport_and_restore(
    any_store, publish_tiny_corpus, make_file, tmp_path
):
    attach_dictionary(publish_tiny_corpus(any_store), make_file("words.tei", DICTIONARIES["words.tei"]))
    save_audit_decision(any_store, "tiny", "finding", {"status": "accepted"})
    save_audit_decision(any_store, "tiny", "finding", {"status": "dismissed"})
    corpus = publish_tiny_corpus(any_store, tiny_corpus.PAYER_ROWS[:3])
    create_backup(any_store, tmp_path / "backup")
    with pytest.raises(ConflictError, match="decisions"):
        remove_corpus(any_store, "tiny", False)
    attach_dictionary(corpus, make_file("words.csv", DICTIONARIES["words.csv"]))
    with pytest.raises(ConflictError, match="dictionaries: 1"):
        restore_backup(any_store, tmp_path / "backup")
    remove_corpus(any_store, "tiny", True)
    with pytest.raises(NotFoundError, match="no dictionary"):
        load_dictionary(corpus)
    restore_backup(any_store, tmp_path / "backup")
    assert load_dictionary(open_corpus(any_store, "tiny")).file_name == "words.tei"
    assert read_audit_decisions(any_store, "tiny") == {"finding": {"status": "dismissed"}}


def test_adoption_is_idempotent_and_respects_removals(corpus, make_file):
    dictionary = attach_dictionary(corpus, make_file("words.tei", DICTIONARIES["words.tei"]))
    entry = adopt_source_senses(open_entry(corpus, "fr", "payer"), dictionary)
    assert [sense.name for sense in entry.senses] == ["pay, settle", "buy"]
    entry = adopt_source_senses(remove_sense(entry, "2"), dictionary)
    assert (len(entry.senses), len(entry.actions)) == (1, 2)


def test_senses_are_copied_from_another_corpus(store, corpus, publish_tiny_corpus, client, run_cli):
    word = analyse_word(corpus, "payer")
    senses = [
        {"name": "pay", "equivalents:en": ["settle"], "subsenses": [{"name": "rent"}]},
        {"name": "charge"},
    ]
    entry = verdicts.assign_sense(add_senses(word.entry, senses), word.uses([0]), "1")
    verdicts.flag(entry, word.uses([0]), "example")
    other = publish_tiny_corpus(store, name="other")
    add_senses(open_entry(other, "fr", "payer"), [{"name": "charge"}])
    assert "Copy the senses from tiny" in client.get("/corpora/other/words/payer/senses").text
    url = "/api/corpora/other/words/payer/copy-senses"
    assert client.post(url, json={"corpus": "tiny"}).json()["summary"] == "Copied the senses from tiny"
    copy = open_entry(other, "fr", "payer")
    assert [(sense.number, sense.name, sense.examples) for sense in copy.senses] == [
        ("1", "charge", ()),
        ("2", "pay", ("Il paie la facture",)),
        ("2a", "rent", ()),
    ]
    assert copy.get_chosen_equivalents(copy.senses[1].key) == {"en": ["settle"]}
    assert "Copy the senses" not in client.get("/corpora/other/words/payer/senses").text
    with pytest.raises(SystemExit, match="already"):
        run_cli("dictionary", "copy-senses", "other", "payer", "--from", "tiny")
