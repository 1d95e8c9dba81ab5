"""An entry as dictionaries print it: numbered senses and subsenses, usage labels, glosses and examples."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise

from sensift.dictionary.readers.drafts import ParsedEntry, SenseDraft, normalize_drafts
from sensift.review.outline import MAX_SENSES

ROMAN_NUMERALS = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV".split()  # noqa: SIM905
CIRCLED_NUMBERS = {chr(first + n): f" {n + 1}) " for first in (0x2460, 0x2776, 0x278A) for n in range(10)}
MARKER_STYLES = (r"{}\s?[.)°:]+(?!\d)", r"\({}\)", r"\[{}\]", r"{}(?=\s)")
LINE_START = r"(?m:^)[ \t•◆♦■*-]{0,20}"
BULLETS = "•◆♦◊◇■□▪▸►▶●○*|‖"
WRAPPED_LINE = re.compile(r"(?m)^(.{55,}[^.:;!?»”\s])[ \t]*\n[ \t]*(?![a-z][.)]\s)(?=[a-zà-ÿα-ωа-я])")
ABBREVIATIONS = (
    "fam|fig|pop|arg|vulg|vx|litt|littér|p[ée]j|iron|absol|absolt|intr|intrans|tr|trans|pron|pronom|v|"
    "ext|anal|spécialt|mod|dr|jur|comm|écon|fin|techn|rég|inf|infml|fml|colloq|sl|arch|obs|lit|hum|derog|"
    "brit|am|us|ugs|geh|veralt|übertr|abw|coloq|desus|prnl|loc|expr|prov|idm|phr"
)
LABEL_WORDS = (
    "informal|formal|figurative(?:ly)?|slang|archaic|dated|literary|rare|obsolete|(?:in)?transitive|idioms?|"
    "familier|figuré|populaire|vieilli|littéraire|soutenu|absolument|par extension|locutions?|expressions?"
)
LABEL = re.compile(
    r"[\s,]*(?:\(([^()]{1,40})\)|\[([^\[\]]{1,40})\]|"
    rf"((?:(?:par|au|et) )?(?:(?:{ABBREVIATIONS})\.|"
    rf"(?:{LABEL_WORDS})\b(?:[.:,]|(?= (?:to |(?-i:[A-ZÉ]))|$)))))",
    re.IGNORECASE,
)
IDIOM_LABEL = re.compile(r"\b(?:loc|expr|prov|idm|idiom|phr)", re.IGNORECASE)
# A full stop ends a part only before a capital letter, and not after an initial.
PART_SEPARATOR = re.compile(
    rf"(:\s|\n|\t|\s[=→–—]\s|[;«»“”„\"{BULLETS}]|\b(?i:ex|e\.g|z\.\s?B)\.\s|"
    r"(?<=[.!?])(?<!\b[A-Z]\.)\s+(?=[A-ZÀ-ÞΑ-ΩА-Я(\[]))"
)
FULL_SENTENCE = re.compile(r"(?:If|When) ")
GLOSS_SEPARATORS = (":", "=", "→", "–", "—")
MAX_CITATION_WORDS = 8  # a longer first part with the headword is a full-sentence definition


def parse_text_entry(text: str, headword: str, mentions_headword: Callable[[str], bool]) -> ParsedEntry:
    """Parse the entry `text`. `mentions_headword(part)` distinguishes an example from a gloss."""
    text = "\n".join(unicodedata.normalize("NFC", text).splitlines()).translate(
        str.maketrans(CIRCLED_NUMBERS)
    )
    text = re.sub("[~⁓∼]", lambda _: headword, re.sub(r"[^\S\n\t]|[\x00-\x08\x0e-\x1f]", " ", text))
    parsed = ParsedEntry([])
    text = WRAPPED_LINE.sub(r"\1 ", text.replace("\xad", "").replace("**", ""))

    def parse_sense(part: str, number: int) -> list[SenseDraft]:
        sense_text, *subsense_texts = _split_at_markers(part, lambda n: rf"{number}\.{n}", allow_bare=True)
        if not subsense_texts:
            sense_text, *subsense_texts = _split_at_markers(
                part, lambda n: f"(?:{number}\\.?)?{chr(96 + n % 27)}"
            )
        sense, *idioms = _parse_drafts(sense_text, mentions_headword, parsed.skipped)
        subsense_drafts = [_parse_drafts(each, mentions_headword, parsed.skipped) for each in subsense_texts]
        sense.subsenses = [first for first, *_ in subsense_drafts]
        return [
            sense,
            *idioms,
            *(idiom for _, *subsense_idioms in subsense_drafts for idiom in subsense_idioms),
        ]

    for part, number in _split_senses(text, headword, parsed.skipped):
        parsed.senses += parse_sense(part, number)
    parsed.senses = sorted(normalize_drafts(parsed.senses), key=lambda each: each.kind != "sense")
    parsed.skipped = [" ".join(part.split()) for part in parsed.skipped if any(map(str.isalpha, part))]
    return parsed


def _split_senses(text: str, headword: str, skipped: list[str]) -> Iterator[tuple[str, int]]:
    """Yield the text and number of each sense. A section (I, II or A, B) without numbers is one sense."""
    for format_marker in (
        lambda n: ROMAN_NUMERALS[n - 1] if n <= len(ROMAN_NUMERALS) else "(?!)",
        lambda n: chr(64 + n % 27),
    ):
        head, *sections = _split_at_markers(text, format_marker)
        if sections:
            break
    skipped += [head] if sections else []
    last = 0
    for section in sections or [text]:
        # Some dictionaries continue the numbering across sections, and others restart it.
        for first in dict.fromkeys((last + 1, 1)):
            head, *parts = _split_at_markers(section, str, first, allow_bare=True)
            if parts:
                break
        if not parts and not sections:
            head, *parts = _split_at_markers(section, lambda n: chr(96 + n % 27))
        if not parts:
            head, *parts = ["", section] if sections else _split_unnumbered(section, headword)
        skipped.append(head)
        last = first + len(parts) - 1
        yield from ((part, number) for number, part in enumerate(parts, first))


def _split_at_markers(
    text: str, format_marker: Callable[[int], str], first: int = 1, allow_bare: bool = False
) -> list[str]:
    """Split `text` at the longest run of consecutive markers in one style, starting at number `first`.

    `format_marker(n)` is the pattern of marker `n`, and `allow_bare` accepts one without punctuation. Item 0
    is the text before the first marker. A number out of sequence is ordinary text.
    """
    runs = []
    for style in MARKER_STYLES if allow_bare else MARKER_STYLES[:-1]:
        for start in (LINE_START, r"(?<!\S)"):
            markers: list[re.Match[str]] = []
            while len(markers) <= MAX_SENSES:
                number = format_marker(first + len(markers))
                # In 1a and 1.1 the number is not consumed, since it also marks the first subsense.
                marker = rf"{start}(?:(?={number}(?:\.?a\b|\.1\b))|{style.format(number)})"
                if not (match := re.compile(marker).search(text, markers[-1].end() if markers else 0)):
                    break
                markers.append(match)
            # One marker alone may be a number or an initial, unless it is unmistakable.
            is_unambiguous = (
                style != MARKER_STYLES[-1]
                if format_marker(first).isdigit()
                else start == LINE_START and "." in format_marker(first)
            )
            if len(markers) > 1 or (markers and is_unambiguous):
                runs.append(markers)
    best = max(runs, key=len, default=[])
    edges = [0, *(edge for marker in best for edge in marker.span()), len(text)]
    return [text[start:end] for start, end in list(pairwise(edges))[::2]]


def _split_unnumbered(text: str, headword: str) -> list[str]:
    """Split at bullets, or else at paragraphs, or else at unindented lines. Item 0 is the headword line."""
    line = rf"\s*{re.escape(headword)}(?:[ ,]+(?:\w+\.|[\[/(][^\]/)\n]*[\]/)]|verbe?|noun|nom|v\w?))*\s*\n"
    head = match[0] if (match := re.match(line, text, re.IGNORECASE)) else ""
    text = text[len(head) :].strip()
    bullet = re.match(rf"[{BULLETS}–—-]", text)
    if bullet:
        separator = rf"(?m)^{re.escape(bullet[0])}"
    elif re.search(r"\n\s*\n", text):
        separator = r"\n\s*\n"
    else:
        separator = r"\n(?=[\w(\[])"
    return [head, *re.split(separator, text)]


def _extract_labels(part: str) -> tuple[list[str], str]:
    labels = []
    offset = 0
    while match := LABEL.match(part, offset):
        labels.append(match[match.lastindex or 0].strip(" :,"))
        offset = match.end()
    return labels, " ".join(part[offset:].split()).strip(" ,:–—-")


def _parse_drafts(
    text: str, mentions_headword: Callable[[str], bool], skipped: list[str]
) -> list[SenseDraft]:
    """Return one sense, followed by the idioms listed in it. Append unused text to `skipped`."""
    drafts = [SenseDraft()]
    labels = []
    pieces = PART_SEPARATOR.split(text)
    for before, piece, after in zip(["", *pieces[1::2]], pieces[::2], [*pieces[1::2], ""], strict=True):
        part_labels, part = _extract_labels(piece)
        labels += part_labels
        if not any(map(str.isalpha, part)):
            continue
        draft = drafts[-1]
        has_headword = mentions_headword(part)
        is_short = len(part.split(",")[0].split()) <= MAX_CITATION_WORDS
        is_citation = has_headword and is_short and not FULL_SENTENCE.match(part)
        has_gloss = after.strip() in GLOSS_SEPARATORS or ", " in part
        continues_idioms = draft.kind == "idiom" and has_gloss
        is_idiom = is_citation and (continues_idioms or any(map(IDIOM_LABEL.search, labels)))
        if is_idiom and draft != SenseDraft():
            drafts.append(draft := SenseDraft())
        if draft == SenseDraft():
            draft.label = ", ".join(label for label in labels if not (is_idiom and IDIOM_LABEL.search(label)))
            if is_citation:
                name, _, draft.gloss = part.partition(", ")
                draft.name = name.rstrip(".")
                draft.kind = "idiom" if is_idiom else "sense"
            else:
                draft.gloss = part
        elif has_headword:
            draft.examples.append(part[1:-1] if part[0] + part[-1] == "‘’" else part)
        elif not draft.examples:
            draft.gloss = f"{draft.gloss}{';' * (before == ';')} {part}" if draft.gloss else part
        else:
            skipped.append(part)
        labels = []
    drafts[0].label = drafts[0].label or ", ".join(labels if drafts[0] == SenseDraft() else [])
    return drafts
