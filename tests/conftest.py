import io
import json
import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
import tiny_corpus
from fastapi.testclient import TestClient
from hypothesis import settings
from live_server import run_live_server
from postgres import PostgresServer, find_postgres_bin_directory
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from sensift.accounts import users
from sensift.accounts.credentials import create_api_token
from sensift.cli import main
from sensift.core import resources
from sensift.export.contents import collect_export_contents
from sensift.export.formats import write_export
from sensift.importing.imports import import_corpus
from sensift.store.corpora import open_corpus
from sensift.store.database import open_store
from sensift.store.versions import publish_corpus
from sensift.web.app import create_app
from sensift.words.language_resources import get_language_resources
from sensift.words.options import Options

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")
# A shell's background job ignores SIGINT, and the subprocesses that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

DISABLED_CHROMIUM_FEATURES = (
    # Headless Chromium still renders these for every context, which takes more CPU time than a page.
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    # Playwright's defaults, since Chromium reads only the last `--disable-features`.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
)


def skip_or_fail(reason):
    """Skip on a developer's machine, but never where `.ci/run` has installed everything."""
    (pytest.fail if os.environ.get("SENSIFT_TEST_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared_directory():
    directory = Path(__file__).parents[2] / "shared"
    if not directory.is_dir():
        pytest.skip("the real corpora and gold data are not in ../shared")
    return directory


@pytest.fixture(autouse=True)
def database_url(tmp_path, monkeypatch):
    """Commands run by a test never touch the developer's own store, nor OPUS or spaCy's releases."""
    monkeypatch.setenv("SENSIFT_OPUS_URL", "off")
    monkeypatch.setenv("SENSIFT_SPACY_MODELS_URL", "off")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    url = f"sqlite:///{tmp_path / 'store.db'}"
    monkeypatch.setenv("SENSIFT_DATABASE_URL", url)
    return url


@pytest.fixture(scope="session")
def postgres():
    bin_directory = find_postgres_bin_directory()
    if not bin_directory:
        skip_or_fail("Postgres is not installed: initdb was not found")
    server = PostgresServer(bin_directory)
    yield server
    server.close()


@pytest.fixture(scope="session")
def empty_store_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.db"
    open_store(f"sqlite:///{path}").close()
    return path


@pytest.fixture
def store(database_url, empty_store_path):
    """An empty SQLite store. Copying a migrated file is faster than migrating one for each test."""
    path = Path(database_url.removeprefix("sqlite:///"))
    if not path.exists():
        shutil.copy(empty_store_path, path)
    store = open_store(database_url)
    yield store
    store.close()


@pytest.fixture(params=["sqlite", "postgres"])
def any_store(request, database_url, monkeypatch):
    url = database_url if request.param == "sqlite" else request.getfixturevalue("postgres").create_database()
    monkeypatch.setenv("SENSIFT_DATABASE_URL", url)
    store = open_store(url)
    yield store
    store.close()


@pytest.fixture(scope="session")
def sample_store_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.db"
    store = open_store(f"sqlite:///{path}")
    import_corpus(store, "sample", sorted((resources.PACKAGE_DIRECTORY / "sample").glob("sample.*")), "fr")
    get_language_resources(open_corpus(store, "sample"), "fr")  # stores the lemma embeddings for every copy
    store.close()
    return path


@pytest.fixture
def sample_store(sample_store_path, store):
    """The test's `store`, holding the bundled sample under the name `sample`."""
    with (
        closing(sqlite3.connect(sample_store_path)) as source,
        closing(sqlite3.connect(store.url.database)) as destination,
    ):
        source.backup(destination)
    return store


@pytest.fixture
def client(store):
    with TestClient(create_app(store), base_url="http://127.0.0.1") as client:
        yield client


@pytest.fixture
def server_url(store):
    """The URL of a live server of the test's `store`."""
    with run_live_server(store) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        skip_or_fail("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        arguments = [f"--disable-features={','.join(DISABLED_CHROMIUM_FEATURES)}"]
        yield playwright.chromium.launch(executable_path=program, args=arguments)


@pytest.fixture
def page(browser, server_url):
    """A 1280x720 page on `server_url`. A script error or a CSP violation fails the test."""
    context = browser.new_context(base_url=server_url, viewport={"width": 1280, "height": 720})
    context.set_default_timeout(60_000)  # the first page may wait for numba to compile
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on(
        "console", lambda message: "Content Security Policy" in message.text and errors.append(message.text)
    )
    yield context.new_page()
    context.close()
    assert errors == []


@pytest.fixture(autouse=True)
def isolate_environment(monkeypatch):
    """Let subprocesses import the test helpers, and unset the developer's own settings."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    for setting in ("SENSIFT_PUBLIC_URL", "SENSIFT_JOBS", "SENSIFT_DASK_ADDRESS"):
        monkeypatch.delenv(setting, raising=False)


@pytest.fixture
def fast_password_hashing(monkeypatch):
    """Use the minimum Argon2 cost, for tests that hash many passwords."""
    monkeypatch.setattr(users, "_argon2", PasswordHash([Argon2Hasher(1, 8, 1)]))
    users._get_dummy_hash.cache_clear()
    yield
    users._get_dummy_hash.cache_clear()


@pytest.fixture
def payer_url(store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    return "/corpora/tiny/words/payer"


@pytest.fixture
def api_tokens(store, fast_password_hashing):
    """API tokens by role. Each account is named after its role, and its password is `role * 2`."""
    names = [users.add_user(store, role, role * 2, role).name for role in reversed(users.ROLES)]
    return {name: create_api_token(store, name, "test") for name in names}


@pytest.fixture
def make_client(store):
    """A factory for clients of one application. A client without `token` is anonymous."""
    get_application = cache(lambda: create_app(store))

    def create_client(token=None, base_url="http://127.0.0.1:8000", **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return TestClient(get_application(), base_url, headers=headers, follow_redirects=False, **options)

    return create_client


@pytest.fixture
def french_model():
    """The directory of spaCy's `fr_core_news_md`."""
    return os.environ.get("SENSIFT_TEST_SPACY_MODEL") or skip_or_fail("SENSIFT_TEST_SPACY_MODEL is not set")


@pytest.fixture
def find_program():
    def find_or_skip(name):
        return shutil.which(name) or skip_or_fail(f"{name} is not installed")

    return find_or_skip


@pytest.fixture
def publish_tiny_corpus():
    """A function that publishes `rows` as the corpus `name`, replacing any of that name, and opens it."""

    def publish_rows(store, rows=tiny_corpus.PAYER_ROWS, languages=("fr", "en", "de"), name="tiny"):
        publish_corpus(store, name, tiny_corpus.make_corpus(rows, languages), [languages[0]], {}, True)
        return open_corpus(store, name)

    return publish_rows


@pytest.fixture
def corpus(store, publish_tiny_corpus):
    return publish_tiny_corpus(store)


@pytest.fixture
def export_bytes():
    def export_to_bytes(corpus, format, query=None):
        file = io.BytesIO()
        write_export(collect_export_contents(corpus, query, Options()), format, file)
        return file.getvalue()

    return export_to_bytes


@pytest.fixture
def run_cli(monkeypatch, capsys):
    """Run `sensift` in-process and return its output lines, parsed with `--json`. Errors raise SystemExit."""

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["sensift", *map(str, arguments)])
        try:
            main()
        except SystemExit as system_exit:
            if system_exit.code:
                raise
        lines = capsys.readouterr().out.splitlines()
        return list(map(json.loads, lines)) if "--json" in arguments else lines

    return run_command
