import mimetypes
import os

import pytest
from live_server import find_accessibility_violations
from lxml import html
from markupsafe import escape
from playwright.sync_api import expect

from sensift.importing import uploads
from sensift.importing.imports import import_corpus
from sensift.store.corpora import list_corpora, open_corpus
from sensift.store.jobs import list_jobs

JOB_TIMEOUT_MS = 120_000  # a fresh install compiles its kernels first


def upload_files(client, files):
    return client.post("/api/uploads", files=[("files", file) for file in files.items()])


def test_upload_preview_retry_and_report(page, store, write_lines, sample_rows):
    table = [
        "fr\taaf\tTitle",
        *(f"{fr}\t{en}\tEssais" for fr, en in zip(sample_rows["fr"], sample_rows["en"], strict=True)),
    ]
    page.goto("/import")
    assert find_accessibility_violations(page) == []
    page.get_by_label("Drop your files here").set_input_files(
        [write_lines("essais.tsv", table), write_lines("l’été & co.txt", [" ".join(sample_rows["de"])])]
    )
    expect(page.get_by_role("cell", name=sample_rows["fr"][0])).to_be_visible()
    expect(page.get_by_label("l’été & co.txt is")).to_have_value("de")
    expect(page.get_by_label("Title is")).to_have_value("document")
    assert find_accessibility_violations(page) == []
    page.get_by_label("aaf is").select_option("en")
    page.get_by_label("Name of the corpus").fill("essais")
    page.get_by_label("Language of the headwords").select_option("fr")
    page.get_by_role("button", name="Import").click()

    expect(page.get_by_text("numbers of lines differ")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    page.get_by_role("link", name="try again").click()
    expect(page.get_by_label("aaf is")).to_have_value("en")
    page.get_by_label("whole documents").check()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", name="essais: 240 rows in 3 languages")).to_be_visible(
        timeout=JOB_TIMEOUT_MS
    )
    assert find_accessibility_violations(page) == []
    assert open_corpus(store, "essais").get_facet("document").names == ["Essais"]


def test_dropped_directory_is_uploaded(page, write_lines, sample_rows, tmp_path):
    write_lines("French/one.txt", sample_rows["fr"])
    write_lines("German/one.txt", sample_rows["de"])
    page.goto("/import")
    box = page.locator(".drop").bounding_box()
    data = {"items": [], "files": [str(tmp_path / "files")], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for event_type in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent",
            {"type": event_type, "x": box["x"] + 50, "y": box["y"] + 50, "data": data},
        )
    expect(page.get_by_label("files/German/one.txt is")).to_have_value("de")
    expect(page.get_by_label("files/French/one.txt is")).to_have_value("fr")


def test_preview_takes_header_row_and_typed_codes(client, store, run_queued):
    table = "Our texts,Second draft\nLeft hand side,Right hand side\nEr zahlt bar.,Ad ixelles tura.\n"
    url = client.post("/import", files={"files": ("a.csv", table)}).url.path

    def submit_form(values):
        response = client.post(url, data={"name": "a", "header_row": "2", "source_code": "xx"} | values)
        document = html.fromstring(response.text)
        return document.xpath("string(//main//*[@role='alert'])"), document

    _, document = submit_form({"role:a.csv:column 1": "de"})
    assert document.xpath("//th/bdi/text()") == ["Left hand side", "Right hand side"]
    left = "code:a.csv:Left hand side"
    right = "code:a.csv:Right hand side"
    error, document = submit_form({left: "gsw", right: "kabb"})
    assert "“kabb” is not a known language" in error
    assert document.xpath("//input[@name=$name]/@value", name=right) == ["kabb"]
    assert "are both Swiss German" in submit_form({left: "gsw", right: "Swiss German"})[0]
    assert "cannot be the header" in submit_form({"header_row": "9"})[0]
    assert list_jobs(store) == []
    submit_form({left: "gsw", right: "xx"})
    run_queued()
    assert open_corpus(store, "a").languages == {"xx": 1, "gsw": 1}
    assert client.get("/corpora/a/words/tura").status_code == 200


def test_script_type_does_not_depend_on_system_settings(request):
    mimetypes.add_type("text/plain", ".js")
    response = request.getfixturevalue("client").get("/static/imports.js")
    assert response.headers["content-type"].startswith("text/javascript")


def test_opus_page_import_and_cancel(page, store, opus_server, run_queued):
    page.goto("/import/opus")
    page.get_by_label("Language of the headwords").select_option("fr")
    page.get_by_role("checkbox", name="English").check()
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("row", name="Europarl")).to_contain_text("20.5 kB")
    assert find_accessibility_violations(page) == []
    page.get_by_role("button", name="Download and import").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    assert list_corpora(store) == []

    page.goto("/import/opus?source=fr&languages=en")
    page.get_by_role("button", name="Download and import").click()
    page.wait_for_url("**/jobs/*")
    run_queued()
    expect(page.get_by_role("heading", name="Europarl: 200 rows in 2 languages")).to_be_visible(
        timeout=JOB_TIMEOUT_MS
    )


def test_api_imports_corpus_and_adds_languages(client, store, sample_rows, opus_server, run_queued):
    preview = upload_files(
        client, {"a.fr": "\n".join(sample_rows["fr"]), "a.txt": "\n".join(sample_rows["en"])}
    ).json()
    assert (preview["name"], preview["languages"]) == ("a", ["fr", "en"])
    upload_url = f"/api/uploads/{preview['upload']}"
    corrected = client.post(f"{upload_url}/preview", json={"a.txt:text": "en-GB"})
    assert corrected.json()["languages"] == ["fr", "en-GB"]
    assert client.post(f"{upload_url}/import", json={"name": "a/b", "source": "fr"}).status_code == 400
    assert client.post(f"{upload_url}/import", json={"name": "a", "source": "fr"}).status_code == 202
    run_queued()
    assert client.delete(upload_url).status_code == 404

    assert client.get("/api/opus?source=fr&languages=de").json()[0]["corpus"] == "Europarl"
    client.post("/api/opus/Europarl/import", json={"name": "a", "add": True, "languages": ["de"]})
    run_queued()
    assert client.get("/api/corpora/a/report").json()["coverage"] == {"fr": 240, "en": 240, "de": 200}
    client.post("/api/corpora/a/headwords", json={"language": "de"})
    run_queued()
    assert open_corpus(store, "a").sources == ["fr", "de"]


def test_report_page_shows_misaligned_range(client, store, write_lines, sample_rows):
    english = sample_rows["en"][:100] + sample_rows["en"][100:130][::-1] + sample_rows["en"][130:]
    report = import_corpus(
        store, "a", [write_lines("a.fr", sample_rows["fr"]), write_lines("a.en", english)], "fr"
    )
    assert escape(english[report.misaligned[0].example - 1]) in client.get("/corpora/a/report").text
    assert "Add languages to a" in client.get("/import?corpus=a").text


def test_client_cannot_supply_file_paths(client, write_lines, tmp_path, run_queued):
    secret = write_lines("secret.fr", ["Secret"])
    preview = upload_files(
        client, {"../../up.fr": "Oui", f"{tmp_path}/out.en": "Yes", "..\\con.de": "Ja"}
    ).json()
    upload_directory = uploads.get_upload_directory(preview["upload"])
    assert len([path for path in upload_directory.rglob("*") if path.is_file()]) == 3
    assert not (tmp_path / "out.en").exists()

    paths = {"paths": [str(secret)], "links": [str(secret)], "root": "/", "upload": ".."}
    client.post(f"/api/uploads/{preview['upload']}/import", json={"name": "a", "source": "fr"} | paths)
    [job] = list_jobs(client.app.state.store)
    assert job.arguments.keys() & paths.keys() == {"upload"}
    assert job.arguments["upload"] == preview["upload"]
    assert client.post("/api/uploads/%2E%2E/preview", json={}).status_code == 404


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([("a.fr", b"")], "a.fr is empty"),
        ([("a.pdf", b"%PDF")], "no format"),
        ([("a.fr", b"a")] * 2, "Two files"),
    ],
)
def test_invalid_uploads_show_error(client, files, message):
    response = client.post("/import", files=[("files", file) for file in files])
    assert response.status_code == 400
    assert message in response.text


def test_expired_uploads_are_deleted(client):
    upload_directory = uploads.get_upload_directory(upload_files(client, {"a.fr": "Oui"}).json()["upload"])
    os.utime(upload_directory, (0, 0))
    upload_files(client, {"a.fr": "Oui"})
    assert not upload_directory.exists()
