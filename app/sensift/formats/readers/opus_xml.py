"""An OPUS XML document on its own, without links: a row for each sentence."""

import re
from collections.abc import Iterator

from sensift.corpus.rows import ParallelRow
from sensift.formats.input_file import TEXT_LABEL, InputFile
from sensift.formats.readers.xces import iter_sentences

NAME = "OPUS XML"


def recognises(file: InputFile) -> bool:
    return file.suffix == ".xml" and bool(re.search(r"<s\s[^>]*\bid\s*=", file.head_markup))


def read(file: InputFile) -> Iterator[ParallelRow]:
    for sentence_id, (segment, origin) in iter_sentences(file):
        yield ParallelRow(
            {TEXT_LABEL: segment}, origin._replace(reference=f"{file.stem}:{sentence_id}", document=file.stem)
        )
