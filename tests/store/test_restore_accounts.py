"""What `sensift restore` does to accounts, passwords and tokens."""

import pytest
from typer.testing import CliRunner

from sensift.accounts import credentials, users
from sensift.cli import app
from sensift.store.accounts import list_users
from sensift.store.backup import create_backup, restore_backup

OLD_PASSWORD = "the old password"
NEW_PASSWORD = "the new password"


@pytest.fixture
def backup_file(tmp_path):
    return tmp_path / "backup"


@pytest.fixture
def revoked_token(any_store, fast_password_hashing, backup_file):
    """Back up, then remove an account, change a password and revoke a token."""
    for name in ("ada", "bo"):
        users.add_user(any_store, name, OLD_PASSWORD)
    token = credentials.create_api_token(any_store, "ada", "script")
    create_backup(any_store, backup_file)
    users.remove_user(any_store, "bo")
    users.change_user(any_store, "ada", password=NEW_PASSWORD)
    credentials.revoke_credentials(any_store, "ada")
    return token


@pytest.mark.parametrize("options", [[], ["--replace", "--keep-accounts"]])
def test_restore_keeps_existing_accounts(any_store, backup_file, revoked_token, options):
    users.add_user(any_store, "cy", NEW_PASSWORD)
    session = credentials.create_session(any_store, "cy", "browser")
    result = CliRunner().invoke(app, ["restore", str(backup_file), *options], catch_exceptions=False)
    assert "tokens are unchanged" in result.stderr
    assert list_users(any_store) == [("ada", "administrator"), ("cy", "editor")]
    assert users.verify_password(any_store, "ada", NEW_PASSWORD)
    assert credentials.authenticate_secret(any_store, session, "session")
    assert not credentials.authenticate_secret(any_store, revoked_token, "token")


def test_replace_restores_accounts_after_saving_existing_ones(any_store, backup_file, revoked_token):
    safety_file = restore_backup(any_store, backup_file, replace=True)
    assert users.verify_password(any_store, "bo", OLD_PASSWORD)
    assert credentials.authenticate_secret(any_store, revoked_token, "token")
    restore_backup(any_store, safety_file, replace=True)
    assert list_users(any_store) == [("ada", "administrator")]
    assert users.verify_password(any_store, "ada", NEW_PASSWORD)


def test_replace_with_backup_without_accounts_keeps_accounts(store, fast_password_hashing, backup_file):
    create_backup(store, backup_file)
    users.add_user(store, "ada", NEW_PASSWORD)
    assert restore_backup(store, backup_file, replace=True) is None
    assert list_users(store) == [("ada", "administrator")]
