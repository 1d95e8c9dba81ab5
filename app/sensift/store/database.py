"""Opening the store, and its transactions."""

import json
import re
import sqlite3
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any, cast

import platformdirs
from sqlalchemy import (
    ARRAY,
    URL,
    ColumnElement,
    Connection,
    Integer,
    Table,
    any_,
    create_engine,
    event,
    exc,
    func,
    literal,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from sensift import config
from sensift.errors import InputError, StoreError
from sensift.store import server_tables  # noqa: F401  (completes the declared schema)
from sensift.store.file_systems import is_on_network_file_system
from sensift.store.migrate import migrate_store

WRITE_LOCK_TIMEOUT_SECONDS = 30


def resolve_database_url(setting: str | None = None) -> URL:
    """Parse `setting`, or else SENSIFT_DATABASE_URL. The default is a file in the data directory."""
    setting = setting or config.get_database_url()
    if not setting:
        directory = platformdirs.user_data_path("sensift", appauthor=False)
        return URL.create("sqlite", database=str(directory / "sensift.db"))
    try:
        url = make_url(setting)
    except exc.ArgumentError, ValueError:
        url = URL.create("unknown")
    if "@" in (url.host or ""):  # part of the password was parsed as the host, which messages show
        raise StoreError("In SENSIFT_DATABASE_URL, write an @ in the password as %40.")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise StoreError(
            "SENSIFT_DATABASE_URL must be sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME."
        )
    return url


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `Store.begin_write` begins transactions explicitly
    if not connection.execute("PRAGMA page_count").fetchone()[0]:
        # A row of eleven languages is about 4 kB, which would overflow the default page.
        connection.executescript("PRAGMA page_size=32768; PRAGMA auto_vacuum=INCREMENTAL")
    # On macOS, a commit reaches the disk, not only its cache, only with fullfsync.
    connection.executescript(
        "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA foreign_keys=ON; "
        "PRAGMA journal_size_limit=33554432"
    )


def _execute_with_busy_retry(connection: Connection, statement: str, deadline: float) -> None:
    """Retry every 1 ms on SQLITE_BUSY: SQLite's 100 ms backoff starves writers during an import."""
    driver = cast(sqlite3.Connection, connection.connection.driver_connection)
    driver.execute("PRAGMA busy_timeout=0")
    try:
        while True:
            try:
                driver.execute(statement)
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
            time.sleep(0.001)
    finally:
        driver.execute(f"PRAGMA busy_timeout={WRITE_LOCK_TIMEOUT_SECONDS * 1000}")


class Store:
    """A connection pool for an SQLite or Postgres database. Use `open_store` to get a migrated one."""

    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            url,
            connect_args={"timeout": WRITE_LOCK_TIMEOUT_SECONDS}
            if self.is_sqlite
            else {"connect_timeout": 10},
            pool_pre_ping=not self.is_sqlite,  # reconnect after a Postgres restart
            pool_size=20,
            max_overflow=30,
            hide_parameters=True,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        )
        self._write_lock = Lock()
        # Closing checkpoints the WAL, so that the database file is complete by itself.
        weakref.finalize(self, self.engine.dispose)
        if self.is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)

    def __reduce__(self) -> tuple[Callable[[URL], Store], tuple[URL]]:
        """Pickle only the URL: a worker process opens its own connections."""
        return _get_worker_store, (self.url,)

    def __str__(self) -> str:
        """Return the path or the URL of the store, without the password."""
        return str(self.url.database if self.is_sqlite else self.url.set(query={}, drivername="postgresql"))

    @contextmanager
    def open_connection(self) -> Iterator[Connection]:
        """Yield a connection, and convert database errors to InputError or StoreError."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except (exc.DataError, OverflowError, UnicodeEncodeError) as error:
            raise InputError("A number is too large to store, or a text has invalid characters.") from error
        except exc.IntegrityError:
            raise
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.Error) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
            is_disk_full = re.search("disk is full|disk I/O|No space left|quota|too large", cause)
            requirement = (
                "is a Sensift store that you may write to" if self.is_sqlite else "is there and running"
            )
            advice = "Check that its disk is not full" if is_disk_full else f"Check that it {requirement}"
            raise StoreError(
                f"The store at {self} failed: {cause}. {advice}, then try again. "
                "What was saved before is safe."
            ) from error

    @contextmanager
    def begin_write(self) -> Iterator[Connection]:
        """Run one write transaction. Keep it short: SQLite has one writer, so it blocks verdicts."""
        deadline = time.monotonic() + WRITE_LOCK_TIMEOUT_SECONDS
        # This process's threads queue here, so that only one of them polls the file.
        holds_lock = self.is_sqlite and self._write_lock.acquire(timeout=WRITE_LOCK_TIMEOUT_SECONDS)
        try:
            with self.open_connection() as connection:
                if self.is_sqlite:
                    connection.begin()
                    _execute_with_busy_retry(connection, "BEGIN IMMEDIATE", deadline)
                yield connection
                connection.commit()
        finally:
            if holds_lock:
                self._write_lock.release()

    @contextmanager
    def begin_snapshot(self) -> Iterator[Connection]:
        """Yield a connection whose reads see one snapshot, without blocking writers."""
        with self.open_connection() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    def build_in_clause(self, column: ColumnElement[int], numbers: Sequence[int]) -> ColumnElement[bool]:
        """Return `column IN numbers` with a single bound parameter, for any count of `numbers`."""
        if self.is_sqlite:
            return column.in_(select(func.json_each(json.dumps(numbers)).table_valued("value")))
        return column == any_(literal(numbers, ARRAY(Integer)))

    def build_insert(self, table: Table) -> Any:
        """Return an INSERT that supports `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return (sqlite if self.is_sqlite else postgresql).insert(table)

    def vacuum_incrementally(self) -> None:
        """Release the free pages of an SQLite file, in short transactions. Postgres has autovacuum."""
        with self.open_connection() as connection:
            while self.is_sqlite and connection.exec_driver_sql("PRAGMA freelist_count").scalar():
                connection.connection.executescript("PRAGMA incremental_vacuum(256)")
                if connection.exec_driver_sql("PRAGMA auto_vacuum").scalar() == 0:
                    break
                time.sleep(0.002)  # lets a waiting writer acquire the lock

    def close(self) -> None:
        self.engine.dispose()


@lru_cache(4)
def _get_worker_store(url: URL) -> Store:
    """Return one store per URL and process, so that a job's tasks do not exhaust Postgres connections."""
    return Store(url)


def open_store(url: str | None = None) -> Store:
    """Open and migrate the store at `url`, at SENSIFT_DATABASE_URL, or in the user's data directory."""
    store = Store(resolve_database_url(url))
    if store.is_sqlite:
        file = Path(str(store))
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o600, exist_ok=False)  # private: it holds licensed text and password hashes
    migrate_store(store)
    if store.is_sqlite:  # after the migration, so that a rejected file is not modified
        # WAL needs shared memory, which a network file system does not keep coherent.
        journal_mode = "DELETE" if is_on_network_file_system(file) else "WAL"
        with store.open_connection() as connection:
            _execute_with_busy_retry(
                connection,
                f"PRAGMA journal_mode={journal_mode}",
                time.monotonic() + WRITE_LOCK_TIMEOUT_SECONDS,
            )
    return store
