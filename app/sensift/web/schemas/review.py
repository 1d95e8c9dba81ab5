"""Models for verdicts, senses, the action history and the team workflow."""

from typing import Literal

from sensift.review.disputes import Dispute
from sensift.review.outline import Sense
from sensift.web.schemas.base import PaginatedResponse, RequestModel, ResponseModel


class FlagRequest(RequestModel):
    flag: str
    on: bool = True
    note: str | None = None


class NoteRequest(RequestModel):
    text: str
    previous: str = ""


class AssignmentRequest(RequestModel):
    sense: str | None
    name: str | None = None


class AcceptanceRequest(RequestModel):
    revision: int | None = None


class ExampleRequest(RequestModel):
    text: str
    previous: str | None = None


class EquivalentRequest(RequestModel):
    language: str
    text: str
    chosen: bool = True


class MoveEquivalentRequest(RequestModel):
    language: str
    text: str
    steps: int


class DropPatternRequest(RequestModel):
    pattern: str
    dropped: bool = True


class LinksRequest(RequestModel):
    language: str
    tokens: list[int]


class PartOfSpeechRequest(RequestModel):
    pos: str | None


class FormsRequest(RequestModel):
    forms: dict[str, bool | None]


class NewSenseRequest(RequestModel):
    name: str = ""
    gloss: str = ""
    label: str = ""
    kind: Literal["sense", "construction", "idiom"] = "sense"
    parent: str = ""


class SenseUpdateRequest(NewSenseRequest):
    previous: dict[Literal["name", "gloss", "label"], str] = {}  # noqa: RUF012 (pydantic copies defaults)


class MoveSenseRequest(RequestModel):
    steps: int


class MergeSensesRequest(RequestModel):
    into: str


class UndoRequest(RequestModel):
    action: str | None = None


class EntryUpdateRequest(RequestModel):
    status: str | None = None
    assignee: str | None = None


class DisputeResolutionRequest(RequestModel):
    places: list[int]
    sense: str
    seen: str


class SenseResponse(ResponseModel):
    key: str
    number: str
    name: str
    gloss: str
    label: str
    kind: str
    parent: str
    examples: list[str]
    uses: int


class ReviewStateResponse(ResponseModel):
    status: str
    senses: list[SenseResponse]
    to_do: int
    lost: int


class ActionResultResponse(ReviewStateResponse):
    summary: str


class ActionResponse(ResponseModel):
    key: str
    author: str
    time: str
    summary: str
    undone: bool


class HistoryResponse(PaginatedResponse):
    actions: list[ActionResponse]


class AttestationResponse(ResponseModel):
    sense: Sense
    given: int
    suggested: int
    closest: list[str]
    attested: bool


class EntryAttestationResponse(ResponseModel):
    senses: list[AttestationResponse]
    misfits: list[str]


class EntrySummaryResponse(ResponseModel):
    corpus: str
    language: str
    headword: str
    status: str
    assignee: str
    authors: list[str]
    changed: str | None
    disagreements: int


class EntryDisputesResponse(EntrySummaryResponse):
    seen: str
    disputes: list[Dispute]


class EntryUpdateResponse(EntrySummaryResponse):
    warning: str | None
