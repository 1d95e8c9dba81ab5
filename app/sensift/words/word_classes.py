"""A corpus's word classes: computed once, as a job, and stored."""

from typing import Any, NamedTuple

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.ragged import RaggedArray
from sensift.corpus.languages import get_language_name, resolve_language
from sensift.errors import ConflictError, InputError
from sensift.jobs.runner import register_job, run_job, start_job
from sensift.store.corpora import StoredCorpus, list_corpora, open_corpus
from sensift.store.database import Store
from sensift.store.jobs import Job, find_latest_job
from sensift.store.result_cache import has_result, load_result, save_result
from sensift.word_classes.induction import WordClasses, get_default_class_count, induce_word_classes
from sensift.words.analysis import WordAnalysis

METHODS = ("brown", "unsupos")
MAX_CLASS_COUNT = 3200  # building the hierarchy takes cubic time in the class count
MAX_LISTED_FORMS = 3
WORDS_SHOWN = 14


class WordClassRequest(NamedTuple):
    corpus: StoredCorpus
    language: str
    method: str
    size: int

    @property
    def result_key(self) -> str:
        return f"classes {self.language} {self.method} {self.size}"

    @property
    def job_key(self) -> str:
        return f"{self.result_key} {self.corpus.stamp}"

    @property
    def title(self) -> str:
        return f"Finding the {get_language_name(self.language)} word classes of {self.corpus.name}"

    @property
    def arguments(self) -> dict[str, Any]:
        return {
            "corpus": self.corpus.name,
            "language": self.language,
            "method": self.method,
            "size": self.size,
        }


class ClassMembers(NamedTuple):
    """The other words in the class of one form."""

    form: str
    path: str
    words: list[str]
    more: int


def make_class_request(
    corpus: StoredCorpus, language: str | None = None, method: str = "brown", size: int | None = None
) -> WordClassRequest:
    """Validate the parameters of a request. The defaults are those that pages and patterns use."""
    language = resolve_language(language, list(corpus.languages)) if language else corpus.sources[0]
    if method not in METHODS:
        raise InputError(f"There is no method “{method}” for word classes. Choose {' or '.join(METHODS)}.")
    if size is not None and not 1 <= size <= MAX_CLASS_COUNT:
        raise InputError(f"The number of classes must be from 1 to {MAX_CLASS_COUNT}, and {size} is not.")
    vocabulary = corpus.get_vocabulary(language)
    if not any(vocabulary.forms):
        raise InputError(
            f"{corpus.name} has no {get_language_name(language)} text, so it has no word classes."
        )
    return WordClassRequest(corpus, language, method, size or get_default_class_count(vocabulary))


def load_classes(request: WordClassRequest) -> WordClasses | None:
    """Return the stored classes, or None if they have not been computed."""
    if not has_result(request.corpus, request.result_key):
        return None
    return _read_classes(request.corpus, request.result_key)


@cache_on_owner
def _read_classes(corpus: StoredCorpus, result_key: str) -> WordClasses:
    record = _require_result(corpus, load_result(corpus, result_key))
    return WordClasses(
        paths=record["paths"],
        forms=record["forms"],
        counts=record["counts"],
        class_of=record["class_of"],
        word_of=record["word_of"],
        tags=record["tags"],
    )


def _serialize_classes(classes: WordClasses) -> dict[str, Any]:
    return {
        "paths": classes.paths,
        "forms": classes.forms,
        "counts": classes.counts,
        "class_of": classes.class_of,
        "word_of": classes.word_of,
        "tags": classes.tags,
    }


def get_or_compute_classes(
    request: WordClassRequest, progress: ProgressCallback = ignore_progress
) -> WordClasses:
    """Return the stored classes, and compute them in this process first if they are missing."""
    if not has_result(request.corpus, request.result_key):
        # The job key differs from a background job's, so the user does not wait for a queued one.
        run_job(request.corpus.store, run_classes_job, request.arguments, request.title, progress)
    return _require_result(request.corpus, load_classes(request))


def start_classes_job(request: WordClassRequest, author: str = "") -> Job:
    store = request.corpus.store
    link = f"/corpora/{request.corpus.name}"
    return start_job(
        store,
        run_classes_job,
        request.arguments,
        request.title,
        key=request.job_key,
        link=link,
        author=author,
    )


def get_classes_job(request: WordClassRequest) -> Job | None:
    return find_latest_job(request.corpus.store, request.job_key)


def start_missing_classes_jobs(store: Store) -> None:
    """Queue the classes of every headword language that has none, unless that was tried before."""
    for corpus in list_corpora(store):
        for source in filter(corpus.languages.get, corpus.sources):
            request = make_class_request(corpus, source)
            if not has_result(corpus, request.result_key) and not get_classes_job(request):
                start_classes_job(request)


@register_job
def run_classes_job(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> None:
    corpus = open_corpus(store, arguments["corpus"])
    request = make_class_request(corpus, arguments["language"], arguments["method"], arguments["size"])
    if has_result(corpus, request.result_key):
        return
    batches = []
    for excerpt in corpus.iter_batches(languages=[request.language], include_texts=False):
        progress("Reading the text", 0.1 * excerpt.row_indices[0] / corpus.row_count)
        batches.append(excerpt.sides[request.language].tokens)
    tokens = RaggedArray.concatenate(batches)
    vocabulary = corpus.get_vocabulary(request.language)
    batches.clear()
    classes = induce_word_classes(
        tokens,
        vocabulary,
        request.method,
        request.size,
        lambda stage, share: progress(stage, 0.1 + 0.9 * share),
    )
    save_result(corpus, request.result_key, _serialize_classes(classes), permanent=True)


def list_class_members(word: WordAnalysis, classes: WordClasses) -> list[ClassMembers]:
    """Return the other members of the classes of the most frequent forms of `word`."""
    forms = classes.word_of[word.matches.types[word.matches.tokens.offsets[:-1]]]
    own_forms, counts = np.unique(forms[forms >= 0], return_counts=True)
    members_by_class: dict[int, ClassMembers] = {}
    for form in own_forms[np.argsort(-counts, kind="stable")].tolist():
        class_index = int(classes.class_of[form])
        others = [
            classes.forms[other]
            for other in np.setdiff1d(classes.get_members(class_index), own_forms).tolist()
        ]
        if others and class_index not in members_by_class:
            omitted_count = max(len(others) - WORDS_SHOWN, 0)
            members_by_class[class_index] = ClassMembers(
                classes.forms[form], classes.paths[class_index], others[:WORDS_SHOWN], omitted_count
            )
        if len(members_by_class) == MAX_LISTED_FORMS:
            break
    return list(members_by_class.values())


def _require_result[Result](corpus: StoredCorpus, result: Result | None) -> Result:
    if result is None:
        raise ConflictError(f"The corpus {corpus.name} was replaced or removed just now. Try again.")
    return result
