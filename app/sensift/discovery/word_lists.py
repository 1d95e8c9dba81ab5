"""Word lists: the lemmas of a corpus with their frequencies, filtered and sorted."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.discovery.keywords import (
    KeywordComparison,
    compare_frequencies,
    compute_per_million,
    describe_dates,
    select_dates,
)
from sensift.discovery.lemma_frequencies import Frequencies, LemmaTable, get_lemma_table
from sensift.errors import InputError
from sensift.review.entry import ENTRY_STATUSES, open_entry
from sensift.search.query import MAX_QUERY_LENGTH, resolve_source_language
from sensift.search.spelling_patterns import match_wildcard
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.store.corpora import StoredCorpus
from sensift.store.review_log import list_entry_names
from sensift.words.facets import match_period

WordListSort = Literal["frequency", "lemma", "documents", "keyness", "first_seen"]
NOT_STARTED = "not started"  # the status of a lemma without an entry
REVIEW_STATUSES = (NOT_STARTED, *ENTRY_STATUSES)
MAX_PATTERN_OPTIONS = 20


@dataclass(frozen=True)
class WordListRequest:
    language: str | None = None
    pattern: str | None = None  # lemmas with the wildcard `*`, separated by `|`
    pos: str | None = None
    status: str | None = None  # one of `REVIEW_STATUSES`
    min_frequency: int | None = None
    period: str | None = None  # count only the rows of this period
    against: str | None = None  # the reference period or corpus of the keyness
    after: str | None = None  # keep the lemmas whose earliest date is later than this year, month or day
    sort: str | None = None  # a `WordListSort`; by default keyness with `against`, and otherwise frequency
    reverse: bool = False

    @property
    def sort_column(self) -> str:
        return self.sort or ("keyness" if self.against else "frequency")


@dataclass(frozen=True)
class WordList:
    request: WordListRequest
    language: str
    table: LemmaTable
    frequencies: Frequencies
    comparison: KeywordComparison | None
    items: np.ndarray  # indices into `table`, filtered and sorted

    def __len__(self) -> int:
        return len(self.items)

    @property
    def columns(self) -> list[str]:
        """The keys of the records."""
        keyword_columns = ["keyness", "reference_per_million"] if self.comparison else []
        return [
            "lemma",
            "pos",
            "frequency",
            "per_million",
            "documents",
            *keyword_columns,
            "first_seen",
            "status",
        ]

    @property
    def conditions(self) -> dict[str, str | None]:
        """The concordance filters that select the rows that were counted."""
        excluded_period = self.comparison.excluded_period if self.comparison else ""
        return {
            "date": self.request.period,
            "outside": f"date:{excluded_period}" if excluded_period else None,
        }

    def iter_records(self, item_slice: slice = slice(None)) -> Iterator[dict[str, Any]]:
        """Yield the items in `item_slice` as `sensift wordlist --json` prints them."""
        items = self.items[item_slice]
        corpus = self.table.corpus
        vocabulary = corpus.get_vocabulary(self.language)
        lemmas = [vocabulary.lemmas[lemma] for lemma in self.table.lemma_ids[items].tolist()]
        statuses = _load_statuses(corpus, self.language, set(lemmas))
        counts = self.frequencies.counts[items]
        arrays = [
            self.table.tags[items],
            counts,
            compute_per_million(counts, self.frequencies.token_count).round(4),
            self.frequencies.document_counts[items],
        ]
        if self.comparison:
            arrays += [
                self.comparison.keyness[items].round(4),
                self.comparison.reference_per_million[items].round(4),
            ]
        arrays.append(self.table.first_dates[items])
        columns = self.columns
        for lemma, *values in zip(lemmas, *(array.tolist() for array in arrays), strict=True):
            yield dict(zip(columns, [lemma, *values, statuses.get(lemma, NOT_STARTED)], strict=True))


def build_word_list(
    corpus: StoredCorpus, request: WordListRequest, progress: ProgressCallback = ignore_progress
) -> WordList:
    """Return the lemmas of `corpus` that meet every condition of `request`."""
    _validate_request(request)
    language = resolve_source_language(corpus, request.language)
    table = get_lemma_table(corpus, language, progress)
    comparison = (
        compare_frequencies(table, language, request.period, request.against) if request.against else None
    )
    frequencies = (
        comparison.focus if comparison else table.sum_dates(tuple(select_dates(corpus, request.period)))
    )
    item_mask = frequencies.counts >= max(request.min_frequency or 1, 1)
    if request.pattern:
        item_mask &= _match_pattern(table, language, request.pattern)
    if request.pos:
        item_mask &= _match_pos(table, request.pos)
    if request.status:
        item_mask &= _match_status(table, language, request.status)
    if request.after:
        item_mask &= _match_first_seen(table, request.after)

    # Stable sorts: ties stay in descending frequency, and then in alphabetical order.
    items = np.flatnonzero(item_mask)
    if request.sort_column != "lemma":
        items = items[np.argsort(-frequencies.counts[items], kind="stable")]
    if request.sort_column == "documents":
        items = items[np.argsort(-frequencies.document_counts[items], kind="stable")]
    elif request.sort_column == "first_seen":
        items = items[np.argsort(-np.unique(table.first_dates[items], return_inverse=True)[1], kind="stable")]
    elif request.sort_column == "keyness" and comparison:
        items = items[np.argsort(-comparison.keyness[items], kind="stable")]
    return WordList(
        request, language, table, frequencies, comparison, items[::-1] if request.reverse else items
    )


def _validate_request(request: WordListRequest) -> None:
    if request.sort_column not in get_args(WordListSort):
        raise InputError(
            f"A word list is sorted by one of {', '.join(get_args(WordListSort))}, not {request.sort}."
        )
    if request.sort_column == "keyness" and not request.against:
        raise InputError("Keyness needs a period or a corpus to compare against.")
    if request.status not in (None, *REVIEW_STATUSES):
        raise InputError(f"The status is one of {', '.join(REVIEW_STATUSES)}, not {request.status}.")
    pattern = request.pattern or ""
    if len(pattern) > MAX_QUERY_LENGTH or pattern.count("|") >= MAX_PATTERN_OPTIONS:
        raise InputError(
            f"A pattern has at most {MAX_QUERY_LENGTH} characters and {MAX_PATTERN_OPTIONS} options."
        )


def _load_statuses(corpus: StoredCorpus, language: str, headwords: set[str] | None = None) -> dict[str, str]:
    """Return the status of the entries of `headwords`, or of all entries for None."""
    return {
        name.headword: open_entry(corpus, language, name.headword).status
        for name in list_entry_names(corpus.store, corpus.name)
        if name.language == language and (headwords is None or name.headword in headwords)
    }


def _match_pattern(table: LemmaTable, language: str, pattern: str) -> np.ndarray:
    if any(syntax in pattern for syntax in (".*", ".+", "[", "(", "?", "^", "$", "\\")):
        raise InputError(
            f"The pattern “{pattern}” is not supported. Use * for any letters, and | between options."
        )
    lemmas = get_vocabulary_index(table.corpus, language).lemmas
    options = unicodedata.normalize("NFC", pattern).split("|")
    lemma_ids = [lemma for option in options for lemma in match_wildcard(lemmas, option.strip(), language)]
    return np.isin(table.lemma_ids, lemma_ids)


def _match_pos(table: LemmaTable, pos: str) -> np.ndarray:
    if not table.tag_names:
        raise InputError(f"{table.corpus.name} has no parts of speech in this language.")
    if not (tags := [tag for tag in table.tag_names if tag.lower() == pos.lower()]):
        raise InputError(f"The part of speech is one of {', '.join(table.tag_names)}, not {pos}.")
    return np.isin(table.tags, tags)


def _match_status(table: LemmaTable, language: str, status: str) -> np.ndarray:
    index = get_vocabulary_index(table.corpus, language)
    lemma_ids = [
        lemma
        for headword, entry_status in _load_statuses(table.corpus, language).items()
        for lemma in index.lemmas.get(index.make_key(headword), ())
        if index.vocabulary.lemmas[lemma] == headword and status in (entry_status, NOT_STARTED)
    ]
    return np.isin(table.lemma_ids, lemma_ids, invert=status == NOT_STARTED)


def _match_first_seen(table: LemmaTable, after: str) -> np.ndarray:
    dates = table.corpus.get_facet("date").names
    if not any(dates):
        raise InputError(f"{table.corpus.name} cannot show new words. {describe_dates(table.corpus)}")
    try:
        is_earlier = match_period(dates, f"..{after.strip()}")
    except InputError:
        raise InputError(f"Invalid date “{after}”. Write 2001, 2001-03 or 2001-03-15.") from None
    return np.isin(
        table.first_dates,
        [date for date, earlier in zip(dates, is_earlier, strict=True) if date and not earlier],
    )
