"""Link the second word of a discontinuous translation, at any distance.

Where *proposer* is linked to *schlagen*, there is nearly always an unaligned *vor*; where *payer* is linked
to *charge*, an unaligned *faire*. A word that is unaligned in most rows with a given link, and seldom
elsewhere, is attached to that link.
"""

import numpy as np

from sensift.align.link_counts import WEIGHTED_LINK_DTYPE
from sensift.align.stems import FUNCTION_WORD_MIN_SHARE, StemmedSide
from sensift.core.jit import jit_kernel, map_in_threads

# Chosen by reading French-German Europarl, and on the even gold pairs of Hansards and XL-WA.
MIN_ROW_COUNT = 3
MAX_SAMPLE_ROWS = 40
MIN_COOCCURRENCE_SHARE = 0.5
MIN_SURPRISAL = 9.0  # the negative log probability of the co-occurrence count under independence
MAX_UNALIGNED_ROW_SHARE = 0.1  # a word unaligned in a larger share of rows is an article or a comma


def find_discontinuous_links(source: StemmedSide, target: StemmedSide, links: np.ndarray) -> np.ndarray:
    """Return the links to add to `links`. Both have `WEIGHTED_LINK_DTYPE`."""
    anchors, stem_pair_ids, source_unaligned, target_unaligned = _find_anchor_links(source, target, links)
    anchors = anchors[np.argsort(stem_pair_ids, kind="stable")]
    stem_pair_ids.sort()
    group_offsets = np.flatnonzero(np.concatenate([[True], stem_pair_ids[1:] != stem_pair_ids[:-1], [True]]))
    del stem_pair_ids

    def attach_on_side(side_name: str) -> np.ndarray:
        side, is_unaligned = (
            (source, source_unaligned) if side_name == "source" else (target, target_unaligned)
        )
        new_links = _attach_unaligned_words(
            side, is_unaligned, links, anchors, group_offsets, side_name == "source"
        )
        new_links = new_links[np.argsort(-new_links["weight"], kind="stable")]
        return new_links[
            np.unique(side.offsets[new_links["row"]] + new_links[side_name], return_index=True)[1]
        ]

    return np.concatenate(map_in_threads(attach_on_side, ("source", "target")))


@jit_kernel
def _find_anchor_links(
    source: StemmedSide, target: StemmedSide, links: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the indices of links with a content word, their stem pair ids, and two unaligned-token masks."""
    source_unaligned = source.is_word[source.words]
    target_unaligned = target.is_word[target.words]
    anchors = np.empty(len(links), np.int32)
    stem_pair_ids = np.empty(len(links), np.int64)
    anchor_count = 0
    for index, link in enumerate(links):
        i = source.offsets[link.row] + link.source
        j = target.offsets[link.row] + link.target
        source_unaligned[i] = False
        target_unaligned[j] = False
        s = source.stem_of[source.words[i]]
        t = target.stem_of[target.words[j]]
        if (
            min(source.counts[s] / len(source.words), target.counts[t] / len(target.words))
            < FUNCTION_WORD_MIN_SHARE
        ):
            anchors[anchor_count] = index
            stem_pair_ids[anchor_count] = s * len(target.counts) + t
            anchor_count += 1
    return anchors[:anchor_count], stem_pair_ids[:anchor_count], source_unaligned, target_unaligned


@jit_kernel
def _attach_unaligned_words(
    side: StemmedSide,
    is_unaligned: np.ndarray,
    links: np.ndarray,
    anchors: np.ndarray,
    group_offsets: np.ndarray,
    is_source: bool,
) -> np.ndarray:
    """Return the new links for one side. `group_offsets` divides `anchors` by stem pair."""
    row_count = len(side.offsets) - 1
    # The unaligned tokens of each row, and each stem's mean count of them per row.
    unaligned_tokens = np.flatnonzero(is_unaligned)
    background_rate = np.zeros(len(side.counts))
    stems = side.stem_of[side.words[unaligned_tokens]]
    offsets = np.searchsorted(unaligned_tokens, side.offsets)
    for stem in stems:
        background_rate[stem] += 1 / row_count
    row_counts = np.zeros(len(side.counts), np.int32)
    last_row = np.full(len(side.counts), -1, np.int32)
    new_links = np.empty(len(anchors), WEIGHTED_LINK_DTYPE)
    link_count = 0
    for group in range(len(group_offsets) - 1):
        members = anchors[group_offsets[group] : group_offsets[group + 1]]
        if len(members) < MIN_ROW_COUNT:
            continue
        sample = members[:: -(-len(members) // MAX_SAMPLE_ROWS)]
        best_stem = 0
        best_count = 0
        for member in sample:
            row = links[member].row
            for stem in stems[offsets[row] : offsets[row + 1]]:
                if last_row[stem] != row and background_rate[stem] < MAX_UNALIGNED_ROW_SHARE:
                    last_row[stem] = row
                    row_counts[stem] += 1
                    if row_counts[stem] > best_count:
                        best_stem = stem
                        best_count = row_counts[stem]
        for member in sample:
            row = links[member].row
            for stem in stems[offsets[row] : offsets[row + 1]]:
                row_counts[stem] = 0
                last_row[stem] = -1
        share = best_count / (len(sample) + 1)
        if (
            best_count < MIN_ROW_COUNT
            or share < MIN_COOCCURRENCE_SHARE
            or (best_count - 1) * np.log(share / background_rate[best_stem]) < MIN_SURPRISAL
        ):
            continue
        for member in members:
            link = links[member]
            anchor_position = link.source if is_source else link.target
            nearest = -1
            for index in range(offsets[link.row], offsets[link.row + 1]):
                position = unaligned_tokens[index] - side.offsets[link.row]
                if stems[index] == best_stem and (
                    nearest < 0 or abs(position - anchor_position) < abs(nearest - anchor_position)
                ):
                    nearest = position
            if nearest >= 0:
                new_link = new_links[link_count]
                new_link.row = link.row
                new_link.weight = share * link.weight
                new_link.source, new_link.target = (
                    (nearest, np.int64(link.target)) if is_source else (np.int64(link.source), nearest)
                )
                link_count += 1
    return new_links[:link_count].copy()
