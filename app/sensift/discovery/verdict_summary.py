"""The verdicts and suggestions of a group of uses, in aggregate."""

from dataclasses import dataclass

import numpy as np

from sensift.review.outline import Sense
from sensift.words.analysis import WordAnalysis
from sensift.words.review_state import get_flag_mask, get_review_state


@dataclass(frozen=True)
class VerdictSummary:
    sense_counts: list[tuple[Sense, int]]  # only the senses with a non-zero count
    pending_count: int
    common_flags: list[str]  # the flags that every use has
    suggestion_count: int
    common_suggestion: Sense | None  # None unless all suggestions name one sense


def summarise_verdicts(word: WordAnalysis, uses: np.ndarray) -> VerdictSummary:
    """Aggregate the review state over the use indices `uses`."""
    review_state = get_review_state(word)
    senses = word.entry.senses
    counts = np.bincount(review_state.sense[uses] + 1, minlength=len(senses) + 1)[1:].tolist()
    suggestions = review_state.suggested[uses]
    suggestions = suggestions[suggestions >= 0]
    return VerdictSummary(
        sense_counts=[(sense, count) for sense, count in zip(senses, counts, strict=True) if count],
        pending_count=int(review_state.pending[uses].sum()),
        common_flags=[
            flag for flag in word.entry.flags if len(uses) and get_flag_mask(word, flag)[uses].all()
        ],
        suggestion_count=len(suggestions),
        common_suggestion=senses[suggestions[0]] if len(np.unique(suggestions)) == 1 else None,
    )


def list_finished_clusters(word: WordAnalysis) -> list[int]:
    """Return the numbers (from 1) of the clusters that have no pending use."""
    pending_counts = np.bincount(word.analysis.cluster, get_review_state(word).pending)
    return [int(index) + 1 for index in np.flatnonzero(pending_counts == 0)]
