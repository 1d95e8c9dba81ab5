"""The review state of a word: the sense of each use, the pending uses and the suggested senses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensift.core.owner_cache import cache_on_owner, cache_on_owner_by
from sensift.review import verdicts
from sensift.review.entry import Entry, Verdict
from sensift.review.outline import Sense
from sensift.review.replay import iter_effective_changes
from sensift.senses.suggestions import SenseSuggestions, suggest_senses
from sensift.words.analysis import WordAnalysis
from sensift.words.coverage.comparison import EntryComparison, Gap, compare_senses
from sensift.words.coverage.descriptions import describe_sense
from sensift.words.parts_of_speech import find_tag_mismatches

# A use with one of these flags is dismissed: it is not pending, and counts under no sense. Its sense verdict
# stays in the entry, and applies again when the flag is removed.
DISMISSING = ("misaligned", "not-this-word")
# From this outlier score on, a use fits none of the entry's senses. On Europarl's verbs, a use that shares
# one of its two translations with a sense mostly stays below it.
MISFIT_THRESHOLD = 0.85
MIN_MISFIT_GAP_SCORE = 0.25  # from this score on, the uses of a gap get no suggestion
MIN_VERDICTS_WITHOUT_SEEDS = 3  # a sense with this many verdicts gets no seeds


@dataclass(frozen=True)
class ReviewState:
    word: WordAnalysis
    sense: np.ndarray  # per use, an index into `entry.senses`, or -1; always -1 for a dismissed use
    dismissed: np.ndarray

    @cached_property
    def pending(self) -> np.ndarray:
        return np.asarray((self.sense < 0) & ~self.dismissed)

    @cached_property
    def sense_counts(self) -> list[int]:
        """The use count of each sense, excluding its subsenses."""
        return list(np.bincount(self.sense + 1, minlength=len(self.word.entry.senses) + 1)[1:].tolist())

    @cached_property
    def total_counts(self) -> list[int]:
        """The use count of each sense, including its subsenses, as the `sense` filter selects them."""
        return self._add_subsense_counts(self.sense_counts)

    @cached_property
    def suggested_counts(self) -> list[int]:
        """Per sense, the number of uses for which it or one of its subsenses is suggested."""
        counts = np.bincount(self.suggested + 1, minlength=len(self.word.entry.senses) + 1)[1:]
        return self._add_subsense_counts(counts.tolist())

    def _add_subsense_counts(self, counts: list[int]) -> list[int]:
        senses = self.word.entry.senses
        return [sum(counts[index] for index in get_subtree_indices(senses, sense.key)) for sense in senses]

    @cached_property
    def reviewed_sense(self) -> np.ndarray:
        """`sense` without the suggestions accepted in bulk, which must not confirm themselves."""
        entry = self.word.entry
        positions = (
            entry.position_by_anchor_key[key]
            for _, change in iter_effective_changes(entry.actions, entry.undone_keys)
            if change["field"] == "sense" and change["value"] and change["scope"] != "suggestion"
            for key in change["uses"]
        )
        is_reviewed = np.zeros(len(self.word) + 1, bool)  # the extra element absorbs the index -1
        is_reviewed[self.word.find_uses_at_positions(positions)] = True
        return np.where(is_reviewed[:-1], self.sense, -1)

    def filter_open_gaps(self, gaps: Sequence[Gap]) -> list[Gap]:
        """Return the `gaps` in which no use has been given a sense, and most uses are not dismissed."""
        return [
            gap
            for gap in gaps
            if self.reviewed_sense[gap.uses].max() < 0 and self.dismissed[gap.uses].mean() < 0.5
        ]

    @cached_property
    def comparison(self) -> EntryComparison | None:
        """The comparison with the senses' texts, or None if the senses have only names and verdicts."""
        entry = self.word.entry
        if all(self._reviewed_counts) and not any(sense.examples or sense.gloss for sense in entry.senses):
            return None
        return compare_senses(self.word, tuple(describe_sense(entry, sense) for sense in entry.senses))

    @cached_property
    def gaps(self) -> list[Gap]:
        """The groups of uses that are probably a sense which the entry lacks, best first."""
        gaps = self.comparison.gaps if self.comparison else []
        return self.filter_open_gaps([gap for gap in gaps if gap.score >= MIN_MISFIT_GAP_SCORE])

    @cached_property
    def _is_in_gap(self) -> np.ndarray:
        mask = np.zeros(len(self.word), bool)
        for gap in self.gaps:
            mask[gap.uses] = True
        return mask

    @cached_property
    def _reviewed_counts(self) -> np.ndarray:
        return np.bincount(self.reviewed_sense + 1, minlength=len(self.word.entry.senses) + 1)[1:]

    @cached_property
    def seed_labels(self) -> np.ndarray:
        """Per use, the index of a sense with few verdicts whose texts it matches clearly, or -1."""
        if not self.comparison:
            return np.full(len(self.word), -1)
        labels = self.comparison.select_seeds(self._is_in_gap | self.dismissed | (self.reviewed_sense >= 0))
        needs_seeds = np.append(self._reviewed_counts < MIN_VERDICTS_WITHOUT_SEEDS, False)
        return np.where(needs_seeds[labels], labels, -1)

    @cached_property
    def suggestions(self) -> SenseSuggestions | None:
        """The suggestions learned from the verdicts and from the texts of the entry under revision."""
        labels = np.maximum(self.reviewed_sense, self.seed_labels)
        if labels.max() < 0:
            return None
        return _suggest_from_labels(self.word, labels.astype(np.int32).tobytes())

    @cached_property
    def misfits(self) -> np.ndarray:
        """A mask of the pending uses that are in a gap, or resemble no sense of their part of speech."""
        if not self.suggestions:
            return np.zeros(len(self.word), bool)
        is_outlier = (self.suggestions.outlier_score >= MISFIT_THRESHOLD) | self._is_in_gap
        return np.asarray(
            self.pending & (is_outlier | find_tag_mismatches(self.word, self.most_likely_sense))
        )

    @cached_property
    def most_likely_sense(self) -> np.ndarray:
        """Per use, the index of its most likely sense, or -1 if it is not pending."""
        return np.where(self.pending, self.suggestions.sense if self.suggestions else -1, -1)

    @cached_property
    def suggested(self) -> np.ndarray:
        """`most_likely_sense` with -1 for the misfits, which can only be accepted individually."""
        return np.where(self.misfits, -1, self.most_likely_sense)

    def get_suggestion(self, use: int) -> Sense | None:
        return (
            self.word.entry.senses[self.most_likely_sense[use]] if self.most_likely_sense[use] >= 0 else None
        )

    def select_next_use(self) -> int | None:
        """Return the most informative pending use, or without suggestions the first in reading order."""
        not_deferred = self.pending & ~get_flag_mask(self.word, "unsure")
        candidates = not_deferred if not_deferred.any() else self.pending  # uses flagged as unsure come last
        if (
            self.suggestions
            and self.suggestions.next_use_to_label is not None
            and candidates[self.suggestions.next_use_to_label]
        ):
            return int(self.suggestions.next_use_to_label)
        remaining = np.flatnonzero(candidates)
        return int(remaining[self.word.analysis.reading_rank[remaining].argmin()]) if len(remaining) else None


@cache_on_owner
def _suggest_from_labels(word: WordAnalysis, label_bytes: bytes) -> SenseSuggestions:
    """Keyed by the int32 labels, so that an action that changes no label reuses the suggestions."""
    return suggest_senses(word.analysis, np.frombuffer(label_bytes, np.int32).copy())


def is_dismissed(verdict: Verdict) -> bool:
    return any(flag in DISMISSING for flag in verdict.flags)


def get_counted_sense(verdict: Verdict) -> Sense | None:
    """Return the sense that a use counts under: `verdict.sense`, or None if the use is dismissed."""
    return None if is_dismissed(verdict) else verdict.sense


def get_subtree_indices(senses: Sequence[Sense], key: str) -> list[int]:
    """Return the indices in `senses` of the sense `key` and of its subsenses."""
    return [index for index, sense in enumerate(senses) if key in (sense.key, sense.parent)]


def get_flag_mask(word: WordAnalysis, *flags: str) -> np.ndarray:
    """Return a boolean mask of the uses that have any of `flags`."""
    mask = np.zeros(len(word) + 1, bool)  # the extra element absorbs the index -1
    for flag in flags:
        mask[word.find_uses_at_positions(word.entry.flags.get(flag, ()))] = True
    return mask[:-1]


@cache_on_owner_by(lambda word: word.entry.revision)
def get_review_state(word: WordAnalysis) -> ReviewState:
    sense_by_position = word.entry.get_field_values("sense")
    index_by_key = {sense.key: index for index, sense in enumerate(word.entry.senses)}
    labels = np.full(len(word) + 1, -1, np.int32)  # the extra element absorbs the index -1
    uses = word.find_uses_at_positions(sense_by_position)
    labels[uses] = [index_by_key[sense.key] for sense in sense_by_position.values()]
    dismissed = get_flag_mask(word, *DISMISSING)
    return ReviewState(word, np.where(dismissed, -1, labels[:-1]), dismissed)


def accept_suggestions(word: WordAnalysis, uses: np.ndarray, author: str | None = None) -> Entry:
    """Assign their suggested senses to `uses`.

    A single use gets the scope `use`. Several get the scope `suggestion`, which any other verdict overrides.
    """
    state = get_review_state(word)
    scope = "use" if len(uses) == 1 else "suggestion"
    suggested = (state.most_likely_sense if len(uses) == 1 else state.suggested)[uses]
    by_sense = {
        sense.key: word.uses(uses[suggested == index], scope) for index, sense in enumerate(word.entry.senses)
    }
    return verdicts.accept_suggested_senses(word.entry, by_sense, author)
