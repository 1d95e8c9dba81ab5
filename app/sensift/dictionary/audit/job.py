"""The resumable job that audits the attached dictionary, and its stored results."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic
from typing import Any

import numpy as np

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.dictionary.attachment import load_dictionary
from sensift.dictionary.audit.entry_checks import AuditedSense, check_entry, list_audited_senses
from sensift.dictionary.audit.findings import Finding, FindingWithUses
from sensift.dictionary.audit.headwords import Headword, list_headwords, report_missing_headword
from sensift.errors import ConflictError, InputError, NotFoundError
from sensift.jobs.executor import map_in_processes
from sensift.jobs.runner import register_job, run_job, start_job
from sensift.review.entry import open_entry
from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import Store
from sensift.store.dictionaries import find_dictionary_version
from sensift.store.jobs import Job, find_latest_job
from sensift.store.result_cache import load_result, save_result
from sensift.words.language_resources import get_language_resources

STATE_KEY = "audit"
BATCH_COST = 60_000  # in uses
WORD_COST = 2000  # the fixed cost of analysing a word, in uses
MIN_PARALLEL_BATCHES = 4  # fewer are not worth starting processes for
SAVE_INTERVAL_SECONDS = 5

# A headword with its senses, or with None if the dictionary lacks it.
type AuditTask = tuple[str, list[AuditedSense] | None]


@dataclass
class AuditState:
    digest: str  # of the dictionary file
    language: str
    target_languages: list[str]
    headword_count: int
    skipped_headwords: list[str]
    audited_count: int
    findings: list[Finding]  # best first
    batch_by_key: dict[str, int]  # the batch whose record has a finding's uses

    @property
    def is_finished(self) -> bool:
        return self.audited_count >= self.headword_count

    def get_finding(self, key: str) -> Finding:
        if finding := next((finding for finding in self.findings if finding.key == key), None):
            return finding
        raise NotFoundError("The current audit has no such finding. Reload the list.")


def load_audit(corpus: StoredCorpus) -> AuditState | None:
    """Return the possibly partial audit of the attached dictionary, or None if none has started."""
    record = load_result(corpus, STATE_KEY)
    version = find_dictionary_version(corpus.store, corpus.name)
    if not record or not version or record["digest"] != version.digest:
        return None
    return AuditState(
        digest=record["digest"],
        language=record["language"],
        target_languages=record["target_languages"],
        headword_count=record["headword_count"],
        skipped_headwords=record["skipped_headwords"],
        audited_count=record["audited_count"],
        findings=list(map(Finding.from_record, record["findings"])),
        batch_by_key=record["batch_by_key"],
    )


def _save_audit(corpus: StoredCorpus, state: AuditState) -> None:
    state.findings.sort(key=lambda finding: (-finding.score, finding.headword, finding.key))
    record = {
        "digest": state.digest,
        "language": state.language,
        "target_languages": state.target_languages,
        "headword_count": state.headword_count,
        "skipped_headwords": state.skipped_headwords,
        "audited_count": state.audited_count,
        "findings": [finding.to_record() for finding in state.findings],
        "batch_by_key": state.batch_by_key,
    }
    save_result(corpus, STATE_KEY, record, permanent=True)


def load_positions(corpus: StoredCorpus, state: AuditState, finding: Finding) -> np.ndarray:
    """Return the position keys of all uses of `finding`, the best first."""
    if not finding.use_count:
        return np.empty(0, np.int64)
    record = load_result(corpus, f"{STATE_KEY} {state.batch_by_key[finding.key]}") or {}
    if finding.key not in record:
        raise ConflictError("The audit was restarted just now. Reload the list.")
    return np.asarray(record[finding.key])


def get_audit_job(corpus: StoredCorpus) -> Job | None:
    return find_latest_job(corpus.store, _make_job_key(corpus))


def require_no_active_audit(corpus: StoredCorpus) -> None:
    if (job := get_audit_job(corpus)) and job.is_active:
        raise ConflictError(f"An audit of {corpus.name} is running. Wait for it, or cancel it.")


def start_audit(corpus: StoredCorpus, link: str = "", author: str = "") -> Job:
    """Audit in the background, or return the active job. An interrupted audit is resumed."""
    return start_job(*_describe_job(corpus), key=_make_job_key(corpus), link=link, author=author)


def run_audit(corpus: StoredCorpus, progress: ProgressCallback = ignore_progress) -> AuditState:
    """Audit in this process and its workers. An interrupted audit is resumed."""
    run_job(*_describe_job(corpus), progress, key=_make_job_key(corpus))
    if state := load_audit(corpus):
        return state
    raise ConflictError(f"{corpus.name} or its dictionary was replaced during the audit. Run it again.")


def _make_job_key(corpus: StoredCorpus) -> str:
    return f"audit {corpus.stamp}"


def _describe_job(corpus: StoredCorpus) -> tuple[Store, Any, dict[str, Any], str]:
    dictionary = load_dictionary(corpus)
    if not corpus.get_target_languages(dictionary.language):
        raise InputError(f"{corpus.name} has no translations, which an audit needs.")
    return corpus.store, run_audit_job, {"corpus": corpus.name}, f"Auditing {dictionary.file_name}"


@register_job
def run_audit_job(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> None:
    corpus = open_corpus(store, arguments["corpus"])
    progress("Reading the dictionary", 0)
    dictionary = load_dictionary(corpus)
    language = dictionary.language
    headwords, skipped = list_headwords(corpus, dictionary)
    get_language_resources(corpus, language)  # stores the embeddings, so that no worker computes them
    state = load_audit(corpus)
    if not state or state.is_finished or state.headword_count != len(headwords):
        targets = list(dictionary.target_tags)
        state = AuditState(dictionary.digest, language, targets, len(headwords), skipped, 0, [], {})
    _save_audit(corpus, state)

    def make_task(headword: Headword) -> AuditTask:
        if not headword.is_listed:
            return headword.text, None
        return headword.text, list_audited_senses(open_entry(corpus, language, headword.text), dictionary)

    costs = np.cumsum([0, *map(_estimate_cost, headwords)])
    batches = [batch for batch in _iter_batches(costs) if batch.start >= state.audited_count]
    outputs = map_in_processes(
        audit_headwords,
        (
            (corpus, language, state.target_languages, list(map(make_task, headwords[batch])))
            for batch in batches
        ),
        1 if len(batches) < MIN_PARALLEL_BATCHES else None,
    )
    last_save_time = monotonic()
    try:
        progress("Comparing the entries with the corpus", costs[state.audited_count] / max(costs[-1], 1))
        for batch, results in zip(batches, outputs, strict=True):
            results_by_key = {result.finding.key: result for result in results}
            positions = {
                key: result.positions for key, result in results_by_key.items() if len(result.positions)
            }
            save_result(corpus, f"{STATE_KEY} {batch.start}", positions, permanent=True)
            # Two headwords may be spellings of one lemma.
            for key in results_by_key.keys() - state.batch_by_key.keys():
                state.findings.append(results_by_key[key].finding)
                state.batch_by_key[key] = batch.start
            state.audited_count = batch.stop
            if monotonic() > last_save_time + SAVE_INTERVAL_SECONDS:
                _save_audit(corpus, state)
                last_save_time = monotonic()
            progress("Comparing the entries with the corpus", costs[batch.stop] / costs[-1])
    finally:
        outputs.close()
        _save_audit(corpus, state)


def _estimate_cost(headword: Headword) -> int:
    if not headword.is_listed:
        return headword.use_count // 10 + WORD_COST // 20
    return headword.use_count + min(WORD_COST, 20 * (headword.use_count + 1))


def _iter_batches(cumulative_costs: np.ndarray) -> Iterator[slice]:
    start = 0
    while start < len(cumulative_costs) - 1:
        stop = int(cumulative_costs[:-1].searchsorted(cumulative_costs[start] + BATCH_COST))
        yield slice(start, stop)
        start = stop


def audit_headwords(
    corpus: StoredCorpus, language: str, targets: list[str], tasks: list[AuditTask]
) -> list[FindingWithUses]:
    results = []
    for headword, senses in tasks:
        if senses is None:
            results += report_missing_headword(corpus, language, targets, headword)
        else:
            results += check_entry(corpus, language, targets, headword, senses)
    return results
