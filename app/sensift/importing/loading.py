"""Reading one file into a `SegmentTable`, and normalising its origins and language tags."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice

from sensift.corpus.dates import detect_day_first, extract_date, parse_date
from sensift.corpus.languages import is_same_language, parse_language_code, strip_default_region
from sensift.corpus.row_metadata import compile_reference_rule
from sensift.corpus.rows import Origin
from sensift.errors import InputError
from sensift.formats.column_roles import (
    DAY_FIRST_BY_ROLE,
    UNKNOWN_LANGUAGE,
    DetectedFile,
    check_distinct_languages,
)
from sensift.formats.format_detection import LINE_BASED_READERS, SENTENCE_DELIMITED_READERS
from sensift.formats.input_file import LINKS_LABEL, TEXT_LABEL
from sensift.formats.readers import usfm
from sensift.formats.text_files import detect_encoding, normalize_line
from sensift.importing.report import FileSummary, ImportReport, SkippedRows
from sensift.importing.table import SegmentColumn, SegmentTable
from sensift.importing.verses import VerseTable

MAX_ROWS = 20_000_000
UNKNOWN_LANGUAGE_PAIR = "", ""  # the key of links from a separate file


def load_table(
    detected: DetectedFile, report: ImportReport, on_progress: Callable[[], None], row_limit: int = 0
) -> SegmentTable:
    """Read up to `row_limit` rows (0 for all). `on_progress` is called periodically to allow cancellation."""
    file = detected.file
    _check_languages(detected)
    table_class = VerseTable if detected.reader is usfm else SegmentTable
    table = table_class(file.name, keeps_trailing_empty_rows=detected.reader in SENTENCE_DELIMITED_READERS)
    previous_origin = Origin()
    columns = table.columns
    origins = table.origins
    for row_index, row in enumerate(islice(detected.iter_rows(), row_limit or None)):
        for tag, segment in row.segments.items():
            if (column := columns.get(tag)) is None:
                column = SegmentColumn()
                columns[tag] = column
            if len(column.ends) <= row_index:
                column.resize_rows(row_index)
            column.append(segment)
        if row.origin != previous_origin:
            previous_origin = row.origin
        origins.append(previous_origin)
        if row_index % 20_000 == 0:
            on_progress()
            if row_index >= MAX_ROWS:
                raise InputError(f"{file.name} has over {MAX_ROWS:,} rows, which is the limit for a corpus.")
    table.resize_rows(len(table))

    if (links := columns.pop(LINKS_LABEL, None)) is not None:
        left, right, *_ = *columns, *UNKNOWN_LANGUAGE_PAIR
        table.links[left, right] = links
    if columns and not any(column.data for column in columns.values()):
        raise InputError(f"{file.name} is empty: there is no text in it to import.")
    for tag in list(columns):
        if not columns[tag].data:
            del columns[tag]
        elif strip_default_region(tag) not in columns:
            table.rename_language(tag, strip_default_region(tag))

    date_orders = (DAY_FIRST_BY_ROLE[role] for role in detected.roles.values() if role in DAY_FIRST_BY_ROLE)
    _parse_dates(table, next(date_orders, None), report)
    report.files.append(FileSummary(file.name, detected.reader.NAME, len(table), detected.roles))
    report.skipped += [
        SkippedRows(file.name, reason, row_count, file.first_skip_locations[reason])
        for reason, row_count in file.skip_counts.items()
    ]
    report.notes += [f"{file.name}: {change} ({count:,}×)." for change, count in file.change_counts.items()]
    if file.continuation_files:
        report.notes.append(
            f"{file.name} and {len(file.continuation_files):,} more files were read as one Bible."
        )
    if not all(map(parse_language_code, columns)):
        report.notes.append(f"{file.name}: one language is not known, so its words have no lemmas.")
    encoding = str(detect_encoding(file.path)) if detected.reader in LINE_BASED_READERS else None
    if encoding and not encoding.startswith("utf"):
        report.notes.append(
            f"{file.name} does not state its encoding, and was read as {encoding}. "
            "If its accents look wrong, save it as UTF-8 and import it again."
        )
    return table


def _check_languages(detected: DetectedFile) -> None:
    """Allow at most one column of unknown language, and only beside a column of known language."""
    name = detected.file.name
    if detected.file.table_head:
        check_distinct_languages(name, detected.roles)
    unknown_labels = [label for label, role in detected.roles.items() if role == UNKNOWN_LANGUAGE]
    has_known_language = any(tag != UNKNOWN_LANGUAGE for tag in detected.languages)
    if (unknown_labels and not has_known_language) or len(unknown_labels) > 1:
        if unknown_labels == [TEXT_LABEL]:
            suffix = detected.file.suffix
            cause = (
                f"“{suffix[1:]}” is not a known language code"
                if re.fullmatch(r"\.\w\w", suffix)
                else "neither its name nor its content tells its language"
            )
            raise InputError(
                f"{name}: {cause}. Choose its language, or put the code in its name, as in corpus.fr.",
                cli_hint="Use --languages to choose it.",
            )
        quoted_labels = " and ".join(f"“{label}”" for label in unknown_labels)
        raise InputError(
            f"{name}: the languages of {quoted_labels} are not known. "
            "Choose their languages, or name them in a header.",
            cli_hint="Use --languages to choose them, in order.",
        )


def _parse_dates(table: SegmentTable, day_first: bool | None, report: ImportReport) -> None:
    texts = {origin.date for origin in table.origins} - {""}
    if day_first is None and (day_first := detect_day_first(texts)) is None:
        report.notes.append(
            f"{table.name}: dates such as {min(texts)} may have the day or the month first, so only the "
            "year was kept. Read the column as date-dmy or date-mdy to keep them whole."
        )
    dates = {text: parse_date(text, day_first) for text in texts}
    if unparsed := sorted(text for text, date in dates.items() if not date):
        report.notes.append(
            f"{table.name}: {len(unparsed):,} dates were not understood, such as “{unparsed[0][:40]}”."
        )
    if any(text != date for text, date in dates.items()):
        table.origins = [origin._replace(date=dates.get(origin.date, "")) for origin in table.origins]


def apply_reference_rule(table: SegmentTable, pattern: str, report: ImportReport) -> None:
    """Extract each row's document, date and speaker from its reference with the rule `pattern`."""
    rule = compile_reference_rule(pattern)
    unmatched = []
    for row, origin in enumerate(table.origins):
        if parsed_origin := rule(origin.reference):
            table.origins[row] = Origin(*[new or old for new, old in zip(parsed_origin, origin, strict=True)])
        else:
            unmatched.append(origin.reference)
    if len(unmatched) == len(table):
        raise InputError(
            f"The rule “{pattern}” fits none of the references, the first of which is “{unmatched[0]}”."
        )
    if unmatched:
        report.notes.append(f"The rule does not fit {len(unmatched):,} references, such as “{unmatched[0]}”.")
    _parse_dates(table, None, report)


def normalize_origins(table: SegmentTable) -> None:
    """Fill in missing dates from document names, and share equal strings between rows."""

    @cache
    def normalize_fields(document: str, date: str, speaker: str, original: str) -> tuple[str, ...]:
        return normalize_line(document), date or extract_date(document), normalize_line(speaker), original

    previous_origin = Origin()
    normalized = Origin()
    for row, origin in enumerate(table.origins):
        if origin != previous_origin:
            previous_origin = origin
            normalized = Origin(normalize_line(origin.reference), *normalize_fields(*origin[1:]))
        table.origins[row] = normalized


def unify_language_tags(tables: list[SegmentTable]) -> None:
    """Rename a tag such as `en-US` to `en` if another file has `en` and no file has both."""
    tags = list(dict.fromkeys(tag for table in tables for tag in table.columns))
    for tag in tags:
        for base_tag in tags:
            are_distinct = any(tag in table.columns and base_tag in table.columns for table in tables)
            if len(base_tag) < len(tag) and is_same_language(tag, base_tag) and not are_distinct:
                for table in tables:
                    table.rename_language(tag, base_tag)
