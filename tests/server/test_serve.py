import os
import signal
import socket

import httpx
import pytest
from server.server_process import ServerProcess

from sensift.errors import AccessError, InputError
from sensift.store.jobs import list_jobs
from sensift.web.server import run_server


def fail_if_called(*arguments):
    raise AssertionError("the server must not start")


def test_port_in_use_raises_input_error(store):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        pytest.raises(InputError, match=r"in use.*--port"),
    ):
        run_server(store, "127.0.0.1", listener.getsockname()[1], fail_if_called, fail_if_called)


@pytest.mark.parametrize(
    ("host", "public_url"), [("0.0.0.0", ""), ("::", ""), ("", ""), ("::1", "https://example.org")]
)
def test_public_server_requires_accounts(store, monkeypatch, host, public_url):
    monkeypatch.setenv("SENSIFT_PUBLIC_URL", public_url)
    with pytest.raises(AccessError, match="sensift users add"):
        run_server(store, host, 0, fail_if_called, fail_if_called)


@pytest.mark.parametrize("public_url", ["example.org/sensift", "ftp://example.org", "https://["])
def test_public_url_must_be_absolute(store, monkeypatch, public_url):
    monkeypatch.setenv("SENSIFT_PUBLIC_URL", public_url)
    with pytest.raises(InputError, match="SENSIFT_PUBLIC_URL"):
        run_server(store, "127.0.0.1", 0, fail_if_called, fail_if_called)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_demo_imports_sample_once_and_stops_without_traceback(store, tmp_path):
    for _ in range(2):
        with ServerProcess(tmp_path / "log", "demo", "--port=0", BROWSER="true") as demo:
            response = httpx.get(f"{demo.base_url}/corpora/sample/words/payer", trust_env=False, timeout=60)
            assert "faire" in response.text
            demo.process.send_signal(signal.SIGINT)
            demo.process.wait(20)
        assert "Traceback" not in demo.read_log()
    assert [job.state for job in list_jobs(store) if job.title == "Importing the sample"] == ["done"]
