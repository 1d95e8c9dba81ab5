import json
import time
from zipfile import ZipFile

import pytest
import tiny_corpus
from live_server import find_accessibility_violations
from typer.testing import CliRunner

from sensift.cli import app
from sensift.errors import InputError
from sensift.export.factored import escape_factor, write_factored_corpus
from sensift.importing.imports import import_corpus
from sensift.store.corpora import open_corpus
from sensift.store.jobs import list_jobs
from sensift.store.versions import publish_corpus
from sensift.words.word_classes import (
    get_or_compute_classes,
    load_classes,
    make_class_request,
    start_missing_classes_jobs,
)

PAYER = "/corpora/sample/words/payer"


def run_classes_command(*arguments):
    return CliRunner().invoke(app, ["classes", *arguments], catch_exceptions=False)


def publish_tiny_corpus(store, rows=tiny_corpus.PAYER_ROWS):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(rows), ["fr"], {}, True)
    return open_corpus(store, "tiny")


@pytest.mark.parametrize("method", ["brown", "unsupos"])
def test_the_command_prints_each_word_once_and_computes_once(any_store, method):
    publish_tiny_corpus(any_store)
    arguments = "tiny", "--language", "en", "--method", method, "-c", "5"
    records = [json.loads(line) for line in run_classes_command(*arguments, "--json").stdout.splitlines()]
    counts = {record["word"]: record["count"] for record in records}
    assert (len(counts), counts["the"], counts["pay"]) == (len(records), 6, 3)
    assert len({record["class"] for record in records}) == 5
    lines = run_classes_command(*arguments, "--paths").stdout.splitlines()
    assert lines == [f"{r['class']}\t{r['word']}\t{r['count']}" for r in records]
    assert len(run_classes_command(*arguments).stdout.splitlines()) == 5
    assert len(list_jobs(any_store)) == 1


def test_too_many_classes_and_an_empty_language(store):
    publish_tiny_corpus(store, [("un deux trois", "one@0", "")])
    assert "3 distinct words gave 3 classes, not 320" in run_classes_command("tiny", "-c", "320").stderr
    with pytest.raises(InputError, match="no German text"):
        run_classes_command("tiny", "--language", "de")
    with pytest.raises(InputError, match="from 1 to 3200"):
        run_classes_command("tiny", "-c", "0")


def test_a_new_import_drops_the_classes(store):
    assert "payer" in get_or_compute_classes(make_class_request(publish_tiny_corpus(store))).forms
    assert load_classes(make_class_request(publish_tiny_corpus(store, tiny_corpus.PAYER_ROWS[:2]))) is None


def test_the_api_has_the_classes_once_a_server_has_started(sample_store, client):
    assert client.get(f"/api{PAYER}/class").status_code == 404
    start_missing_classes_jobs(sample_store)
    start_missing_classes_jobs(sample_store)
    deadline = time.time() + 120
    while list_jobs(sample_store)[0].is_active and time.time() < deadline:
        time.sleep(0.1)
    assert [job.state for job in list_jobs(sample_store)] == ["done"]
    records = client.get("/api/corpora/sample/classes", params={"limit": 9999}).json()["words"]
    path_by_word = {record["word"]: record["class"] for record in records}
    class_members = client.get(f"/api{PAYER}/class").json()
    assert len(class_members) == 3
    for member_list in class_members:
        assert member_list["form"].startswith(("pay", "pai"))
        assert {path_by_word[word] for word in member_list["words"]} == {path_by_word[member_list["form"]]}


def test_the_page_finds_the_words_of_its_class(sample_store, page):
    page.goto(PAYER)
    page.locator(".groups > :last-child").scroll_into_view_if_needed()
    page.get_by_role("button", name="Find the words of its class").click()
    link = page.get_by_role("region", name="Words of its class").get_by_role("link").first
    link.wait_for()
    assert find_accessibility_violations(page) == []
    with page.expect_navigation() as navigation:
        link.click()
    assert navigation.value.ok


def test_escape_factor():
    assert escape_factor("""a&b|<c>'"[d] e""") == "a&amp;b&#124;&lt;c&gt;&apos;&quot;&#91;d&#93;_e"


@pytest.mark.parametrize("method", ["brown", "unsupos"])
def test_a_factored_corpus(store, tmp_path, method):
    rows = {"fr": "Il paie au bar\nSeul\nL'eau | coule\n", "en": "He pays at the bar\n\nWater | flows\n"}
    for language in ("fr", "en"):
        (tmp_path / f"c.{language}").write_text(rows[language], encoding="utf-8")
    import_corpus(store, "c", [tmp_path / "c.fr", tmp_path / "c.en"], "fr")
    corpus = open_corpus(store, "c")
    paths = write_factored_corpus(corpus, tmp_path / "out", method=method)
    assert [path.name for path in paths] == ["out.fr", "out.en", "out.align"]
    french, english, links = (path.read_text(encoding="utf-8").splitlines() for path in paths)
    factors = [[token.split("|") for token in line.split()] for line in french]
    assert [form for form, _, _ in factors[1]] == ["L&apos;", "eau", "&#124;", "coule"]
    assert factors[0][2][:2] == ["au", "à+le"]
    path_by_word = {
        r["word"]: r["class"]
        for r in get_or_compute_classes(make_class_request(corpus, "fr", method)).iter_records()
    }
    assert [path for _, _, path in factors[0]] == [path_by_word[word] for word in ("il", "paie", "au", "bar")]
    assert len(english) == len(links) == 2
    assert "3-4" in links[0].split()  # bar is the fifth French token, but the fourth word


def test_factored_archive_and_missing_directory(store, tmp_path):
    corpus = publish_tiny_corpus(store)
    with ZipFile(*write_factored_corpus(corpus, tmp_path / "out.zip", target="de")) as archive:
        assert archive.namelist() == ["out.fr", "out.de", "out.align"]
        assert archive.read("out.align").decode().splitlines()[3] == "0-0 1-1 2-1 4-2"
    with pytest.raises(InputError, match="Cannot write"):
        write_factored_corpus(corpus, tmp_path / "nowhere" / "out")
