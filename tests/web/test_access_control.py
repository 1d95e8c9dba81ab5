import logging
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from fastapi.routing import iter_route_contexts

from sensift.store.corpora import list_corpora
from sensift.store.review_log import list_entry_names
from sensift.web.middleware.access_control import MAX_BODY_BYTES, REQUIRE_ADMINISTRATOR, SESSION_COOKIE

FLAG_REQUEST = {"url": "/api/corpora/tiny/words/payer/flags?use=1.2", "json": {"flag": "rare"}}
# Listed independently of REQUIRE_ADMINISTRATOR, so that a route that lacks it fails the test.
ADMINISTRATOR_ROUTES = re.compile(
    r"\w+ (/api)?/(users|imports?|opus|uploads)\b.*|DELETE /api/corpora/tiny|\w+ /corpora/tiny/remove"
    r"|POST (/api)?/corpora/tiny/headwords|\w+ (/api)?/corpora/tiny/annotate"
)


def iter_routes(app):
    """Yield `(method, path, requires_administrator)` for each route, with an existing corpus and word."""
    values = {"name": "tiny", "query": "payer"}
    for route in iter_route_contexts(app.routes):
        path = re.sub(r"\{(\w+)[^}]*\}", lambda match: values.get(match[1], "1"), route.path)
        for method in route.methods or ["GET"]:
            yield method, path, REQUIRE_ADMINISTRATOR in (getattr(route, "dependencies", None) or ())


def log_in(client, name="editor", password="editoreditor", path="/login"):
    return client.post(path, data={"name": name, "password": password})


def test_every_route_enforces_its_role(store, payer_url, api_tokens, make_client):
    anonymous, invalid_token_client, reader, editor = (
        make_client(token) for token in (None, "x", api_tokens["reader"], api_tokens["editor"])
    )
    invalid_token_client.cookies[SESSION_COOKIE] = "x"
    routes = [route for route in iter_routes(anonymous.app) if not route[1].startswith("/static")]
    assert len(routes) > 80
    for method, path, requires_administrator in [
        *routes,
        ("GET", "/no/such/page", False),
        ("PUT", "/api/none", False),
    ]:
        if path in ("/login", "/health"):
            continue
        route = f"{method} {path}"
        for client in (anonymous, invalid_token_client):
            response = client.request(method, path)
            assert response.status_code == 401 or response.headers.get("location", "").startswith(
                "/login?"
            ), route
            assert "script-src 'self';" in response.headers["content-security-policy"]
        if requires_administrator or ADMINISTRATOR_ROUTES.fullmatch(route):
            assert [client.request(method, path).status_code for client in (reader, editor)] == [403, 403], (
                route
            )
        elif method == "GET":
            assert reader.get(path).status_code not in (401, 403), route
        elif method != "HEAD" and "/account/" not in path:
            assert reader.request(method, path).status_code == 403, route
    assert (len(list_corpora(store)), list_entry_names(store, "tiny")) == (1, [])
    assert editor.post(**FLAG_REQUEST).status_code == 200
    assert (
        make_client(api_tokens["administrator"]).delete("/api/corpora/tiny?annotations=true").status_code
        == 204
    )


def test_public_paths_expose_no_data(payer_url, api_tokens, make_client):
    for path in ("/login", "/health", "/static/style.css"):
        response = make_client().get(path)
        assert response.status_code == 200
        assert "tiny" not in response.text
    for path in ("/static/none", "/static/%2e%2e/pyproject.toml", "/static/%2e%2e/api/corpora"):
        assert make_client().get(path).status_code == 404


def test_first_account_enables_authentication_without_restart(payer_url, make_client, request):
    client = make_client()
    assert client.post(**FLAG_REQUEST).status_code == 200
    assert client.post("/api/users", json={"name": "first", "password": "first come"}).status_code == 404
    request.getfixturevalue("api_tokens")
    assert client.post(**FLAG_REQUEST).status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "127.0.0.1"},
        {"X-Forwarded-Proto": "https"},
        {"Forwarded": "for=192.0.2.7"},
        {"X-Real-IP": "192.0.2.7"},
        {"Via": "1.1 proxy"},
        {"Host": "192.0.2.1"},
    ],
)
def test_without_accounts_proxied_requests_are_refused(make_client, headers):
    assert make_client().get("/api/corpora").status_code == 200
    response = make_client().get("/api/corpora", headers=headers)
    assert (response.status_code, "sensift users add" in response.text) == (403, True)


def test_without_accounts_another_interface_is_refused(make_client):
    assert make_client(base_url="http://192.0.2.1").get("/", headers={"Host": "localhost"}).status_code == 403


@pytest.mark.parametrize("has_accounts", [False, True])
def test_foreign_hosts_and_cross_site_requests_are_refused(payer_url, make_client, has_accounts, request):
    client = make_client(request.getfixturevalue("api_tokens")["editor"] if has_accounts else None)
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example:8000", "[", ""):
        assert client.get("/", headers={"Host": host}).status_code == 403
    for host in ("localhost:8000", "LOCALHOST", "[::1]:8000"):
        assert client.get("/", headers={"Host": host}).status_code == 200
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:9000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ):
        assert client.post(**FLAG_REQUEST, headers=headers).status_code == 403
        assert client.post("/login", headers=headers).status_code == 403
    same_origin_headers = {"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"}
    assert client.post(**FLAG_REQUEST, headers=same_origin_headers).status_code == 200
    for destination, status in (("document", 200), ("script", 403), ("iframe", 403)):
        assert (
            client.get(
                payer_url, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
            ).status_code
            == status
        )
    policy = client.get(payer_url).headers["content-security-policy"]
    assert policy.startswith("default-src 'none';")
    assert not re.search(r"unsafe|\*|http", policy)


def test_login_redirects_to_requested_url_and_logout_ends_session(payer_url, api_tokens, make_client):
    client = make_client()
    requested_url = "/corpora/tiny/words/et%2Fou?k=2&show=en"
    login = client.get(requested_url).headers["location"]
    assert parse_qs(urlsplit(login).query) == {"next": [requested_url]}
    assert log_in(client, password="wrong").status_code == 403
    response = log_in(client, path=login)
    assert response.headers["location"] == requested_url
    assert {"HttpOnly", "SameSite=lax"} <= set(response.headers["set-cookie"].split("; "))
    assert client.post(**FLAG_REQUEST).status_code == 200
    assert client.get(f"/api{payer_url}/history").json()["actions"][0]["author"] == "editor"
    copied_session_client = make_client(cookies=dict(client.cookies))
    assert copied_session_client.get("/api/account").status_code == 200
    client.post("/account/logout")
    assert copied_session_client.get("/api/account").status_code == 401


@pytest.mark.parametrize(
    "target", ["//other.example", "https://other.example", "/%5Cother.example", "/%09/x"]
)
def test_login_never_redirects_to_another_site(api_tokens, make_client, target):
    assert re.match(r"/[^/\\\s]", log_in(make_client(), path=f"/login?next={target}").headers["location"])


def test_logins_are_throttled(api_tokens, make_client):
    assert [log_in(make_client(), password="guess").status_code for _ in range(6)] == [403] * 5 + [429]
    assert log_in(make_client()).status_code == 429


def test_reader_manages_own_password_and_tokens(api_tokens, make_client):
    first_client = make_client()
    second_client = make_client()
    for client in (first_client, second_client):
        log_in(client, "reader", "readerreader")
    assert (
        first_client.post("/account/password", data={"old": "wrong", "new": "a new password"}).status_code
        == 403
    )
    assert (
        first_client.post(
            "/account/password", data={"old": "readerreader", "new": "a new password"}
        ).status_code
        == 303
    )
    assert [client.get("/api/account").status_code for client in (first_client, second_client)] == [200, 401]
    token_client = make_client(
        first_client.post("/api/account/tokens", json={"label": "export"}).json()["token"]
    )
    assert token_client.get("/api/account").json()["role"] == "reader"
    newest_credential = first_client.get("/api/account").json()["credentials"][0]
    assert first_client.delete(f"/api/account/credentials/{newest_credential['id']}").status_code == 204
    assert token_client.get("/api/account").status_code == 401


def test_account_changes_take_effect_immediately(payer_url, api_tokens, make_client):
    administrator = make_client(api_tokens["administrator"])
    colleague = make_client()
    assert (
        administrator.post("/api/users", json={"name": "Zoé 100%", "password": "a long password"}).status_code
        == 201
    )
    log_in(colleague, "zoé 100%", "a long password")
    assert colleague.post(**FLAG_REQUEST).status_code == 200
    assert administrator.patch("/api/users/Zoé 100%25", json={"role": "reader"}).status_code == 204
    assert colleague.post(**FLAG_REQUEST).status_code == 403
    assert administrator.delete("/api/users/Zoé 100%25/credentials").status_code == 204
    assert colleague.get("/api/corpora").status_code == 401
    assert administrator.delete("/api/users/administrator").status_code == 409
    assert administrator.post("/users/editor/remove").status_code == 303
    assert [user["name"] for user in administrator.get("/api/users").json()] == [
        "administrator",
        "reader",
        "Zoé 100%",
    ]


def test_large_bodies_are_refused(payer_url, api_tokens, make_client):
    editor = make_client(api_tokens["editor"])
    chunk = b" " * (MAX_BODY_BYTES // 2 + 1)
    response = editor.post(FLAG_REQUEST["url"], content=chunk * 2)
    assert (response.status_code, "10 MB" in response.text) == (413, True)
    assert editor.post(FLAG_REQUEST["url"], content=iter([chunk, chunk])).status_code == 413
    assert make_client().post("/login", files={"name": chunk * 2}).status_code == 413


def test_log_contains_no_secret(payer_url, api_tokens, make_client, caplog):
    with caplog.at_level(logging.INFO, "sensift"):
        log_in(client := make_client(), "editoreditor", "typed in the wrong field")
        log_in(client)
        token = client.post("/api/account/tokens", json={"label": "x"}).json()["token"]
        make_client(token).get(f"/api/corpora/a%0Ab?token={token}")
    log = "\n".join(record.getMessage() for record in caplog.records if record.name.startswith("sensift"))
    assert re.search(r"GET /api/corpora/a%0Ab 404 \d+ ms editor", log)
    assert not [
        secret
        for secret in ("editoreditor", "wrong field", token, client.cookies[SESSION_COOKIE])
        if secret in log
    ]
