"""Replacing, extending and removing a corpus that has verdicts or active jobs."""

import pytest
from lxml import html
from typer.testing import CliRunner

from sensift.cli import app
from sensift.errors import ConflictError
from sensift.importing.imports import add_languages, add_source, import_corpus
from sensift.review import verdicts
from sensift.review.entry import open_entry
from sensift.store.corpora import list_corpora, open_corpus
from sensift.store.jobs import list_jobs
from sensift.store.review_log import remove_corpus

FLAGGED_ROWS = (10, 99, 100)  # from 0; a limit of 100 rows keeps the first two


@pytest.fixture
def paths(write_lines, sample_rows):
    return {tag: write_lines(f"a.{tag}", lines) for tag, lines in sample_rows.items()}


@pytest.fixture
def corpus(store, paths):
    import_corpus(store, "a", list(paths.values()), "fr")
    corpus = open_corpus(store, "a")
    uses = verdicts.VerdictTarget([(row, [0]) for row in FLAGGED_ROWS])
    verdicts.flag(open_entry(corpus, "fr", "mot"), uses, "rare")
    return corpus


def upload_files(client, *paths):
    files = [("files", (path.name, path.read_bytes())) for path in paths]
    return client.post("/import", files=files).url.path


def submit_form(client, response, **changes):
    """Submit the POST form of a page with the values that it shows, except for `changes`."""
    [form] = html.fromstring(response.text).xpath("//main//form[@method='post']")
    data = {}
    for name, value in form.form_values():
        data.setdefault(name, []).append(value)
    return client.post(form.action or response.url.path, data=data | changes)


def test_replacement_needs_confirmation_of_its_cost(client, store, corpus, paths, run_queued):
    preview = client.get(upload_files(client, paths["fr"], paths["en"]))
    warning = submit_form(client, preview, name="a", source="fr", replace="on")
    assert "Languages that will be dropped: German." in warning.text

    warning = submit_form(client, warning, first="100")  # another cost needs another confirmation
    assert "likely to be detached: 1." in warning.text
    assert list_jobs(store) == []

    submit_form(client, warning)
    run_queued()
    report = client.get("/corpora/a/report").text
    assert "Languages dropped: German." in report
    assert "Judged uses found again: 2 of 3." in report
    expected = {"previous_rows": 240, "dropped_languages": ["de"], "judged_uses": 3, "found_uses": 2}
    assert client.get("/api/corpora/a/report").json()["replacement"] == expected


def test_replacement_without_the_headword_language_reports_detached_uses(client, corpus, paths, run_queued):
    preview = client.get(upload_files(client, paths["en"], paths["de"]))
    warning = submit_form(client, preview, name="a", source="en", replace="on")
    assert "Judged French uses that will be detached: 3." in warning.text
    submit_form(client, warning)
    assert run_queued()["replacement"]["found_uses"] == 0


def test_new_headword_language_keeps_the_previous_one_for_its_verdicts(store, corpus, paths):
    report = import_corpus(store, "a", list(paths.values()), "en", replace=True)
    assert open_corpus(store, "a").sources == ["en", "fr"]
    assert report.replacement.found_uses == 3
    import_corpus(store, "a", list(paths.values()), "de", replace=True)
    assert open_corpus(store, "a").sources == ["de", "fr"]  # English has no entries


def test_command_prints_the_cost_and_the_result(corpus, paths):
    arguments = ["import", "a", str(paths["fr"]), "--source", "fr", "--replace", "--first", "100"]
    output = CliRunner().invoke(app, arguments, catch_exceptions=False).stderr
    assert output.index("likely to be detached: 1.") < output.index("Languages dropped: English, German.")
    assert "found again: 2 of 3." in output


def test_opus_form_keeps_its_values_and_confirms_replacement(client, store, corpus, opus_server, run_queued):
    form = client.get("/import/opus?source=fr&languages=en")
    error_response = submit_form(client, form, offer="Books", name="a", first="50")
    assert error_response.status_code == 400
    assert "--replace" not in error_response.text
    warning = submit_form(client, error_response, replace="on")
    assert "Languages that will be dropped: German." in warning.text
    submit_form(client, warning)
    [job] = list_jobs(store)
    assert (job.arguments["opus"], job.arguments["name"], job.arguments["first"]) == ("Books", "a", 50)

    cancelled = client.post(f"/jobs/{job.id}/cancel")
    [retry_url] = html.fromstring(cancelled.text).xpath("//a[contains(., 'try again')]/@href")
    submit_form(client, client.get(retry_url))
    assert [queued.arguments for queued in list_jobs(store)] == [job.arguments] * 2


def test_adding_a_language_extends_the_report(store, paths):
    import_corpus(store, "a", [paths["fr"], paths["en"]], "fr")
    add_languages(store, "a", [paths["de"]])
    report = open_corpus(store, "a").read_report()
    assert sorted(file["name"] for file in report["files"]) == ["a.de", "a.en", "a.fr"]
    assert report["coverage"] == {"fr": 240, "en": 240, "de": 240}


@pytest.mark.parametrize("operation", ["replace", "add_languages", "add_source"])
def test_corpus_removed_during_an_import_stays_removed(any_store, paths, operation):
    import_corpus(any_store, "a", [paths["fr"], paths["en"]], "fr")

    def remove_while_storing(stage, share):
        if stage == "Storing":
            remove_corpus(any_store, "a", delete_annotations=True)

    with pytest.raises(ConflictError, match="removed or replaced during the import"):
        if operation == "replace":
            import_corpus(any_store, "a", [paths["fr"]], "fr", replace=True, progress=remove_while_storing)
        elif operation == "add_languages":
            add_languages(any_store, "a", [paths["de"]], progress=remove_while_storing)
        else:
            add_source(any_store, "a", "en", progress=remove_while_storing)
    assert list_corpora(any_store) == []


def test_removal_lists_and_cancels_jobs_and_keeps_a_mistyped_name(client, store, corpus, run_queued):
    client.post("/corpora/a/headwords", data={"language": "en"})
    client.post("/corpora/a/scan")
    conflict = client.post("/corpora/a/headwords", data={"language": "de"})
    assert conflict.status_code == 409
    assert html.fromstring(conflict.text).xpath("//main//option[@selected]/@value") == ["de"]
    assert "sensift jobs" not in conflict.text

    form = client.get("/corpora/a/remove")
    assert "2 jobs will be cancelled" in form.text
    error_response = submit_form(client, form, confirmation="b")
    assert html.fromstring(error_response.text).xpath("//input[@name='confirmation']/@value") == ["b"]
    assert [job.state for job in list_jobs(store)] == ["queued"] * 2

    submit_form(client, error_response, confirmation="a")
    assert [job.state for job in list_jobs(store)] == ["cancelled"] * 2
    assert list_corpora(store) == []
