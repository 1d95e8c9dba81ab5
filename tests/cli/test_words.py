"""`corpora`, `analyse`, `flag` and `remove`, as a script calls them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import tiny_corpus
from typer.testing import CliRunner

from sensift import __version__
from sensift.cli import app
from sensift.errors import ConflictError, InputError, NotFoundError
from sensift.store.versions import publish_corpus


@pytest.fixture(autouse=True)
def corpus(store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])


def run_command(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def run_json_command(*arguments):
    return [json.loads(line) for line in run_command(*arguments, "--json").stdout.splitlines()]


def test_corpora_lists_row_counts():
    [record] = run_json_command("corpora")
    assert record.items() >= {"name": "tiny", "source": "fr", "rows": 10}.items()
    assert record["languages"] == {"fr": 10, "en": 10, "de": 9}
    assert "tiny" in run_command("corpora").stdout


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_analyse_prints_every_use(preset):
    uses = run_json_command("analyse", "tiny", "Paie|débat", "--preset", preset, "-k", "2", "-m", "3")
    assert [use["lemma"] for use in uses].count("payer") == 8 and len(uses) == 10
    assert {use["query"] for use in uses} == {"Paie|débat"}
    assert all(use["text"][use["start"] : use["end"]] == use["form"] for use in uses)
    assert sorted(use["reading_rank"] for use in uses) == list(range(1, 11))
    assert {use["supercluster"] for use in uses} == {1, 2}
    assert (
        uses[0].items() >= {"row": 1, "token": 2, "translations": {"en": ["pays"], "de": ["zahlt"]}}.items()
    )


def test_analyse_continues_after_query_without_uses():
    result = run_command("analyse", "tiny", "zzz", "loyer", "--json")
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1)
    assert "“zzz” has no uses in tiny" in result.stderr
    assert run_command("analyse", "tiny", "zzz").exit_code == 1
    assert "payer: 8 uses" in run_command("analyse", "tiny", "payer").stdout


def test_flag_is_visible_in_the_api(client):
    run_command("flag", "tiny", "paie", "--row", "4", "--token", "3", "--as", "novel", "--note", "causative")
    run_command("flag", "tiny", "payer", "--row", "4", "--token", "3", "--as", "tag:legal")
    [use] = client.get("/api/corpora/tiny/words/payer/uses?only=annotated").json()["uses"]
    assert (use["row"], use["flags"], use["note"]) == (4, ["novel", "legal"], "causative")
    with pytest.raises(NotFoundError, match="one at token 1 and 5"):
        run_command("flag", "tiny", "payer", "--row", "5", "--token", "2", "--as", "rare")
    with pytest.raises(InputError, match="no flag “novle”"):
        run_command("flag", "tiny", "payer", "--row", "4", "--token", "3", "--as", "novle")


def test_remove_annotated_corpus_requires_yes():
    run_command("flag", "tiny", "payer", "--row", "1", "--token", "2", "--as", "rare")
    with pytest.raises(ConflictError, match="--yes"):
        run_command("remove", "tiny")
    assert run_json_command("corpora")
    run_command("remove", "tiny", "--yes")
    assert run_json_command("corpora") == []


def test_error_prints_one_line_and_exits_with_1():
    result = subprocess.run(
        [sys.executable, "-m", "sensift", "remove", "other"], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "sensift: There is no corpus named other. The store has: tiny.\n"


def test_invalid_option_is_reported_once_for_all_queries():
    result = run_command("analyse", "tiny", "payer", "loyer", "--languages", "zz")
    assert (result.exit_code, result.stderr.count("“zz”")) == (1, 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device and its raw arguments")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["analyse", "tiny", *["payer"] * 9, "--json"], "No space left"), (["remove", b"\xff"], "")],
)
def test_full_disk_or_undecodable_argument_prints_one_line(arguments, cause):
    with Path("/dev/full").open("wb") as full_device:
        command = [sys.executable, "-m", "sensift", *arguments]
        result = subprocess.run(command, stdout=full_device, stderr=subprocess.PIPE, text=True)
    [message] = result.stderr.splitlines()
    assert result.returncode and message.startswith("sensift: ") and cause in message


@pytest.mark.parametrize("threads", ["0", "two", "-1"])
def test_invalid_thread_limit_is_rejected(threads, monkeypatch):
    monkeypatch.setenv("SENSIFT_THREADS", threads)
    with pytest.raises(InputError, match="SENSIFT_THREADS"):
        run_command("corpora")


def test_new_store_creates_parent_directories(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSIFT_DATABASE_URL", f"sqlite:///{tmp_path}/new/directory/store.db")
    assert run_json_command("corpora") == []
    assert (tmp_path / "new" / "directory" / "store.db").is_file()


def test_version_option():
    assert run_command("--version").stdout == f"sensift {__version__}\n"


def test_command_leaves_no_wal_file(store, tmp_path):
    store.close()
    command = [sys.executable, "-m", "sensift", "remove", "tiny"]
    subprocess.run(command, check=True, capture_output=True)
    assert [path.name for path in tmp_path.glob("store.db*")] == ["store.db"]


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "sensift", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported_modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported_modules
    assert imported_modules.isdisjoint({"numba", "numpy", "sqlalchemy", "fastapi"})
