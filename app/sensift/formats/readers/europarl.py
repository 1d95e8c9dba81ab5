"""Europarl's day files: lines of text among <CHAPTER>, <SPEAKER> and <P> tags, which are not XML."""

import re
from collections.abc import Iterator
from itertools import chain

from sensift.corpus.languages import find_language
from sensift.corpus.rows import Origin, ParallelRow
from sensift.formats.input_file import TEXT_LABEL, InputFile

NAME = "Europarl"
TAG_PATTERN = re.compile(r"\s*</?(CHAPTER|SPEAKER|P)(\s[^<>]*)?/?>\s*$")
ATTRIBUTE_PATTERN = re.compile(r'(\w+)=(?:"([^"]*)"|([^\s>/]+))')


class EuroparlTagParser:
    """Tracks the `origin` that the tags so far assign to the following text."""

    def __init__(self, document: str) -> None:
        self.chapter = document
        self.origin = Origin(document, document)

    def consume_tag(self, line: str) -> bool:
        """Update `origin` if `line` is a tag, and return whether it is one."""
        if not (tag := TAG_PATTERN.match(line)):
            return False
        attributes = {key.upper(): quoted or bare for key, quoted, bare in ATTRIBUTE_PATTERN.findall(line)}
        document = self.origin.document
        number = attributes.get("ID", "")
        if tag[1] == "CHAPTER":
            self.chapter = f"{document}, chapter {number}"
            self.origin = Origin(self.chapter, document)
        elif tag[1] == "SPEAKER":
            original = find_language(attributes.get("LANGUAGE", "")) or ""
            self.origin = Origin(
                f"{self.chapter}, turn {number}", document, "", attributes.get("NAME", ""), original
            )
        return True


def recognises(file: InputFile) -> bool:
    return any((tag := TAG_PATTERN.match(line)) and tag[1] != "P" for line in file.head_lines)


def read(file: InputFile) -> Iterator[ParallelRow]:
    parser = EuroparlTagParser(file.stem.partition(".")[0])
    last_text_origin = parser.origin
    for line_number, line in enumerate(chain(file.iter_lines(), ["<CHAPTER>"])):
        previous_origin = parser.origin
        if not parser.consume_tag(line):
            last_text_origin = previous_origin
            yield ParallelRow({TEXT_LABEL: line}, previous_origin)
        elif (
            previous_origin.speaker
            and previous_origin is not last_text_origin
            and previous_origin is not parser.origin
        ):
            file.record_skipped_row("a speaker's turn without text", f"line {line_number}")
