"""The findings of a dictionary audit."""

from sensift.dictionary.audit.decisions import FindingStatus
from sensift.dictionary.audit.findings import FindingKind
from sensift.web.schemas.base import PaginatedResponse, RequestModel, ResponseModel
from sensift.web.schemas.jobs import JobResponse


class AuditFindingResponse(ResponseModel):
    key: str
    kind: FindingKind
    headword: str
    score: float
    reason: str
    subject: str
    equivalents: dict[str, list[str]]
    status: FindingStatus
    use_count: int


class AuditUseResponse(ResponseModel):
    row: int
    token: int
    start: int


class AuditFindingUsesResponse(AuditFindingResponse):
    uses: list[AuditUseResponse]


class AuditResponse(PaginatedResponse):
    finished: bool
    skipped: list[str]
    job: JobResponse | None
    findings: list[AuditFindingResponse]


class AuditDecisionRequest(RequestModel):
    status: FindingStatus
    equivalents: dict[str, list[str]] | None = None
