"""Queries on the review log: entries, their anchors and their actions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from secrets import token_hex
from typing import Any, NamedTuple

from sqlalchemy import Connection, ScalarSelect, delete, func, insert, select, update

from sensift.errors import ConflictError
from sensift.store import tables, versions
from sensift.store.corpora import StoredCorpus
from sensift.store.database import Store
from sensift.store.tables import actions, anchors, entries, placements


class EntryName(NamedTuple):
    corpus: str
    language: str
    headword: str


class Action(NamedTuple):
    """One operation by one user. `review.entry` describes the format of `changes`."""

    key: str
    author: str
    time: str
    summary: str
    undoes: str  # the key of another action, or empty
    changes: list[dict[str, Any]]


Placement = tuple[int, int] | None  # (row, token), or None if the anchor has no match


def serialize_action(action: Action) -> dict[str, Any]:
    """Return `action` as the table `actions` and the `sensift-1` export store it."""
    return {
        "key": action.key,
        "author": action.author,
        "time": action.time,
        "summary": action.summary,
        "undoes": action.undoes,
        "changes": action.changes,
    }


def deserialize_action(record: Mapping[Any, Any]) -> Action:
    """Build an action from the output of `serialize_action`."""
    return Action(
        key=record["key"],
        author=record["author"],
        time=record["time"],
        summary=record["summary"],
        undoes=record["undoes"],
        changes=record["changes"],
    )


def _serialize_entry_name(name: EntryName) -> dict[str, str]:
    return {"corpus": name.corpus, "language": name.language, "headword": name.headword}


def _select_entry_id(name: EntryName) -> ScalarSelect[int]:
    return select(entries.c.id).filter_by(**_serialize_entry_name(name)).scalar_subquery()


def list_entry_names(store: Store, corpus: str) -> list[EntryName]:
    query = select(*entries.c["corpus", "language", "headword"]).filter_by(corpus=corpus)
    with store.open_connection() as connection:
        return sorted(map(EntryName._make, connection.execute(query)))


def count_entries(store: Store, corpus: str) -> int:
    with store.open_connection() as connection:
        return connection.scalar(select(func.count()).select_from(entries).filter_by(corpus=corpus)) or 0


def get_entry_revision(store: Store, name: EntryName) -> str:
    """Return a token that changes with every action, or "" if the entry has no action."""
    with store.open_connection() as connection:
        return connection.scalar(select(entries.c.revision).filter_by(**_serialize_entry_name(name))) or ""


def read_actions(store: Store, name: EntryName) -> list[Action]:
    query = select(actions).filter_by(entry_id=_select_entry_id(name)).order_by(actions.c.id)
    with store.open_connection() as connection:
        return list(map(deserialize_action, connection.execute(query).mappings()))


def read_anchors(
    store: Store, name: EntryName, keys: Sequence[str] | None = None
) -> dict[str, dict[str, Any]]:
    """Return the anchors with `keys`, in that order, or all anchors of the entry if `keys` is None."""
    query = select(anchors.c.key, anchors.c.use).filter_by(entry_id=_select_entry_id(name))
    if keys is not None and len(keys) <= 1000:  # more keys would exceed the limit on bound parameters
        query = query.where(anchors.c.key.in_(keys))
    with store.open_connection() as connection:
        anchors_by_key = {key: use for key, use in connection.execute(query)}  # noqa: C416
    return anchors_by_key if keys is None else {key: anchors_by_key[key] for key in keys}


def append_actions(
    store: Store,
    name: EntryName,
    build_actions: Callable[[], tuple[Iterable[Action], Mapping[str, Mapping[str, Any]]]],
) -> None:
    """Append the actions and anchors that `build_actions` returns. The entry is locked while it runs."""
    with store.begin_write() as connection:
        revision = {"revision": token_hex(8)}
        upsert = store.build_insert(entries).values(**_serialize_entry_name(name), **revision)
        upsert = upsert.on_conflict_do_update(
            index_elements=["corpus", "language", "headword"], set_=revision
        )
        entry_id = connection.execute(upsert.returning(entries.c.id)).scalar_one()
        new_actions, new_anchors = build_actions()
        records = [serialize_action(action) for action in new_actions]
        if not records:
            connection.rollback()
            return
        connection.execute(insert(actions).values(entry_id=entry_id), records)
        if new_anchors:
            anchor_records = [{"key": key, "use": use} for key, use in new_anchors.items()]
            connection.execute(
                store.build_insert(anchors).values(entry_id=entry_id).on_conflict_do_nothing(), anchor_records
            )


def read_placements(corpus: StoredCorpus, name: EntryName) -> dict[str, Placement]:
    query = select(*placements.c["key", "row", "token"])
    with corpus.store.open_connection() as connection:
        records = connection.execute(
            query.filter_by(version_id=corpus.version, entry_id=_select_entry_id(name))
        )
        return {key: None if row is None else (row, token) for key, row, token in records}


def save_placements(
    corpus: StoredCorpus, name: EntryName, placements_by_key: Mapping[str, Placement]
) -> None:
    records = []
    for key, placement in placements_by_key.items():
        row, token = placement or (None, None)
        records.append({"key": key, "row": row, "token": token})
    statement = corpus.store.build_insert(placements).values(
        version_id=corpus.version, entry_id=_select_entry_id(name)
    )
    with corpus.store.begin_write() as connection:
        if corpus.is_live(connection):
            connection.execute(statement.on_conflict_do_nothing(), records)


def remove_corpus(store: Store, name: str, delete_annotations: bool) -> None:
    """Remove a corpus. Raise ConflictError if it has the user's work and `delete_annotations` is false."""
    with store.begin_write() as connection:
        versions.discard_version(connection, name)
        connection.execute(delete(tables.corpora).filter_by(name=name))
        _remove_entries(connection, name, delete_annotations)
        _remove_dictionary(connection, name, delete_annotations)
    versions.delete_stale_versions(store)


def _remove_dictionary(connection: Connection, corpus: str, delete_annotations: bool) -> None:
    """Delete the stored copy of the dictionary file, and the audit decisions."""
    connection.execute(delete(tables.dictionaries).filter_by(corpus=corpus))
    decision_count = connection.execute(delete(tables.audit_decisions).filter_by(corpus=corpus)).rowcount
    if decision_count and not delete_annotations:
        raise ConflictError(f"{corpus} has decisions on audit findings, which would be deleted with it.")


def _remove_entries(connection: Connection, corpus: str, delete_annotations: bool) -> None:
    lock_statement = (
        update(entries).filter_by(corpus=corpus).values(revision="").returning(entries.c.headword)
    )
    headwords = sorted(connection.scalars(lock_statement))
    if headwords and not delete_annotations:
        listed_headwords = ", ".join(headwords[:5]) + (
            f" and {len(headwords) - 5} more" if headwords[5:] else ""
        )
        raise ConflictError(
            f"{corpus} has flags, notes or senses for {listed_headwords}, which would be deleted with it."
        )
    for table in (placements, anchors, actions):
        connection.execute(
            delete(table).where(table.c.entry_id.in_(select(entries.c.id).filter_by(corpus=corpus)))
        )
    connection.execute(delete(entries).filter_by(corpus=corpus))
