"""The scan results of a corpus, shown as its reading list."""

from functools import partial

from fastapi import APIRouter, Request, Response

from sensift.discovery.scan import list_skipped_headwords, refresh_scan_result
from sensift.search.query import format_headword_query, resolve_source_language
from sensift.web.api.scan import load_scan_progress, start_corpus_scan
from sensift.web.dependencies import DISPLAY_LANGUAGES_COOKIE, AuthorDep, CorpusDep, OptionalText, PageNumber
from sensift.web.middleware.request_origin import redirect_to
from sensift.web.pagination import Pagination
from sensift.web.rendering import render_page
from sensift.web.urls import build_url

router = APIRouter(prefix="/corpora/{name}/scan", include_in_schema=False)

SCAN_PAGE_SIZE = 40


@router.get("")
def show_scan(
    request: Request, corpus: CorpusDep, language: OptionalText = None, page_number: PageNumber = 1
) -> Response:
    source = resolve_source_language(corpus, language)
    job, scan = load_scan_progress(corpus, source)
    return render_page(
        request,
        "discovery/scan.html",
        corpus=corpus,
        source=source,
        job=job,
        scan=scan,
        paging=Pagination(len(scan.results) if scan else 0, page_number, SCAN_PAGE_SIZE),
        display_languages=request.cookies.get(DISPLAY_LANGUAGES_COOKIE, "en").split("+"),
        refresh_result=partial(refresh_scan_result, corpus, source),
        skipped_headwords=list_skipped_headwords(corpus, source),
        build_query=format_headword_query,
    )


@router.post("")
def submit_scan_form(
    request: Request, corpus: CorpusDep, author: AuthorDep, language: OptionalText = None, again: bool = False
) -> Response:
    start_corpus_scan(corpus, author, language, again)
    return redirect_to(request, build_url("corpora", corpus.name, "scan", language=language))
