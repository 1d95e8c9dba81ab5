"""Detecting the format of each input file, and the language or role of each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from types import ModuleType

from sensift.corpus.dates import parse_date
from sensift.corpus.language_detection import detect_language
from sensift.corpus.languages import (
    find_language,
    get_base_language,
    get_language_name,
    guess_filename_languages,
    match_language_tags,
    parse_filename_language,
)
from sensift.corpus.rows import ParallelRow
from sensift.errors import InputError
from sensift.formats.column_roles import SKIP_ROLE, UNKNOWN_LANGUAGE, DetectedFile, RoleOverrides
from sensift.formats.format_detection import select_reader
from sensift.formats.headers import (
    find_mentioned_language,
    is_text_header,
    parse_header_field,
    parse_header_language,
)
from sensift.formats.input_file import LINKS_LABEL, TEXT_LABEL, InputFile
from sensift.formats.pretokenised import get_segment_text
from sensift.formats.readers import (
    delimited,
    docx,
    fast_align,
    opus_xml,
    pharaoh,
    plain_text,
    sketch_engine_registry,
    spreadsheet,
    tmx,
    usfm,
    vertical,
    xces,
    xliff,
)
from sensift.formats.text_files import NotTextError

SAMPLE_ROWS = 200
PREVIEW_ROWS = 5
LEADING_BYTES = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte-order marks and whitespace
TABULAR_READERS = (delimited, spreadsheet, docx, fast_align)  # a column may hold text or metadata
# Bibles' names hold an ISO 639-3 code: `quc-qucNT.txt`, `70-MATqucNT.usfm` (eBible), `MAT.quc.usfm`.
BIBLE_NAME_PATTERN = re.compile(
    r"([a-z]{3})-\1.*\.txt|\d+-[A-Z\d]{3}([a-z]{3}).*\.usfm|.+\.([a-z]{3})\.(?i:u?sfm)"
)


@dataclass
class UnidentifiedColumn:
    """A text column whose language is not declared."""

    detected_file: DetectedFile
    label: str
    detected_language: str | None


@dataclass
class ColumnDetector:
    """`languages` are the tags that the user expects, in the order of the unlabelled files or columns."""

    languages: Sequence[str] = ()
    role_overrides: RoleOverrides = field(default_factory=RoleOverrides)
    detected_files: list[DetectedFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def inspect_files(self, files: Sequence[InputFile]) -> None:
        """Add each corpus file to `detected_files`, and each skipped file to `notes`."""
        linked_documents = {
            document
            for file in files
            if xces.recognises(file)
            for document in xces.find_linked_documents(file)
        }
        registries = self._apply_registries(files)
        files = self._group_bibles(files)
        single_text_columns: list[UnidentifiedColumn] = []
        for file in files:
            if file in linked_documents or file in registries or not (detected := self._sample_file(file)):
                continue
            unidentified = self._assign_roles(detected)
            if set(detected.roles.values()) == {SKIP_ROLE}:
                continue
            if len(unidentified) == 1 and detected.languages == [UNKNOWN_LANGUAGE]:
                single_text_columns += unidentified
            else:
                self._assign_languages(unidentified, detected.languages, guess_filename_languages(file.name))
            self.detected_files.append(detected)
        self._assign_file_languages(single_text_columns)
        has_links = any(LINKS_LABEL in detected.roles.values() for detected in self.detected_files)
        for detected in self.detected_files:
            detected.has_external_links = has_links
            detected.file.languages = [tag for tag in detected.languages if tag != UNKNOWN_LANGUAGE]

    def _group_bibles(self, files: Sequence[InputFile]) -> list[InputFile]:
        """Return `files` with one file for each USFM Bible, and without a Bible directory's other files."""
        candidates = [file for file in files if file.head_bytes.lstrip(LEADING_BYTES).startswith(b"\\")]
        books = {file: file.name.rpartition("/")[0] for file in candidates if _has_reader(file, usfm)}
        directories = set(books.values())
        first_books = usfm.group_books(
            [file for file in books if self.role_overrides.get_role(file) != SKIP_ROLE]
        )
        selected_files = []
        for file in files:
            if file in books:
                selected_files += [file] if file in first_books else []
            elif (
                file.is_discovered
                and file.name.rpartition("/")[0] in directories
                and file.suffix != ".txt"
                and len(parse_filename_language(file.name.rpartition("/")[2]) or "") != 2
            ):
                self.notes.append(f"{file.name} was left out: it is not a book of the USFM Bible.")
            else:
                selected_files.append(file)
        return selected_files

    def _apply_registries(self, files: Sequence[InputFile]) -> list[InputFile]:
        """Copy each registry's settings to the verticals that it describes, and return the registries."""
        registries = list(filter(sketch_engine_registry.recognises, files))
        verticals = [file for file in files if registries and _has_reader(file, vertical)]
        for file in registries:
            is_only_pair = len(registries) == len(verticals) == 1
            described = (
                verticals
                if is_only_pair
                else sketch_engine_registry.find_described_verticals(file, verticals)
            )
            if not described:
                self.notes.append(f"{file.name} was left out: it is the registry of none of these verticals.")
            for other in described:
                other.registry = sketch_engine_registry.read_settings(file)
        return registries

    def _sample_file(self, file: InputFile) -> DetectedFile | None:
        """Select the file's reader and read a sample. Return None if the file is skipped."""
        override = self.role_overrides.get_role(file)
        if override == SKIP_ROLE:
            return None
        declared = find_language(override or "") or _parse_file_language(file)
        try:
            reader = select_reader(file) if file.head_bytes else plain_text
            sample = list(islice(reader.read(file), SAMPLE_ROWS))
            if reader is plain_text and all(map(_is_blank, sample)):  # a New Testament in eBible's layout
                sample = list(islice(dropwhile(_is_blank, reader.read(file)), SAMPLE_ROWS)) or sample
        except NotTextError:
            # Skip `logo.png`, whose suffix is a rare language code by chance. Fail on `corpus.fr`.
            is_corpus_file = declared and len(get_base_language(declared)) == 2 and file.suffix != ".xml"
            if is_corpus_file or not file.is_discovered:
                raise
            self.notes.append(f"{file.name} was left out: it is not corpus text.")
            return None
        if not sample and file.is_discovered and not declared:
            self.notes.append(f"{file.name} was left out: it is empty.")
            return None
        if not sample:
            raise InputError(f"{file.name} is empty: there is no text in it to import.")
        return DetectedFile(file, reader, self.role_overrides, sample_rows=sample)

    def _assign_roles(self, detected: DetectedFile) -> list[UnidentifiedColumn]:
        """Set `detected.roles`, and return the text columns whose language is still unknown."""
        file = detected.file
        sample = detected.sample_rows
        detected.sample_rows = sample[:PREVIEW_ROWS]
        cells = {
            label: [text for row in sample if (text := get_segment_text(row.segments.get(label, "")).strip())]
            for label in dict.fromkeys(label for row in sample for label in row.segments)
        }
        overrides = {label: role for label in cells if (role := self.role_overrides.get_role(file, label))}
        is_tabular = detected.reader in TABULAR_READERS and list(cells) != [TEXT_LABEL]
        roles = {
            label: overrides.get(label)
            or (_detect_column_role(label, texts) if is_tabular else _detect_label_role(label))
            for label, texts in cells.items()
        }
        detected.roles = roles
        if is_tabular:
            self._skip_extra_columns(detected, cells, overrides)
        unidentified = [
            label for label, role in roles.items() if role == UNKNOWN_LANGUAGE and label not in overrides
        ]
        if (
            len(unidentified) == 1
            and detected.languages == [UNKNOWN_LANGUAGE]
            and (declared := _parse_file_language(file))
        ):
            roles[unidentified.pop()] = declared
        return [
            UnidentifiedColumn(
                detected,
                label,
                (find_mentioned_language(label) if is_tabular else None) or detect_language(cells[label]),
            )
            for label in unidentified
        ]

    def _skip_extra_columns(
        self, detected: DetectedFile, cells: dict[str, list[str]], overrides: dict[str, str]
    ) -> None:
        """Skip duplicate language columns, and unlabelled prose if two languages are labelled."""
        roles = detected.roles
        labelled_tags = [tag for tag in detected.languages if tag != UNKNOWN_LANGUAGE]
        if not detected.languages:
            roles |= {
                label: UNKNOWN_LANGUAGE
                for label, texts in cells.items()
                if label not in overrides and _has_words(texts)
            }
        assigned_roles = set(overrides.values())
        for label, role in roles.items():
            if label in overrides or role not in detected.languages:
                continue
            is_extra = (
                len(labelled_tags) > 1 and not is_text_header(label)
                if role == UNKNOWN_LANGUAGE
                else role in assigned_roles
            )
            if is_extra:
                roles[label] = SKIP_ROLE
                self.notes.append(f"{detected.file.name}: the column “{label}” was left out.")
            elif len(get_base_language(role)) == 3 and role not in (UNKNOWN_LANGUAGE, "grc"):
                self.notes.append(
                    f"{detected.file.name}: the column “{label}” was read as {get_language_name(role)}."
                )
            assigned_roles.add(role)

    def _assign_file_languages(self, columns: list[UnidentifiedColumn]) -> None:
        """Assign languages to single-text files, by file name unless the content contradicts it."""
        declared = [
            tag for detected in self.detected_files for tag in detected.languages if tag != UNKNOWN_LANGUAGE
        ]
        has_labelled_text_file = any(
            other.languages != [UNKNOWN_LANGUAGE] and TEXT_LABEL in other.roles
            for other in self.detected_files
        )
        unresolved = []
        for column in columns:
            file = column.detected_file.file
            filename_tags = guess_filename_languages(file.name)
            if len(filename_tags) == 1 and (
                column.detected_language is None
                or match_language_tags(column.detected_language, filename_tags)
            ):
                column.detected_file.roles[column.label] = filename_tags[0]
            elif (
                file.is_discovered
                and has_labelled_text_file
                and (not column.detected_language or match_language_tags(column.detected_language, declared))
            ):
                self.detected_files.remove(column.detected_file)
                self.notes.append(f"{file.name} was left out: its name gives no language.")
            elif re.fullmatch(r"\.[a-z]{2}", file.suffix) and file.suffix != ".md" and not self.languages:
                continue  # probably a mistyped language code, which is reported rather than guessed
            else:
                unresolved.append(column)
        declared = [tag for detected in self.detected_files for tag in detected.languages]
        self._assign_languages(unresolved, declared, [])

    def _assign_languages(
        self, columns: list[UnidentifiedColumn], declared: list[str], filename_tags: list[str]
    ) -> None:
        """Match columns to the expected languages by content. Assign the remaining languages in order."""
        expected = [tag for tag in self.languages if not match_language_tags(tag, declared)]
        content_agrees = all(
            match_language_tags(column.detected_language, filename_tags)
            for column in columns
            if column.detected_language
        )
        if len(expected) != len(columns) and len(filename_tags) == len(columns) > 1 and content_agrees:
            expected = filename_tags
        matched_tags = [
            next(iter(match_language_tags(column.detected_language, expected)), None)
            if column.detected_language
            else None
            for column in columns
        ]
        if len(expected) == len(columns):
            matched_tags = [tag if matched_tags.count(tag) == 1 else None for tag in matched_tags]
            remaining_tags = (tag for tag in expected if tag not in matched_tags)
            tags: list[str | None] = [tag or next(remaining_tags) for tag in matched_tags]
        else:
            tags = [
                tag or column.detected_language for tag, column in zip(matched_tags, columns, strict=True)
            ]
        for column, tag in zip(columns, tags, strict=True):
            detected = column.detected_file
            name = detected.file.name
            if (
                not tag
                and detected.reader in (tmx, xliff)
                and re.fullmatch("[a-z]{2}(-[a-z]{2})?", column.label)
            ):
                detected.roles[column.label] = column.label[:2]  # a placeholder such as `xx` keeps its name
            elif tag and tag not in detected.languages:
                detected.roles[column.label] = tag
                if tag not in expected and detected.reader is not opus_xml:
                    subject = name if column.label == TEXT_LABEL else f"{name}: “{column.label}”"
                    self.notes.append(f"{subject} was taken to be {get_language_name(tag)}, by its content.")


def _parse_file_language(file: InputFile) -> str | None:
    bible_name = BIBLE_NAME_PATTERN.fullmatch(file.name.rpartition("/")[2])
    return (bible_name and find_language("".join(bible_name.groups("")))) or parse_filename_language(
        file.name
    )


def _is_blank(row: ParallelRow) -> bool:
    return not any(row.segments.values())


def _has_reader(file: InputFile, reader: ModuleType) -> bool:
    try:
        return select_reader(file) is reader
    except NotTextError:
        return False


def _detect_label_role(label: str) -> str:
    return LINKS_LABEL if label == LINKS_LABEL else parse_header_language(label) or UNKNOWN_LANGUAGE


def _detect_column_role(header: str, cells: list[str]) -> str:
    language = parse_header_language(header)
    origin_field = parse_header_field(header)
    is_prose = _is_prose(cells)
    # `id` and `no` are codes of languages too, and so are `age` and most other words of three letters.
    is_ambiguous = origin_field or (language and len(get_base_language(language)) == 3)
    if language and origin_field and is_prose and _is_identifier_column(cells):
        return origin_field
    if language and (is_prose if is_ambiguous else not cells or _has_words(cells)):
        return language
    if not cells:
        return origin_field or SKIP_ROLE
    if _matches_majority(pharaoh.LINK_LINE_PATTERN, cells) and any(" " in cell for cell in cells):
        return LINKS_LABEL
    if is_text_header(header) and _has_words(cells) and (is_prose or not origin_field):
        return UNKNOWN_LANGUAGE if is_prose or len(set(cells)) > len(cells) / 2 else "document"
    if origin_field:
        return origin_field
    if is_prose:
        return UNKNOWN_LANGUAGE
    if _matches_majority(r"^-?\d[\d.,e-]*$", cells) and any(re.match(r"-?0[.,]", cell) for cell in cells):
        return SKIP_ROLE  # an aligner's scores
    if _matches_majority(r"^\w+://|^www\.", cells):
        return "document" if is_text_header(header) else SKIP_ROLE
    is_date = all(len(parse_date(cell, True)) == 10 and not cell.isdigit() for cell in cells)
    return "date" if is_date else "reference"


def _matches_majority(pattern: str, cells: list[str]) -> bool:
    return 2 * sum(bool(re.search(pattern, cell)) for cell in cells) > len(cells)


def _is_identifier_column(cells: list[str]) -> bool:
    """Return whether `cells` under a header such as `id` or `no` are labels, not Indonesian or Norwegian."""
    if _matches_majority(r"^(?=.*\d)\S+(\s\S+){0,5}(?<![.!?])$", cells):
        return True
    has_sentences = _matches_majority(r"\s.*[.!?]$|(\s\S+){4}", [cell[:200] for cell in cells])
    return not has_sentences and detect_language(cells) not in ("id", "ms", "no", "nb", "nn")


def _has_words(cells: list[str]) -> bool:
    return _matches_majority(r"^(?!\w+://|www\.|\S*\d\S*$).*[^\W\d_]", [cell[:200] for cell in cells])


def _is_prose(cells: list[str]) -> bool:
    """Return whether `cells` are sentences: several words each, and few duplicates."""
    phrase_count = sum(bool(re.search(r"\w[^\w\s]*\s\W*\w|[\u0e00-\ud7ff]{3}", cell[:200])) for cell in cells)
    has_phrases = 3 * phrase_count > len(cells)
    return has_phrases and _has_words(cells) and len(set(cells)) > min(len(cells) / 4, 30)
