"""Articles, and their export to the XML dictionary formats."""

from functools import cache
from itertools import count
from uuid import UUID

import pytest
import tiny_corpus
import xmlschema
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from lxml import etree

from sensift.dictionary.article import REJECTED_EXAMPLE_TAG, build_article
from sensift.dictionary.entry_revision import parse_entry_file
from sensift.dictionary.readers.nvh import parse_nvh
from sensift.formats.input_file import InputFile
from sensift.importing.imports import add_source
from sensift.review import verdicts
from sensift.review.actions import PendingAction, record_action
from sensift.review.senses import add_senses
from sensift.store.corpora import open_corpus
from sensift.words.analysis import analyse_word
from sensift.words.options import Options

XML_FORMATS = ("tei", "dmlex", "lift", "lexonomy")
RELAX_NG = "{http://relaxng.org/ns/structure/1.0}"
SPECIAL_CHARACTERS = "=<b>&amp; ]]> \x01\x1b\uffff 😀"
CORPUS_NAMES = (f"corpus{number}" for number in count())


@cache
def load_schema(path):
    if path.suffix == ".xsd":
        return xmlschema.XMLSchema11(path, allow="local")
    # libxml2 needs minutes to compile the content models of TEI Lex-0 0.9.5 to automata. It skips that step
    # for a choice with an attribute, so every element gets an alternative that no export matches.
    grammar = etree.parse(path)
    for element in grammar.findall(f".//{RELAX_NG}element[@name]"):
        patterns = element.findall(f"{RELAX_NG}*")
        choice = etree.SubElement(element, f"{RELAX_NG}choice")
        etree.SubElement(choice, f"{RELAX_NG}group").extend(patterns)
        etree.SubElement(choice, f"{RELAX_NG}attribute", name="unmatched")
    return etree.RelaxNG(grammar)


def collect_nestings(root):
    return {(element.getparent().tag, element.tag) for element in root.iterdescendants()}


def validate_export(shared_directory, format, data, bilingual=True):
    schema_directory = shared_directory / "formats" / "schemas"
    root = etree.fromstring(data)
    if format == "lexonomy":
        template = "bilingual" if bilingual else "monolingual"
        structure_lines = (schema_directory / "lexonomy" / f"{template}-basic.structure.nvh").read_text()
        structure = parse_nvh(structure_lines.splitlines(), "structure")
        assert collect_nestings(root) <= collect_nestings(structure)
        assert not root.xpath("//@* | //entry[not(text())] | //example[not(text())]")
        assert bilingual or not root.xpath("//sense[count(definition[text()]) != 1]")
    elif format == "dmlex":
        name = "dmlex.xsd" if bilingual else "dmlex_no-crosslingual.xsd"
        load_schema(schema_directory / "dmlex" / name).validate(data)
    else:
        load_schema(
            schema_directory / {"tei": "tei-lex0/lex-0-0.9.5.rng", "lift": "lift/lift-0.13.rng"}[format]
        ).assertValid(root)


def create_payer_entry(corpus, name="to pay", gloss="give money owed", label="formal", note="a note"):
    """Uses 0 and 1 have sense 1, 3 and 4 (one sentence) have 1a, and 2 and 5 are a construction."""
    word = analyse_word(corpus, "payer")
    main = {"name": name, "gloss": gloss, "label": label, "subsenses": [{"name": name, "label": label}]}
    causative = {"name": "faire payer", "gloss": gloss, "kind": "construction"}
    entry = add_senses(word.entry, [main, causative, {"kind": "idiom", "examples": [note, note]}])
    for sense, uses in (("1", [0, 1]), ("1a", [3, 4]), ("2", [2, 5])):
        entry = verdicts.assign_sense(entry, word.uses(uses), sense)
    entry = verdicts.flag(entry, word.uses([0, 3, 4]), "example", note=note)
    entry = verdicts.shorten_example(entry, word.uses([0]), "Il paie")
    entry = verdicts.write_note(entry, word.uses([1, 6], "cluster"), gloss)
    return word.with_entry(verdicts.flag(entry, word.uses([6]), f"tag {label}"))


def test_article_counts_equivalents_and_examples(corpus):
    word = create_payer_entry(corpus)
    article = build_article(word.entry, word)
    (pay,) = article.senses
    charge, idiom = article.subentries
    assert (pay.uses, pay.share, pay.subsenses[0].uses, charge.uses, idiom.uses) == (4, 0.5, 2, 2, 0)
    assert [(each.lemma, each.uses) for each in pay.equivalents["de"]] == [("zahlen", 2)]
    assert [(each.lemma, each.uses) for each in charge.equivalents["en"]] == [("charge", 2)]
    (picked,) = pay.examples
    assert (picked.quote.text, picked.quote.spans, picked.original) == (
        "Il paie",
        [(3, 7)],
        "Il paie la facture",
    )
    assert [each.use for each in pay.suggestions] == ["2.2"]
    assert [(each.use, each.labels) for each in article.unsorted.flagged] == [("8.3", ("tag formal",))]


def test_suggested_examples_are_complete_short_aligned_and_not_rejected(store, publish_tiny_corpus):
    rows = [
        ("et qui paie/payer ( voir 12 ) ainsi que", "pay@2"),
        ("Elle paie/payer " + "une longue note et " * 15 + "tout .", "pay@1"),
        ("Tu paies/payer bien vite tous tes amis .", "!Good morning"),
        ("Nous payons/payer le loyer chaque mois .", "pay@1"),
        ("Nous payons/payer le loyer chaque mois .", "pay@1"),
    ]
    word = analyse_word(publish_tiny_corpus(store, rows, ("fr", "en")), "payer")
    word = word.with_entry(verdicts.assign_sense(word.entry, word.uses(range(5), "cluster"), "1"))
    uses = [each.use for each in build_article(word.entry, word).senses[0].suggestions]
    assert uses[0] == "4.2" and not {"3.2", "5.2"} & set(uses)
    word = word.with_entry(verdicts.flag(word.entry, word.uses([3]), REJECTED_EXAMPLE_TAG))
    updated_sense = build_article(word.entry, word).senses[0]
    assert not {"4.2", "5.2"} & {each.use for each in updated_sense.cited_examples}


@pytest.mark.parametrize("format", ["tei", "dmlex", "lift"])
def test_exported_entry_round_trips(corpus, export_bytes, tmp_path, format):
    word = create_payer_entry(corpus)
    (path := tmp_path / "entry").write_bytes(export_bytes(corpus, format))
    assert word.signature.encode() in path.read_bytes()
    pay, *others = parse_entry_file(word, InputFile(path, "entry")).senses
    assert (pay.name, pay.gloss, pay.label, pay.examples) == (
        "to pay",
        "give money owed",
        "formal",
        ["Il paie"],
    )
    assert [each.examples for each in pay.subsenses] == [["Payer ou ne pas payer"]]
    assert ("faire payer", "construction") in [(each.name, each.kind) for each in others]


texts = st.text(
    st.sampled_from(SPECIAL_CHARACTERS + "a\n\r\t") | st.characters(codec="utf-8", min_codepoint=1),
    max_size=8,
)


@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts, texts, texts, texts)
@example(SPECIAL_CHARACTERS, SPECIAL_CHARACTERS, SPECIAL_CHARACTERS, SPECIAL_CHARACTERS)
@example("\x01", "\x02", "\x03", "\x04")
def test_export_of_arbitrary_text_is_schema_valid(
    shared_directory, store, publish_tiny_corpus, export_bytes, name, gloss, label, note
):
    rows = [*tiny_corpus.PAYER_ROWS, (f"{SPECIAL_CHARACTERS} payer", f"{SPECIAL_CHARACTERS} pay@4", "")]
    corpus = publish_tiny_corpus(store, rows, name=next(CORPUS_NAMES))
    word = create_payer_entry(corpus, name, gloss, label, note)
    verdicts.flag(word.entry, word.uses([8]), "rare")
    for format in XML_FORMATS:
        validate_export(shared_directory, format, export_bytes(corpus, format))


@pytest.mark.parametrize("format", XML_FORMATS)
def test_empty_flags_only_and_monolingual_exports_are_schema_valid(
    shared_directory, store, corpus, publish_tiny_corpus, export_bytes, format
):
    validate_export(shared_directory, format, export_bytes(corpus, format))
    word = analyse_word(corpus, "débat")
    verdicts.flag(word.entry, word.uses([0, 1]), "rare", note="twice the same sentence")
    validate_export(shared_directory, format, data := export_bytes(corpus, format))
    assert b"twice the same sentence" in data
    monolingual = publish_tiny_corpus(store, [row[:1] for row in tiny_corpus.PAYER_ROWS], ("fr",), "alone")
    create_payer_entry(monolingual)
    validate_export(shared_directory, format, export_bytes(monolingual, format), bilingual=False)


def test_tei_schema_rejects_a_distributor(shared_directory, corpus, export_bytes):
    with pytest.raises(etree.DocumentInvalid):
        validate_export(
            shared_directory, "tei", export_bytes(corpus, "tei").replace(b"publisher", b"distributor")
        )


def test_export_with_two_headword_languages_is_schema_valid(shared_directory, sample_store, export_bytes):
    add_source(sample_store, "sample", "en")
    corpus = open_corpus(sample_store, "sample")
    for query, language in (("payer", "fr"), ("pay", "en")):
        word = analyse_word(corpus, query, Options(language))
        verdicts.flag(word.entry, word.uses([0]), "rare")
    for format in XML_FORMATS:
        validate_export(shared_directory, format, data := export_bytes(corpus, format))
        assert format == "lexonomy" or (b"source:en" in data and b"source:fr" in data)


def create_rare_sense(corpus, **fields):
    word = analyse_word(corpus, "payer")
    entry = add_senses(word.entry, [fields])
    entry = verdicts.assign_sense(entry, word.uses([0, 1]), "1")
    entry = verdicts.flag(entry, word.uses([0]), "example")
    return verdicts.flag(entry, word.uses([0]), "rare", note="the bill")


def test_lexonomy_and_nvh_have_the_nodes_of_the_bilingual_template(corpus, export_bytes):
    create_rare_sense(corpus, name="money", gloss="give\nit", label="formal")
    assert export_bytes(corpus, "nvh").decode().splitlines() == [
        "entry: payer",
        "  sense: (formal) money: give it",
        "    translation: pay [suggested]",
        "    example: Il paie la facture [rare; the bill]",
    ]
    assert export_bytes(corpus, "lexonomy").decode().splitlines()[2] == (
        "<entry>payer<sense>(formal) money: give it<translation>pay [suggested]</translation>"
        "<example>Il paie la facture [rare; the bill]</example></sense></entry>"
    )


def test_lift_has_distinct_stable_guids(corpus, export_bytes):
    create_payer_entry(corpus)
    first, second = (
        etree.fromstring(export_bytes(corpus, "lift")).xpath("//entry/@guid | //sense/@id | //subsense/@id")
        for _ in range(2)
    )
    assert first == second == [str(UUID(guid)) for guid in dict.fromkeys(first)]
    assert len(first) == 8  # the entry, two subentries, and five senses including the unsorted uses


def test_lift_declares_flags_and_notes_as_fields_and_detects_gloss_languages(corpus, export_bytes):
    create_rare_sense(corpus, name="payer la facture", gloss="to pay the rent")
    root = etree.fromstring(export_bytes(corpus, "lift"))
    assert "rare" in root.findtext(".//example/field[@type='flags']/form/text")
    assert root.findtext(".//example/field[@type='example-note']/form/text") == "the bill"
    assert not root.xpath("//example/trait | //example/note")
    assert set(root.xpath("//entry//field/@type")) <= set(root.xpath("header/fields/field/@tag"))
    assert root.xpath("//definition/form/@lang") == ["en"]
    assert root.xpath("//field[@type='name']/form/@lang") == ["fr"]


@pytest.mark.parametrize(
    ("format", "chosen_path", "suggested_path"),
    [
        ("tei", "//*[@type='translationEquivalent'][not(@subtype)]", "//*[@subtype='suggested']"),
        (
            "dmlex",
            "//*[local-name()='headwordTranslation'][not(*[@tag])]",
            "//*[local-name()='headwordTranslation'][*[@tag='suggested']]",
        ),
        ("lift", "//gloss[@lang='en']", "//field[@type='suggested-equivalents']/form"),
    ],
)
def test_chosen_equivalents_are_told_from_suggested(
    corpus, export_bytes, format, chosen_path, suggested_path
):
    entry = create_rare_sense(corpus, name="money")
    change = {"sense": entry.senses[0].key, "field": "equivalents:en", "value": ["settle"]}
    record_action(entry, None, lambda _: PendingAction("Chose", [change]))
    root = etree.fromstring(export_bytes(corpus, format))
    assert [element.xpath("normalize-space()") for element in root.xpath(chosen_path)] == ["settle"]
    assert "zahlen" in [element.xpath("normalize-space()") for element in root.xpath(suggested_path)]


def test_export_drafts_a_list_of_headwords(corpus, run_cli, tmp_path):
    (tmp_path / "words.txt").write_text("débat\n\nwigwam\npayons\npayer\n", "utf-8")
    output = tmp_path / "draft.lift"
    run_cli(
        "export", "tiny", "--headwords", tmp_path / "words.txt", "--gloss-language", "Dutch", "-o", output
    )
    root = etree.parse(output)
    assert root.xpath("//lexical-unit/form/text/text()") == ["débat", "payer"]
    assert not root.xpath("//entry[not(sense)]")
    assert set(root.xpath("//field[@type='name']/form/@lang")) == {"nl"}
