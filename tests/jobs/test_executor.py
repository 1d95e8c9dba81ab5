import os
import pickle
import signal
import subprocess
import sys
from itertools import count, islice

import pytest
from jobs.sample_jobs import compute_square
from postgres import find_free_port
from server.polling import has_exited, wait_until

from sensift.errors import InputError, SensiftError
from sensift.jobs import executor
from sensift.jobs.executor import map_in_processes


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("SENSIFT_THREADS", "2")


def test_results_are_ordered_and_read_ahead_is_bounded():
    numbers = count()
    results = map_in_processes(compute_square, ((number, 0.2 * (number == 0)) for number in numbers))
    squares, pids = zip(*islice(results, 10), strict=True)
    assert squares == (0, 1, 4, 9, 16, 25, 36, 49, 64, 81)
    assert os.getpid() not in pids
    assert next(numbers) <= 14
    results.close()
    wait_until(lambda: all(map(has_exited, pids)))


def test_unpickled_stores_share_connection_pool(store):
    first, second = (pickle.loads(pickle.dumps(store)) for _ in range(2))
    assert first is second
    assert first.url == store.url


def test_single_task_or_process_runs_inline():
    assert list(map_in_processes(compute_square, [])) == []
    assert list(map_in_processes(compute_square, [(3,)])) == [(9, os.getpid())]
    assert list(map_in_processes(compute_square, [(3,), (4,)], max_processes=1)) == [
        (9, os.getpid()),
        (16, os.getpid()),
    ]


def test_failed_or_killed_task_raises():
    with pytest.raises(InputError, match="no negative"):
        list(map_in_processes(compute_square, [(1,), (-1,)]))
    with pytest.raises(SensiftError, match="worker process was killed"):
        list(map_in_processes(os._exit, [(1,), (1,)]))


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGKILL", "SIGINT"])
def test_workers_exit_with_parent(tmp_path, signal_name):
    files = [tmp_path / "a", tmp_path / "b"]
    script = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from sensift.jobs.executor import map_in_processes; from jobs.sample_jobs import announce_and_sleep;"
        "list(map_in_processes(announce_and_sleep, zip(sys.argv[1:])))"
    )
    parent = subprocess.Popen([sys.executable, "-c", script, *files], stderr=subprocess.DEVNULL)
    workers = [int(wait_until(lambda file=file: file.exists() and file.read_text())) for file in files]
    parent.send_signal(getattr(signal, signal_name))
    parent.wait(20)
    wait_until(lambda: all(map(has_exited, workers)), 20)


def test_unreachable_scheduler_error_names_address(monkeypatch):
    monkeypatch.setenv("SENSIFT_DASK_ADDRESS", address := f"tcp://127.0.0.1:{find_free_port()}")
    monkeypatch.setattr(executor, "CLUSTER_TIMEOUT_SECONDS", 0.2)
    with pytest.raises(SensiftError, match=f"No Dask scheduler answers at {address}"):
        list(map_in_processes(compute_square, [(1,)]))
