"""The lexicon scan."""

import json
from itertools import product

import pytest
import tiny_corpus
from lxml import html
from typer.testing import CliRunner

from sensift.cli import app
from sensift.discovery import scan
from sensift.discovery.scan import get_scan_job, load_scan, load_scan_results, run_scan
from sensift.errors import InputError
from sensift.jobs.runner import JobCancelledError
from sensift.review.verdicts import correct_links
from sensift.store.corpora import open_corpus
from sensift.store.result_cache import save_result
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word


@pytest.fixture
def corpus(store):
    """Each word has five outlier uses, which form a coherent group only for *glisser* and *tomber*."""
    outlier_builders = {
        "glisser": lambda n: (f"w{n} glisser", "hand@1", "zustecken@1", f"d{n}"),
        "tomber": lambda n: (f"w{n} tomber", "hand@1", "zustecken@1", "one debate"),
        "manger": lambda n: (f"w{n} manger", f"odd{n}@1", f"komisch{n}@1", f"d{n}"),
        "dormir": lambda n: ("le dormir", "hand@1", "zustecken@1", f"d{n}"),
        "courir": lambda n: (f"w{n} courir", "!hand@1", "!zustecken@1", f"d{n}"),
    }
    rows = [
        (f"u{n} {verb}", f"e{verb}@1", f"d{verb}@1", f"d{n}") for verb in outlier_builders for n in range(35)
    ]
    rows += [build_row(n) for build_row in outlier_builders.values() for n in range(5)]
    origins = [tiny_corpus.Origin(document=row[3]) for row in rows]
    publish_corpus(store, "c", tiny_corpus.make_corpus([row[:3] for row in rows], origins=origins), ["fr"])
    return open_corpus(store, "c")


def test_scan_ranks_coherent_groups_by_document_count(corpus):
    assert load_scan_results(corpus, "fr") == []
    first, second = run_scan(corpus, "fr").results
    assert (first.headword, first.uses, first.total, first.documents, first.dominant) == (
        "glisser",
        5,
        40,
        5,
        "",
    )
    assert first.translations == {"en": "hand", "de": "zustecken"}
    assert (second.headword, second.dominant) == ("tomber", "one debate")
    assert load_scan_results(corpus, "fr") == [first, second]


def test_cancelled_scan_resumes_with_same_results(corpus, monkeypatch):
    expected = run_scan(corpus, "fr")
    progress_shares = []
    monkeypatch.setattr(scan, "USES_PER_BATCH", 1)
    monkeypatch.setenv("SENSIFT_THREADS", "1")

    def stop_halfway(stage, share):
        if share > 0.5:
            raise JobCancelledError("Stopped.")

    with pytest.raises(JobCancelledError):
        run_scan(corpus, "fr", stop_halfway, again=True)
    assert (load_scan(corpus, "fr").scanned_count, load_scan(corpus, "fr").finished) == (3, False)
    assert run_scan(corpus, "fr", lambda stage, share: progress_shares.append(share)) == expected
    assert progress_shares == pytest.approx([0.6, 0.8, 1])


def test_results_are_independent_of_process_count(corpus, monkeypatch):
    single_process = run_scan(corpus, "fr")
    monkeypatch.setattr(scan, "USES_PER_BATCH", 1)
    monkeypatch.setenv("SENSIFT_THREADS", "2")
    assert run_scan(corpus, "fr", again=True) == single_process


def follow_result_links(client):
    """Return the count of each listed headword with the rows that its link opens."""
    links = html.fromstring(client.get("/corpora/c/scan").text).xpath("//a[@data-count]")
    responses = (client.get(f"/api{link.get('href')}").json() for link in links)
    return {
        link.text_content(): (int(link.get("data-count")), sorted(use["row"] for use in response["uses"]))
        for link, response in zip(links, responses, strict=True)
    }


def test_result_link_omits_repeated_sentences(store, client):
    rows = [(f"u{index} glisser", "slide@1", "gleiten@1") for index in range(35)]
    rows += [(f"w{min(index, 2)} glisser", "hand@1", "zustecken@1") for index in range(9)]
    publish_corpus(store, "c", tiny_corpus.make_corpus(rows), ["fr"])
    run_scan(open_corpus(store, "c"), "fr")
    assert follow_result_links(client) == {"glisser": (3, [36, 37, 38])}


def test_results_follow_corrected_links(corpus, client):
    run_scan(corpus, "fr")
    for headword, uses in (("glisser", [35]), ("tomber", range(35, 40))):
        word = analyse_word(corpus, headword)
        entry = word.entry
        for use, language in product(uses, ("en", "de")):
            entry = correct_links(entry, word.uses([use]), language, [])
    assert follow_result_links(client) == {"glisser": (4, [177, 178, 179, 180])}
    assert "no longer has such a group" in client.get("/corpora/c/scan").text
    assert [result["uses"] for result in client.get("/api/corpora/c/scan").json()["headwords"]] == [4]


def test_finished_scan_restarts_from_page(corpus, client, monkeypatch):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    run_scan(corpus, "fr")
    (action,) = html.fromstring(client.get("/corpora/c/scan").text).xpath(
        "//form[button='Scan again']/@action"
    )
    assert "Starting." in client.post(action).text
    job = get_scan_job(corpus, "fr")
    assert (job.state, job.arguments["again"]) == ("queued", True)
    assert client.post("/api/corpora/c/scan").json()["id"] == job.id


def test_too_frequent_headwords_are_reported_as_skipped(store, client, monkeypatch):
    monkeypatch.setattr(scan, "MIN_ROWS_FOR_STORED_ANALYSIS", 30)
    rows = [(f"u{index} {'manger' if index < 30 else 'dormir'}", "do@1", "tun@1") for index in range(50)]
    publish_corpus(store, "c", tiny_corpus.make_corpus(rows), ["fr"])
    run_scan(open_corpus(store, "c"), "fr")
    response = client.get("/api/corpora/c/scan").json()
    assert (response["scanned"], response["skipped"]) == (1, ["manger"])
    text = client.get("/corpora/c/scan").text
    assert "1 headword read" in text and "1 headword skipped as too frequent" in text


def test_scan_omits_names_function_words_and_differences_of_case(store):
    def make_rows(word, unusual_source, unusual_translations, usual_translations=("do@1", "tun@1")):
        rows = [(f"u{index} {word}", *usual_translations) for index in range(35)]
        return rows + [(f"w{index} {unusual_source}", *unusual_translations) for index in range(5)]

    rows = [
        *make_rows("glisser", "glisser", ("hand@1", "zustecken@1")),
        *make_rows("Palacio", "Palacio", ("Vallelersundi@1", "Vallelersundi@1"), ("Palacio@1", "Palacio@1")),
        *make_rows("banque", "Banque", ("ecb@1", "ezb@1")),
        *make_rows("depuis", "depuis", ("ever@1", "seither@1")),
    ]
    publish_corpus(store, "c", tiny_corpus.make_corpus(rows), ["fr"])
    assert [result.headword for result in run_scan(open_corpus(store, "c"), "fr").results] == ["glisser"]


def test_list_saved_without_finding_ids_opens_its_uses(corpus, client):
    record = run_scan(corpus, "fr").results[0].to_record()
    del record["finding"]
    save_result(corpus, "scan fr", {"leads": [record], "done": 5, "total": 5}, permanent=True)
    assert follow_result_links(client) == {"glisser": (5, [176, 177, 178, 179, 180])}


def test_scan_rejects_corpus_without_translations(store):
    publish_corpus(store, "alone", tiny_corpus.make_corpus([("un mot",)], ["fr"]), ["fr"])
    with pytest.raises(InputError, match="no translations"):
        run_scan(open_corpus(store, "alone"), "fr")


def test_cli_and_api_return_same_results(corpus, client):
    assert client.get("/api/corpora/c/scan").json()["finished"] is False
    printed = CliRunner().invoke(app, ["scan", "c", "--json", "--limit", "1"]).stdout
    response = client.get("/api/corpora/c/scan?size=1").json()
    assert (response["finished"], response["total"], response["headwords"]) == (
        True,
        2,
        [json.loads(printed)],
    )
    selected = client.get(
        "/api/corpora/c/words/glisser/uses", params={"finding": response["headwords"][0]["finding"]}
    )
    assert [use["row"] for use in selected.json()["uses"]] == [176, 177, 178, 179, 180]
    assert "5 of 40" in CliRunner().invoke(app, ["scan", "c"]).stdout
