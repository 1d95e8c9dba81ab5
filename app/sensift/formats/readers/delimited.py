"""CSV and TSV, with a column for each language."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sensift.corpus.languages import parse_filename_language
from sensift.corpus.rows import ParallelRow
from sensift.errors import InputError
from sensift.formats.headers import MAX_HEADER_SEARCH_ROWS, count_header_cells
from sensift.formats.input_file import InputFile
from sensift.formats.readers.grid import TableRecord, records_to_rows

NAME = "CSV or TSV"
SEPARATORS = "\t;|,"  # in ascending order of frequency within sentences
EXCEL_SEPARATOR_PATTERN = re.compile(r'"?sep=(.)"?\W*$', re.IGNORECASE)


def recognises(file: InputFile) -> bool:
    if file.suffix in (".csv", ".tsv", ".tab"):
        return True
    if file.matches_majority_of_lines(r"^[^\t]*\t[^\t]*\t-?\d[\d.e-]*$"):  # hunalign's text output
        return True
    if parse_filename_language(file.name):  # then it is plain text, unless every line has the same tabs
        tabs = {line.strip().count("\t") for line in file.head_lines}
        return len(file.head_lines) > 2 and len(tabs) == 1 and tabs != {0}
    has_header = any(_count_header_columns(separator, file.head_lines[:1]) > 1 for separator in SEPARATORS)
    return has_header or file.matches_majority_of_lines(r"\S\t.*\S")


def read(file: InputFile) -> Iterator[ParallelRow]:
    return records_to_rows(file, iter_records(file))


def iter_records(file: InputFile) -> Iterator[TableRecord]:
    """Yield the first line number and the unmodified cells of each record."""
    separator = detect_separator(file)
    return _parse_records(file, separator, quoted=separator not in "\t|" or _is_quoted(file, separator))


def _split_lines(lines: Iterable[str], separator: str) -> list[list[str]]:
    with suppress(csv.Error):
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return [line.split(separator) for line in lines]


def _count_header_columns(separator: str, lines: list[str]) -> int:
    rows = (cells for line in lines for cells in _split_lines([line], separator))
    return max((count_header_cells(cells) for cells in rows if len(cells) > 1), default=0)


def detect_separator(file: InputFile) -> str:
    """Return the separator that yields a header, or else the most uniform width. `csv.Sniffer` fails on
    prose.
    """
    if file.head_lines and (hint := EXCEL_SEPARATOR_PATTERN.match(file.head_lines[0])):
        return hint[1]

    def score_separator(separator: str) -> tuple[int, bool, float]:
        widths = Counter(map(len, _split_lines(file.head_lines, separator)))
        modal_count = max((count for width, count in widths.items() if width > 1), default=0)
        uniformity = modal_count / max(widths.total(), 1)
        header_width = _count_header_columns(separator, file.head_lines[:MAX_HEADER_SEARCH_ROWS])
        return (
            header_width * (header_width > 1 and uniformity > 0.3),
            separator == "\t" and uniformity > 0.5,
            uniformity * (uniformity > 0.6),
        )

    return max(SEPARATORS, key=score_separator)


def _is_quoted(file: InputFile, separator: str) -> bool:
    """Spreadsheets quote the cells of a TSV. Corpus tools do not, and a sentence may begin with a quote."""
    has_spanning_cell = False
    try:
        for _, cells in _parse_records(file, separator, quoted=True):
            has_spanning_cell = has_spanning_cell or any("\n" in cell or separator in cell for cell in cells)
    except InputError:
        return False
    # An opening quote in one line and a closing one in the next can pass for one cell with two rows in it.
    lines = (line for line in file.iter_lines() if line.strip())
    return not has_spanning_cell or len({line.count(separator) for line in lines}) > 1


def _parse_records(file: InputFile, separator: str, quoted: bool) -> Iterator[TableRecord]:
    if not quoted:
        yield from (
            (line_number, line.split(separator)) for line_number, line in enumerate(file.iter_lines(), 1)
        )
        return
    lines = (line.replace("\r", " ").replace("\0", " ").rstrip(" ") + "\n" for line in file.iter_lines())
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line_number = 1
    try:
        for cells in reader:
            if line_number > 1 or not EXCEL_SEPARATOR_PATTERN.match(separator.join(cells)):
                yield line_number, cells
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{file.name}, line {line_number}: a cell's double quotes do not match ({error}). "
            'Within a quoted cell, a quote is written twice: "".'
        ) from error
