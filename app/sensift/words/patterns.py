"""A word's patterns: its expressions, constructions (*faire payer*) and prepositions (*payer … sur*)."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensift.core.owner_cache import cache_on_owner
from sensift.core.sparse_vectors import encode_one_hot
from sensift.errors import NotFoundError
from sensift.patterns.citation_forms import GAP_MARKER
from sensift.patterns.constructions import find_constructions
from sensift.patterns.contrast import (
    build_membership_matrix,
    compute_poisson_log_likelihood,
    find_distinct_translations,
)
from sensift.patterns.windows import REACH_TOKENS, ClauseWindows
from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.language_resources import get_language_resources
from sensift.words.pattern_queries import get_cited_headword, match_label
from sensift.words.sketch import find_collocate

PatternKind = Literal["construction", "preposition", "expression"]

MAX_LISTED_PATTERNS = {"construction": 6, "preposition": 18, "expression": 40}
# A function word is attracted from this ratio of its count to its chance count, and from this G².
MIN_LIFT = 5
MIN_ATTRACTION_LOG_LIKELIHOOD = 10.83  # p < 0.001
MIN_LIFT_WITH_USUAL_TRANSLATION = 15  # for a construction, since any verb attracts adverbs
# A pattern heads a group if it has this share of the group's uses, and their count has this G².
MIN_HEADING_SHARE = 0.25
MIN_HEADING_LOG_LIKELIHOOD = 4


@dataclass(frozen=True, eq=False)
class Pattern:
    label: str
    kind: PatternKind
    uses: np.ndarray  # ascending
    has_distinct_translation: bool  # its uses are translated unlike the word's other uses
    is_salient: bool  # false for a preposition that any word might have


class _PatternIndex(NamedTuple):
    patterns: list[Pattern]  # best first
    listed: list[int]  # into `patterns`
    of_use: csr_array  # (uses, patterns) indicator matrix


def list_patterns(word: WordAnalysis) -> list[Pattern]:
    """Return the word's patterns: those with a distinct translation first, and then by frequency."""
    index = _build_pattern_index(word)
    return [index.patterns[number] for number in index.listed]


def find_pattern_uses(word: WordAnalysis, label: str) -> np.ndarray:
    """Return the ascending uses of the pattern or collocate `label`. Any other label is read as a query."""
    if collocate := find_collocate(word, label):
        return collocate.uses
    normalized = " ".join(label.replace("...", f" {GAP_MARKER} ").split())
    for pattern in _build_pattern_index(word).patterns:
        if pattern.label in (label, normalized):
            return pattern.uses
    if not len(uses := match_label(word, normalized)):
        raise NotFoundError(f"{word.headword} has no pattern “{label}” in {word.corpus.name}.")
    return uses


def find_group_patterns(word: WordAnalysis, groups: np.ndarray) -> list[Pattern | None]:
    """Return, for each group from 0, the pattern that is both frequent in it and specific to it.

    `groups` has a group index or -1 per use.
    """
    index = _build_pattern_index(word)
    sizes = np.bincount(groups + 1)[1:]
    counts = (encode_one_hot(groups).T @ index.of_use).tocoo()
    expected = sizes[counts.row] * index.of_use.sum(axis=0)[counts.col] / len(word)
    scores = compute_poisson_log_likelihood(counts.data, expected)
    eligible = np.flatnonzero(
        (counts.data >= np.maximum(2, MIN_HEADING_SHARE * sizes[counts.row]))
        & (scores >= MIN_HEADING_LOG_LIKELIHOOD)
        & np.array([pattern.is_salient for pattern in index.patterns], bool)[counts.col]
    )
    headings: list[Pattern | None] = [None] * len(sizes)
    for cell in eligible[np.lexsort((-counts.col[eligible], scores[eligible]))]:
        headings[counts.row[cell]] = index.patterns[counts.col[cell]]
    return headings


def find_minority_patterns(word: WordAnalysis, uses: np.ndarray, limit: int = 8) -> list[tuple[Pattern, int]]:
    """Return up to `limit` listed patterns that fewer than half of `uses` have, with their counts in `uses`.

    A pattern with a distinct translation comes first and needs only one use, since a verdict on the group
    would probably misfile that use.
    """
    index = _build_pattern_index(word)
    counts = index.of_use[uses].sum(axis=0).tolist()
    minorities = [
        (index.patterns[number], counts[number])
        for number in index.listed
        if (1 if index.patterns[number].has_distinct_translation else 2) <= counts[number] < len(uses) / 2
    ]
    return sorted(minorities, key=lambda item: (not item[0].has_distinct_translation, -item[1]))[:limit]


def find_use_pattern(word: WordAnalysis, use: int) -> Pattern | None:
    """Return the most specific pattern of `use` that could explain an unusual translation, if any."""
    index = _build_pattern_index(word)
    numbers = index.of_use.indices[index.of_use.indptr[use] : index.of_use.indptr[use + 1]]
    is_paraphrased = word.analysis.status[use] == UseStatus.PARAPHRASED
    explanations = [
        pattern
        for pattern in map(index.patterns.__getitem__, numbers)
        if pattern.kind == "expression"
        or pattern.has_distinct_translation
        or (is_paraphrased and pattern.is_salient)
    ]
    return min(
        explanations, key=lambda pattern: (pattern.kind != "expression", len(pattern.uses)), default=None
    )


@cache_on_owner
def _build_pattern_index(word: WordAnalysis) -> _PatternIndex:
    patterns = sorted(
        _find_patterns(word), key=lambda pattern: (not pattern.has_distinct_translation, -len(pattern.uses))
    )
    listed = []
    kind_counts: Counter[str] = Counter()
    for number, pattern in enumerate(patterns):
        kind_counts[pattern.kind] += 1
        if kind_counts[pattern.kind] <= MAX_LISTED_PATTERNS[pattern.kind]:
            listed.append(number)
    members = build_membership_matrix([pattern.uses for pattern in patterns], len(word))
    return _PatternIndex(patterns, listed, members.T.tocsr())


def _find_patterns(word: WordAnalysis) -> list[Pattern]:
    """A construction with the label of an expression is dropped, so that a label has one set of uses."""
    analysis = word.analysis
    citation_forms = analysis.citation_forms.tolist()
    constructions = [
        construction
        for construction in find_constructions(_build_windows(word), get_cited_headword(word))
        if construction.label not in citation_forms
    ]
    groups = [np.flatnonzero(analysis.expression == number) for number in range(len(citation_forms))]
    groups += [construction.uses for construction in constructions]
    counted_uses = np.flatnonzero((analysis.repeats < 0) & (analysis.status != UseStatus.BROKEN))
    members = build_membership_matrix(groups, len(word))[:, counted_uses]
    is_distinct = find_distinct_translations(members, analysis.translations[counted_uses]).tolist()
    counts = members.sum(axis=1)

    patterns = {
        label: Pattern(label, "expression", groups[number], is_distinct[number], is_salient=True)
        for number, label in enumerate(citation_forms)
        if len(groups[number])
    }
    for number, (label, kind, uses, chance_rate, is_reflexive) in enumerate(
        constructions, len(citation_forms)
    ):
        expected = np.array(chance_rate * len(counted_uses))
        min_lift = (
            MIN_LIFT if is_distinct[number] or kind == "preposition" else MIN_LIFT_WITH_USUAL_TRANSLATION
        )
        is_attracted = bool(
            counts[number] >= min_lift * expected
            and compute_poisson_log_likelihood(counts[number], expected) >= MIN_ATTRACTION_LOG_LIKELIHOOD
        )
        if is_attracted or kind == "preposition" or (is_reflexive and is_distinct[number]):
            is_salient = is_attracted or is_distinct[number]
            patterns.setdefault(label, Pattern(label, kind, uses, is_distinct[number], is_salient))
    return list(patterns.values())


def _build_windows(word: WordAnalysis) -> ClauseWindows:
    matches = word.matches
    padding = max(REACH_TOKENS - matches.before.shape[1], 0)
    context = np.hstack([matches.before[:, ::-1], matches.after])
    return ClauseWindows(
        get_language_resources(word.corpus, word.language),
        np.pad(context, ((0, 0), (padding, padding)), constant_values=-1),
        matches.types[matches.tokens.offsets[:-1]],
    )
