"""The compiled form of every query syntax: a union of sequences of slots."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensift.corpus.model import Vocabulary
from sensift.errors import InputError

MAX_GAP = 50  # words; also the maximum repetition count
MAX_ALTERNATIVES = 32  # the sequences that the options and repetitions of one pattern may expand to
# The maximum frequency of a pattern's rarest term, unless a single lemma is more frequent than this.
MAX_RAREST_TERM_TOKENS = 500_000


class QuerySlot(NamedTuple):
    types: tuple[int, ...]
    gap: int = 0  # the maximum number of words between the previous slot and this one
    min_gap: int = 0
    max_repeat: int = 1  # the slot matches 1 to `max_repeat` consecutive words


class QueryAlternative(NamedTuple):
    lemma: str  # or the phrase or pattern
    slots: tuple[QuerySlot, ...]


class QueryError(InputError):
    """A query is invalid or too expensive. `position` is the one-based character at which that shows."""

    def __init__(self, query: str, offset: int, reason: str) -> None:
        self.query = query
        self.position = offset + 1
        self.reason = reason
        super().__init__(f"Character {self.position} of “{query}”: {reason}")


def count_tokens(vocabulary: Vocabulary, types: Sequence[int]) -> int:
    """Return the corpus frequency of the distinct word types `types`."""
    return int(vocabulary.counts[np.array(types, np.int64)].sum())


def check_alternative_count(count: int, query: str, offset: int) -> None:
    """Raise `QueryError` at `offset` if `count` exceeds `MAX_ALTERNATIVES`."""
    if count > MAX_ALTERNATIVES:
        raise QueryError(
            query,
            offset,
            f"The options up to here give more than {MAX_ALTERNATIVES} sequences. Split the query.",
        )


def check_frequency(vocabulary: Vocabulary, slots: Sequence[QuerySlot], query: str, offset: int) -> None:
    """Raise `QueryError` at `offset` if even the rarest of `slots` is too frequent to be analysed."""
    token_count = min(count_tokens(vocabulary, slot.types) for slot in slots)
    limit = max(MAX_RAREST_TERM_TOKENS, int(vocabulary.lemma_counts.max()))
    if token_count > limit:
        raise QueryError(
            query,
            offset,
            f"The search would take too long: its rarest term matches {token_count:,} tokens, and the "
            f"limit is {limit:,}. Add a rarer word.",
        )
