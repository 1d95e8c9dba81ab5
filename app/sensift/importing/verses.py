"""Matching Bible translations by verse, and merging the verses that are translated together."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sensift.corpus.languages import get_language_name
from sensift.corpus.rows import Origin, Segment
from sensift.errors import InputError
from sensift.formats.pretokenised import join_segments
from sensift.importing.table import SegmentColumn, SegmentTable

RANGE_MARKER = "<range>"  # eBible: this verse is translated with the previous one
VERSE_REFERENCE_PATTERN = re.compile(r"([A-Z\d]{3}) (\d{1,3}):(\d{1,3})(?:-(\d{1,3}))?")


class VerseTable(SegmentTable):
    """A table whose rows are matched by their references, not by their order."""


class VerseRange(NamedTuple):
    book: str
    chapter: int
    first: int
    last: int

    def format_reference(self) -> str:
        return f"{self.book} {self.chapter}:{self.first}" + (f"-{self.last}" * (self.last > self.first))


def parse_verse_range(reference: str) -> VerseRange | None:
    """Parse `MRK 1:2` or `MRK 1:2-3`. Return None for any other reference."""
    if not (match := VERSE_REFERENCE_PATTERN.fullmatch(reference)):
        return None
    return VerseRange(match[1], int(match[2]), int(match[3]), max(int(match[3]), int(match[4] or 0)))


def has_verse_references(table: SegmentTable) -> bool:
    return all(parse_verse_range(origin.reference) for origin in table.origins)


def _list_verse_ranges(table: SegmentTable) -> list[tuple[int, VerseRange]]:
    ranges = (parse_verse_range(origin.reference) for origin in table.origins)
    return [(row, verses) for row, verses in enumerate(ranges) if verses]


def _find_marker_rows(column: SegmentColumn) -> set[int]:
    if f"{RANGE_MARKER} ".encode() not in column.data:
        return set()
    return {row for row in range(len(column)) if column.get_text(row) == RANGE_MARKER}


def merge_marked_ranges(table: SegmentTable) -> SegmentTable:
    """Return `table` with each row that has `<range>` in any language merged into the previous row."""
    marker_rows = set().union(*map(_find_marker_rows, table.columns.values()))
    if not marker_rows:
        return table
    boundaries = [row for row in range(len(table) + 1) if row not in marker_rows or not row]
    merged = SegmentTable(table.name)
    for tag, column in table.columns.items():
        segments = ["" if segment == RANGE_MARKER else segment for segment in column]
        merged.columns[tag] = SegmentColumn(
            join_segments(segments[start:end]) for start, end in pairwise(boundaries)
        )
    for start, end in pairwise(boundaries):
        origin = table.origins[start]
        first = parse_verse_range(origin.reference)
        last = parse_verse_range(table.origins[end - 1].reference)
        if first and last and first[:2] == last[:2]:
            origin = origin._replace(reference=first._replace(last=last.last).format_reference())
        merged.origins.append(origin)
    return merged


def clear_marked_ranges(table: SegmentTable) -> int:
    """Empty each translation that `<range>` extends over several rows, and return their number."""
    cleared_count = 0
    for tag, column in table.columns.items():
        if marker_rows := _find_marker_rows(column):
            cleared_rows = marker_rows | {row - 1 for row in marker_rows}
            table.columns[tag] = SegmentColumn(
                "" if row in cleared_rows else segment for row, segment in enumerate(column)
            )
            cleared_count = cleared_count + len(cleared_rows - marker_rows)
    return cleared_count


def join_by_verse(tables: Sequence[SegmentTable]) -> SegmentTable:
    """Return a row for each verse of any of `tables`. Overlapping verse ranges become one row."""
    _check_distinct_books(tables)
    all_ranges = dict.fromkeys(verses for table in tables for _, verses in _list_verse_ranges(table))
    book_order = {book: index for index, book in enumerate(dict.fromkeys(each.book for each in all_ranges))}
    rows: list[VerseRange] = []
    for verses in sorted(all_ranges, key=lambda verses: (book_order[verses.book], verses)):
        if rows and rows[-1][:2] == verses[:2] and verses.first <= rows[-1].last:
            rows[-1] = rows[-1]._replace(last=max(rows[-1].last, verses.last))
        else:
            rows.append(verses)
    joined = SegmentTable(tables[0].name, origins=[Origin(row.format_reference(), row.book) for row in rows])
    joined.columns, _ = project_verses(joined, tables)
    return joined


def project_verses(
    base: SegmentTable, tables: Sequence[SegmentTable]
) -> tuple[dict[str, SegmentColumn], int]:
    """Return the columns of `tables` on the rows of `base`, and the number of texts that fit no row."""
    row_by_verse = {
        (verses.book, verses.chapter, verse): row
        for row, verses in _list_verse_ranges(base)
        for verse in range(verses.first, verses.last + 1)
    }
    segments: dict[str, list[list[Segment]]] = defaultdict(lambda: [[] for _ in base.origins])
    unmatched_count = 0
    for table in tables:
        for index, (book, chapter, first, last) in _list_verse_ranges(table):
            row = row_by_verse.get((book, chapter, first))
            for tag, column in table.columns.items():
                segment = column.join_rows(index, index + 1)
                if row is not None and row == row_by_verse.get((book, chapter, last)):
                    segments[tag][row].append(segment)
                elif segment:
                    unmatched_count += 1
    return {tag: SegmentColumn(map(join_segments, rows)) for tag, rows in segments.items()}, unmatched_count


def _check_distinct_books(tables: Sequence[SegmentTable]) -> None:
    tables_by_chapter: dict[tuple[str, str, int], SegmentTable] = {}
    for table in tables:
        for row, verses in _list_verse_ranges(table):
            for tag in (tag for tag, column in table.columns.items() if column.get_text(row)):
                other = tables_by_chapter.setdefault((tag, verses.book, verses.chapter), table)
                if other is not table:
                    raise InputError(
                        f"{other.name} and {table.name} both have {verses.book} {verses.chapter} in "
                        f"{get_language_name(tag)}. Leave one out, or give it a region, as in fr-CA."
                    )
