"""Writing tables of typed cells to an XLSX file with XlsxWriter."""

import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from sensift.errors import InputError
from sensift.export.xml_tree import split_at_spans

# Excel's limits. It measures a cell in UTF-16 code units.
MAX_ROWS = 1_048_576
MAX_CELL_LENGTH = 32_767
TRUNCATION_NOTICE = (
    "… [Truncated: {length:,} characters exceed Excel’s cell limit. Export as JSON for the full text.]"
)


# XLSX writes a character that XML forbids as _xHHHH_, and so too an underscore that could start that.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class SheetColumn(NamedTuple):
    name: str
    width: int
    wrapped: bool = False


class RichTextCell(NamedTuple):
    text: str
    spans: Sequence[tuple[int, int]]  # the character ranges to set in bold


class FilledCell(NamedTuple):
    number: float
    colour: int  # an index into the `colours` of `write_workbook`


Cell = str | RichTextCell | float | FilledCell | None


class Sheet(NamedTuple):
    """A table whose header and first column are frozen, with a filter on each column."""

    name: str
    columns: Sequence[SheetColumn]
    rows: Iterable[Iterable[Cell]]


def write_workbook(file: IO[bytes], sheets: Sequence[Sheet], colours: Sequence[str]) -> None:
    """Write `sheets` in order, in constant memory. `colours` are RRGGBB fills for `FilledCell`."""
    with TemporaryDirectory() as directory:
        # Writing a ZIP archive seeks backwards, which a compressed `file` does not support.
        path = Path(directory, "workbook.xlsx")
        try:
            with Workbook(
                path, {"constant_memory": True, "tmpdir": directory, "use_zip64": True}
            ) as workbook:
                writer = _SheetWriter(workbook, colours)
                for sheet in sheets:
                    writer.write_sheet(sheet)
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that XlsxWriter wrapped
        with path.open("rb") as archive:
            shutil.copyfileobj(archive, file)


class _LosslessWorksheet(Worksheet):  # type: ignore[misc]  # XlsxWriter is untyped
    """Escapes overlapping sequences too: XlsxWriter turns `_x0041_x0042_` into `_x0041B`."""

    @staticmethod
    def _escape_control_characters(data: str) -> str:
        return NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", data)


class _SheetWriter:
    """Never calls `Worksheet.write`, which would turn some strings into formulas or hyperlinks."""

    def __init__(self, workbook: Workbook, colours: Sequence[str]) -> None:
        self.workbook = workbook
        self.bold = workbook.add_format({"valign": "top", "bold": True})
        self.plain = workbook.add_format({"valign": "top"})
        self.wrapped = workbook.add_format({"valign": "top", "text_wrap": True})
        self.fills = [workbook.add_format({"valign": "top", "bg_color": f"#{rgb}"}) for rgb in colours]

    def write_sheet(self, sheet: Sheet) -> None:
        worksheet = self.workbook.add_worksheet(sheet.name, _LosslessWorksheet)
        worksheet.freeze_panes(1, 1)
        for index, column in enumerate(sheet.columns):
            worksheet.set_column(index, index, column.width)
            worksheet.write_string(0, index, column.name, self.bold)
        styles = [self.wrapped if column.wrapped else self.plain for column in sheet.columns]
        row = 0
        for row, cells in enumerate(sheet.rows, 1):
            if row >= MAX_ROWS:
                raise InputError(f"Sheet {sheet.name} exceeds Excel’s {MAX_ROWS:,} rows. Export as CSV.")
            for index, (cell, style) in enumerate(zip(cells, styles, strict=True)):
                if cell is not None and cell != "":
                    self._write_cell(worksheet, row, index, cell, style)
        worksheet.autofilter(0, 0, row, len(sheet.columns) - 1)

    def _write_cell(self, worksheet: Worksheet, row: int, column: int, cell: Cell, style: Format) -> None:
        if isinstance(cell, str):
            worksheet.write_string(row, column, "".join(_truncate_text(cell)), style)
        elif isinstance(cell, FilledCell):
            worksheet.write_number(row, column, cell.number, self.fills[cell.colour])
        elif isinstance(cell, RichTextCell):
            text, notice = _truncate_text(cell.text)
            spans = [(start, end) for start, end in cell.spans if end <= len(text)]
            fragments: list[str | Format] = []
            for index, run in enumerate(split_at_spans(text + notice, spans)):
                if run:
                    fragments += [self.bold, run] if index % 2 else [run]
            if NEEDS_ESCAPE.search(text):  # XlsxWriter escapes a rich string twice, so omit the bold
                worksheet.write_string(row, column, text + notice, style)
            elif len(fragments) > 2:
                worksheet.write_rich_string(row, column, *fragments, style)
            else:  # XlsxWriter rejects a rich string of one run
                worksheet.write_string(row, column, text + notice, self.bold if spans else style)
        else:
            worksheet.write_number(row, column, cell, style)


def _truncate_text(text: str) -> tuple[str, str]:
    """Return the prefix of `text` that fits in a cell, and the notice to append, empty if all of it fits."""
    if len(text) > MAX_CELL_LENGTH / 2 and len(units := text.encode("utf-16-le")) > 2 * MAX_CELL_LENGTH:
        notice = TRUNCATION_NOTICE.format(length=len(text))
        return units[: 2 * (MAX_CELL_LENGTH - len(notice))].decode("utf-16-le", "ignore"), notice
    return text, ""
