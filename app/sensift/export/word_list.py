"""A word list as CSV or as an Excel workbook."""

import codecs
import csv
from typing import IO, Literal

from sensift.discovery.word_lists import WordList
from sensift.export.csv_table import escape_formula
from sensift.export.worksheets import Sheet, SheetColumn, write_workbook

WordListFormat = Literal["csv", "xlsx"]


def write_word_list(word_list: WordList, format: WordListFormat, file: IO[bytes]) -> None:
    rows = (record.values() for record in word_list.iter_records())
    if format == "xlsx":
        columns = [SheetColumn(name, 28 if name == "lemma" else 14) for name in word_list.columns]
        write_workbook(file, [Sheet("Word list", columns, rows)], ())
        return
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(word_list.columns)
    writer.writerows(map(escape_formula, row) for row in rows)
