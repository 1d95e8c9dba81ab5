"""LIFT 0.13, which FieldWorks and WeSay read."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import IO

from sensift.dictionary.article import Article, ArticleSense, Example, Quote
from sensift.dictionary.model import make_sense_guid
from sensift.export.contents import ExportContents
from sensift.export.xml_tree import (
    add_element,
    add_highlighted_text,
    create_root,
    get_citation_form,
    list_exported_senses,
    make_uuid,
    make_xml_id,
    write_xml,
)
from sensift.formats.xml_stream import Element

# The FieldWorks class and the description of each custom field. FieldWorks hides traits that it does not know
# and notes on examples, but shows fields.
CUSTOM_FIELDS = {
    "name": ("LexSense", "The short name of a sense"),
    "frequency": ("LexSense", "Its uses in the corpus"),
    "patterns": ("LexSense", "The words that it is used with"),
    "suggested-equivalents": ("LexSense", "The equivalents from the corpus that were not chosen"),
    "flags": ("LexExampleSentence", "The flags and tags of an example, such as rare and novel"),
    "example-note": ("LexExampleSentence", "The note on an example"),
    "original": ("LexExampleSentence", "The whole sentence of a shortened example"),
    "signature": ("LexEntry", "The corpus and the settings of the analysis"),
}

LanguageDetector = Callable[[str], str]  # returns the language tag of a text that the user wrote


def write(contents: ExportContents, file: IO[bytes]) -> None:
    root = create_root("lift", version="0.13", producer=contents.producer)
    fields = add_element(add_element(root, "header"), "fields")
    for tag, (class_name, description) in CUSTOM_FIELDS.items():
        specification = f"Class={class_name}; Type=MultiUnicode; WsSelector=kwsAnalVerns"
        texts = {"en": Quote(description, []), "qaa-x-spec": Quote(specification, [])}
        _add_quotes(add_element(fields, "field", tag=tag), texts)
    for article in contents.iter_articles():
        detect_language = partial(contents.detect_gloss_language, article.language)
        entry = add_element(root, "entry", id=make_xml_id(article), guid=make_uuid(article))
        _add_text(entry, "lexical-unit", article.language, article.headword)
        _add_text(entry, "field", "en", article.signature, type="signature")
        for order, article_sense in enumerate(list_exported_senses(article)):
            _fill_sense(add_element(entry, "sense", order=order), article, article_sense, detect_language)
        for article_sense in article.subentries:
            entry = add_element(
                root,
                "entry",
                id=f"{make_xml_id(article, article_sense)}.entry",
                guid=make_uuid(article, article_sense),
            )
            _add_text(entry, "lexical-unit", article.language, get_citation_form(article, article_sense))
            # This is how FieldWorks marks a complex form, which it shows as a subentry.
            relation = add_element(entry, "relation", type="_component-lexeme", ref=make_xml_id(article))
            add_element(relation, "trait", name="is-primary", value="true")
            add_element(relation, "trait", name="complex-form-type", value=article_sense.sense.kind.title())
            _fill_sense(add_element(entry, "sense"), article, article_sense, detect_language)
    write_xml(root, file)


def _add_text(parent: Element, name: str, language: str, text: str, **attributes: str) -> None:
    if text:
        add_element(add_element(add_element(parent, name, **attributes), "form", lang=language), "text", text)


def _add_quotes(parent: Element, quotes: Mapping[str, Quote]) -> None:
    for language, quote in quotes.items():
        add_highlighted_text(
            add_element(add_element(parent, "form", lang=language), "text"),
            quote,
            "span",
            **{"class": "Strong"},
        )


def _add_user_text(
    parent: Element, name: str, text: str, detect_language: LanguageDetector, **attributes: str
) -> None:
    if text:
        _add_text(parent, name, detect_language(text), text, **attributes)


def _add_equivalents(element: Element, article_sense: ArticleSense) -> None:
    """Write a gloss per language: the chosen equivalents, or else the suggested ones, which a field lists."""
    suggestions = {}
    for language, equivalents in article_sense.equivalents.items():
        chosen = "; ".join(equivalent.lemma for equivalent in equivalents if equivalent.chosen)
        suggested = "; ".join(equivalent.lemma for equivalent in equivalents if not equivalent.chosen)
        if chosen or suggested:
            add_element(add_element(element, "gloss", lang=language), "text", chosen or suggested)
        if suggested:
            suggestions[language] = Quote(suggested, [])
    if suggestions:
        _add_quotes(add_element(element, "field", type="suggested-equivalents"), suggestions)


def _fill_sense(
    element: Element, article: Article, article_sense: ArticleSense, detect_language: LanguageDetector
) -> None:
    sense = article_sense.sense
    # FieldWorks matches a sense only by a GUID in `id`.
    element.set("id", str(make_sense_guid(make_uuid(article, article_sense))))
    if article.part_of_speech:
        add_element(element, "grammatical-info", value=article.part_of_speech)
    if sense.label:
        add_element(element, "trait", name="usage-type", value=sense.label)
    _add_equivalents(element, article_sense)
    _add_user_text(element, "definition", sense.gloss, detect_language)
    _add_user_text(
        element, "field", sense.name if sense.kind == "sense" else "", detect_language, type="name"
    )
    _add_text(element, "field", "en", sense.number and article_sense.frequency_label, type="frequency")
    patterns = "; ".join(pattern for pattern, _ in article_sense.patterns)
    _add_text(element, "field", article.language, patterns, type="patterns")
    _add_user_text(element, "note", "\n".join(article_sense.notes), detect_language)
    for example in article_sense.cited_examples:
        _fill_example(
            add_element(element, "example", source=example.reference),
            example,
            article.language,
            detect_language,
        )
    for subsense in article_sense.subsenses:
        _fill_sense(add_element(element, "subsense"), article, subsense, detect_language)


def _fill_example(
    element: Element, example: Example, language: str, detect_language: LanguageDetector
) -> None:
    _add_quotes(element, {language: example.quote})
    if example.translations:
        _add_quotes(add_element(element, "translation", type="Free translation"), example.translations)
    _add_text(element, "field", "en", ", ".join(example.labels), type="flags")
    _add_user_text(element, "field", example.note, detect_language, type="example-note")
    _add_text(element, "field", language, example.original, type="original")
