"""A reference for each row of other files: `*.ids`, `DOCUMENT_IDS.tsv` and eBible's `vref.txt`."""

import re
from collections.abc import Iterator

from sensift.corpus.row_metadata import parse_default_reference
from sensift.corpus.rows import Origin, ParallelRow
from sensift.formats.input_file import InputFile, strip_compression_suffix

NAME = "References"


def recognises(file: InputFile) -> bool:
    if file.matches_majority_of_lines(r"^[A-Z\d]{3} \d+:\d+\s*$"):  # verses, whatever the file's name
        return True
    name_match = re.search(r"(^|[-_. ])(doc(ument)?)?ids$", file.stem, re.IGNORECASE)
    return file.suffix in (".ids", ".docids") or (
        bool(name_match) and not file.matches_majority_of_lines(r"[\t;,].* .* ")
    )


def read(file: InputFile) -> Iterator[ParallelRow]:
    for line in file.iter_lines():
        cells = line.strip().split("\t")
        if len(cells) == 4 and ".xml" in cells[0]:  # from OPUS: two documents, and the sentences in each
            document = strip_compression_suffix(cells[0]).stem
            yield ParallelRow({}, Origin(f"{document}:{cells[2]}", document))
        else:
            yield ParallelRow({}, parse_default_reference(":".join(cells)))
