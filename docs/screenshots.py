"""Build the user guide's entry on the sample, and save its screenshots in docs/images."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from sensift.core import resources
from sensift.dictionary.attachment import attach_dictionary
from sensift.dictionary.audit.job import run_audit
from sensift.formats.input_file import InputFile
from sensift.importing.imports import import_corpus
from sensift.store.corpora import open_corpus
from sensift.store.database import open_store

DOCS_DIRECTORY = Path(__file__).parent
WORD_PATH = "/corpora/sample/words/payer"
sys.path.append(str(DOCS_DIRECTORY.parent / "tests"))


def capture_guide_screenshots(page: Page) -> None:
    def post_action(route: str, **body: object) -> dict:
        response = page.request.post(f"/api{WORD_PATH}/{route}", data=body)
        assert response.ok, response.text()
        return response.json()

    def capture_screenshot(path: str, name: str, *keys: str) -> None:
        page.goto(WORD_PATH + path)
        for key in keys:
            page.keyboard.press(key)
        page.wait_for_load_state("networkidle")
        page.screenshot(path=DOCS_DIRECTORY / "images" / f"{name}.png")

    def get_first_use(**conditions: str) -> dict:
        return page.request.get(f"/api{WORD_PATH}/uses", params=conditions).json()["uses"][0]

    figurative_use = get_first_use(translation="büßen")
    capture_screenshot(f"/clusters/{figurative_use['cluster']}", "word")

    post_action("assignments?supercluster=1", sense="new", name="pay")
    post_action(f"assignments?supercluster={figurative_use['supercluster']}", sense="new", name="pay for")
    post_action("assignments?pattern=faire payer", sense="new", name="faire payer")
    for number, fields in {
        "1": {"gloss": "give the money that is owed for something, or to somebody"},
        "3": {"gloss": "ask a price for something", "kind": "construction"},
        "2": {"gloss": "suffer the consequences of something", "label": "figurative"},
    }.items():
        page.request.patch(f"/api{WORD_PATH}/senses/{number}", data=fields)
    rarest_use = page.request.get(f"/api{WORD_PATH}/rare").json()["uses"][0]
    post_action(
        f"flags?use={rarest_use['row']}.{rarest_use['token']}", flag="novel", note="Not in the last edition."
    )

    capture_screenshot("/rare", "rare", "ArrowDown")
    capture_screenshot("/concordance?sort=left&page=2", "concordance")
    capture_screenshot("/senses", "senses")
    capture_screenshot("/entry", "entry")


def capture_audit_screenshot(page: Page) -> None:
    page.goto("/corpora/sample/audit")
    page.wait_for_load_state("networkidle")
    page.screenshot(path=DOCS_DIRECTORY / "images" / "audit.png")


def main() -> None:
    from live_server import run_live_server  # importable only after the change to sys.path

    with TemporaryDirectory() as directory, sync_playwright() as playwright:
        store = open_store(f"sqlite:///{directory}/sample.db")
        import_corpus(
            store, "sample", sorted((resources.PACKAGE_DIRECTORY / "sample").glob("sample.*")), "fr"
        )
        corpus = open_corpus(store, "sample")
        dictionary_path = resources.PACKAGE_DIRECTORY / "sample" / "dictionary.csv"
        attach_dictionary(corpus, InputFile(dictionary_path, dictionary_path.name))
        run_audit(corpus)
        with run_live_server(store) as base_url:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            viewport = {"width": 1366, "height": 820}
            page = browser.new_page(base_url=base_url, viewport=viewport, device_scale_factor=1.5)
            capture_audit_screenshot(page)
            capture_guide_screenshots(page)
        store.close()


if __name__ == "__main__":
    main()
