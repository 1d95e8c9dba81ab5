"""Job progress and cancellation pages."""

import hashlib

from fastapi import APIRouter, Request, Response

from sensift.store.jobs import list_jobs
from sensift.web.api.jobs import request_cancellation
from sensift.web.dependencies import JobDep, StoreDep
from sensift.web.middleware.request_origin import redirect_to
from sensift.web.rendering import render_page

router = APIRouter(prefix="/jobs", include_in_schema=False)


@router.get("")
def show_jobs(request: Request, store: StoreDep, revision: str = "") -> Response:
    """A poll sends the `revision` that it shows, and gets 204 until a job changes state."""
    recent_jobs = list_jobs(store)
    states = repr([(job.id, job.state) for job in recent_jobs])
    current_revision = hashlib.sha256(states.encode()).hexdigest()[:16]
    if revision == current_revision:
        return Response(status_code=204)
    return render_page(request, "jobs/list.html", jobs=recent_jobs, revision=current_revision)


@router.get("/{id}")
def show_job(request: Request, job: JobDep) -> Response:
    return render_page(request, "jobs/job.html", job=job)


@router.get("/{id}/progress")
def show_job_progress(request: Request, job: JobDep) -> Response:
    response = render_page(request, "jobs/progress.html", job=job)
    if job.cancelling or not job.is_active:  # swap the Cancel button too, not only the progress bar
        response.headers["HX-Retarget"] = f"#job-{job.id}"
        response.headers["HX-Reselect"] = f"#job-{job.id}"
    if job.state == "done" and job.link:
        response.headers["HX-Redirect"] = redirect_to(request, job.link).headers["location"]
    return response


@router.post("/{id}/cancel")
def submit_cancellation(request: Request, store: StoreDep, job: JobDep) -> Response:
    request_cancellation(request, store, job)
    return redirect_to(request, f"/jobs/{job.id}")
