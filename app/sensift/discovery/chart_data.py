"""The data of a word's charts: its map, and its senses by translation, date and document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.core.sparse_vectors import encode_one_hot
from sensift.discovery.subcorpora import assign_periods
from sensift.senses.map_layout import compute_map_coordinates
from sensift.senses.novelty import binarize_translations
from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import summarise_superclusters
from sensift.words.linked_words import match_translation
from sensift.words.review_state import get_review_state

ChartGrouping = Literal["sense", "supercluster"]
Over = Literal["date", "document"]

MAX_TRANSLATIONS = 10  # per language
MIN_USES_TO_HIDE_SINGLETONS = 30  # from this use count on, translations that occur once are not listed
MAX_DOCUMENTS = 25
MAX_PERIODS = 120


@dataclass(frozen=True)
class ChartGroup:
    """A sense or a supercluster; or, with no number, the uses that are dismissed or have no sense yet."""

    number: str
    name: str
    uses: int
    selection: dict[str, Any]


@dataclass(frozen=True)
class ChartRow:
    name: str
    counts: list[int]  # per group
    selection: dict[str, Any]  # empty for the remainder row, and for a row that no filter selects


@dataclass(frozen=True)
class ChartColouring:
    word: WordAnalysis
    by: ChartGrouping
    groups: list[ChartGroup]
    group: np.ndarray  # per use

    def count_by_group(self, uses: np.ndarray) -> list[int]:
        return np.bincount(self.group[uses], minlength=len(self.groups)).tolist()

    def cross_tabulate(self, rows: np.ndarray, row_count: int) -> list[list[int]]:
        """Return use counts of shape `(row_count, groups)`. `rows` has a row index per use."""
        cells = np.bincount(rows * len(self.groups) + self.group, minlength=row_count * len(self.groups))
        return cells.reshape(row_count, -1).tolist()


def build_colouring(
    word: WordAnalysis, by: ChartGrouping | None = None, languages: Sequence[str] = ()
) -> ChartColouring:
    """Group the uses by sense if any has one and `by` allows it, and otherwise by supercluster."""
    state = get_review_state(word)
    if by == "supercluster" or not any(state.sense_counts):
        groups = [
            ChartGroup(str(group.number), str(group.heading), group.members, {"supercluster": group.number})
            for group in summarise_superclusters(word, languages)
        ]
        return ChartColouring(word, "supercluster", groups, word.analysis.supercluster.astype(int))
    groups = [
        ChartGroup(sense.number, sense.name or sense.gloss, count, {"sense": sense.key, "direct": True})
        for sense, count in zip(word.entry.senses, state.sense_counts, strict=True)
    ]
    group = state.sense.astype(int)
    for name, only, mask in (
        ("no sense yet", "todo", state.pending),
        ("dismissed", "dismissed", state.dismissed),
    ):
        if mask.any():
            group[mask] = len(groups)
            groups.append(ChartGroup("", name, int(mask.sum()), {"only": only}))
    return ChartColouring(word, "sense", groups, group)


@cache_on_owner
def get_map_coordinates(word: WordAnalysis) -> np.ndarray:
    """Return coordinates from 0 to 1, of shape `(uses, 2)`."""
    return compute_map_coordinates(word.analysis)


def count_by_translation(colouring: ChartColouring, language: str) -> list[ChartRow]:
    """Return a row per main translation in `language`. A use with two of them counts under both."""
    analysis = colouring.word.analysis
    terms = np.flatnonzero(analysis.term_language == language)
    weights = analysis.translations[:, terms]
    # Each group's best translation is shown, however small the group.
    by_group = (encode_one_hot(colouring.group, len(colouring.groups)).T @ weights).toarray()
    scores = by_group.sum(axis=0)
    if len(terms):
        scores[by_group.argmax(axis=1)[by_group.max(axis=1) >= 1]] += len(analysis)
    if len(analysis) >= MIN_USES_TO_HIDE_SINGLETONS:
        scores *= binarize_translations(weights).sum(axis=0) > 1
    best = np.argsort(-scores, kind="stable")[: min(MAX_TRANSLATIONS, np.count_nonzero(scores))]
    rows = []
    is_listed = np.zeros(len(analysis), bool)
    for lemma in analysis.term_lemma[terms[best]].tolist():
        translation = f"{language}:{lemma}"
        mask = match_translation(colouring.word, translation)
        is_listed |= mask
        rows.append(ChartRow(lemma, colouring.count_by_group(mask), {"translation": translation}))
    rows.sort(key=lambda row: (np.argmax(row.counts), -sum(row.counts)))
    linked = np.diff(weights.indptr) > 0
    is_valid = analysis.status != UseStatus.BROKEN
    rest = {"other words": linked & ~is_listed, "none found": ~linked & ~is_listed & is_valid}
    return rows + [
        ChartRow(name, colouring.count_by_group(uses), {}) for name, uses in rest.items() if uses.any()
    ]


def count_by_date(colouring: ChartColouring) -> list[ChartRow]:
    periods, period = assign_periods(colouring.word)
    names = [*periods, "no date"]
    if len(periods) > MAX_PERIODS:  # centuries of text: by decade
        decades, decade = np.unique([f"{name[:3]}0..{name[:3]}9" for name in periods], return_inverse=True)
        names = [*decades.tolist(), names[-1]]
        period = np.append(decade, -1)[period]
    table = colouring.cross_tabulate(period % len(names), len(names))
    # Among months, the row "2001" holds only the uses dated to no month, which the date filter cannot select.
    unselectable = {
        "no date",
        *(name[:length] for name in periods for length in (4, 7) if len(name) > length),
    }
    return [
        ChartRow(name, counts, {} if name in unselectable else {"date": name})
        for name, counts in zip(names, table, strict=True)
        if periods and any(counts)
    ]


def count_by_document(colouring: ChartColouring) -> list[ChartRow]:
    """Return a row for each of the documents with the most uses, in corpus order, and one for the rest."""
    names, codes = colouring.word.corpus.get_facet("document")
    document_codes, first_uses, document, sizes = np.unique(
        codes[colouring.word.matches.rows], return_index=True, return_inverse=True, return_counts=True
    )
    largest = [
        index
        for index in np.argsort(-sizes, kind="stable")[: MAX_DOCUMENTS + 1]
        if names[document_codes[index]]
    ]
    selected = sorted(largest[:MAX_DOCUMENTS], key=first_uses.__getitem__)
    row_by_document = np.full(len(document_codes), len(selected))
    row_by_document[selected] = np.arange(len(selected))
    *table, rest = colouring.cross_tabulate(row_by_document[document], len(selected) + 1)
    listed_names = [names[document_codes[index]] for index in selected]
    rows = [
        ChartRow(name, counts, {"document": name}) for name, counts in zip(listed_names, table, strict=True)
    ]
    return [*rows, ChartRow("all others", rest, {})] if rows and any(rest) else rows
