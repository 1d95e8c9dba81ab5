"""The import report: files read, rows skipped, alignment quality and ranges that look misaligned."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from sensift.align.measurements import GOOD_QUALITY, MIN_USABLE_QUALITY, MeasuredAlignment, ShiftedRange
from sensift.corpus.languages import get_language_name
from sensift.corpus.model import Corpus

MAX_REPORT_ITEMS = 200  # per list of files, notes and ranges; an archive may have thousands
# A range is reported if most rows of a window are below the threshold. Isolated rows are flagged per use.
MISALIGNMENT_WINDOW_ROWS = 10
MISALIGNED_FIT_THRESHOLD = 0.5
SAMPLE_PAIR_COUNT = 3
MAX_SHIFTED_SHARE = 0.1  # of the rows, above which the whole language gets a warning


@dataclass
class FileSummary:
    name: str
    format: str
    rows: int
    columns: dict[str, str]  # each label in the file, and what it was read as


@dataclass
class SkippedRows:
    file: str
    reason: str
    rows: int
    first: str = ""  # location of the first skipped row


@dataclass
class MisalignedRange:
    language: str
    first: int  # rows, from 1
    last: int
    reference: str
    example: int  # a misaligned row within the range
    offset: int = 0  # the translation of row N is in row N + offset; 0 if there is no constant offset


@dataclass
class AlignmentSummary:
    language: str
    quality: float | None  # near 1 for a translation, 0 for unrelated text; None without enough evidence
    offset: int  # of the longest shifted range, or 0
    warning: str  # empty unless the language is poor evidence
    examples: list[int]  # evenly spaced rows, from 1


@dataclass
class ReplacementResult:
    previous_rows: int
    dropped_languages: list[str]
    judged_uses: int  # uses with any verdict
    found_uses: int  # those of them that have a match in the new version


@dataclass
class ImportReport:
    source: str = ""
    rows: int = 0
    coverage: dict[str, int] = field(default_factory=dict)  # non-empty rows, by language
    files: list[FileSummary] = field(default_factory=list)
    skipped: list[SkippedRows] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    misaligned: list[MisalignedRange] = field(default_factory=list)
    alignment: list[AlignmentSummary] = field(default_factory=list)
    replacement: ReplacementResult | None = None  # None unless the import replaced a corpus

    def add_skipped_rows(self, file: str, reason: str, rows: int) -> None:
        if rows:
            self.skipped.append(SkippedRows(file, reason, rows))

    def add_corpus_statistics(self, corpus: Corpus, source: str) -> None:
        self.source = source
        self.rows = len(corpus.row_indices)
        self.coverage = {
            tag: int(np.count_nonzero(side.tokens.lengths)) for tag, side in corpus.sides.items()
        }
        ranges = []
        for (source_tag, target), alignment in corpus.alignments.items():
            if source_tag == source and isinstance(alignment, MeasuredAlignment):
                translated = (corpus.sides[source].tokens.lengths > 0) & (
                    corpus.sides[target].tokens.lengths > 0
                )
                self.alignment.append(_summarize_alignment(target, alignment, translated))
                ranges += _list_misaligned_ranges(corpus, target, alignment, translated)
        self.notes[:0] = [summary.warning for summary in self.alignment if summary.warning]
        ranges.sort(key=lambda row_range: row_range.first - row_range.last)  # longest first
        self.misaligned = ranges[:MAX_REPORT_ITEMS]
        if len(self.files) > MAX_REPORT_ITEMS:
            self.notes.insert(
                0, f"{len(self.files):,} files were read. The first {MAX_REPORT_ITEMS} are listed."
            )
        del self.files[MAX_REPORT_ITEMS:], self.notes[MAX_REPORT_ITEMS:]


def merge_reports(previous: dict[str, Any], addition: ImportReport) -> dict[str, Any]:
    """Return the serialized report of a corpus after `addition` added languages to it."""
    merged = asdict(addition) | {"replacement": previous.get("replacement")}
    return merged | {
        key: previous.get(key, []) + merged[key]
        for key in ("files", "skipped", "notes", "misaligned", "alignment")
    }


def describe_offset(offset: int) -> str:
    """Return where a row's translation is, as in `2 rows further down`."""
    return f"{abs(offset):,} {'row' if abs(offset) == 1 else 'rows'} further {'down' if offset > 0 else 'up'}"


def _summarize_alignment(
    language: str, alignment: MeasuredAlignment, translated: np.ndarray
) -> AlignmentSummary:
    name = get_language_name(language)
    quality = alignment.quality
    rows = np.flatnonzero(translated)
    longest = max(
        alignment.shifted_ranges,
        key=lambda shifted: shifted.end - shifted.start,
        default=ShiftedRange(0, 0, 0),
    )
    shifted_count = sum(int(translated[start:end].sum()) for start, end, _ in alignment.shifted_ranges)
    warning = ""
    if shifted_count > MAX_SHIFTED_SHARE * len(rows):
        warning = (
            f"{name} is misaligned: in rows {longest.start + 1:,} to {longest.end:,}, each "
            f"translation is {describe_offset(longest.offset)}. Shifted rows are not used as evidence. "
            f"Add or remove lines near row {longest.start + 1:,}, and import the files again."
        )
    elif quality is not None and quality < MIN_USABLE_QUALITY:
        warning = (
            f"{name} does not seem to be a translation of these rows: its alignment quality is "
            f"{quality:.0%}, so it is not used as evidence. "
            "Check that the files hold the same text in the same order."
        )
    elif quality is not None and quality < GOOD_QUALITY:
        warning = (
            f"{name} is weak evidence: its alignment quality is {quality:.0%}, where a translation reaches "
            f"{GOOD_QUALITY:.0%}. Many rows may be misaligned."
        )
    sample_indices = (2 * np.arange(SAMPLE_PAIR_COUNT) + 1) * len(rows) // (2 * SAMPLE_PAIR_COUNT)
    examples = (np.unique(rows[sample_indices]) + 1).tolist() if len(rows) else []
    return AlignmentSummary(
        language, None if quality is None else round(quality, 2), longest.offset, warning, examples
    )


def _list_misaligned_ranges(
    corpus: Corpus, language: str, alignment: MeasuredAlignment, translated: np.ndarray
) -> list[MisalignedRange]:
    is_unshifted = translated.copy()
    ranges = []
    for start, end, offset in alignment.shifted_ranges:
        is_unshifted[start:end] = False
        ranges.append(((np.flatnonzero(translated[start:end]) + start).tolist(), offset))
    ranges += [(rows, 0) for rows in find_misaligned_ranges(alignment.fit, is_unshifted)]
    return [
        MisalignedRange(
            language=language,
            first=rows[0] + 1,
            last=rows[-1] + 1,
            reference=corpus.origins[rows[0]].reference,
            example=rows[len(rows) // 2] + 1,
            offset=offset,
        )
        for rows, offset in ranges
        if rows
    ]


def find_misaligned_ranges(fit: np.ndarray, translated: np.ndarray) -> list[list[int]]:
    """Return the misaligned row indices of each range in which most rows are misaligned.

    `fit` (scores) and `translated` (booleans) have shape `(row_count,)`. Untranslated rows are ignored.
    """
    rows = np.flatnonzero(translated)
    if len(rows) < MISALIGNMENT_WINDOW_ROWS:
        return []
    is_misaligned = fit[rows] < MISALIGNED_FIT_THRESHOLD
    window = np.ones(MISALIGNMENT_WINDOW_ROWS, np.int32)
    covered = (
        np.convolve(np.convolve(is_misaligned, window, "valid") > 0.6 * MISALIGNMENT_WINDOW_ROWS, window) > 0
    )
    edges = np.flatnonzero(np.diff(covered, prepend=False, append=False)).reshape(-1, 2)
    return [rows[start:end][is_misaligned[start:end]].tolist() for start, end in edges]
