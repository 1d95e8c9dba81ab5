"""Importing. A client uploads files and refers to them by a token, never by a path on the server."""

from typing import Annotated, cast

from fastapi import APIRouter, Body, Depends, Query, UploadFile

from sensift.importing import job_submission, opus, uploads
from sensift.importing.job_submission import ImportRequest
from sensift.importing.preview import ImportPreview, build_preview
from sensift.web.dependencies import AuthorDep, CorpusDep, StoreDep
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.schemas.corpora import ImportReportResponse, OpusCorpusResponse
from sensift.web.schemas.jobs import JobResponse
from sensift.web.urls import build_url

router = APIRouter(prefix="/api", tags=["Import"])
administrator_router = APIRouter(dependencies=[REQUIRE_ADMINISTRATOR])


def receive_files(files: list[UploadFile]) -> str:
    """Store the uploaded files, and return their token."""
    # Browsers send an empty file input as a file without a name.
    return uploads.save_upload((file.filename, file.file) for file in files if file.filename)


def _parse_languages(languages: Annotated[list[str], Query(default_factory=list)]) -> list[str]:
    return [part for value in languages for part in value.split(",") if part.strip()]


UploadTokenDep = Annotated[str, Depends(receive_files)]
LanguagesDep = Annotated[list[str], Depends(_parse_languages)]


def build_report_url(name: str) -> str:
    return build_url("corpora", name, "report")


@administrator_router.post("/uploads", status_code=201)
def create_upload(token: UploadTokenDep) -> ImportPreview:
    """Upload files or archives. The response has their token, their first rows and each column's role."""
    return build_preview(token, {})


@administrator_router.post("/uploads/{token}/preview")
def preview_upload(
    token: str,
    corrections: Annotated[dict[str, str], Body()],
    header_row: Annotated[int | None, Query(ge=0)] = None,
) -> ImportPreview:
    """Preview an upload again. The body maps a column's `key` to its corrected role."""
    preview = build_preview(token, corrections, header_row)
    preview.check_languages()
    return preview


@administrator_router.post("/uploads/{token}/import", status_code=202)
def import_upload(store: StoreDep, token: str, body: ImportRequest, author: AuthorDep) -> JobResponse:
    """Start the import. With `add`, the files' languages are added to the corpus of that name."""
    job = job_submission.start_upload_import(store, token, body, build_report_url(body.name), author or "")
    return JobResponse.model_validate(job)


@administrator_router.delete("/uploads/{token}", status_code=204)
def delete_upload(token: str) -> None:
    """Delete uploaded files without importing them."""
    uploads.delete_upload(token)


@administrator_router.get("/opus")
def search_opus(source: str, languages: LanguagesDep) -> list[OpusCorpusResponse]:
    """The OPUS corpora that pair `source` with any of the languages, with their `size` in bytes."""
    return [OpusCorpusResponse(**corpus.record()) for corpus in opus.search_corpora(source, languages)]


@administrator_router.post("/opus/{corpus}/import", status_code=202)
def import_opus(store: StoreDep, corpus: str, body: ImportRequest, author: AuthorDep) -> JobResponse:
    """Download an OPUS corpus in `source` and `languages`, and import it."""
    job = job_submission.start_opus_import(store, corpus, body, build_report_url(body.name), author or "")
    return JobResponse.model_validate(job)


@administrator_router.post("/corpora/{name}/headwords", status_code=202)
def add_headword_language(
    corpus: CorpusDep, language: Annotated[str, Body(embed=True)], author: AuthorDep
) -> JobResponse:
    """Make one of the corpus's languages an additional headword language."""
    link = build_url("corpora", corpus.name)
    return JobResponse.model_validate(
        job_submission.start_add_source_job(corpus, language, link, author or "")
    )


@router.get("/corpora/{name}/report")
def get_import_report(corpus: CorpusDep) -> ImportReportResponse:
    """What the import and its additions read and skipped, the coverage, and the alignment's quality."""
    return cast(ImportReportResponse, corpus.read_report())  # FastAPI validates the stored JSON


router.include_router(administrator_router)
