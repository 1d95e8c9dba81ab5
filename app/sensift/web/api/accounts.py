"""The caller's own account, sessions and API tokens."""

from typing import Annotated

from fastapi import APIRouter, Body

from sensift.accounts import credentials
from sensift.web.dependencies import CurrentUserDep, StoreDep
from sensift.web.schemas.accounts import AccountResponse, CredentialResponse, TokenResponse

router = APIRouter(prefix="/api/account", tags=["Accounts"])


@router.get("")
def get_account(store: StoreDep, current_user: CurrentUserDep) -> AccountResponse:
    """The caller's name, role, sessions and tokens."""
    user_credentials = credentials.list_credentials(store, current_user.name)
    return AccountResponse(
        name=current_user.name,
        role=current_user.role,
        credentials=[CredentialResponse.model_validate(credential) for credential in user_credentials],
    )


@router.post("/tokens", status_code=201)
def create_token(
    store: StoreDep, current_user: CurrentUserDep, label: Annotated[str, Body(embed=True)]
) -> TokenResponse:
    """Create an API token. It cannot be retrieved again."""
    return TokenResponse(token=credentials.create_api_token(store, current_user.name, label))


@router.delete("/credentials/{id}", status_code=204)
def revoke_credential(store: StoreDep, current_user: CurrentUserDep, id: str) -> None:
    """Revoke one of the caller's sessions or tokens."""
    credentials.revoke_credentials(store, current_user.name, id)
