"""Corpora, headword completion, reverse lookup and flags."""

from fastapi import APIRouter

from sensift.discovery.headword_suggestions import (
    HeadwordSuggestion,
    complete_headword,
    find_ambiguous_headwords,
)
from sensift.discovery.lemma_frequencies import get_corpus_size
from sensift.discovery.reverse_lookup import ReverseLookupResult, add_use_counts, find_translated_headwords
from sensift.importing.removal import remove_corpus_and_jobs
from sensift.review.annotations import list_annotations, load_all_annotations
from sensift.review.entry import open_entries
from sensift.search.query import resolve_source_language
from sensift.store.corpora import list_corpora
from sensift.web.dependencies import CorpusDep, OptionalText, PageNumber, StoreDep
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.pagination import Pagination
from sensift.web.schemas.corpora import (
    AnnotationPageResponse,
    CorpusDetailResponse,
    CorpusResponse,
    EntryProgressResponse,
)
from sensift.web.urls import PathSegment

router = APIRouter(prefix="/api/corpora", tags=["Corpora"])

ANNOTATION_PAGE_SIZE = 1000
REVERSE_LOOKUP_PAGE_SIZE = 50


@router.get("")
def get_corpora(store: StoreDep) -> list[CorpusResponse]:
    """Every corpus, with the number of non-empty rows in each language."""
    return [CorpusResponse(**corpus.record()) for corpus in list_corpora(store)]


@router.get("/{name}")
def get_corpus(corpus: CorpusDep, language: OptionalText = None) -> CorpusDetailResponse:
    """One corpus, with its most ambiguous headwords and its entries in progress."""
    entries = [
        EntryProgressResponse(
            corpus=entry.name.corpus,
            language=entry.name.language,
            headword=entry.name.headword,
            status=entry.status,
            senses=len(entry.senses),
            judged=len(entry.judged_positions),
        )
        for entry in open_entries(corpus)
    ]
    size = get_corpus_size(corpus, resolve_source_language(corpus, language))
    return CorpusDetailResponse(
        **corpus.record(),
        tokens=size.token_count,
        lemmas=size.lemma_count,
        worth_a_look=find_ambiguous_headwords(corpus, language),
        work=entries,
    )


@router.delete("/{name}", dependencies=[REQUIRE_ADMINISTRATOR], status_code=204)
def delete_corpus(corpus: CorpusDep, annotations: bool = False) -> None:
    """Delete a corpus. If it has annotations, `annotations` must be true, which deletes them too."""
    remove_corpus_and_jobs(corpus.store, corpus.name, annotations)


@router.get("/{name}/suggestions")
def suggest_headwords(corpus: CorpusDep, q: str, language: OptionalText = None) -> list[HeadwordSuggestion]:
    """The headwords with a form that begins with `q`."""
    return complete_headword(corpus, q, language)


@router.get("/{name}/flags")
def get_annotations(
    corpus: CorpusDep, flag: OptionalText = None, page: PageNumber = 1
) -> AnnotationPageResponse:
    """Uses with flags or notes, 1,000 per page. `row` is null for those not matched after a re-import."""
    annotations = list_annotations(corpus, flag)
    pagination = Pagination(len(annotations), page, ANNOTATION_PAGE_SIZE)
    return AnnotationPageResponse(
        total=pagination.total,
        pages=pagination.page_count,
        annotations=load_all_annotations(annotations[pagination.requested_slice]),
    )


@router.get("/{name}/translations/{language}/{lemma:path}")
def get_translated_headwords(
    corpus: CorpusDep, language: PathSegment, lemma: PathSegment, page_number: PageNumber = 1
) -> ReverseLookupResult:
    """All headwords that a word of another language translates, most frequent first.

    `uses` is set for the 50 headwords of `page`, except for those in 30,000 rows or more.
    """
    result = find_translated_headwords(corpus, language, lemma)
    pagination = Pagination(len(result.headwords), page_number, REVERSE_LOOKUP_PAGE_SIZE)
    return add_use_counts(corpus, result, pagination.item_slice)
