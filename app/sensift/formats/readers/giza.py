"""GIZA++'s `A3.final`: a heading, the target, and the source with each word's targets, counted from 1."""

import re
from collections.abc import Iterator

from sensift.corpus.rows import ParallelRow
from sensift.errors import InputError
from sensift.formats.input_file import LINKS_LABEL, InputFile

NAME = "GIZA++"
HEADER_PREFIX = "# Sentence pair ("
WORD_PATTERN = re.compile(r"(?<!\S)(\S+) \(\{([\d ]*)\}\)")


def recognises(file: InputFile) -> bool:
    return any(line.startswith(HEADER_PREFIX) for line in file.head_lines[:4])


def read(file: InputFile) -> Iterator[ParallelRow]:
    lines = enumerate(file.iter_lines(), 1)
    for line_number, heading in lines:
        if not heading.strip():
            continue
        (_, target) = next(lines, (0, ""))
        (_, source) = next(lines, (0, ""))
        if not heading.startswith(HEADER_PREFIX) or not source.startswith("NULL ({"):
            raise InputError(
                f"{file.name}, line {line_number}: a sentence pair of three lines should begin here."
            )
        words = WORD_PATTERN.findall(source)[1:]
        links = [
            f"{source_index}-{int(position) - 1}"
            for source_index, (_, target_positions) in enumerate(words)
            for position in target_positions.split()
        ]
        yield ParallelRow(
            {"source": " ".join(form for form, _ in words), "target": target, LINKS_LABEL: " ".join(links)}
        )
