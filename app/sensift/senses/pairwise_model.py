"""The features from which a logistic model predicts whether two uses share a sense."""

from functools import partial
from operator import call

import numpy as np
from scipy.sparse import csr_array

from sensift.core.jit import map_in_threads
from sensift.core.linear_model import Features
from sensift.core.sparse_vectors import normalize_rows
from sensift.patterns.expressions import Expressions
from sensift.senses.landmarks import Landmarks, invert_with_ridge

WALK_STEPS = 3
NEAR_NEIGHBOURS = 10
FAR_NEIGHBOURS = 25


def compute_pair_features(landmarks: Landmarks, expressions: Expressions) -> Features:
    """Return features of shape (landmarks, landmarks), and two scalars that describe the word.

    Each feature also has a weight for its product with each scalar. So each word sets its own balance between
    translations and contexts, by how well its contexts predict its translations.
    """
    primary = landmarks.primary_similarities
    context = landmarks.context_similarities
    tasks = {
        "predicted_primary": partial(_compare_predictions, context, primary),
        "predicted_context": partial(_compare_predictions, primary, context),
        "context_walk": partial(_compare_random_walks, context, NEAR_NEIGHBOURS),
        "overall_walk": partial(_compare_random_walks, landmarks.overall_similarities, FAR_NEIGHBOURS),
    }
    features = landmarks.view_similarities | dict(
        zip(tasks, map_in_threads(call, tasks.values()), strict=True)
    )
    # Centred, so that a corpus without a parse, which lacks these features, is like the average pair.
    features |= {
        name: values - values.mean() for name, values in features.items() if name.startswith("argument")
    }
    if (encoder := landmarks.encoder_similarities) is not None:
        features["encoder"] = encoder
        features["encoder_walk"] = _compare_random_walks(encoder, NEAR_NEIGHBOURS)
        features["combined_walk"] = _compare_random_walks(
            landmarks.overall_similarities + encoder, FAR_NEIGHBOURS
        )
    for name in "primary", "frame", "overall_walk":
        typicality = features[name].mean(axis=1)
        features[f"min_{name}_typicality"] = np.minimum.outer(typicality, typicality)
        features[f"max_{name}_typicality"] = np.maximum.outer(typicality, typicality)

    expression = expressions.of_use[landmarks.uses]
    probabilities = np.append(expressions.probabilities, np.float32(0))[expression]
    is_same = expression[:, None] == expression
    features["same_expression"] = is_same * np.sqrt(probabilities)
    features["different_expression"] = ~is_same * np.maximum.outer(probabilities, probabilities)
    return {
        **features,
        "predictability": _correlate_off_diagonals(
            _centre_gram_matrix(primary), features["predicted_primary"]
        ),
        "log_language_count": np.log10(
            max(len(landmarks.word.evidence.languages), 1) if landmarks.word.uses_translations else 1
        ),
    }


def _centre_gram_matrix(gram_matrix: np.ndarray) -> np.ndarray:
    means = gram_matrix.mean(axis=0)
    return np.asarray(gram_matrix - means - means[:, None] + means.mean())


def _correlate_off_diagonals(first: np.ndarray, second: np.ndarray) -> float:
    """Return the cosine between two square matrices, without their diagonals."""
    is_off_diagonal = ~np.eye(len(first), dtype=bool)
    vectors = normalize_rows(np.stack([first[is_off_diagonal], second[is_off_diagonal]]))
    return float(vectors[0] @ vectors[1])


def _compare_predictions(inputs: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """Predict each use's output vector from its input vector, and return the cosines of the predictions.

    Both arguments are Gram matrices. The predictions are those of kernel ridge regression, leaving the use
    itself out. So, for this word, a context feature counts as far as it predicts the translations, and two
    translations are alike if they predict the same contexts.
    """
    inverse = invert_with_ridge(inputs)
    coefficients = -inverse / inverse.diagonal()[:, None]
    np.fill_diagonal(coefficients, 0)
    products = coefficients @ _centre_gram_matrix(outputs) @ coefficients.T
    squared_norms = products.diagonal().clip(0)
    norms = np.sqrt(squared_norms + 0.1 * squared_norms.mean() + 1e-6)
    return np.asarray(products / norms / norms[:, None])


def _compare_random_walks(similarities: np.ndarray, neighbour_count: int) -> np.ndarray:
    """Return the cosines between the end points of random walks on the nearest-neighbour graph."""
    size = len(similarities)
    edges = similarities.clip(0)
    np.fill_diagonal(edges, 0)
    neighbour_count = min(neighbour_count, max(2, size // 6), size)
    edges *= edges >= np.partition(edges, -neighbour_count)[:, -neighbour_count, None]
    edges = edges + edges.T + 1e-3 * np.eye(size, dtype=np.float32)
    degrees = edges.sum(axis=1)
    distributions = edges / degrees[:, None]
    transitions = csr_array(distributions)
    for _ in range(WALK_STEPS - 1):
        distributions = transitions @ distributions
    vectors = normalize_rows(distributions / np.sqrt(degrees))
    return np.asarray(vectors @ vectors.T)
