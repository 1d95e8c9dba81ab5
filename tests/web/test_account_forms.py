"""The forms of the People and Your account pages."""

import os
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient
from lxml import html

from sensift.accounts import credentials, users
from sensift.store.accounts import get_user, list_users
from sensift.web.app import create_app
from sensift.web.middleware.access_control import SESSION_COOKIE

NEW_PASSWORD = "a new long password"


@pytest.fixture
def administrator(api_tokens, make_client):
    return make_client(api_tokens["administrator"])


def parse_form(response, action):
    """Return the values that a browser would submit for the form with this `action`."""
    [form] = html.fromstring(response.text).xpath("//form[@action=$action]", action=action)
    return dict(form.form_values())


def get_alert(response):
    return " ".join(html.fromstring(response.text).xpath("//main//*[@role='alert']/text()"))


def list_token_labels(store, name):
    return sorted(item.label for item in credentials.list_credentials(store, name) if item.kind == "token")


@pytest.mark.parametrize(("password", "status"), [(NEW_PASSWORD, 303), ("", 303), ("short", 400)])
def test_stale_form_does_not_restore_old_role(store, administrator, password, status):
    users.change_user(store, "editor", role="administrator")
    form = parse_form(administrator.get("/users"), "/users/editor")
    users.change_user(store, "editor", role="reader")
    response = administrator.post("/users/editor", data=form | {"password": password})
    assert response.status_code == status
    assert get_user(store, "editor").role == "reader"
    assert bool(users.verify_password(store, "editor", NEW_PASSWORD)) == (password == NEW_PASSWORD)
    if status == 400:
        assert parse_form(response, "/users/editor")["role"] == "reader"


def test_concurrent_role_change_is_reported_and_can_be_resubmitted(store, administrator):
    form = parse_form(administrator.get("/users"), "/users/editor")
    users.change_user(store, "editor", role="reader")
    response = administrator.post("/users/editor", data=form | {"role": "administrator"})
    assert "was changed to reader" in get_alert(response)
    assert get_user(store, "editor").role == "reader"
    administrator.post("/users/editor", data=parse_form(response, "/users/editor"))
    assert get_user(store, "editor").role == "administrator"


def test_rejected_new_account_keeps_name_and_role(administrator):
    response = administrator.post(
        "/users", data={"name": "Editor", "password": NEW_PASSWORD, "role": "reader"}
    )
    assert "already a user" in get_alert(response)
    assert parse_form(response, "/users") == {"name": "Editor", "role": "reader"}
    assert NEW_PASSWORD not in response.text


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/users/administrator", "needs an administrator"),
        ("/users/administrator/remove", "your own account"),
        ("/users/missing", "no user named missing"),
        ("/users/missing/revoke", "no user named missing"),
        ("/users/missing/remove", "no user named missing"),
    ],
)
def test_error_returns_to_people_page(administrator, path, message):
    response = administrator.post(path, data={"role": "reader", "expected_role": "administrator"})
    assert response.status_code == 400
    assert message in get_alert(response)
    assert "sensift users" not in response.text
    assert parse_form(response, "/users/editor")["role"] == "editor"


def test_self_demotion_redirects_to_account_page(store, administrator):
    users.change_user(store, "editor", role="administrator")
    form = parse_form(administrator.get("/users"), "/users/administrator")
    response = administrator.post("/users/administrator", data=form | {"role": "editor"})
    assert response.headers["location"] == "/account"


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "expected_count"), [(b"\n", 3), (b"y\n", 2)])
def test_remove_command_asks_in_terminal(store, api_tokens, answer, expected_count):
    controller_fd, terminal_fd = os.openpty()
    with os.fdopen(controller_fd, "wb", buffering=0) as controller, os.fdopen(terminal_fd, "rb") as terminal:
        controller.write(answer)
        command = [sys.executable, "-m", "sensift", "users", "remove", "reader"]
        result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60)
    assert "Remove the reader reader" in result.stderr
    assert len(list_users(store)) == expected_count


def test_rejected_token_label_is_kept(administrator):
    response = administrator.post("/account/tokens", data={"label": "x" * 101})
    assert "1 to 100 characters" in get_alert(response)
    assert parse_form(response, "/account/tokens")["label"] == "x" * 101


def test_revoking_twice_returns_to_account_page(administrator):
    assert administrator.post("/account/credentials/missing/revoke").headers["location"] == "/account"


def test_double_submit_creates_one_token_and_shows_it_once(any_store, fast_password_hashing):
    users.add_user(any_store, "ada", NEW_PASSWORD)
    cookies = {SESSION_COOKIE: credentials.create_session(any_store, "ada", "browser")}
    client = TestClient(create_app(any_store), "http://127.0.0.1", cookies=cookies)
    form = parse_form(client.get("/account"), "/account/tokens") | {"label": "export"}
    for _ in range(2):
        client.post("/account/tokens", data=form, follow_redirects=False)
    assert list_token_labels(any_store, "ada") == ["export"]
    [token] = html.fromstring(client.get("/account").text).xpath("//pre/text()")
    assert credentials.authenticate_secret(any_store, token, "token")
    response = client.get("/account")
    assert token not in response.text
    client.post("/account/tokens", data=parse_form(response, "/account/tokens") | {"label": "export"})
    assert list_token_labels(any_store, "ada") == ["export", "export"]


def test_reload_creates_no_token_and_removal_needs_confirmation(store, api_tokens, page):
    page.goto("/account")
    page.get_by_label("Name").fill("administrator")
    page.get_by_label("Password").fill("administrator" * 2)
    page.get_by_role("button", name="Log in").click()
    page.get_by_label("What it is for").fill("export")
    page.get_by_role("button", name="Make a token").click()
    assert credentials.authenticate_secret(store, page.locator("pre").inner_text(), "token")
    page.reload()
    assert list_token_labels(store, "administrator") == ["export", "test"]

    page.goto("/users")
    page.get_by_role("row").filter(has=page.get_by_label("Role of reader")).get_by_text("More").click()
    page.get_by_role("link", name="Remove the account").click()
    assert "0 sessions and 1 API token" in page.locator("main .warning").inner_text()
    assert len(list_users(store)) == 3
    page.get_by_role("button", name="Remove it").click()
    page.get_by_text("The account is removed").wait_for()
    assert [user.name for user in list_users(store)] == ["administrator", "editor"]
