"""TEI Lex-0 0.9.5."""

from typing import IO

from sensift.corpus.languages import get_language_name
from sensift.dictionary.article import Article, ArticleSense, Example
from sensift.export.contents import ExportContents
from sensift.export.xml_tree import (
    SUGGESTED_LABEL,
    add_element,
    add_highlighted_text,
    create_root,
    get_citation_form,
    list_exported_senses,
    make_xml_id,
    write_xml,
)
from sensift.formats.xml_stream import Element


def write(contents: ExportContents, file: IO[bytes]) -> None:
    root = create_root("TEI", "http://www.tei-c.org/ns/1.0", type="lex-0")
    _fill_header(add_element(root, "teiHeader"), contents)
    body = add_element(add_element(root, "text"), "body")
    for article in contents.iter_articles():
        entry = _add_entry(body, article, article.headword, make_xml_id(article), type="mainEntry")
        if article.part_of_speech:
            add_element(add_element(entry, "gramGrp"), "gram", article.part_of_speech, type="pos")
        for article_sense in list_exported_senses(article):
            _add_sense(entry, article, article_sense)
        for article_sense in article.subentries:
            form = get_citation_form(article, article_sense)
            identifier = f"{make_xml_id(article, article_sense)}.entry"
            _add_sense(
                _add_entry(entry, article, form, identifier, type="relatedEntry"), article, article_sense
            )
        if article.signature:
            add_element(entry, "note", article.signature, type="signature")
    if not len(body):
        add_element(body, "p", "No word has been worked on.")
    write_xml(root, file)


def _fill_header(header: Element, contents: ExportContents) -> None:
    description = add_element(header, "fileDesc")
    add_element(add_element(description, "titleStmt"), "title", contents.title)
    publication = add_element(description, "publicationStmt")
    add_element(publication, "publisher", contents.producer)
    add_element(
        add_element(publication, "availability", status="unknown"),
        "p",
        "The examples are quoted from the corpus.",
    )
    add_element(
        add_element(add_element(add_element(description, "sourceDesc"), "listBibl", type="corpora"), "bibl"),
        "title",
        contents.corpus.name,
    )
    usage = add_element(add_element(header, "profileDesc"), "langUsage")
    for role, tags in (
        ("objectLanguage", contents.sources),
        ("targetLanguage", contents.get_target_languages()),
    ):
        for tag in tags:
            add_element(usage, "language", get_language_name(tag), ident=tag, role=role)


def _add_entry(parent: Element, article: Article, form: str, identifier: str, type: str) -> Element:
    entry = add_element(parent, "entry", xml_id=identifier, xml_lang=article.language, type=type)
    add_element(add_element(entry, "form", type="lemma"), "orth", form)
    return entry


def _add_sense(parent: Element, article: Article, article_sense: ArticleSense) -> None:
    sense = article_sense.sense
    element = add_element(parent, "sense", xml_id=make_xml_id(article, article_sense), n=sense.number)
    if sense.kind != "sense":
        add_element(element, "usg", sense.kind, type="meaningType", subtype="kind")
    elif sense.name:
        add_element(element, "gloss", sense.name)
    if sense.label:
        add_element(element, "usg", sense.label, type="hint")
    if sense.gloss:
        add_element(element, "def", sense.gloss)
    if sense.number:
        add_element(element, "note", article_sense.frequency_label, type="frequency")
    for language, equivalents in article_sense.equivalents.items():
        for equivalent in equivalents:
            subtype = "" if equivalent.chosen else SUGGESTED_LABEL
            citation = add_element(
                element, "cit", type="translationEquivalent", subtype=subtype, xml_lang=language
            )
            add_element(add_element(citation, "form"), "orth", equivalent.lemma)
    for pattern, _ in article_sense.patterns:
        add_element(add_element(element, "gramGrp"), "gram", pattern, type="collocate")
    for example in article_sense.cited_examples:
        _fill_example(add_element(element, "cit", type="example"), example)
    for note in article_sense.notes:
        add_element(element, "note", note)
    for subsense in article_sense.subsenses:
        _add_sense(element, article, subsense)


def _fill_example(citation: Element, example: Example) -> None:
    add_highlighted_text(add_element(citation, "quote"), example.quote, "ref", type="oRef")
    if example.reference:
        add_element(citation, "bibl", example.reference)
    for label in example.labels:
        add_element(citation, "usg", label, type="hint")
    if example.note:
        add_element(citation, "note", example.note)
    if example.original:
        add_element(citation, "note", example.original, type="original")
    for language, quote in example.translations.items():
        add_highlighted_text(
            add_element(add_element(citation, "cit", type="translation", xml_lang=language), "quote"),
            quote,
            "hi",
        )
