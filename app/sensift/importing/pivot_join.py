"""Joining two tables on the text of a language that both have.

Each pair of an OPUS corpus was aligned apart, so one file may have as two rows what the other has as one.
Such rows are merged.
"""

import re
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sensift.corpus.row_metadata import merge_origins
from sensift.corpus.rows import Origin, Segment
from sensift.formats.pretokenised import get_segment_text
from sensift.importing.table import SegmentColumn, SegmentTable

LOOKAHEAD_ROWS = 4  # rows that only the left table has, within a run of matches
MAX_MERGED_ROWS = 12  # rows of both tables in one match
MIN_MATCH_CHARACTERS = 20  # characters; a shorter text may be part of another by chance
FIRST_SENTENCE_PATTERN = re.compile(rf".{{{MIN_MATCH_CHARACTERS}}}[^.!?。]*.")


class RowMatch(NamedTuple):
    """The half-open row ranges `left:left_end` and `right:right_end` hold the same passage."""

    left: int
    left_end: int
    right: int
    right_end: int


class _PivotColumn:
    """The shared language of one table. Spaces are ignored, since one file may be tokenised."""

    def __init__(self, column: SegmentColumn) -> None:
        self.get_text = lru_cache(64)(lambda row: "".join(column.get_text(row).split()))
        # The hashes of each row and of its first sentence; 0 if it is empty.
        self.hashes = array("q")
        self.first_sentence_hashes = array("q")
        for text in map(self.get_text, range(len(column))):
            self.hashes.append(hash(text))
            self.first_sentence_hashes.append(
                hash(first_sentence[0] if (first_sentence := FIRST_SENTENCE_PATTERN.match(text)) else text)
            )
        self.hash_set = set(self.hashes)
        self.matched_flags = bytearray(len(column))

    def is_unmatched(self, row: int) -> bool:
        return row < len(self.matched_flags) and not self.matched_flags[row]

    def find_contained_run(self, first: int, text: str) -> int:
        """Return the end of the run of rows from `first` that occur in order in `text`; 0 if too short."""
        end = first
        offset = 0
        size = 0
        while (
            self.is_unmatched(end)
            and self.hashes[end]
            and (start := text.find(self.get_text(end), offset)) >= 0
        ):
            offset = start + len(self.get_text(end))
            size = size + len(self.get_text(end))
            end = end + 1
        return end if size >= MIN_MATCH_CHARACTERS else 0


def _find_anchors(left: Sequence[int], right: Sequence[int]) -> dict[int, int]:
    """Map each key that occurs exactly once on both sides to its left row."""
    left_counts = Counter(left)
    right_counts = Counter(right)
    return {key: row for row, key in enumerate(left) if left_counts[key] == right_counts[key] == 1}


def match_rows(left_column: SegmentColumn, right_column: SegmentColumn) -> list[RowMatch]:
    """Match rows by text: at unique texts, then after the previous match, then in order of occurrence."""
    left = _PivotColumn(left_column)
    right = _PivotColumn(right_column)
    by_text = _find_anchors(left.hashes, right.hashes)
    by_first_sentence = _find_anchors(left.first_sentence_hashes, right.first_sentence_hashes)
    matches: list[RowMatch] = []

    def record_match(match: RowMatch) -> None:
        matches.append(match)
        left.matched_flags[match.left : match.left_end] = b"\1" * (match.left_end - match.left)
        right.matched_flags[match.right : match.right_end] = b"\1" * (match.right_end - match.right)

    for row, key in enumerate(right.hashes):
        if key and right.is_unmatched(row):
            expected = matches[-1].left_end if matches else 0
            anchor = by_text.get(key, by_first_sentence.get(right.first_sentence_hashes[row]))
            candidate_rows = [
                *([] if anchor is None else [anchor]),
                *range(expected, expected + LOOKAHEAD_ROWS),
            ]
            candidates = (_extend_match(left, right, left_row, row) for left_row in candidate_rows)
            if match := next(filter(None, candidates), None):
                record_match(match)

    unmatched_rows: dict[int, deque[int]] = defaultdict(deque)
    for row, key in enumerate(left.hashes):
        if key and left.is_unmatched(row):
            unmatched_rows[key].append(row)
    for row, key in enumerate(right.hashes):
        if right.is_unmatched(row) and unmatched_rows.get(key):
            left_row = unmatched_rows[key].popleft()
            record_match(RowMatch(left_row, left_row + 1, row, row + 1))
    return matches


def _extend_match(left: _PivotColumn, right: _PivotColumn, left_row: int, right_row: int) -> RowMatch | None:
    """Extend the shorter side by one row at a time while it is a prefix of the other side."""
    if not left.is_unmatched(left_row) or not left.hashes[left_row]:
        return None
    match = RowMatch(left_row, left_row + 1, right_row, right_row + 1)
    if left.hashes[left_row] == right.hashes[right_row]:
        return match
    left_text = left.get_text(left_row)
    right_text = right.get_text(right_row)
    for _ in range(MAX_MERGED_ROWS - 2):
        if right_text.startswith(left_text) and left.is_unmatched(match.left_end):
            left_text = left_text + left.get_text(match.left_end)
            match = match._replace(left_end=match.left_end + 1)
        elif left_text.startswith(right_text) and right.is_unmatched(match.right_end):
            right_text = right_text + right.get_text(match.right_end)
            match = match._replace(right_end=match.right_end + 1)
        else:
            break
        if left_text == right_text:
            return match
    # One file may lack a sentence that the other has in the same row.
    if left.hashes[left_row] in right.hash_set or right.hashes[right_row] in left.hash_set:
        return None
    if end := left.find_contained_run(left_row, right.get_text(right_row)):
        return RowMatch(left_row, end, right_row, right_row + 1)
    if end := right.find_contained_run(right_row, left.get_text(left_row)):
        return RowMatch(left_row, left_row + 1, right_row, end)
    return None


def _count_characters(segment: Segment) -> int:
    return len(get_segment_text(segment).replace(" ", ""))


def merge_tables(
    left: SegmentTable, right: SegmentTable, matches: Sequence[RowMatch], pivot: str
) -> SegmentTable:
    """Return the full outer join in `left` order. Unmatched rows stay after their preceding row."""
    by_left = {match.left: match for match in matches}
    by_right = {match.right: match for match in matches}
    insertions: dict[int, list[int]] = defaultdict(
        list
    )  # the unmatched right rows that go before each left row
    row = 0
    left_row = 0
    while row < len(right):
        if match := by_right.get(row):
            row = match.right_end
            left_row = match.left_end
        else:
            insertions[left_row].append(row)
            row += 1
    rows = []
    left_row = 0
    while True:
        rows += [RowMatch(left_row, left_row, row, row + 1) for row in insertions.get(left_row, ())]
        if left_row == len(left):
            break
        rows.append(by_left.get(left_row) or RowMatch(left_row, left_row + 1, 0, 0))
        left_row = rows[-1].left_end

    starts, ends, right_starts, right_ends = zip(*rows, strict=True)
    columns = {tag: column.regroup_rows(starts, ends) for tag, column in left.columns.items()}
    for tag, column in right.columns.items():
        added = map(column.join_rows, right_starts, right_ends, strict=True)
        if tag not in columns:
            columns[tag] = SegmentColumn(added)
        else:
            sort_key = _count_characters if tag == pivot else bool
            columns[tag] = SegmentColumn(
                max(segments, key=sort_key) for segments in zip(columns[tag], added, strict=True)
            )
    unknown = Origin()
    origins = [
        merge_origins(
            left.origins[left_start] if left_start < left_end else unknown,
            right.origins[right_start] if right_start < right_end else unknown,
        )
        for left_start, left_end, right_start, right_end in rows
    ]
    return SegmentTable(left.name, columns, origins)


def project_columns(
    row_count: int, right: SegmentTable, matches: Sequence[RowMatch]
) -> tuple[dict[str, SegmentColumn], int]:
    """Return the columns of `right` aligned to `row_count` unmerged left rows, and the unmatched count."""
    starts = [0] * row_count
    ends = [0] * row_count
    for match in matches:
        if match.left_end - match.left == 1:
            starts[match.left] = match.right
            ends[match.left] = match.right_end
    columns = {
        tag: SegmentColumn(map(column.join_rows, starts, ends, strict=True))
        for tag, column in right.columns.items()
    }
    return columns, len(right) - sum(ends) + sum(starts)
