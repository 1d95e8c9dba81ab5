"""No Docker engine is used: the file is validated, and its commands are run against a local Postgres."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from postgres import find_free_port
from server.polling import wait_until
from server.server_process import ServerProcess

from sensift.core import resources

ROOT = Path(__file__).parents[2]


@pytest.fixture
def render_compose_config(find_program):
    def run_compose_config(**settings):
        command = [find_program("docker-compose"), "--env-file", os.devnull, "config", "--format=json"]
        environment = {name: value for name, value in os.environ.items() if name != "POSTGRES_PASSWORD"}
        return subprocess.run(command, cwd=ROOT, env=environment | settings, capture_output=True, text=True)

    return run_compose_config


@pytest.fixture
def services(render_compose_config):
    return json.loads(render_compose_config(POSTGRES_PASSWORD="p@ss/word").stdout)["services"]


def test_compose_file_is_valid_and_private(render_compose_config, services):
    unset = render_compose_config()
    assert unset.returncode
    assert "POSTGRES_PASSWORD" in unset.stderr
    assert set(services) == {"app", "worker", "db"}
    assert all(service["healthcheck"] and service["volumes"] for service in services.values())
    published = [
        (name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", ())
    ]
    assert published == [("app", "127.0.0.1")]
    assert "\nUSER 10001\n" in (ROOT / "Dockerfile").read_text().rpartition("FROM")[2]


def test_compose_commands_start_working_server(services, postgres, tmp_path):
    port = find_free_port()
    url = postgres.create_database()

    def localize_command(arguments):
        """Replace the container's addresses and paths in `arguments` with local ones."""
        replacements = {"0.0.0.0": "127.0.0.1", "python": sys.executable, "5432": str(postgres.port)}
        return [replacements.get(argument, argument).replace("8000", str(port)) for argument in arguments]

    def run_command(command, input=None):
        return subprocess.run(command, env=os.environ | settings, input=input, capture_output=True, text=True)

    def is_healthy(name):
        _, program, *arguments = localize_command(services[name]["healthcheck"]["test"])
        programs = os.pathsep.join([str(Path(sys.executable).parent), str(postgres.bin_directory)])
        return run_command([shutil.which(program, path=programs), *arguments]).returncode == 0

    settings = services["app"]["environment"] | {"SENSIFT_DATABASE_URL": url}
    sensift = [sys.executable, "-m", "sensift"]
    assert services["worker"]["environment"] == services["app"]["environment"]
    assert (is_healthy("db"), is_healthy("app")) == (True, False)
    assert "sensift users add" in run_command([*sensift, *services["app"]["command"]]).stderr
    assert run_command([*sensift, "users", "add", "ada"], "a long password\n").returncode == 0

    with (
        ServerProcess(tmp_path / "app.log", *localize_command(services["app"]["command"]), **settings) as app,
        httpx.Client(base_url=app.base_url, trust_env=False) as client,
    ):
        assert is_healthy("app")
        client.post("/login", data={"name": "ada", "password": "a long password"})
        files = [
            ("files", (path.name, path.read_bytes()))
            for path in (resources.PACKAGE_DIRECTORY / "sample").glob("*.[fe][rn]")
        ]
        upload = client.post("/api/uploads", files=files, timeout=120).json()["upload"]
        job = client.post(f"/api/uploads/{upload}/import", json={"name": "sample", "source": "fr"}).json()
        assert client.get(f"/api/jobs/{job['id']}").json()["state"] == "queued"
        worker = ServerProcess(tmp_path / "worker.log", *services["worker"]["command"], **settings)
        try:
            worker.start(ready="(Waiting) for jobs")
            assert is_healthy("worker")
            wait_until(
                lambda: client.get(f"/api/jobs/{job['id']}").json()["state"] not in ("queued", "running"), 300
            )
        finally:
            worker.kill()
        assert [corpus["rows"] for corpus in client.get("/api/corpora").json()] == [600]
    assert "p@ss" not in app.read_log() + worker.read_log()
