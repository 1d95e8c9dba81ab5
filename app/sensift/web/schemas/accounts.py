"""Models for users, sessions and API tokens."""

from sensift.accounts.users import UserRole
from sensift.web.schemas.base import RequestModel, ResponseModel


class NewUserRequest(RequestModel):
    name: str
    password: str
    role: UserRole = "editor"


class UserUpdateRequest(RequestModel):
    role: UserRole | None = None
    password: str | None = None


class UserResponse(ResponseModel):
    name: str
    role: str


class CredentialResponse(ResponseModel):
    id: str
    kind: str
    label: str
    created: float
    expires: float | None


class AccountResponse(UserResponse):
    credentials: list[CredentialResponse]


class TokenResponse(ResponseModel):
    token: str
