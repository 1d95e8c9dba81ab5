"""The pages of a word: its superclusters and clusters, rare uses, concordance, senses and history."""

from dataclasses import fields, replace
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from sensift.contexts.encoder_files import list_downloaded_encoders
from sensift.dictionary.article import get_page_article
from sensift.dictionary.sense_copying import list_corpora_with_senses
from sensift.discovery.regroup_steps import append_regroup_step, list_merge_candidates
from sensift.discovery.selection import Selection, select_uses
from sensift.discovery.verdict_summary import list_finished_clusters
from sensift.discovery.word_breakdown import (
    build_cluster_headings,
    count_broken_uses,
    count_documents,
    list_facet_values,
    read_typical_lines,
    split_sense_by_cluster,
)
from sensift.review.annotations import load_annotations
from sensift.review.entry import BUILTIN_FLAGS
from sensift.review.outline import SENSE_KINDS
from sensift.review.senses import find_sense
from sensift.web.dependencies import (
    DISPLAY_LANGUAGES_COOKIE,
    WORD_PATH,
    PageNumber,
    SelectionDep,
    WordView,
    WordViewDep,
)
from sensift.web.pages.finding_list import FindingList
from sensift.web.pages.panels import SelectionPanel, build_selection_controls, build_use_controls
from sensift.web.pagination import Pagination
from sensift.web.rendering import render_page
from sensift.words.cluster_labels import label_clusters
from sensift.words.cluster_summaries import summarise_clusters, summarise_superclusters
from sensift.words.forms import count_forms, list_alternative_headwords
from sensift.words.lines import read_lines
from sensift.words.linked_words import count_translations
from sensift.words.options import MAX_REGROUP_STEPS
from sensift.words.parts_of_speech import count_parts_of_speech
from sensift.words.patterns import list_patterns
from sensift.words.rare_uses import count_paraphrase_patterns
from sensift.words.review_state import get_review_state

router = APIRouter(prefix=WORD_PATH, include_in_schema=False)
fallback_router = APIRouter(include_in_schema=False)

MAX_USES_AS_PLAIN_LIST = 20  # a word with at most this many uses is shown without clusters
MAX_USES_ON_OVERVIEW = 100  # with at most this many, the overview shows every use
MAX_FILTER_OPTIONS = 500
CLUSTER_PAGE_SIZE = 60
RARE_PAGE_SIZE = 15
CONCORDANCE_PAGE_SIZE = 50
HISTORY_PAGE_SIZE = 100
MAX_LOST_VERDICTS = 100
LANGUAGE_COOKIE_MAX_AGE_SECONDS = 365 * 24 * 3600

# The pages and query parameters that keep their meaning when the analysis options change.
STABLE_PAGES = ("rare", "concordance", "sketch", "senses", "entry", "pictures", "compare", "history")
SELECTION_PARAMETERS = {field.name for field in fields(Selection)}
STABLE_PARAMETERS = (SELECTION_PARAMETERS - {"cluster", "supercluster", "use"}) | {"side", "against", "by"}


def _get_stable_location(request: Request) -> tuple[list[str], dict[str, str]]:
    """Return the path segments after the word, and the parameters, that survive a change of options."""
    page_name = request.scope["route"].path.removeprefix(f"{WORD_PATH}/")
    if page_name not in STABLE_PAGES:
        return [], {}
    parameters = {name: value for name, value in request.query_params.items() if name in STABLE_PARAMETERS}
    return [page_name], parameters


def render_word_page(request: Request, view: WordView, template: str, **context: Any) -> Response:
    """Render a template that extends `word/base.html`. Values that fragments do not need are callables."""
    word = view.word
    response = render_page(
        request,
        template,
        view=view,
        word=word,
        corpus=word.corpus,
        entry=word.entry,
        review_state=get_review_state(word),
        get_use_marks=lambda use: build_use_controls(word, use),
        get_marks=lambda **conditions: build_selection_controls(word, Selection(**conditions)),
        get_finished_clusters=lambda: list_finished_clusters(word),
        get_stable_location=lambda: _get_stable_location(request),
        forms=lambda: count_forms(word),
        get_pos_counts=lambda: count_parts_of_speech(word),
        get_other_readings=lambda: list_alternative_headwords(word),
        documents=lambda: count_documents(word),
        get_cluster_label=lambda number: label_clusters(word, tuple(view.display_languages))[number - 1],
        append_regroup_step=partial(append_regroup_step, word),
        may_regroup=len(word.plan.options.regroup) < MAX_REGROUP_STEPS,
        list_encoders=list_downloaded_encoders,
        **context,
    )
    if view.requested_languages:
        response.set_cookie(
            DISPLAY_LANGUAGES_COOKIE,
            "+".join(view.display_languages),
            LANGUAGE_COOKIE_MAX_AGE_SECONDS,
            path=view.root_path or "/",
            httponly=True,
        )
    return response


def _render_panel(request: Request, panel: SelectionPanel, **context: Any) -> Response:
    """Render the overview with `panel`, or only the panel if that is the target of an htmx request."""
    len(panel.uses)  # raise for an invalid selection before rendering
    if request.headers.get("hx-target") == "panel":
        return render_word_page(request, panel.view, "word/panel.html", panel=panel, **context)
    return _render_overview(request, panel, **context)


def _render_overview(request: Request, panel: SelectionPanel, **context: Any) -> Response:
    view = panel.view
    return render_word_page(
        request,
        view,
        "word/overview.html",
        superclusters=summarise_superclusters(view.word, view.display_languages),
        examples=read_typical_lines(view.word, tuple(view.display_languages)),
        patterns=list_patterns(view.word),
        panel=panel,
        **context,
    )


@fallback_router.get("/corpora/{name}/words/{query:path}")
def show_overview(request: Request, view: WordViewDep) -> Response:
    word = view.word
    if len(word) <= MAX_USES_AS_PLAIN_LIST:
        lines = read_lines(word, select_uses(word, Selection(sort="cluster")))
        return render_word_page(request, view, "word/small.html", lines=lines)
    if len(word) <= MAX_USES_ON_OVERVIEW:
        panel = SelectionPanel(view, Selection(sort="cluster"), size=MAX_USES_ON_OVERVIEW)
        return _render_overview(request, panel, kind="all")
    return _render_overview(request, SelectionPanel(view, Selection(sort="reading"), size=10), kind="first")


@router.get("/clusters/{number}")
def show_cluster(request: Request, view: WordViewDep, number: int, page_number: PageNumber = 1) -> Response:
    panel = SelectionPanel(view, Selection(cluster=number, sort="reading"), page_number)
    summary = summarise_clusters(view.word)[number - 1] if len(panel.uses) else None
    return _render_panel(request, panel, kind="cluster", group=summary)


@router.get("/superclusters/{number}")
def show_supercluster(
    request: Request,
    view: WordViewDep,
    number: int,
    page_number: PageNumber = 1,
    cluster_page: Annotated[int, Query(alias="clusters")] = 1,
) -> Response:
    panel = SelectionPanel(view, Selection(supercluster=number, sort="reading"), page_number)
    len(panel.uses)  # raise NotFoundError for an invalid `number`
    summary = summarise_superclusters(view.word, view.display_languages)[number - 1]
    pagination = Pagination(len(summary.clusters), cluster_page, CLUSTER_PAGE_SIZE)
    clusters = summary.clusters[pagination.item_slice]
    headings = build_cluster_headings(view.word, clusters, view.display_languages)
    return _render_panel(
        request,
        panel,
        kind="supercluster",
        group=summary,
        clusters=list(zip(clusters, headings, strict=True)),
        cluster_paging=pagination,
    )


@router.get("/superclusters/{number}/merge")
def show_merge_candidates(request: Request, view: WordViewDep, number: int) -> Response:
    panel = SelectionPanel(view, Selection(supercluster=number))
    len(panel.uses)  # raise NotFoundError for an invalid `number`
    summaries = summarise_superclusters(view.word, view.display_languages)
    return _render_panel(
        request,
        panel,
        kind="merge",
        group=summaries[number - 1],
        candidates=[summaries[other - 1] for other in list_merge_candidates(view.word, number)],
        typical_lines=read_typical_lines(view.word, tuple(view.display_languages)),
    )


@router.get("/uses")
def show_selection(
    request: Request, view: WordViewDep, selection: SelectionDep, page_number: PageNumber = 1
) -> Response:
    return _render_panel(request, SelectionPanel(view, selection, page_number), kind="selection")


@router.get("/next")
def show_next_use(request: Request, view: WordViewDep) -> Response:
    use = get_review_state(view.word).select_next_use()
    selection = Selection(only="todo") if use is None else Selection(use=(view.word.format_use_id(use),))
    return _render_panel(request, SelectionPanel(view, selection), kind="next")


@router.get("/rare")
def show_rare_uses(
    request: Request, view: WordViewDep, selection: SelectionDep, page_number: PageNumber = 1
) -> Response:
    rare_selection = replace(selection, only=selection.only or "rare", sort="rarity")
    return render_word_page(
        request,
        view,
        "word/rare.html",
        panel=SelectionPanel(view, rare_selection, page_number, RARE_PAGE_SIZE),
        findings=None if selection.get_conditions() else FindingList(view, page_number),
        paraphrases=count_paraphrase_patterns(view.word),
        broken=count_broken_uses(view.word),
    )


@router.get("/concordance")
def show_concordance(
    request: Request, view: WordViewDep, selection: SelectionDep, page_number: PageNumber = 1
) -> Response:
    word = view.word
    return render_word_page(
        request,
        view,
        "word/concordance.html",
        panel=SelectionPanel(view, selection, page_number, CONCORDANCE_PAGE_SIZE),
        flags=list(dict.fromkeys([*BUILTIN_FLAGS, *word.entry.flags])),
        document_names=list_facet_values(word, "document")[:MAX_FILTER_OPTIONS],
        originals=list_facet_values(word, "original"),
        speakers=list_facet_values(word, "speaker")[:MAX_FILTER_OPTIONS],
        dates=list_facet_values(word, "date"),
        translations=count_translations(word, view.display_languages)[:MAX_FILTER_OPTIONS],
        patterns=list_patterns(word),
    )


@router.get("/senses")
def show_senses(request: Request, view: WordViewDep) -> Response:
    article_senses = {item.sense.key: item for item in get_page_article(view.word).list_all_senses()}
    return render_word_page(
        request,
        view,
        "word/senses.html",
        kinds=SENSE_KINDS,
        meanings=article_senses,
        corpora_with_senses=list_corpora_with_senses(view.word.entry),
    )


@router.get("/split")
def show_sense_split(request: Request, view: WordViewDep, sense: str) -> Response:
    selected_sense = find_sense(view.word.entry, sense)
    parts, cluster_count = split_sense_by_cluster(view.word, selected_sense.key, view.display_languages)
    return render_word_page(
        request, view, "word/split.html", sense=selected_sense, parts=parts, clusters=cluster_count
    )


@router.get("/history")
def show_history(request: Request, view: WordViewDep, page_number: PageNumber = 1) -> Response:
    entry = view.word.entry
    pagination = Pagination(len(entry.actions), page_number, HISTORY_PAGE_SIZE)
    return render_word_page(
        request,
        view,
        "word/history.html",
        actions=entry.actions[::-1][pagination.item_slice],
        paging=pagination,
        lost=load_annotations(entry, entry.lost_positions[:MAX_LOST_VERDICTS]),
    )
