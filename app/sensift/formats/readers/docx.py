"""Word documents: a row for each paragraph, or for each row of a table of translations."""

from collections.abc import Iterator
from itertools import islice

from lxml import etree

from sensift.corpus.language_detection import detect_language
from sensift.corpus.rows import ParallelRow
from sensift.formats.headers import find_header
from sensift.formats.input_file import TEXT_LABEL, InputFile
from sensift.formats.readers.grid import records_to_rows
from sensift.formats.readers.office import open_office_zip, read_office_file
from sensift.formats.xml_stream import Element, get_local_name, parse_elements

NAME = "Word document"
TEXT_BY_ELEMENT = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "p": " "}
TEXT_ELEMENTS = [f"{{*}}{name}" for name in ("t", *TEXT_BY_ELEMENT)]
# Text boxes and moved text are stored twice. Deleted text is not in `t` elements.
IGNORED_ELEMENTS = [f"{{*}}{name}" for name in ("Fallback", "moveFrom", "pPr", "rt")]
NOTE_REFERENCES = {
    "footnoteReference": "a footnote",
    "endnoteReference": "an endnote",
    "commentReference": "a comment",
}
TEXT_LENGTH_XPATH = etree.XPath("string-length()")


def recognises(file: InputFile) -> bool:
    return file.suffix == ".docx"


def read(file: InputFile) -> Iterator[ParallelRow]:
    with (
        open_office_zip(file, read_office_file(file)) as archive,
        archive.open("word/document.xml") as content,
    ):
        for body in parse_elements(content, file, "body"):
            etree.strip_elements(body, *IGNORED_ELEMENTS)
            _report_skipped_notes(file, body)
            text_boxes = list(body.iter("{*}txbxContent"))
            body.extend(text_boxes)  # out of the paragraphs that they are anchored in
            if _is_parallel(body, bool(file.header_row)):
                yield from records_to_rows(file, enumerate(_iter_table_rows(body), 1), "table row")
            else:
                yield from (
                    ParallelRow({TEXT_LABEL: text})
                    for text in map(_extract_run_text, body.iter("{*}p"))
                    if text
                )


def _report_skipped_notes(file: InputFile, body: Element) -> None:
    """Count notes as skipped. As rows, they would shift the pairing of paragraphs with the translation."""
    tags = [f"{{*}}{name}" for name in ("p", *NOTE_REFERENCES)]
    paragraph_number = 0
    for name in map(get_local_name, body.iter(tags)):
        if name == "p":
            paragraph_number += 1
        else:
            file.record_skipped_row(NOTE_REFERENCES[name], f"paragraph {paragraph_number}")


def _extract_run_text(element: Element) -> str:
    return "".join(
        [part.text or TEXT_BY_ELEMENT.get(get_local_name(part), "") for part in element.iter(TEXT_ELEMENTS)]
    ).strip()


def _iter_table_rows(body: Element) -> Iterator[list[str]]:
    return (list(map(_extract_run_text, row.iter("{*}tc"))) for row in body.iterfind("{*}tbl/{*}tr"))


def _is_parallel(body: Element, has_header: bool) -> bool:
    """Return whether most of the text is in table columns that have a header or different languages."""
    multi_cell_rows = (row for row in body.iterfind("{*}tbl/{*}tr") if len(row.findall("{*}tc")) > 1)
    if 2 * sum(map(TEXT_LENGTH_XPATH, multi_cell_rows)) <= TEXT_LENGTH_XPATH(body):
        return False
    rows = islice((cells for cells in _iter_table_rows(body) if len(cells) > 1), 100)
    languages = {detect_language(column) for column in zip(*rows, strict=False)} - {None}
    return (
        has_header or len(languages) > 1 or find_header(list(islice(_iter_table_rows(body), 40))) is not None
    )
