"""Account administration."""

from fastapi import APIRouter, Depends

from sensift.accounts import credentials, users
from sensift.errors import ConflictError
from sensift.store.accounts import list_users
from sensift.web.dependencies import CurrentUserDep, StoreDep, get_current_user
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.schemas.accounts import NewUserRequest, UserResponse, UserUpdateRequest
from sensift.web.urls import PathSegment

# Requiring a logged-in user means that the first account can be created only on the command line.
router = APIRouter(
    prefix="/api/users", tags=["Accounts"], dependencies=[REQUIRE_ADMINISTRATOR, Depends(get_current_user)]
)


@router.get("")
def get_users(store: StoreDep) -> list[UserResponse]:
    """Every account's name and role."""
    return [UserResponse.model_validate(user) for user in list_users(store)]


@router.post("", status_code=201)
def create_user(store: StoreDep, body: NewUserRequest) -> UserResponse:
    """Create an account."""
    return UserResponse.model_validate(users.add_user(store, body.name, body.password, body.role))


@router.patch("/{user}", status_code=204)
def update_user(store: StoreDep, user: PathSegment, body: UserUpdateRequest) -> None:
    """Change a user's role or password. A new password revokes the user's sessions."""
    users.change_user(store, user, role=body.role, password=body.password)


@router.delete("/{user}/credentials", status_code=204)
def revoke_user_credentials(store: StoreDep, user: PathSegment) -> None:
    """Revoke all of a user's sessions and tokens."""
    credentials.revoke_credentials(store, user)


@router.delete("/{user}", status_code=204)
def delete_user(store: StoreDep, current_user: CurrentUserDep, user: PathSegment) -> None:
    """Delete an account. Its verdicts are kept."""
    if users.normalize_username(user) == users.normalize_username(current_user.name):
        raise ConflictError("You cannot remove your own account. Ask another administrator.")
    users.remove_user(store, user)
