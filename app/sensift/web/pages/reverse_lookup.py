"""The page of a translation, which lists the headwords that it translates."""

from fastapi import APIRouter, Request, Response

from sensift.web.api.corpora import REVERSE_LOOKUP_PAGE_SIZE, get_translated_headwords
from sensift.web.dependencies import CorpusDep, PageNumber
from sensift.web.pagination import Pagination
from sensift.web.rendering import render_page
from sensift.web.urls import PathSegment

router = APIRouter(include_in_schema=False)


@router.get("/corpora/{name}/translations/{language}/{lemma:path}")
def show_translation(
    request: Request,
    corpus: CorpusDep,
    language: PathSegment,
    lemma: PathSegment,
    page_number: PageNumber = 1,
) -> Response:
    result = get_translated_headwords(corpus, language, lemma, page_number)
    pagination = Pagination(len(result.headwords), page_number, REVERSE_LOOKUP_PAGE_SIZE)
    return render_page(
        request, "discovery/translation.html", corpus=corpus, translation=result, paging=pagination
    )
