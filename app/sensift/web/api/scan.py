"""The scan of a corpus for headwords with unusual uses."""

from fastapi import APIRouter

from sensift.discovery.scan import (
    ScanState,
    get_scan_job,
    list_skipped_headwords,
    load_scan,
    refresh_scan_results,
    start_scan,
)
from sensift.search.query import resolve_source_language
from sensift.store.corpora import StoredCorpus
from sensift.store.jobs import Job
from sensift.web.dependencies import AuthorDep, CorpusDep, OptionalText, PageNumber, PageSize
from sensift.web.pagination import Pagination
from sensift.web.schemas.corpora import ScanResponse
from sensift.web.schemas.jobs import JobResponse
from sensift.web.urls import build_url

router = APIRouter(prefix="/api/corpora/{name}/scan", tags=["Corpora"])


def load_scan_progress(corpus: StoredCorpus, source: str) -> tuple[Job | None, ScanState | None]:
    """Read the job before the results, so that a finished job is never paired with partial results."""
    return get_scan_job(corpus, source), load_scan(corpus, source)


@router.get("")
def get_scan_results(
    corpus: CorpusDep,
    language: OptionalText = None,
    page: PageNumber = 1,
    size: PageSize = 100,
) -> ScanResponse:
    """The headwords scanned so far that have a coherent group of unusual uses, highest score first."""
    source = resolve_source_language(corpus, language)
    job, scan = load_scan_progress(corpus, source)
    results = scan.results if scan else []
    pagination = Pagination(len(results), page, size)
    return ScanResponse(
        finished=bool(scan and scan.finished),
        scanned=scan.scanned_count if scan else 0,
        skipped=list_skipped_headwords(corpus, source),
        job=JobResponse.model_validate(job) if job else None,
        total=pagination.total,
        headwords=refresh_scan_results(corpus, source, results[pagination.requested_slice]),
    )


@router.post("", status_code=202)
def start_corpus_scan(
    corpus: CorpusDep, author: AuthorDep, language: OptionalText = None, again: bool = False
) -> JobResponse:
    """Scan in the background. An interrupted scan is resumed, unless `again` restarts it."""
    link = build_url("corpora", corpus.name, "scan", language=language)
    source = resolve_source_language(corpus, language)
    return JobResponse.model_validate(start_scan(corpus, source, link, author or "", again))
