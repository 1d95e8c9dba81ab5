"""The default method: a naive Bayes mixture of context words, initialised from their principal axes.

Both steps exclude self-evidence. The covariance omits its diagonal, or a frequent word such as *the* would
be an axis by itself. EM is leave-one-out, or a use's own rare words would keep it in its initial cluster.

The constants were chosen on line, hard, serve and interest, and on every second word of Senseval-2.
"""

import numpy as np
from scipy.sparse import csr_array, hstack

from sensift.clustering.cluto import ClutoSolver
from sensift.clustering.vector_space import VectorSpace, permute_within_columns
from sensift.contexts.passages import TokenisedPassages, build_count_matrix
from sensift.contexts.stopwords import detect_function_words
from sensift.core.decomposition import compute_leading_eigenpairs
from sensift.core.jit import single_threaded_blas
from sensift.core.ragged import RaggedArray
from sensift.core.sparse_vectors import encode_one_hot, normalize_rows, to_float32_csr

STEM_LENGTH = 5
FREQUENT_WORD_SHARE = 0.001  # more frequent words are downweighted proportionally
POSITION_WEIGHTS = {-2: 0.15, -1: 0.3, 1: 0.3, 2: 0.15}  # by offset from the target; the bag has weight 1
TARGET_FORM_WEIGHT = 0.1  # the weight of the target's own form
RARITY_EXPONENT = 0.4  # a feature of d uses has weight (d + 5) ** -RARITY_EXPONENT in the axes
MAX_FITTED_USES = 20_000  # axes are fitted on a sample of at most this size; all uses are projected
# An axis adds a sense if its eigenvalue exceeds the largest one of permuted features by this factor.
MIN_EIGENVALUE_TO_NULL_RATIO = 1.2
SMALL_SAMPLE_CORRECTION = 4  # divided by the use count and added to that factor
MIN_RELATIVE_EIGENVALUE = 0.2  # minimum ratio to the largest eigenvalue
MAX_SENSES = 6
# The weights of the words' likelihood, of a cluster's size, and of the encoder's Gaussians.
LIKELIHOOD_WEIGHTS = (3, 0.5, 0)
ENCODER_LIKELIHOOD_WEIGHTS = (2, 0.75, 20)
SMOOTHING = 0.3
EM_ITERATIONS = 15


def build_bag_of_words(
    tokens: RaggedArray, targets: np.ndarray, stems: np.ndarray, weights: np.ndarray
) -> csr_array:
    """Return unit rows of shape `(use_count, len(stems))`, weighting words by 1 / sqrt(distance).

    `targets` holds the target's position in each row. `stems` and `weights` are indexed by word.
    """
    use_indices = tokens.get_row_indices()
    distance = np.abs(np.arange(len(use_indices)) - (tokens.offsets[:-1] + targets)[use_indices])
    token_weights = weights[tokens.values] * (distance > 0) / np.sqrt(distance.clip(1))
    return normalize_rows(
        build_count_matrix(use_indices, stems[tokens.values], token_weights, (len(tokens), len(stems)))
    )


def build_positional_features(tokens: RaggedArray, targets: np.ndarray, stems: np.ndarray) -> csr_array:
    """Return one block of `len(stems)` columns for the target's form and each of `POSITION_WEIGHTS`.

    Function words and punctuation are included.
    """
    blocks = []
    uses = np.arange(len(tokens))
    for step, weight in {0: TARGET_FORM_WEIGHT, **POSITION_WEIGHTS}.items():
        in_row = (targets + step >= 0) & (targets + step < tokens.lengths)
        words = tokens.values[(tokens.offsets[:-1] + targets + step) * in_row]
        blocks.append(
            build_count_matrix(
                uses, stems[words] if step else words, weight * in_row, (len(uses), len(stems))
            )
        )
    return hstack(blocks, "csr")


def extract_features(contexts: TokenisedPassages) -> csr_array:
    """Return language-independent features of shape `(use_count, feature_count)`."""
    stems = contexts.compute_stem_ids(STEM_LENGTH)
    counts = contexts.counts
    # In a short text, repeated words are evidence, so frequency alone cannot identify function words.
    weights = np.minimum(1, max(FREQUENT_WORD_SHARE * counts.sum(), 20) / counts) * contexts.is_word
    weights[detect_function_words(contexts)] *= 0.2
    arrays = contexts.tokens, contexts.target_positions, stems
    return drop_singleton_features(
        hstack([build_bag_of_words(*arrays, weights), build_positional_features(*arrays)], "csr")
    )


def drop_singleton_features(features: csr_array) -> csr_array:
    """Drop the columns that occur in fewer than two uses."""
    return to_float32_csr(features[:, np.flatnonzero(np.bincount(features.indices) > 1)])


def compute_principal_axes(features: csr_array, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the uses' coordinates on up to `count` axes of off-diagonal covariance, and the eigenvalues."""
    use_count, feature_count = features.shape
    count = min(count, feature_count - 1)
    if count < 1:
        return np.zeros((use_count, 1), np.float32), np.zeros(1)
    step = -(-use_count // MAX_FITTED_USES)
    use_counts = np.bincount(features.indices, minlength=feature_count) / step
    rarity = (use_counts + 5).astype(np.float32) ** -RARITY_EXPONENT
    weighted_features = normalize_rows(
        csr_array(
            (features.data * rarity[features.indices], features.indices, features.indptr),
            (use_count, feature_count),
        )
    )
    rows = weighted_features[::step].astype(np.float64)
    total = rows.sum(axis=0)
    mean = total / rows.shape[0]
    columns = rows.T
    variance = np.bincount(rows.indices, rows.data**2, feature_count) - total * mean

    def multiply_covariance(vector: np.ndarray) -> np.ndarray:
        # A diagonal of 1 instead of 0 keeps ARPACK from failing on zero variance.
        product = columns @ (rows @ vector) - total * np.sum(mean * vector)
        return np.asarray(product + (1 - variance) * vector)

    eigenvalues, eigenvectors = compute_leading_eigenpairs(multiply_covariance, feature_count, count, seed)
    eigenvalues = (eigenvalues - 1).clip(0).round(5)
    coordinates = weighted_features @ eigenvectors.astype(np.float32)
    coordinates -= coordinates.mean(axis=0)
    coordinates *= eigenvalues / coordinates.std(axis=0).clip(1e-6)
    return coordinates, eigenvalues


def cluster_features(
    features: csr_array, k: int | None = None, seed: int = 0, encoded: np.ndarray | None = None
) -> np.ndarray:
    """Return a label per use. `k=None` estimates the cluster count. `encoded` has centred unit rows."""
    use_count = features.shape[0]
    coordinates, eigenvalues = compute_principal_axes(features, min(k or MAX_SENSES, 30), seed)
    if k is None:
        permuted = permute_within_columns(features, np.random.default_rng(seed))
        null_eigenvalue = compute_principal_axes(permuted, 1, seed)[1][0]
        threshold = max(
            (MIN_EIGENVALUE_TO_NULL_RATIO + SMALL_SAMPLE_CORRECTION / use_count) * null_eigenvalue,
            MIN_RELATIVE_EIGENVALUE * eigenvalues[0],
        )
        cluster_count = min(MAX_SENSES, 1 + int(np.sum(eigenvalues > threshold)))
    cluster_count = min(k or cluster_count, use_count)
    if cluster_count == 1:
        return np.zeros(use_count, np.int64)
    if encoded is not None:
        with single_threaded_blas():
            coordinates = encoded @ np.linalg.eigh(encoded.T @ encoded)[1][:, ::-1][:, :cluster_count]
    initial_vectors = normalize_rows(coordinates[:, :cluster_count])
    posteriors = fit_mixture(
        features,
        ClutoSolver(VectorSpace(initial_vectors), seed=seed).find_partition("direct", cluster_count),
        encoded,
    )
    labels = posteriors.argmax(axis=1)
    # Preserve an explicit `k`: give each empty cluster the use with its highest posterior.
    for empty_cluster in np.setdiff1d(np.arange(cluster_count), labels) if k else ():
        movable_uses = np.flatnonzero(np.bincount(labels)[labels] > 1)
        labels[movable_uses[posteriors[movable_uses, empty_cluster].argmax()]] = empty_cluster
    return labels


def fit_mixture(features: csr_array, labels: np.ndarray, encoded: np.ndarray | None = None) -> np.ndarray:
    """Run leave-one-out EM from `labels`; return posteriors of shape `(use_count, cluster_count)`."""
    posteriors = encode_one_hot(labels).toarray()
    weights = features.data[:, None]
    sum_by_use = csr_array(
        (features.data, np.arange(features.nnz), features.indptr), (len(labels), features.nnz)
    )
    lengths = features.sum(axis=1)[:, None]
    word_weight, size_weight, encoder_weight = (
        LIKELIHOOD_WEIGHTS if encoded is None else ENCODER_LIKELIHOOD_WEIGHTS
    )
    for _ in range(EM_ITERATIONS):
        counts = features.T @ posteriors
        totals = counts.sum(axis=0)
        other_use_counts = posteriors.sum(axis=0) - posteriors
        smoothing = SMOOTHING * (totals + 1) / (totals + 1).mean()
        held_out_counts = counts.take(features.indices, axis=0)
        held_out_counts -= weights * np.repeat(posteriors, np.diff(features.indptr), axis=0)
        held_out_counts += smoothing
        held_out_totals = totals - lengths * posteriors + smoothing * max(features.shape[1], 1)
        log_odds = word_weight * (
            sum_by_use @ np.log(held_out_counts, out=held_out_counts) - lengths * np.log(held_out_totals)
        )
        log_odds += size_weight * np.log(other_use_counts + 1)
        if encoded is not None:
            sums = posteriors.T @ encoded
            products = encoded @ sums.T
            squares = (sums**2).sum(axis=1) - 2 * posteriors * products + posteriors**2
            log_odds += encoder_weight * (
                (products - posteriors) / (other_use_counts + 2) - squares / (2 * (other_use_counts + 2) ** 2)
            )
        # The floor keeps the numbers out of the slow subnormal range.
        posteriors = np.exp((log_odds - log_odds.max(axis=1, keepdims=True)).clip(-40))
        posteriors /= posteriors.sum(axis=1, keepdims=True)
    return np.asarray(posteriors)
