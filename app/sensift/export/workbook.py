"""An Excel workbook: the uses, coloured by integrity and with the linked words in bold, and the senses."""

from collections.abc import Iterable, Iterator
from typing import IO

from sensift.dictionary.article import Article, build_article
from sensift.dictionary.records import serialize_sense
from sensift.export.contents import ExportContents
from sensift.export.use_records import UseRecord, format_sentence_column, iter_table_rows, list_table_columns
from sensift.export.worksheets import Cell, FilledCell, RichTextCell, Sheet, SheetColumn, write_workbook
from sensift.words.cluster_summaries import get_integrity_shade

# The colour scale of the pages, from mixed to homogeneous.
INTEGRITY_COLOURS = ("E58A3C", "F3B676", "F1DCB4", "D3E0EA", "E9F1F8")
COLOURED_COLUMNS = ("supercluster", "cluster", "integrity")
WRAPPED_COLUMN_WIDTHS = {
    "text": 80,
    "note": 36,
    "group_notes": 24,
    "gloss": 44,
    "examples": 80,
    "patterns": 28,
    "name": 28,
}
SENSE_COLUMNS = ("headword", "sense", "kind", "name", "label", "gloss", "uses", "patterns", "examples")


def write(contents: ExportContents, file: IO[bytes]) -> None:
    languages = contents.get_target_languages()
    widths = WRAPPED_COLUMN_WIDTHS | dict.fromkeys(map(format_sentence_column, languages), 60)
    senses: list[dict[str, Cell]] = []

    def iter_use_rows() -> Iterator[dict[str, Cell]]:
        """Also fills `senses`, so that no word is analysed twice."""
        for entry, word in contents:
            yield from map(_build_use_cells, iter_table_rows(entry, word))
            senses.extend(_iter_sense_rows(build_article(entry, word, max_flagged=0)))

    def build_sheet(name: str, names: list[str], records: Iterable[dict[str, Cell]]) -> Sheet:
        columns = [
            SheetColumn(column, widths.get(column, 14), column in WRAPPED_COLUMN_WIDTHS) for column in names
        ]
        return Sheet(name, columns, (map(record.get, names) for record in records))

    sheets = [
        build_sheet("Uses", list_table_columns(languages), iter_use_rows()),
        build_sheet(
            "Senses",
            [*SENSE_COLUMNS, *languages, "signature", *map(_format_chosen_column, languages)],
            senses,
        ),
    ]
    write_workbook(file, sheets, INTEGRITY_COLOURS)


def _format_chosen_column(language: str) -> str:
    return f"{language}_chosen"


def _build_use_cells(use: UseRecord) -> dict[str, Cell]:
    record = use.record
    record["text"] = RichTextCell(record["text"], use.spans)
    for language, passage in use.translations.items():
        if passage.tokens:
            record[format_sentence_column(language)] = RichTextCell(passage.text, passage.spans)
    if record.get("integrity") is not None:
        shade = get_integrity_shade(record["integrity"])
        record |= {name: FilledCell(record[name], shade) for name in COLOURED_COLUMNS}
    return record


def _iter_sense_rows(article: Article) -> Iterator[dict[str, Cell]]:
    for article_sense in article.list_all_senses():
        record: dict[str, Cell] = {
            **serialize_sense(article_sense.sense),
            "headword": article.headword,
            "sense": article_sense.sense.number,
            "uses": article_sense.uses,
            "patterns": "\n".join(pattern for pattern, _ in article_sense.patterns),
            "examples": "\n".join(
                f"{each.quote.text} [{each.reference}]" for each in article_sense.cited_examples
            ),
            "signature": article.signature,
        }
        for language, equivalents in article_sense.equivalents.items():
            record[language] = ", ".join(f"{each.lemma} ({each.uses})" for each in equivalents if each.uses)
            record[_format_chosen_column(language)] = "; ".join(
                each.lemma for each in equivalents if each.chosen
            )
        yield record
