"""Removing the escapes and separators that corpus tools leave in a segment."""

import html
import re
from collections import Counter
from html.entities import html5

# The semicolon is required: `html.unescape` alone would also change `?a=1&copy=2`.
ENTITY_PATTERN = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,30});")
MOSES_ENTITIES = {"bar": "|", "bra": "[", "ket": "]"}
MOSES_HYPHEN = " @-@ "
HUNALIGN_SEPARATOR = " ~~~ "


def clean_segment(text: str, change_counts: Counter[str], keeps_word_count: bool = False) -> str:
    """Return `text` without entities, Moses escapes and hunalign separators, and update `change_counts`.

    With `keeps_word_count`, space-separated words keep their indices, which external word links refer to.
    """
    if "&" in text and (decoded := ENTITY_PATTERN.sub(_decode_entity, text)) != text:
        change_counts["escapes such as &apos; or &eacute; were decoded"] += 1
        text = decoded
    if "@" in text and MOSES_HYPHEN in text:
        change_counts["Moses’s @-@ was read as a hyphen"] += 1
        text = text.replace(MOSES_HYPHEN, " - " if keeps_word_count else "-")
    if "~" in text and HUNALIGN_SEPARATOR in text and not keeps_word_count:
        change_counts["hunalign’s separator ~~~ was removed"] += 1
        text = " ".join(part for part in text.split(HUNALIGN_SEPARATOR) if part != "<p>")
    return text


def _decode_entity(match: re.Match[str]) -> str:
    name = match[1]
    if name.startswith("#"):
        return html.unescape(f"&{name};") or " "  # a control character decodes to nothing
    return MOSES_ENTITIES.get(name) or html5.get(f"{name};", match[0])
