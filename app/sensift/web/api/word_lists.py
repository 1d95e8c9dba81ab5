"""Word lists and keywords."""

from functools import partial
from typing import Annotated, cast, get_args

from fastapi import APIRouter, Depends, Response

from sensift.discovery.word_lists import WordListRequest, WordListSort, build_word_list
from sensift.export.registry import EXPORT_FORMATS
from sensift.export.word_list import WordListFormat, write_word_list
from sensift.web.api.export import build_download
from sensift.web.dependencies import (
    BLANK_AS_NONE,
    CheckboxValue,
    CorpusDep,
    OptionalInt,
    OptionalText,
    PageNumber,
    PageSize,
)
from sensift.web.pagination import Pagination
from sensift.web.schemas.word_lists import WordListRecord, WordListResponse

router = APIRouter(prefix="/api/corpora/{name}/wordlist", tags=["Corpora"])


async def _parse_request(
    language: OptionalText = None,
    pattern: OptionalText = None,
    pos: OptionalText = None,
    status: OptionalText = None,
    min_frequency: OptionalInt = None,
    period: OptionalText = None,
    against: OptionalText = None,
    after: OptionalText = None,
    sort: Annotated[WordListSort | None, BLANK_AS_NONE] = None,
    reverse: CheckboxValue = False,
) -> WordListRequest:
    return WordListRequest(
        language=language,
        pattern=pattern,
        pos=pos,
        status=status,
        min_frequency=min_frequency,
        period=period,
        against=against,
        after=after,
        sort=sort,
        reverse=reverse,
    )


WordListRequestDep = Annotated[WordListRequest, Depends(_parse_request)]


@router.get("")
def get_word_list(
    corpus: CorpusDep, list_request: WordListRequestDep, page: PageNumber = 1, size: PageSize = 100
) -> WordListResponse:
    """The lemmas with their frequencies; with `against`, the keywords against that period or corpus."""
    word_list = build_word_list(corpus, list_request)
    pagination = Pagination(len(word_list), page, size)
    return WordListResponse(
        total=pagination.total,
        pages=pagination.page_count,
        tokens=word_list.frequencies.token_count,
        lemmas=[
            cast(WordListRecord, record) for record in word_list.iter_records(pagination.requested_slice)
        ],
    )


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {EXPORT_FORMATS[name].media_type: {} for name in get_args(WordListFormat)}}},
)
def export_word_list(
    corpus: CorpusDep, list_request: WordListRequestDep, format: WordListFormat = "csv"
) -> Response:
    """The whole list as a file."""
    write = partial(write_word_list, build_word_list(corpus, list_request), format)
    return build_download(f"{corpus.name}-wordlist", EXPORT_FORMATS[format], write)
