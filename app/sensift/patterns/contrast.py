"""Testing whether a group of uses is translated unlike the other uses of its word."""

import numpy as np
from scipy.sparse import csr_array, hstack

from sensift.core.ragged import lengths_to_offsets
from sensift.core.sparse_vectors import compute_row_norms, get_nonzero_rows

MIN_TRANSLATION_DISTANCE = 0.15
MIN_TERM_LOG_LIKELIHOOD = 6.63  # p < 0.01


def build_membership_matrix(groups: list[np.ndarray], use_count: int) -> csr_array:
    """Return the indicator matrix (len(groups), use_count) of `groups`, which are arrays of use indices."""
    uses = np.concatenate([np.empty(0, int), *groups])
    offsets = lengths_to_offsets([len(group) for group in groups]).astype(int)
    return csr_array((np.ones(len(uses), np.int32), uses, offsets), (len(groups), use_count))


def compute_poisson_log_likelihood(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Return the G² of Poisson counts, negated where `observed` is below `expected`."""
    expected = np.maximum(expected, 1e-9)
    deviance = observed * np.log(np.maximum(observed, 1e-9) / expected) - (observed - expected)
    return np.asarray(2 * deviance * np.sign(observed - expected))


def measure_translation_distances(members: csr_array, translations: csr_array) -> np.ndarray:
    """Return the distance between each group's centroid and that of the other uses, corrected for chance.

    `members` is (groups, uses) and `translations` (uses, terms). Unit vectors give values up to sqrt(2).
    """
    use_count = max(translations.shape[0], 1)
    sizes = members.sum(axis=1).astype(float)
    sums = members @ translations
    mean = translations.sum(axis=0) / use_count
    variance = np.sum(compute_row_norms(translations) ** 2) / use_count - np.sum(mean**2)
    squared_deviations = compute_row_norms(sums) ** 2 - 2 * sizes * (sums @ mean) + sizes**2 * np.sum(mean**2)
    effective_sizes = np.maximum(sizes * (use_count - sizes) / use_count, 0.5)
    return np.asarray(
        np.sqrt(np.maximum(squared_deviations - effective_sizes * variance, 0)) / effective_sizes
    )


def find_distinct_translations(members: csr_array, translations: csr_array) -> np.ndarray:
    """Return a mask of the groups with a distant centroid and an overrepresented term, or lack of links."""
    is_unlinked = csr_array((np.diff(translations.indptr) == 0)[:, None])
    has_term = hstack([translations > 0, is_unlinked], format="csr", dtype=np.float32)
    counts = members @ has_term
    groups = get_nonzero_rows(counts)
    # One use is held out, since it only selects the term.
    rates = (has_term.sum(axis=0)[counts.indices] - 1) / max(translations.shape[0] - 1, 1)
    scores = compute_poisson_log_likelihood(counts.data - 1, (members.sum(axis=1)[groups] - 1) * rates)
    has_specific_term = np.bincount(groups, scores >= MIN_TERM_LOG_LIKELIHOOD, members.shape[0]) > 0
    is_distant = measure_translation_distances(members, translations) >= MIN_TRANSLATION_DISTANCE
    return np.asarray(has_specific_term & is_distant)
