"""Error pages keep the form's values, omit command-line hints and link to the previous page."""

import re

import pytest
import tiny_corpus
from lxml import html

from sensift.cli import main
from sensift.errors import InputError
from sensift.store.jobs import list_jobs
from sensift.store.versions import publish_corpus

COMMAND_LINE_ADVICE = re.compile(r"--[a-z]|`sensift|sensift (import|demo)")


def test_only_the_command_line_names_an_option(
    client, store, write_lines, sample_rows, run_queued, monkeypatch
):
    paths = [write_lines("a.fr", sample_rows["fr"]), write_lines("a.en", sample_rows["en"][:100])]
    preview = client.post("/import", files=[("files", (path.name, path.read_bytes())) for path in paths])
    client.post(preview.url.path, data={"name": "a", "source": "fr"})
    with pytest.raises(InputError):
        run_queued()
    [job] = list_jobs(store)
    job_page = client.get(f"/jobs/{job.id}").text
    assert "whole documents" in job_page
    assert f"/import/jobs/{job.id}/again" in job_page
    for text in (job_page, client.get("/").text, client.get("/corpora/missing").text):
        assert not COMMAND_LINE_ADVICE.search(text)

    monkeypatch.setattr("sys.argv", ["sensift", "import", "a", *map(str, paths), "--source", "fr"])
    monkeypatch.setattr("gc.set_threshold", lambda threshold: None)
    with pytest.raises(SystemExit, match=r"whole documents\. Add --unaligned\."):
        main()


def test_refused_or_expired_upload_returns_to_the_upload_form(client):
    duplicate = client.post("/import", files=[("files", ("a.fr", b"a"))] * 2)
    expired = client.post(f"/import/files/{'0' * 32}", data={"name": "a", "source": "fr"})
    assert (duplicate.status_code, expired.status_code) == (400, 404)
    assert "Drop your files here" in duplicate.text
    assert "Drop your files here" in expired.text


def test_bad_search_results_return_to_their_form(client, store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    values = {"k": "3", "corpus": "tiny", "language": "en"}
    response = client.post("/snippets", data=values, files={"file": ("mine.csv", "id,query\n1,a\n")})
    assert response.status_code == 400
    document = html.fromstring(response.text)
    assert "mine.csv" in document.xpath("string(//main//*[@role='alert'])")
    assert dict(document.xpath("//main//form")[0].form_values()) == values


@pytest.mark.parametrize(
    ("referer", "expected_links"),
    [("http://127.0.0.1/jobs?page=2", ["/jobs?page=2"]), ("http://example.org/jobs", []), ("", [])],
)
def test_error_page_links_to_the_previous_page_of_this_site(client, referer, expected_links):
    response = client.get("/jobs/missing", headers={"Referer": referer})
    assert html.fromstring(response.text).xpath("//a[.='Go back']/@href") == expected_links
