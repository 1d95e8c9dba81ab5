"""Word alignment: the links between the tokens of each row's two sides."""

from functools import partial

import numpy as np

from sensift.align.alignment_quality import measure_alignment
from sensift.align.decoding import decode_links
from sensift.align.discontinuous_links import find_discontinuous_links
from sensift.align.link_counts import WEIGHTED_LINK_DTYPE
from sensift.align.stems import StemmedSide, stem_side
from sensift.align.training import train_aligner
from sensift.core.jit import jit_kernel, map_in_threads
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.ragged import RaggedArray, concatenate_ranges
from sensift.corpus.model import LINK_DTYPE, Alignment, Side

MAX_SEGMENT_TOKENS = 512  # time and memory are quadratic in the segment length


def align_sides(source: Side, target: Side, progress: ProgressCallback = ignore_progress) -> Alignment:
    """Align the words of two sides, and estimate each row's alignment fit."""
    stemmed = stem_side(source), stem_side(target)
    links = align_words(*stemmed, progress)
    return measure_alignment(source, target, stemmed, links)


def build_alignment_from_links(
    source: Side, target: Side, links: RaggedArray, progress: ProgressCallback = ignore_progress
) -> Alignment:
    """Estimate each row's alignment fit for `links` from an external aligner."""
    progress("Checking the rows", 0)
    return measure_alignment(source, target, (stem_side(source), stem_side(target)), links)


def align_words(
    source: StemmedSide, target: StemmedSide, progress: ProgressCallback = ignore_progress
) -> RaggedArray:
    """Return each row's links (`LINK_DTYPE`). A row over `MAX_SEGMENT_TOKENS` is split proportionally."""
    max_lengths = np.maximum(source.lengths, target.lengths)
    segment_counts = np.maximum(-(-max_lengths // MAX_SEGMENT_TOKENS), 1)
    segment_rows = np.repeat(np.arange(len(segment_counts)), segment_counts)
    segment_indices = concatenate_ranges(np.zeros_like(segment_counts), segment_counts)
    starts = [
        side.lengths[segment_rows] * segment_indices // segment_counts[segment_rows]
        for side in (source, target)
    ]
    segmented = [
        side._replace(offsets=np.append(side.offsets[segment_rows] + start, side.offsets[-1]))
        for side, start in zip((source, target), starts, strict=True)
    ]

    link_buffer = bytearray()  # grows in place, where joining arrays would double the memory
    for batch in train_aligner(segmented[0], segmented[1], progress):
        for links in map_in_threads(partial(decode_links, segmented[0], segmented[1]), batch):
            links["source"] += starts[0][links["row"]].astype(np.uint16)
            links["target"] += starts[1][links["row"]].astype(np.uint16)
            links["row"] = segment_rows[links["row"]]
            link_buffer += links.tobytes()
    link_buffer += find_discontinuous_links(
        source, target, np.frombuffer(link_buffer, WEIGHTED_LINK_DTYPE)
    ).tobytes()
    return RaggedArray(
        *_sort_links_by_row(np.frombuffer(link_buffer, WEIGHTED_LINK_DTYPE), len(segment_counts))
    )


@jit_kernel
def _sort_links_by_row(links: np.ndarray, row_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Counting sort by row, then insertion sort within a row, since most links are already in order."""
    offsets = np.zeros(row_count + 1, np.int64)
    for link in links:
        offsets[link.row + 1] += 1
    offsets = np.cumsum(offsets)
    ends = offsets[:-1].copy()
    values = np.empty(len(links), LINK_DTYPE)
    for link in links:
        index = ends[link.row]
        ends[link.row] += 1
        while index > offsets[link.row] and (values[index - 1].source, values[index - 1].target) > (
            link.source,
            link.target,
        ):
            values[index] = values[index - 1]
            index -= 1
        values[index].source = link.source
        values[index].target = link.target
        values[index].confidence = link.weight
    return values, offsets
