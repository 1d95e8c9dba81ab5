"""Validating import requests from the pages and the API, and starting their background jobs."""

from dataclasses import asdict, dataclass, field
from typing import Any

from sensift.corpus.languages import parse_language, resolve_language
from sensift.corpus.row_metadata import compile_reference_rule
from sensift.errors import InputError
from sensift.formats.column_roles import parse_role
from sensift.importing import jobs, uploads
from sensift.importing.opus_codes import parse_opus_language
from sensift.importing.tagging import TaggingRequest
from sensift.jobs.runner import JobFunction, start_job
from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import Store
from sensift.store.jobs import Job
from sensift.store.versions import validate_corpus_name


@dataclass
class ImportRequest:
    name: str
    source: str = ""
    replace: bool = False
    add: bool = False  # add languages to the corpus of this name
    languages: list[str] = field(default_factory=list)
    unaligned: bool = False
    corrections: dict[str, str] = field(default_factory=dict)
    references: str = ""
    first: int = 0
    annotate: bool = False  # tag the corpus afterwards, downloading the default model if necessary
    header_row: int | None = None


def start_upload_import(store: Store, token: str, request: ImportRequest, link: str, author: str) -> Job:
    uploads.get_upload_directory(token)
    return _start_import_job(store, jobs.import_upload, request, {"upload": token}, link, author)


def start_opus_import(store: Store, corpus: str, request: ImportRequest, link: str, author: str) -> Job:
    if not request.languages:
        raise InputError("Choose at least one language of translation.")
    request.source = request.source and parse_opus_language(request.source)
    request.languages = list(map(parse_opus_language, request.languages))
    return _start_import_job(store, jobs.import_opus, request, {"opus": corpus}, link, author)


def _start_import_job(
    store: Store,
    job_function: JobFunction,
    request: ImportRequest,
    input_arguments: dict[str, Any],
    link: str,
    author: str,
) -> Job:
    if request.add:
        request.source = open_corpus(store, request.name).sources[0]
    else:
        validate_corpus_name(store, request.name, request.replace)
    if not request.source:
        raise InputError("Choose the language of the headwords.")
    if request.annotate:
        TaggingRequest(allow_download=True).resolve_model(parse_language(request.source))
    if request.first < 0:
        raise InputError("The number of rows cannot be negative.")
    for text in (request.source, *request.languages):
        parse_language(text)
    for key, role in request.corrections.items():
        parse_role(role, key)
    if request.references:
        compile_reference_rule(request.references)
    title = f"Add languages to {request.name}" if request.add else f"Import {request.name}"
    return start_job(
        store,
        job_function,
        asdict(request) | input_arguments,
        title,
        key=jobs.make_import_job_key(request.name),
        link=link,
        author=author,
    )


def start_add_source_job(corpus: StoredCorpus, language: str, link: str, author: str) -> Job:
    arguments = {"name": corpus.name, "language": resolve_language(language, corpus.languages)}
    title = f"Add headwords to {corpus.name}"
    key = jobs.make_import_job_key(corpus.name)
    return start_job(corpus.store, jobs.add_source, arguments, title, key=key, link=link, author=author)
