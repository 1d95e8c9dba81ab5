"""Starting, executing, cancelling and recovering jobs.

A job is a function of (store, JSON arguments, progress), with `@register_job`, that returns a JSON value.
A background job is resumed by starting it again, so it must be idempotent or call `save_job_result`.
"""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from threading import Event, Thread
from typing import Any

from sensift import config
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.errors import ConflictError, SensiftError, StoreError
from sensift.jobs.liveness import HOSTNAME, is_job_orphaned
from sensift.jobs.registry import get_job_name, resolve_job_name
from sensift.store.database import Store
from sensift.store.jobs import Job, add_job, current_job, get_job, list_active_jobs, update_job

JobFunction = Callable[[Store, Any, ProgressCallback], Any]

HEARTBEAT_INTERVAL_SECONDS = 0.5
MAX_ATTEMPTS = 3
MAX_ACTIVE_JOBS = 100
MAX_CONCURRENT_JOBS = 2  # background jobs on one machine

_registered_functions: set[JobFunction] = set()


class JobCancelledError(SensiftError):
    """Raised by the `progress` callback of a cancelled job."""


def register_job[Function: JobFunction](function: Function) -> Function:
    """Register `function` as a job. A job record can start only registered functions."""
    _registered_functions.add(function)
    return function


def run_job(
    store: Store,
    function: JobFunction,
    arguments: Mapping[str, Any],
    title: str,
    progress: ProgressCallback = ignore_progress,
    *,
    key: str = "",
    link: str = "",
    author: str = "",
) -> Any:
    """Run a job in this process, and return its result or raise its error."""
    initial_values = {"state": "running", "background": False, "host": HOSTNAME, "process": os.getpid()}
    record, is_new = _create_job_record(
        store, function, arguments, key, title=title, link=link, author=author, **initial_values
    )
    if not is_new:
        raise _make_job_conflict_error(record)
    return execute_job(store, replace(record, arguments=dict(arguments)), progress)


def start_job(
    store: Store,
    function: JobFunction,
    arguments: Mapping[str, Any],
    title: str,
    *,
    key: str = "",
    link: str = "",
    author: str = "",
) -> Job:
    """Queue a job for another process. If an identical job is active, return that one.

    Two jobs with one `key` never run concurrently. `link` is the path of the page that shows the result.
    """
    initial_values = {"state": "queued", "background": True}
    record, is_new = _create_job_record(
        store, function, arguments, key, title=title, link=link, author=author, **initial_values
    )
    if not is_new and record.arguments != _replace_surrogates(arguments):
        raise _make_job_conflict_error(record)
    if is_new and should_run_jobs_locally():
        launch_job_process(store)
    return record


def _create_job_record(
    store: Store, function: JobFunction, arguments: Mapping[str, Any], key: str, **values: Any
) -> tuple[Job, bool]:
    name = get_job_name(function)
    if function not in _registered_functions:
        raise TypeError(f"{name} is not decorated with @register_job")
    if len(recover_orphaned_jobs(store)) >= MAX_ACTIVE_JOBS:
        raise ConflictError(f"{MAX_ACTIVE_JOBS} jobs are waiting already. Cancel some, or try again later.")
    key = key or hashlib.sha256(json.dumps([name, arguments], sort_keys=True).encode()).hexdigest()
    return add_job(store, key, function=name, arguments=_replace_surrogates(arguments), **values)


def _replace_surrogates(value: Any) -> Any:
    """Replace the surrogates that undecodable file names contain, since no database accepts them."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _make_job_conflict_error(active_job: Job) -> ConflictError:
    return ConflictError(
        f"This is already under way: {active_job.title}. Wait for it, or cancel it.",
        cli_hint=f"`sensift jobs --cancel {active_job.id}` cancels it.",
    )


def cancel_job(store: Store, job_id: str) -> Job:
    recover_orphaned_jobs(store)
    while (record := get_job(store, job_id)).is_active and not record.cancelling:
        update_job(
            store, record, cancelling=True, state="cancelled" if record.state == "queued" else "running"
        )
    return record


def recover_orphaned_jobs(store: Store) -> list[Job]:
    """Requeue or end the jobs whose process has exited. Return the jobs that are still active."""
    for orphan in filter(is_job_orphaned, list_active_jobs(store)):
        # Read the record again: the job may have committed its result just before its process exited.
        if get_job(store, orphan.id).result is not None:
            update_job(store, orphan, state="done", share=1)
        elif orphan.cancelling:
            update_job(store, orphan, state="cancelled")
        elif orphan.background and orphan.attempts < MAX_ATTEMPTS:
            update_job(store, orphan, state="queued", stage="", share=0)
        else:
            error = "Its process was stopped, by a restart, a kill or a lack of memory. Start it again."
            update_job(store, orphan, state="failed", error=error)
    return list_active_jobs(store)


def should_run_jobs_locally() -> bool:
    return not config.uses_external_worker()


def find_next_job(store: Store) -> Job | None:
    """Return the oldest queued job, or None if this host already runs `MAX_CONCURRENT_JOBS`."""
    active_jobs = recover_orphaned_jobs(store)
    running_count = sum(
        job.background and job.state == "running" and job.host == HOSTNAME for job in active_jobs
    )
    if running_count >= MAX_CONCURRENT_JOBS:
        return None
    return next((job for job in active_jobs if job.state == "queued"), None)


def launch_job_process(store: Store) -> subprocess.Popen[bytes] | None:
    """Start a process that takes the next job, if there is one. It ends when this process does."""
    if not find_next_job(store):
        return None
    environment = config.make_child_environment(store.url.render_as_string(hide_password=False))
    command = [sys.executable, "-P", "-m", "sensift.jobs.job_process", str(os.getpid())]
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, start_new_session=True)
    Thread(target=process.wait, daemon=True).start()
    return process


def execute_job(
    store: Store,
    record: Job,
    on_progress: ProgressCallback = ignore_progress,
    stop_event: Event | None = None,
) -> Any:
    """Run a job that this process has claimed, and store its final state.

    `on_progress` receives the job's progress. `stop_event` is set when the job is cancelled.
    """
    finished_event = Event()
    stop_event = stop_event or Event()
    latest_progress: dict[str, Any] = {}

    def report_progress(stage: str, share: float) -> None:
        if stop_event.is_set():
            raise JobCancelledError(f"Cancelled: {record.title}.")
        latest_progress.update(stage=stage, share=float(share))
        on_progress(stage, share)

    def send_heartbeats() -> None:
        while not finished_event.wait(HEARTBEAT_INTERVAL_SECONDS):
            with suppress(StoreError):  # the database may be restarting
                updated_job = update_job(store, record, **latest_progress)
                if not updated_job or updated_job.cancelling:
                    stop_event.set()

    Thread(target=send_heartbeats, daemon=True).start()
    try:
        function = resolve_job_name(record.function)
        if function not in _registered_functions:
            raise SensiftError(f"This version of Sensift has no job {record.function}.")
        with current_job.set(record):
            result = function(store, record.arguments, report_progress)
        update_job(store, record, state="done", share=1, result=_replace_surrogates(result))
        return result
    except BaseException as error:
        is_cancelled = isinstance(error, JobCancelledError | KeyboardInterrupt)
        is_expected = isinstance(error, SensiftError)
        message = (
            str(error) if is_expected else f"An unexpected {type(error).__name__}. The log has the details."
        )
        message = _replace_surrogates(message).replace("\0", "")
        with suppress(StoreError):  # `recover_orphaned_jobs` ends the job later
            if get_job(store, record.id).result is not None:
                update_job(store, record, state="done", share=1)
            elif is_cancelled:
                update_job(store, record, state="cancelled")
            else:
                update_job(store, record, state="failed", error=message)
        raise
    finally:
        finished_event.set()
