"""Models for a word's analysis: uses, clusters, comparisons and chart data."""

from typing import Any

from sensift.discovery.chart_data import ChartGroup, ChartGrouping, ChartRow
from sensift.web.schemas.base import PaginatedResponse, ResponseModel
from sensift.web.schemas.review import ReviewStateResponse
from sensift.words.cluster_summaries import ClusterSummary, DocumentSpread
from sensift.words.forms import FormCount


class TermResponse(ResponseModel):
    language: str
    lemma: str
    weight: float
    uses: int


class HeadingResponse(ResponseModel):
    translations: list[TermResponse]
    pattern: str
    mixed: bool
    expression: str
    context_words: list[TermResponse]


class OriginResponse(ResponseModel):
    reference: str
    document: str
    date: str
    speaker: str
    original: str


class UseRecordResponse(OriginResponse):
    """A use, as `sensift analyse --json` prints it."""

    query: str
    row: int
    token: int
    start: int
    end: int
    text: str
    form: str
    lemma: str
    expression: str | None
    pos: str
    cluster: int
    supercluster: int
    integrity: float | None
    rarity: float
    reading_rank: int
    translations: dict[str, list[str]]
    status: str
    sense: str
    flags: list[str]
    note: str
    group_notes: list[str]


class SentenceResponse(ResponseModel):
    text: str
    spans: list[tuple[int, int]]
    misaligned: bool


class UseResponse(UseRecordResponse):
    spans: list[tuple[int, int]]
    sentences: dict[str, SentenceResponse]
    suggestion: str | None


class RarityReasonResponse(ResponseModel):
    terms: list[TermResponse]
    uses: int
    total: int


class RareUseResponse(UseResponse):
    reason: RarityReasonResponse
    pattern: str
    alike: list[str]
    documents: int


class UsePageResponse(PaginatedResponse):
    signature: str
    uses: list[UseResponse]


class RareUsePageResponse(PaginatedResponse):
    signature: str
    uses: list[RareUseResponse]


class FindingResponse(ResponseModel):
    id: str
    score: float
    members: int
    expression: str
    collocate: str
    translations: list[TermResponse]
    spread: DocumentSpread
    example: UseResponse
    alike: list[str]


class FindingPageResponse(PaginatedResponse):
    signature: str
    findings: list[FindingResponse]


class ContextRowResponse(OriginResponse):
    row: int
    texts: dict[str, str]


class UseGroupResponse(ResponseModel):
    """The fields that clusters and superclusters share."""

    number: int
    members: int
    integrity: float | None
    heading: HeadingResponse
    centre: list[TermResponse]
    spread: DocumentSpread


class SuperclusterResponse(UseGroupResponse):
    minority_patterns: list[tuple[str, int]]
    clusters: list[ClusterSummary]


class SuperclusterPageResponse(UsePageResponse, SuperclusterResponse):
    pass


class ClusterPageResponse(UsePageResponse, UseGroupResponse):
    supercluster: int
    similarity: float | None
    broken: bool


class PatternResponse(ResponseModel):
    label: str
    kind: str
    uses: int


class WordResponse(ReviewStateResponse):
    query: str
    headword: str
    language: str
    signature: str
    uses: int
    forms: list[FormCount]
    parts_of_speech: dict[str, int]
    superclusters: list[SuperclusterResponse]
    patterns: list[PatternResponse]


class ComparisonSideResponse(ResponseModel):
    name: str
    uses: int
    signature: str
    selection: dict[str, Any]
    strays: list[UseRecordResponse]


class ComparisonFindingResponse(HeadingResponse):
    kind: str
    verdict: str
    counts: tuple[int, int]
    shares: tuple[float, float]
    documents: tuple[int, int]
    p: float
    side: str
    corpus: str
    selection: dict[str, Any]
    examples: list[UseRecordResponse]


class ComparisonResponse(ResponseModel):
    headword: str
    sides: list[ComparisonSideResponse]
    findings: list[ComparisonFindingResponse]


class MapColumnsResponse(ResponseModel):
    row: list[int]
    token: list[int]
    x: list[float]
    y: list[float]
    cluster: list[int]
    group: list[int]


class ChartDataResponse(ResponseModel):
    signature: str
    by: ChartGrouping
    groups: list[ChartGroup]
    translations: dict[str, list[ChartRow]]
    dates: list[ChartRow]
    documents: list[ChartRow]
    total: int
    map: MapColumnsResponse
