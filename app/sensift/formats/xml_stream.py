"""XML as a stream of elements. Nothing is fetched, and no external entity is expanded."""

import re
from collections.abc import Collection, Iterator
from typing import IO, Any, cast

from lxml import etree

from sensift.errors import InputError
from sensift.formats.input_file import InputFile
from sensift.formats.text_files import check_unpacked_size, open_bytes
from sensift.formats.xml_controls import ControlCharacterFilter

Element = Any  # lxml has no annotations

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
PROLOG_PATTERN = re.compile(r"<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(\[.*?\]\s*)?>", re.DOTALL)
WHITESPACE_PATTERN = re.compile(r"[ \t\r\n]+")
PLACEHOLDER_MARKER = "\0"  # stands for a placeholder, which may have been a line break or a picture
INTERWORD_PLACEHOLDER_PATTERN = re.compile(r"(?<=[\w.,:;!?])\0+(?=\w)")


def get_root_name(file: InputFile) -> str:
    match = re.match(r"\s*<(?:\w+:)?(\w+)", PROLOG_PATTERN.sub("", file.head_markup))
    return match[1] if match else ""


def get_local_name(element: Element) -> str:
    tag: str = element.tag
    return tag.rpartition("}")[2]


def iter_elements(file: InputFile, *names: str, replace_controls: bool = False) -> Iterator[Element]:
    """Yield the elements with local names `names`. Each is cleared when the iterator advances.

    Without `replace_controls`, a control character is a syntax error.
    """
    with open_bytes(file.path, file.name) as content:
        stream = cast(IO[bytes], ControlCharacterFilter(content, file)) if replace_controls else content
        yield from parse_elements(stream, file, *names)


def parse_elements(content: IO[bytes], file: InputFile, *names: str) -> Iterator[Element]:
    # .NET programs write UTF-8 under a declaration of UTF-16, in which these bytes could not be ASCII.
    misdeclared = re.search(rb"^[^>]*encoding=.utf-16", file.head_bytes[:100], re.IGNORECASE)
    events = etree.iterparse(
        _SizeLimitedReader(content, file),
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities="internal",
        encoding="utf-8" if misdeclared else None,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for _, element in events:
            yield element
            element.clear()
            while element is not None and (parent := element.getparent()) is not None:
                while element.getprevious() is not None:
                    del parent[0]
                element = parent
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file.name} is not well-formed XML: {error.msg}.") from error
    except UnicodeDecodeError as error:
        raise InputError(
            f"{file.name} is not well-formed XML: {error.reason} in {error.encoding}."
        ) from error


class _SizeLimitedReader:
    """Enforces the size limits on a stream, and hides its path from the parser."""

    def __init__(self, content: IO[bytes], file: InputFile) -> None:
        self.content = content
        self.file = file

    def read(self, size: int) -> bytes:
        check_unpacked_size(self.content.tell(), self.file.path, self.file.name)
        return self.content.read(size)


def extract_text(element: Element, codes: Collection[str] = (), placeholders: Collection[str] = ()) -> str:
    """Return the text of `element`, without the formatting markup in `codes` and `placeholders` children."""

    def iter_text_pieces(element: Element) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            if (name := get_local_name(child)) in placeholders:
                yield PLACEHOLDER_MARKER
            elif name not in codes:
                yield from iter_text_pieces(child)
            yield child.tail or ""

    text = remove_placeholders("".join(iter_text_pieces(element))) if len(element) else element.text or ""
    return collapse_whitespace(text)


def remove_placeholders(text: str) -> str:
    """Replace each `PLACEHOLDER_MARKER` between two words with a space, and delete the others."""
    return INTERWORD_PLACEHOLDER_PATTERN.sub(" ", text).replace(PLACEHOLDER_MARKER, "")


def collapse_whitespace(text: str) -> str:
    return WHITESPACE_PATTERN.sub(" ", text) if "  " in text or "\n" in text or "\t" in text else text
