"""Failure scenarios for a server. The tests run them briefly, and `benchmarks.server` at length."""

import errno
import random
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from threading import Event

import httpx
import psycopg
from sqlalchemy import select, text

from sensift.importing.jobs import make_import_job_key
from sensift.store import tables
from sensift.store.corpora import list_corpora, open_corpus
from sensift.store.jobs import get_job, list_active_jobs

from .polling import wait_until
from .server_process import HEADWORDS


def _get_hidden_versions(store):
    with store.open_connection() as connection:
        return set(connection.scalars(select(tables.versions.c.id).filter_by(state="writing")))


def _wait_for_job(team, job):
    wait_until(lambda: not get_job(team.store, job.id).is_active or time.sleep(0.2), 3600)
    return get_job(team.store, job.id)


def _assert_corpus_complete(team, editions):
    """Assert that the stored corpus is complete, and has the row count of one of `editions`."""
    corpus = open_corpus(team.store, "work")
    sides = corpus.read_rows().sides
    assert [corpus.name for corpus in list_corpora(team.store)] == ["work"]
    assert corpus.row_count in [len(files[0].read_bytes().splitlines()) for files in editions]
    assert all(len(side.texts) == corpus.row_count for side in sides.values())
    assert (
        len(corpus.find_rows_with_types("fr", list(range(len(sides["fr"].vocabulary.forms)))))
        == corpus.languages["fr"]
    )
    assert len(corpus.get_lexicons("fr")) == len(sides) - 1
    assert len(corpus.get_fingerprints("fr")) == corpus.row_count
    if team.store.is_sqlite:
        with team.store.open_connection() as connection:
            assert connection.scalar(text("PRAGMA integrity_check")) == "ok"


def run_kill_scenario(team, editions, times):
    """Kill the server `times` times while editors flag uses in the corpus that it is re-importing.

    `editions` are two lists of files, one a prefix of the other. Return the number of kills that left a
    partially written version.
    """

    def write_flags(editor):
        with team.make_client(editor) as client, suppress(httpx.TransportError):
            while True:
                # 409: the corpus version was replaced during the request.
                assert team.flag_next_use(client).status_code in (200, 409)
                time.sleep(0.1)

    def is_version_replaced():
        return open_corpus(team.store, "work").version != version or not get_job(team.store, job.id).is_active

    def is_storing():
        return _get_hidden_versions(team.store) - hidden_versions or is_version_replaced()

    rng = random.Random(0)
    partial_write_count = 0
    for kill_index in range(times):
        hidden_versions = _get_hidden_versions(team.store)
        version = open_corpus(team.store, "work").version
        job = next(
            (job for job in list_active_jobs(team.store) if job.key == make_import_job_key("work")), None
        )
        job = job or team.queue_import("work", editions[kill_index % 2])
        with ThreadPoolExecutor(len(team.tokens)) as pool:
            writers = pool.map(write_flags, range(len(team.tokens)))
            try:
                # A uniformly random delay would seldom hit the short stages, which are the critical ones.
                trigger, max_delay = [(is_storing, 0.1), (is_version_replaced, 0.05), (lambda: True, 2)][
                    kill_index % 3
                ]
                wait_until(trigger, 600)
                time.sleep(rng.uniform(0, max_delay) if kill_index else 0)
            finally:
                team.kill()
            list(writers)
        partial_write_count += bool(_get_hidden_versions(team.store) - hidden_versions)
        _assert_corpus_complete(team, editions)
        assert not team.find_lost_notes()
        team.start()
    for job in list_active_jobs(team.store):
        _wait_for_job(team, job)
    assert _wait_for_job(team, team.queue_import("work", editions[1])).state == "done"
    _assert_corpus_complete(team, editions[1:])
    assert team.acknowledged
    assert not team.find_lost_notes()
    return partial_write_count


def run_concurrent_editing(team, workload, mean_delay):
    """Send each editor's requests about every `mean_delay` s during `workload`. Return the latencies in s."""

    def send_requests(editor):
        rng = random.Random(editor)
        latencies = []
        with team.make_client(editor) as client:
            while not stop_event.wait(rng.uniform(0, 2 * mean_delay)) or len(latencies) < 3:
                subpath = rng.choice(["", "/clusters/1", "/concordance", "/rare"])
                started = time.perf_counter()
                page = f"/corpora/work/words/{rng.choice(HEADWORDS)}{subpath}"
                response = team.flag_next_use(client) if len(latencies) % 3 == 1 else client.get(page)
                latencies.append(time.perf_counter() - started)
                assert response.status_code == 200, (response.url, response.text)
        return latencies

    stop_event = Event()
    with ThreadPoolExecutor(len(team.tokens)) as pool:
        editors = pool.map(send_requests, range(len(team.tokens)))
        try:
            workload()
        finally:
            stop_event.set()
        latencies = [latency for editor_latencies in editors for latency in editor_latencies]
    assert not team.find_lost_notes()
    return latencies


def run_editing_during_import(team, files, mean_delay):
    def run_import():
        assert _wait_for_job(team, team.queue_import("second", files)).state == "done"

    return run_concurrent_editing(team, run_import, mean_delay)


@contextmanager
def mount_small_disk():
    """Yield the directory of a 64 MB tmpfs, or None without the permission to mount one."""
    with TemporaryDirectory(prefix="sensift-disk-") as directory:
        mount = ["mount", "-t", "tmpfs", "-o", "size=64m,mode=755", "tmpfs", directory]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            yield None
            return
        try:
            yield Path(directory)
        finally:
            subprocess.run(["umount", "--lazy", directory], check=True)


@contextmanager
def create_store_on_disk(disk, postgres=None):
    """Yield the URL of a new store whose tables are on `disk`."""
    if not postgres:
        yield f"sqlite:///{disk}/store.db"
        return
    (tablespace_directory := disk / "tables").mkdir()
    shutil.chown(tablespace_directory, postgres.user or tablespace_directory.owner())
    server, name = postgres.create_database().rsplit("/", 1)
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE TABLESPACE {name} LOCATION '{tablespace_directory}'")
        connection.execute(f"ALTER DATABASE {name} SET TABLESPACE {name}")
        try:
            yield f"{server}/{name}"
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
            connection.execute(f"DROP TABLESPACE {name}")


def run_full_disk_scenario(team, disk, files):
    """Fill `disk`, from `mount_small_disk`. Return the error message that an editor gets."""
    filler_file = disk / "ballast"
    with team.make_client() as client:
        team.flag_next_use(client).raise_for_status()
        try:
            filler_file.write_bytes(bytes(shutil.disk_usage(disk).total))
        except OSError as error:
            assert error.errno == errno.ENOSPC
        # The database files have free pages, which long notes use up.
        responses = (team.flag_next_use(client, token_hex(1000)) for _ in range(2000))
        error_response = next(response for response in responses if not response.is_success)
        assert error_response.status_code == 503
        assert "disk is not full" in error_response.json()["detail"]
        client.get("/corpora/work/words/payer").raise_for_status()
        filler_file.unlink()
        team.flag_next_use(client).raise_for_status()

        filler_file.write_bytes(bytes(shutil.disk_usage(disk).free - 100_000))
        command = [*team.process.args[:3], "import", "second", *files, "--source=fr"]
        failed = subprocess.run(command, env=team.process.environ(), capture_output=True, text=True)
        assert failed.returncode and "Traceback" not in failed.stderr, failed.stderr
        assert "disk is not full" in failed.stderr
        filler_file.unlink()
        assert [corpus.name for corpus in list_corpora(team.store)] == ["work"]
        subprocess.run(command, env=team.process.environ(), capture_output=True, check=True)
        team.flag_next_use(client).raise_for_status()
    assert not team.find_lost_notes()
    return error_response.json()["detail"]


@contextmanager
def _stop_postgres(postgres):
    postgres.run_program("pg_ctl", "stop", "--wait", "--mode=immediate")  # as after a crash
    try:
        yield
    finally:
        postgres.start()


def run_database_restart_scenario(team, postgres, times):
    """Restart Postgres `times` times while editors write. Return the number of rejected verdicts."""

    def write_flags(editor):
        with team.make_client(editor) as client:
            while not stop_event.wait(0.05):
                if not (response := team.flag_next_use(client)).is_success:
                    error_responses.append((response.status_code, "try again" in response.text))

    stop_event = Event()
    error_responses = []
    with ThreadPoolExecutor(len(team.tokens)) as pool, team.make_client() as client:
        writers = pool.map(write_flags, range(len(team.tokens)))
        try:
            for _ in range(times):
                time.sleep(0.3)
                with _stop_postgres(postgres):
                    assert client.get("/health").status_code == 503
                    time.sleep(0.2)
                client.get("/health").raise_for_status()
                team.flag_next_use(client).raise_for_status()
        finally:
            stop_event.set()
        list(writers)
    assert set(error_responses) == {(503, True)}
    assert not team.find_lost_notes()
    return len(error_responses)
