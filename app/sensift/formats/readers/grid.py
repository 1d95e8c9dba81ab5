"""Converting the records of CSV files, spreadsheets and Word tables to rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from sensift.corpus.rows import Origin, ParallelRow
from sensift.errors import InputError
from sensift.formats.headers import find_header
from sensift.formats.input_file import InputFile, TableHead
from sensift.formats.readers.europarl import EuroparlTagParser

TableRecord = tuple[int, list[str]]  # the number of a line or a row, and its cells

TABLE_HEAD_ROW_COUNT = 8
HUNALIGN_PARAGRAPH_PATTERN = re.compile(r"<p>(<p>|~~~|\s)*")


def get_cells(records: list[TableRecord]) -> list[list[str]]:
    return [cells for _, cells in records]


def _select_header(file: InputFile, records: list[TableRecord], location_prefix: str) -> int | None:
    """Return the index in `records` of `file.header_row` or of the detected header. Set `file.table_head`."""
    nonempty_rows = {number: " | ".join(cells)[:200] for number, cells in records if "".join(cells).strip()}
    if file.header_row is None:
        index = find_header(get_cells(records))
    elif file.header_row == 0:
        index = None
    elif file.header_row in nonempty_rows:
        index = [number for number, _ in records].index(file.header_row)
    else:
        raise InputError(
            f"{file.name}, {location_prefix} {file.header_row} cannot be the header: "
            f"it is empty, or not among the first {len(records)} rows."
        )
    file.table_head = file.table_head or TableHead(
        0 if index is None else records[index][0], dict(islice(nonempty_rows.items(), TABLE_HEAD_ROW_COUNT))
    )
    return index


def _is_separator(cells: list[str]) -> bool:
    """Return whether `cells` are a Markdown code fence or a paragraph break of hunalign."""
    if len(cells) == 1:
        return cells[0].startswith("```")
    return bool(HUNALIGN_PARAGRAPH_PATTERN.fullmatch("".join(cells[:2])))


def records_to_rows(
    file: InputFile, records: Iterable[TableRecord], location_prefix: str = "line", sheet: str = ""
) -> Iterator[ParallelRow]:
    """Yield the rows below the header. `location_prefix` precedes a record number in messages."""
    records = iter(records)
    first_records = list(islice(records, 200))
    header_index = _select_header(file, first_records, location_prefix)
    if header_index is None:
        widths = [len(cells) for _, cells in first_records if sum(map(bool, cells)) > 1] or [1]
        names = [""] * max(widths, key=widths.count)
    else:
        names = [name.strip() for name in first_records[header_index][1]]
        for number, cells in first_records[:header_index]:
            if sum(bool(cell.strip()) for cell in cells) > 1:
                file.record_skipped_row("above the header", f"{location_prefix} {number}")
        first_records = first_records[header_index + 1 :]
    labels = [
        name if name and name not in names[:index] else f"column {index + 1}"
        for index, name in enumerate(names)
    ]

    tag_parser = EuroparlTagParser(file.stem)
    origin = Origin(document=sheet)
    row_count = 0
    overlong_numbers = []
    for number, cells in chain(first_records, records):
        if cells and cells[0].startswith("<") and tag_parser.consume_tag(cells[0]):
            origin = tag_parser.origin
        elif _is_separator(cells):
            continue
        elif len(cells) > len(labels) and "".join(cells[len(labels) :]).strip():
            overlong_numbers.append(number)
            file.record_skipped_row("more cells than the table has columns", f"{location_prefix} {number}")
        elif (
            cells[:1] == names[:1] and header_index is not None and [cell.strip() for cell in cells] == names
        ):
            file.record_skipped_row("the header again", f"{location_prefix} {number}")
        elif len(labels) == 1 or "".join(cells).strip():  # a blank single cell is a missing translation
            row_count += 1
            yield ParallelRow(dict(zip(labels, cells, strict=False)), origin)
    # Up to 1% of overlong rows are skipped. More means that the separator or quoting is wrong.
    if len(overlong_numbers) > row_count / 100:
        raise InputError(
            f"{file.name}, {location_prefix} {overlong_numbers[0]}: "
            f"more cells than the table's {len(labels)} columns. "
            "Put a text that holds the separator in double quotes, or save the table as XLSX."
        )
