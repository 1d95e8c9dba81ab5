"""Tables with named columns: the uses of words, and search results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from sensift.errors import InputError
from sensift.formats.headers import MAX_NAMED_HEADER_SEARCH_ROWS, find_named_header
from sensift.formats.input_file import InputFile
from sensift.formats.readers import delimited, spreadsheet
from sensift.formats.readers.grid import TableRecord, get_cells

MAX_ROWS = 1_000_000
MAX_MEAN_ROW_CHARACTERS = 2500  # multiplied by the row limit, it limits the total text size


def _read_records(file: InputFile, required_columns: Sequence[str]) -> Iterable[TableRecord]:
    if not spreadsheet.recognises(file):
        return delimited.iter_records(file)

    def count_required_columns(sheet: list[TableRecord]) -> int:
        _, names = find_named_header(get_cells(sheet), required_columns)
        return len(set(required_columns) & set(names))

    return max(spreadsheet.read_sheets(file).values(), key=count_required_columns, default=[])


def read_rows_with_locations(
    file: InputFile,
    required_columns: Sequence[str],
    nonempty_columns: Collection[str] = (),
    max_rows: int = MAX_ROWS,
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row's location (for error messages) and its cells by lower-case column name.

    The header must have `required_columns`, and no row may be empty in `nonempty_columns`.
    """
    records = iter(_read_records(file, required_columns))
    first_records = list(islice(records, MAX_NAMED_HEADER_SEARCH_ROWS))
    header_index, names = find_named_header(get_cells(first_records), required_columns)
    if missing := [name for name in required_columns if name not in names]:
        raise InputError(
            f"{file.name} has no column named {', '.join(missing)}. "
            f"The table needs a header with these columns: {', '.join(required_columns)}."
        )
    if duplicates := [name for name in required_columns if names.count(name) > 1]:
        header_line = first_records[header_index][0]
        raise InputError(f"{file.name}, line {header_line}: there are two columns named {duplicates[0]}.")

    row_count = 0
    character_count = 0
    for line_number, cells in chain(first_records[header_index + 1 :], records):
        cells = [cell.strip() for cell in cells]
        if not any(cells) or (cells[0].lower() == names[0] and [cell.lower() for cell in cells] == names):
            continue
        # Editors drop the separators before empty cells at the end of a line.
        row = dict(zip(names, chain(cells, [""] * len(names)), strict=False))
        location = f"{file.name}, line {line_number}" + (f" (id {row['id'][:80]})" if row.get("id") else "")
        if any(cells[len(names) :]):
            raise InputError(
                f"{location}: there are more cells than the {len(names)} columns of the header. "
                "Put a text that holds the separator in double quotes."
            )
        if empty_columns := [name for name in nonempty_columns if not row[name]]:
            raise InputError(
                f"{location}: the row has no {' and no '.join(empty_columns)}. Fill it in or delete the row."
            )
        row_count = row_count + 1
        character_count = character_count + sum(map(len, cells))
        if row_count > max_rows or character_count > max_rows * MAX_MEAN_ROW_CHARACTERS:
            raise InputError(
                f"{file.name} is over the limit of {max_rows:,} rows or "
                f"{max_rows * MAX_MEAN_ROW_CHARACTERS:,} characters."
            )
        yield location, row
    if not row_count:
        raise InputError(f"{file.name} has a header but no rows.")


def read_rows_with_unique_ids(
    file: InputFile,
    required_columns: Sequence[str],
    nonempty_columns: Collection[str],
    max_rows: int = MAX_ROWS,
) -> Iterator[dict[str, str]]:
    """Yield the rows as `read_rows_with_locations` does, rejecting a duplicate `id`."""
    seen_ids = set()
    for location, row in read_rows_with_locations(file, required_columns, nonempty_columns, max_rows):
        if row["id"] in seen_ids:
            raise InputError(f"{location}: an earlier row has the same id. Give each row its own.")
        seen_ids.add(row["id"])
        yield row
