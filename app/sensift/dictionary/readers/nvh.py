"""NVH (name-value hierarchy), Lexonomy's text format, as an element tree in the shape of its XML."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from sensift.errors import InputError
from sensift.formats.text_files import normalize_line
from sensift.formats.xml_stream import Element

MAX_DEPTH = 50
LINE_PATTERN = re.compile(r"([ \t]*)([^\s:][^:]*):(.*)", re.DOTALL)
XML_NAME_PATTERN = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
LINE_ATTRIBUTE = "line"  # the index of the line that an element was read from


def _is_node_line(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def _normalize_value(value: str) -> str:
    return normalize_line(re.sub("[\ufffe\uffff]", " ", value))


def is_nvh(lines: Sequence[str]) -> bool:
    """Return whether `lines` start with the node `entry`, as Lexonomy's downloads do."""
    return next(filter(_is_node_line, lines), "").startswith("entry:")


def parse_nvh(lines: Sequence[str], file_name: str) -> Element:
    """Return a root with an `entry` element for each top-level node. A value is its element's text."""
    root = etree.Element("dictionary")
    ancestors = [(-1, root)]  # with the width of their indentation
    for index, line in enumerate(lines):
        if not _is_node_line(line):
            continue
        if not (match := LINE_PATTERN.fullmatch(line)):
            raise InputError(f"{file_name}, line {index + 1}: an NVH line has the form “name: value”.")
        indentation, name, value = match.groups()
        while ancestors[-1][0] >= len(indentation):
            ancestors.pop()
        if len(ancestors) > MAX_DEPTH:
            raise InputError(f"{file_name}, line {index + 1}: nested deeper than {MAX_DEPTH} levels.")
        tag = name.strip() if XML_NAME_PATTERN.fullmatch(name.strip()) else "node"
        element = etree.SubElement(ancestors[-1][1], tag if len(ancestors) > 1 else "entry")
        element.set(LINE_ATTRIBUTE, str(index))
        element.text = _normalize_value(value)
        ancestors.append((len(indentation), element))
    return root


def format_nvh(root: Element, source_lines: Sequence[str] = ()) -> Iterator[str]:
    """Yield the lines of the children of `root`.

    Unchanged nodes that `parse_nvh` read from `source_lines` are copied, with the comments before them.
    """
    indentations = (line[: len(line) - len(line.lstrip())] for line in filter(_is_node_line, source_lines))
    step = next(filter(None, indentations), "  ")
    entry_name = next(filter(_is_node_line, source_lines), "entry:").partition(":")[0].strip()

    def iter_comments(end: int) -> Iterator[str]:
        start = end
        while start and not _is_node_line(source_lines[start - 1]):
            start -= 1
        yield from source_lines[start:end]

    def iter_lines(parent: Element, default_indentation: str) -> Iterator[str]:
        indices = [int(index) for child in parent if (index := child.get(LINE_ATTRIBUTE))]
        first_line = source_lines[indices[0]] if indices else default_indentation
        indentation = first_line[: len(first_line) - len(first_line.lstrip())]
        for element in parent:
            value = _normalize_value(element.text or "")
            if index := element.get(LINE_ATTRIBUTE):
                yield from iter_comments(int(index))
                prefix, _, old_value = source_lines[int(index)].partition(":")
                yield f"{prefix}:{old_value if _normalize_value(old_value) == value else f' {value}'}"
            else:
                yield f"{indentation}{entry_name if parent is root else element.tag}: {value}".rstrip()
            yield from iter_lines(element, indentation + step)

    yield from iter_lines(root, "")
    yield from iter_comments(len(source_lines))
