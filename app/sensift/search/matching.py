"""Finding the uses of a query in corpus rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np

from sensift.core.ragged import RaggedArray, concatenate_ranges, lengths_to_offsets
from sensift.corpus.model import Side
from sensift.search.query import Query
from sensift.search.slots import QuerySlot, count_tokens
from sensift.store.corpora import StoredCorpus

CONTEXT_TOKENS = 12  # the tokens kept on either side of a use
# Approximate costs of store reads, in units of one entry of a posting list.
ROW_COST = 200
POSTING_LIST_COST = 50


@dataclass(frozen=True)
class Matches:
    """The uses of a query, in corpus order."""

    rows: np.ndarray  # (uses,) zero-based row indices
    tokens: RaggedArray  # zero-based positions in the row: one for a word, several for a phrase
    types: np.ndarray  # the word type of each of `tokens.values`
    alternative: np.ndarray  # (uses,) indices into `Query.alternatives`
    before: np.ndarray  # (uses, context_size) word types, nearest first; -1 outside the row
    after: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def first_tokens(self) -> np.ndarray:
        return np.asarray(self.tokens.values[self.tokens.offsets[:-1]])

    @classmethod
    def concatenate(cls, parts: list[Self]) -> Self:
        return cls(
            rows=np.concatenate([part.rows for part in parts]),
            tokens=RaggedArray.concatenate([part.tokens for part in parts]),
            types=np.concatenate([part.types for part in parts]),
            alternative=np.concatenate([part.alternative for part in parts]),
            before=np.concatenate([part.before for part in parts]),
            after=np.concatenate([part.after for part in parts]),
        )

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Serialize for the result cache. The prefix separates the keys from those of `SenseAnalysis`."""
        return {
            "hits.rows": self.rows,
            "hits.tokens": self.tokens.values,
            "hits.offsets": self.tokens.offsets,
            "hits.types": self.types,
            "hits.alternative": self.alternative,
            "hits.before": self.before,
            "hits.after": self.after,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(
            rows=arrays["hits.rows"],
            tokens=RaggedArray(arrays["hits.tokens"], arrays["hits.offsets"]),
            types=arrays["hits.types"],
            alternative=arrays["hits.alternative"],
            before=arrays["hits.before"],
            after=arrays["hits.after"],
        )


def find_candidate_rows(corpus: StoredCorpus, query: Query) -> np.ndarray:
    """Return the sorted indices of a superset of the rows that match `query`.

    The cost is proportional to the frequency of the rarest slot of each alternative: the posting lists of
    another slot are read only if that is cheaper than reading the rows that they could exclude.
    """
    vocabulary = corpus.get_vocabulary(query.language)
    rows_by_types: dict[tuple[int, ...], np.ndarray] = {}

    def find_rows(types: tuple[int, ...]) -> np.ndarray:
        if types not in rows_by_types:
            rows_by_types[types] = corpus.find_rows_with_types(query.language, types)
        return rows_by_types[types]

    def intersect_slots(slots: Sequence[QuerySlot]) -> np.ndarray:
        (_, rarest), *others = sorted((count_tokens(vocabulary, slot.types), slot.types) for slot in slots)
        rows = find_rows(rarest)
        for token_count, types in others:
            if token_count + POSTING_LIST_COST * len(types) <= ROW_COST * len(rows):
                rows = rows[np.isin(rows, find_rows(types), kind="table")]
        return rows

    return reduce(np.union1d, (intersect_slots(slots) for _, slots in query.alternatives))


def find_matches(side: Side, query: Query, context_size: int = CONTEXT_TOKENS) -> Matches:
    """Return the uses of `query` in `side`, with row indices relative to `side`.

    `context_size` tokens are kept on either side. Of two matches that start at one token, the first is kept.
    In CQL the longest is kept instead, and a match that is the tail of another is dropped.
    """
    offsets = side.tokens.offsets
    matcher = _SlotMatcher(side)
    matches = [matcher.match_slots(slots) for _, slots in query.alternatives]
    positions = RaggedArray.concatenate(matches)
    if query.syntax == "cql":
        order = _select_maximal_matches(positions, len(side.tokens.values))
    else:
        order = np.unique(positions.values[positions.offsets[:-1]], return_index=True)[1]
    positions = positions.take_rows(order)
    rows = np.searchsorted(offsets, positions.values[positions.offsets[:-1]], "right") - 1
    row_positions = (positions.values - offsets[rows][positions.get_row_indices()]).astype(np.int32)
    first_tokens = row_positions[positions.offsets[:-1]]
    last_tokens = row_positions[positions.offsets[1:] - 1]
    context = side.tokens.take_context(rows, first_tokens, last_tokens, context_size)
    alternatives = np.repeat(np.arange(len(matches), dtype=np.int16), [len(match) for match in matches])
    return Matches(
        rows=rows,
        tokens=RaggedArray(row_positions, positions.offsets),
        types=side.tokens.values[positions.values],
        alternative=alternatives[order],
        before=context[:, :context_size][:, ::-1],
        after=context[:, context_size:],
    )


def _select_maximal_matches(positions: RaggedArray, token_count: int) -> np.ndarray:
    """Return the indices, in corpus order, of the matches in `positions` that count as uses.

    Without this, `[pos="ADJ"]? "ferme"` would find *grande ferme* twice.
    """
    starts = positions.values[positions.offsets[:-1]]
    ends = positions.values[positions.offsets[1:] - 1]
    by_length = np.argsort(-positions.lengths, kind="stable")
    order = by_length[np.unique(starts[by_length], return_index=True)[1]]
    longest = positions.take_rows(order)
    owners = order[longest.get_row_indices()]
    is_inner = longest.values != starts[owners]
    covering_ends = np.full(token_count, -1)  # the furthest end of an earlier match that has the token
    np.maximum.at(covering_ends, longest.values[is_inner], ends[owners][is_inner])
    return np.asarray(order[covering_ends[starts[order]] < ends[order]])


class _SlotMatcher:
    """Matches slot sequences without backtracking, in time linear in the tokens of `side`."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.positions_by_types: dict[tuple[int, ...], np.ndarray] = {}

    @cached_property
    def word_numbers(self) -> np.ndarray:
        """The running word count at each token. The words of a contraction count as one."""
        forms = self.side.vocabulary.forms
        word_types, type_indices = np.unique(self.side.tokens.values, return_inverse=True)
        has_form = np.array([forms[word_type] != "" for word_type in word_types.tolist()], bool)
        return np.cumsum(has_form[type_indices])

    @cached_property
    def rows(self) -> np.ndarray:
        return self.side.tokens.get_row_indices()

    def match_slots(self, slots: Sequence[QuerySlot]) -> RaggedArray:
        """Return the positions in `side.tokens.values` of each match.

        A slot takes the nearest token from which the rest can match, and then repeats as often as it can.
        """
        matches = None
        next_slot = slots[-1]
        for slot in reversed(slots):
            matches = self._prepend_slot(slot, matches, next_slot)
            next_slot = slot
        assert matches is not None
        return matches

    def _find_positions(self, types: tuple[int, ...]) -> np.ndarray:
        if types not in self.positions_by_types:
            type_mask = np.isin(self.side.tokens.values, np.array(types, np.int32), kind="table")
            self.positions_by_types[types] = np.flatnonzero(type_mask)
        return self.positions_by_types[types]

    def _prepend_slot(
        self, slot: QuerySlot, suffixes: RaggedArray | None, next_slot: QuerySlot
    ) -> RaggedArray:
        """Return the matches of `slot` followed by one of `suffixes`, which start with `next_slot`."""
        positions = self._find_positions(slot.types)
        indices = np.arange(len(positions))
        suffix_indices = indices if suffixes is None else self._find_suffixes(positions, suffixes, next_slot)
        # The last repetition is the furthest one within the limit that has a suffix.
        last = np.maximum.accumulate(np.where(suffix_indices >= 0, indices, -1))
        if slot.max_repeat > 1:
            last = last[np.minimum(self._find_run_ends(positions), indices + slot.max_repeat - 1)]
        first = indices[last >= indices]
        last = last[first]
        lengths = last - first + 1
        prefixes = RaggedArray(positions[concatenate_ranges(first, lengths)], lengths_to_offsets(lengths))
        if suffixes is None:
            return prefixes
        interleaved = np.column_stack([np.arange(len(first)), len(first) + suffix_indices[last]]).ravel()
        joined = RaggedArray.concatenate([prefixes, suffixes]).take_rows(interleaved)
        return RaggedArray(joined.values, joined.offsets[::2])

    def _find_suffixes(
        self, positions: np.ndarray, suffixes: RaggedArray, next_slot: QuerySlot
    ) -> np.ndarray:
        """Return the index of the nearest of `suffixes` within the gap after each position, or -1."""
        if not len(suffixes):
            return np.full(len(positions), -1)
        starts = suffixes.values[suffixes.offsets[:-1]]
        word_numbers = self.word_numbers[positions]
        if next_slot.min_gap:
            nearest = np.searchsorted(self.word_numbers[starts], word_numbers + next_slot.min_gap, "right")
        else:
            nearest = np.searchsorted(starts, positions, "right")
        nearest_starts = starts[np.minimum(nearest, len(starts) - 1)]
        is_valid = (
            (nearest < len(starts))
            & (self.word_numbers[nearest_starts] - word_numbers <= next_slot.gap + 1)
            & (self.rows[nearest_starts] == self.rows[positions])
        )
        return np.where(is_valid, nearest, -1)

    def _find_run_ends(self, positions: np.ndarray) -> np.ndarray:
        """Return for each of `positions` the index of the last one in its run of consecutive words."""
        is_break = (np.diff(self.word_numbers[positions]) > 1) | (np.diff(self.rows[positions]) > 0)
        run_ends = np.append(np.flatnonzero(is_break), len(positions) - 1)
        return run_ends[np.searchsorted(run_ends, np.arange(len(positions)))]
