"""The form that clusters a file of search results."""

from fastapi import APIRouter, Request, Response, UploadFile

from sensift.errors import SensiftError
from sensift.store.corpora import list_corpora
from sensift.web.api.snippets import OptionalIntField, OptionalTextField, cluster_uploaded_results
from sensift.web.dependencies import StoreDep
from sensift.web.middleware.error_handlers import get_error_status
from sensift.web.rendering import render_page

router = APIRouter(prefix="/snippets", include_in_schema=False)


@router.get("")
def show_snippet_form(request: Request, store: StoreDep) -> Response:
    return render_page(
        request, "snippets/form.html", corpora=list_corpora(store), submitted={}, error_message=""
    )


@router.post("")
def submit_snippet_form(
    request: Request,
    store: StoreDep,
    file: UploadFile,
    corpus: OptionalTextField = None,
    language: OptionalTextField = None,
    k: OptionalIntField = None,
) -> Response:
    try:
        clusterings = cluster_uploaded_results(store, file, corpus, language, k)
    except SensiftError as error:
        return render_page(
            request,
            "snippets/form.html",
            get_error_status(error),
            corpora=list_corpora(store),
            submitted={"corpus": corpus, "language": language, "k": k},
            error_message=str(error),
        )
    return render_page(request, "snippets/groups.html", groupings=clusterings)
