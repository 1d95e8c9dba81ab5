"""`sensift worker` and `sensift jobs`."""

import logging
from typing import Annotated

import typer

from sensift.cli.terminal import JsonOption, print_message, print_records, print_table

commands = typer.Typer()


def configure_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("sensift").setLevel(logging.INFO)


@commands.command("worker")
def run_worker() -> None:
    """Run the jobs that the server queues, until stopped."""
    import signal
    from threading import Event

    from sensift.jobs.supervisor import supervise_jobs
    from sensift.store.database import open_store

    configure_logging()
    store = open_store()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print_message(f"Waiting for jobs in {store}")
    supervise_jobs(store, Event())


@commands.command("jobs")
def list_or_cancel_jobs(
    cancel: Annotated[str | None, typer.Option(metavar="ID", help="Cancel this job.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the recent imports, scans and other jobs, or cancel one."""
    from sensift.jobs.runner import cancel_job, recover_orphaned_jobs
    from sensift.store.database import open_store
    from sensift.store.jobs import list_jobs

    store = open_store()
    recover_orphaned_jobs(store)
    jobs = [cancel_job(store, cancel)] if cancel else list_jobs(store)
    fields = ("id", "title", "state", "stage", "share", "error")
    if as_json:
        print_records({field: getattr(job, field) for field in fields} for job in jobs)
    else:
        rows = [
            (job.id, job.title, job.state, f"{job.stage} {job.share:.0%}" if job.is_active else job.error)
            for job in jobs
        ]
        print_table(("id", "job", "state", ""), rows)
