"""A real Dask scheduler and two worker processes, on loopback."""

import subprocess
import sys

import numpy as np
import pytest
from jobs.sample_jobs import compute_square
from postgres import find_free_port

from sensift.core import resources
from sensift.errors import InputError
from sensift.importing.build import build_corpus
from sensift.jobs.executor import map_in_processes


@pytest.fixture
def cluster(tmp_path):
    from distributed import Client

    def start_dask_process(*arguments):
        local_options = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local_options]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)

    port = find_free_port()
    address = f"tcp://127.0.0.1:{port}"
    scheduler = start_dask_process("scheduler", f"--port={port}")
    workers = [
        start_dask_process("worker", address, "--no-nanny", "--nthreads=1", f"--local-directory={n}")
        for n in "ab"
    ]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, {worker.pid: worker for worker in workers}
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()


def test_cluster_results_match_local_after_worker_is_killed(cluster, monkeypatch):
    def build_sample_corpus(progress=lambda stage, share: None):
        paths = sorted((resources.PACKAGE_DIRECTORY / "sample").glob("sample.*"))
        return build_corpus(paths, "fr", progress=progress)

    def kill_one_midway(stage, share):
        if stage == "Linking words" and share > 0 and len(workers) == 2:
            workers.popitem()[1].kill()

    local = build_sample_corpus()
    (address, workers) = cluster
    monkeypatch.setenv("SENSIFT_DASK_ADDRESS", address)
    squares, pids = zip(
        *map_in_processes(compute_square, [(number, 0.05) for number in range(8)]), strict=True
    )
    assert squares == (0, 1, 4, 9, 16, 25, 36, 49)
    assert set(pids) == set(workers)
    with pytest.raises(InputError, match="no negative"):
        list(map_in_processes(compute_square, [(-1,)]))

    remote = build_sample_corpus(kill_one_midway)
    assert len(workers) == 1
    assert list(remote.sides) == list(local.sides)
    for tag, side in local.sides.items():
        assert remote.sides[tag].vocabulary.lemmas == side.vocabulary.lemmas
        assert np.array_equal(remote.sides[tag].tokens.values, side.tokens.values)
    for pair, alignment in local.alignments.items():
        assert np.array_equal(remote.alignments[pair].links.values, alignment.links.values)
