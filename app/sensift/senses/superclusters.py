"""The default method's superclusters, from the probabilities that two landmarks share a sense."""

from itertools import combinations

import numpy as np

from sensift.clustering.expected_ari import maximize_expected_ari
from sensift.core.sparse_vectors import normalize_rows, sum_rows_by_group
from sensift.patterns.expressions import Expressions
from sensift.senses.landmarks import Landmarks
from sensift.senses.word_features import WordFeatures

MAX_SENSE_GROUPS = 20
ODDS_FACTOR = 0.8  # below 1, two senses in one supercluster count as worse than one sense in two
MAX_BETWEEN_RATIO = 0.9  # of the similarity between two groups to that within the more cohesive one
# One language alone separates two groups if its squared distance, times the number of languages, exceeds
# the first value, and the other languages' mean is below the second value times its own.
SYNONYM_MIN_DISTANCE = 0.5
SYNONYM_MAX_RATIO = 0.005
MIN_EXPRESSION_PROBABILITY = 0.35  # for a supercluster of its own, whatever the other evidence says
MIN_SUPERCLUSTER_SIZE = 2
MIN_SUPERCLUSTER_SHARE = 0.002
# A group with more than this share of the uses is split again, unless its heading describes most of it.
MAX_MIXED_SHARE = 0.2
HEADING_TERM_COUNT = 4
MIN_HEADING_SHARE = 0.25  # of a group, for an expression to head it
MIN_SPLIT_USES = 12
MAX_SPLITS = 6
PARTS_PER_SPLIT = 2


def find_superclusters(landmarks: Landmarks, same_sense: np.ndarray, expressions: Expressions) -> np.ndarray:
    """Return each use's supercluster, numbered with gaps. `same_sense` is (landmarks, landmarks)."""
    word = landmarks.word
    same_sense = ODDS_FACTOR * same_sense / (1 - same_sense + ODDS_FACTOR * same_sense)
    groups = maximize_expected_ari(same_sense, MAX_SENSE_GROUPS)
    encoder = landmarks.encoder_similarities
    similarities = landmarks.overall_similarities + (0 if encoder is None else encoder)
    groups = _extend_groups(landmarks, _merge_similar_groups(groups, similarities))
    groups = _merge_synonyms(groups, word)
    is_separate = np.append(expressions.probabilities >= MIN_EXPRESSION_PROBABILITY, False)[
        expressions.of_use
    ]
    groups = np.where(is_separate, MAX_SENSE_GROUPS + expressions.of_use, groups)

    for _ in range(MAX_SPLITS if word.uses_translations else 0):
        mixed_groups = _find_mixed_groups(word, groups, expressions)
        if not mixed_groups:
            break
        is_member = groups == mixed_groups[0]
        members = np.flatnonzero(is_member[landmarks.uses])
        parts = np.full(len(landmarks.uses), -1)
        parts[members] = maximize_expected_ari(same_sense[np.ix_(members, members)], PARTS_PER_SPLIT)
        groups = np.where(is_member, groups.max() + 1 + _extend_groups(landmarks, parts), groups)

    # Parts of speech stay apart. Within each, the tiny groups are pooled.
    offsets = word.parts_of_speech * (groups.max() + 2)
    sizes = np.bincount(offsets + groups, word.vectors.repeats < 0)[offsets + groups]
    is_tiny = sizes < max(MIN_SUPERCLUSTER_SIZE, MIN_SUPERCLUSTER_SHARE * len(word))
    return np.asarray(offsets + np.where(is_tiny, groups.max() + 1, groups))


def _merge_similar_groups(groups: np.ndarray, similarities: np.ndarray) -> np.ndarray:
    """Merge the groups that the evidence hardly tells apart. The ARI would split even a single sense."""
    similarities = similarities * ~np.eye(len(groups), dtype=bool)
    while True:
        groups = np.unique(groups, return_inverse=True)[1]
        indicators = np.eye(groups.max() + 1, dtype=np.float32)[groups]
        sizes = np.bincount(groups)
        means = indicators.T @ similarities @ indicators / (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
        ratios = np.triu(means, 1) / np.maximum.outer(means.diagonal(), means.diagonal()).clip(1e-3)
        ratios[np.ix_(sizes == 1, sizes == 1)] = 0
        if ratios.max() <= MAX_BETWEEN_RATIO:
            return groups
        first, second = np.unravel_index(ratios.argmax(), ratios.shape)
        groups[groups == second] = first


def _merge_synonyms(groups: np.ndarray, word: WordFeatures) -> np.ndarray:
    """Merge the groups that only one language of three or more tells apart, as by *zahlen* and *bezahlen*."""
    languages, term_languages = np.unique(word.vectors.term_language, return_inverse=True)
    if len(languages) < 3:
        return groups
    centroids = normalize_rows(sum_rows_by_group(word.translations, groups)).toarray()
    merged = np.arange(len(centroids))
    for first, second in combinations(np.flatnonzero(centroids.any(axis=1)), 2):
        *others, largest = np.sort(np.bincount(term_languages, (centroids[first] - centroids[second]) ** 2))
        is_synonym = (
            largest * len(languages) > SYNONYM_MIN_DISTANCE and np.mean(others) < SYNONYM_MAX_RATIO * largest
        )
        # The word's main division stays, even if only one language makes it.
        if is_synonym and len(set(merged)) > 2:
            merged[merged == merged[second]] = merged[first]
    return np.asarray(merged[groups])


def _extend_groups(landmarks: Landmarks, groups: np.ndarray) -> np.ndarray:
    """Give every use one of the landmarks' `groups`, where -1 is none. A repeat follows its sentence."""
    indicators = groups[:, None] == np.arange(groups.max(initial=0) + 1)
    extended = landmarks.interpolate_values(indicators).argmax(axis=1)
    repeats = landmarks.word.vectors.repeats
    return np.where(repeats < 0, extended, extended[repeats])


def _find_mixed_groups(word: WordFeatures, groups: np.ndarray, expressions: Expressions) -> list[int]:
    """Return the large groups in which most uses lack the group's main expression and main translations."""
    mixed_groups = []
    for group in np.flatnonzero(
        np.bincount(groups) > max(MAX_MIXED_SHARE * len(word), MIN_SPLIT_USES)
    ).tolist():
        uses = np.flatnonzero(groups == group)
        translations = word.translations[uses]
        term_counts = (
            np.bincount(translations.indices, minlength=translations.shape[1]) * word.vectors.term_content
        )
        main_terms = np.argsort(-term_counts, kind="stable")[:HEADING_TERM_COUNT]
        is_described = np.diff(translations[:, main_terms].indptr) > 0
        expression_counts = np.bincount(expressions.of_use[uses] + 1)[1:]
        if expression_counts.max(initial=0) >= MIN_HEADING_SHARE * len(uses):
            is_described |= expressions.of_use[uses] == expression_counts.argmax()
        if is_described.mean() <= 0.5:
            mixed_groups.append(group)
    return mixed_groups
