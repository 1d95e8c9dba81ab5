"""Context vectors for the uses in a corpus, in one language or joining several (Albano et al. 2015)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from sensift.contexts.mixture import (
    FREQUENT_WORD_SHARE,
    build_bag_of_words,
    build_positional_features,
    drop_singleton_features,
)
from sensift.core.ragged import RaggedArray, concatenate_ranges, lengths_to_offsets
from sensift.core.sparse_vectors import normalize_rows, to_float32_csr
from sensift.corpus.model import Corpus, Side, Vocabulary

WINDOW_TOKENS = 15  # tokens on either side
MIN_WORD_WEIGHT = 0.2  # words with a lower weight are omitted, which halves the size of the bags
MAX_NONZERO_VALUES = 4_000_000  # bounds the memory: beyond it, the smallest values are dropped
# Chosen on every second word of nt11, and on line, hard, serve and interest.
IDF_EXPONENT = 0.25
CONTEXT_BLOCK_WEIGHT = 0.4


def compute_word_weights(vocabulary: Vocabulary) -> np.ndarray:
    """Return a weight per lemma: 1 by default, less if frequent, 0 for function words and non-words."""
    counts = vocabulary.lemma_counts
    weights = (
        np.minimum(1, max(FREQUENT_WORD_SHARE * counts.sum(), 20) / counts.clip(1)) * vocabulary.lemma_is_word
    )
    return np.where(weights >= MIN_WORD_WEIGHT, weights, 0)


def extract_context_features(
    excerpt: Corpus, source: str, languages: Sequence[str], rows: np.ndarray, tokens: RaggedArray
) -> csr_array:
    """Return a `(use_count, feature_count)` matrix whose columns are the same for any excerpt.

    Use `u` is at positions `tokens[u]` of row `rows[u]` in language `source`. Each of `languages` adds a bag
    of words.
    """
    side = excerpt.sides[source]
    rows = np.asarray(rows, np.int64)
    first, last = (
        tokens.values[indices].astype(np.int64) for indices in (tokens.offsets[:-1], tokens.offsets[1:] - 1)
    )
    lemmas, starts = _extract_lemma_windows(side, rows, first, last)
    # Mask the query's lemmas with an extra lemma ID of weight 0.
    mask_id = len(side.vocabulary.lemmas)
    use_indices = lemmas.get_row_indices()
    query_lemmas = [lemmas.values[lemmas.offsets[:-1] + end - starts][use_indices] for end in (first, last)]
    lemmas.values[(lemmas.values == query_lemmas[0]) | (lemmas.values == query_lemmas[1])] = mask_id
    arrays = lemmas, first - starts, np.arange(mask_id + 1)
    blocks = [
        build_bag_of_words(*arrays, np.append(compute_word_weights(side.vocabulary), 0)),
        build_positional_features(*arrays),
    ]

    for other in (excerpt.sides[language] for language in languages):
        # Assume that a translation roughly preserves the word order of its source.
        middle = first * other.tokens.lengths[rows] // side.tokens.lengths[rows]
        lemmas, starts = _extract_lemma_windows(other, rows, middle, middle)
        weights = compute_word_weights(other.vocabulary)
        blocks.append(build_bag_of_words(lemmas, middle - starts + 0.5, np.arange(len(weights)), weights))
    return hstack(blocks, "csr")


def build_context_vectors(words: csr_array, translations: csr_array | np.ndarray | None = None) -> csr_array:
    """Return IDF-weighted vectors of the shared context `words`, stacked with any `translations`."""
    words = drop_singleton_features(words)
    idf = np.log((1 + words.shape[0]) / np.bincount(words.indices)) ** IDF_EXPONENT
    words.data *= idf.astype(np.float32)[words.indices]
    if words.nnz > MAX_NONZERO_VALUES:
        words.data[words.data < np.partition(words.data, -MAX_NONZERO_VALUES)[-MAX_NONZERO_VALUES]] = 0
        words.eliminate_zeros()
    if translations is None:
        return normalize_rows(words)
    return hstack(
        [normalize_rows(to_float32_csr(translations)), CONTEXT_BLOCK_WEIGHT * normalize_rows(words)], "csr"
    )


def _extract_lemma_windows(
    side: Side, rows: np.ndarray, first: np.ndarray, last: np.ndarray
) -> tuple[RaggedArray, np.ndarray]:
    """Return the lemmas within `WINDOW_TOKENS` of each span, and each window's start position."""
    starts = (first - WINDOW_TOKENS).clip(0)
    lengths = np.minimum(last + WINDOW_TOKENS + 1, side.tokens.lengths[rows]) - starts
    words = side.tokens.values[concatenate_ranges(side.tokens.offsets[rows] + starts, lengths)]
    return RaggedArray(side.vocabulary.lemma_of[words], lengths_to_offsets(lengths)), starts
