"""Grouping monolingual files with their translations, references and word links."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sensift.corpus.languages import (
    FILE_SUFFIX_PATTERN,
    find_language,
    get_base_language,
    get_language_name,
    guess_filename_languages,
    match_language_tags,
)
from sensift.errors import InputError
from sensift.formats.input_file import strip_compression_suffix
from sensift.importing.loading import UNKNOWN_LANGUAGE_PAIR
from sensift.importing.report import ImportReport
from sensift.importing.table import SegmentTable

FILENAME_ROLE_PATTERN = re.compile(r"src|ref|tgt|trg|source|target|original|translation|ids|align\w*|links")


def group_parallel_files(monolingual: Sequence[SegmentTable]) -> list[list[SegmentTable]]:
    """Group tables that translate each other, by file name if a language has several files."""
    languages = [next(iter(table.columns)) for table in monolingual]
    if len(set(languages)) == len(languages):
        return [list(monolingual)] if monolingual else []
    groups: dict[str, list[SegmentTable]] = defaultdict(list)
    for table, language in zip(monolingual, languages, strict=True):
        group = groups[get_document_key(table.name, language)]
        if duplicate := next((other for other in group if language in other.columns), None):
            raise InputError(
                f"{duplicate.name} and {table.name} are both {get_language_name(language)}. "
                "Leave one out, or give it a region, as in corpus.fr-CA."
            )
        group.append(table)
    if len(set(languages)) > 1 and all(len(group) == 1 for group in groups.values()):
        file_list = ", ".join(
            f"{table.name} ({tag})" for table, tag in zip(monolingual[:10], languages, strict=False)
        )
        raise InputError(
            f"Several files have the same language, and their names do not tell which translate each other: "
            f"{file_list}. Give them names that differ only in the language, such as book1.fr and book1.en."
        )
    return list(groups.values())


def get_document_key(name: str, language: str = "") -> str:
    """Return `name` without its language, so `a.fr.txt` and `a_en.docx` have the same key."""

    def is_language(word: str) -> bool:
        return get_base_language(find_language(word) or "?") == get_base_language(language)

    *directories, file = FILE_SUFFIX_PATTERN.sub("", name).split("/")
    parts = file.split(".")
    words = parts if any(map(is_language, parts)) else re.findall(r"[a-z]{2}[-_][A-Z]{2}$|[^\W_]+", file)
    # Remove only the last occurrence: `en-fr.en` and `en-fr.fr` both keep `en-fr`.
    if language_indices := [index for index, word in enumerate(words) if is_language(word)]:
        del words[language_indices[-1]]
    name_words = [
        word
        for word in re.split(r"[\W_]+", " ".join(words).lower())
        if not FILENAME_ROLE_PATTERN.fullmatch(word)
    ]
    return "/".join(
        [
            *(directory for directory in directories if not is_language(directory)),
            " ".join(filter(None, name_words)),
        ]
    )


def concatenate_columns(tables: Sequence[SegmentTable]) -> SegmentTable:
    """Combine line-aligned `tables` column-wise, ignoring trailing blank lines."""
    row_count = max(table.count_used_rows() for table in tables)
    if any(len(table) < row_count for table in tables):
        counts = "".join(f"\n  {table.name}: {len(table):,}" for table in tables)
        raise InputError(
            f"These files should have one line for each passage, but their numbers of lines differ:{counts}\n"
            "If they were never aligned line by line, import them as whole documents.",
            cli_hint="Add --unaligned.",
        )
    if all(table.keeps_trailing_empty_rows for table in tables if table.columns):
        row_count = min(map(len, tables))
    combined = SegmentTable(next(table.name for table in tables if table.columns))
    combined.resize_rows(row_count)
    for table in tables:
        table.resize_rows(row_count)
        combined.append_columns(table)
    return combined


def attach_sidecar_files(
    sidecars: Sequence[SegmentTable], groups: list[list[SegmentTable]], report: ImportReport
) -> None:
    """Add each reference or link table to the group with its name, or to the only group."""
    groups_by_key = {
        get_document_key(tables[0].name, next(iter(tables[0].columns))): tables for tables in groups
    }
    for sidecar in sidecars:
        tables = groups[0] if len(groups) == 1 else groups_by_key.get(get_document_key(sidecar.name))
        if strip_compression_suffix(sidecar.name).suffix in (".xml", ".xces"):
            # The XCES file of a Moses download supplies references, if its row count fits.
            if tables and max(t.count_used_rows() for t in tables) <= len(sidecar) <= len(tables[0]):
                tables.append(sidecar)
            else:
                report.notes.append(f"{sidecar.name} was left out: the documents that it links are missing.")
            continue
        if not tables:
            raise InputError(
                f"{sidecar.name} is not named like the files that it belongs to, as a.ids is to a.fr."
            )
        if UNKNOWN_LANGUAGE_PAIR in sidecar.links:
            pair = _infer_link_languages(sidecar.name, [tag for table in tables for tag in table.columns])
            if duplicate := next((table for table in tables if {pair, pair[::-1]} & set(table.links)), None):
                raise InputError(
                    f"{duplicate.name} and {sidecar.name} both link {' and '.join(pair)}. Leave one out."
                )
            sidecar.links = {pair: sidecar.links[UNKNOWN_LANGUAGE_PAIR]}
        tables.insert(len(tables) if sidecar.links else 0, sidecar)


def _infer_link_languages(name: str, languages: list[str]) -> tuple[str, str]:
    named_tags = [
        matches[0]
        for hint in guess_filename_languages(name)
        if (matches := match_language_tags(hint, languages))
    ]
    if len(pair := named_tags if len(named_tags) == 2 else languages) != 2:
        raise InputError(
            f"{name} does not say which two of {', '.join(languages)} it links. Name them, as in fr-en.align."
        )
    return pair[0], pair[1]
