"""The first rows of an upload and the detected column roles, which the user can correct."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from sensift.corpus.languages import FILE_SUFFIX_PATTERN, strip_default_region
from sensift.formats.column_detection import PREVIEW_ROWS
from sensift.formats.column_roles import (
    NON_LANGUAGE_ROLES,
    SKIP_ROLE,
    UNKNOWN_LANGUAGE,
    DetectedFile,
    check_distinct_languages,
    parse_role,
)
from sensift.formats.input_file import TEXT_LABEL, TableHead
from sensift.formats.pretokenised import get_segment_text
from sensift.formats.text_files import normalize_line
from sensift.importing import uploads
from sensift.importing.options import ImportOptions
from sensift.importing.stages import detect_columns, list_files

MAX_PREVIEW_FILES = 60
MAX_PREVIEW_CHARACTERS = 300


@dataclass
class PreviewColumn:
    key: str  # the key of this column in `corrections`
    label: str  # the header in the file; empty if the file has a single text
    role: str
    cells: list[str]


@dataclass
class PreviewFile:
    name: str
    format: str
    columns: list[PreviewColumn]
    references: list[str]  # one per row, if the format stores references outside the columns
    table_head: TableHead | None  # None unless the file is a table


@dataclass
class ImportPreview:
    upload: str
    name: str  # the suggested corpus name
    languages: list[str]
    files: list[PreviewFile]
    more_files: int
    notes: list[str]

    def list_keys(self) -> list[str]:
        return [column.key for file in self.files for column in file.columns]

    def check_languages(self) -> None:
        """Raise `InputError` if two columns of a table, or two texts of a row, have one language."""
        for file in self.files:
            for row in range(1 if file.table_head else PREVIEW_ROWS):
                columns = [
                    column for column in file.columns if file.table_head or any(column.cells[row : row + 1])
                ]
                check_distinct_languages(file.name, {column.label: column.role for column in columns})


def build_preview(token: str, corrections: Mapping[str, str], header_row: int | None = None) -> ImportPreview:
    """Preview the upload `token` with `corrections`, including skipped columns so they can be restored."""
    upload_directory = uploads.get_upload_directory(token)
    skipped_keys = {key for key, role in corrections.items() if parse_role(role, key) == SKIP_ROLE}
    other_corrections = {key: role for key, role in corrections.items() if key not in skipped_keys}
    options = ImportOptions(corrections=other_corrections, root=upload_directory, header_row=header_row)
    with list_files(uploads.list_upload_paths(upload_directory), options) as listing:
        detection = detect_columns(listing, options)
        files = [_build_file_preview(detected, skipped_keys) for detected in detection.detected_files]
    roles = dict.fromkeys(column.role for file in files for column in file.columns)
    languages = [role for role in roles if role not in (*NON_LANGUAGE_ROLES, UNKNOWN_LANGUAGE)]
    display_tags = [
        tag if strip_default_region(tag) in languages else strip_default_region(tag) for tag in languages
    ]
    name = re.split(r"[./]", FILE_SUFFIX_PATTERN.sub("", files[0].name))[0] if files else ""
    return ImportPreview(
        upload=token,
        name=name,
        languages=display_tags,
        files=files[:MAX_PREVIEW_FILES],
        more_files=len(files[MAX_PREVIEW_FILES:]),
        notes=detection.notes[:MAX_PREVIEW_FILES],
    )


def _build_file_preview(detected: DetectedFile, skipped_keys: set[str]) -> PreviewFile:
    """Return the preview of one file, with its language columns first."""
    name = detected.file.name
    rows = detected.sample_rows
    columns = []
    for label, role in sorted(detected.roles.items(), key=lambda item: item[1] in NON_LANGUAGE_ROLES):
        key = f"{name}:{label}"
        texts = (normalize_line(get_segment_text(row.segments.get(label, ""))) for row in rows)
        columns.append(
            PreviewColumn(
                key=key,
                label="" if label == TEXT_LABEL and len(detected.roles) == 1 else label,
                role=SKIP_ROLE if key in skipped_keys else role,
                cells=[text[:MAX_PREVIEW_CHARACTERS] for text in texts],
            )
        )
    references = [normalize_line(row.origin.reference)[:MAX_PREVIEW_CHARACTERS] for row in rows]
    return PreviewFile(
        name, detected.reader.NAME, columns, references if any(references) else [], detected.file.table_head
    )
