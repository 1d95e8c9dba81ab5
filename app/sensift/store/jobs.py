"""Job records: the state, progress and result of long-running work."""

import time
from contextvars import ContextVar
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, select, update

from sensift.errors import NotFoundError
from sensift.store.database import Store
from sensift.store.server_tables import jobs

MAX_FINISHED_JOBS = 200


@dataclass(frozen=True)
class Job:
    id: str
    key: str
    function: str
    arguments: dict[str, Any]
    title: str
    link: str
    author: str
    state: str  # queued, running, done, failed or cancelled
    stage: str
    share: float  # progress, from 0 to 1
    result: Any
    error: str
    created: float
    touched: float  # the time of the last heartbeat
    host: str
    process: int
    attempts: int
    background: bool
    cancelling: bool

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    def belongs_to(self, author: str) -> bool:
        """Return whether `author` owns the job. A background job without an author belongs to every user."""
        return self.author == author or (self.background and not self.author)


# The job that this thread is executing.
current_job: ContextVar[Job | None] = ContextVar("current_job", default=None)


def _deserialize_job(row: Row[Any]) -> Job:
    return Job(
        id=row.id,
        key=row.key,
        function=row.function,
        arguments=row.arguments,
        title=row.title,
        link=row.link,
        author=row.author,
        state=row.state,
        stage=row.stage,
        share=row.share,
        result=row.result,
        error=row.error,
        created=row.created,
        touched=row.touched,
        host=row.host,
        process=row.process,
        attempts=row.attempts,
        background=row.background,
        cancelling=row.cancelling,
    )


def _select_newest_first(store: Store, *conditions: ColumnElement[bool]) -> list[Job]:
    query = select(jobs).where(*conditions).order_by(jobs.c.created.desc())
    with store.open_connection() as connection:
        return [_deserialize_job(record) for record in connection.execute(query)]


def list_jobs(store: Store) -> list[Job]:
    return _select_newest_first(store)


def list_active_jobs(store: Store) -> list[Job]:
    """Return the queued and running jobs, oldest first."""
    return _select_newest_first(store, jobs.c.holds.is_not(None))[::-1]


def find_latest_job(store: Store, key: str) -> Job | None:
    return next(iter(_select_newest_first(store, jobs.c.key == key)), None)


def get_job(store: Store, job_id: str) -> Job:
    for job in _select_newest_first(store, jobs.c.id == job_id):
        return job
    raise NotFoundError(f"There is no job {job_id}. Only the last {MAX_FINISHED_JOBS} are kept.")


def add_job(store: Store, key: str, **values: Any) -> tuple[Job, bool]:
    """Insert a job unless an active one has `key`. Return the job with `key`, and whether it is new."""
    job_id = token_hex(6)
    now = time.time()
    defaults = {
        "stage": "",
        "share": 0,
        "error": "",
        "host": "",
        "process": 0,
        "attempts": 0,
        "cancelling": False,
    }
    insert_statement = store.build_insert(jobs).values(
        id=job_id, key=key, holds=key, created=now, touched=now, **defaults | values
    )
    expired_ids = (
        select(jobs.c.id).filter_by(holds=None).order_by(jobs.c.created.desc()).offset(MAX_FINISHED_JOBS)
    )
    with store.begin_write() as connection:
        connection.execute(delete(jobs).where(jobs.c.id.in_(expired_ids)))
        upsert = insert_statement.on_conflict_do_update(index_elements=["holds"], set_={"holds": key})
        job = _deserialize_job(connection.execute(upsert.returning(jobs)).one())
    return job, job.id == job_id


def save_job_result(connection: Connection, result: Any) -> None:
    """Store the result of `current_job` in the transaction that commits its effect.

    A job with a result ends as done, even if its process is then killed or cancelled.
    """
    if job := current_job.get():
        connection.execute(update(jobs).filter_by(id=job.id).values(result=result))


def update_job(store: Store, job: Job, **values: Any) -> Job | None:
    """Set the columns in `values` and return the updated job.

    Return None if another process has changed the job's state or attempt count since `job` was read.
    """
    if values.get("state") in ("done", "failed", "cancelled"):
        values["holds"] = None
    statement = update(jobs).filter_by(id=job.id, state=job.state, attempts=job.attempts)
    with store.begin_write() as connection:
        record = connection.execute(statement.values(touched=time.time(), **values).returning(jobs)).first()
    return _deserialize_job(record) if record else None
