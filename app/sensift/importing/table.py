"""Tables of text segments, with one flat buffer per language."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Self

import numpy as np

from sensift.corpus.row_metadata import merge_origins
from sensift.corpus.rows import AnnotatedToken, Dependency, Origin, Segment, TaggedText
from sensift.formats.pretokenised import append_dependencies

LanguagePair = tuple[str, str]


class SegmentColumn:
    """The segments of one language. Each ends with a space, so removing an offset merges two rows."""

    def __init__(self, segments: Iterable[Segment] = ()) -> None:
        self.data = bytearray()
        self.ends = array("q", [0])
        self.words: list[AnnotatedToken] = []
        self.word_ends = array("q", [0])
        self.dependencies: list[Dependency] = []  # of the first `words`
        for segment in segments:
            self.append(segment)

    def append(self, segment: Segment) -> None:
        if isinstance(segment, TaggedText):
            append_dependencies(self.dependencies, len(self.words), segment.dependencies)
            self.words += segment.words
            segment = segment.text
        if segment:
            self.data += f"{segment} ".encode()
        self.ends.append(len(self.data))
        self.word_ends.append(len(self.words))

    def resize_rows(self, row_count: int) -> None:
        """Pad with empty rows or truncate to `row_count` rows."""
        for ends in (self.ends, self.word_ends):
            ends.extend(repeat(ends[-1], row_count + 1 - len(ends)))
            del ends[row_count + 1 :]
        del self.data[self.ends[-1] :], self.words[self.word_ends[-1] :]
        del self.dependencies[len(self.words) :]

    def extend(self, other: SegmentColumn) -> None:
        self.ends.frombytes((np.array(other.ends[1:], np.int64) + len(self.data)).tobytes())
        self.word_ends.frombytes((np.array(other.word_ends[1:], np.int64) + len(self.words)).tobytes())
        self.data += other.data
        append_dependencies(self.dependencies, len(self.words), other.dependencies)
        self.words += other.words

    def __len__(self) -> int:
        return len(self.ends) - 1

    def __iter__(self) -> Iterator[Segment]:
        return map(self.join_rows, range(len(self)), range(1, len(self) + 1), strict=True)

    def get_text(self, row: int) -> str:
        return self.data[self.ends[row] : self.ends[row + 1]].decode()[:-1]

    def join_rows(self, first: int, end: int) -> Segment:
        """Return the rows `first:end` as one segment."""
        text = self.data[self.ends[first] : self.ends[end]].decode()[:-1]
        start = self.word_ends[first]
        stop = self.word_ends[end]
        if start == stop:
            return text
        return TaggedText(text, self.words[start:stop], self.dependencies[start:stop] or ())

    @property
    def row_byte_counts(self) -> np.ndarray:
        """Bytes in each row; 0 for an empty one."""
        return np.diff(self.ends)

    def regroup_rows(self, starts: Sequence[int], ends: Sequence[int]) -> SegmentColumn:
        """Return a column whose row `i` joins the rows `starts[i]:ends[i]`."""
        if not all(end == start for end, start in zip(ends, starts[1:], strict=False)) or starts[0]:
            return SegmentColumn(map(self.join_rows, starts, ends, strict=True))
        column = SegmentColumn()
        column.data = self.data
        column.words = self.words
        column.dependencies = self.dependencies
        column.ends.extend(map(self.ends.__getitem__, ends))
        column.word_ends.extend(map(self.word_ends.__getitem__, ends))
        return column


@dataclass(eq=False)
class SegmentTable:
    name: str  # of the file or files that it comes from
    columns: dict[str, SegmentColumn] = field(default_factory=dict)
    origins: list[Origin] = field(default_factory=list)
    links: dict[LanguagePair, SegmentColumn] = field(
        default_factory=dict
    )  # external word links, as `0-0 1-2`
    keeps_trailing_empty_rows: bool = False  # true if the format marks empty rows explicitly

    def __len__(self) -> int:
        return len(self.origins)

    def list_columns(self) -> list[SegmentColumn]:
        return [*self.columns.values(), *self.links.values()]

    def resize_rows(self, row_count: int) -> None:
        self.origins[row_count:] = [Origin()] * (row_count - len(self))
        for column in self.list_columns():
            column.resize_rows(row_count)

    def count_used_rows(self) -> int:
        """Return the row count without trailing empty rows."""
        used_counts = [
            np.flatnonzero(column.row_byte_counts)[-1:].sum() + bool(column.data)
            for column in self.list_columns()
        ]
        if used_counts:
            return int(max(used_counts))
        return next((row + 1 for row in range(len(self) - 1, -1, -1) if any(self.origins[row])), 0)

    def append_rows(self, other: SegmentTable) -> None:
        """Append the rows of `other`, padding the columns that either table lacks."""
        own_columns = [self.columns.setdefault(tag, SegmentColumn()) for tag in other.columns]
        own_columns += [self.links.setdefault(pair, SegmentColumn()) for pair in other.links]
        for column, other_column in zip(own_columns, other.list_columns(), strict=True):
            column.resize_rows(len(self))
            column.extend(other_column)
        self.origins += other.origins
        self.resize_rows(len(self))

    def append_columns(self, other: SegmentTable) -> None:
        """Add the columns of `other`, which has the same row count."""
        self.columns |= other.columns
        self.links |= other.links
        if any(map(any, other.origins)):
            self.origins = list(map(merge_origins, self.origins, other.origins, strict=True))

    def take_rows(self, rows: Sequence[int]) -> Self:
        ends = [row + 1 for row in rows]
        columns = {
            tag: SegmentColumn(map(column.join_rows, rows, ends, strict=True))
            for tag, column in self.columns.items()
        }
        links = {
            pair: SegmentColumn(map(column.join_rows, rows, ends, strict=True))
            for pair, column in self.links.items()
        }
        return type(self)(self.name, columns, [self.origins[row] for row in rows], links)

    def rename_language(self, old: str, new: str) -> None:
        self.columns = {new if tag == old else tag: column for tag, column in self.columns.items()}
        self.links = {
            (new if first == old else first, new if second == old else second): column
            for (first, second), column in self.links.items()
        }
