"""The lexicon scan: ranking the headwords by their best finding."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic
from typing import Any, Self

import numpy as np

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.errors import InputError, NotFoundError
from sensift.jobs.executor import map_in_processes
from sensift.jobs.runner import register_job, run_job, start_job
from sensift.review.entry import open_entry
from sensift.search.query import format_headword_query
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.senses.descriptions import TranslationTerm, select_heading_terms
from sensift.senses.finding_scores import MAX_FINDING_SHARE
from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import Store
from sensift.store.jobs import Job, find_latest_job
from sensift.store.result_cache import load_result, save_result
from sensift.words.analysis import MIN_ROWS_FOR_STORED_ANALYSIS, analyse_word
from sensift.words.findings import MAX_TERMS, get_findings, summarise_findings
from sensift.words.lemma_kinds import find_function_words, find_proper_names
from sensift.words.lines import read_lines
from sensift.words.options import Options

MAX_RESULTS = 1000
PREFERRED_USE_COUNT = 200  # words near this use count are scanned first: they yield most per second
USES_PER_BATCH = 30_000  # the cost of one batch, in uses
WORD_OVERHEAD_USES = 300  # the fixed cost of a word, in uses
SAVE_INTERVAL_SECONDS = 2
MIN_FINDING_SIZE = 3  # two uses are too often similar by chance


@dataclass(frozen=True)
class ScanResult:
    """The best finding of a headword."""

    headword: str
    query: str
    score: float
    finding: str  # its id; empty in a list saved by 0.1.0, where `translation` selects the uses
    uses: int  # in the finding; a repeated sentence counts once
    total: int  # the use count of the headword
    documents: int  # 0 if the corpus names none
    dominant: str  # the document that most of the finding comes from, if any
    translation: str  # LANGUAGE:LEMMA, the most distinctive; empty if every use is paraphrased
    translations: dict[str, str]  # by language, the most distinctive first
    usual: dict[str, str]  # those of the word's other uses
    pattern: str  # its expression, or else its collocate
    row: int  # of the most typical use, from 1
    token: int
    text: str
    spans: list[tuple[int, int]]

    @property
    def selection(self) -> dict[str, str]:
        """The conditions that select the uses that were counted."""
        return (
            {"finding": self.finding} if self.finding else {"translation": self.translation, "only": "rare"}
        )

    def to_record(self) -> dict[str, Any]:
        """Serialize for the store, the API and `sensift scan --json`."""
        return {
            "headword": self.headword,
            "query": self.query,
            "score": self.score,
            "finding": self.finding,
            "uses": self.uses,
            "total": self.total,
            "documents": self.documents,
            "dominant": self.dominant,
            "translation": self.translation,
            "translations": self.translations,
            "usual": self.usual,
            "pattern": self.pattern,
            "row": self.row,
            "token": self.token,
            "text": self.text,
            "spans": self.spans,
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(
            headword=record["headword"],
            query=record["query"],
            score=record["score"],
            finding=record.get("finding", ""),
            uses=record["uses"],
            total=record["total"],
            documents=record["documents"],
            dominant=record["dominant"],
            translation=record["translation"],
            translations=record["translations"],
            usual=record["usual"],
            pattern=record["pattern"],
            row=record["row"],
            token=record["token"],
            text=record["text"],
            spans=[(start, end) for start, end in record["spans"]],
        )


@dataclass(frozen=True)
class ScanState:
    results: list[ScanResult]  # best first
    scanned_count: int  # headwords
    headword_count: int

    @property
    def finished(self) -> bool:
        return self.scanned_count >= self.headword_count


def load_scan(corpus: StoredCorpus, language: str) -> ScanState | None:
    """Return the saved state, which may be partial, or None if no scan has started."""
    if not (record := load_result(corpus, f"scan {language}")):
        return None
    return ScanState(list(map(ScanResult.from_record, record["leads"])), record["done"], record["total"])


def load_scan_results(corpus: StoredCorpus, language: str) -> list[ScanResult]:
    scan = load_scan(corpus, language)
    return scan.results if scan else []


def refresh_scan_result(corpus: StoredCorpus, language: str, result: ScanResult) -> ScanResult | None:
    """Recompute `result` if its word's forms or highlights were ever edited; None without a finding."""
    actions = open_entry(corpus, language, result.headword).actions
    fields = (change["field"] for action in actions for change in action.changes)
    is_edited = any(field.startswith(("form:", "links:")) for field in fields)
    return scan_headword(corpus, language, result.headword) if is_edited else result


def refresh_scan_results(corpus: StoredCorpus, language: str, results: list[ScanResult]) -> list[ScanResult]:
    """Apply `refresh_scan_result` to `results`, and omit those without a finding."""
    return [refreshed for result in results if (refreshed := refresh_scan_result(corpus, language, result))]


def list_skipped_headwords(corpus: StoredCorpus, language: str) -> list[str]:
    """Return the function words and very frequent words that a scan skips, the most frequent first."""
    counts = get_vocabulary_index(corpus, language).counts
    lemmas = _filter_lemmas(corpus, language, too_frequent=True)
    names = corpus.get_vocabulary(language).lemmas
    return [names[lemma] for lemma in lemmas[np.argsort(-counts[lemmas], kind="stable")]]


def get_scan_job(corpus: StoredCorpus, language: str) -> Job | None:
    return find_latest_job(corpus.store, _make_job_key(corpus, language))


def start_scan(
    corpus: StoredCorpus, language: str, link: str = "", author: str = "", again: bool = False
) -> Job:
    """Fill the list in the background, from where an earlier scan stopped unless `again` is set.

    If a scan is queued or running, return its job.
    """
    if (latest := get_scan_job(corpus, language)) and latest.is_active:
        return latest
    return start_job(
        *_describe_job(corpus, language, again), key=_make_job_key(corpus, language), link=link, author=author
    )


def run_scan(
    corpus: StoredCorpus, language: str, progress: ProgressCallback = ignore_progress, again: bool = False
) -> ScanState:
    """Finish the scan in this process, from the start if `again` is set, and return its state."""
    if again or not (scan := load_scan(corpus, language)) or not scan.finished:
        run_job(*_describe_job(corpus, language, again), progress, key=_make_job_key(corpus, language))
    return load_scan(open_corpus(corpus.store, corpus.name), language) or ScanState([], 0, 0)


def _make_job_key(corpus: StoredCorpus, language: str) -> str:
    return f"scan {corpus.stamp} {language}"


def _describe_job(
    corpus: StoredCorpus, language: str, again: bool = False
) -> tuple[Store, Any, dict[str, Any], str]:
    if not corpus.get_target_languages(language):
        raise InputError(f"{corpus.name} has no translations, and a scan looks for unusual ones.")
    arguments = {"corpus": corpus.name, "language": language, "again": again}
    return corpus.store, run_scan_job, arguments, f"Scanning {corpus.name} for unusual uses"


@register_job
def run_scan_job(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> None:
    corpus = open_corpus(store, arguments["corpus"])
    language = arguments["language"]
    headwords = _list_headwords(corpus, language)
    scan = None if arguments["again"] else load_scan(corpus, language)
    if scan and scan.headword_count != len(headwords):  # its position refers to another list of headwords
        scan = None
    results = scan.results if scan else []
    scanned_count = scan.scanned_count if scan else 0

    def save_state() -> None:
        results.sort(key=lambda result: (-result.score, result.headword))
        del results[MAX_RESULTS:]
        record = {
            "leads": [result.to_record() for result in results],
            "done": scanned_count,
            "total": len(headwords),
        }
        save_result(corpus, f"scan {language}", record, permanent=True)

    costs = np.cumsum([0, *(use_count + WORD_OVERHEAD_USES for _, use_count in headwords)])
    batches = list(_make_batches(headwords[scanned_count:]))
    save_state()
    last_save_time = monotonic()
    progress("Reading the headwords", costs[scanned_count] / max(costs[-1], 1))
    outputs = map_in_processes(
        scan_headwords, ((corpus, language, batch) for batch in batches), 1 if len(batches) < 4 else None
    )
    try:
        for batch, batch_results in zip(batches, outputs, strict=True):
            results += batch_results
            scanned_count += len(batch)
            if monotonic() > last_save_time + SAVE_INTERVAL_SECONDS:
                save_state()
                last_save_time = monotonic()
            progress("Reading the headwords", costs[scanned_count] / costs[-1])
    finally:
        outputs.close()
        save_state()


def _filter_lemmas(corpus: StoredCorpus, language: str, too_frequent: bool) -> np.ndarray:
    """Of the lemmas that are no names and have enough uses, return the `too_frequent` or the others."""
    vocabulary = corpus.get_vocabulary(language)
    counts = get_vocabulary_index(corpus, language).counts
    is_headword = vocabulary.lemma_is_word & ~find_proper_names(corpus, language)
    lemmas = np.flatnonzero(is_headword & (counts >= MIN_FINDING_SIZE / MAX_FINDING_SHARE))
    # Function words would dominate the results, since their translations vary with the grammar.
    is_function_word = find_function_words(corpus, language)[lemmas]
    is_skipped = (counts[lemmas] >= MIN_ROWS_FOR_STORED_ANALYSIS) | is_function_word
    return np.asarray(lemmas[is_skipped == too_frequent])


def _list_headwords(corpus: StoredCorpus, language: str) -> list[tuple[str, int]]:
    """Return the headwords to scan, in scan order, each with its use count."""
    vocabulary = corpus.get_vocabulary(language)
    counts = get_vocabulary_index(corpus, language).counts
    lemmas = _filter_lemmas(corpus, language, too_frequent=False)
    order = np.argsort(np.abs(np.log(counts[lemmas] / PREFERRED_USE_COUNT)), kind="stable")
    return [(vocabulary.lemmas[lemma], int(counts[lemma])) for lemma in lemmas[order]]


def _make_batches(words: list[tuple[str, int]]) -> Iterator[list[str]]:
    batch = []
    cost = 0
    for headword, uses in words:
        batch.append(headword)
        if (cost := cost + uses + WORD_OVERHEAD_USES) >= USES_PER_BATCH:
            yield batch
            batch = []
            cost = 0
    if batch:
        yield batch


def scan_headwords(corpus: StoredCorpus, language: str, headwords: list[str]) -> list[ScanResult]:
    return [result for headword in headwords if (result := scan_headword(corpus, language, headword))]


def scan_headword(corpus: StoredCorpus, language: str, headword: str) -> ScanResult | None:
    """Return the best finding of `headword` that has `MIN_FINDING_SIZE` uses and is no name, if any."""
    query = format_headword_query(corpus, language, headword)
    try:
        word = analyse_word(corpus, query, Options(language))
    except InputError, NotFoundError:  # a token such as `a|b`, which no query finds
        return None
    findings = get_findings(word)
    ranks = np.flatnonzero((findings.size >= MIN_FINDING_SIZE) & ~findings.is_name & findings.is_distinct)
    if not len(ranks) or word.headword != headword:
        return None
    (finding,) = summarise_findings(word, slice(ranks[0], ranks[0] + 1))
    (usual_terms,) = select_heading_terms(
        word.analysis, np.where(findings.of_use == ranks[0], -1, 0), MAX_TERMS
    )
    terms = finding.translations
    line = next(read_lines(word, finding.uses[:1]))
    return ScanResult(
        headword=headword,
        query=query,
        score=finding.score,
        finding=finding.id,
        uses=len(finding.uses),
        total=len(word),
        documents=finding.spread.documents,
        dominant=finding.spread.dominant,
        translation=f"{terms[0].language}:{terms[0].lemma}" if terms else "",
        translations=_select_best_term_per_language(terms),
        usual=_select_best_term_per_language(usual_terms),
        pattern=finding.expression or finding.collocate,
        row=line.row,
        token=line.token,
        text=line.source.text,
        spans=line.source.spans,
    )


def _select_best_term_per_language(terms: list[TranslationTerm]) -> dict[str, str]:
    best: dict[str, str] = {}
    for term in terms:
        best.setdefault(term.language, term.lemma)
    return best
