"""Models for word lists."""

from typing import NotRequired, TypedDict

from sensift.web.schemas.base import PaginatedResponse


class WordListRecord(TypedDict):
    lemma: str
    pos: str
    frequency: int
    per_million: float
    documents: int
    keyness: NotRequired[float]
    reference_per_million: NotRequired[float]
    first_seen: str
    status: str


class WordListResponse(PaginatedResponse):
    tokens: int
    lemmas: list[WordListRecord]
