"""The page that starts the tagging of a corpus."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from sensift.corpus.grammar.spacy_models import ModelRelease, get_models_directory, list_offered_models
from sensift.errors import ConflictError, InputError
from sensift.importing.tagging import (
    can_run_spacy,
    is_spacy_installed,
    make_offered_request,
    make_tagging_job_key,
    start_tagging_job,
)
from sensift.search.query import resolve_source_language
from sensift.store.corpora import StoredCorpus
from sensift.store.jobs import find_latest_job
from sensift.web.dependencies import AuthorDep, CorpusDep, OptionalText
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.middleware.error_handlers import get_error_status
from sensift.web.middleware.request_origin import redirect_to
from sensift.web.rendering import render_page
from sensift.web.urls import build_url

router = APIRouter(
    prefix="/corpora/{name}/annotate", include_in_schema=False, dependencies=[REQUIRE_ADMINISTRATOR]
)


@router.get("")
def show_tagging_form(request: Request, corpus: CorpusDep, language: OptionalText = None) -> Response:
    return _render_tagging_form(request, corpus, language)


@router.post("")
def submit_tagging_form(
    request: Request,
    corpus: CorpusDep,
    author: AuthorDep,
    language: OptionalText = None,
    model: Annotated[str, Form()] = "",
    download: Annotated[str, Form()] = "",
) -> Response:
    """The button of a model on this machine sends its name in `model`, and any other in `download`."""
    try:
        tagging_request = make_offered_request(corpus, language, model or download, bool(download))
        link = build_url("corpora", corpus.name, language=language)
        job = start_tagging_job(corpus, tagging_request, link, author or "")
    except (InputError, ConflictError) as error:
        return _render_tagging_form(request, corpus, language, get_error_status(error), str(error))
    return redirect_to(request, build_url("jobs", job.id))


def _render_tagging_form(
    request: Request, corpus: StoredCorpus, language: str | None, status: int = 200, error_message: str = ""
) -> Response:
    source = resolve_source_language(corpus, language)
    models = list_offered_models(source)
    return render_page(
        request,
        "tagging/form.html",
        status,
        corpus=corpus,
        source=source,
        models=models,
        downloadable_names=[name for name, model in models.items() if isinstance(model, ModelRelease)],
        models_directory=get_models_directory(),
        can_run_spacy=can_run_spacy(),
        is_spacy_installed=is_spacy_installed(),
        job=find_latest_job(corpus.store, make_tagging_job_key(corpus.name)),
        error_message=error_message,
    )
