"""Sentence splitting and sentence alignment of unaligned documents."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise

import numpy as np

from sensift.core.progress import ProgressCallback
from sensift.corpus.languages import get_language_name
from sensift.corpus.row_metadata import merge_origins
from sensift.corpus.rows import Origin, Segment, TaggedText
from sensift.formats.pretokenised import get_segment_text, join_segments
from sensift.importing.report import ImportReport
from sensift.importing.table import SegmentColumn, SegmentTable

MAX_WRAPPED_LINE_BYTES = 130  # upper bound on the line length of hard-wrapped text, allowing for accents
SENTENCE_END_PATTERN = re.compile(r"[.!?…:。！？؟\"'»”’)]$")


def split_into_sentence_rows(document: SegmentTable) -> SegmentTable:
    """Return the monolingual `document` with one row per sentence."""
    from sensift.corpus.tokens import split_sentences  # slow import

    [(language, column)] = document.columns.items()
    sentences = SegmentColumn()
    origins = []
    for paragraph, origin in _iter_paragraphs(column, document.origins):
        for sentence in (
            [paragraph] if isinstance(paragraph, TaggedText) else split_sentences(paragraph, language)
        ):
            sentences.append(sentence)
            origins.append(origin)
    return SegmentTable(document.name, {language: sentences}, origins)


def _iter_paragraphs(column: SegmentColumn, origins: list[Origin]) -> Iterator[tuple[Segment, Origin]]:
    """Yield each line, or each block of lines if the text is hard-wrapped (full lines end mid-sentence)."""
    lines = [line for line in map(column.get_text, range(min(len(column), 2000))) if line]
    width = np.quantile(list(map(len, lines)) or [0], 0.9)
    continued_count = sum(len(line) > 0.7 * width and not SENTENCE_END_PATTERN.search(line) for line in lines)
    rows = zip(column, origins, strict=True)
    if not (40 < width < MAX_WRAPPED_LINE_BYTES and continued_count > 0.4 * len(lines)) or column.words:
        yield from (row for row in rows if row[0])
        return
    for (has_text, origin), run in groupby(rows, lambda row: (bool(row[0]), row[1])):
        if has_text:
            yield join_segments([line for line, _ in run]), origin


def align_document_tables(
    originals: Sequence[SegmentTable],
    translations: Sequence[Sequence[SegmentTable]],
    source: str,
    report: ImportReport,
    progress: ProgressCallback,
    merge_rows: bool = True,
) -> None:
    """Add the tables `translations[i]` to `originals[i]` as sentence-aligned columns, in place.

    With `merge_rows`, rows end where all languages have a sentence boundary. Without it, the originals
    keep their rows, and a sentence that translates several rows is skipped.
    """
    from sensift.align.sentences import Bead, align_documents  # slow import

    def list_texts(table: SegmentTable, language: str) -> list[str]:
        return list(map(get_segment_text, table.columns[language]))

    languages = list(
        dict.fromkeys(tag for tables in translations for table in tables for tag in table.columns)
    )
    beads: dict[SegmentTable, list[Bead]] = {}
    for language_index, tag in enumerate(languages):
        pairs = [
            (original, table)
            for original, tables in zip(originals, translations, strict=True)
            for table in tables
            if tag in table.columns
        ]
        bead_paths = align_documents(
            [(list_texts(original, source), list_texts(table, tag)) for original, table in pairs],
            partial(_report_progress, progress, language_index, len(languages)),
        )
        beads |= {table: path for (_, table), path in zip(pairs, bead_paths, strict=True)}

    for original, tables in zip(originals, translations, strict=True):
        starts_row = np.ones(len(original) + 1, bool)
        for table in tables if merge_rows else ():
            starts_row[[sentence for sentences, _ in beads[table] for sentence in sentences[1:]]] = False
        boundaries = np.flatnonzero(starts_row).tolist()
        row_by_sentence = np.cumsum(starts_row) - 1
        original.columns = {
            tag: column.regroup_rows(boundaries[:-1], boundaries[1:])
            for tag, column in original.columns.items()
        }
        original.origins = [original.origins[first] for first, _ in pairwise(boundaries)]
        for table in tables:
            [(tag, column)] = table.columns.items()
            rows: list[list[Segment]] = [[] for _ in original.origins]
            for sentences, target_indices in beads[table]:
                if (
                    sentences
                    and target_indices
                    and (row := row_by_sentence[sentences[0]]) == row_by_sentence[sentences[-1]]
                ):
                    rows[row] += [column.join_rows(index, index + 1) for index in target_indices]
                    original.origins[row] = merge_origins(
                        original.origins[row], table.origins[target_indices[0]]
                    )
            original.columns[tag] = SegmentColumn(map(join_segments, rows))
            unmatched_count = len(table) - sum(map(len, rows))
            report.add_skipped_rows(
                table.name, f"no {get_language_name(source)} sentence matches", unmatched_count
            )


def _report_progress(
    progress: ProgressCallback, language_index: int, language_count: int, stage: str, share: float
) -> None:
    progress(stage, (language_index + share) / language_count)
