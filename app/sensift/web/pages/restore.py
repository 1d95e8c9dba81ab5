"""The form that restores review work from a JSON export."""

from fastapi import APIRouter, Request, Response, UploadFile

from sensift.errors import InputError
from sensift.search.query import format_headword_query
from sensift.web.api.export import restore_work
from sensift.web.dependencies import AuthorDep, CorpusDep
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.rendering import render_page

router = APIRouter(
    prefix="/corpora/{name}/work", include_in_schema=False, dependencies=[REQUIRE_ADMINISTRATOR]
)


@router.get("")
def show_restore_form(request: Request, corpus: CorpusDep) -> Response:
    return render_page(request, "entry/restore.html", corpus=corpus)


@router.post("")
def submit_restore_form(request: Request, corpus: CorpusDep, file: UploadFile, author: AuthorDep) -> Response:
    try:
        results = restore_work(corpus, file, author)
    except InputError as error:
        return render_page(request, "entry/restore.html", 400, corpus=corpus, error=error)
    return render_page(
        request, "entry/restore.html", corpus=corpus, restored=results, build_query=format_headword_query
    )
