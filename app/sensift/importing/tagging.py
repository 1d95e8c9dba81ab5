"""Tagging and parsing a headword language of a stored corpus with spaCy, as a resumable job."""

import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass, replace
from importlib import invalidate_caches
from importlib.util import find_spec
from typing import Any

import numpy as np

from sensift import __version__, config
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.corpus.grammar.parsing import Parse, list_token_rows, parse_rows
from sensift.corpus.grammar.retagging import apply_parse
from sensift.corpus.grammar.spacy_models import LocalModel, ModelRelease, list_offered_models, resolve_model
from sensift.corpus.languages import get_language_name, resolve_language
from sensift.errors import InputError, SensiftError
from sensift.jobs.executor import map_in_processes
from sensift.jobs.runner import register_job, run_job, start_job
from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import Store
from sensift.store.jobs import Job, current_job
from sensift.store.result_cache import load_result, save_result
from sensift.store.versions import publish_corpus

TASK_ROW_COUNT = 500  # a few seconds of parsing: the most that an interruption loses per worker
TAGGING_STAGE = "Tagging and parsing"


@dataclass(frozen=True)
class TaggingRequest:
    language: str | None = None  # by default the first headword language
    model: str = ""  # a name or a directory; by default the language's release
    allow_download: bool = False

    def resolve_model(self, language: str) -> LocalModel | ModelRelease:
        """Return the model for the tag `language`. Raise InputError if it cannot be used as requested."""
        if not can_run_spacy():
            raise InputError(
                "Tagging needs spaCy, and Sensift's `grammar` extra is not installed.",
                cli_hint="Run pip install 'sensift[grammar]'.",
            )
        model = resolve_model(self.model, language)
        if isinstance(model, ModelRelease) and not self.allow_download:
            raise InputError(
                f"The model {model.name} ({model.size_mb} MB, licence {model.licence}) is not downloaded.",
                cli_hint="Add --download to download it, or name another with --model.",
            )
        return model


def is_spacy_installed() -> bool:
    invalidate_caches()  # another process may have installed it
    return find_spec("spacy") is not None


def can_run_spacy() -> bool:
    """Return whether spaCy is installed, or a job can install it."""
    return is_spacy_installed() or bool(config.get_launcher_path())


def make_offered_request(
    corpus: StoredCorpus, language: str | None, name: str, allow_download: bool
) -> TaggingRequest:
    """Return the request of a web client, whose model `name` must be empty or in `list_offered_models`."""
    source = resolve_language(language or corpus.sources[0], corpus.sources)
    models = list_offered_models(source)
    if name and name not in models:
        raise InputError(
            f"There is no {get_language_name(source)} model “{name}”. "
            f"The models are: {', '.join(models) or 'none'}."
        )
    model = models.get(name)
    return TaggingRequest(
        source, str(model.directory) if isinstance(model, LocalModel) else name, allow_download
    )


def make_tagging_job_key(corpus_name: str) -> str:
    return f"annotate {corpus_name}"


def start_tagging_job(corpus: StoredCorpus, request: TaggingRequest, link: str, author: str) -> Job:
    """Validate `request`, and queue its job."""
    arguments = _make_job_arguments(corpus, request)
    key = make_tagging_job_key(corpus.name)
    title = f"Tag {corpus.name}"
    return start_job(corpus.store, execute_tagging, arguments, title, key=key, link=link, author=author)


def start_tagging_after_import(store: Store, name: str) -> None:
    """Queue the tagging of the corpus that the current job has imported, for the same author."""
    author = job.author if (job := current_job.get()) else ""
    start_tagging_job(open_corpus(store, name), TaggingRequest(allow_download=True), "", author)


def run_tagging_job(
    corpus: StoredCorpus, request: TaggingRequest, progress: ProgressCallback = ignore_progress
) -> str:
    """Validate `request`, run its job in this process, and return a summary."""
    arguments = _make_job_arguments(corpus, request)
    key = make_tagging_job_key(corpus.name)
    return str(run_job(corpus.store, execute_tagging, arguments, f"Tag {corpus.name}", progress, key=key))


def _make_job_arguments(corpus: StoredCorpus, request: TaggingRequest) -> dict[str, Any]:
    language = resolve_language(request.language or corpus.sources[0], corpus.languages)
    if language not in corpus.sources:
        raise InputError(
            f"{get_language_name(language)} is not a headword language of {corpus.name}.",
            cli_hint=f"Make it one with `sensift headwords {corpus.name} {language}`.",
        )
    model = request.resolve_model(language)
    return {
        "corpus": corpus.name,
        "language": language,
        "model": str(model.directory) if isinstance(model, LocalModel) else model.name,
    }


@register_job
def execute_tagging(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> str:
    """Install spaCy and download the model where necessary, then call `tag_corpus`."""
    if not is_spacy_installed():
        progress("Installing spaCy", 0)
        _install_spacy()
    model = resolve_model(arguments["model"], arguments["language"])
    if isinstance(model, ModelRelease):
        from sensift.importing.model_download import download_model  # httpx is slow to import

        model = download_model(model, progress)
    return tag_corpus(open_corpus(store, arguments["corpus"]), arguments["language"], model, progress)


def _install_spacy() -> None:
    if launcher := config.get_launcher_path():
        subprocess.run([sys.executable, launcher, "install", "grammar"], check=False)
    if not is_spacy_installed():
        raise SensiftError("spaCy could not be installed. Check the connection; the log has the details.")


def tag_corpus(
    corpus: StoredCorpus, language: str, model: LocalModel, progress: ProgressCallback = ignore_progress
) -> str:
    """Replace `corpus` with a version in which `language` is tagged and parsed, and return a summary.

    Each task's output is saved with the current version, so a repeated call does only the remaining tasks.
    """
    parse = _parse_corpus(corpus, language, model, progress)
    progress("Choosing lemmas", 0)
    contents = corpus.read_rows()
    side = apply_parse(contents.sides[language], parse)
    del parse
    summary = (
        f"{len(side.tokens.values):,} {get_language_name(language)} tokens were "
        f"{'tagged' if side.dependencies is None else 'tagged and parsed'} with {model.name} {model.version}."
    )
    report = corpus.read_report()
    report["notes"] = [*report.get("notes", []), summary]
    contents = replace(contents, sides={**contents.sides, language: side})
    publish_corpus(
        corpus.store, corpus.name, contents, corpus.sources, report, True, progress, corpus.version
    )
    return summary


def _parse_corpus(
    corpus: StoredCorpus, language: str, model: LocalModel, progress: ProgressCallback
) -> Parse:
    key_prefix = f"parse {__version__} {language} {model.fingerprint} {TASK_ROW_COUNT}"
    rows_by_key = {
        f"{key_prefix} {start}": np.arange(start, min(start + TASK_ROW_COUNT, corpus.row_count))
        for start in range(0, corpus.row_count, TASK_ROW_COUNT)
    }
    parses = {key: Parse.from_values(values) for key in rows_by_key if (values := load_result(corpus, key))}
    pending_keys = [key for key in rows_by_key if key not in parses]
    tasks = (
        (
            str(model.directory),
            list_token_rows(corpus.read_rows(rows_by_key[key], [language]).sides[language]),
        )
        for key in pending_keys
    )
    progress(TAGGING_STAGE, len(parses) / len(rows_by_key))
    with closing(map_in_processes(parse_rows, tasks)) as results:
        for key, parse in zip(pending_keys, results, strict=True):
            if len(parse.heads) and not any(parse.tags.names):
                raise InputError(f"The model {model.name} assigns no Universal Dependencies parts of speech.")
            save_result(corpus, key, parse.to_values(), permanent=True)
            parses[key] = parse
            progress(TAGGING_STAGE, len(parses) / len(rows_by_key))
    return Parse.concatenate([parses[key] for key in rows_by_key])
