"""The list of export formats. It imports no writer, so the command line can load it at start-up."""

from typing import NamedTuple


class ExportFormat(NamedTuple):
    label: str  # the text of its download link
    module: str  # the name of its writer in `sensift.export`
    suffix: str
    media_type: str


# The formats of a word or of all reviewed words. Each module defines `write(contents, file)`.
EXPORT_FORMATS = {
    "csv": ExportFormat("CSV", "csv_table", ".csv", "text/csv; charset=utf-8"),
    "xlsx": ExportFormat(
        "Excel workbook",
        "workbook",
        ".xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
    "json": ExportFormat("JSON", "json_document", ".json", "application/json"),
    "tei": ExportFormat("TEI Lex-0", "tei", ".tei.xml", "application/tei+xml"),
    "dmlex": ExportFormat("DMLex", "dmlex", ".dmlex.xml", "application/xml"),
    "lift": ExportFormat("LIFT", "lift", ".lift", "application/xml"),
    "lexonomy": ExportFormat("Lexonomy XML", "lexonomy", ".lexonomy.xml", "application/xml"),
    "nvh": ExportFormat("NVH", "nvh", ".nvh", "text/plain; charset=utf-8"),
}
# The format of a whole language pair, written by `write_factored_corpus`.
FACTORED_FORMAT = ExportFormat("Moses factored corpus", "factored", ".factored.zip", "application/zip")
