"""CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import re
from typing import IO, Any

from sensift.export.contents import ExportContents
from sensift.export.use_records import iter_table_rows, list_table_columns

FORMULA_PREFIXES = "=+@＝＋＠－-"
FORMULA = re.compile(rf"\s*[{FORMULA_PREFIXES}]|[\t\r]")
# Where the list separator is the semicolon, Excel ignores the quotes and starts a cell after each of these.
INNER_FORMULA = re.compile(rf'([;\t\r\n])(?="*[{FORMULA_PREFIXES}])')


def escape_formula(value: Any) -> Any:
    """Insert an apostrophe before any text in `value` that a spreadsheet would evaluate as a formula."""
    if not isinstance(value, str) or not value:
        return value
    if ";" in value or not value.isprintable():
        value = INNER_FORMULA.sub(r"\1'", value)
    return f"'{value}" if FORMULA.match(value) else value


def write(contents: ExportContents, file: IO[bytes]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    columns = list_table_columns(contents.get_target_languages())
    writer.writerow(columns)
    for entry, word in contents:
        writer.writerows(
            map(escape_formula, map(use.record.get, columns)) for use in iter_table_rows(entry, word)
        )
