"""From a dropped dictionary to the downloaded revision, by keyboard."""

from pathlib import Path

from live_server import find_accessibility_violations
from playwright.sync_api import expect

from sensift.core import resources

DICTIONARY_PATH = resources.PACKAGE_DIRECTORY / "sample" / "dictionary.csv"


def test_dropped_dictionary_is_revised_by_keyboard(sample_store, page):
    page.goto("/corpora/sample")
    box = page.locator(".dictionary-drop").bounding_box()
    data = {"items": [], "files": [str(DICTIONARY_PATH)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for event in "dragEnter", "dragOver", "drop":
        session.send(
            "Input.dispatchDragEvent", {"type": event, "x": box["x"] + 50, "y": box["y"] + 20, "data": data}
        )
    items = page.locator(".audit-findings > li")
    expect(items.first).to_be_focused(timeout=120_000)
    assert find_accessibility_violations(page) == []

    page.keyboard.press("x")
    expect(items.first.locator(".decision")).to_contain_text("Dismissed")
    expect(items.nth(1)).to_be_focused()
    page.keyboard.press("u")
    expect(items.first.locator(".decision")).to_have_attribute("data-status", "open")

    index = next(
        index for index, text in enumerate(items.locator("h2").all_inner_texts()) if "remercier" in text
    )
    for _ in range(index):
        page.keyboard.press("j")
    page.keyboard.press("e")
    page.keyboard.type("dismiss; let <go>")
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.keyboard.press("D")
    expect(items.nth(index).locator(".decision")).to_contain_text("dismiss; let <go>")

    original_lines = DICTIONARY_PATH.read_text("utf-8").splitlines()
    *kept_lines, added_line = Path(download.value.path()).read_text("utf-8").splitlines()
    assert kept_lines == original_lines
    assert "dismiss; let <go>" in added_line and "remerci" in added_line
