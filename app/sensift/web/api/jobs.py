"""Job status and cancellation, and the health check."""

from fastapi import APIRouter, Request

from sensift.errors import AccessError
from sensift.jobs.runner import cancel_job
from sensift.store.jobs import list_jobs
from sensift.web.dependencies import JobDep, StoreDep
from sensift.web.schemas.jobs import HealthResponse, JobResponse

router = APIRouter(tags=["Jobs"])


@router.get("/health")
def check_health() -> HealthResponse:
    """200 if the store is reachable, and 503 if not. Requires no login."""
    return HealthResponse(status="ok")  # the access control middleware has already queried the store


@router.get("/api/jobs")
def get_recent_jobs(store: StoreDep) -> list[JobResponse]:
    """The recent jobs, newest first."""
    return [JobResponse.model_validate(job) for job in list_jobs(store)]


@router.get("/api/jobs/{id}")
def get_job_status(job: JobDep) -> JobResponse:
    """`state` is queued, running, done, failed or cancelled."""
    return JobResponse.model_validate(job)


@router.post("/api/jobs/{id}/cancel")
def request_cancellation(request: Request, store: StoreDep, job: JobDep) -> JobResponse:
    """Cancel a job. A running job stops within a few seconds."""
    if not (request.state.may_administer or job.belongs_to(request.state.author)):
        raise AccessError("Only an administrator may cancel somebody else's job.")
    return JobResponse.model_validate(cancel_job(store, job.id))
