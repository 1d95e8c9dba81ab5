"""The ranked findings of a dictionary audit."""

import re
from collections import Counter
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile

from sensift.dictionary.audit.decisions import FindingStatus, decide_finding, find_decisions
from sensift.dictionary.audit.findings import FindingKind
from sensift.dictionary.audit.job import get_audit_job, load_audit, load_positions
from sensift.dictionary.audit.lines import read_finding_lines
from sensift.errors import ConflictError, InputError
from sensift.search.query import format_headword_query
from sensift.store.corpora import StoredCorpus
from sensift.store.dictionaries import find_dictionary_version
from sensift.web.api.audit import AuditDep, start_dictionary_audit
from sensift.web.dependencies import AuthorDep, CorpusDep, PageNumber
from sensift.web.middleware.request_origin import redirect_to
from sensift.web.pagination import Pagination
from sensift.web.rendering import render_page
from sensift.web.urls import build_url

router = APIRouter(prefix="/corpora/{name}/audit", include_in_schema=False)

FINDING_PAGE_SIZE = 25
LINE_PAGE_SIZE = 50


def _render_findings(
    request: Request,
    corpus: StoredCorpus,
    kind: FindingKind | None = None,
    page_number: int | None = None,
    **context: Any,
) -> Response:
    """Decided findings keep their rank, so pages do not shift. The default page has the first open one."""
    job = get_audit_job(corpus)
    state = load_audit(corpus)
    all_findings = state.findings if state else []
    findings = [finding for finding in all_findings if kind in (None, finding.kind)]
    decisions = find_decisions(corpus, state.language, findings) if state else {}
    first_open = next((index for index, finding in enumerate(findings) if finding.key not in decisions), 0)
    paging = Pagination(len(findings), page_number or first_open // FINDING_PAGE_SIZE + 1, FINDING_PAGE_SIZE)
    return render_page(
        request,
        "audit/findings.html",
        corpus=corpus,
        dictionary=find_dictionary_version(corpus.store, corpus.name),
        job=job,
        audit=state,
        kind=kind,
        kind_counts=Counter(finding.kind for finding in all_findings),
        findings=findings[paging.item_slice],
        decisions=decisions,
        paging=paging,
        read_lines=partial(read_finding_lines, corpus),
        build_query=format_headword_query,
        **context,
    )


@router.get("")
def show_audit(
    request: Request,
    corpus: CorpusDep,
    kind: FindingKind | None = None,
    page: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    return _render_findings(request, corpus, kind, page)


@router.post("")
def submit_audit_form(
    request: Request, corpus: CorpusDep, author: AuthorDep, file: UploadFile | None = None
) -> Response:
    try:
        start_dictionary_audit(corpus, author, file)
    except (InputError, ConflictError) as error:
        return _render_findings(request, corpus, status=400, error=error)
    return redirect_to(request, build_url("corpora", corpus.name, "audit"))


@router.get("/{key}")
def show_finding_uses(
    request: Request, corpus: CorpusDep, state: AuditDep, key: str, page_number: PageNumber = 1
) -> Response:
    finding = state.get_finding(key)
    paging = Pagination(finding.use_count, page_number, LINE_PAGE_SIZE)
    positions = load_positions(corpus, state, finding)[paging.item_slice]
    return render_page(
        request,
        "audit/uses.html",
        corpus=corpus,
        audit=state,
        finding=finding,
        lines=read_finding_lines(corpus, state, finding, positions),
        paging=paging,
    )


@router.post("/{key}")
def submit_decision_form(
    request: Request,
    corpus: CorpusDep,
    state: AuditDep,
    key: str,
    author: AuthorDep,
    status: Annotated[FindingStatus, Form()],
    language: Annotated[list[str] | None, Form()] = None,
    equivalents: Annotated[list[str] | None, Form()] = None,
) -> Response:
    """`language` and `equivalents` are parallel. Each text is split at semicolons."""
    finding = state.get_finding(key)
    typed = {
        tag: re.split("[;；]", text) for tag, text in zip(language or (), equivalents or (), strict=False)
    }
    decide_finding(corpus, state, finding, status, typed if language else None, author)
    if "hx-request" not in request.headers:
        return redirect_to(request, build_url("corpora", corpus.name, "audit"))
    decision = find_decisions(corpus, state.language, [finding]).get(key)
    return render_page(
        request, "audit/decision.html", corpus=corpus, audit=state, finding=finding, decision=decision
    )
