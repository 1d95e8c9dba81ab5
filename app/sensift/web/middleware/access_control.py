"""Authentication and authorization. They run before routing, so a new route is protected by default.

GET and HEAD require the reader role, other methods the editor role, and routes marked
`REQUIRE_ADMINISTRATOR` the administrator role.
"""

import logging
import time
from urllib.parse import quote, urlencode

from fastapi import Depends, FastAPI, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sensift.accounts.credentials import authenticate_secret
from sensift.accounts.login_throttle import LoginThrottle
from sensift.errors import AccessError, StoreError
from sensift.store.accounts import has_accounts
from sensift.store.database import Store
from sensift.web.middleware.owner_authentication import OwnerAuthenticator
from sensift.web.middleware.request_origin import SAFE_METHODS, SiteConfig, redirect_to

SESSION_COOKIE = "sensift_session"
PUBLIC_PATHS = ("/login", "/health")
OWN_ACCOUNT = ("/account/", "/api/account/")  # path prefixes at which the reader role may also write
MAX_BODY_BYTES = 10 * 10**6
MAX_UPLOAD_BYTES = 20 * 10**9
# Suggests another tab, because leaving the page would discard unsaved input.
LOGIN_REQUIRED_MESSAGE = (
    "You are not logged in. Log in, in another tab, and try again. Scripts send an API token."
)
OWNER_TOKEN_REQUIRED_MESSAGE = (
    "Sensift cannot confirm that this connection belongs to the user who started the server. Open the link "
    "with the token that was printed at startup. Scripts send that token as Authorization: Bearer TOKEN."
)

SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "private, no-cache",
}

log = logging.getLogger("sensift.requests")


async def _require_administrator(request: Request) -> None:
    if not request.state.may_administer:
        raise AccessError("Only an administrator may do this.")


REQUIRE_ADMINISTRATOR = Depends(_require_administrator)


def install_access_control(app: FastAPI, store: Store) -> None:
    """Call this after adding any other middleware."""
    app.state.site = SiteConfig.from_environment()
    app.state.logins = LoginThrottle(store)
    app.state.owner_authenticator = OwnerAuthenticator()
    app.add_middleware(AccessControlMiddleware, store=store, site=app.state.site)


class AccessControlMiddleware:
    def __init__(self, app: ASGIApp, store: Store, site: SiteConfig) -> None:
        self.app = app
        self.store = store
        self.site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._handle_request(scope, receive, send)
        elif scope["type"] == "lifespan":
            await self.app(scope, receive, send)

    async def _handle_request(self, scope: Scope, receive: Receive, send: Send) -> None:
        start_time = time.perf_counter()
        request = Request(scope)
        path = self._apply_site_prefix(scope)
        state = request.state
        state.user = None
        state.author = ""
        state.credential = None
        state.may_edit = False
        state.may_administer = False

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
                elapsed_ms = 1000 * (time.perf_counter() - start_time)
                user_name = state.user.name if state.user else "-"
                # The query string, headers and body are not logged, since they may hold secrets.
                log.info(
                    "%s %s %d %.0f ms %s",
                    scope["method"],
                    quote(path),
                    message["status"],
                    elapsed_ms,
                    user_name,
                )
            await send(message)

        try:
            self.site.check_host(request)
            self.site.check_origin(request)
            redirect = None
            if not path.startswith("/static/"):
                redirect = await run_in_threadpool(self._authorize_request, request, path)
            app: ASGIApp = redirect or RequestBodyLimitMiddleware(self.app, _get_body_limit(request))
        except HTTPException as error:
            app = _build_rejection(request, path, error)
        except StoreError as error:
            log.error("%s", error)  # the client is unauthenticated, so the response omits the store's URL
            app = _build_rejection(
                request,
                path,
                HTTPException(503, "The store cannot be reached. Nothing was saved: try again."),
            )
        await app(scope, receive, send_with_headers)

    def _apply_site_prefix(self, scope: Scope) -> str:
        """Rewrite `scope` for the public URL, and return the path without the site prefix."""
        prefix: str = self.site.prefix or scope.get("root_path", "")
        scope["root_path"] = prefix
        path = _strip_prefix(prefix, scope["path"])
        scope["path"] = prefix + path
        if self.site.origin.startswith("https:"):
            scope["scheme"] = "https"
        return path

    def _authorize_request(self, request: Request, path: str) -> Response | None:
        """Set the caller's permissions or raise HTTPException. Return a redirect to send, if any."""
        state = request.state
        if "\0" in path or b"%00" in request.scope["query_string"]:
            raise HTTPException(400, "The address has a NUL character.")
        identity = None
        if (token := _get_bearer_token(request)) is not None:
            identity = authenticate_secret(self.store, token, "token")
        elif secret := request.cookies.get(SESSION_COOKIE):
            identity = authenticate_secret(self.store, secret, "session")
        if identity:
            state.user, state.credential = identity
            state.author = state.user.name
            state.may_edit = state.user.role in ("editor", "administrator")
            state.may_administer = state.user.role == "administrator"
        elif not has_accounts(self.store):
            self.site.check_loopback(request)
            return None if path == "/health" else _authenticate_owner(request, path)
        elif path not in PUBLIC_PATHS:
            raise HTTPException(401, LOGIN_REQUIRED_MESSAGE, {"WWW-Authenticate": "Bearer"})
        if not (
            request.method in SAFE_METHODS
            or state.may_edit
            or path in PUBLIC_PATHS
            or path.startswith(OWN_ACCOUNT)
        ):
            raise HTTPException(
                403, "A reader cannot change anything. Ask an administrator for the editor's role."
            )
        return None


def _get_bearer_token(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _authenticate_owner(request: Request, path: str) -> Response | None:
    """Grant all permissions to the server's owner or a identity of the owner token, or raise HTTPException.

    For a page with the token in its URL, return a redirect that moves the token to a cookie.
    """
    authenticator: OwnerAuthenticator = request.app.state.owner_authenticator
    cookie_name = f"sensift_owner_{request.scope['server'][1]}"  # browsers share cookies between ports
    url_token = request.query_params.get("token", "")
    tokens = (url_token, request.cookies.get(cookie_name, ""), _get_bearer_token(request) or "")
    if not (any(map(authenticator.matches_token, tokens)) or authenticator.is_owner_request(request)):
        raise HTTPException(401, OWNER_TOKEN_REQUIRED_MESSAGE, {"WWW-Authenticate": "Bearer"})
    request.state.may_edit = True
    request.state.may_administer = True
    if not (authenticator.matches_token(url_token) and _is_page_request(request, path)):
        return None
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
    redirect = redirect_to(request, _build_return_url(request, query))
    redirect.set_cookie(cookie_name, authenticator.token, httponly=True, samesite="lax")
    return redirect


def _strip_prefix(prefix: str, path: str) -> str:
    """Return `path` without `prefix`, which the proxy may or may not have removed already."""
    if f"{path}/".startswith(f"{prefix}/"):
        return path.removeprefix(prefix) or "/"
    return path


def _get_body_limit(request: Request) -> int:
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    limit = MAX_UPLOAD_BYTES if is_upload and request.state.may_administer else MAX_BODY_BYTES
    length = request.headers.get("content-length", "")
    if length.isdecimal() and float(length) > limit:
        raise HTTPException(413, f"The request is larger than the limit of {limit // 10**6:,} MB.")
    return limit


def _is_page_request(request: Request, path: str) -> bool:
    is_fragment_or_api = "hx-request" in request.headers or path.startswith("/api/")
    return request.method in SAFE_METHODS and not is_fragment_or_api


def _build_return_url(request: Request, query: str) -> str:
    """Return the request's path without the site prefix, followed by `query`."""
    raw_path = request.scope["raw_path"].decode("latin-1")  # a slash in a query is still escaped here
    return _strip_prefix(request.scope["root_path"], raw_path) + (f"?{query}" if query else "")


def _build_rejection(request: Request, path: str, error: HTTPException) -> Response:
    if error.detail == LOGIN_REQUIRED_MESSAGE and _is_page_request(request, path):
        return_url = _build_return_url(request, request.scope["query_string"].decode("latin-1"))
        return redirect_to(request, f"/login?{urlencode({'next': return_url})}")
    response: Response = request.app.exception_handlers[HTTPException](request, error)
    return response
