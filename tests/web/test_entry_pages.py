from live_server import find_accessibility_violations
from playwright.sync_api import expect

WORD_PATH = "/corpora/sample/words/payer"


def test_paste_entry_pick_examples_and_restore_export(sample_store, page, tmp_path):
    page.goto(f"{WORD_PATH}/revise")
    page.fill("textarea[name=text]", "1. Verser <b>. Payer le loyer.\n2. Enduire. Payer un wigwam.")
    page.click("text=Preview the senses")
    expect(page.locator(".name")).to_have_text(["Verser <b>", "Enduire"])
    page.click("text=Add these senses")
    expect(page.locator(".meaning").last).to_contain_text("No use found")
    assert find_accessibility_violations(page) == []

    page.request.post(f"/api{WORD_PATH}/acceptances?only=suggested")
    page.goto(f"{WORD_PATH}/entry")
    focused = page.locator(".example:focus")
    page.locator(".example").first.focus()
    dropped = focused.get_attribute("id")
    page.keyboard.press("d")
    expect(page.locator(f"#{dropped}")).to_have_count(0)
    full_sentence = focused.locator(".quote").inner_text()
    page.keyboard.press("g")
    expect(page.locator(".picked:focus .quote")).to_have_text(full_sentence)
    page.keyboard.press("e")
    page.locator(".shorten input:focus").fill("Court.")
    page.keyboard.press("Enter")
    expect(focused.locator(".quote")).to_have_text("Court.")
    expect(focused.locator(".original")).to_contain_text(full_sentence)
    assert find_accessibility_violations(page) == []
    page.emulate_media(media="print")
    expect(page.locator(".example:visible .quote")).to_have_text(["Court."])
    page.emulate_media(media="screen")

    page.goto("/corpora/sample")
    with page.expect_download() as download:
        page.click("text=JSON (can be restored)")
    download.value.save_as(tmp_path / "work.json")
    page.click("text=Restore work from a file")
    page.set_input_files("[type=file]", tmp_path / "work.json")
    page.click("button.primary")
    expect(page.locator("tbody td")).to_have_text(["payer", "0", "5", "0"])
    assert find_accessibility_violations(page) == []


def test_a_word_without_senses_shows_its_superclusters_and_flags(corpus, client):
    client.post("/api/corpora/tiny/words/payer/flags?use=8.3", json={"flag": "idiom", "note": "all talk"})
    entry = client.get("/api/corpora/tiny/words/payer/entry").json()
    assert entry["draft"] and {item["sense"]["label"] for item in entry["senses"]} == {"unreviewed"}
    assert [item["note"] for item in entry["unsorted"]["flagged"]] == ["all talk"]
    assert "all talk" in client.get("/corpora/tiny/words/payer/entry").text
