"""XLSX, XLS and ODS, with a column for each language. Every sheet that has a header is read."""

import re
from collections.abc import Iterator
from datetime import date
from io import BytesIO

from sensift.corpus.rows import ParallelRow
from sensift.errors import InputError
from sensift.formats.headers import find_header
from sensift.formats.input_file import InputFile
from sensift.formats.readers.grid import TableRecord, get_cells, records_to_rows
from sensift.formats.readers.office import open_office_zip, read_office_file

NAME = "Spreadsheet"
MAX_CELLS = 20_000_000
NONEMPTY_CELL_PATTERN = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')


def recognises(file: InputFile) -> bool:
    return file.suffix in (".xlsx", ".xlsm", ".xls", ".ods")


def read(file: InputFile) -> Iterator[ParallelRow]:
    workbook = read_sheets(file)
    sheets_with_header = [
        name for name, records in workbook.items() if find_header(get_cells(records[:200])) is not None
    ]
    selected_sheets = sheets_with_header or [max(workbook, key=lambda name: len(workbook[name]))]
    for name, records in workbook.items():
        if name in selected_sheets:
            yield from records_to_rows(
                file, records, f"sheet {name}, row", name if len(selected_sheets) > 1 else ""
            )
        else:
            for _ in filter(any, get_cells(records)):
                file.record_skipped_row("on a sheet whose header names no language", f"sheet {name}")


def read_sheets(file: InputFile) -> dict[str, list[TableRecord]]:
    """Return the records of each worksheet by name, with all cells as text."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum  # only needed for spreadsheets

    content = read_office_file(file)
    if file.suffix != ".xls":
        _check_extent(file, content)
    try:
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        loaded = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        grids = ((sheet.name, sheet.to_python(skip_empty_area=False)) for sheet in loaded)
        return {
            name: [(row_number, list(map(_format_cell, row))) for row_number, row in enumerate(grid, 1)]
            for name, grid in grids
        }
    except CalamineError as error:
        raise InputError(f"{file.name} is damaged, locked or not a spreadsheet ({error}).") from error


def _format_cell(cell: object) -> str:
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _check_extent(file: InputFile, content: BytesIO) -> None:
    """Reject sheets over `MAX_CELLS`. Sheets load as dense grids, so one distant cell can exhaust memory."""
    with open_office_zip(file, content) as archive:
        for part in filter(re.compile(r"xl/worksheets/[^/]+\.xml").match, archive.namelist()):
            row_count = 0
            column_count = 0
            for letters, row in NONEMPTY_CELL_PATTERN.findall(archive.read(part)):
                column = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
                row_count = max(row_count, int(row))
                column_count = max(column_count, column)
            if row_count * column_count > MAX_CELLS:
                raise InputError(
                    f"{file.name} has a sheet of {row_count:,} rows by {column_count:,} columns, "
                    f"over the limit of {MAX_CELLS:,} cells. Delete any stray cells far from the table."
                )
