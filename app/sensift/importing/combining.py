"""Combining the tables of several files into one table."""

from collections.abc import Sequence

import numpy as np

from sensift.core.progress import ProgressCallback
from sensift.corpus.languages import get_language_name
from sensift.errors import InputError
from sensift.formats.input_file import strip_compression_suffix
from sensift.importing.file_groups import attach_sidecar_files, concatenate_columns, group_parallel_files
from sensift.importing.pivot_join import match_rows, merge_tables, project_columns
from sensift.importing.report import ImportReport
from sensift.importing.table import SegmentTable
from sensift.importing.unaligned import align_document_tables, split_into_sentence_rows
from sensift.importing.verses import (
    VerseTable,
    clear_marked_ranges,
    has_verse_references,
    join_by_verse,
    merge_marked_ranges,
    project_verses,
)

# Unrelated texts share stock phrases. Below this share of common bytes, two files are different texts.
MIN_TEXT_OVERLAP = 0.1


def combine_tables(
    tables: Sequence[SegmentTable],
    source: str,
    unaligned: bool,
    report: ImportReport,
    progress: ProgressCallback,
) -> SegmentTable:
    """Pair, stack and join `tables` into one. Row N of line-aligned files is row N of the result."""
    bibles: list[SegmentTable] = [
        table for table in tables if isinstance(table, VerseTable) and not unaligned
    ]
    tables = [table for table in tables if table not in bibles]
    paired = list(
        map(merge_marked_ranges, _pair_monolingual_tables(tables, source, unaligned, report, progress))
    )
    if bibles:
        bibles += filter(has_verse_references, paired)
        paired = [join_by_verse(bibles), *(table for table in paired if table not in bibles)]
    first, *others = _stack_by_languages(paired)
    if not others:
        return first
    pending = sorted([first, *others], key=lambda table: source not in table.columns)
    combined = pending.pop(0)
    while table := next((table for table in pending if combined.columns.keys() & table.columns.keys()), None):
        progress("Joining", 1 - len(pending) / (len(others) + 1))
        pending.remove(table)
        combined = _join_on_pivot(combined, table, source, report)
    if pending:
        raise InputError(
            f"{pending[0].name} ({', '.join(pending[0].columns)}) shares no language with {combined.name} "
            f"({', '.join(combined.columns)}), so their rows cannot be matched."
        )
    source_rows = np.flatnonzero(combined.columns[source].row_byte_counts).tolist()
    report.add_skipped_rows(
        "the joined files", f"no {get_language_name(source)} text", len(combined) - len(source_rows)
    )
    return combined if len(source_rows) == len(combined) else combined.take_rows(source_rows)


def add_language_columns(
    base: SegmentTable,
    tables: Sequence[SegmentTable],
    source: str,
    unaligned: bool,
    report: ImportReport,
    progress: ProgressCallback,
) -> None:
    """Add the new languages of `tables` to `base` in place, without changing its rows."""
    if unaligned and not any(source in table.columns for table in tables):
        documents = _stack_by_languages(
            [split_into_sentence_rows(table) for table in tables if len(table.columns) == 1]
        )
        align_document_tables([base], [documents], source, report, progress, merge_rows=False)
        tables = [table for table in tables if len(table.columns) > 1]
    is_bible = has_verse_references(base)
    bibles: list[SegmentTable] = [table for table in tables if isinstance(table, VerseTable)]
    if bibles and not is_bible:
        raise InputError(
            f"{bibles[0].name} is USFM, but {base.name} has no references such as MRK 1:2. "
            "Import it as a whole document.",
            cli_hint="Add --unaligned.",
        )
    tables = [table for table in tables if table not in bibles]
    paired = _pair_monolingual_tables(tables, source, unaligned, report, progress)
    bibles += [table for table in paired if is_bible and has_verse_references(table)]
    if bibles:
        columns, unmatched_count = project_verses(base, [merge_marked_ranges(table) for table in bibles])
        if not columns:
            raise InputError(f"{bibles[0].name} has none of the verses of {base.name}.")
        base.columns |= {tag: column for tag, column in columns.items() if tag not in base.columns}
        report.add_skipped_rows(bibles[0].name, "no row of the corpus matches", unmatched_count)
    for table in _stack_by_languages([table for table in paired if table not in bibles]):
        report.add_skipped_rows(
            table.name, "it translates several rows of the corpus", clear_marked_ranges(table)
        )
        if not (shared_tags := [tag for tag in base.columns if tag in table.columns]):
            base.append_columns(concatenate_columns([base, table]))
            continue
        matches = match_rows(base.columns[shared_tags[0]], table.columns[shared_tags[0]])
        columns, unmatched_count = project_columns(len(base), table, matches)
        if unmatched_count == len(table):
            raise InputError(
                f"{table.name} has none of the {get_language_name(shared_tags[0])} text of {base.name}."
            )
        base.columns |= {tag: column for tag, column in columns.items() if tag not in shared_tags}
        report.add_skipped_rows(table.name, "no row of the corpus matches", unmatched_count)


def _pair_monolingual_tables(
    tables: Sequence[SegmentTable],
    source: str,
    unaligned: bool,
    report: ImportReport,
    progress: ProgressCallback,
) -> list[SegmentTable]:
    """Pair monolingual tables by line, or by sentence alignment if `unaligned`."""
    sidecars = [table for table in tables if not table.columns]
    monolingual = [table for table in tables if len(table.columns) == 1]
    parallel = [table for table in tables if len(table.columns) > 1]
    if unaligned:
        for table in sidecars:
            report.notes.append(f"{table.name} was left out: unaligned documents have no fixed rows.")
        if monolingual and not any(source in table.columns for table in monolingual):
            base = combine_tables(parallel, source, False, report, progress)
            add_language_columns(base, monolingual, source, True, report, progress)
            return [base]
        groups = group_parallel_files([split_into_sentence_rows(table) for table in monolingual])
        return parallel + _align_document_groups(groups, source, report, progress)

    file_groups = group_parallel_files(monolingual)
    # Monolingual files add languages to the rows of a single table or translation memory.
    if len(parallel) == len(file_groups) == 1 and not any(
        table.columns.keys() & parallel[0].columns.keys() for table in monolingual
    ):
        file_groups[0].insert(0, parallel.pop())
    file_groups += [[table] for table in parallel]
    # Sort the groups by the position of their source-language file.
    sort_keys = {table: (source not in table.columns, index) for index, table in enumerate(tables)}
    file_groups.sort(key=lambda members: min(map(sort_keys.__getitem__, members)))
    attach_sidecar_files(sidecars, file_groups, report)
    return [concatenate_columns(members) for members in file_groups]


def _align_document_groups(
    groups: list[list[SegmentTable]], source: str, report: ImportReport, progress: ProgressCallback
) -> list[SegmentTable]:
    originals = []
    translations = []
    for group in groups:
        if original := next((table for table in group if source in table.columns), None):
            originals.append(original)
            translations.append([table for table in group if table is not original])
        else:
            for table in group:
                report.add_skipped_rows(
                    table.name, f"no {get_language_name(source)} document has its name", len(table)
                )
    align_document_tables(originals, translations, source, report, progress)
    return originals


def _stack_by_languages(tables: list[SegmentTable]) -> list[SegmentTable]:
    """Concatenate the rows of tables whose languages are equal, or a subset of another table's."""
    stacks: list[list[SegmentTable]] = []
    for table in sorted(tables, key=lambda table: -len(table.columns)):
        if stack := next(
            (candidate for candidate in stacks if table.columns.keys() <= candidate[0].columns.keys()), None
        ):
            stack.append(table)
        else:
            stacks.append([table])
    sort_keys = {table: index for index, table in enumerate(tables)}
    return [_concatenate_rows(sorted(stack, key=sort_keys.__getitem__)) for stack in stacks]


def _concatenate_rows(tables: list[SegmentTable]) -> SegmentTable:
    if len(tables) == 1:
        return tables[0]
    combined = SegmentTable(tables[0].name)
    for table in tables:
        document = strip_compression_suffix(table.name).stem
        table.origins = [
            origin if origin.document else origin._replace(document=document) for origin in table.origins
        ]
        combined.append_rows(table)
    return combined


def _join_on_pivot(
    combined: SegmentTable, table: SegmentTable, source: str, report: ImportReport
) -> SegmentTable:
    shared_tags = [tag for tag in combined.columns if tag in table.columns]
    pivot = source if source in shared_tags else shared_tags[0]
    left = combined.columns[pivot]
    right = table.columns[pivot]
    matches = match_rows(left, right)
    common_byte_count = sum(right.ends[match.right_end] - right.ends[match.right] for match in matches)
    if common_byte_count < MIN_TEXT_OVERLAP * min(len(left.data), len(right.data)):
        report.notes.append(f"{table.name} is another text than {combined.name}, and its rows come after.")
        return _concatenate_rows([combined, table])
    if combined.links or table.links:
        report.notes.append("The given word links were not used, because joining files changes their rows.")
    matched_count = sum(match.right_end - match.right for match in matches)
    report.notes.append(
        f"{table.name} was joined on {get_language_name(pivot)}: {matched_count:,} of its {len(table):,} "
        "rows matched."
    )
    return merge_tables(combined, table, matches, pivot)
