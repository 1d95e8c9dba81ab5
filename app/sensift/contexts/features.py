"""Purandare's feature selection, and first- and second-order context vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array, hstack

from sensift.clustering.vector_space import VectorSpace, to_dense
from sensift.contexts.glosses import load_gloss_passages
from sensift.contexts.passages import TokenisedPassages, build_count_matrix
from sensift.contexts.recipe import Recipe
from sensift.contexts.stopwords import detect_function_words
from sensift.core.decomposition import project_with_truncated_svd
from sensift.core.ragged import RaggedArray, lengths_to_offsets
from sensift.core.sparse_vectors import Matrix

SVD_DIMENSION_RANGE = 10, 300  # minimum and maximum, as in SenseClusters
STOP_WORD_ID = -1  # a stop word or unknown word: it occupies a window position but is not a feature


def compute_log_likelihood_ratio(
    joint_counts: np.ndarray, first_counts: np.ndarray, second_counts: np.ndarray, total: float
) -> np.ndarray:
    """Return Dunning's G² of word pairs from their joint counts and the marginal counts of both words."""
    cells = (
        joint_counts,
        first_counts - joint_counts,
        second_counts - joint_counts,
        total - first_counts - second_counts + joint_counts,
    )
    margins = first_counts, total - first_counts, second_counts, total - second_counts
    observed, expected = (
        sum(n * np.log(np.maximum(n, 1)) for n in part) for part in ((*cells, total), margins)
    )
    return np.asarray(2 * (observed - expected))


@dataclass(frozen=True)
class ContextVectorizer:
    """Selects features from `passages`: uses of the word (local training) or any text (global training)."""

    passages: TokenisedPassages
    recipe: Recipe

    def build_vector_space(self, contexts: TokenisedPassages) -> VectorSpace:
        """Return one vector per passage of `contexts`."""
        rows = self._encode_passages(contexts)
        word_count = len(self.passages.words)
        is_target = np.zeros(word_count + 1, bool)
        is_target[self._map_word_ids(contexts)[contexts.target_words]] = True
        is_target = is_target[:word_count]
        if self.recipe.order == 1:
            return VectorSpace(
                _reduce_with_svd(self._build_first_order_vectors(rows, is_target), self.recipe.svd)
            )
        words = self._count_words(rows, is_target)
        used_words = np.unique(words.indices)
        vectors = self._build_word_vectors(is_target)
        if self.recipe.glosses:
            vectors = self._add_glosses(vectors, used_words)
        nonzero_rows = np.flatnonzero(np.diff(vectors.indptr))
        vectors = _reduce_with_svd(_drop_unused_columns(vectors[nonzero_rows]), self.recipe.svd)
        words = words[:, np.intersect1d(used_words, nonzero_rows)]
        vectors = vectors[np.isin(nonzero_rows, used_words)]
        return (
            VectorSpace(words @ vectors) if isinstance(vectors, np.ndarray) else VectorSpace(words, vectors)
        )

    def _build_first_order_vectors(self, rows: RaggedArray, is_target: np.ndarray) -> csr_array:
        if self.recipe.features == "unigrams":
            return _drop_unused_columns(self._count_words(rows, is_target | self._is_rare))
        selected_pairs = self._select_pairs(is_target)
        feature_ids = csr_array(
            (np.arange(1, selected_pairs.nnz + 1), selected_pairs.indices, selected_pairs.indptr),
            selected_pairs.shape,
        )
        counts = csr_array((len(rows), selected_pairs.nnz), dtype=np.float32)
        for row_indices, first, second in self._iter_pairs(rows) if selected_pairs.nnz else ():
            if self.recipe.features != "bigrams":
                first, second = np.sort([first, second], axis=0)
            features = to_dense(feature_ids[first, second])
            counts += build_count_matrix(row_indices, features - 1, features > 0, counts.shape)
        return _drop_unused_columns(counts)

    def _build_word_vectors(self, is_target: np.ndarray) -> csr_array:
        """Return a row per word: its counts per passage, as in LSA, or the G² of its pairs."""
        if self.recipe.features == "unigrams":
            return self._count_words(self._encode_passages(self.passages), self._is_rare).T.tocsr()
        return self._select_pairs(is_target)

    def _add_glosses(self, vectors: csr_array, used_words: np.ndarray) -> csr_array:
        """Add the gloss words of each of `used_words`, weighted by its mean co-occurrence score."""
        words = [self.passages.words[word] for word in used_words]
        glosses = load_gloss_passages(self.recipe.glosses or "", words)
        row_indices = used_words[glosses.tokens.get_row_indices()]
        is_content = (glosses.is_word & ~self._get_stop_word_mask(glosses))[glosses.tokens.values]
        # If the columns are words, a gloss word in the training vocabulary reuses its column.
        training_ids = self._map_word_ids(glosses) if self.recipe.features != "unigrams" else STOP_WORD_ID
        columns = np.where(
            training_ids == STOP_WORD_ID, vectors.shape[1] + np.arange(len(glosses.words)), training_ids
        )
        vectors = hstack([vectors, csr_array((vectors.shape[0], len(columns)), dtype=np.float32)], "csr")
        median_score = np.median(vectors.data) if vectors.nnz else 1
        nonzero_counts = np.diff(vectors.indptr)
        means = np.where(nonzero_counts, vectors.sum(axis=1) / np.maximum(nonzero_counts, 1), median_score)
        added = build_count_matrix(row_indices, columns[glosses.tokens.values], is_content, vectors.shape)
        added.data[:] = np.repeat(means, np.diff(added.indptr))
        return vectors + added

    def _select_pairs(self, is_target: np.ndarray) -> csr_array:
        pairs = self._significant_pairs
        keep = is_target[pairs.row] | is_target[pairs.col] | (self.recipe.features != "target-cooccurrences")
        return build_count_matrix(pairs.row, pairs.col, pairs.data * keep, pairs.shape)

    @cached_property
    def _significant_pairs(self) -> coo_array:
        """The G² of the word pairs that pass both cut-offs. The matrix is symmetric except for bigrams."""
        shape = (len(self.passages.words),) * 2
        counts = csr_array(shape, dtype=np.float64)
        for _, first, second in self._iter_pairs(self._encode_passages(self.passages)):
            counts += build_count_matrix(first, second, np.ones(len(first), bool), shape)
        unordered = self.recipe.features != "bigrams"
        pairs = (counts + counts.T if unordered else counts).tocoo()
        first_totals = pairs.sum(axis=1)
        second_totals = pairs.sum(axis=0)
        is_frequent = pairs.data >= self.recipe.frequency_cut * (1 + unordered * (pairs.row == pairs.col))
        first = pairs.row[is_frequent]
        second = pairs.col[is_frequent]
        scores = compute_log_likelihood_ratio(
            pairs.data[is_frequent], first_totals[first], second_totals[second], first_totals.sum()
        ).clip(1e-6)
        return build_count_matrix(
            first, second, scores * (scores >= self.recipe.log_likelihood), shape
        ).tocoo()

    def _iter_pairs(self, rows: RaggedArray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Yield (row indices, first words, second words) for each distance within the window."""
        row_indices = rows.get_row_indices()
        words = rows.values
        for distance in range(1, self.recipe.window):
            first = words[:-distance]
            second = words[distance:]
            paired = (
                (row_indices[:-distance] == row_indices[distance:])
                & (first != STOP_WORD_ID)
                & (second != STOP_WORD_ID)
            )
            yield row_indices[distance:][paired], first[paired], second[paired]

    def _count_words(self, rows: RaggedArray, is_excluded: np.ndarray) -> csr_array:
        kept = np.append(~is_excluded, False)[rows.values]
        return build_count_matrix(rows.get_row_indices(), rows.values, kept, (len(rows), len(is_excluded)))

    def _encode_passages(self, passages: TokenisedPassages) -> RaggedArray:
        """Return `passages` as training vocabulary IDs, without punctuation."""
        tokens = passages.tokens
        word_ids = self._map_word_ids(passages)
        is_stop_word = self._get_stop_word_mask(passages)
        kept = passages.is_word.copy()
        is_stop_word[passages.target_words] = False
        kept[passages.target_words] = True
        kept = kept[tokens.values]
        return RaggedArray(
            np.where(is_stop_word, STOP_WORD_ID, word_ids)[tokens.values[kept]],
            lengths_to_offsets(kept)[tokens.offsets],
        )

    def _map_word_ids(self, passages: TokenisedPassages) -> np.ndarray:
        return np.array([self._id_by_word.get(word, STOP_WORD_ID) for word in passages.words], np.int32)

    def _get_stop_word_mask(self, passages: TokenisedPassages) -> np.ndarray:
        if self.recipe.stop_words is None:
            return detect_function_words(passages)
        return np.array([word in self.recipe.stop_words for word in passages.words], bool)

    @cached_property
    def _id_by_word(self) -> dict[str, int]:
        return {word: word_id for word_id, word in enumerate(self.passages.words)}

    @property
    def _is_rare(self) -> np.ndarray:
        return self.passages.counts < self.recipe.frequency_cut


def _drop_unused_columns(matrix: csr_array) -> csr_array:
    return matrix[:, np.flatnonzero(np.bincount(matrix.indices))]


def _reduce_with_svd(matrix: csr_array, percent: float) -> Matrix:
    """Project the rows onto `percent` per cent of the singular vectors, within `SVD_DIMENSION_RANGE`."""
    rank = int(np.clip(matrix.shape[1] * percent / 100, *SVD_DIMENSION_RANGE))
    if not percent or rank >= min(matrix.shape):
        return matrix
    return project_with_truncated_svd(matrix, rank)
