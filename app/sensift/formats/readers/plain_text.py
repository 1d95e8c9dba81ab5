"""Plain text with one passage per line, as in Moses. An empty line is a missing translation."""

from collections.abc import Iterator

from sensift.corpus.rows import Origin, ParallelRow
from sensift.formats.input_file import TEXT_LABEL, InputFile

NAME = "Plain text"


def recognises(file: InputFile) -> bool:
    return True


def read(file: InputFile) -> Iterator[ParallelRow]:
    empty_origin = Origin()
    return (ParallelRow({TEXT_LABEL: line}, empty_origin) for line in file.iter_lines())
