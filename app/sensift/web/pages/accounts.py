"""Logging in and out, and the user's own password, sessions and tokens."""

from contextlib import suppress
from secrets import token_hex
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from sensift.accounts import credentials, users
from sensift.accounts.login_throttle import LoginThrottle, ThrottledError
from sensift.errors import AccessError, ConflictError, InputError, NotFoundError
from sensift.store.accounts import User
from sensift.web.dependencies import CurrentUserDep, FormField, StoreDep
from sensift.web.middleware.access_control import SESSION_COOKIE
from sensift.web.middleware.error_handlers import get_error_status
from sensift.web.middleware.request_origin import redirect_to
from sensift.web.rendering import render_page

router = APIRouter(include_in_schema=False)

ReturnUrl = Annotated[str, Query(alias="next")]


def _authenticate_user(request: Request, name: str, password: str) -> User:
    throttle: LoginThrottle = request.app.state.logins
    return throttle.authenticate_user(name, password, request.client.host if request.client else "")


def _get_cookie_options(request: Request) -> dict[str, Any]:
    path = request.scope["root_path"] or "/"
    return {"path": path, "httponly": True, "samesite": "lax", "secure": request.scope["scheme"] == "https"}


def _start_session(request: Request, user: User, return_url: str) -> Response:
    user_agent = request.headers.get("user-agent", "")
    secret = credentials.create_session(request.app.state.store, user.name, user_agent)
    response = redirect_to(request, return_url)
    response.set_cookie(
        SESSION_COOKIE, secret, credentials.SESSION_TIMEOUT_SECONDS, **_get_cookie_options(request)
    )
    return response


def _get_form_status(error: Exception) -> int:
    return 429 if isinstance(error, ThrottledError) else get_error_status(error)


@router.get("/login")
def show_login_form(request: Request, return_url: ReturnUrl = "/") -> Response:
    if request.state.user or request.state.may_edit:  # logged in, or there are no accounts
        return redirect_to(request, return_url)
    return render_page(request, "accounts/login.html", name="", error_message="", return_url=return_url)


@router.post("/login")
def log_in(
    request: Request, name: FormField = "", password: FormField = "", return_url: ReturnUrl = "/"
) -> Response:
    try:
        return _start_session(request, _authenticate_user(request, name, password), return_url)
    except AccessError as error:
        return render_page(
            request,
            "accounts/login.html",
            _get_form_status(error),
            name=name,
            error_message=str(error),
            return_url=return_url,
        )


def _render_account(request: Request, user: User, status: int = 200, **overrides: str) -> Response:
    defaults = {"error_message": "", "token_error": "", "label": "", "token": "", "changed": ""}
    return render_page(
        request,
        "accounts/account.html",
        status,
        credentials=credentials.list_credentials(request.app.state.store, user.name),
        min_password_length=users.MIN_PASSWORD_LENGTH,
        idempotency_key=token_hex(16),
        **defaults | overrides,
    )


@router.get("/account")
def show_account(request: Request, current_user: CurrentUserDep, changed: str = "") -> Response:
    token = request.app.state.pending_tokens.pop(request.state.credential, "")
    return _render_account(request, current_user, changed=changed, token=token)


@router.post("/account/logout")
def log_out(request: Request, store: StoreDep, current_user: CurrentUserDep) -> Response:
    credentials.revoke_credentials(store, current_user.name, request.state.credential)
    response = redirect_to(request, "/login")
    response.delete_cookie(SESSION_COOKIE, **_get_cookie_options(request))
    return response


@router.post("/account/password")
def change_password(
    request: Request, store: StoreDep, current_user: CurrentUserDep, old: FormField = "", new: FormField = ""
) -> Response:
    try:
        users.change_user(store, _authenticate_user(request, current_user.name, old).name, password=new)
    except (AccessError, InputError) as error:
        return _render_account(request, current_user, _get_form_status(error), error_message=str(error))
    return _start_session(request, current_user, "/account?changed=password")


@router.post("/account/tokens")
def create_token(
    request: Request,
    store: StoreDep,
    current_user: CurrentUserDep,
    label: FormField = "",
    idempotency_key: FormField = "",
) -> Response:
    """Redirect after the POST, so that a reload does not repeat it."""
    try:
        with suppress(ConflictError):  # a double click: the first request created the token
            token = credentials.create_api_token(store, current_user.name, label, idempotency_key)
            request.app.state.pending_tokens[request.state.credential] = token
    except InputError as error:
        return _render_account(request, current_user, 400, token_error=str(error), label=label)
    return redirect_to(request, "/account?changed=token")


@router.post("/account/credentials/{id}/revoke")
def revoke_credential(request: Request, store: StoreDep, current_user: CurrentUserDep, id: str) -> Response:
    with suppress(NotFoundError):  # already revoked or expired
        credentials.revoke_credentials(store, current_user.name, id)
    return redirect_to(request, "/account")
