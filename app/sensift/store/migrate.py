"""Schema migration of a store."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from sensift.core import resources
from sensift.core.atomic_files import write_atomically
from sensift.errors import StoreError

if TYPE_CHECKING:
    from sensift.store.database import Store


def list_schema_revisions() -> list[str]:
    """Return the sorted revisions. They are read from file names, since Alembic is slow to import."""
    directory = resources.get_resource_directory("migrations") / "versions"
    return sorted(path.name[:4] for path in directory.glob("*.py"))


def get_schema_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _is_current(store: Store, connection: Connection) -> bool:
    revision = get_schema_revision(connection)
    if revision is None and (table_names := inspect(connection).get_table_names()):
        raise StoreError(
            f"{store} is another program's database (it has a table {table_names[0]}), "
            "and was left untouched. Give Sensift an empty one."
        )
    if revision not in (None, *list_schema_revisions()):
        raise StoreError(
            f"{store} was written by a newer Sensift (format {revision}; this one knows up to "
            f"{list_schema_revisions()[-1]}), and was left untouched. Upgrade Sensift to open it."
        )
    return revision == list_schema_revisions()[-1]


def _copy_before_migration(store: Store, revision: str) -> None:
    copy = Path(f"{store}.format-{revision}.backup")
    try:
        with write_atomically(copy, mode=0o600) as temporary_file, store.open_connection() as connection:
            connection.execute(text("VACUUM INTO :path"), {"path": str(temporary_file)})
    except (OSError, StoreError) as error:
        raise StoreError(f"The store was not upgraded, since {copy} could not be written. {error}") from error
    logging.getLogger("sensift").warning("Upgrading the store. Its present state is kept in %s", copy)


def migrate_store(store: Store, keep_copy: bool = True) -> None:
    """Apply the missing migrations in one transaction. With `keep_copy`, first copy an SQLite store."""
    with store.begin_snapshot() as connection:
        if _is_current(store, connection):
            return
    # Imported here to keep start-up fast.
    from alembic import command
    from alembic.config import Config

    with store.begin_write() as connection:
        if not store.is_sqlite:
            connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('sensift migration'))"))
        if _is_current(store, connection):  # another process has migrated it
            return
        if keep_copy and store.is_sqlite and (revision := get_schema_revision(connection)):
            _copy_before_migration(store, revision)
        config = Config(attributes={"connection": connection})
        config.set_main_option(
            "script_location", str(resources.get_resource_directory("migrations")).replace("%", "%%")
        )
        command.upgrade(config, "head")
