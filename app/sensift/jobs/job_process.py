"""The process that runs one queued job, at low priority so that the server stays responsive."""

import gc
import os
import sys
import time
from contextlib import suppress
from threading import Event, Thread

import psutil

from sensift.errors import SensiftError
from sensift.jobs.liveness import HOSTNAME, is_process_alive
from sensift.jobs.runner import HEARTBEAT_INTERVAL_SECONDS, execute_job, find_next_job
from sensift.store.database import open_store
from sensift.store.jobs import update_job

CANCEL_GRACE_SECONDS = 5  # for a cancelled job to clean up before its process exits


def main(parent_pid: int) -> None:
    start_time = time.time()
    stop_event = Event()

    def exit_if_orphaned_or_cancelled() -> None:
        while is_process_alive(parent_pid, start_time):
            if stop_event.wait(HEARTBEAT_INTERVAL_SECONDS):
                time.sleep(CANCEL_GRACE_SECONDS)
                break
        os._exit(1)

    Thread(target=exit_if_orphaned_or_cancelled, daemon=True).start()
    psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if os.name == "nt" else 19)
    gc.set_threshold(100_000)  # as on the command line
    store = open_store()
    while job := find_next_job(store):
        claimed_job = update_job(
            store, job, state="running", host=HOSTNAME, process=os.getpid(), attempts=job.attempts + 1
        )
        if claimed_job:
            with suppress(SensiftError):  # `execute_job` stores the error in the job's record
                execute_job(store, claimed_job, stop_event=stop_event)
            return


if __name__ == "__main__":
    main(int(sys.argv[1]))
