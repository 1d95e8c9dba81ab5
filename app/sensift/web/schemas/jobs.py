"""Models for jobs and the health check."""

from typing import Any

from sensift.web.schemas.base import ResponseModel


class JobResponse(ResponseModel):
    id: str
    title: str
    author: str
    state: str
    stage: str
    share: float
    link: str
    result: Any
    error: str


class HealthResponse(ResponseModel):
    status: str
