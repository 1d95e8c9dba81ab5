"""The state that a job reports, and its pages while they poll."""

import subprocess
import sys

import pytest
import tiny_corpus
from jobs.sample_jobs import add_numbers
from playwright.sync_api import expect

from sensift.jobs.runner import cancel_job, recover_orphaned_jobs, register_job, run_job, start_job
from sensift.store.corpora import open_corpus
from sensift.store.jobs import get_job, list_jobs, update_job
from sensift.store.versions import publish_corpus

EXIT_AFTER_COMMIT = """
import os
import sys
from pathlib import Path

from sensift.importing import jobs, uploads
from sensift.jobs.runner import run_job
from sensift.store.database import open_store

token = uploads.save_upload([("a.fr", Path(sys.argv[1]).open("rb"))])
uploads.delete_upload = lambda token: os._exit(9)
run_job(open_store(), jobs.import_upload, {"upload": token, "name": "a", "source": "fr"}, "Import a")
"""


@pytest.fixture
def queued_job(store, run_queued):
    return start_job(store, add_numbers, {"a": 1, "b": 2}, "Addition")


@register_job
def publish_then_interrupt(store, arguments, progress):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"], {"rows": 10})
    raise KeyboardInterrupt


def test_import_killed_after_its_commit_is_done(store, write_lines):
    path = write_lines("a.fr", ["Il paie la facture.", "Nous payons le loyer."])
    assert subprocess.run([sys.executable, "-c", EXIT_AFTER_COMMIT, path], check=False).returncode == 9
    assert recover_orphaned_jobs(store) == []
    [record] = list_jobs(store)
    assert (record.state, record.result["rows"], open_corpus(store, "a").row_count) == ("done", 2, 2)


def test_import_interrupted_after_its_commit_is_done(any_store):
    with pytest.raises(KeyboardInterrupt):
        run_job(any_store, publish_then_interrupt, {}, "Import tiny")
    assert [(record.state, record.result) for record in list_jobs(any_store)] == [("done", {"rows": 10})]


def test_click_on_cancel_survives_a_poll(page, store, queued_job):
    page.goto(f"/jobs/{queued_job.id}")
    page.get_by_role("button", name="Cancel").hover()
    page.mouse.down()
    update_job(store, queued_job, state="running", stage="Aligning the words", share=0.5)
    expect(page.get_by_text("Aligning the words")).to_be_visible()
    page.mouse.up()
    expect(page.get_by_text("Stopping…")).to_be_visible()

    update_job(store, get_job(store, queued_job.id), state="cancelled")
    expect(page.get_by_text("Cancelled.")).to_be_visible()


def test_connection_error_clears_when_polling_resumes(page, store, queued_job):
    page.route("**/progress", lambda route: route.abort())
    page.goto(f"/jobs/{queued_job.id}")
    expect(page.get_by_text("does not answer")).to_be_visible()
    page.unroute("**/progress")
    expect(page.get_by_text("does not answer")).to_be_hidden()

    update_job(store, queued_job, state="failed", error="Out of memory.")
    expect(page.get_by_text("This failed. Out of memory.")).to_be_visible()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)


def test_job_list_refreshes_only_after_a_change(page, store, queued_job):
    with page.expect_response("**/jobs?revision=*") as poll:
        page.goto("/jobs")
    assert poll.value.status == 204
    cancel_job(store, queued_job.id)
    expect(page.get_by_role("row", name="Addition")).to_contain_text("cancelled")
