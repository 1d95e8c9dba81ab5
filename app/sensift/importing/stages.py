"""The first four stages of `build.build_corpus`: list files, detect columns, read and join."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.corpus.languages import match_language_tags, parse_language, resolve_language
from sensift.corpus.row_metadata import compile_reference_rule
from sensift.errors import InputError
from sensift.formats.archives import create_temp_directory, list_input_files
from sensift.formats.column_detection import ColumnDetector
from sensift.formats.column_roles import SKIP_ROLE, UNKNOWN_LANGUAGE, DetectedFile, RoleOverrides
from sensift.formats.input_file import LINKS_LABEL, InputFile
from sensift.importing.combining import combine_tables
from sensift.importing.loading import apply_reference_rule, load_table, normalize_origins, unify_language_tags
from sensift.importing.options import ImportOptions
from sensift.importing.report import ImportReport
from sensift.importing.table import SegmentTable


@dataclass(frozen=True)
class FileListing:
    paths: Sequence[Path]  # as the user gave them
    files: list[InputFile]  # with directories and archives expanded


@dataclass(frozen=True)
class ColumnDetection:
    paths: Sequence[Path]  # as the user gave them
    detected_files: list[DetectedFile]
    role_overrides: RoleOverrides
    notes: list[str]


def validate_options(source: str, options: ImportOptions) -> None:
    """Raise `InputError` for an unknown language or an invalid reference rule, before any file is read."""
    for language in (source, *options.languages):
        parse_language(language)
    if options.references:
        compile_reference_rule(options.references)


@contextmanager
def list_files(
    paths: Sequence[Path], options: ImportOptions, progress: ProgressCallback = ignore_progress
) -> Iterator[FileListing]:
    """Expand the directories and archives in `paths` and `options.links`. Delete unpacked files on exit."""
    progress("Reading", 0)
    with create_temp_directory() as temp_directory:
        yield FileListing(paths, list_input_files([*paths, *options.links], temp_directory, options.root))


def detect_columns(listing: FileListing, options: ImportOptions) -> ColumnDetection:
    """Detect the format of each file and the role of each column from a sample of its rows."""
    languages = [parse_language(language) for language in options.languages]
    detector = ColumnDetector(languages, RoleOverrides(options.corrections))
    for file in listing.files:
        file.header_row = options.header_row
    detector.inspect_files(listing.files)
    return ColumnDetection(listing.paths, detector.detected_files, detector.role_overrides, detector.notes)


def read_tables(
    detection: ColumnDetection,
    source: str,
    options: ImportOptions,
    report: ImportReport,
    progress: ProgressCallback,
) -> list[SegmentTable]:
    """Read each required file into a table whose columns are keyed by language tag."""
    source_tag = parse_language(source)
    report.notes += detection.notes
    files = detection.detected_files
    if options.links:
        _restrict_link_files(files, options.links)
    _assign_source_language(files, source_tag)
    if options.languages:
        files = _select_required_files(files, [source_tag, *map(parse_language, options.languages)])
    tables = [
        load_table(detected, report, partial(progress, "Reading", index / len(files)), options.first)
        for index, detected in enumerate(files)
    ]
    # Checked after reading, since a column may first occur after the sampled rows.
    if unused_keys := set(options.corrections) - detection.role_overrides.used_keys:
        raise InputError(f"No file or column is named {' or '.join(sorted(unused_keys))}.")
    if not any(table.columns for table in tables):
        names = ", ".join(Path(path).name for path in detection.paths[:10])
        notes = " ".join(report.notes[:3])
        raise InputError(f"There is no corpus text to import in {names}. {notes}".strip())
    unify_language_tags(tables)
    return tables


def join_tables(
    tables: list[SegmentTable],
    source: str,
    options: ImportOptions,
    report: ImportReport,
    progress: ProgressCallback,
) -> SegmentTable:
    """Combine `tables` into one table whose first column is the language `source`."""
    source_tag = _resolve_source(source, tables)
    table = combine_tables(tables, source_tag, options.unaligned, report, progress)
    select_languages(table, [source_tag], options.languages)
    if options.references:
        apply_reference_rule(table, options.references, report)
    normalize_origins(table)
    return table


def select_languages(table: SegmentTable, leading_tags: Sequence[str], languages: Sequence[str]) -> None:
    """Keep the columns of `leading_tags`, then those of `languages`. An empty `languages` keeps all."""
    selected_tags: list[str] = []
    for language in languages:
        matches = match_language_tags(parse_language(language), table.columns)
        selected_tags += matches or [resolve_language(language, table.columns)]
    table.columns = {tag: table.columns[tag] for tag in [*leading_tags, *(selected_tags or table.columns)]}


def _restrict_link_files(files: list[DetectedFile], link_paths: Sequence[Path]) -> None:
    """Skip every column except the word links in the files at `link_paths`."""
    resolved_paths = {Path(path).resolve() for path in link_paths}
    for detected in files:
        if detected.file.path.resolve() not in resolved_paths:
            continue
        if LINKS_LABEL not in detected.roles.values():
            raise InputError(f"{detected.file.name} has no word links, such as 0-0 1-2.")
        detected.roles = {
            label: role if role == LINKS_LABEL else SKIP_ROLE for label, role in detected.roles.items()
        }


def _assign_source_language(files: list[DetectedFile], source: str) -> None:
    """If no file has `source` and exactly one column has an unknown language, assign `source` to it."""
    unidentified = [
        (detected, label)
        for detected in files
        for label, role in detected.roles.items()
        if role == UNKNOWN_LANGUAGE
    ]
    if len(unidentified) == 1 and not any(match_language_tags(source, each.languages) for each in files):
        detected, label = unidentified[0]
        detected.roles[label] = source
        detected.file.languages = [source, *detected.file.languages]


def _select_required_files(files: list[DetectedFile], languages: list[str]) -> list[DetectedFile]:
    """Omit the files with none of `languages`, unless a language occurs twice and may be a join's pivot."""
    tags = [tag for detected in files for tag in detected.languages]
    if len(set(tags)) < len(tags) or not all(match_language_tags(tag, tags) for tag in languages):
        return files
    return [
        detected
        for detected in files
        if not detected.languages or any(match_language_tags(tag, detected.languages) for tag in languages)
    ]


def _resolve_source(source: str, tables: list[SegmentTable]) -> str:
    try:
        return resolve_language(source, dict.fromkeys(tag for table in tables for tag in table.columns))
    except InputError as error:
        available = "; ".join(
            f"{table.name}: {', '.join(table.columns)}" for table in tables[:20] if table.columns
        )
        raise InputError(f"{error} The source must be a language of the files ({available}).") from None
