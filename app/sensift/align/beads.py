"""Find the best path of beads through two documents, by a coarse-to-fine banded search.

A bead is a group of sentences and their translation. Searching first over blocks of sentences, as Vecalign
does (Thompson & Koehn 2019), finds a missing chapter in near-linear time.
"""

from typing import NamedTuple

import numpy as np

from sensift.align.passage_scoring import Glossary, score_length_ratio, score_word_overlap
from sensift.core.jit import jit_kernel
from sensift.core.ragged import lengths_to_offsets

# Costs are log likelihood ratios, tuned on the development article of Text+Berg.
GAP_OPEN_COST = 5.0  # for a sentence with no translation
GAP_EXTEND_COST = 0.3  # for each further one in a run
MERGE_COST = 1.5  # for each further sentence in a bead
WORD_WEIGHT = 0.4
TRANSLATION_RATE_SCALE = 0.8
LENGTH_PRUNING_THRESHOLD = -7.0  # below this length score, a merged bead is skipped without word scoring

FULL_SEARCH_MAX_BLOCKS = 32  # up to this number of blocks, the search is exhaustive
BAND_RADIUS = 4
GAP_BAND_RADIUS = 24  # the coarse path locates the start of a gap imprecisely
LENGTH_BAND_RADIUS = 100

BEAD_SHAPE_DTYPE = np.dtype([("source", np.int64), ("target", np.int64), ("cost", np.float64)])


class BeadScoring(NamedTuple):
    shapes: np.ndarray
    length_weight: float
    word_weight: float
    translation_rate_scale: float


class AlignmentDocument(NamedTuple):
    glossary: Glossary
    character_offsets: np.ndarray  # (rows + 1,): the number of characters before each glossary row
    boundaries: np.ndarray  # the rows at which a bead may begin or end


def make_bead_shapes(max_per_side: int, max_total: int) -> np.ndarray:
    """Return the gap beads, and those with up to `max_per_side` sentences per side and `max_total` in all."""
    gaps = [(1, GAP_OPEN_COST), (4, GAP_OPEN_COST + 3 * GAP_EXTEND_COST)]
    sizes = range(1, max_per_side + 1)
    return np.array(
        [(0, n, cost) for n, cost in gaps]
        + [(m, 0, cost) for m, cost in gaps]
        + [(m, n, MERGE_COST * (m + n - 2)) for m in sizes for n in sizes if m + n <= max_total],
        BEAD_SHAPE_DTYPE,
    )


@jit_kernel
def find_best_path(
    source: AlignmentDocument,
    target: AlignmentDocument,
    band_starts: np.ndarray,
    offsets: np.ndarray,
    scoring: BeadScoring,
) -> tuple[np.ndarray, float]:
    """Return the best path, as (beads + 1, 2) boundary indices in reverse order, and its score.

    At source boundary i, the band starts at target boundary `band_starts[i]` and occupies the cells
    `offsets[i]:offsets[i + 1]`.
    """
    stem_mask = np.zeros(
        max(len(source.glossary.translation_rate), len(target.glossary.translation_rate)) + 1, np.uint8
    )
    scores = np.full(offsets[-1], -np.inf)
    backpointers = np.zeros(offsets[-1], np.uint8)
    scores[0] = 0
    for i in range(len(band_starts)):
        for cell in range(offsets[i], offsets[i + 1]):
            j = band_starts[i] + cell - offsets[i]
            for shape_index in range(len(scoring.shapes)):
                bead = scoring.shapes[shape_index]
                i0 = i - bead.source
                j0 = j - bead.target
                if i0 < 0 or not 0 <= j0 - band_starts[i0] < offsets[i0 + 1] - offsets[i0]:
                    continue
                score = scores[offsets[i0] + j0 - band_starts[i0]] - bead.cost
                if bead.source and bead.target:
                    source_start = source.boundaries[i0]
                    source_end = source.boundaries[i]
                    target_start = target.boundaries[j0]
                    target_end = target.boundaries[j]
                    length_score = scoring.length_weight * score_length_ratio(
                        source.character_offsets[source_end] - source.character_offsets[source_start],
                        target.character_offsets[target_end] - target.character_offsets[target_start],
                    )
                    if length_score < LENGTH_PRUNING_THRESHOLD and bead.source + bead.target > 2:
                        continue
                    score += length_score
                    if scoring.word_weight:
                        word_score = score_word_overlap(
                            source.glossary,
                            source_start,
                            source_end,
                            target.glossary,
                            target_start,
                            target_end,
                            stem_mask,
                            scoring.translation_rate_scale,
                        )
                        score += scoring.word_weight * word_score
                if score > scores[cell]:
                    scores[cell] = score
                    backpointers[cell] = shape_index
    i = len(source.boundaries) - 1
    j = len(target.boundaries) - 1
    path = np.zeros((i + j + 1, 2), np.int64)
    length = 0
    while i or j:
        path[length, 0] = i
        path[length, 1] = j
        bead = scoring.shapes[backpointers[offsets[i] + j - band_starts[i]]]
        i -= bead.source
        j -= bead.target
        length += 1
    return path[: length + 1], scores[-1]


def search_band(
    source: AlignmentDocument,
    target: AlignmentDocument,
    guide_path: np.ndarray,
    radius: int,
    scoring: BeadScoring,
) -> tuple[np.ndarray, float]:
    """Return the best path within `radius` boundaries of `guide_path`, and its score."""
    i = np.arange(len(source.boundaries))
    steps = np.diff(guide_path, axis=0)
    gaps = guide_path[:-1, 0][(steps.min(1) == 0) & (steps.max(1) > BAND_RADIUS)]
    extra_radius = GAP_BAND_RADIUS * (
        np.searchsorted(gaps, i - GAP_BAND_RADIUS) < np.searchsorted(gaps, i + GAP_BAND_RADIUS)
    )
    before = np.maximum(np.searchsorted(guide_path[:, 0], i - radius - extra_radius) - 1, 0)
    after = np.minimum(
        np.searchsorted(guide_path[:, 0], i + radius + extra_radius, "right"), len(guide_path) - 1
    )
    band_starts = np.maximum(guide_path[before, 1] - extra_radius, 0)
    band_ends = np.minimum(guide_path[after, 1] + extra_radius, guide_path[-1, 1])
    path, score = find_best_path(
        source, target, band_starts, lengths_to_offsets(band_ends - band_starts + 1), scoring
    )
    return path[::-1], score


def align_by_length(source: AlignmentDocument, target: AlignmentDocument) -> tuple[np.ndarray, float]:
    """Return the best path by sentence lengths alone, in a band around the diagonal, and its score."""
    m = len(source.boundaries) - 1
    n = len(target.boundaries) - 1
    diagonal = np.arange(max(m, n, 1) + 1)[:, None] * [m, n] // max(m, n, 1)
    return search_band(
        source, target, diagonal, LENGTH_BAND_RADIUS, BeadScoring(make_bead_shapes(2, 3), 1.0, 0.0, 0.0)
    )


def align_by_words(source: AlignmentDocument, target: AlignmentDocument, block_size: int = 1) -> np.ndarray:
    """Return the best path over blocks of `block_size` sentences, guided by that for twice the size."""
    blocks = [
        side._replace(boundaries=np.append(side.boundaries[:-1:block_size], side.boundaries[-1]))
        for side in (source, target)
    ]
    ends = np.array([len(side.boundaries) - 1 for side in blocks])
    if ends.min() <= FULL_SEARCH_MAX_BLOCKS:
        guide_path = np.stack([ends * 0, ends])
    else:
        guide_path = np.minimum(2 * align_by_words(source, target, 2 * block_size), ends)
    if block_size == 1:
        scoring = BeadScoring(make_bead_shapes(4, 6), 1.0, WORD_WEIGHT, TRANSLATION_RATE_SCALE)
    else:  # two blocks that match may overlap by only half
        scoring = BeadScoring(make_bead_shapes(2, 3), 0.0, WORD_WEIGHT, TRANSLATION_RATE_SCALE / 2)
    return search_band(blocks[0], blocks[1], guide_path, BAND_RADIUS, scoring)[0]
