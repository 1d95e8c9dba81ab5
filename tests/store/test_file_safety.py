"""File modes of uploads, and SQLite's durability settings."""

import os
import stat
from contextlib import closing
from io import BytesIO
from types import SimpleNamespace

import psutil
import pytest
import tiny_corpus

from sensift.importing import uploads
from sensift.store.backup import create_backup, restore_backup
from sensift.store.corpora import list_corpora
from sensift.store.database import open_store
from sensift.store.versions import publish_corpus

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes and mount tables")


def read_pragma(store, name):
    with store.open_connection() as connection:
        return connection.exec_driver_sql(f"PRAGMA {name}").scalar()


def mock_mount_table(monkeypatch, *mounts):
    partitions = [SimpleNamespace(mountpoint=str(path), fstype=fstype) for path, fstype in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: partitions)


@posix_only
def test_uploads_are_private():
    for _ in range(2):
        directory = uploads.get_upload_directory(uploads.save_upload([("fr/text.txt", BytesIO(b"licensed"))]))
        assert stat.S_IMODE((directory / "fr/text.txt").stat().st_mode) == 0o600
        assert stat.S_IMODE(directory.parent.stat().st_mode) == 0o700
        directory.parent.chmod(0o755)  # the next upload must correct an existing directory


@posix_only
@pytest.mark.parametrize("name", ["backup", "backup.gz"])
def test_backup_is_private_even_over_readable_file(store, tmp_path, name):
    file = tmp_path / name
    for _ in range(2):
        create_backup(store, file, replace=True)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        file.chmod(0o644)


def test_sqlite_uses_fullfsync(store):
    assert read_pragma(store, "fullfsync") == 1


@posix_only
@pytest.mark.parametrize(
    ("directory", "expected_mode"),
    [("share", "delete"), ("symlink", "delete"), ("ssh", "delete"), ("share/disk", "wal"), ("shared", "wal")],
)
def test_journal_mode_depends_on_file_system(tmp_path, monkeypatch, directory, expected_mode):
    (tmp_path / "share").mkdir()
    (tmp_path / "symlink").symlink_to(tmp_path / "share")
    mock_mount_table(
        monkeypatch,
        ("/", "ext4"),
        (tmp_path / "share", "autofs"),
        (tmp_path / "share", "nfs4"),
        (tmp_path / "share/disk", "ext4"),
        (tmp_path / "ssh", "fuse.sshfs"),
    )
    with closing(open_store(f"sqlite:///{tmp_path / directory}/store.db")) as store:
        assert read_pragma(store, "journal_mode") == expected_mode


@posix_only
def test_wal_store_on_network_file_system_is_converted_and_usable(store, tmp_path, monkeypatch):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    store.close()
    mock_mount_table(monkeypatch, ("/", "cifs"))
    with closing(open_store()) as converted:
        assert read_pragma(converted, "journal_mode") == "delete"
        create_backup(converted, tmp_path / "backup")
        publish_corpus(converted, "newer", tiny_corpus.make_corpus(), ["fr"])
        assert restore_backup(converted, tmp_path / "backup", replace=True).exists()
        assert [corpus.name for corpus in list_corpora(converted)] == ["tiny"]
