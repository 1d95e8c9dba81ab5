import os

import psutil
import pytest
from jobs.sample_jobs import add_numbers, echo_arguments, wait_for_file
from server.polling import has_exited, wait_until
from sqlalchemy import update

from sensift.errors import ConflictError, InputError, SensiftError
from sensift.jobs import runner
from sensift.jobs.runner import (
    JobCancelledError,
    cancel_job,
    launch_job_process,
    recover_orphaned_jobs,
    run_job,
    start_job,
)
from sensift.store.jobs import get_job, list_jobs, update_job
from sensift.store.server_tables import jobs


def wait_for_job(store, job, **expected):
    def get_matching_job():
        current_job = get_job(store, job.id)
        return all(getattr(current_job, field) == value for field, value in expected.items()) and current_job

    return wait_until(get_matching_job)


def test_results_and_errors_are_recorded(any_store):
    stages = []
    assert run_job(
        any_store, add_numbers, {"a": 3, "b": 1}, "Add", lambda *report: stages.append(report)
    ) == {"sum": 10}
    with pytest.raises(InputError):
        run_job(any_store, add_numbers, {"a": -3, "b": 1}, "Add")
    with pytest.raises(KeyError):
        run_job(any_store, add_numbers, {}, "Add")
    assert stages == [("Adding", 0.5)]
    assert [(job.state, job.result, job.error) for job in list_jobs(any_store)] == [
        ("failed", None, "An unexpected KeyError. The log has the details."),
        ("failed", None, "no negative numbers"),
        ("done", {"sum": 10}, ""),
    ]


def test_undecodable_file_name_reaches_job_unchanged(any_store):
    assert run_job(any_store, echo_arguments, {"path": "caf\udce9"}, "Echo") == {"path": "caf\udce9"}
    assert list_jobs(any_store)[0].result == {"path": "caf?"}


def test_active_job_is_not_started_twice(any_store, monkeypatch):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    first = start_job(any_store, add_numbers, {"a": 1, "b": 2}, "First", key="sum")
    assert start_job(any_store, add_numbers, {"b": 2, "a": 1}, "Again", key="sum").id == first.id
    for submit, arguments in ((start_job, {"a": 5, "b": 5}), (run_job, {"a": 1, "b": 2})):
        with pytest.raises(ConflictError, match="already under way: First"):
            submit(any_store, add_numbers, arguments, "Other", key="sum")
    assert cancel_job(any_store, first.id).state == "cancelled"
    assert run_job(any_store, add_numbers, {"a": 1, "b": 2}, "Now", key="sum") == {"sum": 3}


def test_foreground_job_can_be_cancelled(store, tmp_path):
    def cancel_current_job(stage, share):
        cancel_job(store, list_jobs(store)[0].id)

    with pytest.raises(JobCancelledError):
        run_job(store, wait_for_file, {"path": str(tmp_path / "never")}, "Wait", cancel_current_job)
    assert list_jobs(store)[0].state == "cancelled"


def test_killed_background_job_is_resumed(any_store, tmp_path):
    job = start_job(any_store, wait_for_file, {"path": str(tmp_path / "go")}, "Wait")
    first_pid = wait_for_job(any_store, job, stage="Waiting for the file", share=0.25).process
    assert first_pid != os.getpid()
    assert os.name == "nt" or psutil.Process(first_pid).nice() == 19
    psutil.Process(first_pid).kill()
    wait_until(lambda: has_exited(first_pid))
    (tmp_path / "go").touch()
    launch_job_process(any_store)
    finished_job = wait_for_job(any_store, job, state="done")
    assert (finished_job.result, finished_job.attempts) == ("found", 2)


@pytest.mark.parametrize(
    ("record", "state"),
    [
        ({"touched": 0}, "queued"),
        ({"touched": 0, "attempts": runner.MAX_ATTEMPTS}, "failed"),
        ({"touched": 0, "background": False}, "failed"),
        ({"touched": 0, "cancelling": True}, "cancelled"),
        ({"touched": 0, "host": runner.HOSTNAME, "process": os.getpid()}, "queued"),  # a reused PID
        ({}, "running"),
    ],
)
def test_orphaned_job_is_requeued_or_ended(store, monkeypatch, record, state):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    job = update_job(
        store, start_job(store, add_numbers, {}, "Add"), state="running", host="elsewhere", attempts=1
    )
    with store.begin_write() as connection:
        connection.execute(update(jobs).values({"share": 0.5} | record))
    recover_orphaned_jobs(store)
    assert get_job(store, job.id).state == state
    # The previous process can no longer update a recovered job.
    assert bool(update_job(store, job, state="done")) == (state == "running")


def test_execute_job_rejects_unregistered_function(store, monkeypatch):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    job = update_job(
        store, start_job(store, add_numbers, {}, "Add"), state="running", function="builtins:print"
    )
    with pytest.raises(SensiftError, match="no job builtins:print"):
        runner.execute_job(store, job)
