"""Behind a real nginx, with TLS and a path prefix."""

import re
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from live_server import run_live_server
from postgres import find_free_port
from server.polling import wait_until

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{ {server} }}
}}
"""


@pytest.fixture
def nginx(find_program, tmp_path):
    def is_listening(port):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    @contextmanager
    def run_proxy(port, server):
        (tmp_path / "nginx.conf").write_text(CONFIGURATION.format(server=server))
        with subprocess.Popen(
            [find_program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        ) as process:
            try:
                wait_until(lambda: is_listening(port), 20)
                yield
            finally:
                process.kill()

    return run_proxy


def test_proxy_without_forwarding_headers_requires_accounts(server_url, nginx):
    port = find_free_port()
    with nginx(port, f"listen 127.0.0.1:{port}; location / {{ proxy_pass {server_url}; }}"):
        response = httpx.get(f"http://127.0.0.1:{port}/api/corpora", trust_env=False)
    assert (response.status_code, "sensift users add" in response.text) == (403, True)


@pytest.mark.parametrize(
    "proxy_pass_suffix", ["/", "; proxy_set_header Host $http_host"], ids=["prefix stripped", "prefix kept"]
)
def test_review_behind_tls_and_path_prefix(
    store, payer_url, api_tokens, browser, nginx, find_program, tmp_path, monkeypatch, proxy_pass_suffix
):
    key_options = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"]
    openssl_command = [
        find_program("openssl"),
        "req",
        "-x509",
        *key_options,
        "-subj",
        "/CN=lexicon.localhost",
        "-out",
        "site.pem",
    ]
    subprocess.run(openssl_command, cwd=tmp_path, check=True, capture_output=True)
    port = find_free_port()
    # Chromium resolves *.localhost to loopback.
    public_url = f"https://lexicon.localhost:{port}/tools/sensift"
    monkeypatch.setenv("SENSIFT_PUBLIC_URL", public_url)
    tls = f"listen 127.0.0.1:{port} ssl; ssl_certificate site.pem; ssl_certificate_key key.pem;"
    with (
        run_live_server(store) as upstream_url,
        nginx(port, f"{tls} location /tools/sensift/ {{ proxy_pass {upstream_url}{proxy_pass_suffix}; }}"),
        browser.new_context(ignore_https_errors=True) as context,
    ):
        page = context.new_page()
        responses = []
        page.set_default_timeout(60_000)
        page.on("response", responses.append)
        page.goto(f"{public_url}{payer_url}")
        page.get_by_label("Name").fill("editor")
        page.get_by_label("Password").fill("editoreditor")
        page.keyboard.press("Enter")
        page.wait_for_url(f"{public_url}{payer_url}")
        with page.expect_response(re.compile("/flags")):
            page.locator(".use").first.press("n")
        page.get_by_role("link", name="Flags", exact=True).click()
        page.locator(".chip.flag", has_text="novel").wait_for()
        assert [
            (response.url, response.status)
            for response in responses
            if response.status >= 400 or not response.url.startswith(public_url)
        ] == []
        (cookie,) = context.cookies()
        assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, "/tools/sensift")

        with httpx.Client(
            base_url=upstream_url, headers={"Authorization": f"Bearer {api_tokens['editor']}"}
        ) as client:
            for path in ("", "/corpora/tiny", payer_url, f"{payer_url}/team", "/team", "/jobs", "/account"):
                links = re.findall(
                    r'(?:href|src|action|hx-get|hx-post)="(/[^"]*)"', client.get(path or "/").text
                )
                assert [link for link in links if not link.startswith("/tools/sensift")] == [], path
            assert client.get("/", headers={"Host": "other.example"}).status_code == 403
            assert (
                client.post("/account/logout", headers={"Origin": "https://other.example"}).status_code == 403
            )
