"""Statistics for comparing two subcorpora."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betainc

from sensift.core.sparse_vectors import encode_one_hot, get_nonzero_rows, to_float32_csr

MIN_SENTENCE_COUNT = 4  # a group in fewer sentences is never significant, however unequal the sides
FALSE_DISCOVERY_RATE = 0.05
NOVEL_FREQUENCY_RATIO = 10  # a term this many times rarer on the other side counts as absent
OVERREPRESENTED_FREQUENCY_RATIO = 2


def binarize_translations(translations: csr_array) -> csr_array:
    """(uses, terms): 1 where a use has a translation."""
    return to_float32_csr(translations > 0)


@dataclass(frozen=True)
class GroupCounts:
    """Counts per group of uses, in one subcorpus."""

    count: np.ndarray
    total: np.ndarray  # the uses that could have been in it
    chi_square: np.ndarray  # Pearson's χ² of its counts in the side's documents
    document_count: np.ndarray  # the number of documents in which it occurs
    degrees_of_freedom: int  # of `chi_square`

    @property
    def share(self) -> np.ndarray:
        return np.asarray(self.count / np.maximum(self.total, 1))


def count_groups(members: csr_array, documents: np.ndarray, total: np.ndarray | None = None) -> GroupCounts:
    """Count the groups of the indicator matrix `members` (uses, groups). `documents` has an id per use."""
    in_document = encode_one_hot(np.unique(documents, return_inverse=True)[1])
    counts = to_float32_csr(members.T @ in_document)
    sizes = in_document.sum(axis=0)
    count = counts.sum(axis=1).astype(float)
    use_count = max(len(documents), 1)
    squares = np.bincount(get_nonzero_rows(counts), counts.data**2 / sizes[counts.indices], len(count))
    chi_square = (squares - count**2 / use_count) / np.maximum(
        count / use_count * (1 - count / use_count), 1e-9
    )
    total = np.full(len(count), len(documents)) if total is None else total
    return GroupCounts(
        count=count,
        total=total,
        chi_square=chi_square,
        document_count=np.diff(counts.indptr),
        degrees_of_freedom=max(len(sizes) - 1, 0),
    )


def compute_p_values(focus: GroupCounts, reference: GroupCounts) -> np.ndarray:
    """Return each group's p-value under the two-sided exact binomial test of equal frequency.

    One debate can repeat a use thirty times, so the counts are first divided by their overdispersion across
    documents (the design effect of Rao and Scott).
    """
    weights = [side.count * (side.degrees_of_freedom > 0) for side in (focus, reference)]
    design_effect = sum(
        weight * side.chi_square / max(side.degrees_of_freedom, 1)
        for weight, side in zip(weights, (focus, reference), strict=True)
    )
    design_effect = np.maximum(design_effect / np.maximum(sum(weights), 1), 1)
    focus_count = focus.count / design_effect
    reference_count = reference.count / design_effect
    share = focus.total / np.maximum(focus.total + reference.total, 1)
    tails = [
        np.where(x > 0, betainc(np.maximum(x, 1e-9), y + 1, p), 1)
        for x, y, p in ((focus_count, reference_count, share), (reference_count, focus_count, 1 - share))
    ]
    return np.where(
        np.maximum(focus.count, reference.count) >= MIN_SENTENCE_COUNT,
        np.minimum(2 * np.minimum(*tails), 1),
        1,
    )


def apply_benjamini_hochberg(p_values: np.ndarray) -> np.ndarray:
    """Return a mask of the tests that are significant at `FALSE_DISCOVERY_RATE`."""
    from scipy.stats import false_discovery_control  # imported lazily for fast start-up

    return np.asarray(false_discovery_control(p_values) <= FALSE_DISCOVERY_RATE)


def compute_novelty_scores(translations: csr_array, focus: GroupCounts, reference: GroupCounts) -> np.ndarray:
    """Return, per use, the share of its squared weight on translations nearly absent from `reference`.

    The counts are per term. Languages in which `reference` has no translations are ignored.
    """
    squares = translations.multiply(translations)
    is_comparable = reference.total > 0
    is_novel = is_comparable & (reference.share * NOVEL_FREQUENCY_RATIO <= focus.share)
    return np.asarray(
        squares @ is_novel.astype(np.float32) / np.maximum(squares @ is_comparable.astype(np.float32), 1e-9)
    )
