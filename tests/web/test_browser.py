"""The review workflow, in Chromium."""

import csv
import re
from pathlib import Path

import pytest
import tiny_corpus
from live_server import find_accessibility_violations
from lxml import etree
from playwright.sync_api import expect

from sensift.store.versions import publish_corpus

WORD_PATH = "/corpora/sample/words/payer"
TINY_WORD_PATH = "/corpora/tiny/words/payer"

expect.set_options(timeout=30_000)


def press_keys(page, *keys):
    """Press each key, and wait until the requests that it starts have finished."""
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(20)
        expect(page.locator("body[data-saving]:not([data-saving='0']), .htmx-request")).to_have_count(0)


def navigate_with_key(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def tab_to_element(page, selector):
    for _ in range(80):
        if page.locator(f"{selector}:focus").count():
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def test_search_flag_and_download_with_mouse(page, sample_store):
    page.goto("/")
    page.get_by_role("searchbox").press_sequentially("pay")
    page.locator("#suggestions").get_by_text("payer", exact=True).click()
    colours = page.locator(".group .box").evaluate_all(
        "boxes => boxes.map(box => getComputedStyle(box).backgroundColor)"
    )
    assert len(set(colours)) >= 3

    mixed_box = page.locator(".group .box:is(.shade-0, .shade-1, .shade-2)").first
    number = mixed_box.get_attribute("data-cluster")
    page.evaluate("window.samePage = true")
    mixed_box.click()
    expect(page.locator("#panel-head")).to_contain_text(
        re.compile(f"Cluster {number} .*Integrity.*Similarity", re.S)
    )
    assert page.evaluate("window.samePage")

    use = page.locator("#panel .use").first
    sentence = use.locator(".source").inner_text()
    use.locator(".other-translations summary").click()
    assert use.locator("dd:visible").count() >= 4
    use.get_by_role("button", name="novel").click()
    use.get_by_role("button", name="note").click()
    use.locator(".note").fill("=not in the dictionary")
    press_keys(page, "Enter")

    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        [row] = [row for row in csv.DictReader(file) if row["flags"]]
    assert (row["text"], row["flags"], row["cluster"]) == (sentence, "novel", number)
    assert row["note"] == "'=not in the dictionary"

    page.go_back()
    expect(page.locator("#panel")).to_contain_text("Ten lines")
    page.get_by_role("link", name="Flags").click()
    expect(page.locator(".use")).to_contain_text(sentence)


def test_review_workflow_with_keyboard(page, sample_store):
    page.goto("/")
    page.keyboard.type("paie")
    navigate_with_key(page, "Enter")
    expect(page.locator("h1")).to_have_text("payer")
    total_count = int(page.locator("#to-do").inner_text().split()[0])

    # Exclude a form, then include it again.
    press_keys(page, "F")
    tab_to_element(page, "[data-form=paye]")
    press_keys(page, "Space")
    expect(page.locator("#to-do")).to_have_text(f"{total_count - 2} to do")
    press_keys(page, "Space", "Escape")
    expect(page.locator("#to-do")).to_have_text(f"{total_count} to do")

    # One key makes the first supercluster sense 1.
    routine_count = int(page.locator("#group-1 .size").inner_text().split()[0])
    press_keys(page, "ArrowDown", "1")
    expect(page.locator("#to-do")).to_have_text(f"{total_count - routine_count} to do")
    expect(page.locator("#group-1 .box:not(.done)")).to_have_count(0)
    expect(page.locator("#group-1")).to_be_focused()

    # Arrows open clusters, and the focus stays on the box.
    press_keys(page, "ArrowDown", "ArrowRight")
    expect(page.locator("#group-2 .box").first).to_be_focused()
    expect(page).to_have_url(re.compile(r"/clusters/\d+"))
    press_keys(page, "Enter")
    expect(page.locator("#panel .use").first).to_be_focused()
    press_keys(page, "Escape")

    # Make the pattern "faire payer" sense 2, flag one of its uses as novel and write a note.
    press_keys(page, "p")
    for _ in range(60):
        if page.locator(".patterns a:focus", has_text=re.compile(r"faire payer \d")).count():
            break
        page.keyboard.press("ArrowDown")
    press_keys(page, "2", "q")
    expect(page.locator("#notice")).to_contain_text(re.compile("Flagged “faire payer”.* as unsure"))
    press_keys(page, "u", "Enter", "n")
    use = page.locator("#panel .use").first
    expect(use).to_be_focused()
    expect(use.locator(".similar-uses")).to_contain_text(re.compile(r"most like it.*\d documents"))
    press_keys(page, "e")
    page.keyboard.type("causative: charge")
    press_keys(page, "Enter", "g", "r", "u")
    expect(use.locator("[data-flag][aria-pressed=true]")).to_have_text(["novel", "good example"])
    expect(use.locator(".note")).to_have_value("causative: charge")
    expect(use).to_be_focused()
    sentence = use.locator(".source").inner_text()

    # A verdict on the prompted use loads the next one.
    navigate_with_key(page, ".")
    prompted_use_id = page.locator("#panel .use:focus").get_attribute("id")
    press_keys(page, "1")
    expect(page.locator("#panel .use:focus")).not_to_have_id(prompted_use_id)

    navigate_with_key(page, "S")
    press_keys(page, "ArrowDown", "ArrowDown", "Enter")
    page.keyboard.press("e")
    page.keyboard.type("charge")
    press_keys(page, "Tab", "Tab")
    page.keyboard.type("make somebody pay")
    press_keys(page, "Enter", "?")
    expect(page.locator("#help")).to_be_visible()
    press_keys(page, "Escape")

    navigate_with_key(page, "E")
    expect(page.locator("main")).to_contain_text("make somebody pay")
    press_keys(page, "D")
    tab_to_element(page, "a[href*='format=tei']")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    quotes = etree.parse(download.value.path()).iter("{*}quote")
    assert sentence in ["".join(quote.itertext()) for quote in quotes]

    press_keys(page, "Escape")
    navigate_with_key(page, "H")
    expect(page.locator("#work tbody")).to_contain_text("Undone: Flagged row")


@pytest.fixture
def first_use(page, store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    page.goto(TINY_WORD_PATH)
    page.locator("#use-1-2").focus()
    return page.locator("#use-1-2")


def test_failed_save_shows_error_and_keeps_draft(page, first_use):
    page.route("**/api/**", lambda route: route.abort())
    press_keys(page, "n", "e")
    page.keyboard.type("do not lose this")
    press_keys(page, "Enter")
    expect(first_use.locator(".unsaved")).to_contain_text("Not saved")
    expect(first_use.get_by_role("button", name="novel")).to_have_attribute("aria-pressed", "false")

    page.unroute("**/api/**")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(first_use.locator(".note")).to_have_value("do not lose this")
    first_use.get_by_role("button", name="Try again").click()
    expect(page.locator("#notice")).to_contain_text("Noted “do not lose this”")


def test_two_tabs_editing_one_note_get_a_visible_conflict(page, first_use):
    other_page = page.context.new_page()
    other_page.goto(TINY_WORD_PATH)
    for tab, text in ((page, "first"), (other_page, "second")):
        tab.locator("#use-1-2").focus()
        press_keys(tab, "e")
        tab.keyboard.type(text)
        press_keys(tab, "Enter")
    expect(other_page.locator(".unsaved")).to_contain_text("It now reads “first”")
    other_page.get_by_role("button", name="Keep both").click()
    expect(other_page.locator("#notice")).to_contain_text("Noted")
    page.reload()
    expect(first_use.locator(".note")).to_have_value("first\nsecond")


def test_keys_pressed_during_pending_requests_are_all_applied(page, first_use):
    page.keyboard.press("Space")
    page.locator("#use-2-2").focus()
    for key in ("Space", "1", "t"):
        page.keyboard.press(key)
    page.keyboard.type("legal\n")
    page.locator("#use-4-3").focus()
    page.keyboard.type("2ri")
    expect(page.locator("#to-do")).to_have_text("5 to do")
    expect(page.locator("#use-4-3 [aria-pressed=true]")).to_have_text(["2", "rare", "idiom"])
    expect(page.locator("#use-2-2 [aria-pressed=true]")).to_have_text(["1", "legal"])


def test_show_context_and_correct_highlight(page, first_use):
    page.locator("#use-8-3").focus()
    press_keys(page, "c")
    expect(page.locator(".context")).to_contain_text("La paie arrive")
    press_keys(page, "h", "ArrowRight", "ArrowRight", "ArrowRight", "Space", "Enter")
    expect(page.locator("#use-8-3 dd mark")).to_have_text(["talk"])
    expect(page.locator("#use-8-3")).to_be_focused()


def test_right_to_left_and_chinese_text_is_laid_out_in_its_own_direction(page, store):
    rows = [("دفع الرجل الثمن", "那人 付@0 了 錢", "The man paid@0")]
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(rows, ["ar", "zh", "en"]), ["ar"])
    page.goto("/corpora/tiny/words/دفع")
    line, mark = (page.locator(selector).bounding_box() for selector in (".source", ".source mark"))
    assert mark["x"] + mark["width"] == pytest.approx(line["x"] + line["width"], abs=2)
    expect(page.locator("dd[lang=zh][dir=ltr] mark")).to_have_text("付")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_reports_no_serious_violation(page, sample_store, scheme):
    page.emulate_media(color_scheme=scheme)
    page.request.post(f"/api{WORD_PATH}/assignments?cluster=1", data={"sense": "1"})
    page.request.post(f"/api{WORD_PATH}/flags?cluster=2", data={"flag": "novel", "note": "a note"})
    paths = [
        f"{WORD_PATH}/superclusters/2",
        f"{WORD_PATH}/rare",
        f"{WORD_PATH}/concordance?flag=novel",
        f"{WORD_PATH}/senses",
    ]
    if scheme == "light":
        paths += ["/", "/corpora/sample", "/corpora/sample/flags", "/corpora/sample/words/zzz", "/api/docs"]
        paths += [f"{WORD_PATH}/history", f"{WORD_PATH}/split?sense=1", "/corpora/sample/words/facture"]
    violations_by_path = {}
    for path in paths:
        page.goto(path)
        violations_by_path[path] = find_accessibility_violations(page, colours_only=scheme == "dark")
    assert {path: violations for path, violations in violations_by_path.items() if violations} == {}
