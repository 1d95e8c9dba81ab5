"""Converting exceptions to error pages, or to JSON under /api."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from starlette.exceptions import HTTPException

from sensift.errors import AccessError, ConflictError, NotFoundError, SensiftError, StoreError
from sensift.review.actions import TextConflictError
from sensift.search.query import NoUsesError
from sensift.search.slots import QueryError
from sensift.web.dependencies import AnalysisPendingError, open_request_corpus
from sensift.web.rendering import render_page

ERROR_STATUS_CODES = {AccessError: 403, NotFoundError: 404, ConflictError: 409, StoreError: 503}


def install_error_handlers(app: FastAPI) -> None:
    for error_type in (SensiftError, HTTPException, RequestValidationError):
        app.add_exception_handler(error_type, _render_error)
    app.add_exception_handler(AnalysisPendingError, _render_progress_page)


def get_error_status(error: Exception) -> int:
    return next(
        (code for error_type, code in ERROR_STATUS_CODES.items() if isinstance(error, error_type)), 400
    )


def _render_error(request: Request, error: Exception) -> Response:
    status = get_error_status(error)
    message = str(error)
    headers = None
    if isinstance(error, HTTPException):
        status = error.status_code
        message = error.detail
        headers = error.headers
    elif isinstance(error, RequestValidationError):
        status = 422
        message = " ".join(f"{detail['loc'][-1]}: {detail['msg']}." for detail in error.errors())
    message = message.encode(errors="replace").decode()  # the message may quote a lone surrogate

    if request.scope["path"].removeprefix(request.scope.get("root_path", "")).startswith("/api/"):
        return JSONResponse({"detail": message, **_get_extra_fields(error)}, status, headers)
    if "hx-request" in request.headers:
        return PlainTextResponse(message, status, headers)
    if isinstance(error, NoUsesError) and "name" in request.path_params:
        return render_page(request, "no-uses.html", status, error=error, corpus=open_request_corpus(request))
    if isinstance(error, QueryError) and "name" in request.path_params:
        corpus = open_request_corpus(request)
        return render_page(request, "query-error.html", status, error=error, corpus=corpus)
    return render_page(
        request, "error.html", status, message=message, code=status, return_url=_get_return_url(request)
    )


def _get_extra_fields(error: Exception) -> dict[str, object]:
    if isinstance(error, NoUsesError):
        return {"query": error.query, "near": error.near}
    if isinstance(error, QueryError):
        return {"query": error.query, "position": error.position}
    if isinstance(error, TextConflictError):
        return {"theirs": error.theirs}
    return {}


def _get_return_url(request: Request) -> str:
    """Return the path and query of the `Referer` if it is on this site, or else an empty string."""
    referer = request.headers.get("referer", "")
    request_origin = f"{request.url.scheme}://{request.url.netloc}"
    for origin in filter(None, (request.app.state.site.origin, request_origin)):
        if referer.startswith(f"{origin}/"):
            return "/" + referer.removeprefix(origin).lstrip("/\\")
    return ""


def _render_progress_page(request: Request, error: Exception) -> Response:
    assert isinstance(error, AnalysisPendingError)
    return render_page(request, "waiting.html", 202, job=error.job, plan=error.plan, corpus=error.plan.corpus)
