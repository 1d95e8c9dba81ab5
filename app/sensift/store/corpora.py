"""Reading corpora."""

import zlib
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from sensift.core.cache import WeightedLRUCache
from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.model import Corpus, Lexicons, Vocabulary
from sensift.corpus.rows import Origin
from sensift.errors import ConflictError, NotFoundError
from sensift.store import tables
from sensift.store.database import Store
from sensift.store.serialization import (
    INT32_DTYPE,
    PackedRows,
    deserialize_lexicon,
    deserialize_values,
    deserialize_vocabulary,
)

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Part of the pack keys in the store. In the order of the fields of `Origin`, after `reference`.
FACETS = ("document", "date", "speaker", "original")
ROW_BATCH_SIZE = 10_000
MAX_CACHED_VERSIONS = 8
MAX_CACHED_VALUES_PER_VERSION = 500

_version_caches = WeightedLRUCache(MAX_CACHED_VERSIONS)


class Facet(NamedTuple):
    """Row r has the value `names[codes[r]]`, which is empty if unknown."""

    names: list[str]
    codes: np.ndarray


@dataclass(frozen=True)
class StoredCorpus:
    """One version of a corpus. It is immutable, so values derived from it can be cached."""

    store: Store
    name: str
    version: int
    stamp: str  # a random identifier of the version
    row_count: int
    sources: list[str]  # the headword languages
    languages: dict[str, int]  # the number of non-empty rows, by language tag
    pairs: list[tuple[str, str]]

    @property
    def cache_key(self) -> Hashable:
        """The identity of this version. It includes the URL, since a copied store has the same stamps."""
        return self.store.url, self.version, self.stamp

    def get_target_languages(self, source: str) -> list[str]:
        """Return the languages that are aligned with the headword language `source`."""
        return [target for pair_source, target in self.pairs if pair_source == source]

    def record(self) -> dict[str, Any]:
        """Return the JSON object that `sensift corpora --json` prints."""
        return {
            "name": self.name,
            "source": self.sources[0],
            "rows": self.row_count,
            "languages": self.languages,
            "sources": self.sources,
        }

    @property
    def derived_cache(self) -> WeightedLRUCache:
        """The cache for `cache_on_owner`, shared by this process's instances of the version."""
        return _version_caches.get_or_compute(
            self.cache_key, lambda: WeightedLRUCache(MAX_CACHED_VALUES_PER_VERSION)
        )

    def is_live(self, connection: Connection) -> bool:
        """Return whether this is the current version. If so, it stays so until the transaction ends."""
        live_query = select(tables.versions.c.id).filter_by(id=self.version, state="live")
        return connection.scalar(live_query.with_for_update(read=True)) is not None

    def read_report(self) -> dict[str, Any]:
        with self.store.open_connection() as connection:
            return connection.scalar(select(tables.versions.c.report).filter_by(id=self.version)) or {}

    @cache_on_owner
    def get_vocabulary(self, language: str) -> Vocabulary:
        return deserialize_vocabulary(self._read_pack(f"vocabulary {language}"))

    def get_lexicons(self, source: str) -> Lexicons:
        """Return the link counts of shape (source lemmas, target lemmas), by target language."""
        return {target: self._get_lexicon(source, target) for target in self.get_target_languages(source)}

    @cache_on_owner
    def _get_lexicon(self, source: str, target: str) -> csr_array:
        return deserialize_lexicon(self._read_pack(f"lexicon {source} {target}"))

    @cache_on_owner
    def get_facet(self, name: str) -> Facet:
        values = self._read_pack(f"facet {name}")
        return Facet(values["names"], values["codes"])

    @cache_on_owner
    def get_fingerprints(self, source: str) -> np.ndarray:
        """Return the digest of each row's text in the language `source`, of shape (row_count,)."""
        digests: np.ndarray = self._read_pack(f"fingerprints {source}")["digests"]
        return digests

    def find_rows_with_types(self, source: str, words: Sequence[int]) -> np.ndarray:
        """Return the ascending indices of the rows that have any of the word types `words`."""
        postings = tables.postings
        query = select(postings.c.rows).filter_by(version_id=self.version, language=source)
        with self.store.open_connection() as connection:
            posting_lists = connection.scalars(
                query.where(self.store.build_in_clause(postings.c.word, words))
            ).all()
        self._check_complete(len(posting_lists) == len(set(words)))
        row_mask = np.zeros(self.row_count, bool)
        row_mask[np.frombuffer(b"".join(posting_lists), INT32_DTYPE)] = True
        return np.flatnonzero(row_mask)

    def read_rows(
        self,
        rows: np.ndarray | None = None,
        languages: Sequence[str] | None = None,
        include_texts: bool = True,
    ) -> Corpus:
        """Read an excerpt of the corpus.

        `rows` has distinct, ascending, 0-based indices. None for `rows` or `languages` selects all. With
        `include_texts=False`, the excerpt has neither texts nor origins.
        """
        row_indices = np.arange(self.row_count) if rows is None else np.asarray(rows, np.int64)
        table = tables.rows
        columns = [table.c.arrays, table.c.reference, table.c.texts] if include_texts else [table.c.arrays]
        query = select(*columns).filter_by(version_id=self.version).order_by(table.c.number)
        if rows is not None:
            query = query.where(self.store.build_in_clause(table.c.number, row_indices.tolist()))
        with self.store.open_connection() as connection:
            records = connection.execute(query).all()
        self._check_complete(len(records) == len(row_indices))

        selected_languages = set(self.languages if languages is None else languages)
        packed = PackedRows([record[0] for record in records], len(self.languages) + len(self.pairs))
        lines = [record[2].split("\n") for record in records] if include_texts else []
        sides = {
            tag: packed.unpack_side(index, tag, [line[index] for line in lines], self.get_vocabulary(tag))
            for index, tag in enumerate(self.languages)
            if tag in selected_languages
        }
        alignments = {
            pair: packed.unpack_alignment(index)
            for index, pair in enumerate(self.pairs, len(self.languages))
            if selected_languages.issuperset(pair)
        }
        origins = self._build_origins(row_indices, [record[1] for record in records]) if include_texts else []
        return Corpus(sides, alignments, origins, row_indices)

    def iter_batches(
        self,
        rows: np.ndarray | None = None,
        languages: Sequence[str] | None = None,
        include_texts: bool = True,
    ) -> Iterator[Corpus]:
        """Yield the result of `read_rows` in excerpts of at most `ROW_BATCH_SIZE` rows."""
        rows = np.arange(self.row_count) if rows is None else rows
        for start in range(0, len(rows), ROW_BATCH_SIZE):
            yield self.read_rows(rows[start : start + ROW_BATCH_SIZE], languages, include_texts)

    def _build_origins(self, row_indices: np.ndarray, references: list[str]) -> list[Origin]:
        facets = [self.get_facet(name) for name in FACETS]
        columns = [[facet.names[code] for code in facet.codes[row_indices].tolist()] for facet in facets]
        return list(map(Origin, references, *columns, strict=True))

    def _read_pack(self, key: str) -> dict[str, Any]:
        query = select(tables.packs.c.data).filter_by(version_id=self.version, key=key)
        with self.store.open_connection() as connection:
            data = connection.scalar(query)
        self._check_complete(data is not None)
        return deserialize_values(zlib.decompress(data or b""))

    def _check_complete(self, is_complete: bool) -> None:
        """Raise ConflictError if a read was incomplete, which means that the version was deleted."""
        if not is_complete:
            raise ConflictError(f"The corpus {self.name} was replaced or removed just now. Try again.")


_version_columns = tables.versions.c
_CORPORA_QUERY = select(
    tables.corpora.c.name, *_version_columns["id", "stamp", "rows", "sources", "languages", "pairs"]
).join_from(tables.corpora, tables.versions)


def list_corpora(store: Store) -> list[StoredCorpus]:
    with store.open_connection() as connection:
        records = sorted(connection.execute(_CORPORA_QUERY))
    return [
        StoredCorpus(
            store=store,
            name=name,
            version=version,
            stamp=stamp,
            row_count=row_count,
            sources=sources,
            languages=languages,
            pairs=[tuple(pair) for pair in pairs],
        )
        for name, version, stamp, row_count, sources, languages, pairs in records
    ]


def find_corpus(store: Store, name: str) -> StoredCorpus | None:
    return next((corpus for corpus in list_corpora(store) if corpus.name == name), None)


def open_corpus(store: Store, name: str) -> StoredCorpus:
    corpora = {corpus.name: corpus for corpus in list_corpora(store)}
    if name not in corpora:
        contents = f"The store has: {', '.join(corpora)}." if corpora else "The store is empty."
        cli_hint = "" if corpora else "Add a corpus with `sensift import`."
        raise NotFoundError(f"There is no corpus named {name}. {contents}", cli_hint)
    return corpora[name]
