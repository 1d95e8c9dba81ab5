"""FastAPI dependencies and parameter types: the store, the user, and the corpus and word in the URL."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Form, Query, Request
from pydantic import BeforeValidator

from sensift.accounts.users import ACCOUNTS_REQUIRED_MESSAGE
from sensift.contexts.encoder_files import validate_downloaded_encoder
from sensift.corpus.languages import get_base_language, resolve_language
from sensift.discovery.selection import Selection, SortOrder, UseFilter
from sensift.discovery.verdict_requests import build_version_token
from sensift.errors import ConflictError, InputError, NotFoundError
from sensift.jobs.runner import start_job
from sensift.review.entry import Entry
from sensift.senses.settings import Preset
from sensift.store.accounts import User
from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import Store
from sensift.store.jobs import Job, get_job
from sensift.web.urls import PathSegment, build_url
from sensift.words.analysis import (
    AnalysisPlan,
    WordAnalysis,
    make_job_arguments,
    plan_analysis,
    run_analysis,
    run_analysis_job,
)
from sensift.words.entry_lookup import resolve_query_entry
from sensift.words.options import EvidenceKind, Options

WORD_PATH = "/corpora/{name}/words/{query}"
DISPLAY_LANGUAGES_COOKIE = "sensift_show"
# Until the user chooses display languages, the browser's languages are preferred, then the fallbacks.
DEFAULT_DISPLAY_LANGUAGE_COUNT = 2
FALLBACK_DISPLAY_LANGUAGES = ("en", "de", "fr", "es", "it")

FORM_ERRORS = (InputError, NotFoundError, ConflictError)  # shown next to the form that caused them

# An HTML form also submits its empty fields.
BLANK_AS_NONE = BeforeValidator(lambda value: None if value == "" else value)
FormField = Annotated[str, Form()]
OptionalInt = Annotated[int | None, BLANK_AS_NONE]
OptionalText = Annotated[str | None, BLANK_AS_NONE]
CheckboxValue = Annotated[bool, BeforeValidator(lambda value: value or False)]
StringListQuery = Annotated[list[str], Query(default_factory=list, max_length=2000)]
PageNumber = Annotated[int, Query(alias="page", ge=1)]
PageSize = Annotated[int, Query(ge=1, le=1000)]
ContextReach = Annotated[int, Query(ge=1, le=50)]  # rows on either side of a use


class AnalysisPendingError(Exception):
    """A very frequent word is being analysed by a background job."""

    def __init__(self, job: Job, plan: AnalysisPlan) -> None:
        self.job = job
        self.plan = plan


async def _get_store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


StoreDep = Annotated[Store, Depends(_get_store)]


def _open_path_corpus(store: StoreDep, name: PathSegment) -> StoredCorpus:
    return open_corpus(store, name)


def open_request_corpus(request: Request) -> StoredCorpus:
    return _open_path_corpus(request.app.state.store, unquote(request.path_params["name"]))


async def _get_author(request: Request) -> str | None:
    return request.state.author or None


def _split_commas(values: list[str]) -> tuple[str, ...]:
    """Treat `languages=en,de` like `languages=en&languages=de`."""
    return tuple(part for value in values for part in value.split(",") if part)


def _parse_encoder(encoder: OptionalText = None) -> str | None:
    validate_downloaded_encoder(encoder)
    return encoder


async def _parse_options(
    languages: StringListQuery,
    regroup: StringListQuery,
    encoder: Annotated[str | None, Depends(_parse_encoder)],
    language: OptionalText = None,
    evidence: Annotated[EvidenceKind | None, BLANK_AS_NONE] = None,
    pos: OptionalText = None,
    preset: Preset = "default",
    k: OptionalInt = None,
    m: OptionalInt = None,
    seed: OptionalInt = None,
) -> Options:
    return Options(
        language=language,
        languages=_split_commas(languages),
        evidence=evidence,
        pos=pos,
        preset=preset,
        k=k,
        m=m,
        seed=seed or 0,
        encoder=encoder,
        regroup=_split_commas(regroup),
    )


async def _parse_selection(
    use: StringListQuery,
    supercluster: OptionalInt = None,
    cluster: OptionalInt = None,
    pattern: OptionalText = None,
    like: OptionalText = None,
    finding: OptionalText = None,
    only: Annotated[UseFilter | None, BLANK_AS_NONE] = None,
    sense: OptionalText = None,
    direct: CheckboxValue = False,
    flag: OptionalText = None,
    note: OptionalText = None,
    translation: OptionalText = None,
    form: OptionalText = None,
    date: OptionalText = None,
    document: OptionalText = None,
    speaker: OptionalText = None,
    original: OptionalText = None,
    outside: OptionalText = None,
    distinct: CheckboxValue = False,
    compared: OptionalText = None,
    text: OptionalText = None,
    sort: Annotated[SortOrder | None, BLANK_AS_NONE] = None,
) -> Selection:
    return Selection(
        use=tuple(use),
        supercluster=supercluster,
        cluster=cluster,
        pattern=pattern,
        like=like,
        finding=finding,
        only=only,
        sense=sense,
        direct=direct,
        flag=flag,
        note=note,
        translation=translation,
        form=form,
        date=date,
        document=document,
        speaker=speaker,
        original=original,
        outside=outside,
        distinct=distinct,
        compared=compared,
        text=text,
        sort=sort,
    )


async def get_current_user(request: Request) -> User:
    user: User | None = request.state.user
    if not user:
        raise NotFoundError(f"There are no accounts. {ACCOUNTS_REQUIRED_MESSAGE}")
    return user


def _load_job(store: StoreDep, id: str) -> Job:
    return get_job(store, id)


CurrentUserDep = Annotated[User, Depends(get_current_user)]
JobDep = Annotated[Job, Depends(_load_job)]
CorpusDep = Annotated[StoredCorpus, Depends(_open_path_corpus)]
AuthorDep = Annotated[str | None, Depends(_get_author)]
OptionsDep = Annotated[Options, Depends(_parse_options)]
SelectionDep = Annotated[Selection, Depends(_parse_selection)]


def open_query_entry(corpus: CorpusDep, query: PathSegment, language: OptionalText = None) -> Entry:
    """Open the entry of the query's headword, without analysing the word."""
    return resolve_query_entry(corpus, query, language)[1]


EntryDep = Annotated[Entry, Depends(open_query_entry)]


def _analyse_word(corpus: CorpusDep, query: PathSegment, options: OptionsDep) -> WordAnalysis:
    return run_analysis(*plan_analysis(corpus, query, options))


WordAnalysisDep = Annotated[WordAnalysis, Depends(_analyse_word)]  # blocks until the analysis ends


@dataclass(frozen=True)
class WordView:
    """A word's analysis with one request's display options."""

    word: WordAnalysis
    root_path: str
    display_languages: list[str]
    requested_languages: tuple[str, ...]  # the display languages in the `show` parameter

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.word.plan.options.get_non_default_values() | {"show": self.requested_languages}

    def build_url(self, *segments: object, **parameters: Any) -> str:
        """Return the URL of a page of this word, with the same options."""
        query = self.word.plan.query.text
        path = "corpora", self.word.corpus.name, "words", query, *segments
        return self.root_path + build_url(*path, **self.settings | parameters)

    def build_api_url(self, *segments: object, **parameters: Any) -> str:
        return f"{self.root_path}/api{self.build_url(*segments, **parameters).removeprefix(self.root_path)}"

    @property
    def version_token(self) -> str:
        """Sent back as `seen` with a verdict, to detect a page with stale rows or clusters."""
        return build_version_token(self.word)


def _start_background_analysis(request: Request, plan: AnalysisPlan) -> Job:
    """Start a job that runs `plan`, and links back to the requested page."""
    path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    link = build_url(*map(unquote, path.split("/")[1:]))
    if request.url.query:
        link += f"?{request.url.query}"
    title = f"Analysing {plan.query.headword}"
    return start_job(plan.corpus.store, run_analysis_job, make_job_arguments(plan), title, link=link)


def _get_default_display_languages(request: Request, targets: Sequence[str]) -> list[str]:
    """Choose among `targets` by the cookie, or else by `Accept-Language` and the fallback languages."""
    cookie_languages = request.cookies.get(DISPLAY_LANGUAGES_COOKIE, "").split("+")
    if saved_languages := [tag for tag in cookie_languages if tag in targets]:
        return saved_languages
    browser_languages = re.findall(r"(?:^|,) *([a-z]+)", request.headers.get("accept-language", ""))
    preference_order = [*browser_languages, *FALLBACK_DISPLAY_LANGUAGES, *map(get_base_language, targets)]
    ranked_targets = sorted(targets, key=lambda tag: preference_order.index(get_base_language(tag)))
    return ranked_targets[:DEFAULT_DISPLAY_LANGUAGE_COUNT]


def _build_word_view(
    request: Request, corpus: CorpusDep, query: PathSegment, options: OptionsDep, show: StringListQuery
) -> WordView:
    plan, entry = plan_analysis(corpus, query, options)
    if plan.is_slow() and "hx-request" not in request.headers:
        raise AnalysisPendingError(_start_background_analysis(request, plan), plan)

    targets = corpus.get_target_languages(plan.query.language)
    requested_languages = tuple(resolve_language(language, targets) for language in _split_commas(show))
    display_languages = list(dict.fromkeys(requested_languages))
    return WordView(
        word=run_analysis(plan, entry),
        root_path=request.scope.get("root_path", ""),
        display_languages=display_languages or _get_default_display_languages(request, targets),
        requested_languages=requested_languages,
    )


WordViewDep = Annotated[
    WordView, Depends(_build_word_view)
]  # for pages: a slow analysis gives a progress page
