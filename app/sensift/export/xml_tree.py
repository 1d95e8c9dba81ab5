"""Element builders that accept any text, and stable identifiers, shared by the XML writers."""

import re
from collections.abc import Iterator, Sequence
from typing import IO
from uuid import UUID

from lxml import etree

from sensift.dictionary.article import Article, ArticleSense, Quote
from sensift.dictionary.model import format_xml_id, make_export_uuid
from sensift.formats.xml_stream import Element

INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
XML_NAMESPACE = "{http://www.w3.org/XML/1998/namespace}"
SUGGESTED_LABEL = "suggested"  # marks an equivalent that the user has not chosen


def sanitize_xml_text(text: str) -> str:
    """Replace each character that XML forbids, even escaped, with a space, which preserves offsets."""
    return INVALID_XML_CHARACTERS.sub(" ", text)


def create_root(name: str, namespace: str = "", **attributes: str) -> Element:
    tag, namespace_map = (f"{{{namespace}}}{name}", {None: namespace}) if namespace else (name, None)
    return etree.Element(tag, attributes, namespace_map)


def add_element(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """Append a child in the namespace of `parent`. Empty attributes are omitted; `xml_id` means `xml:id`."""
    xml_attributes = {
        name.replace("xml_", XML_NAMESPACE): sanitize_xml_text(str(value))
        for name, value in attributes.items()
        if value != ""
    }
    element = etree.SubElement(parent, "".join(parent.tag.rpartition("}")[:2]) + tag, xml_attributes)
    element.text = text and sanitize_xml_text(text)
    return element


def split_at_spans(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[str]:
    """Split `text` into runs that are alternately outside and inside `spans`, starting outside."""
    offset = 0
    for start, end in spans:
        if start >= offset:
            yield from (text[offset:start], text[start:end])
            offset = end
    yield text[offset:]


def add_highlighted_text(element: Element, quote: Quote, tag: str, **attributes: str) -> Element:
    """Set the content of `element` to `quote`, with each of its spans wrapped in a `tag` element."""
    parts = split_at_spans(sanitize_xml_text(quote.text), quote.spans)
    element.text = next(parts)
    for highlighted in parts:
        add_element(element, tag, highlighted, **attributes).tail = next(parts)
    return element


def make_uuid(article: Article, article_sense: ArticleSense | None = None) -> UUID:
    """Return a UUID that is stable across exports, so that a re-import updates the earlier records."""
    return make_export_uuid(
        article.language,
        article.headword,
        article_sense.sense.key if article_sense else article.homograph_key,
    )


def make_xml_id(article: Article, article_sense: ArticleSense | None = None) -> str:
    return format_xml_id(make_uuid(article, article_sense), is_sense=article_sense is not None)


def get_citation_form(article: Article, subentry: ArticleSense) -> str:
    return sanitize_xml_text(subentry.sense.name).strip() or f"{article.headword} {subentry.sense.number}"


def list_exported_senses(article: Article) -> list[ArticleSense]:
    """Return the senses, plus one for the unsorted uses: the XML formats allow no example outside a sense."""
    return article.senses + [article.unsorted] * bool(article.unsorted.flagged or article.unsorted.notes)


def write_xml(root: Element, file: IO[bytes]) -> None:
    file.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))
