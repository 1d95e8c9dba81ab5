"""Authentication without accounts: the operating-system user who started the server, or the owner token."""

import ipaddress
import os
from collections import deque
from contextlib import suppress
from secrets import compare_digest, token_urlsafe

import psutil
from starlette.requests import Request

type Endpoint = tuple[str, int]  # IP address and port

MAX_CACHED_CONNECTIONS = 64


class OwnerAuthenticator:
    def __init__(self) -> None:
        self.token = token_urlsafe(32)
        self._owner = _get_process_owner(psutil.Process())
        self._last_client_pid = os.getpid()  # searched first
        self._owner_clients: deque[Endpoint] = deque(maxlen=MAX_CACHED_CONNECTIONS)

    def matches_token(self, candidate: str) -> bool:
        return compare_digest(candidate.encode(errors="replace"), self.token.encode())

    def is_owner_request(self, request: Request) -> bool:
        """Return whether the request comes from a process of the owner; False if that cannot be determined.

        Reject proxied requests first: uvicorn overwrites `request.client` with `X-Forwarded-For`.
        """
        if (client := request.scope.get("client")) is None:
            return False
        try:
            ipaddress.ip_address(client[0])
        except ValueError:  # an in-process ASGI call, which has no socket
            return True
        # A search takes about 10 ms, so cache it per connection, for which uvicorn creates one `client`
        # tuple. Compare by identity: another user's later connection can have an equal address and port.
        if any(client is cached for cached in self._owner_clients.copy()):
            return True
        is_owner = self._find_connection(client, request.scope["server"])
        if is_owner:
            self._owner_clients.append(client)
        return is_owner

    def _find_connection(self, client: Endpoint, server: Endpoint) -> bool:
        endpoints = (_normalize_endpoint(client), _normalize_endpoint(server))
        if self._has_connection(self._last_client_pid, endpoints):
            return True
        for pid in reversed(psutil.pids()):  # a new client usually has a high PID
            if self._has_connection(pid, endpoints):
                self._last_client_pid = pid
                return True
        return False

    def _has_connection(self, pid: int, endpoints: tuple[Endpoint, Endpoint]) -> bool:
        """Return whether `pid` belongs to the owner and has a TCP socket with `endpoints` (local, remote)."""
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            return _get_process_owner(process) == self._owner and any(
                (_normalize_endpoint(connection.laddr), _normalize_endpoint(connection.raddr)) == endpoints
                for connection in process.net_connections("tcp")
                if connection.raddr
            )
        return False


def _get_process_owner(process: psutil.Process) -> int | str:
    owner: int | str = process.username() if psutil.WINDOWS else process.uids().real
    return owner


def _normalize_endpoint(endpoint: Endpoint) -> Endpoint:
    """Convert an IPv4-mapped address, as a dual-stack socket reports it, to IPv4."""
    host, port = endpoint
    return host.removeprefix("::ffff:"), port
