"""The new elements of each XML format and of NVH. They follow the conventions of the file being edited."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from uuid import UUID

from sensift.dictionary.article import Example
from sensift.dictionary.model import (
    SourceDictionary,
    SourceEntry,
    SourceSense,
    format_xml_id,
    make_sense_guid,
)
from sensift.dictionary.readers.nvh import format_nvh
from sensift.dictionary.readers.xml_entries import XmlEntryReader
from sensift.dictionary.readers.xml_fields import XML_ID, extract_own_text, find_children
from sensift.export.write_back.editor import SourceText, TextField
from sensift.export.write_back.tree_edits import remove_element
from sensift.export.write_back.xml_editor import XmlEditor
from sensift.export.xml_tree import add_element
from sensift.formats.xml_stream import XML_LANG, Element, get_local_name


class TeiEditor(XmlEditor):
    """TEI Lex-0, or plain TEI P5 as FreeDict writes it."""

    CHILD_ORDER = ("form", "quote", "gramGrp", "label", "indicator", "definition", "equivalent", "example")
    CONTAINER_TAG = "div"

    @cached_property
    def is_lex0(self) -> bool:
        return any(
            self.root.find(path) is not None
            for path in (".//{*}cit[@type='translationEquivalent']", f".//{{*}}sense[@{XML_ID}]")
        )

    @cached_property
    def _translation_type(self) -> str:
        types = (citation.get("type", "") for citation in self.root.iter("{*}cit"))
        default_type = "translationEquivalent" if self.is_lex0 else "trans"
        is_translation = {"trans", "translationEquivalent", *(() if self.is_lex0 else ("translation",))}
        return next((name for name in types if name in is_translation), default_type)

    @cached_property
    def _has_usage_indicators(self) -> bool:
        return self.root.find(".//{*}usg[@type='indicator']") is not None

    def fill_entry(self, element: Element, entry: SourceEntry, uuid: UUID) -> None:
        form = self.insert_child(element, "form")
        add_element(form, "orth", entry.headword)
        if self.is_lex0:
            element.set(XML_ID, format_xml_id(uuid, is_sense=False))
            element.set(XML_LANG, self.dictionary.language)
            element.set("type", "mainEntry")
            form.set("type", "lemma")

    def create_expression_entry(self, entry: Element, expression: SourceSense, uuid: UUID) -> Element:
        element = self.insert_child(entry, "entry" if self.is_lex0 else "re")
        self.fill_entry(element, SourceEntry(expression.citation_form), uuid)
        element.set("type", "relatedEntry")
        return element

    def create_sense(self, entry: Element, parent: Element | None, uuid: UUID) -> Element:
        element = self.insert_numbered_child(entry if parent is None else parent, "sense", "n")
        if self.is_lex0:
            element.set(XML_ID, format_xml_id(uuid, is_sense=True))
        return element

    def create_field(self, sense: Element, role: str, text: str, language: str = "") -> Element:
        if role == "equivalent":
            citation = add_element(sense, "cit", type=self._translation_type, xml_lang=language)
            if self._translation_type == "translationEquivalent":
                add_element(add_element(citation, "form"), "orth", text)
            else:
                add_element(citation, "quote", text)
            return citation
        if role == "label" or (role == "indicator" and self._has_usage_indicators):
            return add_element(sense, "usg", text, type="hint" if role == "label" else role)
        return add_element(sense, "def" if role == "definition" else "gloss", text)

    def create_example(self, sense: Element, example: Example) -> Element:
        citation = add_element(sense, "cit", type="example")
        add_element(citation, "quote", example.quote.text)
        if example.reference:
            add_element(citation, "bibl", example.reference)
        translation_type = self._translation_type.removesuffix("Equivalent")
        for tag, text in self.list_translations(example):
            add_element(add_element(citation, "cit", type=translation_type, xml_lang=tag), "quote", text)
        return citation


class LiftEditor(XmlEditor):
    CHILD_ORDER = ("grammatical-info", "equivalent", "definition", "indicator", "label", "example")
    CONTAINER_TAG = "lift"

    def __init__(
        self, dictionary: SourceDictionary, reader: XmlEntryReader, detect_language: Callable[[str], str]
    ) -> None:
        """`detect_language(text)` returns the corpus's tag for the language of a definition or indicator."""
        super().__init__(dictionary, reader)
        form = self.root.find("entry/lexical-unit/form[@lang]")
        self._headword_tag = dictionary.language if form is None else form.get("lang")
        self._detect_language = detect_language

    def _add_form(self, parent: Element, tag: str, text: str) -> None:
        add_element(add_element(parent, "form", lang=tag), "text", text)

    def fill_entry(self, element: Element, entry: SourceEntry, uuid: UUID) -> None:
        element.set("id", format_xml_id(uuid, is_sense=False))
        element.set("guid", str(uuid))
        self._add_form(self.insert_child(element, "lexical-unit"), self._headword_tag, entry.headword)

    def create_expression_entry(self, entry: Element, expression: SourceSense, uuid: UUID) -> Element:
        element = super().create_expression_entry(entry, expression, uuid)
        if entry_id := entry.get("id"):
            relation = self.insert_child(element, "relation")
            relation.attrib.update({"type": "_component-lexeme", "ref": entry_id})
            add_element(relation, "trait", name="is-primary", value="true")
            add_element(relation, "trait", name="complex-form-type", value=expression.kind.title())
        return element

    def create_sense(self, entry: Element, parent: Element | None, uuid: UUID) -> Element:
        container, tag = (entry, "sense") if parent is None else (parent, "subsense")
        element = self.insert_numbered_child(container, tag, "order")
        element.set("id", str(make_sense_guid(uuid)))
        return element

    def create_field(self, sense: Element, role: str, text: str, language: str = "") -> Element:
        if role == "label":
            return add_element(sense, "trait", name="usage-type", value=text)
        if role == "equivalent":
            element = add_element(sense, "gloss", lang=language)
            add_element(element, "text", text)
            return element
        element = (
            add_element(sense, "field", type="name") if role == "indicator" else add_element(sense, role)
        )
        language = self._detect_language(text)
        file_tags = self.dictionary.target_tags | {self.dictionary.language: self._headword_tag}
        self._add_form(element, file_tags.get(language, language), text)
        return element

    def set_equivalents(self, key: str, language: str, texts: Sequence[str]) -> None:
        """FieldWorks has one gloss per language."""
        holders = self.find_equivalent_holders(key, language)
        if texts and holders:
            self.set_element_text(holders.pop(0)[1], "; ".join(texts))
        elif texts:
            self.insert_field(key, "equivalent", "; ".join(texts), self.dictionary.target_tags[language])
        for field, _ in holders:
            remove_element(field)

    def create_example(self, sense: Element, example: Example) -> Element:
        element = add_element(sense, "example", source=example.reference)
        self._add_form(element, self._headword_tag, example.quote.text)
        if translations := self.list_translations(example):
            translation = add_element(element, "translation", type="Free translation")
            for tag, text in translations:
                self._add_form(translation, tag, text)
        return element

    def mark_modified(self, entry: SourceEntry, time: str) -> None:
        """FieldWorks can skip an imported entry whose `dateModified` is unchanged."""
        self.entry_elements[entry].set("dateModified", time.replace("+00:00", "Z"))


class DmlexEditor(XmlEditor):
    CHILD_ORDER = ("indicator", "label", "definition", "example", "headwordExplanation", "equivalent")
    CONTAINER_TAG = "root"

    def fill_entry(self, element: Element, entry: SourceEntry, uuid: UUID) -> None:
        element.set("id", format_xml_id(uuid, is_sense=False))
        if get_local_name(element.getparent()) == "root":
            element.set("langCode", self.dictionary.language)
        self.set_element_text(self.insert_child(element, "headword"), entry.headword)

    def _add_relation(self, type_name: str, members: dict[str, Element]) -> None:
        """Relate `members`, by role. The last one is new, and the first gets an id if it has none."""
        first, last = members.values()
        resource = next(last.iterancestors("{*}lexicographicResource"), None)
        if resource is None:
            return
        first.set("id", first.get("id") or f"{last.get('id')}.parent")
        later_tags = ("relationType", "etymonLanguage", "etymonType")
        earlier = [child for child in find_children(resource) if get_local_name(child) not in later_tags]
        relation = self.insert_child(resource, "relation", earlier[-1])
        relation.set("type", type_name)
        for role, member in members.items():
            add_element(relation, "member", ref=member.get("id"), role=role)

    def create_expression_entry(self, entry: Element, expression: SourceSense, uuid: UUID) -> Element:
        element = super().create_expression_entry(entry, expression, uuid)
        self._add_relation("subentrying", {"container": entry, "subentry": element})
        return element

    def create_sense(self, entry: Element, parent: Element | None, uuid: UUID) -> Element:
        earlier = [child for child in find_children(entry) if get_local_name(child) != "etymology"]
        element = self.insert_child(entry, "sense", earlier[-1])
        element.set("id", format_xml_id(uuid, is_sense=True))
        if parent is not None:
            self._add_relation("subsensing", {"supersense": parent, "subsense": element})
        return element

    def remove_sense(self, key: str) -> None:
        sense_id = self.sense_elements[key][-1].get("id")
        super().remove_sense(key)
        for member in list(self.root.iter("{*}member")):
            if sense_id and member.get("ref") == sense_id:
                relation = member.getparent()
                remove_element(member if len(find_children(relation, "member")) > 2 else relation)

    def create_field(self, sense: Element, role: str, text: str, language: str = "") -> Element:
        if role == "label":
            return add_element(sense, "label", tag=text)
        if role == "indicator":
            return add_element(sense, "indicator", text)
        element = add_element(
            sense, "headwordTranslation" if role == "equivalent" else role, langCode=language
        )
        add_element(element, "text", text)
        return element

    def create_example(self, sense: Element, example: Example) -> Element:
        element = add_element(sense, "example", sourceElaboration=example.reference)
        add_element(element, "text", example.quote.text)
        for tag, text in self.list_translations(example):
            add_element(add_element(element, "exampleTranslation", langCode=tag), "text", text)
        return element


class LexonomyEditor(XmlEditor):
    """Lexonomy refuses a node that a dictionary's structure lacks, so other fields go in a sense's text."""

    CHILD_ORDER = ("indicator", "label", "definition", "equivalent", "example")
    CONTAINER_TAG = "dictionary"

    @cached_property
    def _tags(self) -> set[str]:
        return {get_local_name(element) for element in self.root.iter("{*}*")}

    def fill_entry(self, element: Element, entry: SourceEntry, uuid: UUID) -> None:
        holder = self.insert_child(element, "headword") if "headword" in self._tags else element
        self.set_element_text(holder, entry.headword)

    def add_sense(self, entry: SourceEntry, sense: SourceSense, parent_key: str, uuid: UUID) -> None:
        if "definition" in self._tags and "translation" not in self._tags and not sense.definition:
            # The monolingual structure requires a definition.
            sense = replace(sense, indicator="", definition=sense.indicator or sense.citation_form or "?")
        super().add_sense(entry, sense, parent_key, uuid)

    def create_sense(self, entry: Element, parent: Element | None, uuid: UUID) -> Element:
        return self.insert_child(entry, "sense")

    def set_text(self, key: str, field: TextField, text: str) -> None:
        sense = self.sense_elements[key][-1]
        if field in self._tags or self.find_fields(key, field) or get_local_name(sense) == "entry":
            super().set_text(key, field, text)
        elif field == "indicator":
            sense.attrib.pop("name", None)
            self.set_element_text(sense, text)
        elif text and text not in (old_text := extract_own_text(sense, self.dictionary.format)):
            parts = (f"({text})", old_text) if field == "label" else (old_text and f"{old_text}:", text)
            self.set_element_text(sense, " ".join(filter(None, parts)))

    def create_field(self, sense: Element, role: str, text: str, language: str = "") -> Element:
        return add_element(sense, "translation" if role == "equivalent" else role, text, lang=language)

    def create_example(self, sense: Element, example: Example) -> Element:
        if "target" not in self._tags:
            return add_element(sense, "example", example.quote.text)
        element = add_element(sense, "example")
        add_element(element, "source", example.quote.text)
        for tag, text in self.list_translations(example):
            add_element(element, "target", text, lang=tag)
        return element


class NvhEditor(LexonomyEditor):
    def __init__(self, dictionary: SourceDictionary, reader: XmlEntryReader, source_text: SourceText) -> None:
        super().__init__(dictionary, reader)
        self._source_text = source_text

    def serialize(self) -> bytes:
        return self._source_text.encode_lines(list(format_nvh(self.root, self._source_text.lines)))
