"""Models for corpora, imports, scans, word classes and search-result clustering."""

from typing import TypedDict

from pydantic import Field

from sensift.discovery.headword_suggestions import HeadwordSuggestion
from sensift.discovery.scan import ScanResult
from sensift.importing.report import (
    AlignmentSummary,
    FileSummary,
    MisalignedRange,
    ReplacementResult,
    SkippedRows,
)
from sensift.review.annotations import Annotation
from sensift.web.schemas.base import PaginatedResponse, ResponseModel
from sensift.web.schemas.jobs import JobResponse


class CorpusResponse(ResponseModel):
    name: str
    source: str
    rows: int
    languages: dict[str, int]
    sources: list[str]


class EntryProgressResponse(ResponseModel):
    corpus: str
    language: str
    headword: str
    status: str
    senses: int
    judged: int


class CorpusDetailResponse(CorpusResponse):
    tokens: int
    lemmas: int
    worth_a_look: list[HeadwordSuggestion]
    work: list[EntryProgressResponse]


class AnnotationPageResponse(PaginatedResponse):
    annotations: list[Annotation]


class OpusCorpusResponse(ResponseModel):
    corpus: str
    version: str
    languages: list[str]
    missing: list[str]
    rows: int
    size: int


class ImportReportResponse(TypedDict, total=False):
    """The report as it was stored with the corpus, which may lack any of these keys."""

    source: str
    rows: int
    coverage: dict[str, int]
    files: list[FileSummary]
    skipped: list[SkippedRows]
    notes: list[str]
    misaligned: list[MisalignedRange]
    alignment: list[AlignmentSummary]
    replacement: ReplacementResult | None


class ScanResponse(ResponseModel):
    finished: bool
    scanned: int
    skipped: list[str]
    job: JobResponse | None
    total: int
    headwords: list[ScanResult]


class ClassifiedWordResponse(ResponseModel):
    word: str
    class_path: str = Field(alias="class")
    count: int


class WordClassesResponse(ResponseModel):
    classes: int
    total: int
    words: list[ClassifiedWordResponse]


class ClassMembersResponse(ResponseModel):
    form: str
    path: str
    words: list[str]
    more: int


class SnippetClusterResponse(ResponseModel):
    cluster: int
    label: str
    ids: list[str]


class SnippetResultResponse(ResponseModel):
    id: str
    cluster: int
    query: str
    label: str
    rank: int


class QueryClusteringResponse(ResponseModel):
    query: str
    note: str
    groups: list[SnippetClusterResponse]
    results: list[SnippetResultResponse]
