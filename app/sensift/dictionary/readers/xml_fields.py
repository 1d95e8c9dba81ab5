"""The role and text of an element in TEI, LIFT, DMLex or Lexonomy. They differ mainly in tag names."""

from collections.abc import Iterator
from typing import Literal
from unicodedata import normalize

from sensift.dictionary.model import DictionaryFormat
from sensift.formats.xml_stream import WHITESPACE_PATTERN, XML_LANG, Element, get_local_name

Role = Literal["indicator", "definition", "equivalent", "example", "label", "expression", ""]

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
ENTRY_TAGS = ("entry", "entryFree", "re")
SENSE_TAGS = ("sense", "subsense")
TEXT_WRAPPER_TAGS = ("form", "text", "orth", "quote", "q", "source", "tr")
EQUIVALENT_TAGS = ("translation", "headwordTranslation", "tr", "trans", "gloss")
EXPRESSION_TYPES = ("idiom", "colloc", "collocation", "phrase")
# The DMLex `definitionType` values under which the export writes text that is not a definition.
NON_DEFINITION_TYPES = ("note", "pattern", "frequency")
# In Lexonomy, every other child is a field of its own. In the other formats, only `ANNOTATION_TAGS` are.
LEXONOMY_INLINE_TAGS = ("h", "b", "i", "u", "em", "strong", "sub", "sup")
ANNOTATION_TAGS = ("note", "bibl", "cit", "usg", "gramGrp", "translation", "field", "trait", "annotation")
LEXONOMY_FORMATS = ("lexonomy", "nvh")


def find_children(element: Element, *names: str) -> list[Element]:
    """Return the child elements with the local names `names`, or all of them if none is given."""
    return list(element.iterchildren(*(f"{{*}}{name}" for name in names or ("*",))))


def get_role(element: Element) -> Role:
    """Return the role of a child element of a sense."""
    tag = get_local_name(element)
    type_name = element.get("type") or element.get("name") or ""
    if tag == "indicator" or (tag, type_name) in (("field", "name"), ("usg", "indicator")):
        return "indicator"
    if tag == "gloss" and "lang" not in element.attrib:  # with `lang`, it is a LIFT gloss
        return "indicator"
    if tag in ("def", "definition", "headwordExplanation") or (tag, type_name) == ("note", "def"):
        return "" if element.get("definitionType") in NON_DEFINITION_TYPES else "definition"
    if tag in EQUIVALENT_TAGS or (tag == "cit" and type_name.startswith("trans")):
        return "equivalent"
    if tag == "cit" and type_name in EXPRESSION_TYPES:
        return "expression"
    if tag in ("example", "eg", "cit"):
        return "example"
    if tag in ("usg", "lbl", "label") or (tag, type_name) == ("trait", "usage-type"):
        return "" if element.get("subtype") == "kind" else "label"
    return ""


def find_text_elements(element: Element) -> list[Element]:
    """Return the innermost elements that hold the text of `element`: several `quote`s, for example."""
    wrappers = find_children(element, *TEXT_WRAPPER_TAGS) if len(element) else []
    if not wrappers or (element.text or "").strip():
        return [element]
    return [inner for wrapper in wrappers for inner in find_text_elements(wrapper)]


def is_inline_markup(node: Element, format: DictionaryFormat) -> bool:
    """Return whether the text of `node` is part of its parent's text."""
    if not isinstance(node.tag, str):  # a comment or a processing instruction
        return False
    tag = get_local_name(node)
    return tag in LEXONOMY_INLINE_TAGS if format in LEXONOMY_FORMATS else tag not in ANNOTATION_TAGS


def extract_own_text(element: Element, format: DictionaryFormat, headword: str = "") -> str:
    """Return the text of `element` with its inline markup. An empty TEI `oRef` stands for `headword`."""

    def iter_pieces(element: Element) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            if is_inline_markup(child, format):
                is_reference = "oRef" in (get_local_name(child), child.get("type")) and not child.text
                yield from [headword] if is_reference else iter_pieces(child)
            yield child.tail or ""

    return normalize("NFC", WHITESPACE_PATTERN.sub(" ", "".join(iter_pieces(element))).strip())


def extract_content(element: Element, format: DictionaryFormat, headword: str = "") -> str:
    """Return the value of a field: its first text, or else its attribute `tag` or `value`."""
    text = extract_own_text(find_text_elements(element)[0], format, headword)
    return text or element.get("tag") or element.get("value") or ""


def get_language_tag(text_element: Element, field_element: Element) -> str:
    """Return the innermost language tag from `text_element` up to its ancestor `field_element`, or ""."""
    element = text_element
    while True:
        tag: str = element.get(XML_LANG) or element.get("lang") or element.get("langCode") or ""
        if tag or element is field_element:
            return tag
        element = element.getparent()


def split_equivalents(text: str, format: DictionaryFormat) -> list[str]:
    """Return the equivalents in one text element. FieldWorks joins those of a sense with semicolons."""
    return list(filter(None, map(str.strip, text.split(";")))) if format == "lift" else [text] * bool(text)
