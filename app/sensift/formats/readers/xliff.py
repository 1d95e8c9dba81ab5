"""XLIFF 1.1, 1.2 and 2: a row for each segment."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

from sensift.corpus.rows import Origin, ParallelRow, Segment
from sensift.formats.input_file import InputFile
from sensift.formats.xml_stream import (
    XML_LANG,
    Element,
    extract_text,
    get_local_name,
    get_root_name,
    iter_elements,
)

NAME = "XLIFF"
INLINE_CODE_ELEMENTS = {"bpt", "ept", "it"}
PLACEHOLDER_ELEMENTS = {"ph", "x", "cp"}
LANGUAGE_ATTRIBUTES = {"source": ("source-language", "srcLang"), "target": ("target-language", "trgLang")}
SDL_NAMESPACE = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
MEMOQ_NAMESPACE = "{MQXliff}"
CONFIRMED_STATES = ("translated", "signed-off", "final")


def recognises(file: InputFile) -> bool:
    return get_root_name(file) == "xliff" or file.suffix in (".xlf", ".xliff", ".sdlxliff", ".mqxliff")


def read(file: InputFile) -> Iterator[ParallelRow]:
    group = None
    group_attributes = {}
    document = ""
    for unit in iter_elements(file, "trans-unit", "unit", replace_controls=True):
        if unit.getparent() is not group:
            group = unit.getparent()
            ancestors = list(unit.iterancestors())[::-1]
            group_attributes = {key: value for element in ancestors for key, value in element.items()}
            document = PureWindowsPath(group_attributes.get("original", "")).name
        attributes = group_attributes | dict(unit.items())
        origin = Origin(unit.get("id", ""), document, attributes.get("date", "")[:10])
        _clear_tracked_deletions(unit)
        for pair in _list_segment_pairs(unit):
            if pair[1] is not None and _is_unconfirmed_fuzzy_match(unit, pair[1]):
                file.record_skipped_row(
                    "a translation that is an unconfirmed fuzzy match", f"line {pair[1].sourceline}"
                )
                pair = pair[0], None
            segments: dict[str, Segment] = {}
            for (side, keys), element in zip(LANGUAGE_ATTRIBUTES.items(), pair, strict=True):
                if element is not None and (
                    text := extract_text(element, INLINE_CODE_ELEMENTS, PLACEHOLDER_ELEMENTS).strip()
                ):
                    language = element.get(XML_LANG) or attributes.get(keys[0]) or attributes.get(keys[1])
                    label = language.lower() if language and language.lower() not in segments else side
                    segments[label] = text
            # Keep a `translate="no"` unit as source text, unless it also has a target.
            if attributes.get("translate") == "no" and len(segments) > 1:
                file.record_skipped_row("marked as not to be translated", f"line {unit.sourceline}")
            elif not segments:
                file.record_skipped_row("no text", f"line {unit.sourceline}")
            else:
                yield ParallelRow(segments, origin)


def _clear_tracked_deletions(unit: Element) -> None:
    for mark in list(unit.iter("{*}mrk")):
        if mark.get("mtype") == "x-sdl-deleted" or mark.get(f"{MEMOQ_NAMESPACE}tctype") == "del":
            mark.clear(keep_tail=True)


def _is_unconfirmed_fuzzy_match(unit: Element, target: Element) -> bool:
    """Return whether `target` was copied from the translation of a similar sentence, and never confirmed."""
    segment_id = target.get("mid", "")  # empty if the unit has a single segment
    for status in unit.iter(f"{SDL_NAMESPACE}seg"):
        if not segment_id or status.get("id") in (segment_id, segment_id.replace("_x0020_", " ")):
            return (
                status.get("conf", "Draft")
                in ("Draft", "Unspecified", "RejectedTranslation", "RejectedSignOff")
                and status.get("origin") != "interactive"
                and _is_partial_match(status.get("percent", ""))
            )
    if unit.get(f"{MEMOQ_NAMESPACE}status", "").lower() == "pretranslated":
        return _is_partial_match(unit.get(f"{MEMOQ_NAMESPACE}percent", ""))
    whole_target = next(target.iterancestors("{*}target"), target)
    return bool(
        whole_target.get("state-qualifier") == "fuzzy-match"
        and whole_target.get("state") not in CONFIRMED_STATES
        and unit.get("approved") != "yes"
    )


def _is_partial_match(percent: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d?", percent))


def _list_segment_pairs(unit: Element) -> list[tuple[Element, Element]]:
    """Return the source and target element of each segment. XLIFF 1.2 marks segments in `<seg-source>`."""
    parts = {get_local_name(part): part for part in unit}
    if "segment" in parts:
        return [pair for segment in unit.iterchildren("{*}segment") for pair in _list_segment_pairs(segment)]
    if "seg-source" in parts and "target" in parts:
        sources, targets = (
            {mark.get("mid"): mark for mark in parts[side].iter("{*}mrk") if mark.get("mtype") == "seg"}
            for side in ("seg-source", "target")
        )
        if len(sources) > 1 and targets:
            return [(source, targets.get(mark_id)) for mark_id, source in sources.items()]
    return [(parts.get("source"), parts.get("target"))]
