"""Verdict targets and drafts, in Chromium."""

import pytest
import tiny_corpus
from playwright.sync_api import expect

from sensift.store.versions import publish_corpus

WORD_PATH = "/corpora/tiny/words/payer"
API_PATH = f"/api{WORD_PATH}"


@pytest.fixture(autouse=True)
def corpus(store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])


def wait_until_idle(page):
    expect(page.locator("body[data-saving]:not([data-saving='0']), .htmx-request")).to_have_count(
        0, timeout=30_000
    )


def press_keys(page, selector, *keys):
    page.locator(selector).focus()
    for key in keys:
        page.keyboard.press(key)
    wait_until_idle(page)


def get_uses(page, query):
    return page.request.get(f"{API_PATH}/uses?{query}").json()["uses"]


def get_rows(page, query):
    return [use["row"] for use in get_uses(page, query)]


def get_sense_names(page):
    return [sense["name"] for sense in page.request.get(f"{API_PATH}/senses").json()["senses"]]


def block_api(page):
    page.route("**/api/**", lambda route: route.abort())


def test_todo_header_keeps_its_uses_after_a_verdict(page):
    page.goto(f"{WORD_PATH}/concordance?only=todo")
    press_keys(page, "#panel-head", "1")
    press_keys(page, "#panel-head", "2")
    expect(page.locator("#panel-head [aria-pressed=true]")).to_have_text("2")
    assert len(get_rows(page, "sense=2")) == 8


def test_digit_gives_the_displayed_sense_after_a_reorder_elsewhere(page):
    for name in ("pay", "charge"):
        page.request.post(f"{API_PATH}/senses", data={"name": name})
    page.goto(WORD_PATH)
    page.request.post(f"{API_PATH}/senses/2/move", data={"steps": -1})
    press_keys(page, "#use-1-2", "1")
    expect(page.locator("#use-1-2 .chip.sense")).to_have_text("2 pay")

    page.request.post(f"{API_PATH}/senses", data={"name": "added elsewhere"})
    for selector in ("#use-2-2", "#use-4-3"):
        page.locator(selector).press("3")  # the next free number on this page
    wait_until_idle(page)
    assert (get_rows(page, "sense=3"), get_rows(page, "sense=4")) == ([], [2, 4])
    press_keys(page, "#use-1-2", "9")
    expect(page.locator("#failure")).to_contain_text("There is no sense 9")


@pytest.mark.parametrize(("key", "query"), [("n", "flag=novel"), ("1", "sense=1")])
def test_verdict_key_applies_to_checked_uses(page, key, query):
    page.goto(WORD_PATH)
    press_keys(page, "#use-1-2", "Space")
    press_keys(page, "#use-2-2", "Space")
    press_keys(page, "#use-4-3", key)
    assert get_rows(page, query) == [1, 2]
    expect(page.locator("#use-4-3")).to_be_focused()
    expect(page.locator(".origin :checked")).to_have_count(0)


@pytest.mark.parametrize(("keys", "query"), [(["t", "a", "Enter"], "flag=a"), (["s", "Enter"], "sense=1")])
def test_tag_and_sense_chooser_apply_to_checked_uses(page, keys, query):
    page.goto(f"{WORD_PATH}/concordance")
    press_keys(page, "#use-1-2", "Space")
    press_keys(page, "#use-2-2", "Space")
    press_keys(page, "#use-4-3", *keys)
    assert get_rows(page, query) == [1, 2]


def test_double_click_creates_or_removes_one_sense(page):
    page.goto(WORD_PATH)
    page.locator("#use-1-2").focus()
    page.locator("#use-1-2 [data-sense=new]").dblclick(delay=100)
    wait_until_idle(page)
    page.locator("#use-2-2 [data-sense=new]").evaluate("button => (button.click(), button.click())")
    wait_until_idle(page)
    page.goto(f"{WORD_PATH}/senses")
    page.locator("#new-sense").fill("third")
    page.get_by_role("button", name="Add the sense").dblclick()
    wait_until_idle(page)
    assert get_sense_names(page)[2:] == ["third"]
    page.locator(".sense-editor").first.focus()
    page.get_by_role("button", name="Remove").first.dblclick(delay=100)
    wait_until_idle(page)
    assert len(get_sense_names(page)) == 2


def test_failed_note_survives_another_panel_and_a_closed_tab(page, sample_store):
    word = "/corpora/sample/words/payer"
    page.goto(f"{word}/clusters/1")
    block_api(page)
    press_keys(page, "#panel-head", "e", *"keep", "Enter")
    page.locator(".group .box:not([aria-current])").first.click()
    expect(page.locator("#drafts .note-text")).to_have_text("keep")
    with page.expect_event("dialog") as dialog:
        page.close(run_before_unload=True)
    dialog.value.accept()

    tab = page.context.new_page()
    tab.goto("/")
    tab.locator("#drafts").get_by_role("button", name="Try again").click()
    expect(tab.locator("#drafts")).to_be_hidden()
    tab.goto(f"{word}/clusters/1")
    expect(tab.locator("#panel-head .note")).to_have_value("keep")
    expect(tab.locator(".unsaved")).to_have_count(0)


def test_note_saved_while_leaving_the_page_leaves_no_draft(page):
    page.goto(WORD_PATH)
    press_keys(page, "#use-1-2", "e", *"quick")
    page.get_by_role("link", name="Flags").click()
    page.wait_for_url("**/flags")
    page.wait_for_function("() => localStorage.length === 0")
    assert [use["note"] for use in get_uses(page, "use=1.2")] == ["quick"]
    assert page.request.get(f"{API_PATH}/history").json()["total"] == 1


def test_long_multibyte_note_is_saved(page):
    page.request.post(f"{API_PATH}/notes?use=1.2", data={"text": "字" * 19_990})
    page.goto(WORD_PATH)
    press_keys(page, "#use-1-2", "e", "x", "Enter")
    assert get_uses(page, "use=1.2")[0]["note"] == "字" * 19_990 + "x"


def test_shortened_example_survives_pick_and_a_failed_save(page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.request.post(f"{API_PATH}/assignments?use=1.2", data={"sense": "1"})
    page.goto(f"{WORD_PATH}/entry")
    field = page.locator("#example-1-2 .shorten input")
    press_keys(page, "#example-1-2", "e")
    field.fill("Il paie")
    page.get_by_role("button", name="Pick").click()
    expect(page.locator("#example-1-2.picked .shorten input")).to_have_value("Il paie")
    block_api(page)
    field.press("Enter")
    expect(page.locator(".unsaved")).to_be_visible()
    page.unroute("**/api/**")
    page.reload()
    expect(field).to_have_value("Il paie")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#example-1-2 .quote")).to_have_text("Il paie")
    assert page.evaluate("localStorage.length") == 0


def test_shortened_example_from_another_tab_is_a_conflict(page):
    page.request.post(f"{API_PATH}/assignments?use=1.2", data={"sense": "1"})
    page.goto(f"{WORD_PATH}/entry")
    page.request.post(f"{API_PATH}/examples?use=1.2", data={"text": "paie la facture"})
    press_keys(page, "#example-1-2", "e", "!", "Enter")
    expect(page.locator(".unsaved")).to_contain_text("It now reads “paie la facture”")
    page.get_by_role("button", name="Keep mine").click()
    expect(page.locator("#example-1-2 .quote")).to_have_text("Il paie la facture!")


@pytest.mark.parametrize(("path", "selector"), [("senses", "#new-sense"), ("revise", "main textarea")])
def test_unsent_form_text_survives_a_reload(page, path, selector):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{WORD_PATH}/{path}")
    page.locator(selector).fill("1. to pay")
    page.reload()
    expect(page.locator(selector)).to_have_value("1. to pay")
    page.locator(selector).evaluate("field => field.form.requestSubmit()")
    expect(page.locator(".unsaved")).to_have_count(0)
    page.wait_for_function("() => localStorage.length === 0")


def test_group_note_does_not_squeeze_a_line(page):
    page.request.post(f"{API_PATH}/notes?only=todo", data={"text": "a long note " * 40})
    page.goto(WORD_PATH)
    assert page.locator("#use-2-2 .marks").bounding_box()["height"] < 40
    page.locator("#use-2-2 .group-note").click()
    expect(page.locator("#panel-head .note")).to_have_value(("a long note " * 40).strip())


def test_slash_is_typed_only_inside_a_query(page):
    page.goto("/")
    page.keyboard.type("/et/ou")
    expect(page.get_by_role("searchbox")).to_have_value("et/ou")
