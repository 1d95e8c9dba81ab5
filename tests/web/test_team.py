import re
from html import unescape

import pytest
import tiny_corpus
from jobs.sample_jobs import add_numbers, wait_for_file
from live_server import find_accessibility_violations

from sensift.accounts.users import add_user
from sensift.jobs.runner import start_job
from sensift.store.jobs import update_job
from sensift.store.versions import publish_corpus


@pytest.fixture
def disputed(payer_url, api_tokens, make_client):
    """The administrator gives three uses sense 1, and the editor gives two of them sense 2."""
    for author, uses, sense, name in (
        ("administrator", ["1.2", "4.3", "6.4"], "1", "pay"),
        ("editor", ["4.3", "6.4"], "2", "<charge>"),
    ):
        body = {"sense": sense, "name": name}
        make_client(api_tokens[author]).post(
            f"/api{payer_url}/assignments", params={"use": uses}, json=body
        ).raise_for_status()


def test_a_disagreement_is_shown_and_settled_once(payer_url, disputed, api_tokens, make_client):
    editor = make_client(api_tokens["editor"])
    word = editor.get(f"/api{payer_url}/team").json()
    assert (word["authors"], word["disagreements"]) == (["administrator", "editor"], 2)
    (dispute,) = word["disputes"]
    assert [(opinion["author"], opinion["name"]) for opinion in dispute["opinions"]] == [
        ("administrator", "pay"),
        ("editor", "<charge>"),
    ]
    assert [(use["row"], use["token"]) for use in dispute["uses"]] == [(4, 3), (6, 4)]

    settlement = {"places": dispute["places"][:1], "sense": "1", "seen": word["seen"]}
    assert editor.post(f"/api{payer_url}/settlements", json=settlement | {"seen": "other"}).status_code == 409
    assert editor.post(f"/api{payer_url}/settlements", json=settlement).json()["disagreements"] == 1
    assert editor.post(f"/api{payer_url}/settlements", json=settlement | {"sense": "2"}).status_code == 409
    assert [use["row"] for use in editor.get(f"/api{payer_url}/uses?sense=1").json()["uses"]] == [1, 4]


def test_words_are_assigned_to_editors_and_listed(payer_url, api_tokens, make_client):
    def list_headwords(query):
        return [word["headword"] for word in editor.get(f"/api/team?{query}").json()]

    editor = make_client(api_tokens["editor"])
    for invalid_body in (
        {"assignee": "reader", "status": "finished"},
        {"assignee": "nobody"},
        {"status": "lost"},
    ):
        assert editor.patch(f"/api{payer_url}/team", json=invalid_body).status_code == 400
    assert list_headwords("") == []
    editor.patch(f"/api{payer_url}/team", json={"assignee": "EDITOR", "status": "in review"})
    editor.post("/team", data={"corpus": "tiny", "query": "Débat", "assignee": "administrator"})
    assert (
        list_headwords("assignee=editor"),
        list_headwords("status=started"),
        list_headwords("disputed=1"),
    ) == (
        ["payer"],
        ["débat"],
        [],
    )

    stale = {"status": "started", "old_status": "started", "assignee": "", "old_assignee": "editor"}
    editor.post(f"{payer_url}/team", data=stale)
    word = editor.get(f"/api{payer_url}/team").json()
    assert (word["status"], word["assignee"]) == ("in review", "")


def test_second_settlement_returns_to_team_tab(payer_url, disputed, api_tokens, make_client):
    editor = make_client(api_tokens["editor"])
    word = editor.get(f"/api{payer_url}/team").json()
    form = {"places": " ".join(map(str, word["disputes"][0]["places"])), "seen": word["seen"]}
    for sense, is_refused in (("1", False), ("1", False), ("2", True), ("9", True)):
        response = editor.post(
            f"{payer_url}/settlements", data=form | {"sense": sense}, follow_redirects=True
        )
        assert (response.url.path, "was not saved" in response.text) == (f"{payer_url}/team", is_refused)
    summaries = [action["summary"] for action in editor.get(f"/api{payer_url}/history").json()["actions"]]
    assert (len(summaries), summaries[0]) == (3, "Settled 2 uses as sense 1")


def test_entry_shows_open_disputes_and_finishing_warns(payer_url, disputed, api_tokens, make_client):
    editor = make_client(api_tokens["editor"])
    assert '/team#disagreements">2 uses</a>' in editor.get(f"{payer_url}/entry").text
    form = {"status": "finished", "old_status": "started", "assignee": "editor"}
    response = editor.post(f"{payer_url}/team", data=form)
    assert (response.status_code, "disagree on the sense of 2 uses" in response.text) == (409, True)
    word = editor.get(f"/api{payer_url}/team").json()
    assert (word["status"], word["assignee"]) == ("started", "")
    word = editor.patch(f"/api{payer_url}/team", json={"status": "finished"}).json()
    assert word["status"] == "finished"
    assert word["warning"] == "Colleagues still disagree on the sense of 2 uses."


@pytest.mark.parametrize(
    "stale_form",
    [
        {"status": "started", "old_status": "started", "assignee": "administrator"},
        {"status": "in review", "old_status": "started"},
    ],
)
def test_stale_team_form_does_not_overwrite(payer_url, api_tokens, make_client, stale_form):
    editor = make_client(api_tokens["editor"])
    editor.patch(f"/api{payer_url}/team", json={"assignee": "editor", "status": "finished"})
    assert editor.post(f"{payer_url}/team", data=stale_form).status_code == 409
    word = editor.get(f"/api{payer_url}/team").json()
    assert (word["status"], word["assignee"]) == ("finished", "editor")


def test_assignment_form_keeps_values_and_confirms_reassignment(store, payer_url, page):
    def submit_assignment(query, assignee=None):
        page.get_by_label("Word", exact=True).fill(query)
        if assignee:
            page.get_by_label("Assigned to").fill(assignee)
        with page.expect_navigation():
            page.get_by_role("button", name="Assign", exact=True).click()

    def get_form_values():
        return [field.input_value() for field in page.locator("main form label :is(input, select)").all()]

    def get_assignments():
        return [
            (word["corpus"], word["language"], word["assignee"])
            for word in page.request.get("/api/team").json()
        ]

    corpus = tiny_corpus.make_corpus()
    corpus.alignments["en", "fr"] = tiny_corpus.make_alignment([row[0] for row in tiny_corpus.PAYER_ROWS])
    publish_corpus(store, "two", corpus, ["fr", "en"])
    page.goto("/team")
    page.get_by_label("Corpus").last.select_option("two")
    page.get_by_label("Language").select_option("en")
    submit_assignment("xyzzy", "first")
    assert "has no uses" in page.locator("main [role=alert]").inner_text()
    assert get_form_values() == ["xyzzy", "two", "en", "first"]
    submit_assignment("pay")
    assert get_form_values() == ["", "two", "en", "first"]
    submit_assignment("pay", "second")
    assert "is assigned to first" in page.locator("main [role=alert]").inner_text()
    assert get_assignments() == [("two", "en", "first")]
    assert find_accessibility_violations(page) == []
    page.get_by_role("button", name="Reassign to second").click()
    page.get_by_text("Assigned.").wait_for()
    assert get_assignments() == [("two", "en", "second")]


def test_team_pages_offer_reader_only_permitted_requests(payer_url, disputed, api_tokens, make_client):
    reader = make_client(api_tokens["reader"])
    links = set()
    for path in ("/team", f"{payer_url}/team", f"{payer_url}/history"):
        html = reader.get(path).raise_for_status().text
        assert re.findall(r'<form method="post" action="(?!/logout)|data-post=', html) == [], path
        links.update(map(unescape, re.findall(r'<a [^>]*href="(/[^"]*)"', html)))
    assert f"{payer_url}/team" in links
    assert [link for link in links if reader.get(link).status_code == 403] == []


def test_only_its_author_or_an_administrator_cancels_a_job(store, api_tokens, make_client, monkeypatch):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    own_job, other_job = (
        start_job(store, add_numbers, {}, "Add", key=author, author=author)
        for author in ("editor", "somebody")
    )
    editor = make_client(api_tokens["editor"])
    assert editor.post(f"/api/jobs/{other_job.id}/cancel").status_code == 403
    assert editor.post(f"/api/jobs/{own_job.id}/cancel").json()["state"] == "cancelled"
    update_job(store, other_job, state="failed", error="No <such> file.")
    assert "No &lt;such&gt; file." in editor.get(f"/jobs/{other_job.id}").text
    assert [job["state"] for job in editor.get("/api/jobs").json()] == ["failed", "cancelled"]


def test_job_page_polls_cancels_and_redirects_to_result(store, page, tmp_path):
    arguments = {"path": str(tmp_path / "go")}
    page.goto(f"/jobs/{start_job(store, wait_for_file, arguments, 'Wait').id}")
    page.get_by_text("Waiting for the file 25%").wait_for()
    assert find_accessibility_violations(page) == []
    page.get_by_role("button", name="Cancel").click()
    page.get_by_text("Cancelled.").wait_for()
    page.goto(f"/jobs/{start_job(store, wait_for_file, arguments, 'Wait', link='/team').id}")
    (tmp_path / "go").touch()
    page.wait_for_url("**/team")


def test_team_workflow_in_browser(store, payer_url, disputed, page):
    add_user(store, "Zoé", "a long password", "administrator")
    page.goto("/team")
    assert find_accessibility_violations(page) == []
    page.get_by_label("Name").fill("zoé")
    page.get_by_label("Password").fill("a long password")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="with disagreements").click()
    page.get_by_role("link", name="2 uses").wait_for()
    assert find_accessibility_violations(page) == []
    page.get_by_role("link", name="2 uses").click()
    page.get_by_text("Ils font payer la visite").wait_for()
    assert find_accessibility_violations(page) == []
    page.get_by_label("Status").select_option("finished")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Finish anyway").wait_for()
    page.get_by_role("button", name="Finish anyway").click()
    page.get_by_text("This word is marked as finished. Colleagues still disagree").wait_for()
    page.goto(f"{payer_url}/entry")
    page.locator("#open-disputes a").click()
    page.get_by_role("button", name="2 <charge>").first.click()
    page.get_by_text("None. A use is listed here").wait_for()
    page.get_by_label("Assigned to").select_option("editor")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Saved.").wait_for()
    page.goto("/team?assignee=editor")
    assert page.get_by_role("row", name="payer tiny finished editor").count() == 1

    page.get_by_role("link", name="People").click()
    page.get_by_label("Name", exact=True).fill("Bo")
    page.get_by_label("Password, 10").fill("another password")
    page.get_by_role("button", name="Add").click()
    page.get_by_role("rowheader", name="Bo").wait_for()
    assert find_accessibility_violations(page) == []
    page.get_by_role("link", name="Your account").click()
    page.get_by_label("What it is for").fill("exports")
    page.get_by_role("button", name="Make a token").click()
    assert page.locator("main pre").inner_text().startswith("sensift_")
    assert find_accessibility_violations(page) == []
    page.get_by_role("button", name="Log out").click()
    page.wait_for_url("**/login")
