"""Online backup of the whole store to one file, and its restore.

A backup is an SQLite store, so it can be restored into either database, and migrations upgrade an old one.
"""

import bz2
import gzip
import lzma
import shutil
import time
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any

import platformdirs
from sqlalchemy import URL, Connection, Table, delete, func, insert, select, text, update

from sensift.core.atomic_files import write_atomically
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.errors import ConflictError, InputError, StoreError
from sensift.formats.text_files import open_bytes
from sensift.store import tables
from sensift.store.database import Store
from sensift.store.migrate import get_schema_revision, migrate_store
from sensift.store.server_tables import credentials, jobs, users
from sensift.store.versions import IMPORT_TIMEOUT_SECONDS, delete_stale_versions

COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": partial(gzip.open, compresslevel=3),
    ".xz": partial(lzma.open, preset=1),
    ".bz2": bz2.open,
    ".zst": zstd.open,
}
# The large tables of a version, with the number of records per batch.
BULK_TABLE_BATCH_SIZES = {tables.rows: 500, tables.postings: 1000, tables.packs: 1, tables.results: 1}
ACCOUNT_TABLES = (users, credentials)
BACKUP_TABLES = [table for table in tables.metadata.sorted_tables if table is not jobs]


def _open_file_store(path: Path) -> closing[Store]:
    return closing(Store(URL.create("sqlite", database=str(path))))


def _iter_record_batches(
    connection: Connection, table: Table, **filters: Any
) -> Iterator[list[dict[str, Any]]]:
    """Yield the records of `table` in batches, except unfinished imports, cached analyses and sessions."""
    query = select(table).filter_by(**filters)
    if (version := table.c.id if table is tables.versions else table.c.get("version_id")) is not None:
        query = query.where(version.in_(select(tables.corpora.c.version_id).correlate(None)))
    if table is tables.results:
        query = query.filter_by(made=None)
    if table is credentials:
        query = query.filter_by(kind="token")
    with connection.execute(
        query.execution_options(yield_per=BULK_TABLE_BATCH_SIZES.get(table, 1000))
    ) as result:
        for batch in result.mappings().partitions():
            yield [dict(record) for record in batch]


def create_backup(
    store: Store, file: Path, replace: bool = False, progress: ProgressCallback = ignore_progress
) -> None:
    """Write a snapshot of `store` to `file` atomically. The suffix of `file` selects the compression."""
    if file.is_dir() or (store.is_sqlite and file.exists() and file.samefile(str(store))):
        raise InputError(f"{file} is a directory or the store itself. Name a new file for the backup.")
    if file.exists() and file.stat().st_size and not replace:
        raise ConflictError(f"{file} exists already. Choose another name, or overwrite it (--replace).")
    try:
        with write_atomically(file, mode=0o600) as temporary_file:
            if open_compressed := COMPRESSORS.get(file.suffix.lower()):
                database_file = temporary_file.with_suffix(".db")
                _write_snapshot(store, database_file, progress)
                with database_file.open("rb") as source, open_compressed(temporary_file, "wb") as target:
                    shutil.copyfileobj(source, target)
            else:
                _write_snapshot(store, temporary_file, progress)
    except OSError as error:
        raise InputError(f"The backup {file} cannot be written: {error.strerror}.") from error


def _write_snapshot(store: Store, path: Path, progress: ProgressCallback) -> None:
    with _open_file_store(path) as copy:
        migrate_store(copy)
        with store.begin_snapshot() as source, copy.begin_write() as target:
            for index, table in enumerate(BACKUP_TABLES):
                for records in _iter_record_batches(source, table):
                    progress("Backing up", index / len(BACKUP_TABLES))
                    target.execute(insert(table), records)


@contextmanager
def _open_backup(file: Path) -> Iterator[Connection]:
    """Yield a connection to a migrated temporary copy of the backup. `file` is not modified."""
    with TemporaryDirectory(prefix="sensift-restore-") as directory:
        path = Path(directory, file.name)
        try:
            with open_bytes(file) as stream, path.open("wb") as uncompressed:
                shutil.copyfileobj(stream, uncompressed)
            if Path(f"{file}-wal").exists():  # a killed store has its last commits in the WAL file
                shutil.copyfile(f"{file}-wal", f"{path}-wal")
        except OSError as error:
            raise InputError(f"{file} cannot be unpacked in {directory}: {error.strerror}.") from error
        with _open_file_store(path) as copy:
            try:
                with copy.open_connection() as connection:
                    is_valid = (
                        get_schema_revision(connection)
                        and connection.scalar(text("PRAGMA quick_check")) == "ok"
                    )
            except StoreError:
                is_valid = False
            if not is_valid:
                raise InputError(f"{file} is not a Sensift backup, or it is damaged. Nothing was restored.")
            try:
                migrate_store(copy, keep_copy=False)
            except StoreError as error:
                raise InputError(str(error).replace(str(path), str(file))) from error
            with copy.open_connection() as connection:
                yield connection


def _has_users(connection: Connection) -> bool:
    return connection.scalar(select(users.c.key).limit(1)) is not None


def _read_accounts(connection: Connection) -> set[tuple[Any, ...]]:
    """Return the user and token records, for comparison between a store and a backup."""
    batches = (batch for table in ACCOUNT_TABLES for batch in _iter_record_batches(connection, table))
    return {tuple(record.values()) for batch in batches for record in batch}


def _describe_losses(store_connection: Connection, backup: Connection) -> str:
    """Describe the corpora and the work that the store has and the backup lacks. Return "" if none."""
    queries = {
        "corpora": select(tables.corpora.c.name),
        "changes to entries": select(tables.actions.c.key),
        "dictionaries": select(*tables.dictionaries.c["corpus", "digest"]),
        "audit decisions": select(*tables.audit_decisions.c["corpus", "key"]),
    }
    counts = {
        label: len(set(store_connection.execute(query)) - set(backup.execute(query)))
        for label, query in queries.items()
    }
    return ", ".join(f"{label}: {count}" for label, count in counts.items() if count)


def restore_backup(
    store: Store,
    file: Path,
    replace: bool = False,
    progress: ProgressCallback = ignore_progress,
    *,
    keep_accounts: bool = False,
) -> Path | None:
    """Replace the contents of `store` with the backup `file`, in one transaction.

    If data would be lost, `replace` must be set; the store is then backed up first, and the path of that
    backup is returned. Existing accounts are overwritten only if `replace` is set and `keep_accounts` is
    not.
    """

    def should_restore_accounts(store_connection: Connection) -> bool:
        # A backup without accounts must not disable a team's authentication.
        return _has_users(backup) and (not _has_users(store_connection) or (replace and not keep_accounts))

    def check_data_loss(store_connection: Connection) -> bool:
        """Return whether the restore loses data. Raise ConflictError if it does without `replace`."""
        if (losses := _describe_losses(store_connection, backup)) and not replace:
            raise ConflictError(
                f"The store holds what {file} lacks ({losses}). Restore into an empty store, or use "
                "--replace: the store is then backed up first. --replace also restores the backup's "
                "accounts, passwords and tokens, unless you add --keep-accounts."
            )
        if _has_users(store_connection) and should_restore_accounts(store_connection):
            return bool(losses) or _read_accounts(store_connection) != _read_accounts(backup)
        return bool(losses)

    with _open_backup(file) as backup:
        with store.open_connection() as store_connection:
            check_data_loss(store_connection)
        version_ids: dict[int, int] = {}  # version id in the backup -> version id in the store
        safety_backup = None
        try:
            _stage_versions(store, backup, version_ids, progress)
            with store.begin_write() as store_connection:
                if not store.is_sqlite:
                    store_connection.execute(
                        text(
                            "LOCK TABLE corpora, entries, anchors, actions, users, "
                            "dictionaries, audit_decisions IN EXCLUSIVE MODE"
                        )
                    )
                # The write lock is held, so no action is recorded between the safety backup and the switch.
                if check_data_loss(store_connection):
                    safety_backup = _make_safety_backup_path(store)
                    create_backup(store, safety_backup, progress=progress)
                _switch_to_backup(
                    store, backup, store_connection, version_ids, should_restore_accounts(store_connection)
                )
        finally:
            with store.begin_write() as store_connection:
                _set_staged_state(store_connection, version_ids, "discarded")
            delete_stale_versions(store)
    return safety_backup


def _set_staged_state(store_connection: Connection, version_ids: dict[int, int], state: str) -> int:
    """Set the `state` of the staged versions that are still in the state "writing". Return their count."""
    staged = (
        update(tables.versions)
        .filter_by(state="writing")
        .where(tables.versions.c.id.in_(version_ids.values()))
    )
    return store_connection.execute(staged.values(state=state, touched=time.time())).rowcount


def _make_safety_backup_path(store: Store) -> Path:
    if store.is_sqlite:
        directory = Path(str(store)).parent
    else:
        directory = platformdirs.user_data_path("sensift", appauthor=False, ensure_exists=True)
    return directory / f"before-restore-{time.strftime('%Y%m%d-%H%M%S')}-{token_hex(2)}.backup"


def _stage_versions(
    store: Store, backup: Connection, version_ids: dict[int, int], progress: ProgressCallback
) -> None:
    """Copy the backup's versions as hidden versions, in short transactions, and fill `version_ids`."""
    versions = [version for batch in _iter_record_batches(backup, tables.versions) for version in batch]
    for index, version in enumerate(versions):
        backup_version_id = version.pop("id")
        with store.begin_write() as store_connection:
            statement = insert(tables.versions).values(version | {"state": "writing", "touched": time.time()})
            version_ids[backup_version_id] = store_connection.execute(
                statement.returning(tables.versions.c.id)
            ).scalar_one()
        for table in BULK_TABLE_BATCH_SIZES:
            for records in _iter_record_batches(backup, table, version_id=backup_version_id):
                progress("Restoring", index / len(versions))
                with store.begin_write() as store_connection:
                    _set_staged_state(store_connection, version_ids, "writing")
                    store_connection.execute(insert(table), _remap_version_ids(records, version_ids))


def _switch_to_backup(
    store: Store,
    backup: Connection,
    store_connection: Connection,
    version_ids: dict[int, int],
    restore_accounts: bool,
) -> None:
    """Make the staged versions live, and replace the other tables with those of the backup."""
    kept_tables = () if restore_accounts else ACCOUNT_TABLES
    replaced_tables = [
        table
        for table in BACKUP_TABLES
        if table not in (tables.versions, *BULK_TABLE_BATCH_SIZES, *kept_tables)
    ]
    store_connection.execute(update(tables.versions).filter_by(state="live").values(state="discarded"))
    if _set_staged_state(store_connection, version_ids, "live") < len(version_ids):
        raise ConflictError(
            f"The restore timed out: it wrote nothing for {IMPORT_TIMEOUT_SECONDS} s. Run it again."
        )
    for table in reversed(replaced_tables):
        store_connection.execute(delete(table))
    for table in replaced_tables:
        for records in _iter_record_batches(backup, table):
            store_connection.execute(insert(table), _remap_version_ids(records, version_ids))
        if not store.is_sqlite and (id_column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, id_column.name)
            store_connection.execute(select(func.setval(sequence, func.coalesce(func.max(id_column), 1))))


def _remap_version_ids(records: list[dict[str, Any]], version_ids: dict[int, int]) -> list[dict[str, Any]]:
    return [
        record | {"version_id": version_ids[record["version_id"]]} if "version_id" in record else record
        for record in records
    ]
