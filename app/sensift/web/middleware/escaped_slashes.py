"""Preserving `%2F` in a path segment through routing."""

from urllib.parse import unquote

from starlette.types import ASGIApp, Receive, Scope, Send


class EscapedSlashMiddleware:
    """ASGI servers decode `%2F`, which would route the query *très/rare* to the page `rare` of *très*."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and b"%" in (raw_path := scope.get("raw_path") or b""):
            segments = [unquote(segment) for segment in raw_path.partition(b"?")[0].split(b"/")]
            path = "/".join(segment.replace("%", "%25").replace("/", "%2F") for segment in segments)
            root = scope.get("root_path", "")
            scope["path"] = path if path.startswith(f"{root}/") else root + path
        await self.app(scope, receive, send)
