"""A word's comparison between subcorpora, and its chart data."""

from typing import Annotated

from fastapi import APIRouter, Query

from sensift.discovery.chart_data import (
    ChartGrouping,
    build_colouring,
    count_by_date,
    count_by_document,
    count_by_translation,
)
from sensift.discovery.chart_layout import build_map_columns
from sensift.discovery.comparison import compare_word
from sensift.web.dependencies import BLANK_AS_NONE, WORD_PATH, PageNumber, WordAnalysisDep
from sensift.web.pagination import Pagination
from sensift.web.schemas.words import ChartDataResponse, ComparisonResponse, MapColumnsResponse

router = APIRouter(prefix=f"/api{WORD_PATH}", tags=["Words"])

OptionalGrouping = Annotated[ChartGrouping | None, BLANK_AS_NONE]


@router.get("/compare")
def get_comparison(word: WordAnalysisDep, side: str = "", against: str = "") -> ComparisonResponse:
    """What is new on either side. A side is a period (`2001`, `1998..1999`), a document or a corpus.

    An empty side is all the rest, or the whole corpus when the other side is another corpus.
    """
    return ComparisonResponse(**compare_word(word, side, against).to_record())


@router.get("/pictures")
def get_chart_data(
    word: WordAnalysisDep,
    by: OptionalGrouping = None,
    page: PageNumber = 1,
    size: Annotated[int, Query(ge=1, le=50_000)] = 10_000,
) -> ChartDataResponse:
    """Use counts per sense (per supercluster if there are no senses) by translation, date and document.

    Each row has a count for each of `groups`. `map` is paginated, and its `group` indexes `groups`.
    """
    colouring = build_colouring(word, by)
    map_columns = build_map_columns(colouring, Pagination(len(word), page, size).requested_slice)
    return ChartDataResponse(
        signature=word.signature,
        by=colouring.by,
        groups=colouring.groups,
        translations={
            language: count_by_translation(colouring, language) for language in word.plan.languages
        },
        dates=count_by_date(colouring),
        documents=count_by_document(colouring),
        total=len(word),
        map=MapColumnsResponse.model_validate(map_columns),
    )
