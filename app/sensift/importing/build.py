"""The import pipeline, from files to a corpus in memory."""

from collections.abc import Sequence
from pathlib import Path

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.corpus.model import Corpus
from sensift.importing.options import DEFAULT_IMPORT_OPTIONS, ImportOptions
from sensift.importing.processing import align_table, tokenise_table
from sensift.importing.report import ImportReport
from sensift.importing.stages import detect_columns, join_tables, list_files, read_tables, validate_options


def build_corpus(
    paths: Sequence[Path],
    source: str,
    options: ImportOptions = DEFAULT_IMPORT_OPTIONS,
    progress: ProgressCallback = ignore_progress,
    report: ImportReport | None = None,
) -> Corpus:
    """List, detect, read, join, tokenise and align. `imports.import_corpus` adds the last stage, storing.

    `paths` are files, directories or archives. `source` is the headword language, which becomes the first
    side of the corpus. Each stage adds its notes to `report`.
    """
    report = report or ImportReport()
    validate_options(source, options)
    with list_files(paths, options, progress) as listing:
        detection = detect_columns(listing, options)
        tables = read_tables(detection, source, options, report, progress)
    table = join_tables(tables, source, options, report, progress)
    del listing, detection, tables  # they would keep the raw text in memory during the remaining stages
    source_tag = next(iter(table.columns))
    tokenised = tokenise_table(table, progress)
    corpus = align_table(tokenised, [source_tag], progress)
    report.add_corpus_statistics(corpus, source_tag)
    return corpus
