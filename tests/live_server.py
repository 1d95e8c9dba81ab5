"""A live server in a thread, and an accessibility check for browser tests."""

import socket
from contextlib import contextmanager
from threading import Thread

import uvicorn

from sensift.web.app import create_app


@contextmanager
def run_live_server(store):
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        server = uvicorn.Server(uvicorn.Config(create_app(store), log_config=None, ws="none", lifespan="off"))
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def find_accessibility_violations(page, colours_only=False):
    """Return `(rule id, HTML)` for axe's serious and critical violations, at most three for each rule.

    `colours_only` runs only the colour rules, for a page that is fully checked in the other colour scheme.
    """
    from axe_playwright_python.sync_playwright import Axe

    options = {"resultTypes": ["violations"]}
    if colours_only:
        options["runOnly"] = ["color-contrast", "link-in-text-block"]
    violations = Axe().run(page, options=options).response["violations"]
    return [
        (violation["id"], node["html"][:150])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
