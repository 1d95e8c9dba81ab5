"""Without accounts, only the server's operating-system user, or a holder of the owner token, has access."""

import os
import re
import socket
import struct
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import httpx
import psutil
import pytest
from server.server_process import ServerProcess

from sensift.web.middleware.owner_authentication import OwnerAuthenticator

NOBODY_UID = 65534


def deny_access(process, kind):
    raise psutil.AccessDenied(process.pid)


def get_status(connection):
    connection.request("GET", "/api/corpora")
    response = connection.getresponse()
    response.read()
    return response.status


@pytest.fixture
def run_curl(find_program):
    def run(url, *arguments, **process_options):
        """Return the HTTP status code."""
        command = [
            find_program("curl"),
            "-q",
            "-s",
            "--noproxy",
            "*",
            "-w",
            "\n%{http_code}",
            *arguments,
            url,
        ]
        return int(subprocess.check_output(command, **process_options).splitlines()[-1])

    return run


@pytest.fixture
def owner_token(monkeypatch):
    """The token of servers started later, which cannot list connections, as under WSL or in a sandbox."""

    authenticator = OwnerAuthenticator()
    monkeypatch.setattr("sensift.web.middleware.access_control.OwnerAuthenticator", lambda: authenticator)
    monkeypatch.setattr(psutil.Process, "net_connections", deny_access)
    return authenticator.token


def test_owner_needs_no_token(payer_url, server_url, run_curl):
    assert run_curl(f"{server_url}/api{payer_url}/flags?use=1.2", "--json", '{"flag": "rare"}') == 200


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_owner_with_dual_stack_socket_needs_no_token(server_url, run_curl):
    url = server_url.replace("127.0.0.1", "[::ffff:127.0.0.1]")
    assert run_curl(f"{url}/api/corpora", "-H", "Host: localhost") == 200


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can run curl as another user")
def test_other_user_needs_printed_token(store, tmp_path, run_curl):
    with ServerProcess(tmp_path / "log", "serve", "--port=0") as server:
        url = f"{server.base_url}/api/corpora"
        token = re.search(rf"{server.base_url}/\?token=(\S+)", server.read_log())[1]
        assert run_curl(url) == 200
        assert run_curl(url, user=NOBODY_UID) == 401
        assert run_curl(f"{server.base_url}/health", user=NOBODY_UID) == 200
        assert run_curl(url, "-H", "X-Forwarded-For: not-an-address", user=NOBODY_UID) == 403
        assert run_curl(url, "-H", f"Authorization: Bearer {token}", user=NOBODY_UID) == 200
        assert run_curl(f"{url}?token={token}", user=NOBODY_UID) == 200


@pytest.mark.skipif(os.name != "posix", reason="uses the POSIX layout of SO_LINGER")
def test_cached_result_does_not_apply_to_reused_client_port(server_url, monkeypatch):
    with closing(HTTPConnection(server_url.removeprefix("http://"))) as connection:
        assert get_status(connection) == 200
        monkeypatch.setattr(psutil.Process, "net_connections", deny_access)
        assert get_status(connection) == 200
        client_address = connection.sock.getsockname()
        # Close without TIME_WAIT, so that the port is free at once.
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    with closing(
        HTTPConnection(server_url.removeprefix("http://"), source_address=client_address)
    ) as connection:
        assert get_status(connection) == 401


def test_unidentified_client_needs_token(owner_token, payer_url, server_url):
    with httpx.Client(base_url=server_url, trust_env=False) as client:
        for path in ("/", "/login", payer_url, "/api/corpora", "/?token=", "/?token=é", "/?token=wrong"):
            response = client.get(path)
            assert response.status_code == 401, path
            assert "Open the link" in response.text
            assert owner_token not in response.text
        assert client.delete("/api/corpora/tiny").status_code == 401
        response = client.get("/api/corpora", headers={"Authorization": f"Bearer {owner_token}"})
        assert "tiny" in response.text


def test_token_link_sets_cookie_and_removes_token_from_url(owner_token, payer_url, server_url, page):
    assert page.goto(payer_url).status == 401
    assert page.goto(f"{payer_url}?k=2&token={owner_token}").status == 200
    assert page.url == f"{server_url}{payer_url}?k=2"
    assert page.goto("/api/corpora").status == 200
    assert [cookie["httpOnly"] for cookie in page.context.cookies()] == [True]


def test_owner_token_is_rejected_once_accounts_exist(owner_token, api_tokens, make_client):
    assert make_client(owner_token).get("/api/corpora").status_code == 401
    assert make_client().get(f"/api/corpora?token={owner_token}").status_code == 401
