"""The page of a word's charts."""

from functools import partial

from fastapi import APIRouter, Request, Response

from sensift.discovery import chart_layout
from sensift.discovery.chart_data import (
    build_colouring,
    count_by_date,
    count_by_document,
    count_by_translation,
)
from sensift.web.api.discovery import OptionalGrouping
from sensift.web.dependencies import WORD_PATH, PageNumber, WordViewDep
from sensift.web.pages.words import render_word_page
from sensift.web.pagination import Pagination
from sensift.words.cluster_summaries import summarise_clusters

router = APIRouter(include_in_schema=False)

CLUSTER_PAGE_SIZE = 200


@router.get(f"{WORD_PATH}/pictures")
def show_charts(
    request: Request, view: WordViewDep, by: OptionalGrouping = None, page_number: PageNumber = 1
) -> Response:
    word = view.word
    colouring = build_colouring(word, by, view.display_languages)
    clusters = summarise_clusters(word)
    group_counts = chart_layout.count_by_cluster(colouring, len(clusters))
    pagination = Pagination(len(clusters), page_number, CLUSTER_PAGE_SIZE)
    analysed_languages = word.plan.languages
    languages = [tag for tag in view.display_languages if tag in analysed_languages] or analysed_languages[:2]
    return render_word_page(
        request,
        view,
        "discovery/pictures.html",
        colouring=colouring,
        colour=partial(chart_layout.get_colour_class, colouring),
        chart_layout=chart_layout,
        clusters=list(zip(clusters[pagination.item_slice], group_counts[pagination.item_slice], strict=True)),
        paging=pagination,
        translations={tag: rows for tag in languages if (rows := count_by_translation(colouring, tag))},
        dates=count_by_date(colouring),
        by_document=count_by_document(colouring),
    )
