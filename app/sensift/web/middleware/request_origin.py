"""Checks of a request's host, origin and interface, against DNS rebinding and cross-site requests."""

import ipaddress
import socket
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse

from sensift import config
from sensift.accounts.users import ACCOUNTS_REQUIRED_MESSAGE
from sensift.errors import InputError

SAFE_METHODS = ("GET", "HEAD")
PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")


def _parse_ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host.removeprefix("::ffff:"))
    return None


def is_loopback(host: str) -> bool:
    address = _parse_ip_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _parse_hostname(authority: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{authority}").hostname or ""
    return ""


def redirect_to(request: Request, path: str) -> RedirectResponse:
    """Redirect to `path` under the site prefix. No value of `path` can redirect to another site."""
    return RedirectResponse(f"{request.scope['root_path']}/{path.lstrip('/')}", 303)


@dataclass(frozen=True)
class SiteConfig:
    """The parts of SENSIFT_PUBLIC_URL, the URL of the reverse proxy. All are empty if it is not set."""

    origin: str = ""
    host: str = ""
    prefix: str = ""

    @classmethod
    def from_environment(cls) -> SiteConfig:
        if not (setting := config.get_public_url()):
            return cls()
        with suppress(ValueError):
            url = urlsplit(setting)
            if (default_port := {"http": ":80", "https": ":443"}.get(url.scheme)) and url.hostname:
                origin = f"{url.scheme}://{url.netloc.lower().removesuffix(default_port)}"
                return cls(origin, url.hostname, url.path.rstrip("/"))
        raise InputError("SENSIFT_PUBLIC_URL must be a whole address, such as https://example.org/sensift.")

    def check_host(self, request: Request) -> None:
        """Prevent DNS rebinding: `Host` must be an IP address, or one of this server's names."""
        host = _parse_hostname(request.headers.get("host", ""))
        if not (
            host
            and (_parse_ip_address(host) or host in ("localhost", self.host, socket.gethostname().lower()))
        ):
            raise HTTPException(403, "Sensift does not answer to this host name. See SENSIFT_PUBLIC_URL.")

    def check_origin(self, request: Request) -> None:
        """Reject cross-site requests other than navigation. Scripts send none of these headers."""
        headers = request.headers
        is_cross_site = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if (origin := headers.get("origin")) is not None:
            is_cross_site |= origin != self.origin and origin.partition("://")[2] != headers.get("host")
        if is_cross_site and not (
            request.method in SAFE_METHODS and headers.get("sec-fetch-dest") == "document"
        ):
            raise HTTPException(403, "Refused: the request came from another site. See SENSIFT_PUBLIC_URL.")

    def check_loopback(self, request: Request) -> None:
        """Reject any request that is not direct and on the loopback interface. Applies without accounts."""
        headers = request.headers
        interface, _ = request.scope.get("server") or ("", 0)
        is_proxied = any(name.startswith(PROXY_HEADERS) for name in headers)
        # By default nginx adds no proxy header, but it uses HTTP/1.0 with `Connection: close`.
        is_proxied |= request.scope["http_version"] == "1.0" and headers.get("connection") == "close"
        if (
            self.origin
            or is_proxied
            or not (is_loopback(interface) and is_loopback(_parse_hostname(headers["host"])))
        ):
            raise HTTPException(403, ACCOUNTS_REQUIRED_MESSAGE)
