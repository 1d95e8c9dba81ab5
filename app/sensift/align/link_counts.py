"""The counts of links between stems, which both directions of the model share.

Each source stem has its own small hash table, so a sentence pair touches few cache lines. A target stem
hashes to two slots only, so a look-up has no branch. On a collision with both slots full, the entry with the
lowest count is evicted. The table therefore never grows.
"""

from typing import NamedTuple

import numpy as np

from sensift.align.stems import CLASS_COUNT, StemmedSide
from sensift.core.jit import jit_kernel
from sensift.core.ragged import lengths_to_offsets

# A pair of words that may be linked, with its posterior in either direction.
CANDIDATE_LINK_DTYPE = np.dtype(
    [
        ("row", np.int32),
        ("source", np.uint16),
        ("target", np.uint16),
        ("forward", np.float32),
        ("backward", np.float32),
    ]
)
# A link and its fractional count.
WEIGHTED_LINK_DTYPE = np.dtype(
    [("row", np.int32), ("source", np.uint16), ("target", np.uint16), ("weight", np.float32)]
)
SLOT_DTYPE = np.dtype([("stem", np.int32), ("count", np.float32)])


class MarginalCounts(NamedTuple):
    """Counts per stem of one side, over the rows that are currently in the table."""

    token_counts: np.ndarray
    link_counts: np.ndarray


class LinkCountTable(NamedTuple):
    starts: np.ndarray  # (source stems + 1,): offsets into `slots`; each range is a power of two long
    slots: np.ndarray
    source: MarginalCounts
    target: MarginalCounts
    # (source classes, target classes): link counts, each divided by 1 + its stem pair's count.
    class_link_counts: np.ndarray


def create_link_count_table(source: StemmedSide, target: StemmedSide) -> LinkCountTable:
    # A stem's translation count is sublinear in its frequency. More slots change no error rate.
    capacity = np.minimum(32 + 6 * source.counts**0.75, 2 * len(target.counts) + 2)
    starts = lengths_to_offsets(2 ** np.ceil(np.log2(capacity)).astype(np.int64))
    marginal_counts = [
        MarginalCounts(np.zeros(len(side.counts)), np.zeros(len(side.counts))) for side in (source, target)
    ]
    return LinkCountTable(
        starts,
        np.zeros(starts[-1], SLOT_DTYPE),
        marginal_counts[0],
        marginal_counts[1],
        np.zeros((CLASS_COUNT, CLASS_COUNT)),
    )


@jit_kernel
def look_up_counts(
    table: LinkCountTable, sources: np.ndarray, targets: np.ndarray, counts: np.ndarray
) -> None:
    """Fill `counts[i, j]` with the links between the stems `sources[i]` and `targets[j]`."""
    for i, source in enumerate(sources):
        start = table.starts[source]
        mask = table.starts[source + 1] - start - 1
        for j in range(len(targets)):
            target = targets[j]
            slot_index = np.uint64(start + (2 * target & mask))
            first = table.slots[slot_index]
            second = table.slots[slot_index + np.uint64(1)]
            counts[i, j] = first.count * np.float32(first.stem == target) + second.count * np.float32(
                second.stem == target
            )


@jit_kernel
def update_counts(
    table: LinkCountTable,
    source: StemmedSide,
    target: StemmedSide,
    rows: np.ndarray,
    links: np.ndarray,
    sign: int,
) -> None:
    """Add (`sign` = 1) or subtract (`sign` = -1) the tokens of `rows` and their weighted `links`."""
    for side, marginals in ((source, table.source), (target, table.target)):
        for row in rows:
            for token in range(side.offsets[row], side.offsets[row + 1]):
                marginals.token_counts[side.stem_of[side.words[token]]] += sign
    for index in range(len(links)):
        link = links[index]
        weight = sign * link.weight
        source_word = source.words[source.offsets[link.row] + link.source]
        target_word = target.words[target.offsets[link.row] + link.target]
        s = source.stem_of[source_word]
        t = target.stem_of[target_word]
        table.source.link_counts[s] += weight
        table.target.link_counts[t] += weight
        slot_index = table.starts[s] + (2 * t & table.starts[s + 1] - table.starts[s] - 1)
        first = table.slots[slot_index]
        second = table.slots[slot_index + 1]
        slot = table.slots[
            slot_index + (first.stem != t and (second.stem == t or second.count < first.count))
        ]
        if sign > 0:
            previous_count = slot.count * (slot.stem == t)
            table.class_link_counts[source.class_of[source_word], target.class_of[target_word]] += weight / (
                1 + previous_count
            )
        if slot.stem == t:
            slot.count = max(slot.count + weight, 0)
        elif weight > slot.count:
            slot.stem = t
            slot.count = weight
