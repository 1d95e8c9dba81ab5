"""The word list of a corpus."""

from dataclasses import asdict

from fastapi import APIRouter, Request, Response

from sensift.discovery.keywords import find_reference_language
from sensift.discovery.lemma_frequencies import get_lemma_table, needs_counting_job, run_counting_job
from sensift.discovery.word_lists import REVIEW_STATUSES, build_word_list
from sensift.jobs.runner import start_job
from sensift.search.query import format_headword_query, resolve_source_language
from sensift.store.corpora import list_corpora
from sensift.web.api.word_lists import WordListRequestDep
from sensift.web.dependencies import FORM_ERRORS, CorpusDep, PageNumber
from sensift.web.middleware.error_handlers import get_error_status
from sensift.web.pagination import Pagination
from sensift.web.rendering import render_page
from sensift.web.urls import build_url

router = APIRouter(include_in_schema=False)

WORD_LIST_PAGE_SIZE = 100


@router.get("/corpora/{name}/wordlist")
def show_word_list(
    request: Request, corpus: CorpusDep, list_request: WordListRequestDep, page_number: PageNumber = 1
) -> Response:
    source = resolve_source_language(corpus, list_request.language)
    parameters = {name: value for name, value in asdict(list_request).items() if value}
    if needs_counting_job(corpus, source):
        job = start_job(
            corpus.store,
            run_counting_job,
            {"corpus": corpus.name, "language": source},
            f"Counting the words of {corpus.name}",
            link=build_url("corpora", corpus.name, "wordlist", **parameters),
        )
        return render_page(request, "jobs/job.html", 202, corpus=corpus, job=job)

    word_list = None
    error_message = ""
    status = 200
    try:
        word_list = build_word_list(corpus, list_request)
    except FORM_ERRORS as error:
        error_message = str(error)
        status = get_error_status(error)
    return render_page(
        request,
        "discovery/word-list.html",
        status,
        corpus=corpus,
        source=source,
        list_request=list_request,
        parameters=parameters,
        word_list=word_list,
        error_message=error_message,
        paging=Pagination(len(word_list or ()), page_number, WORD_LIST_PAGE_SIZE),
        tags=(word_list.table if word_list is not None else get_lemma_table(corpus, source)).tag_names,
        statuses=REVIEW_STATUSES,
        years=sorted({date[:4] for date in corpus.get_facet("date").names if date}),
        has_documents=any(corpus.get_facet("document").names),
        other_corpora=[
            other.name
            for other in list_corpora(corpus.store)
            if other.name != corpus.name and find_reference_language(other, source)
        ],
        build_query=format_headword_query,
    )
