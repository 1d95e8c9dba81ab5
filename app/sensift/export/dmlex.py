"""DMLex 1.0, in XML. The model is flat: relations link subsenses and subentries to their parents."""

from collections import Counter
from typing import IO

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
    sanitize_xml_text,
    write_xml,
)
from sensift.formats.xml_stream import Element

NAMESPACE = "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"
# The type of a relation, and the role and type of its two members.
RELATIONS = {
    "subsensing": (("supersense", "sense"), ("subsense", "sense")),
    "subentrying": (("container", "entry"), ("subentry", "entry")),
}


def write(contents: ExportContents, file: IO[bytes]) -> None:
    # A resource has one headword language.
    root = create_root("root", NAMESPACE)
    resources = {
        language: _Resource(
            add_element(root, "lexicographicResource", title=contents.title, langCode=language)
        )
        for language in contents.sources
    }
    for article in contents.iter_articles():
        resources[article.language].add_article(article)
    for language, resource in resources.items():
        resource.add_declarations(contents.get_target_languages(language))
    write_xml(root[0] if len(root) == 1 else root, file)


class _Resource:
    def __init__(self, element: Element) -> None:
        self.element = element
        self.headwords: Counter[str] = Counter()
        self.signatures: dict[str, str] = {}
        self.relations: list[tuple[str, str, str]] = []

    def add_article(self, article: Article) -> None:
        self.signatures[make_xml_id(article)] = article.signature or article.headword
        self._add_entry(
            article,
            make_xml_id(article),
            article.headword,
            article.part_of_speech,
            list_exported_senses(article),
        )
        for article_sense in article.subentries:
            identifier = f"{make_xml_id(article, article_sense)}.entry"
            self._add_entry(
                article,
                identifier,
                get_citation_form(article, article_sense),
                article_sense.sense.kind,
                [article_sense],
            )
            self.relations.append(("subentrying", make_xml_id(article), identifier))

    def _add_entry(
        self, article: Article, identifier: str, form: str, tag: str, senses: list[ArticleSense]
    ) -> None:
        self.headwords[form] += 1
        homograph = self.headwords[form] if self.headwords[form] > 1 else ""
        entry = add_element(self.element, "entry", id=identifier, homographNumber=homograph)
        add_element(entry, "headword", form)
        if tag:
            add_element(entry, "partOfSpeech", tag=tag)
        indicators = {""}
        for parent in senses:
            self.relations += [
                ("subsensing", make_xml_id(article, parent), make_xml_id(article, subsense))
                for subsense in parent.subsenses
            ]
            for article_sense in (parent, *parent.subsenses):
                element = add_element(entry, "sense", id=make_xml_id(article, article_sense))
                if article_sense.sense.kind == "sense" and (
                    name := sanitize_xml_text(article_sense.sense.name)
                ):
                    while name in indicators:  # indicators must be unique within an entry
                        name += f" ({article_sense.sense.number})"
                    indicators.add(name)
                    add_element(element, "indicator", name)
                _add_sense(element, article_sense, make_xml_id(article))

    def add_declarations(self, targets: list[str]) -> None:
        for language in targets:
            add_element(self.element, "translationLanguage", langCode=language)
        for tag, signature in self.signatures.items():
            add_element(add_element(self.element, "sourceIdentityTag", tag=tag), "description", signature)
        for kind, *members in self.relations:
            relation = add_element(self.element, "relation", type=kind)
            for member, (role, _) in zip(members, RELATIONS[kind], strict=True):
                add_element(relation, "member", ref=member, role=role)
        for kind in sorted({kind for kind, *_ in self.relations}):
            relation_type = add_element(self.element, "relationType", type=kind)
            for (role, member), hint in zip(RELATIONS[kind], ("navigate", "embed"), strict=True):
                add_element(relation_type, "memberType", role=role, type=member, min=1, max=1, hint=hint)


def _add_sense(element: Element, article_sense: ArticleSense, source: str) -> None:
    if article_sense.sense.label:
        add_element(element, "label", tag=article_sense.sense.label)
    # DMLex has no notes or patterns, so they are written as definitions with another `definitionType`.
    texts = dict.fromkeys(map(sanitize_xml_text, article_sense.notes), "note")
    texts |= dict.fromkeys((sanitize_xml_text(pattern) for pattern, _ in article_sense.patterns), "pattern")
    texts |= {article_sense.frequency_label: "frequency"} if article_sense.sense.number else {}
    gloss = {sanitize_xml_text(article_sense.sense.gloss): ""}
    for text, kind in (gloss | texts | gloss).items():
        if text:
            add_element(add_element(element, "definition", definitionType=kind), "text", text)
    # Example texts must be unique within a sense.
    duplicates: dict[str, list[Example]] = {}
    for example in article_sense.cited_examples:
        duplicates.setdefault(sanitize_xml_text(example.quote.text), []).append(example)
    for text, examples in duplicates.items():
        if text:
            _add_example(element, examples, source)
    for language, equivalents in article_sense.equivalents.items():
        chosen = {sanitize_xml_text(equivalent.lemma) for equivalent in equivalents if equivalent.chosen}
        for lemma in dict.fromkeys(sanitize_xml_text(equivalent.lemma) for equivalent in equivalents):
            translation = add_element(element, "headwordTranslation", langCode=language)
            add_element(translation, "text", lemma)
            if lemma not in chosen:
                add_element(translation, "label", tag=SUGGESTED_LABEL)


def _add_example(sense: Element, duplicates: list[Example], source: str) -> None:
    elaboration = "; ".join(
        part
        for duplicate in duplicates
        for part in (
            duplicate.reference,
            duplicate.note and f"note: {duplicate.note}",
            duplicate.original and f"in full: {duplicate.original}",
        )
        if part
    )
    element = add_element(
        sense, "example", sourceIdentity=source if duplicates[0].use else "", sourceElaboration=elaboration
    )
    add_highlighted_text(add_element(element, "text"), duplicates[0].quote, "headwordMarker")
    for label in dict.fromkeys(
        sanitize_xml_text(label) for duplicate in duplicates for label in duplicate.labels
    ):
        add_element(element, "label", tag=label)
    for language, quote in duplicates[0].translations.items():
        add_highlighted_text(
            add_element(add_element(element, "exampleTranslation", langCode=language), "text"),
            quote,
            "headwordMarker",
        )
