"""Importing a corpus, adding languages to it, and adding a headword language."""

import dataclasses
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.corpus.languages import get_language_name, is_same_language, resolve_language
from sensift.corpus.model import Corpus
from sensift.errors import ConflictError, InputError
from sensift.importing.build import build_corpus
from sensift.importing.combining import add_language_columns
from sensift.importing.external_links import reverse_links
from sensift.importing.options import DEFAULT_IMPORT_OPTIONS, ImportOptions
from sensift.importing.processing import align_pairs, align_table, tokenise_table
from sensift.importing.replacement import get_retained_sources, measure_replacement
from sensift.importing.report import ImportReport, merge_reports
from sensift.importing.stages import (
    detect_columns,
    list_files,
    read_tables,
    select_languages,
    validate_options,
)
from sensift.importing.table import SegmentColumn, SegmentTable
from sensift.store.corpora import find_corpus, open_corpus
from sensift.store.database import Store
from sensift.store.versions import publish_corpus, save_report, validate_corpus_name


def import_corpus(
    store: Store,
    name: str,
    paths: Sequence[Path],
    source: str,
    *,
    replace: bool = False,
    options: ImportOptions = DEFAULT_IMPORT_OPTIONS,
    progress: ProgressCallback = ignore_progress,
) -> ImportReport:
    """Run the pipeline of `build_corpus` on `paths`, and store the result as the corpus `name`.

    `source` is the headword language. `replace` permits overwriting an existing corpus. The store is
    unchanged unless every stage succeeds.
    """
    validate_corpus_name(store, name, replace)
    previous = find_corpus(store, name)
    report = ImportReport()
    corpus = build_corpus(paths, source, options, progress, report)
    retained_sources = get_retained_sources(previous, corpus.sides) if previous else []
    sources = list(dict.fromkeys([report.source, *retained_sources]))
    corpus = _add_source_alignments(corpus, sources, progress)
    base_version = previous.version if previous else None
    current = publish_corpus(store, name, corpus, sources, asdict(report), replace, progress, base_version)
    if previous:
        report.replacement = measure_replacement(previous, current)
        save_report(current, asdict(report))
    return report


def add_languages(
    store: Store,
    name: str,
    paths: Sequence[Path],
    *,
    options: ImportOptions = DEFAULT_IMPORT_OPTIONS,
    progress: ProgressCallback = ignore_progress,
) -> ImportReport:
    """Add the translations in `paths` to the corpus `name`, keeping its rows and word links."""
    stored = open_corpus(store, name)
    report = ImportReport()
    previous_report = stored.read_report()
    source = stored.sources[0]
    validate_options(source, options)
    with list_files(paths, options, progress) as listing:
        detection = detect_columns(listing, options)
        tables = read_tables(detection, source, options, report, progress)
    for table in tables:
        for tag in list(table.columns):
            if tag not in stored.languages:
                matches = (stored_tag for stored_tag in stored.languages if is_same_language(stored_tag, tag))
                table.rename_language(tag, next(matches, tag))
    if not {tag for table in tables for tag in table.columns} - stored.languages.keys():
        raise InputError(
            f"{name} already has every language of these files. To change its text, replace the corpus.",
            cli_hint="Use --replace instead of --add.",
        )
    stored_rows = stored.read_rows()
    shared_tags = [
        tag for tag in stored_rows.sides if tag == source or any(tag in table.columns for table in tables)
    ]
    base = SegmentTable(
        f"the corpus {name}",
        {tag: SegmentColumn(stored_rows.sides[tag].texts) for tag in shared_tags},
        list(stored_rows.origins),
    )
    add_language_columns(base, tables, source, options.unaligned, report, progress)
    base.resize_rows(stored.row_count)
    select_languages(base, [], options.languages)
    base.columns = {tag: column for tag, column in base.columns.items() if tag not in stored_rows.sides}
    tokenised = tokenise_table(base, progress)
    extended = align_table(tokenised, stored.sources, progress, stored_rows.sides)
    corpus = Corpus(
        extended.sides,
        {**stored_rows.alignments, **extended.alignments},
        stored_rows.origins,
        stored_rows.row_indices,
    )
    report.add_corpus_statistics(corpus, source)
    merged_report = merge_reports(previous_report, report)
    publish_corpus(store, name, corpus, stored.sources, merged_report, True, progress, stored.version)
    return report


def add_source(
    store: Store, name: str, language: str, *, progress: ProgressCallback = ignore_progress
) -> str:
    """Make `language` a headword language of the corpus `name`, and return its tag."""
    stored = open_corpus(store, name)
    if (tag := resolve_language(language, stored.languages)) in stored.sources:
        raise ConflictError(f"{get_language_name(tag)} is already a headword language of {name}.")
    sources = [*stored.sources, tag]
    progress("Reading", 0)
    report = stored.read_report()
    corpus = _add_source_alignments(stored.read_rows(), sources, progress)
    publish_corpus(store, name, corpus, sources, report, True, progress, stored.version)
    return tag


def _add_source_alignments(corpus: Corpus, sources: Sequence[str], progress: ProgressCallback) -> Corpus:
    """Align each of `sources` with every other language, reversing existing links where possible."""
    alignments = dict(corpus.alignments)
    for source in sources:
        for (first, second), alignment in list(alignments.items()):
            if second == source and (second, first) not in alignments:
                alignments[second, first] = dataclasses.replace(
                    alignment, links=reverse_links(alignment.links)
                )
        missing_pairs = [
            (source, tag) for tag in corpus.sides if tag != source and (source, tag) not in alignments
        ]
        alignments |= align_pairs(corpus.sides, missing_pairs, progress)
    return dataclasses.replace(corpus, alignments=alignments)
