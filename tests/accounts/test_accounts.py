import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from sensift.accounts import credentials, login_throttle, users
from sensift.accounts.login_throttle import LoginThrottle, ThrottledError
from sensift.cli import app
from sensift.errors import AccessError, ConflictError, InputError, NotFoundError
from sensift.store import server_tables
from sensift.store.accounts import has_accounts, list_users

PASSWORD = "crème brûlée à deux"


def test_store_contains_no_plaintext_secret(any_store):
    users.add_user(any_store, "ada", PASSWORD)
    secrets = [
        PASSWORD,
        credentials.create_api_token(any_store, "ada", "x"),
        credentials.create_session(any_store, "ada", "y"),
    ]
    with any_store.open_connection() as connection:
        stored = [
            connection.execute(select(table)).all()
            for table in (server_tables.users, server_tables.credentials)
        ]
    assert stored[0][0].password.startswith("$argon2id$")
    assert not [secret for secret in secrets if secret in str(stored)]


def test_verify_password_normalizes_name_and_accents(store):
    users.add_user(store, "Zoé", PASSWORD)
    assert users.verify_password(store, " ZOE\u0301", PASSWORD.replace("è", "e\u0300")) == (
        "Zoé",
        "administrator",
    )
    assert users.verify_password(store, "Zoé", PASSWORD.upper()) is None
    assert users.verify_password(store, "nobody", PASSWORD) is None
    with pytest.raises(ConflictError, match="already a user named Zoé"):
        users.add_user(store, "zoé", PASSWORD)


@pytest.mark.parametrize(
    "arguments",
    [("", PASSWORD), ("a/b", PASSWORD), ("a\nb", PASSWORD), ("ada", "short"), ("ada", PASSWORD, "boss")],
)
def test_add_user_rejects_invalid_arguments(store, arguments):
    with pytest.raises(InputError):
        users.add_user(store, *arguments)
    assert not has_accounts(store)


def test_last_administrator_cannot_be_removed(any_store, fast_password_hashing):
    with pytest.raises(ConflictError, match="needs an administrator"):
        users.add_user(any_store, "ada", PASSWORD, "reader")
    for name in ("ada", "bo"):
        users.add_user(any_store, name, PASSWORD)
    assert list_users(any_store) == [("ada", "administrator"), ("bo", "editor")]
    with pytest.raises(ConflictError):
        users.remove_user(any_store, "ada")
    users.change_user(any_store, "bo", role="administrator")
    with ThreadPoolExecutor() as pool:
        attempts = [pool.submit(users.change_user, any_store, name, role="reader") for name in ("ada", "bo")]
    assert sorted(attempt.exception() is None for attempt in attempts) == [False, True]


def test_credentials_are_revoked_and_expire(any_store, monkeypatch, fast_password_hashing):
    for name in ("ada", "bo"):
        users.add_user(any_store, name, PASSWORD)
    first_session, second_session = (credentials.create_session(any_store, "bo", "browser") for _ in range(2))
    token = credentials.create_api_token(any_store, "bo", "script")
    assert not credentials.authenticate_secret(any_store, first_session, "token")
    _, session_id = credentials.authenticate_secret(any_store, first_session, "session")
    with pytest.raises(NotFoundError):
        credentials.revoke_credentials(any_store, "ada", session_id)
    credentials.revoke_credentials(any_store, "bo", session_id)
    assert [
        bool(credentials.authenticate_secret(any_store, secret, "session"))
        for secret in (first_session, second_session)
    ] == [
        False,
        True,
    ]
    users.change_user(any_store, "bo", password="another password")
    assert not credentials.authenticate_secret(any_store, second_session, "session")
    assert credentials.authenticate_secret(any_store, token, "token")
    users.remove_user(any_store, "bo")
    users.add_user(any_store, "bo", PASSWORD)
    assert not credentials.authenticate_secret(any_store, token, "token")
    monkeypatch.setattr(credentials, "SESSION_TIMEOUT_SECONDS", -1)
    assert not credentials.authenticate_secret(
        any_store, credentials.create_session(any_store, "ada", "old"), "session"
    )


def test_login_attempts_are_throttled(store, fast_password_hashing):
    def attempt_login(name, password, address):
        try:
            return throttle.authenticate_user(name, password, address).name
        except AccessError as error:
            return "wait" if isinstance(error, ThrottledError) else "wrong"

    users.add_user(store, "ada", PASSWORD)
    now = 0
    throttle = LoginThrottle(store, lambda: now)
    with ThreadPoolExecutor(8) as pool:
        concurrent_results = list(pool.map(attempt_login, ["ada", "ADA"] * 4, ["guess"] * 8, ["office"] * 8))
    assert sorted(concurrent_results) == ["wait"] * 3 + ["wrong"] * 5
    assert [attempt_login("ada", PASSWORD, address) for address in ("office", "home")] == ["wait", "ada"]
    assert [attempt_login("ada", "guess", f"bot {n}") for n in range(21)] == ["wrong"] * 20 + ["wait"]
    assert [attempt_login(f"name {n}", "guess", "one bot") for n in range(51)] == ["wrong"] * 50 + ["wait"]
    now = login_throttle.THROTTLE_WINDOW_SECONDS
    assert attempt_login("ada", PASSWORD, "office") == "ada"


def test_users_command(store, fast_password_hashing):
    def invoke_users_command(*arguments, input=None):
        result = CliRunner().invoke(app, ["users", *arguments], input=input, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    invoke_users_command("add", "ada", input=f"{PASSWORD}\r\n")
    invoke_users_command("add", "bo", "--role", "reader", input=PASSWORD)
    assert users.verify_password(store, "ada", PASSWORD)
    invoke_users_command("role", "bo", "editor")
    invoke_users_command("password", "bo", input="something else\n")
    assert users.verify_password(store, "bo", "something else") == ("bo", "editor")
    token = invoke_users_command("token", "bo").strip()
    assert credentials.authenticate_secret(store, token, "token")
    invoke_users_command("revoke", "bo")
    assert not credentials.authenticate_secret(store, token, "token")
    invoke_users_command("remove", "bo")
    assert json.loads(invoke_users_command("list", "--json")) == {"name": "ada", "role": "administrator"}
