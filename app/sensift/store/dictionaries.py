"""Queries on the dictionary file attached to a corpus name, and on the audit decisions."""

import hashlib
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import delete, select

from sensift.errors import ConflictError
from sensift.store.database import Store
from sensift.store.tables import audit_decisions, dictionaries


class DictionaryVersion(NamedTuple):
    file_name: str
    digest: str  # SHA-256 of the content


def save_dictionary_file(store: Store, corpus: str, file_name: str, content: bytes) -> DictionaryVersion:
    """Attach `content` to the corpus name `corpus`, replacing any earlier file."""
    version = DictionaryVersion(file_name, hashlib.sha256(content).hexdigest())
    values = {"file_name": file_name, "digest": version.digest, "content": zlib.compress(content)}
    statement = store.build_insert(dictionaries).values(corpus=corpus, **values)
    with store.begin_write() as connection:
        connection.execute(statement.on_conflict_do_update(index_elements=["corpus"], set_=values))
    return version


def find_dictionary_version(store: Store, corpus: str) -> DictionaryVersion | None:
    """Return the name and digest of the attached file, without reading its content."""
    query = select(*dictionaries.c["file_name", "digest"]).filter_by(corpus=corpus)
    with store.open_connection() as connection:
        record = connection.execute(query).first()
    return DictionaryVersion._make(record) if record else None


def read_dictionary_content(store: Store, corpus: str, digest: str) -> bytes:
    """Return the attached file. Raise ConflictError if it no longer has `digest`."""
    with store.open_connection() as connection:
        content = connection.scalar(select(dictionaries.c.content).filter_by(corpus=corpus, digest=digest))
    if content is None:
        raise ConflictError(f"The dictionary of {corpus} was replaced or removed just now. Try again.")
    return zlib.decompress(content)


def save_audit_decision(store: Store, corpus: str, key: str, decision: Mapping[str, Any]) -> None:
    """Insert or replace the JSON object `decision`. Postgres limits `key` to about 2,000 bytes."""
    statement = store.build_insert(audit_decisions).values(corpus=corpus, key=key, decision=decision)
    with store.begin_write() as connection:
        connection.execute(
            statement.on_conflict_do_update(index_elements=["corpus", "key"], set_={"decision": decision})
        )


def delete_audit_decision(store: Store, corpus: str, key: str) -> None:
    with store.begin_write() as connection:
        connection.execute(delete(audit_decisions).filter_by(corpus=corpus, key=key))


def read_audit_decisions(store: Store, corpus: str) -> dict[str, dict[str, Any]]:
    """Return the decisions by key."""
    query = select(*audit_decisions.c["key", "decision"]).filter_by(corpus=corpus)
    with store.open_connection() as connection:
        return {key: decision for key, decision in connection.execute(query)}  # noqa: C416
