"""No page overflows the viewport horizontally, and an opened cluster is inside it."""

import re
from pathlib import Path

import jinja2
import pytest
from playwright.sync_api import expect

from sensift.accounts import credentials, users
from sensift.core import resources
from sensift.dictionary.attachment import attach_dictionary
from sensift.dictionary.audit.job import load_audit, run_audit
from sensift.discovery.scan import run_scan
from sensift.formats.input_file import InputFile
from sensift.review import senses, verdicts
from sensift.review.entry_settings import set_assignee
from sensift.store import versions
from sensift.store.corpora import open_corpus
from sensift.store.jobs import list_jobs
from sensift.web.middleware.access_control import SESSION_COOKIE
from sensift.words.analysis import analyse_word

PHONE_VIEWPORT = {"width": 390, "height": 720}
VIEWPORTS = [PHONE_VIEWPORT, {"width": 700, "height": 720}, {"width": 1280, "height": 720}]
# Each has the maximum length and no line break opportunity.
CORPUS_NAME = "W" * versions.MAX_CORPUS_NAME_LENGTH
USER_NAME = "M" * users.MAX_USERNAME_LENGTH
COLLEAGUE_NAME = "N" * users.MAX_USERNAME_LENGTH
CORPUS_PATH = f"/corpora/{CORPUS_NAME}"
WORD_PATH = f"{CORPUS_PATH}/words/payer"

# Returns the elements that widen the page, and the menus that cross an edge of the viewport when opened.
FIND_OVERFLOWS = """() => {
  const root = document.documentElement;
  const describe = (element) => element.outerHTML.slice(0, 90);
  const getBox = (element) => element.getBoundingClientRect();
  const isClipped = (element) =>
    element && (getComputedStyle(element).overflowX !== "visible" || isClipped(element.parentElement));
  const overflows = [];
  for (const details of document.querySelectorAll("details:not(.menu)")) details.open = true;
  if (root.scrollWidth > root.clientWidth) {
    const elements = [...document.querySelectorAll("body *")]
      .filter((node) => getBox(node).right > root.clientWidth && !isClipped(node.parentElement));
    overflows.push(`scrollWidth ${root.scrollWidth}`, ...elements.slice(0, 3).map(describe));
  }
  for (const menu of [...document.querySelectorAll("details.menu:not(table *)")].slice(0, 6)) {
    menu.open = true;
    const box = getBox(menu.lastElementChild);
    if (box.left < 0 || box.right > root.clientWidth) overflows.push(describe(menu));
    menu.open = false;
  }
  return overflows;
}"""


@pytest.fixture
def reviewed_corpus(sample_store, fast_password_hashing, monkeypatch):
    """Copy the sample as `CORPUS_NAME`, with two users, senses, flags, notes, a dispute and a scan."""
    monkeypatch.setenv("SENSIFT_JOBS", "worker")  # a job that a page starts stays queued
    sample = open_corpus(sample_store, "sample")
    corpus = versions.publish_corpus(
        sample_store, CORPUS_NAME, sample.read_rows(), ["fr"], sample.read_report()
    )
    users.add_user(sample_store, USER_NAME, "a long password", "administrator")
    users.add_user(sample_store, COLLEAGUE_NAME, "a long password", "editor")
    run_scan(corpus, "fr")
    attach_dictionary(
        corpus, InputFile(resources.PACKAGE_DIRECTORY / "sample" / "dictionary.csv", "d" * 80 + ".csv")
    )
    run_audit(corpus)
    word = analyse_word(corpus, "payer")
    entry = senses.add_senses(word.entry, [{"name": "give money in exchange"}, {"name": "suffer"}], USER_NAME)
    entry = verdicts.assign_sense(entry, word.uses(range(20)), "1", author=USER_NAME)
    entry = verdicts.assign_sense(entry, word.uses([0, 1]), "2", author=COLLEAGUE_NAME)
    entry = verdicts.flag(entry, word.uses([0]), "example", author=USER_NAME)
    entry = verdicts.write_note(entry, word.uses([0]), "n" * 200, author=USER_NAME)
    set_assignee(entry, COLLEAGUE_NAME, USER_NAME)
    return corpus


@pytest.fixture
def rendered_templates(monkeypatch):
    """The names of the templates that the server has rendered."""
    names = set()
    render = jinja2.Template.render

    def record_and_render(template, *args, **kwargs):
        names.add(template.name)
        return render(template, *args, **kwargs)

    monkeypatch.setattr(jinja2.Template, "render", record_and_render)
    return names


def list_page_templates():
    directory = Path(resources.get_resource_directory("templates"))
    return {
        path.relative_to(directory).as_posix()
        for path in directory.rglob("*.html")
        if re.search(r"{% extends", path.read_text("utf-8")) and path.name != "base.html"
    }


def test_no_page_overflows_horizontally(
    page, server_url, store, reviewed_corpus, rendered_templates, monkeypatch
):
    overflows = []
    viewports = list(VIEWPORTS)

    def measure_page():
        page.wait_for_load_state()
        viewports.reverse()  # begin with the current size, which saves one relayout
        for viewport in viewports:
            page.set_viewport_size(viewport)
            if elements := page.evaluate(FIND_OVERFLOWS):
                overflows.append(
                    f"{page.url.replace(CORPUS_NAME, 'NAME')} at {viewport['width']} px: {elements}"
                )

    def visit_page(path, expected_status=200):
        assert page.goto(path).status == expected_status, path
        measure_page()

    def upload_table(name, text):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("input[type=file]").first.set_input_files(file)

    def submit_form(button_name):
        with page.expect_navigation():
            page.get_by_role("button", name=button_name).click()
        measure_page()

    visit_page("/login")
    session = credentials.create_session(store, USER_NAME, "test")
    page.context.add_cookies([{"name": SESSION_COOKIE, "value": session, "url": server_url}])
    for path in ("", "account", "users", "team", "jobs", f"jobs/{list_jobs(store)[0].id}", "docs"):
        visit_page(f"/{path}")
    for path in (
        "",
        "/flags",
        "/scan",
        "/audit",
        f"/audit/{load_audit(reviewed_corpus).findings[0].key}",
        "/report",
        "/remove",
        "/annotate",
        "/work",
        "/translations/en/pay",
        "/words/chat|chien",
    ):
        visit_page(CORPUS_PATH + path)
    for path in ("concordance", "rare", "senses", "split?sense=1", "entry", "pictures", "history", "team"):
        visit_page(f"{WORD_PATH}/{path}")
    for path in ("", "/superclusters/1", "/next", "/compare", "/compare?against=sample", "/revise"):
        visit_page(WORD_PATH + path)
    visit_page(f"{WORD_PATH}/superclusters/1/merge?k=12")
    visit_page(f"/users/{COLLEAGUE_NAME}/remove")
    visit_page(f"{CORPUS_PATH}/words/xyzzy", 404)
    visit_page(f"{CORPUS_PATH}/words/[{'w' * 200}", 400)
    visit_page(f"{CORPUS_PATH}/wordlist?against=sample&min_frequency=100")
    visit_page(f"{WORD_PATH}/concordance?layout=lines")
    visit_page(f"{WORD_PATH}/sketch")
    visit_page(f"{WORD_PATH}/clusters/999", 404)

    visit_page(f"{WORD_PATH}/clusters/1")
    page.locator("#panel .use").first.focus()
    measure_page()

    visit_page("/snippets")
    upload_table(
        "a.tsv", "id\tquery\turl\ttitle\tsnippet\n1\tzebra\tu\tZebra\tA horse\n2\tzebra\tv\tZebra\tA mussel\n"
    )
    submit_form("Group the results")

    monkeypatch.setenv("SENSIFT_OPUS_URL", f"{server_url}/opus")  # the form sends no request until a search
    visit_page("/import/opus")
    visit_page(f"/import?corpus={CORPUS_NAME}")
    visit_page("/import")
    with page.expect_navigation():
        upload_table(f"{CORPUS_NAME[1:]}.tsv", "fr\ten\nIl paie la facture.\tHe pays the bill.\n")
    measure_page()
    page.get_by_label("Language of the headwords").select_option("fr")
    submit_form("Import")

    monkeypatch.setattr("sensift.words.analysis.MIN_ROWS_FOR_STORED_ANALYSIS", 1)
    visit_page(f"{WORD_PATH}?seed=1", 202)

    assert not overflows, "\n".join(overflows)
    assert list_page_templates() - rendered_templates == set()


def test_opened_cluster_is_in_viewport(page, sample_store):
    page.set_viewport_size(PHONE_VIEWPORT)
    page.goto("/corpora/sample/words/payer")
    expect(page.get_by_role("heading", name="payer", level=1)).to_be_in_viewport()
    page.locator(".group .box").first.click()
    expect(page.locator("#panel-head h2")).to_be_in_viewport(ratio=1)

    page.goto("/corpora/sample/words/payer/pictures")
    page.locator(".map a").nth(1).click()
    expect(page.locator("#panel-head h2")).to_be_in_viewport(ratio=1)
