"""Describe an analysis: the typical translations of a group, the reasons for rarity, and nearest uses."""

from typing import NamedTuple

import numpy as np

from sensift.core.sparse_vectors import get_nonzero_rows, sum_rows_by_group
from sensift.senses.analysis import SenseAnalysis
from sensift.senses.vectors import UseStatus

MIN_RELATIVE_SCORE = 0.3  # the share of the top score that a translation needs to be listed
MIN_RELATIVE_FREQUENCY = 0.1  # the same for a large group
WEAK_TERM_WEIGHT = 1e-3
LARGE_GROUP_SHARE = 0.2  # of the word's uses


class TranslationTerm(NamedTuple):
    language: str
    lemma: str
    weight: float
    uses: int  # the number of the described uses that have it


def select_centroid_terms(
    analysis: SenseAnalysis, uses: np.ndarray, limit: int = 10
) -> list[TranslationTerm]:
    """Return the `limit` translations with the largest weights in the centroid of `uses`."""
    translations = analysis.translations[uses]
    term_count = len(analysis.term_lemma)
    weights = np.bincount(translations.indices, translations.data, term_count) / max(len(uses), 1)
    return _select_top_terms(
        analysis,
        np.arange(term_count),
        weights,
        np.bincount(translations.indices, minlength=term_count),
        limit,
    )


def select_heading_terms(
    analysis: SenseAnalysis, groups: np.ndarray, limit: int = 4, languages: list[str] | None = None
) -> list[list[TranslationTerm]]:
    """Return, for each group from 0, the translations that are both frequent in it and specific to it.

    `groups` has a number per use, such as its cluster, supercluster or sense, or -1 for none.
    A group above `LARGE_GROUP_SHARE` gets its most frequent translations, which must cover most of its uses.
    """
    translations = analysis.translations
    indicators = translations.copy()
    indicators.data[:] = 1
    weights, counts = (
        sum_rows_by_group(matrix, groups + 1).sorted_indices() for matrix in (translations, indicators)
    )
    total_counts = np.bincount(translations.indices, minlength=len(analysis.term_lemma))
    sizes = np.bincount(groups + 1)
    group_sizes = sizes[get_nonzero_rows(weights)]
    is_large = sizes > LARGE_GROUP_SHARE * len(groups)
    scores = np.where(
        is_large[get_nonzero_rows(weights)],
        counts.data / group_sizes,
        weights.data / group_sizes * np.sqrt(counts.data / total_counts[counts.indices]),
    )
    if languages is not None:
        scores *= np.isin(analysis.term_language, languages)[counts.indices]
    # A function word or a single link heads a group only if no other term is available.
    content_weights = np.where(analysis.term_content[counts.indices], 1, WEAK_TERM_WEIGHT)
    scores *= content_weights * np.where(counts.data > 1, 1, WEAK_TERM_WEIGHT)
    min_relative_scores = np.where(is_large, MIN_RELATIVE_FREQUENCY, MIN_RELATIVE_SCORE)
    group_slices = (slice(*ends) for ends in zip(counts.indptr[1:-1], counts.indptr[2:], strict=True))
    return [
        _select_top_terms(
            analysis, counts.indices[span], scores[span], counts.data[span], limit, min_relative_score
        )
        for span, min_relative_score in zip(group_slices, min_relative_scores[1:], strict=True)
    ]


class RarityReason(NamedTuple):
    """`uses` of `total` uses have one of `terms`. Without terms, the use is paraphrased or broken."""

    terms: list[TranslationTerm]
    uses: int
    total: int


def find_rarity_reasons(analysis: SenseAnalysis, uses: np.ndarray, limit: int = 2) -> list[RarityReason]:
    """Return, for each of `uses`, its most distinctive translations and how many uses have any of them."""
    counted = (analysis.repeats < 0) & (analysis.status != UseStatus.BROKEN)
    uses_by_term = analysis.translations[np.flatnonzero(counted)].tocsc()
    counts = np.maximum(np.diff(uses_by_term.indptr), 1)
    total = int(counted.sum())
    translations = analysis.translations[uses]
    reasons = []
    for start, end in zip(translations.indptr[:-1], translations.indptr[1:], strict=True):
        terms = translations.indices[start:end]
        scores = (
            translations.data[start:end]
            / counts[terms]
            * np.where(analysis.term_content[terms], 1, WEAK_TERM_WEIGHT)
        )
        best = _select_top_indices(scores, limit, MIN_RELATIVE_SCORE)
        sharing_uses = np.unique(uses_by_term[:, terms[best]].indices)
        top_terms = _select_top_terms(analysis, terms[best], scores[best], counts[terms[best]], limit)
        reasons.append(RarityReason(top_terms, max(len(sharing_uses), 1), total))
    return reasons


def find_nearest_uses(analysis: SenseAnalysis, use: int, limit: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """Return the uses most similar to `use`, and their cosines. Repeats and broken uses are excluded."""
    cosines = analysis.vectors @ analysis.vectors[[use]].toarray()[0]
    cosines[(analysis.repeats >= 0) | (analysis.status == UseStatus.BROKEN)] = 0
    cosines[[use, analysis.repeats[use] if analysis.repeats[use] >= 0 else use]] = 0
    best = _select_top_indices(cosines, limit)
    return best, np.minimum(cosines[best], 1)


def _select_top_indices(scores: np.ndarray, limit: int, min_relative_score: float = 0) -> np.ndarray:
    """Return the indices of the `limit` highest scores above `min_relative_score` times the maximum."""
    eligible = np.flatnonzero(scores > min_relative_score * scores.max(initial=0))
    return eligible[np.argsort(-scores[eligible], kind="stable")[:limit]]


def _select_top_terms(
    analysis: SenseAnalysis,
    terms: np.ndarray,
    scores: np.ndarray,
    counts: np.ndarray,
    limit: int,
    min_relative_score: float = 0,
) -> list[TranslationTerm]:
    languages = analysis.term_language
    lemmas = analysis.term_lemma
    return [
        TranslationTerm(
            str(languages[terms[index]]), str(lemmas[terms[index]]), float(scores[index]), int(counts[index])
        )
        for index in _select_top_indices(scores, limit, min_relative_score)
    ]
