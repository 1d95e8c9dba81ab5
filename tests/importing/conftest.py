import io
import json
import os
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest

import sensift
from sensift.core.progress import ignore_progress
from sensift.importing.options import ImportOptions
from sensift.importing.report import ImportReport
from sensift.importing.stages import detect_columns, join_tables, list_files, read_tables
from sensift.jobs.liveness import HOSTNAME
from sensift.jobs.runner import execute_job, find_next_job
from sensift.store.jobs import update_job


@pytest.fixture(autouse=True)
def isolate_directories(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("SENSIFT_OPUS_URL", "off")


@pytest.fixture
def run_queued(store, monkeypatch):
    """Disable background workers, and return a function that runs the next queued job in this process."""
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    return lambda: execute_job(
        store, update_job(store, find_next_job(store), state="running", host=HOSTNAME, process=os.getpid())
    )


@pytest.fixture
def write_lines(tmp_path):
    def write(name, lines):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def sample_rows():
    """The first rows of the bundled sample that have every language."""
    directory = Path(sensift.__file__).parent / "sample"
    tags = ("fr", "en", "de")
    columns = [(directory / f"sample.{tag}").read_text(encoding="utf-8").splitlines() for tag in tags]
    rows = [row for row in zip(*columns, strict=True) if all(row)][:240]
    return {tag: [row[index] for row in rows] for index, tag in enumerate(tags)}


@pytest.fixture
def combine_files():
    """Return a function that runs the stages up to the join, and returns the table and the report."""

    def run_stages(paths, source, **options):
        report = ImportReport()
        import_options = ImportOptions(**options)
        with list_files(paths, import_options) as listing:
            detection = detect_columns(listing, import_options)
            tables = read_tables(detection, source, import_options, report, ignore_progress)
        return join_tables(tables, source, import_options, report, ignore_progress), report

    return run_stages


class OpusRequestHandler(BaseHTTPRequestHandler):
    """Mock of the OPUS API. Each request consumes one item of `server.faults`."""

    def do_GET(self):
        url = urlsplit(self.path)
        server = self.server
        fault = server.faults.pop(0) if server.faults else None
        status = 200
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        if url.path == "/opusapi/":
            query = dict(parse_qsl(url.query))
            if "languages" in query:
                reply = {"languages": self.list_codes(query.get("source"))}
            else:
                reply = {"corpora": self.list_records(*sorted([query["source"], query["target"]]))}
            body = json.dumps(reply).encode()
        else:
            server.starts.append(start)
            start *= fault != "no ranges"
            status = 206 if start else 200
            body = server.zips[url.path[1:]][start:]
        status, body = {"500": (500, b""), "html": (200, b"<html>Busy</html>")}.get(fault, (status, body))
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if fault == "cut" else body)

    def list_codes(self, source):
        pairs = [pair.split("-") for pair in self.server.zips]
        return sorted({code for pair in pairs if source in (None, *pair) for code in pair} - {source})

    def list_records(self, source, target):
        if (pair := f"{source}-{target}") not in self.server.zips:
            return []
        url = f"http://127.0.0.1:{self.server.server_port}/{pair}"
        record = {"source": source, "target": target, "url": url, "preprocessing": "moses", "latest": "True"}
        if pair in self.server.row_counts:
            return [
                record | {"corpus": corpus, "version": "v1", "size": 20, "alignment_pairs": row_count}
                for corpus, row_count in self.server.row_counts[pair].items()
            ]
        return [record | {"corpus": "Books", "version": "v1", "size": 900, "alignment_pairs": ""}] * (
            source == "en"
        ) + [record | {"corpus": "Europarl", "version": "v8", "size": 20, "alignment_pairs": 200}]

    def log_message(self, *arguments):
        pass


@pytest.fixture
def opus_server(isolate_directories, sample_rows, monkeypatch):
    """Europarl has French with English and with German, each lacking some rows of the other."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), OpusRequestHandler)
    server.faults = []
    server.starts = []
    server.zips = {}
    server.row_counts = {}  # by pair and corpus, for other corpora than Europarl and Books
    for pair, rows in (("en-fr", range(200)), ("de-fr", range(40, 240))):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("README", "A corpus.")
            for tag in pair.split("-"):
                archive.writestr(
                    f"Europarl.{pair}.{tag}", "".join(f"{sample_rows[tag][row]}\n" for row in rows)
                )
            ids = (f"xx/ep-00-01-17.xml.gz\tyy/ep-00-01-17.xml.gz\t{row}\t{row}\n" for row in rows)
            archive.writestr(f"Europarl.{pair}.ids", "".join(ids))
        server.zips[pair] = content.getvalue()
    monkeypatch.setenv("SENSIFT_OPUS_URL", f"http://127.0.0.1:{server.server_port}/opusapi/")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("sensift.importing.opus.RETRY_DELAYS_SECONDS", (0, 0))
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
