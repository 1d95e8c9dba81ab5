import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import tiny_corpus
from sqlalchemy import inspect, text

from sensift.core import resources
from sensift.errors import InputError, StoreError
from sensift.store.corpora import open_corpus
from sensift.store.database import open_store
from sensift.store.migrate import get_schema_revision, list_schema_revisions, migrate_store
from sensift.store.versions import publish_corpus


@pytest.fixture
def install_migration(any_store, tmp_path, monkeypatch):
    """Return a function that adds a migration to a copy of the migrations directory."""
    directory = Path(shutil.copytree(resources.get_resource_directory("migrations"), tmp_path / "migrations"))

    def write_migration(*statements):
        lines = [
            f"revision, down_revision = '9000', {list_schema_revisions()[-1]!r}",
            "from alembic import op",
        ]
        lines += ["def upgrade():", *(f"    op.execute({statement!r})" for statement in statements)]
        (directory / "versions" / "9000_next.py").write_text("\n".join(lines))
        monkeypatch.setattr(resources, "get_resource_directory", lambda name: directory)

    return write_migration


def test_migration_first_copies_sqlite_store(any_store, install_migration, tmp_path):
    publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    current_revision = list_schema_revisions()[-1]
    install_migration("DELETE FROM rows")
    migrate_store(any_store)
    with any_store.open_connection() as connection:
        assert (get_schema_revision(connection), connection.scalar(text("SELECT count(*) FROM rows"))) == (
            "9000",
            0,
        )
    if any_store.is_sqlite:
        with closing(sqlite3.connect(tmp_path / f"store.db.format-{current_revision}.backup")) as copy:
            assert copy.execute("SELECT count(*) FROM rows").fetchall() == [(10,)]


def test_failed_migration_is_rolled_back(any_store, install_migration):
    publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    install_migration("CREATE TABLE half (x INTEGER)", "DELETE FROM rows", "DELETE FROM missing")
    with pytest.raises(StoreError, match="missing"):
        migrate_store(any_store)
    with any_store.open_connection() as connection:
        assert not inspect(connection).has_table("half")
    assert len(open_corpus(any_store, "tiny").read_rows().row_indices) == 10


def test_newer_store_is_rejected_unmodified(any_store, tmp_path):
    with any_store.begin_write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9000'"))
    any_store.close()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(StoreError, match="newer Sensift"):
        open_store()
    with any_store.open_connection() as connection:
        assert get_schema_revision(connection) == "9000"
    assert {path: path.read_bytes() for path in before} == before


def test_foreign_database_is_rejected_unmodified(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "store.db")) as connection:
        connection.execute("CREATE TABLE bookmarks (url TEXT)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="another program's database"):
        open_store()
    assert path.read_bytes() == before


def test_new_store_can_be_opened_concurrently(database_url, postgres):
    for url in (database_url, postgres.create_database()):
        with ThreadPoolExecutor(4) as pool:
            for store in pool.map(open_store, [url] * 4):
                with closing(store), store.open_connection() as connection:
                    assert get_schema_revision(connection) == list_schema_revisions()[-1]


@pytest.mark.parametrize("value", ["\ud800", 10**30])
def test_unstorable_value_raises_input_error(any_store, value):
    with pytest.raises(InputError), any_store.open_connection() as connection:
        connection.execute(text("SELECT CAST(:value AS INTEGER)"), {"value": value})


@pytest.mark.parametrize("form", ["ada:hunter2@{}/x", "ada@{}/x?password=hunter2", "ada:a@hunter2@{}/x"])
def test_messages_hide_the_database_password(postgres, form):
    with pytest.raises(StoreError) as caught:
        open_store("postgresql://" + form.format(f"127.0.0.1:{postgres.port}"))
    assert "hunter2" not in str(caught.value)
