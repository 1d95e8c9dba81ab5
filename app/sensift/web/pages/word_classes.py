"""The word class panel on a word's page."""

from fastapi import APIRouter, Request, Response

from sensift.web.dependencies import WORD_PATH, WordViewDep
from sensift.web.rendering import render_page
from sensift.words.word_classes import (
    get_classes_job,
    list_class_members,
    load_classes,
    make_class_request,
    start_classes_job,
)

router = APIRouter(prefix=f"{WORD_PATH}/class", include_in_schema=False)


@router.get("")
def show_class_panel(request: Request, view: WordViewDep) -> Response:
    class_request = make_class_request(view.word.corpus, view.word.language)
    # Read the job first: in the other order, a job that ends between the two reads would yield neither.
    job = get_classes_job(class_request)
    classes = load_classes(class_request)
    class_members = list_class_members(view.word, classes) if classes else None
    return render_page(request, "classes/panel.html", view=view, class_members=class_members, job=job)


@router.post("")
def start_class_induction(request: Request, view: WordViewDep) -> Response:
    start_classes_job(make_class_request(view.word.corpus, view.word.language))
    return show_class_panel(request, view)
