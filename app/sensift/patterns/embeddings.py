"""Lemma vectors from the corpus itself, by which two different collocates can be similar."""

import numpy as np
from scipy.sparse import csr_array, hstack

from sensift.core.decomposition import project_with_truncated_svd
from sensift.core.sparse_vectors import filter_values, get_nonzero_rows, normalize_rows, replace_values
from sensift.corpus.model import Lexicons, Vocabulary

DIMENSIONS = 64  # for each of the two parts
CONTEXT_LEMMA_COUNT = 5000  # the most frequent lemmas, which serve as contexts
FITTED_LEMMA_COUNT = 6000  # the most frequent lemmas, on which the SVD is fitted
WINDOW_TOKENS = 3
CONTEXT_SMOOTHING_EXPONENT = 0.75  # Levy, Goldberg and Dagan (2015)


def build_lemma_embeddings(vocabulary: Vocabulary, sample: np.ndarray, lexicons: Lexicons) -> np.ndarray:
    """Return float16 vectors (lemmas, 2 * DIMENSIONS), for a lemma's distribution and for its translations.

    `sample` is running text, as word types.
    """
    by_frequency = np.argsort(-vocabulary.lemma_counts, kind="stable")
    matrices = (
        _compute_ppmi(vocabulary.lemma_of[sample], by_frequency),
        _weight_translations(lexicons, len(vocabulary.lemmas)),
    )
    return np.hstack([_reduce_dimensions(matrix, by_frequency) for matrix in matrices], dtype=np.float16)


def _compute_ppmi(text: np.ndarray, by_frequency: np.ndarray) -> csr_array:
    """Return the positive pointwise mutual information of each lemma with the frequent lemmas near it."""
    lemmas = np.concatenate([text[distance:] for distance in range(1, WINDOW_TOKENS + 1)])
    neighbours = np.concatenate([text[:-distance] for distance in range(1, WINDOW_TOKENS + 1)])
    shape = len(by_frequency), len(by_frequency)
    counts = csr_array((np.ones(len(lemmas), np.float32), (lemmas, neighbours)), shape)
    counts = (counts + counts.T).tocsr()[:, np.sort(by_frequency[:CONTEXT_LEMMA_COUNT])]
    context_weights = counts.sum(axis=0) ** CONTEXT_SMOOTHING_EXPONENT
    expected = counts.sum(axis=1)[get_nonzero_rows(counts)] * context_weights[counts.indices]
    pmi = np.log(counts.data * context_weights.sum() / expected)
    return filter_values(replace_values(counts, pmi), pmi > 0)


def _weight_translations(lexicons: Lexicons, lemma_count: int) -> csr_array:
    """Return (lemmas, target lemmas): damped link counts, without the links that occur once."""
    counts = hstack([csr_array((lemma_count, 0)), *lexicons.values()], format="csr", dtype=np.float32)
    counts = filter_values(counts, counts.data > 1).sqrt()
    return replace_values(counts, counts.data / np.sqrt(counts.sum(axis=0))[counts.indices])


def _reduce_dimensions(matrix: csr_array, by_frequency: np.ndarray) -> np.ndarray:
    """Return unit vectors (lemmas, DIMENSIONS). A lemma without data gets zeros."""
    vectors = np.zeros((matrix.shape[0], DIMENSIONS), np.float32)
    if matrix.nnz:
        fitted_rows = by_frequency[:FITTED_LEMMA_COUNT]
        rank = min(DIMENSIONS, len(fitted_rows), matrix.shape[1])
        coordinates = project_with_truncated_svd(normalize_rows(matrix), rank, fitted_rows=fitted_rows)
        # Weighting each dimension by the root of its singular value keeps the first from dominating.
        singular_values = np.linalg.norm(coordinates[fitted_rows], axis=0)
        vectors[:, :rank] = coordinates / np.sqrt(singular_values + 1e-3)
    return normalize_rows(vectors)
