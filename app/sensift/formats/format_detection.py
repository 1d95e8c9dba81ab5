"""Selecting the reader for a file's format."""

import re
from types import ModuleType

from sensift.formats.input_file import InputFile
from sensift.formats.readers import (
    conllu,
    delimited,
    docx,
    europarl,
    fast_align,
    giza,
    opus_xml,
    pharaoh,
    plain_text,
    references,
    senseval,
    spreadsheet,
    tmx,
    usfm,
    vertical,
    xces,
    xliff,
)
from sensift.formats.text_files import NotTextError

# Readers are tried in this order.
STRUCTURED_READERS = (docx, spreadsheet, tmx, xliff, xces, senseval, opus_xml)
LINE_BASED_READERS = (
    usfm,
    references,
    conllu,
    giza,
    pharaoh,
    vertical,
    fast_align,
    delimited,
    europarl,
    plain_text,
)
SENTENCE_DELIMITED_READERS = (conllu, vertical)  # these formats mark empty sentences explicitly
# Rejected, since the plain text reader would import their markup.
UNSUPPORTED_SUFFIX_PATTERN = re.compile(
    r"\.(xml|html?|xhtml|json|jsonl|pdf|rtf|tbx|srt|vtt|po|dtd|xsd|rng|doc|odt|epub)"
)


def select_reader(file: InputFile) -> ModuleType:
    """Return the first reader module that recognises `file`. Raise `NotTextError` if it is unsupported."""
    if reader := next((reader for reader in STRUCTURED_READERS if reader.recognises(file)), None):
        return reader
    if UNSUPPORTED_SUFFIX_PATTERN.fullmatch(file.suffix) or (
        file.head_markup.startswith("<?xml") and not vertical.recognises(file)
    ):
        raise NotTextError(
            f"{file.name} is in no format that Sensift reads. Save it as plain text, DOCX, a table or TMX."
        )
    return next(reader for reader in LINE_BASED_READERS if reader.recognises(file))
