"""The pages of an import: the choice of files or of an OPUS corpus, the preview, the job and the report."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from pydantic import TypeAdapter, ValidationError

from sensift.corpus.languages import list_common_languages
from sensift.errors import ConflictError, InputError, NotFoundError, SensiftError
from sensift.formats.column_roles import NON_LANGUAGE_ROLES, parse_role
from sensift.importing import job_submission, opus
from sensift.importing.job_submission import ImportRequest
from sensift.importing.preview import ImportPreview, build_preview
from sensift.importing.replacement import describe_replacement
from sensift.importing.replacement_confirmation import estimate_request_cost, needs_confirmation
from sensift.importing.report import ImportReport, describe_offset
from sensift.importing.report_examples import read_example_texts
from sensift.store.corpora import StoredCorpus, list_corpora, open_corpus
from sensift.web.api.imports import LanguagesDep, build_report_url, receive_files
from sensift.web.dependencies import AuthorDep, CorpusDep, JobDep, OptionalText, StoreDep
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.middleware.error_handlers import get_error_status
from sensift.web.middleware.request_origin import redirect_to
from sensift.web.rendering import render_page
from sensift.web.urls import build_url

router = APIRouter(include_in_schema=False)
administrator_router = APIRouter(dependencies=[REQUIRE_ADMINISTRATOR])

ROLE_FIELD_PREFIX = "role:"
CODE_FIELD_PREFIX = "code:"  # a typed language code, which overrides the role selected for that column
# The Europarl languages, and others with large OPUS corpora.
OPUS_LANGUAGES = (
    "ar bg ca cs da de el en es et fi fr he hu it ja ko lt lv nl no pl pt ro ru sk sl sv tr uk zh"
)


def _build_import_context(store: StoreDep, corpus: OptionalText = None) -> dict[str, Any]:
    """Return the template context of every import page. With `corpus`, the import adds languages to it."""
    return {
        "corpus": open_corpus(store, corpus) if corpus else None,
        "target_corpus_name": corpus,
        "corpus_names": [stored.name for stored in list_corpora(store)],
        "all_languages": list_common_languages(),
    }


ImportContextDep = Annotated[dict[str, Any], Depends(_build_import_context)]


async def _parse_import_form(request: Request, corpus: OptionalText = None) -> ImportRequest:
    form = await request.form()
    values: dict[str, Any] = {
        key: value.strip() for key, value in form.items() if isinstance(value, str) and value
    }
    roles = {
        key.removeprefix(prefix): role
        for prefix in (ROLE_FIELD_PREFIX, CODE_FIELD_PREFIX)
        for key, role in values.items()
        if key.startswith(prefix) and role
    }
    values["source"] = values.get("source_code") or values.get("source", "")
    values |= {"corrections": roles, "languages": form.getlist("languages"), "add": bool(corpus)}
    try:
        return TypeAdapter(ImportRequest).validate_python({"name": corpus or ""} | values)
    except ValidationError as error:
        raise InputError(
            " ".join(f"{detail['loc'][0]}: {detail['msg']}." for detail in error.errors())
        ) from error


ImportRequestDep = Annotated[ImportRequest, Depends(_parse_import_form)]


@administrator_router.get("/import")
def show_upload_form(request: Request, context: ImportContextDep) -> Response:
    return render_page(request, "imports/choose.html", error_message="", **context)


@administrator_router.post("/import")
def submit_upload(request: Request, files: list[UploadFile], context: ImportContextDep) -> Response:
    try:
        token = receive_files(files)
    except InputError as error:
        return render_page(request, "imports/choose.html", 400, error_message=str(error), **context)
    return redirect_to(request, build_url("import", "files", token, corpus=context["target_corpus_name"]))


@administrator_router.get("/import/files/{token}")
def show_preview(request: Request, token: str, context: ImportContextDep) -> Response:
    return _render_preview(request, token, None, "", context)


@administrator_router.post("/import/files/{token}")
def submit_file_import(
    request: Request,
    store: StoreDep,
    token: str,
    import_request: ImportRequestDep,
    author: AuthorDep,
    context: ImportContextDep,
    action: Annotated[str, Form()] = "start",
    replacement_digest: Annotated[str, Form()] = "",
) -> Response:
    try:
        preview = build_preview(token, import_request.corrections, import_request.header_row)
        preview.check_languages()
        # Another header row renames the columns, so the user has not yet seen their roles.
        has_stale_roles = not import_request.corrections.keys() <= set(preview.list_keys())
        if (
            action != "start"
            or has_stale_roles
            or needs_confirmation(store, import_request, replacement_digest, lambda: preview.languages)
        ):
            return _render_preview(request, token, import_request, "", context, preview)
        job = job_submission.start_upload_import(
            store, token, import_request, build_report_url(import_request.name), author or ""
        )
    except SensiftError as error:
        return _render_preview(request, token, import_request, str(error), context)
    return redirect_to(request, build_url("import", "jobs", job.id))


def _find_invalid_roles(corrections: dict[str, str]) -> dict[str, str]:
    invalid_roles = {}
    for key, role in corrections.items():
        try:
            parse_role(role, key)
        except InputError:
            invalid_roles[key] = role
    return invalid_roles


def _build_form_preview(
    token: str, import_request: ImportRequest, invalid_roles: dict[str, str]
) -> ImportPreview:
    """Return the preview without the request's invalid values, so that the form can show their error."""
    corrections = {key: role for key, role in import_request.corrections.items() if key not in invalid_roles}
    with suppress(InputError):
        return build_preview(token, corrections, import_request.header_row)
    return build_preview(token, corrections)


def _render_preview(
    request: Request,
    token: str,
    import_request: ImportRequest | None,
    error_message: str,
    context: dict[str, Any],
    preview: ImportPreview | None = None,
) -> Response:
    invalid_codes = _find_invalid_roles(import_request.corrections) if import_request else {}
    try:
        preview = preview or _build_form_preview(token, import_request or ImportRequest(""), invalid_codes)
    except (InputError, NotFoundError) as error:
        return render_page(
            request, "imports/choose.html", get_error_status(error), error_message=str(error), **context
        )
    import_request = import_request or ImportRequest(preview.name)
    replacement = None
    with suppress(InputError):  # an unknown source language, which `error_message` names
        replacement = estimate_request_cost(
            request.app.state.store, import_request, lambda: preview.languages
        )
    return render_page(
        request,
        "imports/preview.html",
        400 if error_message else 200,
        preview=preview,
        invalid_codes=invalid_codes,
        import_request=import_request,
        other_roles=NON_LANGUAGE_ROLES,
        error_message=error_message,
        replacement=replacement,
        **context,
    )


@administrator_router.get("/import/jobs/{id}")
def show_import_job(request: Request, job: JobDep) -> Response:
    return render_page(request, "imports/job.html", job=job)


@administrator_router.get("/import/jobs/{id}/again")
def show_retry_form(request: Request, store: StoreDep, job: JobDep) -> Response:
    """Show the form of a failed or cancelled import, filled in with its arguments."""
    if not (job.arguments.get("upload") or job.arguments.get("opus")):
        raise InputError("This job imported neither uploaded files nor an OPUS corpus.")
    import_request = TypeAdapter(ImportRequest).validate_python(job.arguments)
    context = _build_import_context(store, import_request.name if import_request.add else None)
    if token := job.arguments.get("upload"):
        return _render_preview(request, token, import_request, "", context)
    return _render_opus_form(request, import_request, "", context, job.arguments["opus"])


@administrator_router.get("/import/opus")
def show_opus_form(
    request: Request,
    languages: LanguagesDep,
    context: ImportContextDep,
    source: str = "",
    source_code: str = "",
) -> Response:
    source = context["corpus"].sources[0] if context["corpus"] else source_code.strip() or source
    return _render_opus_form(request, ImportRequest("", source, languages=languages), "", context)


@administrator_router.post("/import/opus")
def submit_opus_import(
    request: Request,
    store: StoreDep,
    offer: Annotated[str, Form()],
    import_request: ImportRequestDep,
    author: AuthorDep,
    context: ImportContextDep,
    replacement_digest: Annotated[str, Form()] = "",
) -> Response:
    named_request = replace(import_request, name=import_request.name or offer)
    try:
        opus_corpus = opus.find_opus_corpus(offer, import_request.source, import_request.languages)
        opus_corpus.check_limits(import_request.first)
        if needs_confirmation(store, named_request, replacement_digest, lambda: opus_corpus.languages):
            return _render_opus_form(request, import_request, "", context, offer)
        job = job_submission.start_opus_import(
            store, offer, named_request, build_report_url(named_request.name), author or ""
        )
    except SensiftError as error:
        return _render_opus_form(request, import_request, str(error), context, offer)
    return redirect_to(request, build_url("import", "jobs", job.id))


def _render_opus_form(
    request: Request,
    import_request: ImportRequest,
    error_message: str,
    context: dict[str, Any],
    offer_name: str = "",
) -> Response:
    offers = None
    try:
        if import_request.source and import_request.languages:
            offers = opus.search_corpora(import_request.source, import_request.languages)
        elif import_request.languages:
            error_message = "Choose the language of the headwords."
    except SensiftError as error:
        error_message = str(error)
    replacement = None
    if offers:
        offer = next(
            (candidate for candidate in offers if candidate.corpus.casefold() == offer_name.casefold()),
            offers[0],
        )
        offer_name = offer.corpus
        named_request = replace(import_request, name=import_request.name or offer_name)
        replacement = estimate_request_cost(request.app.state.store, named_request, lambda: offer.languages)
    common_languages = [
        tag
        for tag in list_common_languages()
        if tag in OPUS_LANGUAGES.split() or tag in import_request.languages
    ]
    return render_page(
        request,
        "imports/opus.html",
        400 if error_message else 200,
        import_request=import_request,
        offers=offers,
        common_languages=common_languages,
        error_message=error_message,
        selected_offer=offer_name,
        replacement=replacement,
        **context,
    )


@administrator_router.post("/corpora/{name}/headwords")
def add_headword_language(
    request: Request, corpus: CorpusDep, language: Annotated[str, Form()], author: AuthorDep
) -> Response:
    try:
        job = job_submission.start_add_source_job(
            corpus, language, build_url("corpora", corpus.name), author or ""
        )
    except (InputError, ConflictError) as error:
        return _render_report(request, corpus, get_error_status(error), str(error), language)
    return redirect_to(request, build_url("jobs", job.id))


@router.get("/corpora/{name}/report")
def show_report(request: Request, corpus: CorpusDep) -> Response:
    return _render_report(request, corpus)


def _render_report(
    request: Request,
    corpus: StoredCorpus,
    status: int = 200,
    error_message: str = "",
    selected_language: str = "",
) -> Response:
    report = asdict(ImportReport()) | corpus.read_report()
    return render_page(
        request,
        "imports/report.html",
        status,
        error_message=error_message,
        selected_language=selected_language,
        replacement_lines=describe_replacement(report),
        corpus=corpus,
        report=report,
        examples=read_example_texts(corpus, report),
        describe_offset=describe_offset,
        other_roles=NON_LANGUAGE_ROLES,
    )


router.include_router(administrator_router)
