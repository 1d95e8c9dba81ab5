"""The account administration pages."""

from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from sensift.accounts import credentials, users
from sensift.errors import NotFoundError
from sensift.store.accounts import get_user, list_users
from sensift.web.api.users import delete_user
from sensift.web.dependencies import FORM_ERRORS, CurrentUserDep, FormField, StoreDep, get_current_user
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.middleware.request_origin import redirect_to
from sensift.web.rendering import render_page
from sensift.web.urls import PathSegment

# Requiring a logged-in user means that the first account can be created only on the command line.
router = APIRouter(
    prefix="/users", include_in_schema=False, dependencies=[REQUIRE_ADMINISTRATOR, Depends(get_current_user)]
)


def _render_users(request: Request, status: int = 200, **overrides: Any) -> Response:
    defaults = {
        "users": list_users(request.app.state.store),
        "roles": users.ROLES,
        "min_password_length": users.MIN_PASSWORD_LENGTH,
        "done": "",
        # The table of existing accounts.
        "change_error": "",
        "unsaved_roles": {},
        # The form for a new account.
        "error_message": "",
        "name": "",
        "role": "editor",
    }
    return render_page(request, "accounts/users.html", status, **defaults | overrides)


@router.get("")
def show_users(request: Request, done: str = "") -> Response:
    return _render_users(request, done=done)


@router.post("")
def submit_new_user(
    request: Request, store: StoreDep, role: FormField, name: FormField = "", password: FormField = ""
) -> Response:
    try:
        users.add_user(store, name, password, role)
    except FORM_ERRORS as error:
        return _render_users(request, 400, error_message=str(error), name=name, role=role)
    return redirect_to(request, "/users?done=added")


@router.post("/{user}")
def submit_user_changes(
    request: Request,
    store: StoreDep,
    current_user: CurrentUserDep,
    user: PathSegment,
    role: FormField,
    expected_role: FormField = "",
    password: FormField = "",
) -> Response:
    """`expected_role` is the role that the page showed. It may be stale, so it is never written back."""
    is_role_edited = role != expected_role
    role_change = {"role": role, "expected_role": expected_role} if is_role_edited else {}
    try:
        users.change_user(store, user, password=password or None, **role_change)
    except FORM_ERRORS as error:
        unsaved_roles = {user: role} if is_role_edited else {}
        return _render_users(request, 400, change_error=str(error), unsaved_roles=unsaved_roles)
    if (
        get_user(store, users.normalize_username(current_user.name)).role != "administrator"
    ):  # /users is now forbidden
        return redirect_to(request, "/account")
    return redirect_to(request, "/users?done=changed")


@router.post("/{user}/revoke")
def submit_revocation(request: Request, store: StoreDep, user: PathSegment) -> Response:
    try:
        credentials.revoke_credentials(store, user)
    except FORM_ERRORS as error:
        return _render_users(request, 400, change_error=str(error))
    return redirect_to(request, "/users?done=revoked")


@router.get("/{user}/remove")
def show_removal_form(request: Request, store: StoreDep, user: PathSegment) -> Response:
    try:
        account = get_user(store, users.normalize_username(user))
        user_credentials = credentials.list_credentials(store, user)
    except NotFoundError as error:
        return _render_users(request, 404, change_error=str(error))
    return render_page(request, "accounts/remove.html", account=account, credentials=user_credentials)


@router.post("/{user}/remove")
def submit_removal_form(
    request: Request, store: StoreDep, current_user: CurrentUserDep, user: PathSegment
) -> Response:
    try:
        delete_user(store, current_user, user)
    except FORM_ERRORS as error:
        return _render_users(request, 400, change_error=str(error))
    return redirect_to(request, "/users?done=removed")
