"""Score whether two passages translate each other, by bag-of-words overlap and by length.

Scores are log likelihood ratios of a translation against a random passage.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensift.align.stems import StemmedSide
from sensift.core.jit import jit_kernel
from sensift.core.ragged import RaggedArray, concatenate_ranges

# Checked on the development article of Text+Berg, and on corpora with shifted rows.
MAX_TRANSLATIONS_PER_STEM = 4  # the most frequent ones
MIN_TRANSLATION_SHARE = 0.05  # of a stem's occurrences, for a translation to be kept
IDENTICAL_STEM_PSEUDOCOUNT = 0.7  # added to the link count of two identically spelt stems
MAX_TRANSLATION_RATE = 0.9
ROW_BATCH_SIZE = 20_000  # bounds the memory of the index arrays
LENGTH_VARIANCE_COEFFICIENTS = 1.5, 0.008  # (a, b) in variance = a / characters + b


class Glossary(NamedTuple):
    """One side's rows, with the usual translations of its stems."""

    words: np.ndarray
    offsets: np.ndarray
    stem_of: np.ndarray
    translations: np.ndarray  # int32 (stems, MAX_TRANSLATIONS_PER_STEM), padded with an unused stem id
    translation_rate: np.ndarray  # float32 (stems,): the share of uses that get one of these translations
    background_rate: np.ndarray  # float32 (stems,): the share of the other side's tokens that are one of them


class StemCounts(NamedTuple):
    """Link counts (source stems, target stems), and the token count of each stem on either side."""

    links: csr_array
    source: np.ndarray
    target: np.ndarray


def count_stems(source: StemmedSide, target: StemmedSide, links: RaggedArray, rows: np.ndarray) -> StemCounts:
    """Count the links and tokens of `rows` by stem."""
    shape = len(source.counts), len(target.counts)
    counts = StemCounts(csr_array(shape, dtype=np.float32), np.zeros(shape[0]), np.zeros(shape[1]))
    for batch_start in range(0, len(rows), ROW_BATCH_SIZE):
        batch_rows = rows[batch_start : batch_start + ROW_BATCH_SIZE]
        batch_links = links.take_rows(batch_rows)
        linked_stems = []
        token_counts = []
        for side, side_name in ((source, "source"), (target, "target")):
            tokens = RaggedArray(side.words, side.offsets).take_rows(batch_rows)
            stems = side.stem_of[tokens.values]
            linked_stems.append(
                stems[np.repeat(tokens.offsets[:-1], batch_links.lengths) + batch_links.values[side_name]]
            )
            token_counts.append(np.bincount(stems, minlength=len(side.counts)))
        batch_counts = csr_array(
            (np.ones(len(batch_links.values), np.float32), tuple(linked_stems)), shape=shape
        )
        counts = StemCounts(
            counts.links + batch_counts, counts.source + token_counts[0], counts.target + token_counts[1]
        )
    return counts


def build_glossaries(
    source: StemmedSide, target: StemmedSide, counts: StemCounts, discount: float
) -> tuple[Glossary, Glossary]:
    """Subtract `discount` from each stem pair's link count. With 1, a row's own links cannot support it."""
    links = counts.links.copy()
    links.data = np.maximum(links.data - discount, 0)
    _, *identical_stems = np.intersect1d(source.stem_hashes, target.stem_hashes, return_indices=True)
    links += csr_array(
        (np.full(len(identical_stems[0]), IDENTICAL_STEM_PSEUDOCOUNT, np.float32), tuple(identical_stems)),
        shape=links.shape,
    )
    pairs = links.tocoo()
    token_counts = counts.source[pairs.row] + 1 - discount, counts.target[pairs.col] + 1 - discount
    return (
        _build_glossary(source, target, pairs.row, pairs.col, pairs.data / np.maximum(token_counts[0], 1)),
        _build_glossary(target, source, pairs.col, pairs.row, pairs.data / np.maximum(token_counts[1], 1)),
    )


def _build_glossary(
    side: StemmedSide, other: StemmedSide, stems: np.ndarray, other_stems: np.ndarray, shares: np.ndarray
) -> Glossary:
    order = np.flatnonzero(shares >= MIN_TRANSLATION_SHARE)
    order = order[np.lexsort((-shares[order], stems[order]))]
    translation_counts = np.bincount(stems[order], minlength=len(side.counts))
    rank = concatenate_ranges(np.zeros_like(translation_counts), translation_counts)
    order = order[rank < MAX_TRANSLATIONS_PER_STEM]
    rank = rank[rank < MAX_TRANSLATIONS_PER_STEM]
    translations = np.full((len(translation_counts), MAX_TRANSLATIONS_PER_STEM), len(other.counts), np.int32)
    translations[stems[order], rank] = other_stems[order]
    translation_rate = np.minimum(
        np.bincount(stems[order], shares[order], len(translation_counts)), MAX_TRANSLATION_RATE
    )
    background_rate = np.append(other.counts, 0)[translations].sum(1) / (len(other.words) + 1)
    return Glossary(
        side.words,
        side.offsets,
        side.stem_of,
        translations,
        translation_rate.astype(np.float32),
        background_rate.astype(np.float32),
    )


@jit_kernel
def _score_one_direction(
    side: Glossary,
    start: int,
    end: int,
    other: Glossary,
    other_start: int,
    other_end: int,
    stem_mask: np.ndarray,
    rate_scale: float,
) -> float:
    other_words = other.words[other.offsets[other_start] : other.offsets[other_end]]
    for word in other_words:
        stem_mask[np.uint32(other.stem_of[np.uint32(word)])] = 1
    log_ratio = 0.0
    ratio = 1.0
    for word in side.words[side.offsets[start] : side.offsets[end]]:
        stem = np.uint32(side.stem_of[np.uint32(word)])
        is_translated = 0
        for rank in range(MAX_TRANSLATIONS_PER_STEM):
            is_translated |= stem_mask[np.uint32(side.translations[stem, rank])]
        expected = side.background_rate[stem] * len(other_words) + 1e-9
        # Hit: 1 + rate * (1 - p) / p, with the chance p = 1 - exp(-expected). Miss: 1 - rate.
        ratio *= 1 + rate_scale * side.translation_rate[stem] * (
            is_translated / (expected + expected * expected / 2) + (is_translated - 1)
        )
        if not 1e-200 < ratio < 1e200:
            log_ratio = log_ratio + np.log(ratio)
            ratio = 1.0
    for word in other_words:
        stem_mask[np.uint32(other.stem_of[np.uint32(word)])] = 0
    return float(log_ratio + np.log(ratio))


@jit_kernel
def score_word_overlap(
    source: Glossary,
    source_start: int,
    source_end: int,
    target: Glossary,
    target_start: int,
    target_end: int,
    stem_mask: np.ndarray,
    rate_scale: float,
) -> float:
    """Score the words of a source row range against a target row range, summed over both directions.

    `stem_mask` is zeroed scratch space, one longer than the larger stem vocabulary. `rate_scale` multiplies
    `Glossary.translation_rate`.
    """
    forward = _score_one_direction(
        source, source_start, source_end, target, target_start, target_end, stem_mask, rate_scale
    )
    return forward + _score_one_direction(
        target, target_start, target_end, source, source_start, source_end, stem_mask, rate_scale
    )


@jit_kernel
def score_length_ratio(source_length: float, target_length: float) -> float:
    """Score two lengths in characters, which the caller has scaled to be equal on average.

    As in Gale & Church (1993), the log of their ratio varies more for short passages. It is modelled here
    with the heavy tails of Student's t, against the spread of unrelated sentences.
    """
    variance = (
        LENGTH_VARIANCE_COEFFICIENTS[0] / (source_length + target_length + 10)
        + LENGTH_VARIANCE_COEFFICIENTS[1]
    )
    log_ratio = np.log((source_length + 5) / (target_length + 5))
    return float(-0.5 * np.log(variance) - 2.5 * np.log1p(log_ratio * log_ratio / (4 * variance)))
