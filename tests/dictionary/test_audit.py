"""The audit of the sample's dictionary, whose gaps the sample's README lists."""

import csv
import io

import numpy as np
import pytest

from sensift.core import resources
from sensift.dictionary.attachment import attach_dictionary
from sensift.dictionary.audit import job
from sensift.dictionary.audit.findings import Finding, make_sketch
from sensift.formats.input_file import InputFile
from sensift.importing.imports import import_corpus
from sensift.review.actions import undo_action
from sensift.review.entry import open_entry
from sensift.store.corpora import open_corpus

SAMPLE_DIRECTORY = resources.PACKAGE_DIRECTORY / "sample"
DICTIONARY_PATH = SAMPLE_DIRECTORY / "dictionary.csv"
AUDIT_URL = "/api/corpora/sample/audit"
DISMISSAL_ROWS = {506, 510, 538, 557, 578}  # *remercier*, "dismiss"
SHORT_DICTIONARY = """headword,expression,English,examples
remercier,,thank,je vous remercie de votre aide
,remercier les wigwams,praise the tents,
abandonner,,give up,abandonner un projet
zébrer,,stripe,
"""


@pytest.fixture
def audited_corpus(sample_store, tmp_path):
    (path := tmp_path / "short.csv").write_text(SHORT_DICTIONARY, "utf-8")
    corpus = open_corpus(sample_store, "sample")
    attach_dictionary(corpus, InputFile(path, path.name))
    job.run_audit(corpus)
    return corpus


def find_finding(client, kind, headword, subject=None):
    findings = client.get(AUDIT_URL, params={"kind": kind}).json()["findings"]
    return next(
        each for each in findings if each["headword"] == headword and subject in (None, each["subject"])
    )


def set_status(client, finding, status, **fields):
    return client.put(f"{AUDIT_URL}/{finding['key']}", json={"status": status, **fields})


def export_rows(client):
    text = client.get("/api/corpora/sample/dictionary/export").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_audit_command_finds_the_planned_gaps(sample_store, run_cli):
    findings = run_cli("audit", "sample", DICTIONARY_PATH, "--json")
    scores = [finding["score"] for finding in findings]
    assert scores == sorted(scores, reverse=True)

    def select_findings(kind, headword):
        return [each for each in findings if (each["kind"], each["headword"]) == (kind, headword)]

    dismissal = select_findings("missing-sense", "remercier")[0]
    rows = {use["row"] for use in dismissal["uses"]}
    assert rows <= DISMISSAL_ROWS and len(rows) >= 4
    analysed = {(use["row"], use["start"]) for use in run_cli("analyse", "sample", "remercier", "--json")}
    assert {(use["row"], use["start"]) for use in dismissal["uses"]} <= analysed
    assert "faire payer" in [finding["subject"] for finding in select_findings("missing-sense", "payer")]
    assert [each["subject"] for each in select_findings("unattested-sense", "payer")] == [
        "payer rubis sur l'ongle"
    ]
    assert select_findings("missing-headword", "maire")[0]["equivalents"] == {"en": ["mayor"]}
    assert not select_findings("missing-headword", "payer")


def test_each_kind_is_accepted_into_the_export_and_undone(audited_corpus, client):
    findings = [
        find_finding(client, "missing-sense", "remercier"),
        find_finding(client, "missing-equivalent", "abandonner", "abandon"),
        find_finding(client, "unattested-sense", "remercier"),
        find_finding(client, "unattested-sense", "zébrer"),
        find_finding(client, "missing-headword", "maire"),
    ]
    original_rows = export_rows(client)
    assert set_status(client, findings[0], "accepted", equivalents={"en": ["sack", " fire "]}).is_success
    for finding in findings:  # repeating the first changes nothing
        assert set_status(client, finding, "accepted").is_success
    equivalents = [row["English"] for row in export_rows(client) if row["English"]]
    assert sorted(equivalents) == ["give up; abandon", "mayor", "sack; fire", "thank"]
    assert set_status(client, findings[0], "dismissed").status_code == 409

    for finding in reversed(findings):
        assert set_status(client, finding, "open").is_success
    assert export_rows(client) == original_rows


def test_undo_in_the_entry_reopens_the_finding(audited_corpus, client):
    finding = find_finding(client, "missing-sense", "remercier")
    set_status(client, finding, "accepted")
    entry = open_entry(audited_corpus, "fr", "remercier")
    undo_action(entry, key=entry.actions[-1].key)
    assert find_finding(client, "missing-sense", "remercier")["status"] == "open"


def test_decisions_survive_a_reimport_with_shifted_rows(audited_corpus, client, tmp_path):
    set_status(client, find_finding(client, "missing-sense", "remercier"), "dismissed")
    set_status(client, find_finding(client, "missing-headword", "maire"), "accepted")
    paths = [tmp_path / f"shifted.{tag}" for tag in ("fr", "en", "de")]
    for path in paths:
        lines = (SAMPLE_DIRECTORY / f"sample{path.suffix}").read_text("utf-8").splitlines(keepends=True)
        path.write_text("".join(lines[7:577] + lines[578:]), "utf-8")  # also drops one of `DISMISSAL_ROWS`
    import_corpus(audited_corpus.store, "sample", paths, "fr", replace=True)

    state = job.run_audit(open_corpus(audited_corpus.store, "sample"))
    assert find_finding(client, "missing-sense", "remercier")["status"] == "dismissed"
    assert "maire" not in {finding.headword for finding in state.findings}


def test_interrupted_audit_resumes_after_its_last_batch(audited_corpus, monkeypatch):
    expected = job.load_audit(audited_corpus)
    monkeypatch.setattr(job, "BATCH_COST", 3000)
    monkeypatch.setattr(job, "MIN_PARALLEL_BATCHES", 1000)
    audit_headwords = job.audit_headwords
    audited = []

    def fail_once_in_second_batch(corpus, language, targets, tasks):
        if len(audited) == 1:
            audited.append([])
            raise MemoryError
        audited.append([headword for headword, _ in tasks])
        return audit_headwords(corpus, language, targets, tasks)

    monkeypatch.setattr(job, "audit_headwords", fail_once_in_second_batch)
    with pytest.raises(MemoryError):
        job.run_audit(audited_corpus)
    assert job.load_audit(audited_corpus).audited_count == len(audited[0])
    assert job.run_audit(audited_corpus).findings == expected.findings
    assert sum(map(len, audited)) == expected.headword_count


@pytest.mark.parametrize(("sentences", "is_same"), [(range(1, 11), True), (range(8, 20), False)])
def test_groups_are_the_same_if_they_share_most_sentences(sentences, is_same):
    first, second = (
        Finding(
            kind="missing-sense",
            headword="payer",
            score=1,
            reason="",
            equivalents={},
            sketch=make_sketch(np.array(each, np.uint64) << np.uint64(32)),
        )
        for each in (range(10), sentences)
    )
    assert first.is_same_as(second) == is_same


def test_invalid_input_is_refused_and_keeps_the_audit(audited_corpus, client):
    response = client.post("/corpora/sample/audit", files={"file": ("bad.xml", b"<TEI><entry>")})
    assert response.status_code == 400 and "bad.xml" in response.text
    finding = find_finding(client, "missing-equivalent", "abandonner")
    for equivalents in {"en": [" "]}, {"xx": ["a"]}, {"en": ["a" * 201]}:
        assert set_status(client, finding, "accepted", equivalents=equivalents).status_code == 400
    assert set_status(client, {"key": "unknown"}, "accepted").status_code == 404
    assert open_entry(audited_corpus, "fr", "abandonner").actions == []
    page = client.get(f"/corpora/sample/audit/{finding['key']}").text
    assert page.count('class="finding-line"') == finding["use_count"]
