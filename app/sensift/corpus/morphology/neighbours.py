"""The context model of homograph disambiguation, estimated from the corpus's unambiguous tokens.

A family is a paradigm size bin and a capitalisation. A cell is an inflection rule within a family.
"""

from typing import NamedTuple

import numpy as np

from sensift.core.jit import jit_kernel
from sensift.core.ragged import RaggedArray
from sensift.corpus.morphology.candidate_arrays import CandidateArrays
from sensift.corpus.morphology.candidates import VERB_PARADIGM_SIZE

CONTEXT_VOCABULARY_SIZE = 200  # less frequent neighbours are represented by their class or family
CONTEXT_CLASS_COUNT = 30
MAX_INFLECTION_CLASSES = 1000  # rarer classes are merged within their family
MAX_MODELLED_LEMMAS = 2000
PARADIGM_SIZE_BINS = (1, 3, 7, VERB_PARADIGM_SIZE)
FAMILY_COUNT = 2 * len(PARADIGM_SIZE_BINS) + 2
CONTEXT_PRIOR = 20  # in tokens: smooths a neighbour distribution towards that of the family
BACKGROUND_CONTEXT_WEIGHT = 0.01  # share of tokens whose neighbours are independent of their class


class NeighbourModel(NamedTuple):
    """Log-likelihood ratios of the left (0) and right (1) neighbour. Context 0 is the row boundary."""

    context_of: np.ndarray  # (word_count,) the context ID of a word as a neighbour
    class_of: np.ndarray  # (candidate_count,) indices into `class_scores`
    lemma_of: np.ndarray  # (candidate_count,) indices into `lemma_scores`
    class_scores: np.ndarray  # (class_count, 2, context_count)
    lemma_scores: np.ndarray  # (lemma_count, 2, context_count)
    recasing_scores: np.ndarray  # (context_count,) log probability that the next word is recased


def get_families(candidates: CandidateArrays) -> np.ndarray:
    return np.asarray(
        2 * np.digitize(candidates.paradigm_size, PARADIGM_SIZE_BINS) + candidates.is_capitalised
    )


def combine_ids(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return a dense ID for each distinct pair of `first` and the non-negative `second`."""
    return np.unique(first * (int(second.max()) + 1) + second, return_inverse=True)[1]


def estimate_neighbour_model(rows: RaggedArray, candidates: CandidateArrays) -> NeighbourModel:
    """Estimate the model from `rows` of word IDs."""
    first = candidates.offsets[:-1]
    first_of = first[candidates.word]
    family = get_families(candidates)
    is_verb = candidates.paradigm_size >= VERB_PARADIGM_SIZE
    # The final letter of a noun or adjective shows its gender and number better than its rule does.
    class_family = np.where(~is_verb & (family >= 2), 2 + family % 2, family)
    class_key = combine_ids(np.where(is_verb, candidates.rule, candidates.final_letter), class_family)
    class_of = np.minimum(_rank_descending(np.bincount(class_key))[class_key], MAX_INFLECTION_CLASSES)
    # Two verb candidates of one form are usually the same cell, so their neighbours differ only by chance.
    class_of = np.where(is_verb & (family == family[first_of]), class_of[first_of], class_of)
    class_of = np.where(candidates.base >= 0, class_of[candidates.base], class_of)

    counts = np.bincount(rows.values, minlength=len(first))
    ranks = _rank_descending(np.bincount(candidates.spelling[first], counts))[candidates.spelling[first]]
    word_class = np.where(
        class_of[first] < CONTEXT_CLASS_COUNT, FAMILY_COUNT + class_of[first], family[first]
    )
    context_of = 1 + np.where(ranks < CONTEXT_VOCABULARY_SIZE, ranks, CONTEXT_VOCABULARY_SIZE + word_class)
    class_of = combine_ids(class_of, class_family)

    candidate_counts = np.diff(candidates.offsets)
    is_unambiguous = candidate_counts == 1
    is_contested = np.bincount(candidates.lemma, ~is_unambiguous[candidates.word]) > 0
    lemma_counts = np.bincount(candidates.lemma, (counts * is_unambiguous)[candidates.word]) * is_contested
    lemma_of = np.minimum(_rank_descending(lemma_counts), MAX_MODELLED_LEMMAS)[candidates.lemma]

    def count_neighbours(group_of: np.ndarray, weights: np.ndarray) -> np.ndarray:
        shape = int(group_of.max()) + 1, 2, int(context_of.max()) + 1
        neighbours = np.zeros(shape, np.float32)
        _add_neighbours(rows.values, rows.offsets, context_of, group_of[first], weights, neighbours)
        return neighbours

    # Frequent forms are damped: they are mostly function words, which are not typical of their class.
    has_one_listed_reading = candidate_counts - np.bincount(candidates.word, candidates.is_guessed) == 1
    class_counts = count_neighbours(
        class_of, has_one_listed_reading / (1 + counts / (len(rows.values) / 2000 + 10))
    )
    families = np.zeros(len(class_counts), int)
    families[class_of] = class_family
    family_counts = np.array([class_counts[families == index].sum(0) for index in range(FAMILY_COUNT)])
    overall = _smooth_counts(family_counts.sum(0), 1 / class_counts.shape[-1])
    by_family = _smooth_counts(family_counts, overall)
    by_class = _smooth_counts(class_counts, by_family[families])

    lemma_neighbours = count_neighbours(
        lemma_of, 1.0 * (is_unambiguous & (lemma_of[first] < MAX_MODELLED_LEMMAS))
    )
    lemma_families = np.zeros(len(lemma_neighbours), int)
    lemma_families[lemma_of] = class_family
    lemma_priors = by_family[lemma_families]
    return NeighbourModel(
        context_of=context_of,
        class_of=class_of,
        lemma_of=lemma_of,
        class_scores=_compute_log_ratios(by_class, overall),
        lemma_scores=_compute_log_ratios(_smooth_counts(lemma_neighbours, lemma_priors), lemma_priors),
        recasing_scores=_estimate_recasing_scores(rows, context_of, candidates.is_recased[first]),
    )


def _rank_descending(counts: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-counts, kind="stable"))


def _smooth_counts(counts: np.ndarray, prior: np.ndarray | float) -> np.ndarray:
    return np.asarray((counts + CONTEXT_PRIOR * prior) / (counts.sum(-1, keepdims=True) + CONTEXT_PRIOR))


def _compute_log_ratios(probabilities: np.ndarray, background: np.ndarray) -> np.ndarray:
    ratios = (1 - BACKGROUND_CONTEXT_WEIGHT) * probabilities / background + BACKGROUND_CONTEXT_WEIGHT
    return np.asarray(np.log(ratios), np.float32)


def _estimate_recasing_scores(
    rows: RaggedArray, context_of: np.ndarray, is_recased: np.ndarray
) -> np.ndarray:
    context_count = context_of.max() + 1
    before = np.roll(context_of[rows.values], 1)
    before[rows.offsets[:-1][rows.lengths > 0]] = 0
    recased_counts = np.bincount(before, is_recased[rows.values], context_count)
    return np.asarray(np.log((recased_counts + 0.1) / (np.bincount(before, minlength=context_count) + 1)))


@jit_kernel
def _add_neighbours(
    tokens: np.ndarray,
    row_offsets: np.ndarray,
    context_of: np.ndarray,
    group_of: np.ndarray,
    weights: np.ndarray,
    neighbours: np.ndarray,
) -> None:
    """Add each token's neighbours to those of its word's group, with its word's weight."""
    for row in range(len(row_offsets) - 1):
        for token in range(row_offsets[row], row_offsets[row + 1]):
            word = tokens[token]
            left = context_of[tokens[token - 1]] if token > row_offsets[row] else 0
            right = context_of[tokens[token + 1]] if token + 1 < row_offsets[row + 1] else 0
            neighbours[group_of[word], 0, left] += weights[word]
            neighbours[group_of[word], 1, right] += weights[word]
