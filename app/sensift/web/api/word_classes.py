"""Induced word classes."""

from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query

from sensift.errors import NotFoundError
from sensift.web.dependencies import WORD_PATH, CorpusDep, OptionalInt, OptionalText, WordAnalysisDep
from sensift.web.schemas.corpora import ClassifiedWordResponse, ClassMembersResponse, WordClassesResponse
from sensift.web.schemas.jobs import JobResponse
from sensift.word_classes.induction import WordClasses
from sensift.words.word_classes import (
    WordClassRequest,
    list_class_members,
    load_classes,
    make_class_request,
    start_classes_job,
)

router = APIRouter(prefix="/api", tags=["Word classes"])


def _parse_class_request(
    corpus: CorpusDep,
    language: OptionalText = None,
    method: Literal["brown", "unsupos"] = "brown",
    c: OptionalInt = None,
) -> WordClassRequest:
    return make_class_request(corpus, language, method, c)


ClassRequestDep = Annotated[WordClassRequest, Depends(_parse_class_request)]


def _require_classes(class_request: WordClassRequest) -> WordClasses:
    if not (classes := load_classes(class_request)):
        raise NotFoundError(
            f"These classes of {class_request.corpus.name} have not been computed. "
            f"POST to /api/corpora/{class_request.corpus.name}/classes, or run `sensift classes`."
        )
    return classes


@router.get(f"{WORD_PATH}/class")
def get_class_members(word: WordAnalysisDep) -> list[ClassMembersResponse]:
    """For the word's most frequent forms, the other words of their Brown classes."""
    classes = _require_classes(make_class_request(word.corpus, word.language))
    return [ClassMembersResponse.model_validate(members) for members in list_class_members(word, classes)]


@router.get("/corpora/{name}/classes")
def get_word_classes(
    class_request: ClassRequestDep,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=100_000)] = 1000,
) -> WordClassesResponse:
    """Each word form's class, as `sensift classes --json` prints it."""
    classes = _require_classes(class_request)
    records = islice(classes.iter_records(), offset, offset + limit)
    return WordClassesResponse(
        classes=len(classes.paths),
        total=len(classes.forms),
        words=[ClassifiedWordResponse(**record) for record in records],
    )


@router.post("/corpora/{name}/classes", status_code=202)
def compute_word_classes(class_request: ClassRequestDep) -> JobResponse:
    """Compute the classes in the background."""
    return JobResponse.model_validate(start_classes_job(class_request))
