"""Candidate patterns: a recurring item in the headword's clause, or two items that recur together."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, triu

from sensift.core.sparse_vectors import to_float32_csr
from sensift.patterns.windows import REACH_TOKENS, ClauseWindows
from sensift.patterns.word_roles import SyntacticRole

MAX_NGRAM_TOKENS = 4
MIN_LIFT = 3  # of an item's count over the count that its key's frequency predicts
COLLOCATE_SLOTS = 8  # the mean number of tokens in a clause window
MIN_PAIR_CONFIDENCE = 0.25  # the share of the rarer item's uses that have the other item
MAX_CANDIDATES = 3000
LARGE_USE_COUNT = 1000  # above this, two uses of an item are chance


class ItemKind(IntEnum):
    LEFT = 0  # the lemmas directly before the headword
    RIGHT = 1  # the lemmas directly after it
    COLLOCATE = 2  # a content word anywhere in the window
    FORM = 3  # one form of the headword
    REFLEXIVE = 4


class Items(NamedTuple):
    uses: csr_array  # (uses, items) indicator matrix
    kinds: np.ndarray  # (items,) of ItemKind
    types: np.ndarray  # (items, MAX_NGRAM_TOKENS) one occurrence's word types, nearest first; padded with -1


@dataclass(frozen=True)
class Candidates:
    uses: csr_array  # (candidates, uses) indicator matrix
    kinds: np.ndarray  # (candidates, 2) of ItemKind; equal for a single item
    types: np.ndarray  # (candidates, 2, MAX_NGRAM_TOKENS) as in `Items`; the second is -1 for a single item
    key_types: np.ndarray  # (candidates,) the word with the rarest lemma, or -1 if there is no word

    def __len__(self) -> int:
        return len(self.kinds)

    def get_uses(self, candidate: int) -> np.ndarray:
        return np.asarray(self.uses.indices[self.uses.indptr[candidate] : self.uses.indptr[candidate + 1]])

    def has_kind(self, kind: ItemKind) -> np.ndarray:
        return np.asarray((self.kinds == kind).any(axis=1))


def find_candidates(windows: ClauseWindows, is_counted: np.ndarray) -> Candidates:
    """Return candidates with distinct sets of uses. Statistics come from the uses where `is_counted`."""
    min_count = 2 + (len(windows) > LARGE_USE_COUNT)
    items = _find_items(windows, is_counted, min_count)
    counted_uses = items.uses[np.flatnonzero(is_counted)]
    counts = counted_uses.sum(axis=0)
    pairs = triu(counted_uses.T @ counted_uses, 1, format="coo")
    rarer_counts = np.minimum(counts[pairs.row], counts[pairs.col])
    is_recurring = (pairs.data >= np.maximum(min_count, MIN_PAIR_CONFIDENCE * rarer_counts)) & (
        pairs.data < rarer_counts
    )
    first, second = pairs.row[is_recurring], pairs.col[is_recurring]
    is_valid = _is_valid_pair(items, first, second, windows)
    singles = np.flatnonzero(items.kinds != ItemKind.FORM)
    first = np.concatenate([singles, first[is_valid]])
    second = np.concatenate([singles, second[is_valid]])
    sizes = np.concatenate([counts[singles], pairs.data[is_recurring][is_valid]])

    largest = np.sort(np.argsort(-sizes, kind="stable")[:MAX_CANDIDATES])
    first, second = first[largest], second[largest]
    uses_of_item = items.uses.T.tocsr()
    uses = uses_of_item[first].multiply(uses_of_item[second])
    fingerprints = uses @ np.random.default_rng(0).random(len(windows))
    distinct = np.sort(np.unique(fingerprints.round(6), return_index=True)[1])
    first, second = first[distinct], second[distinct]
    types = np.stack([items.types[first], np.where((first == second)[:, None], -1, items.types[second])], 1)
    return Candidates(
        uses=to_float32_csr(uses[distinct]).sorted_indices(),
        kinds=np.column_stack([items.kinds[first], items.kinds[second]]),
        types=types,
        key_types=_select_key_types(types.reshape(len(types), 2 * MAX_NGRAM_TOKENS), windows),
    )


def _select_key_types(types: np.ndarray, windows: ClauseWindows) -> np.ndarray:
    shares = windows.resources.lemma_shares[windows.resources.lemma_of_type[types]]
    return np.asarray(types[np.arange(len(types)), shares.argmin(axis=1)])


def _is_valid_pair(items: Items, first: np.ndarray, second: np.ndarray, windows: ClauseWindows) -> np.ndarray:
    """Items are ordered by kind, so `first` never has a later kind than `second`."""
    lemmas = windows.resources.lemma_of_type[items.types]
    repeats_word = (items.kinds[second] == ItemKind.COLLOCATE) & (lemmas[first] == lemmas[second, :1]).any(
        axis=1
    )
    # A form narrows only function words (*disposé à*); with anything else it cuts an expression into pieces.
    has_content = windows.resources.is_content_type[items.types].any(axis=1)
    misuses_form = (items.kinds[first] == ItemKind.FORM) | (
        (items.kinds[second] == ItemKind.FORM) & has_content[first]
    )
    return np.asarray((items.kinds[first] != items.kinds[second]) & ~repeats_word & ~misuses_form)


def _find_items(windows: ClauseWindows, is_counted: np.ndarray, min_count: int) -> Items:
    resources = windows.resources
    blocks = []
    for kind, keys, types in _iter_item_keys(windows):
        uses, columns = np.nonzero(keys >= 0)
        _, firsts, item_ids = np.unique(keys[uses, columns], return_index=True, return_inverse=True)
        matrix = csr_array((np.ones(len(uses), np.float32), (uses, item_ids)), (len(windows), len(firsts)))
        matrix.data[:] = 1
        item_types = np.full((len(firsts), MAX_NGRAM_TOKENS), -1)
        item_types[:, : types.shape[2]] = types[uses[firsts], columns[firsts]]

        counts = is_counted @ matrix
        key_types = _select_key_types(item_types, windows)
        slot_count = is_counted.sum() * (COLLOCATE_SLOTS if kind == ItemKind.COLLOCATE else 1)
        is_attracted = (
            counts >= MIN_LIFT * slot_count * resources.lemma_shares[resources.lemma_of_type[key_types]]
        )
        is_exempt = (key_types < 0) | (resources.role_of_type[key_types] == SyntacticRole.PREPOSITION)
        kept = np.flatnonzero((counts >= min_count) & (is_attracted | is_exempt))
        blocks.append(Items(matrix[:, kept], np.full(len(kept), kind), item_types[kept]))
    matrices, kinds, item_types_by_block = zip(*blocks, strict=True)
    return Items(hstack(matrices, format="csr"), np.concatenate(kinds), np.vstack(item_types_by_block))


def _iter_item_keys(windows: ClauseWindows) -> Iterator[tuple[ItemKind, np.ndarray, np.ndarray]]:
    """Yield a kind, keys (uses, columns) that are -1 for no item, and word types (uses, columns, words)."""
    resources = windows.resources
    sides = (
        (ItemKind.LEFT, windows.types[:, REACH_TOKENS - 1 :: -1]),
        (ItemKind.RIGHT, windows.types[:, REACH_TOKENS:]),
    )
    for kind, outwards in sides:
        keys = np.zeros(len(windows), np.int64)
        is_allowed = np.ones(len(windows), bool)
        for length in range(1, MAX_NGRAM_TOKENS + 1):
            last_types = outwards[:, length - 1]
            is_allowed &= ~resources.is_excluded_type[last_types]
            keys = (keys * 1_000_003 + resources.lemma_of_type[last_types]) & (2**62 - 1)
            is_clitic = kind == ItemKind.LEFT and length == 1 and not windows.is_nominal
            is_complete = is_clitic | (resources.role_of_type[last_types] != SyntacticRole.DETERMINER)
            yield kind, np.where(is_allowed & is_complete, keys, -1)[:, None], outwards[:, None, :length]
    yield ItemKind.COLLOCATE, np.where(windows.is_collocate, windows.lemmas, -1), windows.types[:, :, None]
    no_types = np.empty((len(windows), 1, 0), int)
    # With several headwords (`a|b`), the form would reveal which one a use is.
    if np.bincount(resources.lemma_of_type[windows.head_types]).max(initial=0) > 0.9 * len(windows):
        yield ItemKind.FORM, resources.form_of_type[windows.head_types][:, None], no_types
    yield ItemKind.REFLEXIVE, np.where(windows.is_reflexive, 0, -1)[:, None], no_types
