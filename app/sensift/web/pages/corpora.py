"""The home page, a corpus, its search box and its list of flags."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from sensift.discovery.headword_suggestions import complete_headword, find_ambiguous_headwords
from sensift.discovery.lemma_frequencies import get_corpus_size
from sensift.discovery.scan import load_scan_results
from sensift.errors import ConflictError
from sensift.importing.removal import list_corpus_jobs, remove_corpus_and_jobs
from sensift.review.annotations import list_annotations, load_all_annotations
from sensift.review.entry import BUILTIN_FLAGS, open_entries
from sensift.search.query import format_headword_query, resolve_source_language
from sensift.store.corpora import StoredCorpus, list_corpora, open_corpus
from sensift.store.dictionaries import find_dictionary_version
from sensift.web.dependencies import CorpusDep, OptionalText, PageNumber, StoreDep
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.pagination import Pagination
from sensift.web.rendering import render_page
from sensift.web.urls import build_url

router = APIRouter(include_in_schema=False)

HOME_HEADWORD_COUNT = 6
SCAN_PREVIEW_COUNT = 12
FLAG_PAGE_SIZE = 100


@router.get("/")
def show_home(request: Request, store: StoreDep) -> Response:
    corpora = list_corpora(store)
    varied_words = find_ambiguous_headwords(corpora[0])[:HOME_HEADWORD_COUNT] if len(corpora) == 1 else []
    return render_page(request, "home.html", corpora=corpora, varied_words=varied_words)


@router.get("/search")
def redirect_search(request: Request, corpus: str, q: str = "", language: OptionalText = None) -> Response:
    word_segments = ("words", q.strip()) if q.strip() else ()
    return RedirectResponse(
        request.scope["root_path"] + build_url("corpora", corpus, *word_segments, language=language), 303
    )


@router.get("/search/suggestions")
def show_suggestions(
    request: Request, store: StoreDep, corpus: str, q: str = "", language: OptionalText = None
) -> Response:
    stored_corpus = open_corpus(store, corpus)
    words = complete_headword(stored_corpus, q, language)
    return render_page(request, "suggestions.html", corpus=stored_corpus, words=words, language=language)


@router.get("/corpora/{name}")
def show_corpus(request: Request, corpus: CorpusDep, language: OptionalText = None) -> Response:
    source = resolve_source_language(corpus, language)
    entries = sorted(open_entries(corpus), key=lambda entry: entry.actions[-1].time, reverse=True)
    return render_page(
        request,
        "corpus.html",
        corpus=corpus,
        source=source,
        sizes={tag: get_corpus_size(corpus, tag) for tag in corpus.sources},
        entries=entries,
        dictionary=find_dictionary_version(corpus.store, corpus.name),
        build_query=format_headword_query,
        unusual_words=load_scan_results(corpus, source)[:SCAN_PREVIEW_COUNT],
        varied_words=find_ambiguous_headwords(corpus, source),
    )


@router.get("/corpora/{name}/flags")
def show_flags(
    request: Request, corpus: CorpusDep, flag: OptionalText = None, page_number: PageNumber = 1
) -> Response:
    annotations = list_annotations(corpus, flag, collapse_groups=True)
    entries = open_entries(corpus)
    paging = Pagination(len(annotations), page_number, FLAG_PAGE_SIZE)
    flag_names = dict.fromkeys([*BUILTIN_FLAGS, *(name for entry in entries for name in entry.flags)])
    return render_page(
        request,
        "flags.html",
        corpus=corpus,
        flag=flag,
        counts={name: sum(len(entry.flags.get(name, ())) for entry in entries) for name in flag_names},
        annotations=load_all_annotations(annotations[paging.item_slice]),
        paging=paging,
        build_query=format_headword_query,
    )


@router.get("/corpora/{name}/remove", dependencies=[REQUIRE_ADMINISTRATOR])
def show_removal_form(request: Request, corpus: CorpusDep) -> Response:
    return _render_removal_form(request, corpus)


@router.post("/corpora/{name}/remove", dependencies=[REQUIRE_ADMINISTRATOR])
def submit_removal_form(
    request: Request, corpus: CorpusDep, confirmation: Annotated[str, Form()] = ""
) -> Response:
    if confirmation and confirmation.strip() != corpus.name:
        error_message = f"Nothing was removed: to confirm, type the name {corpus.name}."
        return _render_removal_form(request, corpus, 400, error_message, confirmation)
    try:
        remove_corpus_and_jobs(corpus.store, corpus.name, annotations=bool(confirmation))
    except ConflictError as error:
        return _render_removal_form(request, corpus, 409, f"Nothing was removed: {error}")
    return RedirectResponse(f"{request.scope['root_path']}/", 303)


def _render_removal_form(
    request: Request, corpus: StoredCorpus, status: int = 200, error_message: str = "", confirmation: str = ""
) -> Response:
    return render_page(
        request,
        "remove.html",
        status,
        corpus=corpus,
        entries=open_entries(corpus),
        jobs=list_corpus_jobs(corpus.store, corpus.name),
        error_message=error_message,
        confirmation=confirmation,
    )
