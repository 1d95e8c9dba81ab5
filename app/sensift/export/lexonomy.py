"""Lexonomy XML, in the structure of its basic bilingual or monolingual template.

Lexonomy refuses a file with any other node, and turns each attribute into a node. So there are no attributes,
and a value is the text of its element.
"""

from collections.abc import Iterable
from typing import IO

from lxml import etree

from sensift.dictionary.article import ArticleSense, Example
from sensift.export.contents import ExportContents
from sensift.export.xml_tree import (
    SUGGESTED_LABEL,
    add_element,
    create_root,
    get_citation_form,
    list_exported_senses,
)
from sensift.formats.xml_stream import Element

PARTS_OF_SPEECH = ("noun", "verb")  # the values that the templates allow
MISSING_DEFINITION = "?"  # the monolingual template requires a definition


def write(contents: ExportContents, file: IO[bytes]) -> None:
    root = build_tree(contents)
    root.text = "\n"
    for entry in root:
        entry.tail = "\n"
    file.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n")


def build_tree(contents: ExportContents) -> Element:
    """Return the entries. The template has one target language: the first requested one, or English."""
    root = create_root("dictionary")
    for article in contents.iter_articles():
        language = next(iter(contents.rank_target_languages(article.language)), "")
        entry = _add_node(root, "entry", article.headword)
        if article.part_of_speech.lower() in PARTS_OF_SPEECH:
            _add_node(entry, "pos", article.part_of_speech.lower())
        for article_sense in list_exported_senses(article):
            _add_sense(entry, article_sense, language)
        for article_sense in article.subentries:
            _add_sense(
                _add_node(root, "entry", get_citation_form(article, article_sense)), article_sense, language
            )
    return root


def _add_node(parent: Element, name: str, value: str) -> Element:
    element = add_element(parent, name, value)
    element.text = " ".join((element.text or "").split())
    return element


def _add_distinct_nodes(parent: Element, name: str, values: Iterable[str]) -> None:
    for value in dict.fromkeys(values):
        if not (element := _add_node(parent, name, value)).text:
            parent.remove(element)


def _append_remarks(text: str, remarks: Iterable[str]) -> str:
    joined_remarks = "; ".join(filter(None, remarks))
    return f"{text} [{joined_remarks}]" if joined_remarks else text


def _format_example(example: Example) -> str:
    labels = (label for label in example.labels if label != "good example")
    return _append_remarks(example.quote.text, (*labels, example.note))


def _add_sense(entry: Element, article_sense: ArticleSense, language: str) -> None:
    sense = article_sense.sense
    name = sense.name if sense.kind == "sense" else ""
    text = ": ".join(filter(None, (name, sense.gloss if language else "")))
    text = f"({sense.label}) {text}" if sense.label else text
    element = _add_node(entry, "sense", _append_remarks(text, article_sense.notes))
    if language:
        translations = (
            _append_remarks(equivalent.lemma, () if equivalent.chosen else (SUGGESTED_LABEL,))
            for equivalent in article_sense.equivalents.get(language, ())
        )
        _add_distinct_nodes(element, "translation", translations)
    else:
        definition = _add_node(element, "definition", sense.gloss or sense.name)
        definition.text = definition.text or MISSING_DEFINITION
    _add_distinct_nodes(element, "example", map(_format_example, article_sense.cited_examples))
    for subsense in article_sense.subsenses:
        _add_sense(entry, subsense, language)
