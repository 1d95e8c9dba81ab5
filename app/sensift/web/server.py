"""Running the web application."""

import errno
import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

import uvicorn

from sensift.accounts.users import ACCOUNTS_REQUIRED_MESSAGE
from sensift.errors import AccessError, InputError, SensiftError
from sensift.jobs.runner import should_run_jobs_locally
from sensift.jobs.supervisor import POLL_INTERVAL_SECONDS, supervise_jobs
from sensift.store.accounts import has_accounts
from sensift.store.corpora import list_corpora
from sensift.store.database import Store
from sensift.web.app import create_app
from sensift.web.middleware.request_origin import SiteConfig, is_loopback
from sensift.web.rendering import templates
from sensift.web.warmup import warm_caches
from sensift.words.word_classes import start_missing_classes_jobs


@contextmanager
def _translate_socket_errors(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another Sensift. Choose another with --port."
            ) from error
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Check --host and --port."
        ) from error


def _warm_new_versions(store: Store, warm_versions: set[int]) -> set[int]:
    """Warm the caches if a corpus version is not in `warm_versions`. Return the versions now warm."""
    with suppress(SensiftError):  # a persistent error is reported by the next request
        current_versions = {corpus.version for corpus in list_corpora(store)}
        if current_versions - warm_versions:
            warm_versions = current_versions
            warm_caches(store)
            start_missing_classes_jobs(store)
    return warm_versions


def _watch_versions(store: Store, warm_versions: set[int], stop_event: Event) -> None:
    while not stop_event.wait(POLL_INTERVAL_SECONDS):
        warm_versions = _warm_new_versions(store, warm_versions)


def _format_url_host(host: str) -> str:
    if host in ("0.0.0.0", ""):
        return "127.0.0.1"
    return f"[{host}]" if ":" in host else host


def run_server(
    store: Store, host: str, port: int, prepare: Callable[[], None], ready: Callable[[str, str | None], None]
) -> None:
    """Serve until interrupted.

    `prepare` runs once the port is bound. `ready` gets the URL and the owner token (None with accounts).
    """
    site = SiteConfig.from_environment()
    uses_accounts = has_accounts(store)
    if not uses_accounts and (site.origin or not is_loopback(host)):
        raise AccessError(ACCOUNTS_REQUIRED_MESSAGE)
    # With IPPROTO_TCP, asyncio disables Nagle's algorithm, which would add 40 ms to each response.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        with _translate_socket_errors(host, port):
            if os.name == "posix":  # on Windows, the option would let two servers share the port
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind((host, port))
        prepare()
        warm_versions = _warm_new_versions(store, set())
        app = create_app(store)
        app.openapi()  # this and the templates would otherwise be built during the first request
        for template in templates.list_templates():
            templates.get_template(template)
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # it would log query strings
            server_header=False,
            ws="none",
            timeout_keep_alive=75,  # longer than that of common proxies
            timeout_graceful_shutdown=5,
        )
        with _translate_socket_errors(host, port):
            listener.listen()
        logging.getLogger("sensift.requests").setLevel(logging.INFO if uses_accounts else logging.WARNING)
        stop_event = Event()
        Thread(
            target=supervise_jobs, args=(store, stop_event, should_run_jobs_locally()), daemon=True
        ).start()
        Thread(target=_watch_versions, args=(store, warm_versions, stop_event), daemon=True).start()
        origin = site.origin or f"http://{_format_url_host(host)}:{listener.getsockname()[1]}"
        ready(f"{origin}{site.prefix}/", None if uses_accounts else app.state.owner_authenticator.token)
        try:
            uvicorn.Server(config).run([listener])
        finally:
            stop_event.set()
