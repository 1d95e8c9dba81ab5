"""Tagging a corpus. A client names a model, never a path on the server."""

from fastapi import APIRouter

from sensift.importing.tagging import make_offered_request, start_tagging_job
from sensift.web.dependencies import AuthorDep, CorpusDep
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.schemas.base import RequestModel
from sensift.web.schemas.jobs import JobResponse
from sensift.web.urls import build_url

router = APIRouter(prefix="/api", tags=["Import"], dependencies=[REQUIRE_ADMINISTRATOR])


class AnnotationRequest(RequestModel):
    language: str | None = None
    model: str = ""
    download: bool = False


@router.post("/corpora/{name}/annotate", status_code=202)
def annotate_corpus(corpus: CorpusDep, body: AnnotationRequest, author: AuthorDep) -> JobResponse:
    """Tag and parse a headword language. `download` permits downloading its default model."""
    request = make_offered_request(corpus, body.language, body.model, body.download)
    link = build_url("corpora", corpus.name, language=body.language)
    return JobResponse.model_validate(start_tagging_job(corpus, request, link, author or ""))
