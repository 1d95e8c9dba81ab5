import sqlite3
from contextlib import closing

import pytest
import tiny_corpus
from sqlalchemy import func, select

from sensift.accounts.credentials import authenticate_secret, create_api_token, create_session
from sensift.accounts.users import add_user, verify_password
from sensift.errors import ConflictError, InputError
from sensift.review.entry import decode_position, open_entry
from sensift.review.verdicts import VerdictTarget, flag
from sensift.store import tables
from sensift.store.accounts import list_users
from sensift.store.backup import create_backup, restore_backup
from sensift.store.corpora import list_corpora, open_corpus
from sensift.store.database import open_store
from sensift.store.result_cache import load_result, save_result
from sensift.store.versions import publish_corpus


def open_payer_entry(store):
    return open_entry(open_corpus(store, "tiny"), "fr", "payer")


def add_note(store, row, token, text):
    flag(open_payer_entry(store), VerdictTarget([(row, [token])]), "novel", note=text, author="Zoé")


def get_notes(store):
    return {
        decode_position(position): text
        for position, text in open_payer_entry(store).get_field_values("note").items()
    }


def count_versions(store):
    with store.open_connection() as connection:
        return connection.scalar(select(func.count()).select_from(tables.versions))


@pytest.fixture
def annotated_store(any_store):
    publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    add_note(any_store, 3, 2, "faire payer 收费")
    return any_store


@pytest.fixture
def backup_file(tmp_path):
    return tmp_path / "team’s backup?.sensift"


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_backup_restores_across_databases_and_stays_writable(
    annotated_store, backup_file, kind, request, tmp_path
):
    publish_corpus(
        annotated_store,
        "tiny",
        tiny_corpus.make_corpus([tiny_corpus.PAYER_ROWS[2], *tiny_corpus.PAYER_ROWS]),
        ["fr"],
        replace=True,
    )
    add_note(annotated_store, 1, 1, "routine")
    save_result(open_corpus(annotated_store, "tiny"), "classes", {"count": 7}, permanent=True)
    add_user(annotated_store, "Zoé", "a long password")
    token = create_api_token(annotated_store, "Zoé", "script")
    session = create_session(annotated_store, "Zoé", "browser")
    create_backup(annotated_store, backup_file)

    url = (
        f"sqlite:///{tmp_path}/new.db"
        if kind == "sqlite"
        else request.getfixturevalue(kind).create_database()
    )
    with closing(open_store(url)) as target_store:
        assert restore_backup(target_store, backup_file) is None
        corpus = open_corpus(target_store, "tiny")
        assert corpus.read_rows().sides["en"].texts[4] == "They charge for the tour"
        assert corpus.read_rows().alignments["fr", "de"].links[1].tolist() == [(n, n, 1) for n in range(4)]
        assert load_result(corpus, "classes") == {"count": 7}
        assert verify_password(target_store, "zoé", "a long password") == ("Zoé", "administrator")
        assert authenticate_secret(target_store, token, "token")
        assert not authenticate_secret(target_store, session, "session")
        add_note(target_store, 2, 1, "later")
        flag(open_entry(corpus, "fr", "débat"), VerdictTarget([(0, [1])]), "rare")
        assert get_notes(target_store) == {(4, 2): "faire payer 收费", (1, 1): "routine", (2, 1): "later"}
        assert [action.author for action in open_payer_entry(target_store).actions] == ["Zoé"] * 3


def test_backup_is_snapshot_and_does_not_block_writers(annotated_store, backup_file):
    def write_concurrently(stage, share):
        if not written:
            written.append(add_note(annotated_store, 0, 1, "during"))
            publish_corpus(
                annotated_store,
                "tiny",
                tiny_corpus.make_corpus(tiny_corpus.PAYER_ROWS[:5]),
                ["fr"],
                replace=True,
            )

    written = []
    create_backup(annotated_store, backup_file, progress=write_concurrently)
    assert len(get_notes(annotated_store)) == 2
    restore_backup(annotated_store, backup_file, replace=True)
    assert get_notes(annotated_store) == {(3, 2): "faire payer 收费"}
    assert len(open_payer_entry(annotated_store).corpus.read_rows().row_indices) == 10


def test_restore_over_newer_actions_requires_replace_and_backs_them_up(annotated_store, backup_file):
    create_backup(annotated_store, backup_file)
    add_note(annotated_store, 0, 1, "newer")
    with pytest.raises(ConflictError, match=r"changes to entries: 1.*--replace"):
        restore_backup(annotated_store, backup_file)

    def write_concurrently(stage, share):
        if stage == "Restoring":
            add_note(annotated_store, 1, 1, "during")

    safety_backup = restore_backup(annotated_store, backup_file, replace=True, progress=write_concurrently)
    assert (list(get_notes(annotated_store).values()), count_versions(annotated_store)) == (
        ["faire payer 收费"],
        1,
    )
    restore_backup(annotated_store, safety_backup)
    assert list(get_notes(annotated_store).values()) == ["faire payer 收费", "newer", "during"]


def test_concurrent_action_aborts_restore(annotated_store, backup_file):
    create_backup(annotated_store, backup_file)
    with pytest.raises(ConflictError):
        restore_backup(
            annotated_store,
            backup_file,
            progress=lambda stage, share: add_note(annotated_store, 1, 1, "during"),
        )
    assert (len(get_notes(annotated_store)), count_versions(annotated_store)) == (2, 1)


def test_backup_without_accounts_keeps_authentication(annotated_store, backup_file):
    create_backup(annotated_store, backup_file)
    add_user(annotated_store, "ada", "a long password")
    restore_backup(annotated_store, backup_file)
    assert list_users(annotated_store) == [("ada", "administrator")]


@pytest.mark.parametrize(
    ("suffix", "magic_bytes"),
    [(".gz", b"\x1f\x8b"), (".xz", b"\xfd7z"), (".bz2", b"BZh"), (".zst", b"\x28\xb5\x2f\xfd")],
)
def test_compressed_backup_round_trips(store, tmp_path, suffix, magic_bytes):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    backup_file = tmp_path / f"backup{suffix}"
    create_backup(store, backup_file)
    assert backup_file.read_bytes().startswith(magic_bytes)
    with closing(open_store(f"sqlite:///{tmp_path}/new.db")) as target_store:
        restore_backup(target_store, backup_file)
        assert [corpus.row_count for corpus in list_corpora(target_store)] == [10]


def test_invalid_backup_files_are_rejected(store, backup_file, tmp_path):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    create_backup(store, backup_file)
    valid_bytes = backup_file.read_bytes()
    with pytest.raises(ConflictError, match="exists already"):
        create_backup(store, backup_file)
    for target, cause in ((tmp_path / "store.db", "store itself"), (tmp_path / "no" / "such", "cannot be")):
        with pytest.raises(InputError, match=cause):
            create_backup(store, target, replace=True)
    with closing(sqlite3.connect(backup_file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9000'")
    for content, cause in (
        (backup_file.read_bytes(), "newer Sensift"),
        (valid_bytes[: len(valid_bytes) // 2], "damaged"),
        (b"", "not a Sensift backup"),
        (b"some text", "not a Sensift backup"),
    ):
        backup_file.write_bytes(content)
        with pytest.raises(InputError, match=cause) as caught:
            restore_backup(store, backup_file, replace=True)
        assert str(backup_file) in str(caught.value)
    assert [corpus.row_count for corpus in list_corpora(store)] == [10]
    assert not list(tmp_path.glob(".sensift*"))
