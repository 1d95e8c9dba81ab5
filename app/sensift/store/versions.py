"""Writing a corpus as a hidden version, making it live, and deleting stale versions."""

import time
import unicodedata
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from secrets import token_hex
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sqlalchemy import Connection, Table, delete, insert, select, tuple_, update

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.ragged import lengths_to_offsets
from sensift.corpus.fingerprints import compute_fingerprints
from sensift.corpus.lexicon import count_links
from sensift.corpus.model import Corpus, Side
from sensift.errors import ConflictError, InputError
from sensift.store import tables
from sensift.store.corpora import FACETS, StoredCorpus
from sensift.store.database import Store
from sensift.store.jobs import save_job_result
from sensift.store.serialization import (
    INT32_DTYPE,
    pack_alignment,
    pack_rows,
    pack_side,
    serialize_lexicon,
    serialize_values,
    serialize_vocabulary,
)

MAX_CORPUS_NAME_LENGTH = 100
# With these batch sizes, a transaction holds the write lock for a few milliseconds.
TOKEN_BATCH_SIZE = 100_000
RECORD_BATCH_SIZE = 1000
IMPORT_TIMEOUT_SECONDS = 300  # without a write, after which a hidden version is deleted

InsertBatch = tuple[Table, list[dict[str, Any]]]


def validate_corpus_name(store: Store, name: str, replace: bool = False) -> None:
    """Raise InputError if `name` is invalid, or ConflictError if it exists and `replace` is false."""
    is_invalid = name != unicodedata.normalize("NFC", name.strip()) or not name.isprintable() or "/" in name
    if is_invalid or not name.strip(".") or len(name) > MAX_CORPUS_NAME_LENGTH:
        raise InputError(
            f"{name!r} cannot name a corpus. Use 1 to {MAX_CORPUS_NAME_LENGTH} characters, without "
            "/ or outer spaces."
        )
    with store.open_connection() as connection:
        if not replace and connection.scalar(select(tables.corpora.c.name).filter_by(name=name)):
            raise _make_name_conflict_error(name)


def _make_name_conflict_error(name: str) -> ConflictError:
    return ConflictError(
        f"There is already a corpus named {name}. Choose another name, or replace it: "
        "its flags, notes and senses are kept.",
        cli_hint="Add --replace to replace it.",
    )


def publish_corpus(
    store: Store,
    name: str,
    corpus: Corpus,
    sources: Sequence[str],
    report: Mapping[str, Any] | None = None,
    replace: bool = False,
    progress: ProgressCallback = ignore_progress,
    base_version: int | None = None,
) -> StoredCorpus:
    """Store `corpus` under `name`, atomically. `sources` are its headword languages.

    With `base_version`, raise `ConflictError` unless `name` still points at that version.
    """
    validate_corpus_name(store, name, replace)
    delete_stale_versions(store)
    stamp = token_hex(8)
    description: dict[str, Any] = {
        "rows": len(corpus.row_indices),
        "sources": list(sources),
        "languages": {tag: int(np.count_nonzero(side.tokens.lengths)) for tag, side in corpus.sides.items()},
        "pairs": list(corpus.alignments),
        "report": dict(report or {}),
    }
    with store.begin_write() as connection:
        statement = insert(tables.versions).values(stamp=stamp, state="writing", touched=time.time())
        version = connection.execute(
            statement.values(description).returning(tables.versions.c.id)
        ).scalar_one()
    try:
        posting_batches = (_iter_posting_batches(corpus.sides[source]) for source in sources)
        for table, records in chain(
            _iter_row_batches(corpus, progress), *posting_batches, _iter_pack_batches(corpus, sources)
        ):
            with store.begin_write() as connection:
                _update_hidden_version(connection, version, "writing")
                connection.execute(insert(table).values(version_id=version), records)
        progress("Storing", 1)
        with store.begin_write() as connection:
            _update_hidden_version(connection, version, "live")
            _check_base_version(connection, name, base_version)
            _set_live_version(store, connection, name, version, replace)
            save_job_result(connection, description["report"])
    except BaseException:
        with store.begin_write() as connection:
            unfinished = update(tables.versions).filter_by(id=version, state="writing")
            connection.execute(unfinished.values(state="discarded"))
        raise
    finally:
        delete_stale_versions(store)
    return StoredCorpus(
        store=store,
        name=name,
        version=version,
        stamp=stamp,
        row_count=description["rows"],
        sources=description["sources"],
        languages=description["languages"],
        pairs=description["pairs"],
    )


def save_report(corpus: StoredCorpus, report: Mapping[str, Any]) -> None:
    with corpus.store.begin_write() as connection:
        connection.execute(update(tables.versions).filter_by(id=corpus.version).values(report=dict(report)))


def _check_base_version(connection: Connection, name: str, base_version: int | None) -> None:
    live_version = select(tables.corpora.c.version_id).filter_by(name=name).with_for_update()
    if base_version is not None and connection.scalar(live_version) != base_version:
        raise ConflictError(
            f"The corpus {name} was removed or replaced during the import. Nothing was stored."
        )


def _update_hidden_version(connection: Connection, version: int, state: str) -> None:
    """Set the state and the heartbeat of a hidden version. Raise ConflictError if it was discarded."""
    statement = update(tables.versions).filter_by(id=version, state="writing")
    if not connection.execute(statement.values(state=state, touched=time.time())).rowcount:
        raise ConflictError(
            f"The import timed out: version {version} had no write for {IMPORT_TIMEOUT_SECONDS} s "
            "and was deleted. Run it again."
        )


def _set_live_version(store: Store, connection: Connection, name: str, version: int, replace: bool) -> None:
    statement = (
        store.build_insert(tables.corpora).values(name=name, version_id=version).on_conflict_do_nothing()
    )
    if connection.scalar(statement.returning(tables.corpora.c.name)):
        return
    if not replace:
        raise _make_name_conflict_error(name)
    discard_version(connection, name)
    connection.execute(update(tables.corpora).filter_by(name=name).values(version_id=version))


def discard_version(connection: Connection, name: str) -> None:
    """Mark the current version of the corpus `name` for `delete_stale_versions`."""
    version = connection.scalar(select(tables.corpora.c.version_id).filter_by(name=name).with_for_update())
    connection.execute(update(tables.versions).filter_by(id=version).values(state="discarded"))


def delete_stale_versions(store: Store) -> None:
    """Delete replaced, removed and abandoned versions, in short transactions."""
    versions = tables.versions
    with store.begin_write() as connection:
        stale = versions.c.touched < time.time() - IMPORT_TIMEOUT_SECONDS
        connection.execute(update(versions).filter_by(state="writing").where(stale).values(state="discarded"))
        discarded = connection.scalars(select(versions.c.id).filter_by(state="discarded")).all()
    for version in discarded:
        for table in (tables.rows, tables.postings, tables.packs, tables.results, tables.placements):
            batch_keys = select(*table.primary_key).filter_by(version_id=version).limit(RECORD_BATCH_SIZE)
            deleted_count = RECORD_BATCH_SIZE
            while deleted_count == RECORD_BATCH_SIZE:
                with store.begin_write() as connection:
                    deleted_count = connection.execute(
                        delete(table).where(tuple_(*table.primary_key).in_(batch_keys))
                    ).rowcount
                time.sleep(0.002)  # lets a waiting writer acquire the lock
        with store.begin_write() as connection:
            connection.execute(delete(versions).filter_by(id=version))
    if discarded:
        store.vacuum_incrementally()


def _iter_row_batches(corpus: Corpus, progress: ProgressCallback) -> Iterator[InsertBatch]:
    sides = corpus.sides.values()
    row_count = len(corpus.row_indices)
    tokens_before = lengths_to_offsets(sum(side.tokens.lengths + 1 for side in sides))[:-1]
    for rows in np.split(
        np.arange(row_count), np.flatnonzero(np.diff(tokens_before // TOKEN_BATCH_SIZE)) + 1
    ):
        progress("Storing", 0.9 * rows[0] / row_count)
        sections = [pack_side(side, rows) for side in sides]
        sections += [pack_alignment(alignment, rows) for alignment in corpus.alignments.values()]
        records = [
            {
                "number": row,
                "arrays": arrays,
                "reference": corpus.origins[row].reference,
                "texts": "\n".join([side.texts[row] for side in sides]),
            }
            for row, arrays in zip(rows.tolist(), pack_rows(sections), strict=True)
        ]
        yield tables.rows, records


def _iter_posting_batches(side: Side) -> Iterator[InsertBatch]:
    tokens = side.tokens
    type_count = len(side.vocabulary.forms)
    ones = np.ones(len(tokens.values), bool)
    offsets = tokens.offsets.astype(np.int32)  # 64-bit offsets would make SciPy widen the tokens too
    by_word = csr_array((ones, tokens.values, offsets), shape=(len(tokens), type_count)).tocsc()
    by_word.sum_duplicates()
    rows = by_word.indices.astype(INT32_DTYPE, copy=False)
    word_offsets = by_word.indptr
    for start in range(0, type_count, RECORD_BATCH_SIZE):
        records = [
            {
                "language": side.language,
                "word": word,
                "rows": rows[word_offsets[word] : word_offsets[word + 1]].tobytes(),
            }
            for word in range(start, min(start + RECORD_BATCH_SIZE, type_count))
        ]
        yield tables.postings, records


def _iter_pack_batches(corpus: Corpus, sources: Sequence[str]) -> Iterator[InsertBatch]:
    def make_pack_batch(key: str, **values: Any) -> InsertBatch:
        return tables.packs, [{"key": key, "data": zlib.compress(serialize_values(values), 1)}]

    for tag, side in corpus.sides.items():
        yield make_pack_batch(f"vocabulary {tag}", **serialize_vocabulary(side.vocabulary))
    for (source, target), alignment in corpus.alignments.items():
        lexicon = count_links(corpus.sides[source], corpus.sides[target], alignment)
        yield make_pack_batch(f"lexicon {source} {target}", **serialize_lexicon(lexicon))
    for field_index, facet in enumerate(FACETS, 1):  # field 0 of an origin is its reference
        names: dict[str, int] = {}
        codes = [names.setdefault(origin[field_index], len(names)) for origin in corpus.origins]
        yield make_pack_batch(f"facet {facet}", names=list(names), codes=np.array(codes, np.int32))
    for source in sources:
        yield make_pack_batch(
            f"fingerprints {source}", digests=compute_fingerprints(corpus.sides[source].texts)
        )
