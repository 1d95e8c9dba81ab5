"""What replacing a corpus loses: estimated before the import, and measured after it."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sensift.corpus.languages import get_language_name, match_language_tags, parse_language
from sensift.importing.report import ReplacementResult
from sensift.review.entry import encode_position, open_entries
from sensift.store.corpora import StoredCorpus
from sensift.store.review_log import list_entry_names


@dataclass(frozen=True)
class ReplacementCost:
    summary: str
    losses: list[str]
    # Digest of the corpus version and of the options that decide the losses. A form posts it to confirm them.
    digest: str


def get_retained_sources(previous: StoredCorpus, languages: Collection[str]) -> list[str]:
    """Return the headword languages of `previous` that a replacement in `languages` keeps.

    The first is kept only if it has entries, since the replacement names its own first language.
    """
    entry_languages = {name.language for name in list_entry_names(previous.store, previous.name)}
    return [
        tag
        for index, tag in enumerate(previous.sources)
        if tag in languages and (index > 0 or tag in entry_languages)
    ]


def estimate_replacement(
    previous: StoredCorpus, source: str, languages: Collection[str] | None, row_limit: int
) -> ReplacementCost:
    """Describe the losses of an import over `previous`.

    `languages` are the tags in the new files, or None if they are unread. A `row_limit` of 0 reads all rows.
    """
    source = parse_language(source)
    new_languages = set(previous.languages if languages is None else languages)
    if not match_language_tags(source, new_languages):
        new_languages.add(source)
    entries = open_entries(previous)
    losses = []
    if dropped_languages := [tag for tag in previous.languages if tag not in new_languages]:
        losses.append(f"Languages that will be dropped: {_join_names(dropped_languages)}.")
    for tag in dropped_languages:
        if use_count := sum(len(entry.judged_positions) for entry in entries if entry.name.language == tag):
            losses.append(f"Judged {get_language_name(tag)} uses that will be detached: {use_count:,}.")
    if 0 < row_limit < previous.row_count:
        late_use_count = sum(
            position >= encode_position(row_limit, 0)
            for entry in entries
            for position in entry.judged_positions
        )
        losses.append(
            f"Each file is read only up to row {row_limit:,}. "
            f"Judged uses after that row, which are likely to be detached: {late_use_count:,}."
        )
    summary = (
        f"This replaces {previous.name}: {previous.row_count:,} rows in {_join_names(previous.languages)}. "
        f"Judged uses to be found again in the new text: "
        f"{sum(len(entry.judged_positions) for entry in entries):,}."
    )
    options = repr((previous.stamp, source, sorted(new_languages), row_limit))
    return ReplacementCost(summary, losses, hashlib.sha256(options.encode()).hexdigest())


def measure_replacement(previous: StoredCorpus, current: StoredCorpus) -> ReplacementResult:
    """Match every verdict's anchor in `current`, and count the matches."""
    entries = open_entries(current)
    judged_use_count = sum(len(entry.judged_positions) for entry in entries)
    return ReplacementResult(
        previous_rows=previous.row_count,
        dropped_languages=[tag for tag in previous.languages if tag not in current.languages],
        judged_uses=judged_use_count,
        found_uses=judged_use_count - sum(len(entry.lost_positions) for entry in entries),
    )


def describe_replacement(report: Mapping[str, Any]) -> list[str]:
    """Return the sentences for the `replacement` field of a serialized `ImportReport`."""
    if not report.get("replacement"):
        return []
    result = ReplacementResult(**report["replacement"])
    lines = [f"The previous version had {result.previous_rows:,} rows."]
    if dropped_languages := [tag for tag in result.dropped_languages if tag not in report["coverage"]]:
        lines.append(f"Languages dropped: {_join_names(dropped_languages)}.")
    if result.judged_uses:
        lines.append(f"Judged uses found again: {result.found_uses:,} of {result.judged_uses:,}.")
    if result.found_uses < result.judged_uses:
        lines.append(
            "The other verdicts are kept, and are attached again when an import has their sentences."
        )
    return lines


def _join_names(languages: Iterable[str]) -> str:
    return ", ".join(map(get_language_name, languages))
