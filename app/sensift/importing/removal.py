"""Removing a corpus together with its active jobs."""

from sensift.importing.jobs import make_import_job_key
from sensift.jobs.runner import cancel_job
from sensift.store.database import Store
from sensift.store.jobs import Job, list_active_jobs
from sensift.store.review_log import remove_corpus


def list_corpus_jobs(store: Store, name: str) -> list[Job]:
    """Return the queued and running jobs that write or read the corpus `name`."""
    return [
        job
        for job in list_active_jobs(store)
        if job.key == make_import_job_key(name) or job.arguments.get("corpus") == name
    ]


def remove_corpus_and_jobs(store: Store, name: str, annotations: bool) -> None:
    """Remove the corpus and cancel its jobs. `annotations` permits deleting its entries."""
    jobs = list_corpus_jobs(store, name)
    remove_corpus(store, name, annotations)
    for job in jobs:
        cancel_job(store, job.id)
