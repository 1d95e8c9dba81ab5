"""`source ||| target`, as fast_align takes it, with or without word links as a third part."""

from collections.abc import Iterator

from sensift.corpus.rows import ParallelRow
from sensift.errors import InputError
from sensift.formats.input_file import InputFile

NAME = "source ||| target"


def recognises(file: InputFile) -> bool:
    return file.matches_majority_of_lines(r"\|\|\|")


def read(file: InputFile) -> Iterator[ParallelRow]:
    part_counts = [line.count("|||") + 1 for line in file.head_lines]
    labels = [f"column {number + 1}" for number in range(max(part_counts, key=part_counts.count))]
    for number, line in enumerate(file.iter_lines(), 1):
        parts = line.split("|||")
        if line.strip() and len(parts) != len(labels):
            raise InputError(
                f"{file.name}, line {number}: other lines have {len(labels)} parts with ||| between them, "
                f"but this one has {len(parts)}."
            )
        yield ParallelRow(dict(zip(labels, parts, strict=False)))
