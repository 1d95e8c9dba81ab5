"""Base classes of the request and response models."""

from pydantic import BaseModel, ConfigDict


class RequestModel(BaseModel):
    # Reject unknown fields, so that a misspelt field is not treated as an omitted one.
    model_config = ConfigDict(extra="forbid")


class ResponseModel(BaseModel):
    # Reject unknown keys, so that a field added to a record cannot be silently missing from the API.
    model_config = ConfigDict(extra="forbid", from_attributes=True)


class PaginatedResponse(ResponseModel):
    total: int
    pages: int


class ErrorResponse(BaseModel):
    """A word without uses adds `query` and `near`, and an invalid query `query` and `position`.

    A conflicting text edit adds `theirs`.
    """

    detail: str
