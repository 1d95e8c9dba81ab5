"""Detecting jobs whose process has exited."""

import socket
import time

import psutil

from sensift.store.jobs import Job

HOSTNAME = socket.gethostname()
HEARTBEAT_TIMEOUT_SECONDS = 60  # after which a job on another host counts as orphaned


def is_process_alive(pid: int, last_seen: float) -> bool:
    """Return whether the process that had `pid` at the time `last_seen` is still running."""
    try:
        process = psutil.Process(pid)
        return bool(process.status() != psutil.STATUS_ZOMBIE and process.create_time() < last_seen + 2)
    except psutil.Error:
        return False


def is_job_orphaned(job: Job) -> bool:
    if job.state != "running":
        return False
    if job.host == HOSTNAME:
        return not is_process_alive(job.process, job.touched)
    return time.time() - job.touched > HEARTBEAT_TIMEOUT_SECONDS
