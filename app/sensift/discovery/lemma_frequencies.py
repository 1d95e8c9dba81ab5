"""The frequency of every lemma in every document and on every date."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from sensift.core.cache import WeightedLRUCache
from sensift.core.owner_cache import cache_on_owner
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.jobs.runner import register_job
from sensift.review.entry import open_entry
from sensift.search.query import parse_query, restrict_query
from sensift.search.vocabulary_index import fold_case_and_accents, get_vocabulary_index
from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import Store
from sensift.store.form_overrides import list_headwords_with_form_changes
from sensift.store.result_cache import has_result, load_result, save_result

MIN_ROWS_FOR_JOB = 30_000  # from this size on, the counts are stored, and a page shows their progress
MAX_CACHED_COUNTS = 20_000_000  # the non-zero matrix entries of all tables in memory
MAX_CACHED_PERIODS = 20  # per table

FormOverrides = tuple[tuple[str, tuple[tuple[str, bool], ...]], ...]  # `Entry.forms` by headword


class CorpusSize(NamedTuple):
    token_count: int  # punctuation included
    lemma_count: int  # without punctuation and numbers


class Segments(NamedTuple):
    """A segment is the set of rows with one document and one date."""

    of_row: np.ndarray  # (rows,) segment indices
    documents: np.ndarray  # (segments,) codes of the facet `document`
    dates: np.ndarray  # (segments,) codes of the facet `date`


class Frequencies(NamedTuple):
    token_count: int
    counts: np.ndarray  # (items,)
    document_counts: np.ndarray  # (items,)


@dataclass(frozen=True)
class LemmaTable:
    """The items of a word list in alphabetical order. An item is a lemma with one part of speech."""

    corpus: StoredCorpus
    lemma_ids: np.ndarray  # (items,)
    tags: np.ndarray  # (items,) strings, empty where the corpus has none
    counts: csr_array  # (items, segments)
    segment_sizes: np.ndarray  # (segments,) token counts
    derived_cache: WeightedLRUCache = field(default_factory=lambda: WeightedLRUCache(MAX_CACHED_PERIODS))

    @cached_property
    def tag_names(self) -> list[str]:
        return sorted(set(self.tags.tolist()) - {""})

    @cached_property
    def first_dates(self) -> np.ndarray:
        """The earliest ISO date of each item, or "" if none of its rows has a date."""
        names = self.corpus.get_facet("date").names
        dates = [*sorted(filter(None, names)), ""]
        rank_by_date = {date: rank for rank, date in enumerate(dates)}
        ranks = np.array([rank_by_date[name] for name in names])[get_segments(self.corpus).dates]
        return np.array(dates)[np.minimum.reduceat(ranks[self.counts.indices], self.counts.indptr[:-1])]

    @cache_on_owner
    def sum_dates(self, date_mask: tuple[bool, ...]) -> Frequencies:
        """Return the frequencies on the dates in `date_mask`, a mask over the names of the facet `date`."""
        segments = get_segments(self.corpus)
        selected = np.array(date_mask)[segments.dates]
        document_names = self.corpus.get_facet("document").names
        named = np.flatnonzero(
            selected & np.array([name != "" for name in document_names])[segments.documents]
        )
        documents = csr_array(
            (np.ones(len(named), np.int32), (named, segments.documents[named])),
            shape=(len(selected), len(document_names)),
        )
        return Frequencies(
            token_count=int(self.segment_sizes[selected].sum()),
            counts=self.counts @ selected.astype(np.int64),
            document_counts=np.diff((self.counts @ documents).indptr),
        )


_table_cache = WeightedLRUCache(MAX_CACHED_COUNTS, lambda table: 100_000 + table.counts.nnz)


def get_corpus_size(corpus: StoredCorpus, language: str) -> CorpusSize:
    index = get_vocabulary_index(corpus, language)
    lemma_count = np.count_nonzero(index.vocabulary.lemma_is_word & (index.counts > 0))
    return CorpusSize(int(index.vocabulary.counts.sum()), int(lemma_count))


@cache_on_owner
def get_segments(corpus: StoredCorpus) -> Segments:
    dates = corpus.get_facet("date")
    keys = corpus.get_facet("document").codes.astype(np.int64) * len(dates.names) + dates.codes
    segment_keys, of_row = np.unique(keys, return_inverse=True)
    return Segments(of_row.astype(np.int32), *np.divmod(segment_keys, len(dates.names)))


def get_lemma_table(
    corpus: StoredCorpus, language: str, progress: ProgressCallback = ignore_progress
) -> LemmaTable:
    """Return the table of `language`. Like a word page, it follows the entries' form overrides."""
    overrides = tuple(
        (headword, tuple(forms.items()))
        for headword in list_headwords_with_form_changes(corpus, language)
        if (forms := open_entry(corpus, language, headword).forms)
    )
    return _table_cache.get_or_compute(
        (corpus.cache_key, language, overrides),
        lambda: _build_table(corpus, language, overrides, _load_type_counts(corpus, language, progress)),
    )


def needs_counting_job(corpus: StoredCorpus, language: str) -> bool:
    """Return whether `get_lemma_table` would have to read a large corpus."""
    return corpus.row_count >= MIN_ROWS_FOR_JOB and not has_result(corpus, _format_result_key(language))


@register_job
def run_counting_job(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> None:
    _load_type_counts(open_corpus(store, arguments["corpus"]), arguments["language"], progress)


def _format_result_key(language: str) -> str:
    return f"type counts by segment {language}"


def _load_type_counts(corpus: StoredCorpus, language: str, progress: ProgressCallback) -> csr_array:
    """Return the token counts of shape `(types, segments)`, from the store or else from the rows."""
    segments = get_segments(corpus)
    shape = len(corpus.get_vocabulary(language).forms), len(segments.dates)
    if stored := load_result(corpus, _format_result_key(language)):
        return csr_array((stored["data"], stored["indices"], stored["indptr"]), shape=shape)
    batches = []
    for excerpt in corpus.iter_batches(None, [language], include_texts=False):
        progress("Counting the words", excerpt.row_indices[0] / corpus.row_count)
        tokens = excerpt.sides[language].tokens
        coordinates = tokens.values, np.repeat(segments.of_row[excerpt.row_indices], tokens.lengths)
        batches.append(csr_array((np.ones(len(tokens.values), np.int32), coordinates), shape=shape).tocoo())
    data, types, columns = map(
        np.concatenate, zip(*((batch.data, *batch.coords) for batch in batches), strict=True)
    )
    counts = coo_array((data, (types, columns)), shape=shape).tocsr()
    if corpus.row_count >= MIN_ROWS_FOR_JOB:
        arrays = {"data": counts.data, "indices": counts.indices, "indptr": counts.indptr}
        save_result(corpus, _format_result_key(language), arrays)
    return counts


def _list_lemma_types(corpus: StoredCorpus, language: str, overrides: FormOverrides) -> np.ndarray:
    """Return the distinct (word type, lemma id) pairs that lemma searches find, of shape `(n, 2)`."""
    index = get_vocabulary_index(corpus, language)
    vocabulary = index.vocabulary
    own_pairs = np.column_stack([np.arange(len(vocabulary.forms)), vocabulary.lemma_of])
    pairs = np.vstack([own_pairs, np.array(vocabulary.alternative_lemmas, np.int64).reshape(-1, 2)])
    overridden_pairs: list[tuple[int, int]] = []
    for headword, forms in overrides:
        for lemma in index.find_lemmas(headword):
            if vocabulary.lemmas[lemma] == headword:
                query = restrict_query(
                    corpus, parse_query(corpus, f"={headword}", language), dict(forms), None
                )
                overridden_pairs += [(word_type, lemma) for word_type in query.alternatives[0].slots[0].types]
    overridden = np.array(overridden_pairs, np.int64).reshape(-1, 2)
    pairs = np.unique(np.vstack([pairs[~np.isin(pairs[:, 1], overridden[:, 1])], overridden]), axis=0)
    return np.asarray(pairs[vocabulary.lemma_is_word[pairs[:, 1]] & (vocabulary.counts[pairs[:, 0]] > 0)])


def _build_table(
    corpus: StoredCorpus, language: str, overrides: FormOverrides, type_counts: csr_array
) -> LemmaTable:
    vocabulary = corpus.get_vocabulary(language)
    types, lemma_ids = _list_lemma_types(corpus, language, overrides).T
    tag_names, tag_ids = np.unique(vocabulary.tags, return_inverse=True)
    sort_keys = [(fold_case_and_accents(lemma), lemma) for lemma in vocabulary.lemmas]
    alphabetical = np.array(sorted(range(len(sort_keys)), key=sort_keys.__getitem__), np.int64)
    item_keys, items = np.unique(
        np.argsort(alphabetical)[lemma_ids] * len(tag_names) + tag_ids[types], return_inverse=True
    )
    membership = csr_array(
        (np.ones(len(types), np.int32), (items.astype(np.int32), types.astype(np.int32))),
        shape=(len(item_keys), len(vocabulary.forms)),
    )
    return LemmaTable(
        corpus=corpus,
        lemma_ids=alphabetical[item_keys // len(tag_names)],
        tags=tag_names[item_keys % len(tag_names)],
        counts=membership @ type_counts,
        segment_sizes=type_counts.sum(axis=0, dtype=np.int64),
    )
