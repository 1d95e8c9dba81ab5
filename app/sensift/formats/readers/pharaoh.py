"""Pharaoh word links for the rows of other files: `0-0 1-2`, and `1p2` or `1?2` for a possible link."""

from collections.abc import Iterator

from sensift.corpus.languages import find_language, list_common_languages
from sensift.corpus.rows import ParallelRow
from sensift.formats.input_file import LINKS_LABEL, InputFile

NAME = "Pharaoh links"
LINK_LINE_PATTERN = r"^\s*(\d{1,9}[-p?]\d{1,9}(\s+|$))+$"


def recognises(file: InputFile) -> bool:
    # A file with a language suffix is text, such as a list of sports scores.
    return (
        file.matches_majority_of_lines(LINK_LINE_PATTERN)
        and find_language(file.suffix[1:]) not in list_common_languages()
    )


def read(file: InputFile) -> Iterator[ParallelRow]:
    return (ParallelRow({LINKS_LABEL: line}) for line in file.iter_lines())
