"""TMX 1.1 to 1.4: a row for each translation unit."""

import re
from collections.abc import Iterator

from sensift.corpus.rows import Origin, ParallelRow, Segment
from sensift.errors import InputError
from sensift.formats.input_file import InputFile
from sensift.formats.xml_stream import (
    PLACEHOLDER_MARKER,
    XML_LANG,
    Element,
    collapse_whitespace,
    extract_text,
    get_root_name,
    iter_elements,
    remove_placeholders,
)

NAME = "TMX"
INLINE_CODE_ELEMENTS = {"bpt", "ept", "it", "ut"}
PLACEHOLDER_ELEMENTS = {"ph"}
# Each tool has its own names for properties: `x-document`, `Txt::Doc. No.`, `x-Author:SingleString`.
PROPERTY_PATTERN = re.compile(
    r"(?:x-|\w+::)?(?:"
    r"(?P<document>(?:source[\W_]*)?(?:doc(?:ument[eo]?)?|file)[\W_]*(?:no|nr|number|id|name|title|path)?)"
    r"|(?P<date>(?:(?:doc|document|publication)[\W_]*)?(?:date|year))"
    r"|(?P<speaker>(?:speaker|author)[\W_]*(?:name|id)?)"
    r")\.?(?::\w+)?",
    re.IGNORECASE,
)
# OmegaT writes its formatting as text: `<f0>`, `</f0>`, and `<br1/>` for a placeholder.
OMEGAT_HEADER_PATTERN = re.compile(r"<header[^>]*omegat", re.IGNORECASE)
OMEGAT_TAG_PATTERN = re.compile(r"</?[a-zA-Z]+\d+(/)?>")


def recognises(file: InputFile) -> bool:
    return get_root_name(file) == "tmx" or file.suffix == ".tmx"


def read(file: InputFile) -> Iterator[ParallelRow]:
    is_omegat = bool(OMEGAT_HEADER_PATTERN.search(file.head_markup))
    for unit in iter_elements(file, "tu", replace_controls=True):
        segments: dict[str, Segment] = {}
        metadata = {"date": (unit.get("creationdate") or _find_fallback_date(unit))[:8]}
        for child in unit:
            if child.tag.endswith("tuv"):
                if not (language := (child.get(XML_LANG) or child.get("lang") or "").lower()):
                    raise InputError(f"{file.name}, line {child.sourceline}: a <tuv> has no xml:lang.")
                if segments.get(language):
                    file.record_skipped_row(
                        "a second version in the same language", f"line {child.sourceline}"
                    )
                    continue
                for part in child:
                    if part.tag.endswith("seg"):
                        text = extract_text(part, INLINE_CODE_ELEMENTS, PLACEHOLDER_ELEMENTS)
                        segments[language] = _remove_omegat_tags(text) if is_omegat else text
            elif property_match := PROPERTY_PATTERN.fullmatch(child.get("type", "")):
                metadata[str(property_match.lastgroup)] = extract_text(child)
        if any(segments.values()):
            yield ParallelRow(segments, Origin(unit.get("tuid", ""), **metadata))
        else:
            file.record_skipped_row("no text", f"line {unit.sourceline}")


def _find_fallback_date(unit: Element) -> str:
    """Return the earliest creation or change date of `unit` and its `<tuv>` children, or ""."""
    dates = [element.get(key) for element in (unit, *unit) for key in ("creationdate", "changedate")]
    return min(filter(None, dates), default="")


def _remove_omegat_tags(text: str) -> str:
    marked = OMEGAT_TAG_PATTERN.sub(lambda tag: PLACEHOLDER_MARKER if tag[1] else "", text)
    return collapse_whitespace(remove_placeholders(marked))
