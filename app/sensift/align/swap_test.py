"""An absolute measure of a language pair's alignment: how often words tell a row's translation from another.

Two nearby rows of similar length are scored as they are and with their translations swapped. The glossary
comes from co-occurrences in other rows. It does not use the word links, which were fitted to these rows and
find some order even in unrelated texts.
"""

import numpy as np
from scipy.sparse import csr_array

from sensift.align.passage_scoring import Glossary, StemCounts, build_glossaries, score_word_overlap
from sensift.align.stems import StemmedSide
from sensift.core.jit import jit_kernel
from sensift.core.ragged import RaggedArray

FOLD_COUNT = 4
BLOCK_ROWS = 128  # rows are compared within a block, so a shared topic does not count as a match
MAX_BLOCKS = 24
MAX_ROW_TOKENS = 200  # longer rows are not sampled, since co-occurrences are quadratic in the length
MIN_DICE_COEFFICIENT = 0.1
MIN_SCORE_DIFFERENCE = 1e-3
# Swaps that change the score: their minimum number, and their minimum share. A word list has hardly any.
MIN_DECIDED_SWAPS = 10
MIN_DECIDED_SHARE = 0.25


def measure_quality(
    source: StemmedSide, target: StemmedSide, is_included: np.ndarray | bool = True
) -> float | None:
    """Return the share of score-changing swaps that lower the score, minus the share that raise it.

    The result is near 1 for translations, 0 for unrelated texts, and None without enough evidence. At most
    `MAX_BLOCKS` evenly spaced blocks of the rows in the mask `is_included` (rows,) are tested.
    """
    lengths = np.stack([source.lengths, target.lengths])
    rows = np.flatnonzero(is_included & (lengths.min(0) > 0) & (lengths.max(0) <= MAX_ROW_TOKENS))
    if len(rows) < 2 * MIN_DECIDED_SWAPS:
        return None
    block_step = max(-(-len(rows) // (BLOCK_ROWS * MAX_BLOCKS)), 1)
    rows = rows[np.arange(len(rows)) // BLOCK_ROWS % block_step == 0]
    indices = np.arange(len(rows))
    stem_matrices = _build_stem_matrix(source, rows), _build_stem_matrix(target, rows)
    differences = []
    for fold in range(FOLD_COUNT):
        is_held_out = indices // 2 % FOLD_COUNT == fold
        counts = _count_associations(*(matrix[indices[~is_held_out]] for matrix in stem_matrices))
        held_out = indices[is_held_out]
        by_length = rows[held_out[np.lexsort((target.lengths[rows[held_out]], held_out // BLOCK_ROWS))]]
        pairs = by_length[: len(by_length) // 2 * 2].reshape(-1, 2)
        differences.append(_score_swaps(*build_glossaries(source, target, counts, 1), pairs))
    difference = np.concatenate(differences)
    decided = difference[np.abs(difference) > MIN_SCORE_DIFFERENCE]
    if len(decided) < max(MIN_DECIDED_SWAPS, MIN_DECIDED_SHARE * len(difference)):
        return None
    return max(float(np.sign(decided).mean()), 0.0)


def _build_stem_matrix(side: StemmedSide, rows: np.ndarray) -> csr_array:
    """Return the binary matrix (rows, stems)."""
    tokens = RaggedArray(side.words, side.offsets).take_rows(rows)
    matrix = csr_array(
        (np.ones(len(tokens.values), np.float32), side.stem_of[tokens.values], tokens.offsets),
        shape=(len(rows), len(side.counts)),
    )
    matrix.sum_duplicates()
    return matrix.sign()


def _count_associations(source: csr_array, target: csr_array) -> StemCounts:
    """Return the co-occurrence counts of the stem pairs that have each other's highest Dice coefficient."""
    source_counts = source.sum(0)
    target_counts = target.sum(0)
    pairs = (source.T @ target).tocoo()
    dice = 2 * (pairs.data - 1) / (source_counts[pairs.row] + target_counts[pairs.col])
    is_kept = dice >= MIN_DICE_COEFFICIENT
    for stems, stem_count in zip((pairs.row, pairs.col), pairs.shape, strict=True):
        max_dice = np.zeros(stem_count, dice.dtype)
        np.maximum.at(max_dice, stems, dice)
        is_kept &= dice == max_dice[stems]
    links = csr_array((pairs.data[is_kept], (pairs.row[is_kept], pairs.col[is_kept])), shape=pairs.shape)
    return StemCounts(links, source_counts, target_counts)


@jit_kernel
def _score_swaps(source: Glossary, target: Glossary, pairs: np.ndarray) -> np.ndarray:
    """Return, for the row `pairs` (pairs, 2), the score as they are minus the score when swapped."""
    stem_mask = np.zeros(max(len(source.translation_rate), len(target.translation_rate)) + 1, np.uint8)
    differences = np.zeros(len(pairs))
    for index in range(len(pairs)):
        for s in pairs[index]:
            for t in pairs[index]:
                score = score_word_overlap(source, s, s + 1, target, t, t + 1, stem_mask, 1.0)
                differences[index] += score if s == t else -score
    return differences
