"""The team pages: each entry's assignee, status and disputes."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Form, Request, Response

from sensift.errors import ConflictError
from sensift.review.disputes import AlreadySettledError, format_dispute_warning, list_disputes, settle_dispute
from sensift.review.entry import ENTRY_STATUSES, Entry
from sensift.review.entry_settings import (
    AssigneeConflictError,
    OpenDisputesError,
    list_editors,
)
from sensift.review.team import list_team_entries, update_status_and_assignee
from sensift.search.query import format_headword_query
from sensift.store.corpora import list_corpora, open_corpus
from sensift.store.database import Store
from sensift.web.api.team import TeamEntriesDep, serialize_entry_summary
from sensift.web.dependencies import (
    FORM_ERRORS,
    WORD_PATH,
    AuthorDep,
    EntryDep,
    FormField,
    PageNumber,
    StoreDep,
    WordView,
    WordViewDep,
    open_query_entry,
)
from sensift.web.middleware.request_origin import redirect_to
from sensift.web.pages.words import render_word_page
from sensift.web.pagination import Pagination
from sensift.web.rendering import render_page
from sensift.web.schemas.review import EntryUpdateRequest
from sensift.web.urls import build_url

router = APIRouter(include_in_schema=False)

ENTRY_PAGE_SIZE = 100
MAX_USES_PER_DISPUTE = 20  # further uses are shown as these are settled


@dataclass(frozen=True)
class AssignmentForm:
    """The values of the form "Hand out a word"."""

    corpus: str
    language: str
    assignee: str
    query: str = ""


def _build_entry_url(entry: Entry, *segments: str) -> str:
    corpus = entry.corpus
    language = entry.name.language
    query = format_headword_query(corpus, language, entry.headword)
    language_parameter = None if language == corpus.sources[0] else language
    return build_url("corpora", corpus.name, "words", query, *segments, language=language_parameter)


def _get_status_code(error: Exception | None) -> int:
    if error is None:
        return 200
    return 409 if isinstance(error, ConflictError) else 400


def _render_word_list(
    request: Request,
    store: Store,
    entries: list[Entry],
    page_number: int,
    form: AssignmentForm,
    error: Exception | None = None,
) -> Response:
    paging = Pagination(len(entries), page_number, ENTRY_PAGE_SIZE)
    rows = [
        dict(serialize_entry_summary(entry))
        | {"link": _build_entry_url(entry), "team": _build_entry_url(entry, "team")}
        for entry in entries[paging.item_slice]
    ]
    corpora = list_corpora(store)
    return render_page(
        request,
        "team/words.html",
        _get_status_code(error),
        words=rows,
        paging=paging,
        corpora=corpora,
        languages=list(dict.fromkeys(language for corpus in corpora for language in corpus.sources)),
        editors=list_editors(store),
        statuses=ENTRY_STATUSES,
        form=form,
        error=error,
        current_assignee=error.assignee if isinstance(error, AssigneeConflictError) else None,
    )


@router.get("/team")
def show_team(
    request: Request,
    store: StoreDep,
    entries: TeamEntriesDep,
    author: AuthorDep,
    page_number: PageNumber = 1,
    last_corpus: str = "",
    last_language: str = "",
    last_assignee: str = "",
) -> Response:
    """The `last_` parameters repeat the previous assignment, and preset the form."""
    form = AssignmentForm(last_corpus, last_language, last_assignee if last_corpus else author or "")
    return _render_word_list(request, store, entries, page_number, form)


@router.post("/team")
def submit_assignment(
    request: Request,
    store: StoreDep,
    author: AuthorDep,
    corpus: FormField,
    query: FormField = "",
    language: FormField = "",
    assignee: FormField = "",
    old_assignee: FormField = "",
) -> Response:
    """A word that has an assignee is reassigned only if `old_assignee` names that person."""
    try:
        entry = open_query_entry(open_corpus(store, corpus), query, language)
        update_status_and_assignee(entry, author, assignee=assignee, expected_assignee=old_assignee)
    except FORM_ERRORS as error:
        form = AssignmentForm(corpus, language, assignee, query)
        return _render_word_list(request, store, list_team_entries(store), 1, form, error)
    return redirect_to(
        request, build_url("team", last_corpus=corpus, last_language=language, last_assignee=assignee)
    )


def _render_team_tab(
    request: Request, view: WordView, form: EntryUpdateRequest, error: Exception | None = None
) -> Response:
    """A field of `form` that is None shows the entry's current value."""
    entry = view.word.entry
    response = render_word_page(
        request,
        view,
        "team/word.html",
        disputes=list_disputes(entry, MAX_USES_PER_DISPUTE),
        dispute_warning=format_dispute_warning(entry),
        editors=list_editors(entry.corpus.store),
        statuses=ENTRY_STATUSES,
        form=form,
        error=error,
        needs_confirmation=isinstance(error, OpenDisputesError),
    )
    response.status_code = _get_status_code(error)
    return response


@router.get(f"{WORD_PATH}/team")
def show_team_tab(request: Request, view: WordViewDep) -> Response:
    return _render_team_tab(request, view, EntryUpdateRequest())


def _redirect_to_team_tab(request: Request, **extra_parameters: int) -> Response:
    """Redirect to the team tab with the request's query parameters and `extra_parameters`."""
    name, query = (unquote(request.path_params[part]) for part in ("name", "query"))
    parameters = {key: request.query_params.getlist(key) for key in request.query_params}
    return redirect_to(
        request, build_url("corpora", name, "words", query, "team", **{**parameters, **extra_parameters})
    )


def _save_team_form(
    entry: EntryDep,
    author: AuthorDep,
    status: FormField,
    assignee: FormField = "",
    old_status: FormField = "",
    old_assignee: FormField = "",
    allow_disputes: Annotated[bool, Form()] = False,
) -> tuple[EntryUpdateRequest, Exception | None]:
    """Save the fields that differ from their `old_` value. Return those fields, and the error if any."""
    form = EntryUpdateRequest(
        status=None if status == old_status else status,
        assignee=None if assignee == old_assignee else assignee,
    )
    try:
        update_status_and_assignee(
            entry,
            author,
            status=form.status,
            assignee=form.assignee,
            expected_status=old_status or None,
            expected_assignee=old_assignee,
            allow_disputes=allow_disputes,
        )
    except FORM_ERRORS as error:
        return form, error
    return form, None


@router.post(f"{WORD_PATH}/team")
def submit_team_form(
    request: Request,
    result: Annotated[tuple[EntryUpdateRequest, Exception | None], Depends(_save_team_form)],
    view: WordViewDep,
) -> Response:
    """`result` precedes `view`, so that the form is saved even if the word must first be analysed."""
    form, error = result
    return _render_team_tab(request, view, form, error) if error else _redirect_to_team_tab(request, saved=1)


@router.post(f"{WORD_PATH}/settlements")
def submit_settlement(
    request: Request,
    entry: EntryDep,
    author: AuthorDep,
    positions: Annotated[str, Form(alias="places", pattern=r"^-?[0-9]{1,15}( -?[0-9]{1,15})*$")],
    sense: FormField,
    seen: FormField,
) -> Response:
    """Repeating a settlement, as a double click does, is not an error."""
    try:
        with suppress(AlreadySettledError):
            settle_dispute(entry, list(map(int, positions.split())), sense, seen, author)
    except FORM_ERRORS:
        return _redirect_to_team_tab(request, settlement_refused=1)
    return _redirect_to_team_tab(request)
