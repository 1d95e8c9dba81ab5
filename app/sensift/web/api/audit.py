"""The audit of the attached dictionary, and decisions on its findings."""

from typing import Annotated

from fastapi import APIRouter, Depends, UploadFile

from sensift.dictionary.audit.decisions import decide_finding, find_decisions
from sensift.dictionary.audit.findings import FindingKind
from sensift.dictionary.audit.job import (
    AuditState,
    get_audit_job,
    load_audit,
    require_no_active_audit,
    start_audit,
)
from sensift.dictionary.audit.lines import iter_use_records, serialize_finding
from sensift.errors import NotFoundError
from sensift.web.api.dictionary import import_dictionary
from sensift.web.dependencies import AuthorDep, CorpusDep, PageNumber, PageSize
from sensift.web.pagination import Pagination
from sensift.web.schemas.audit import (
    AuditDecisionRequest,
    AuditFindingResponse,
    AuditFindingUsesResponse,
    AuditResponse,
)
from sensift.web.schemas.jobs import JobResponse
from sensift.web.urls import build_url

router = APIRouter(prefix="/api/corpora/{name}/audit", tags=["Entries"])


def require_audit(corpus: CorpusDep) -> AuditState:
    if state := load_audit(corpus):
        return state
    raise NotFoundError(f"No dictionary has been audited against this version of {corpus.name}.")


AuditDep = Annotated[AuditState, Depends(require_audit)]


@router.get("")
def get_audit(
    corpus: CorpusDep, kind: FindingKind | None = None, page: PageNumber = 1, size: PageSize = 100
) -> AuditResponse:
    """The findings so far, highest score first."""
    job = get_audit_job(corpus)  # read first, so that a finished job is never paired with partial results
    state = load_audit(corpus)
    findings = [finding for finding in state.findings if kind in (None, finding.kind)] if state else []
    pagination = Pagination(len(findings), page, size)
    findings = findings[pagination.requested_slice]
    decisions = find_decisions(corpus, state.language, findings) if state else {}
    statuses = {key: decision.status for key, decision in decisions.items()}
    return AuditResponse(
        finished=bool(state and state.is_finished),
        skipped=state.skipped_headwords if state else [],
        job=JobResponse.model_validate(job) if job else None,
        total=pagination.total,
        pages=pagination.page_count,
        findings=[
            AuditFindingResponse(**serialize_finding(finding, statuses.get(finding.key, "open")))
            for finding in findings
        ],
    )


@router.post("", status_code=202)
def start_dictionary_audit(
    corpus: CorpusDep, author: AuthorDep, file: UploadFile | None = None
) -> JobResponse:
    """Audit in the background, after attaching `file` if there is one. An interrupted audit is resumed."""
    if file and file.filename:
        require_no_active_audit(corpus)
        import_dictionary(corpus, file)
    link = build_url("corpora", corpus.name, "audit")
    return JobResponse.model_validate(start_audit(corpus, link, author or ""))


@router.get("/{key}")
def get_audit_finding(corpus: CorpusDep, state: AuditDep, key: str) -> AuditFindingUsesResponse:
    """One finding with all its uses, the most typical first."""
    finding = state.get_finding(key)
    decision = find_decisions(corpus, state.language, [finding]).get(key)
    uses = iter_use_records(corpus, state, finding)
    return AuditFindingUsesResponse(
        **serialize_finding(finding, decision.status if decision else "open", uses)
    )


@router.put("/{key}")
def decide_audit_finding(
    corpus: CorpusDep, state: AuditDep, key: str, body: AuditDecisionRequest, author: AuthorDep
) -> AuditFindingResponse:
    """Accept a finding into its entry, dismiss it, or undo either with the status `open`."""
    finding = state.get_finding(key)
    decide_finding(corpus, state, finding, body.status, body.equivalents, author)
    return AuditFindingResponse(**serialize_finding(finding, body.status))
