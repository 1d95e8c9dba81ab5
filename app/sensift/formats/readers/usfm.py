"""USFM, the markup of Bible translations: a row for each verse, without notes and headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from sensift.corpus.rows import Origin, ParallelRow
from sensift.errors import InputError
from sensift.formats.input_file import TEXT_LABEL, InputFile

NAME = "USFM"
MAX_BOOK_CHARACTERS = 50_000_000  # a book is read whole; one with word alignments has about 20 million
BOOK_PATTERN = re.compile(r"\s*\\id\s+([A-Za-z\d]{3})\b")
MARKER_PATTERN = re.compile(r"\\\+?([a-z][a-z\d]*(?:-[a-z\d]+)?\*?|\*)")
NUMBER_PATTERN = re.compile(r"\s*(\d{1,3})[a-z]?(?:[\u200e\u200f]?[-–,](\d{1,3})[a-z]?)*")
# Marker names without their level: `s` also stands for `s1`. The text of a span ends at its closing marker.
NOTE_MARKERS = {"f", "fe", "ef", "x", "ex"}
EXCLUDED_SPAN_MARKERS = NOTE_MARKERS | {"ca", "cat", "fig", "fm", "ndx", "pro", "rq", "va", "vp"}
EXCLUDED_PARAGRAPH_PATTERN = re.compile(
    r"id|ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|r|d|sp|sd|c[ldp]|qa|qd|lit|periph"
    r"|i(mte?|s|p[iqr]?|m[iq]?|q|b|li|ot?|ex?)"
)
VERSE_PARAGRAPH_PATTERN = re.compile(r"p[moicrh]?|pm[ocr]|mi?|cls|nb|b|q[rcm]?|l[ihf]|lim|tr|t[hc][rc]?")


def recognises(file: InputFile) -> bool:
    """The suffix `.sfm` is not enough, since Toolbox dictionaries have it too."""
    lines = file.head_lines
    has_verse = any(re.search(r"\\v\s+\d", line) for line in lines)
    starts_with_marker = bool(lines) and lines[0].lstrip().startswith("\\")
    return file.suffix == ".usfm" or (
        starts_with_marker and (has_verse or bool(BOOK_PATTERN.match(lines[0])))
    )


def group_books(files: Sequence[InputFile]) -> list[InputFile]:
    """Return the first file of each Bible, with the others in its `continuation_files`.

    The names of one Bible's files differ only in the book's code and number, as in `41MATabc.SFM`.
    """
    bibles: dict[tuple[str, str], dict[str, InputFile]] = {}
    for file in files:
        match = BOOK_PATTERN.match("".join(file.head_lines[:1]))
        book = match[1].upper() if match else file.name
        directory, _, name = file.name.rpartition("/")
        key = re.sub(rf"^([A-C]?\d+[-_ ]?)?|{re.escape(book)}", "", name, flags=re.IGNORECASE)
        if bibles.setdefault((directory, key), {}).setdefault(book, file) is not file:
            bibles[file.name, book] = {book: file}  # a second version of the book
    first_files = []
    for books in bibles.values():
        first, *others = books.values()
        first.continuation_files = others
        first_files.append(first)
    return first_files


def read(file: InputFile) -> Iterator[ParallelRow]:
    """Yield rows with references such as `MRK 1:2`, or `MRK 1:2-3` for verses translated together."""
    for book_file in (file, *file.continuation_files):
        for origin, pieces in _collect_verses(book_file, file).items():
            # `~` is a no-break space, and `//` an optional line break.
            text = re.sub(r"(?<!:)//", " ", "".join(pieces)).replace("~", "\xa0")
            if text := re.sub(r"[ \t\n]+", " ", text).strip():
                yield ParallelRow({TEXT_LABEL: text}, origin)


def _iter_markers(file: InputFile) -> Iterator[tuple[int, str, str]]:
    """Yield the line number and the name of each marker, and the text up to the next marker."""
    lines = []
    character_count = 0
    for line in file.iter_lines():
        lines.append(line)
        character_count = character_count + len(line) + 1
        if character_count > MAX_BOOK_CHARACTERS:
            raise InputError(f"{file.name} is over the limit of {MAX_BOOK_CHARACTERS:,} characters for USFM.")
    preamble, *parts = MARKER_PATTERN.split("\n".join(lines))
    line_number = 1 + preamble.count("\n")
    for marker, text, next_marker in zip_longest(parts[::2], parts[1::2], parts[2::2], fillvalue=""):
        # Attributes run from a bar to the closing marker: `\w word|strong="G1"\w*`.
        yield line_number, marker, text.partition("|")[0] if next_marker.endswith("*") else text
        line_number = line_number + text.count("\n")


def _collect_verses(file: InputFile, reported_file: InputFile) -> dict[Origin, list[str]]:
    """Return the text pieces of each verse. Notes and headings are counted in `reported_file`."""
    verses: dict[Origin, list[str]] = {}
    pieces: list[str] = []  # of the current verse; discarded before a chapter's first verse
    book = ""
    chapter = 1
    closing_marker = ""  # of the excluded span that is open
    is_heading = False
    is_sidebar = False
    for line_number, marker, text in _iter_markers(file):
        name = re.sub(r"\d+(-\d+)?$", "", marker)
        location = f"{file.name}, line {line_number}"
        if not marker.endswith("*"):
            text = text[1:] if text[:1].isspace() else text  # the space that ends the marker
        if name in ("c", "v"):
            if not (number := NUMBER_PATTERN.match(text)):
                raise InputError(f"{location}: the USFM marker \\{name} has no number.")
            if not book:
                raise InputError(f"{location}: USFM needs the book's code before this, as in \\id MRK.")
            if name == "c":
                chapter = int(number[1])
                pieces = []
            else:
                verse_range = "-".join(str(int(verse)) for verse in number.groups() if verse)
                pieces = verses.setdefault(Origin(f"{book} {chapter}:{verse_range}", book), [])
            text = " " + text[number.end() :]
            closing_marker = ""
            is_heading = False
        elif name in ("esb", "esbe"):
            is_sidebar = name == "esb"
        elif EXCLUDED_PARAGRAPH_PATTERN.fullmatch(name):
            if name == "id":
                book = text.strip()[:3].upper()
                chapter = 1
                pieces = []
            elif name in ("s", "ms", "d"):
                reported_file.record_skipped_row("a heading", location)
            closing_marker = ""
            is_heading = True
        elif VERSE_PARAGRAPH_PATTERN.fullmatch(name):
            text = " " + text
            closing_marker = ""
            is_heading = False
        elif closing_marker:
            closing_marker = "" if marker == closing_marker else closing_marker
        elif name in EXCLUDED_SPAN_MARKERS:
            closing_marker = f"{marker}*"
            if name in NOTE_MARKERS:
                reported_file.record_skipped_row("a footnote or cross-reference", location)
        if not (closing_marker or is_heading or is_sidebar):
            pieces.append(text)
    return verses
