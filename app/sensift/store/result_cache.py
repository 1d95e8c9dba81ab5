"""Computed results, stored with their corpus version and deleted with it."""

import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import delete, func, select

from sensift.store import tables
from sensift.store.corpora import StoredCorpus
from sensift.store.serialization import deserialize_values, serialize_values

MAX_CACHE_BYTES = 500_000_000  # per corpus


def has_result(corpus: StoredCorpus, key: str) -> bool:
    with corpus.store.open_connection() as connection:
        return bool(
            connection.scalar(select(tables.results.c.key).filter_by(version_id=corpus.version, key=key))
        )


def load_result(corpus: StoredCorpus, key: str) -> dict[str, Any] | None:
    with corpus.store.open_connection() as connection:
        data = connection.scalar(select(tables.results.c.data).filter_by(version_id=corpus.version, key=key))
    return None if data is None else deserialize_values(data)


def save_result(corpus: StoredCorpus, key: str, values: Mapping[str, Any], permanent: bool = False) -> None:
    """Store named arrays and JSON values. Unless `permanent`, the oldest are evicted past the size limit."""
    results = tables.results
    data = serialize_values(values)
    record = {"made": None if permanent else time.time(), "size": len(data), "data": data}
    in_version = results.c.version_id == corpus.version
    with corpus.store.begin_write() as connection:
        if not corpus.is_live(connection):
            return
        statement = corpus.store.build_insert(results).values(version_id=corpus.version, key=key, **record)
        connection.execute(
            statement.on_conflict_do_update(
                index_elements=["version_id", "key"], set_=dict(statement.excluded)
            )
        )
        newer_bytes = func.sum(results.c.size).over(order_by=results.c.made.desc()) - results.c.size
        evictable = (
            select(results.c.key, newer_bytes.label("newer"))
            .where(in_version, results.c.made.is_not(None))
            .subquery()
        )
        evicted_keys = select(evictable.c.key).where(evictable.c.newer > MAX_CACHE_BYTES)
        connection.execute(delete(results).where(in_version, results.c.key.in_(evicted_keys)))
