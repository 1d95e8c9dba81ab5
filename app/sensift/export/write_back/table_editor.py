"""Editing a dictionary in CSV or a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from uuid import UUID

from sensift.dictionary.article import Example
from sensift.dictionary.model import SourceEntry, SourceSense
from sensift.dictionary.readers.dictionary_file import DictionaryDocument
from sensift.dictionary.readers.table_entries import TableEntryReader, get_cell
from sensift.export.csv_table import escape_formula
from sensift.export.write_back.editor import SourceText, TextField
from sensift.export.xml_tree import sanitize_xml_text
from sensift.formats.input_file import InputFile
from sensift.formats.readers.delimited import detect_separator
from sensift.formats.readers.spreadsheet import read_sheets

EDITABLE_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
SENSE_ROLES = ("citation_form", "indicator", "definition", "label", "examples")


class TableEditor:
    def __init__(self, document: DictionaryDocument, reader: TableEntryReader, file: InputFile) -> None:
        self._document = document
        self._reader = reader
        self._file = file
        self._rows = [list(cells) for _, cells in reader.records]
        self._column_count = max(map(len, self._rows))
        self._edited_cells: set[tuple[int, int]] = set()
        self._row_indices = {
            sense.key: reader.record_indices[id(sense)]
            for entry in document.dictionary.entries
            for sense in entry.list_all_senses()
        }

    def _set_cell(self, row_index: int, column: int, text: str) -> None:
        cells = self._rows[row_index]
        if text != get_cell(cells, column):
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
            self._edited_cells.add((row_index, column))

    def _set_field(self, row_index: int, role: str, text: str) -> None:
        """Set the cell of `role`. A missing column is appended."""
        columns = self._reader.columns
        if role not in columns and text:
            columns[role] = self._column_count
            self._column_count += 1
            if self._reader.header_index is not None:
                self._set_cell(self._reader.header_index, columns[role], role.replace("_", " "))
        if role in columns:
            self._set_cell(row_index, columns[role], text)

    def add_entry(self, entry: SourceEntry, uuid: UUID) -> None:
        """Do nothing: an entry has no row of its own."""

    def add_sense(self, entry: SourceEntry, sense: SourceSense, parent_key: str, uuid: UUID) -> None:
        self._row_indices[sense.key] = len(self._rows)
        self._rows.append([])
        fields = {
            "headword": entry.headword,
            "part_of_speech": entry.part_of_speech,
            "citation_form": sense.citation_form,
            "indicator": sense.indicator,
            "definition": sense.definition,
            "label": sense.label,
        }
        for role, text in fields.items():
            self._set_field(self._row_indices[sense.key], role, text)

    def remove_sense(self, key: str) -> None:
        """Clear the cells of the sense. The headword stays, since the next rows may continue it."""
        for role in SENSE_ROLES:
            self._set_field(self._row_indices[key], role, "")
        for column in self._reader.equivalent_columns.values():
            self._set_cell(self._row_indices[key], column, "")

    def order_senses(self, keys: Sequence[str]) -> bool:
        return False

    def set_text(self, key: str, field: TextField, text: str) -> None:
        self._set_field(self._row_indices[key], field, text)

    def replace_citation_form(self, key: str, old_form: str, new_form: str) -> None:
        is_expression_row = self._get_field(key, "citation_form")
        self._set_field(
            self._row_indices[key], "citation_form" if is_expression_row else "headword", new_form
        )

    def _get_field(self, key: str, role: str) -> str:
        cells = self._rows[self._row_indices[key]]
        return get_cell(cells, self._reader.columns.get(role, len(cells))).strip()

    def set_equivalents(self, key: str, language: str, texts: Sequence[str]) -> None:
        column = self._reader.equivalent_columns[self._document.dictionary.target_tags[language]]
        old_text = get_cell(self._rows[self._row_indices[key]], column)
        has_comma = any("," in text for text in texts)
        separator = ", " if "," in old_text and ";" not in old_text and not has_comma else "; "
        self._set_cell(self._row_indices[key], column, separator.join(texts))

    def add_example(self, key: str, example: Example) -> None:
        examples = filter(None, (self._get_field(key, "examples"), example.quote.text))
        self._set_field(self._row_indices[key], "examples", "\n".join(examples))

    def mark_modified(self, entry: SourceEntry, time: str) -> None:
        """Do nothing: a table has no modification times."""

    def _build_header(self) -> list[str]:
        """Return the header that a table without one needs once it has more than two columns, or []."""
        if self._reader.header_index is not None or len(self._reader.columns) == 1:
            return []
        names = {column: role.replace("_", " ") for role, column in self._reader.columns.items()}
        names[self._reader.equivalent_columns[""]] = "equivalents"
        return [names.get(column, "") for column in range(self._column_count)]

    def serialize(self) -> bytes:
        return (
            self._serialize_csv() if self._document.dictionary.format == "csv" else self._serialize_workbook()
        )

    def _serialize_csv(self) -> bytes:
        source_text = SourceText(self._document, self._file)
        separator = detect_separator(self._file)

        def format_record(cells: list[str]) -> str:
            output = io.StringIO()
            csv.writer(output, delimiter=separator).writerow(cells + [""] * (self._column_count - len(cells)))
            return output.getvalue().removesuffix("\r\n")

        for row_index, column in self._edited_cells:
            self._rows[row_index][column] = escape_formula(self._rows[row_index][column])
        edited_rows = {row_index for row_index, _ in self._edited_cells}
        starts = [line_number - 1 for line_number, _ in self._reader.records] + [len(source_text.lines)]
        lines = source_text.lines[: starts[0]]
        if header := self._build_header():
            lines.append(format_record(header))
        for row_index, cells in enumerate(self._rows):
            if row_index in edited_rows:
                lines.append(format_record(cells))
            else:
                lines += source_text.lines[starts[row_index] : starts[row_index + 1]]
        return source_text.encode_lines(lines)

    def _serialize_workbook(self) -> bytes:
        import openpyxl  # slow import, rarely needed

        def write_text(sheet_name: str, row_index: int, column: int, text: str) -> None:
            cell = workbook[sheet_name].cell(row_index + 1, column + 1)
            cell.value = sanitize_xml_text(text) or None
            if text:
                cell.data_type = "s"  # never a formula

        if self._file.suffix in EDITABLE_WORKBOOK_SUFFIXES:
            content = io.BytesIO(self._document.content)
            workbook = openpyxl.load_workbook(content, keep_vba=self._file.suffix == ".xlsm", rich_text=True)
        else:
            workbook = openpyxl.Workbook()
            workbook.remove(workbook.worksheets[0])
            for sheet_name, records in read_sheets(self._file).items():
                workbook.create_sheet(sheet_name)
                for row_index, (_, cells) in enumerate(records):
                    for column, text in enumerate(cells):
                        write_text(sheet_name, row_index, column, text)
        for row_index, column in self._edited_cells:
            write_text(self._document.sheet_name, row_index, column, self._rows[row_index][column])
        if header := self._build_header():
            workbook[self._document.sheet_name].insert_rows(1)
            for column, text in enumerate(header):
                write_text(self._document.sheet_name, 0, column, text)
        output = io.BytesIO()
        workbook.save(output)
        return output.getvalue()
