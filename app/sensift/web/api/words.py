"""A word's analysis: its superclusters, clusters and uses."""

from dataclasses import asdict, replace
from typing import Any

from fastapi import APIRouter

from sensift.discovery.selection import Selection, parse_use_id, select_uses
from sensift.discovery.word_breakdown import UseIndices, select_supercluster_uses
from sensift.web.dependencies import (
    WORD_PATH,
    ContextReach,
    PageNumber,
    PageSize,
    SelectionDep,
    WordAnalysisDep,
)
from sensift.web.pagination import Pagination
from sensift.web.schemas.review import ReviewStateResponse, SenseResponse
from sensift.web.schemas.words import (
    ClusterPageResponse,
    ContextRowResponse,
    FindingPageResponse,
    FindingResponse,
    PatternResponse,
    RareUsePageResponse,
    RareUseResponse,
    RarityReasonResponse,
    SuperclusterPageResponse,
    SuperclusterResponse,
    TermResponse,
    UsePageResponse,
    UseResponse,
    WordResponse,
)
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import (
    ClusterSummary,
    SuperclusterSummary,
    build_heading,
    compute_document_spread,
    get_centroid_terms,
    summarise_clusters,
    summarise_superclusters,
)
from sensift.words.findings import get_findings, summarise_findings
from sensift.words.forms import count_forms
from sensift.words.lines import ConcordanceLine, read_lines, read_surrounding_rows
from sensift.words.parts_of_speech import count_parts_of_speech
from sensift.words.patterns import list_patterns
from sensift.words.rare_uses import explain_rarity
from sensift.words.review_state import get_review_state

router = APIRouter(prefix=f"/api{WORD_PATH}", tags=["Words"])
fallback_router = APIRouter(tags=["Words"])


def _build_use_fields(line: ConcordanceLine) -> dict[str, Any]:
    """Return the fields of `UseResponse`."""
    suggestion = get_review_state(line.word).get_suggestion(line.use)
    return line.record() | {
        "spans": line.source.spans,
        "sentences": line.translations,
        "suggestion": suggestion.number if suggestion else None,
    }


def _build_use_page_fields(word: WordAnalysis, uses: UseIndices, page: int, size: int) -> dict[str, Any]:
    """Return the fields of `UsePageResponse`."""
    pagination = Pagination(len(uses), page, size)
    return {
        "signature": word.signature,
        "total": pagination.total,
        "pages": pagination.page_count,
        "uses": [_build_use_fields(line) for line in read_lines(word, uses[pagination.requested_slice])],
    }


def _build_group_fields(
    word: WordAnalysis, summary: ClusterSummary | SuperclusterSummary, uses: UseIndices
) -> dict[str, Any]:
    """Return the fields of `UseGroupResponse`."""
    return {
        "number": summary.number,
        "members": summary.members,
        "integrity": summary.integrity,
        "heading": build_heading(word, uses),
        "centre": get_centroid_terms(word, uses),
        "spread": compute_document_spread(word, uses),
    }


def _serialize_supercluster(
    word: WordAnalysis, summary: SuperclusterSummary, uses: UseIndices
) -> SuperclusterResponse:
    return SuperclusterResponse(
        **_build_group_fields(word, summary, uses),
        minority_patterns=summary.minority_patterns,
        clusters=summary.clusters,
    )


def serialize_review_state(word: WordAnalysis) -> ReviewStateResponse:
    review_state = get_review_state(word)
    senses = [
        SenseResponse(**asdict(sense), uses=use_count)
        for sense, use_count in zip(word.entry.senses, review_state.sense_counts, strict=True)
    ]
    return ReviewStateResponse(
        status=word.entry.status,
        senses=senses,
        to_do=int(review_state.pending.sum()),
        lost=len(word.entry.lost_positions),
    )


@fallback_router.get("/api/corpora/{name}/words/{query:path}")
def get_word(word: WordAnalysisDep) -> WordResponse:
    """The whole word: its forms, superclusters, clusters, patterns and senses."""
    return WordResponse(
        query=word.plan.query.text,
        headword=word.headword,
        language=word.language,
        signature=word.signature,
        uses=len(word),
        forms=count_forms(word),
        parts_of_speech=dict(count_parts_of_speech(word)),
        superclusters=[
            _serialize_supercluster(word, summary, select_supercluster_uses(word, summary.number))
            for summary in summarise_superclusters(word)
        ],
        patterns=[
            PatternResponse(label=pattern.label, kind=pattern.kind, uses=len(pattern.uses))
            for pattern in list_patterns(word)
        ],
        **dict(serialize_review_state(word)),
    )


@router.get("/superclusters/{number}")
def get_supercluster(
    word: WordAnalysisDep, number: int, page: PageNumber = 1, size: PageSize = 100
) -> SuperclusterPageResponse:
    """A supercluster, with its clusters and its uses in reading order."""
    uses = select_uses(word, Selection(supercluster=number, sort="reading"))
    supercluster = _serialize_supercluster(word, summarise_superclusters(word)[number - 1], uses)
    return SuperclusterPageResponse(**dict(supercluster), **_build_use_page_fields(word, uses, page, size))


@router.get("/clusters/{number}")
def get_cluster(
    word: WordAnalysisDep, number: int, page: PageNumber = 1, size: PageSize = 100
) -> ClusterPageResponse:
    """A cluster: members, integrity, similarity to its supercluster, centroid terms and uses."""
    uses = select_uses(word, Selection(cluster=number, sort="reading"))
    summary = summarise_clusters(word)[number - 1]
    return ClusterPageResponse(
        supercluster=summary.supercluster,
        similarity=summary.similarity,
        broken=summary.broken,
        **_build_group_fields(word, summary, uses),
        **_build_use_page_fields(word, uses, page, size),
    )


@router.get("/uses")
@router.get("/concordance")
def get_uses(
    word: WordAnalysisDep, selection: SelectionDep, page: PageNumber = 1, size: PageSize = 100
) -> UsePageResponse:
    """The uses that meet all the given conditions. A use's id is `ROW.TOKEN`."""
    return UsePageResponse(**_build_use_page_fields(word, select_uses(word, selection), page, size))


@router.get("/rare")
def get_rare_uses(
    word: WordAnalysisDep, selection: SelectionDep, page: PageNumber = 1, size: PageSize = 20
) -> RareUsePageResponse:
    """The rarest uses first, each with the reason and the most similar uses."""
    uses = select_uses(word, replace(selection, only=selection.only or "rare", sort="rarity"))
    pagination = Pagination(len(uses), page, size)
    page_uses = uses[pagination.requested_slice]
    rare_uses = [
        RareUseResponse(
            **_build_use_fields(line),
            reason=RarityReasonResponse.model_validate(rarity.reason),
            pattern=rarity.pattern,
            alike=[f"{similar.row}.{similar.token}" for similar in rarity.similar_lines],
            documents=rarity.documents,
        )
        for line, rarity in zip(read_lines(word, page_uses), explain_rarity(word, page_uses), strict=True)
    ]
    return RareUsePageResponse(
        signature=word.signature, total=pagination.total, pages=pagination.page_count, uses=rare_uses
    )


@router.get("/findings")
def list_findings(word: WordAnalysisDep, page: PageNumber = 1, size: PageSize = 20) -> FindingPageResponse:
    """The rare uses, with similar ones folded together, best first. `finding=ID` selects a finding's uses."""
    pagination = Pagination(len(get_findings(word)), page, size)
    summaries = summarise_findings(word, pagination.requested_slice)
    examples = read_lines(word, [summary.uses[0] for summary in summaries])
    findings = [
        FindingResponse(
            id=summary.id,
            score=summary.score,
            members=len(summary.uses),
            expression=summary.expression,
            collocate=summary.collocate,
            translations=[TermResponse.model_validate(term) for term in summary.translations],
            spread=summary.spread,
            example=UseResponse(**_build_use_fields(example)),
            alike=[word.format_use_id(use) for use in summary.uses[1:]],
        )
        for summary, example in zip(summaries, examples, strict=True)
    ]
    return FindingPageResponse(
        signature=word.signature, total=pagination.total, pages=pagination.page_count, findings=findings
    )


@router.get("/next")
def get_next_use(word: WordAnalysisDep) -> UseResponse | None:
    """The use to judge next: the most informative one, or one that fits no sense. Null if none is pending."""
    use = get_review_state(word).select_next_use()
    return None if use is None else UseResponse(**_build_use_fields(next(read_lines(word, [use]))))


@router.get("/context")
def get_context_rows(word: WordAnalysisDep, use: str, reach: ContextReach = 2) -> list[ContextRowResponse]:
    """The row of a use, and up to `reach` rows on either side."""
    excerpt = read_surrounding_rows(word, int(word.matches.rows[parse_use_id(word, use)]), reach)
    return [
        ContextRowResponse(
            row=row_index + 1,
            texts={language: side.texts[index] for language, side in excerpt.sides.items()},
            **excerpt.origins[index]._asdict(),
        )
        for index, row_index in enumerate(excerpt.row_indices.tolist())
    ]
