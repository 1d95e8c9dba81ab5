"""The editing that TEI, LIFT, DMLex and Lexonomy have in common. `xml_formats` creates the new elements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar
from uuid import UUID

from lxml import etree

from sensift.dictionary.article import Example
from sensift.dictionary.model import SourceDictionary, SourceEntry, SourceSense
from sensift.dictionary.readers.xml_entries import XmlEntryReader
from sensift.dictionary.readers.xml_fields import (
    ENTRY_TAGS,
    SENSE_TAGS,
    extract_content,
    extract_own_text,
    find_children,
    find_text_elements,
    get_language_tag,
    get_role,
    is_inline_markup,
)
from sensift.export.write_back.editor import TextField
from sensift.export.write_back.tree_edits import move_new_child, remove_element, sort_siblings
from sensift.export.xml_tree import add_element, sanitize_xml_text
from sensift.formats.xml_stream import Element, get_local_name

TEXT_FIELDS: tuple[TextField, ...] = ("indicator", "definition", "label")


class XmlEditor(ABC):
    # The order of a sense's children, by role or else by tag. Other children are not moved past.
    CHILD_ORDER: ClassVar[tuple[str, ...]]
    CONTAINER_TAG: ClassVar[str]  # of the root that a file with a lone entry gets for a second one

    def __init__(self, dictionary: SourceDictionary, reader: XmlEntryReader) -> None:
        self.dictionary = dictionary
        self.root = reader.root
        self.entry_elements = reader.entry_elements
        self.sense_elements = {
            sense.key: reader.sense_elements[id(sense)]
            for entry in dictionary.entries
            for sense in entry.list_all_senses()
        }
        last_entry = next(reversed(self.entry_elements.values()))
        self._last_entry = [last_entry, *last_entry.iterancestors(*(f"{{*}}{tag}" for tag in ENTRY_TAGS))][-1]

    @abstractmethod
    def fill_entry(self, element: Element, entry: SourceEntry, uuid: UUID) -> None:
        """Write the id and the headword of a new entry."""

    @abstractmethod
    def create_sense(self, entry: Element, parent: Element | None, uuid: UUID) -> Element:
        """Insert an empty sense into `entry`, as a subsense of `parent` if that is not None."""

    @abstractmethod
    def create_field(self, sense: Element, role: str, text: str, language: str = "") -> Element:
        """Append an indicator, definition, label or equivalent. `language` is that of an equivalent."""

    @abstractmethod
    def create_example(self, sense: Element, example: Example) -> Element:
        """Append `example` with its reference and translations, as far as the format has them."""

    def create_expression_entry(self, entry: Element, expression: SourceSense, uuid: UUID) -> Element:
        """Insert the entry that will hold `expression`, which belongs to `entry`."""
        return self._append_entry(SourceEntry(expression.citation_form), uuid)

    def add_entry(self, entry: SourceEntry, uuid: UUID) -> None:
        self.entry_elements[entry] = self._append_entry(entry, uuid)

    def _append_entry(self, entry: SourceEntry, uuid: UUID) -> Element:
        if self._last_entry is self.root:
            namespace = "".join(self.root.tag.rpartition("}")[:2])
            self.root = etree.Element(namespace + self.CONTAINER_TAG, nsmap=self.root.nsmap)
            self.root.append(self._last_entry)
        self._last_entry = self.insert_child(self._last_entry.getparent(), "entry", self._last_entry)
        self.fill_entry(self._last_entry, entry, uuid)
        return self._last_entry

    def insert_child(self, parent: Element, tag: str, previous: Element | None = None) -> Element:
        """Insert an empty element after `previous`, by default after the last child with its tag, or last."""
        if previous is None:
            previous = next(reversed(find_children(parent, tag) or list(parent)), None)
        element = add_element(parent, tag)
        move_new_child(element, previous)
        return element

    def insert_numbered_child(self, parent: Element, tag: str, attribute: str) -> Element:
        """Insert an element, and continue the numbering in the `attribute` of its siblings, if any."""
        values = [sibling.get(attribute, "") for sibling in find_children(parent, tag)]
        numbers = [int(value) for value in values if value.isdecimal()]
        element = self.insert_child(parent, tag)
        if numbers:
            element.set(attribute, str(max(numbers) + 1))
        return element

    def add_sense(self, entry: SourceEntry, sense: SourceSense, parent_key: str, uuid: UUID) -> None:
        container = self.entry_elements[entry]
        parent = self.sense_elements[parent_key][-1] if parent_key else None
        if sense.citation_form:
            container = self.create_expression_entry(container, sense, uuid)
            parent = None
        elif parent is not None:
            container = next(parent.iterancestors(*(f"{{*}}{tag}" for tag in ENTRY_TAGS)), container)
            parent = parent if get_local_name(parent) in SENSE_TAGS else None
        self.sense_elements[sense.key] = [self.create_sense(container, parent, uuid)]
        for field, text in zip(TEXT_FIELDS, (sense.indicator, sense.definition, sense.label), strict=True):
            if text:
                self.set_text(sense.key, field, text)

    def remove_sense(self, key: str) -> None:
        elements = self.sense_elements.pop(key)
        descendants = set(elements[0].iter())
        has_other_senses = any(others[-1] in descendants for others in self.sense_elements.values())
        if has_other_senses or elements[0] in self.entry_elements.values():
            for child in [child for element in elements for child in find_children(element)]:
                if get_role(child) not in ("", "expression"):
                    remove_element(child)
        else:
            remove_element(elements[0])

    def order_senses(self, keys: Sequence[str]) -> bool:
        elements = dict.fromkeys(self.sense_elements[key][0] for key in keys)
        return sort_siblings([element for element in elements if element not in self.entry_elements.values()])

    def find_fields(self, key: str, role: str) -> list[Element]:
        return [
            child
            for element in self.sense_elements[key]
            for child in find_children(element)
            if get_role(child) == role
        ]

    def insert_field(self, key: str, role: str, text: str, language: str = "") -> Element:
        element = self.create_field(self.sense_elements[key][-1], role, text, language)
        self._move_by_order(element)
        return element

    def _move_by_order(self, element: Element) -> None:
        earlier_kinds = self.CHILD_ORDER[: self.CHILD_ORDER.index(get_role(element)) + 1]
        earlier_siblings = (
            sibling
            for sibling in element.itersiblings("{*}*", preceding=True)
            if get_role(sibling) in earlier_kinds or get_local_name(sibling) in earlier_kinds
        )
        move_new_child(element, next(earlier_siblings, None))

    def set_element_text(self, element: Element, text: str) -> None:
        """Replace the text and inline markup of `element`, and keep its other children."""
        for child in find_children(element):
            if is_inline_markup(child, self.dictionary.format):
                element.remove(child)
        old_text = element.text or ""
        element.text = sanitize_xml_text(text) + (old_text[len(old_text.rstrip()) :] if len(element) else "")

    def set_text(self, key: str, field: TextField, text: str) -> None:
        elements = self.find_fields(key, field)
        if field == "label":  # each label keeps its own element, whose type may be significant
            labels = {extract_content(element, self.dictionary.format): element for element in elements}
            for label in dict.fromkeys(filter(None, text.split(", "))):
                if labels.pop(label, None) is None:
                    self.insert_field(key, field, label)
            elements = list(labels.values())
        elif text and elements:
            self.set_element_text(find_text_elements(elements.pop(0))[0], text)
        elif text:
            self.insert_field(key, field, text)
        for element in elements:
            remove_element(element)

    def replace_citation_form(self, key: str, old_form: str, new_form: str) -> None:
        sense = self.sense_elements[key][-1]
        for element in (sense, *sense.iterancestors()):
            forms = find_children(element, "citation", "lexical-unit", "headword", "form", "orth", "quote")
            for holder in (*(holder for form in forms for holder in find_text_elements(form)), element):
                if extract_own_text(holder, self.dictionary.format) == old_form:
                    self.set_element_text(holder, new_form)
                    return

    def find_equivalent_holders(self, key: str, language: str) -> list[tuple[Element, Element]]:
        """Return `(field, holder)` for each element that holds the text of an equivalent in `language`."""
        return [
            (field, holder)
            for field in self.find_fields(key, "equivalent")
            for holder in find_text_elements(field)
            if get_language_tag(holder, field) == self.dictionary.target_tags[language]
        ]

    def set_equivalents(self, key: str, language: str, texts: Sequence[str]) -> None:
        element_by_text = {}
        for field, holder in self.find_equivalent_holders(key, language):
            text = extract_own_text(holder, self.dictionary.format)
            element = holder if len(find_text_elements(field)) > 1 else field
            if text in texts:
                element_by_text[text] = element
            elif text:
                remove_element(element)
        for text in texts:
            if text not in element_by_text:
                tag = self.dictionary.target_tags[language]
                element_by_text[text] = self.insert_field(key, "equivalent", text, tag)
        sort_siblings([element_by_text[text] for text in texts])

    def add_example(self, key: str, example: Example) -> None:
        self._move_by_order(self.create_example(self.sense_elements[key][-1], example))

    def list_translations(self, example: Example) -> list[tuple[str, str]]:
        """Return `(file_tag, text)` for the translations of `example` in the dictionary's languages."""
        return [
            (file_tag, example.translations[language].text)
            for language, file_tag in self.dictionary.target_tags.items()
            if language in example.translations
        ]

    def mark_modified(self, entry: SourceEntry, time: str) -> None:  # noqa: B027
        """Do nothing: only LIFT has modification times."""

    def serialize(self) -> bytes:
        tree = self.root.getroottree()
        content: bytes = etree.tostring(tree, encoding="UTF-8", xml_declaration=True)
        return content + b"\n"
