"""Polling the job queue, in the server or in `sensift worker`."""

import logging
import time
from subprocess import Popen
from threading import Event

from sensift.errors import StoreError
from sensift.jobs.runner import MAX_CONCURRENT_JOBS, launch_job_process, recover_orphaned_jobs
from sensift.store.database import Store
from sensift.store.versions import IMPORT_TIMEOUT_SECONDS, delete_stale_versions

POLL_INTERVAL_SECONDS = 2

log = logging.getLogger("sensift")


def supervise_jobs(store: Store, stop: Event, run_jobs: bool = True) -> None:
    """Recover orphaned jobs, start queued ones and delete abandoned imports, until `stop` is set."""
    last_cleanup_time = 0.0
    is_failing = False
    processes: list[Popen[bytes]] = []
    while True:
        try:
            # Count processes that have not claimed their job yet, so that no job gets two.
            processes = [process for process in processes if process.poll() is None]
            if (
                len(processes) < min(len(recover_orphaned_jobs(store)), MAX_CONCURRENT_JOBS)
                and run_jobs
                and (process := launch_job_process(store))
            ):
                processes.append(process)
            if time.time() - last_cleanup_time > IMPORT_TIMEOUT_SECONDS:
                delete_stale_versions(store)
                last_cleanup_time = time.time()
            is_failing = False
        except StoreError as error:
            if not is_failing:
                log.error("%s", error)
            is_failing = True
        if stop.wait(POLL_INTERVAL_SECONDS):
            return
