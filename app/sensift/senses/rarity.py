"""The features from which a logistic model predicts that a use has a rare sense, and the reading order."""

import numpy as np
from scipy.sparse import csr_array

from sensift.clustering.nsecting import split_indices_by_group
from sensift.core.jit import map_in_threads
from sensift.core.linear_model import Features
from sensift.core.sparse_vectors import compute_dot_products, get_nonzero_rows, replace_values
from sensift.patterns.expressions import Expressions
from sensift.senses.landmarks import Landmarks
from sensift.senses.vectors import UseStatus
from sensift.senses.views import ROW_BATCH_SIZE, stack_views
from sensift.senses.word_features import WordFeatures

RARE_SHARE = 0.05  # a sense with at most this share of a word's uses is rare
MAX_REFERENCES = 250  # the landmarks among which the density around a use is measured
NEIGHBOUR_SHARE = 0.06
TYPICAL_HOMOGENEITY = 0.3
PRIORITY_LINE_COUNT = 30
RARITY_EXPONENT = 0.5
MIN_MATCH_PROBABILITY = 0.02


def compute_rarity_features(
    landmarks: Landmarks, same_sense: np.ndarray, superclusters: np.ndarray, expressions: Expressions
) -> Features:
    """Return features of shape (uses,), each centred on the word's mean, and the scalar "homogeneity".

    That is how alike the word's translations are. Each feature also has a weight for its product with it.
    """
    word = landmarks.word
    vectors = word.vectors
    is_counted = vectors.is_counted
    use_count = is_counted.sum()

    def compute_log_shares(labels: np.ndarray) -> np.ndarray:
        labels = np.unique(labels, return_inverse=True)[1]
        return np.asarray(np.log(np.bincount(labels, is_counted).clip(1) / use_count)[labels])

    sense_shares = np.log(same_sense.mean(axis=1, keepdims=True))
    translations = word.translations
    squares = replace_values(translations, translations.data**2)
    is_unlinked = np.diff(translations.indptr) == 0
    term_counts = np.bincount(
        translations.indices, is_counted[get_nonzero_rows(translations)], squares.shape[1]
    )
    has_expression = expressions.of_use >= 0
    is_small_expression = has_expression & (compute_log_shares(expressions.of_use) <= np.log(RARE_SHARE))
    is_small_candidate = np.diff(word.candidates.uses.indptr) <= RARE_SHARE * len(word)
    candidate_probabilities = expressions.candidate_probabilities
    head_types = word.windows.head_types
    features = {
        "sense_share": landmarks.interpolate_values(sense_shares - sense_shares.mean())[:, 0],
        "supercluster_share": compute_log_shares(superclusters),
        "translation_share": squares @ np.log((term_counts + 0.5) / use_count)
        + is_unlinked * np.log(is_unlinked.mean() + 1e-3),
        "translation_content": squares @ vectors.term_content,
        "is_unlinked": is_unlinked,
        "is_paraphrased": (vectors.status == UseStatus.PARAPHRASED) & word.uses_translations,
        "misaligned_share": vectors.misaligned_share * word.uses_translations,
        "in_small_expression": is_small_expression,
        "in_large_expression": has_expression & ~is_small_expression,
        "small_candidate": _find_best_candidate(
            word.candidates.uses, candidate_probabilities * is_small_candidate
        ),
        "large_candidate": _find_best_candidate(
            word.candidates.uses, candidate_probabilities * ~is_small_candidate
        ),
        # Another lemma or part of speech mostly marks a homograph, which is no rare sense.
        "tag_share": compute_log_shares(word.parts_of_speech),
        "lemma_share": compute_log_shares(word.resources.lemma_of_type[head_types]),
    }
    densities = _measure_densities(word, landmarks.uses[:: (len(landmarks.uses) - 1) // MAX_REFERENCES + 1])
    for name, similarities in (
        ("sense_density", same_sense),
        ("encoder_density", landmarks.encoder_similarities),
    ):
        if similarities is not None:
            density = average_nearest(similarities - np.diag(similarities.diagonal()))[:, None]
            densities[name] = landmarks.interpolate_values(density - density.mean())[:, 0]
    features |= {name: values / (values[is_counted].std() + 1e-3) for name, values in densities.items()}
    centred = {
        name: (values - values[is_counted].mean()).astype(np.float32) for name, values in features.items()
    }
    return centred | {"homogeneity": landmarks.view_similarities["primary"].mean() - TYPICAL_HOMOGENEITY}


def _find_best_candidate(candidate_uses: csr_array, probabilities: np.ndarray) -> np.ndarray:
    """Return, per use, the root of the highest probability among its candidate patterns."""
    best = np.zeros(candidate_uses.shape[1], np.float32)
    np.maximum.at(best, candidate_uses.indices, probabilities[get_nonzero_rows(candidate_uses)])
    return np.sqrt(best)


def average_nearest(similarities: np.ndarray) -> np.ndarray:
    """Return the mean of the largest `NEIGHBOUR_SHARE` of each row."""
    count = min(max(2, round(NEIGHBOUR_SHARE * similarities.shape[1])), similarities.shape[1])
    return np.asarray(np.partition(similarities, -count)[:, -count:].mean(axis=1))


def _measure_densities(word: WordFeatures, references: np.ndarray) -> dict[str, np.ndarray]:
    """Return each use's mean similarity to all `references` and to the nearest of them, by kind of view."""
    sparse_views = {name: view for name, view in word.context_views.items() if view.basis is None}
    primary = stack_views(word.primary_views, dict.fromkeys(word.primary_views, 1))
    context = stack_views(sparse_views, dict.fromkeys(sparse_views, 1))
    overall = word.similarity_vectors
    embedded = [(view.matrix, view.basis) for view in word.context_views.values() if view.basis is not None]

    def measure_batch(start: int) -> dict[str, np.ndarray]:
        batch = slice(start, start + ROW_BATCH_SIZE)
        similarities = {
            "primary": compute_dot_products(primary[batch], primary[references]),
            "context": compute_dot_products(context[batch], context[references]),
        }
        similarities["overall"] = compute_dot_products(overall[batch], overall[references])
        similarities["joint"] = similarities["primary"] * similarities["context"]
        if embedded:
            similarities["meaning"] = np.sum(
                [(bags[batch] @ basis) @ (bags[references] @ basis).T for bags, basis in embedded], axis=0
            )
        in_batch = np.flatnonzero((references >= start) & (references < batch.stop))
        densities = {}
        for name, matrix in similarities.items():
            matrix[references[in_batch] - start, in_batch] = 0
            densities[f"{name}_mean"] = matrix.mean(axis=1)
            densities[f"{name}_density"] = average_nearest(matrix)
        return densities

    batches = map_in_threads(measure_batch, range(0, len(word), ROW_BATCH_SIZE))
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def select_priority_uses(
    landmarks: Landmarks, same_sense: np.ndarray, superclusters: np.ndarray, rarity: np.ndarray
) -> np.ndarray:
    """Return the uses to read first: one per large supercluster, then rare ones unlike those read."""
    groups = sorted(split_indices_by_group(superclusters[landmarks.uses]), key=len, reverse=True)
    large_groups = [groups[0], *(group for group in groups[1:] if len(group) > RARE_SHARE * len(same_sense))]
    selected = [int(group[same_sense[np.ix_(group, group)].sum(axis=1).argmax()]) for group in large_groups]
    preferences = rarity[landmarks.uses] ** RARITY_EXPONENT
    while len(selected) < min(len(same_sense), PRIORITY_LINE_COUNT):
        scores = preferences / (same_sense[selected].max(axis=0) + MIN_MATCH_PROBABILITY)
        scores[selected] = -1
        selected.append(int(scores.argmax()))
    return np.asarray(landmarks.uses[selected])
