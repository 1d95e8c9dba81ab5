"""The records of a word's uses, with clusters and verdicts, and the header of the CSV and XLSX tables."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sensift.corpus.languages import get_language_name
from sensift.review.annotations import load_annotations
from sensift.review.entry import Entry, Verdict
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import summarise_superclusters
from sensift.words.lines import HighlightedText, read_lines
from sensift.words.review_state import get_counted_sense, is_dismissed

LEADING_COLUMNS = (
    *("headword", "supercluster", "cluster", "integrity", "form", "text"),
    *("sense", "sense_name", "flags", "note", "group_notes", "example", "status"),
)
TRAILING_COLUMNS = (
    *("heading", "rarity", "reading_rank", "row", "token", "start", "end", "lemma"),
    *("reference", "document", "date", "speaker", "original", "language", "query", "signature"),
    "dismissed",
)


class UseRecord(NamedTuple):
    record: dict[str, Any]  # the fields of `sensift analyse --json`, and some more
    spans: list[tuple[int, int]]
    translations: Mapping[str, HighlightedText]


def _list_unmatched_positions(entry: Entry, word: WordAnalysis | None) -> list[int]:
    """Return the position keys that have a verdict but are not among the uses of `word`."""
    positions = np.array(sorted(entry.judged_positions), np.int64)
    return list((positions[word.find_uses_at_positions(positions) < 0] if word else positions).tolist())


def iter_use_records(entry: Entry, word: WordAnalysis | None) -> Iterator[UseRecord]:
    """Yield the uses in cluster order, and then the verdicts that match no current use."""
    for line in read_lines(word, np.argsort(word.analysis.cluster, kind="stable")) if word else ():
        yield UseRecord(
            line.record() | _serialize_verdict(line.verdict), line.source.spans, line.translations
        )
    for annotation in load_annotations(entry, _list_unmatched_positions(entry, word)):
        start = annotation.spans[0][0]
        end = annotation.spans[-1][1]
        record = {
            "row": annotation.row,
            "token": annotation.token,
            "start": start,
            "end": end,
            "text": annotation.text,
            "form": annotation.text[start:end],
            "status": "excluded" if annotation.row else "lost",
            "reference": annotation.reference,
        }
        yield UseRecord(record | _serialize_verdict(annotation.verdict), annotation.spans, {})


def _serialize_verdict(verdict: Verdict) -> dict[str, Any]:
    sense = get_counted_sense(verdict)
    return {
        "sense": sense.number if sense else "",
        "sense_name": sense.name if sense else "",
        "dismissed": is_dismissed(verdict),
        "flags": list(verdict.flags),
        "note": verdict.note,
        "group_notes": list(verdict.group_notes),
        "example": verdict.example,
    }


@cache
def format_sentence_column(language: str) -> str:
    return f"{get_language_name(language)} ({language})"


def list_table_columns(languages: list[str]) -> list[str]:
    """Return the CSV header. Each language has a column for the linked words and one for the sentence."""
    return [*LEADING_COLUMNS, *languages, *map(format_sentence_column, languages), *TRAILING_COLUMNS]


def iter_table_rows(entry: Entry, word: WordAnalysis | None) -> Iterator[UseRecord]:
    """Yield the records of `iter_use_records`, flattened to one scalar per table column."""
    word_fields = {
        "headword": entry.headword,
        "language": entry.name.language,
        "signature": word and word.signature,
    }
    headings = {group.number: str(group.heading) for group in summarise_superclusters(word)} if word else {}
    sentence_columns = {language: format_sentence_column(language) for language in entry.corpus.languages}
    for use in iter_use_records(entry, word):
        record = use.record
        record |= word_fields
        record["dismissed"] = "yes" if record["dismissed"] else ""
        record["heading"] = headings.get(record.get("supercluster", 0))
        record["flags"] = ", ".join(record["flags"])
        record["group_notes"] = "\n".join(record["group_notes"])
        for language, passage in use.translations.items():
            record[language] = " ".join(record["translations"][language])
            record[sentence_columns[language]] = passage.text
        yield use
