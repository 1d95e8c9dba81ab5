"""The E step: compute each sentence pair's link posteriors in both directions.

The constants were tuned on the even gold pairs of Hansards and XL-WA together, and on how often a French verb
was linked to a German one.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from sensift.align.hmm import FAR_JUMP_INDEX, get_padded_width, run_forward_backward
from sensift.align.link_counts import CANDIDATE_LINK_DTYPE, LinkCountTable, MarginalCounts, look_up_counts
from sensift.align.stems import BOUNDARY_CLASS, StemmedSide
from sensift.core.jit import jit_kernel

PRIOR_COUNT = np.float32(7)  # pseudo-count per stem, distributed by the class affinity
EMISSION_FLOOR = np.float32(0.01)  # the share of unseen translations, whatever the stem's count
LOW_COUNT_DISCOUNT = np.float32(0.5)  # counts well below this are mostly noise, and are damped
MIN_COGNATE_SIMILARITY = np.float32(0.4)  # lower spelling similarity occurs by chance
COGNATE_WEIGHT = np.float32(4)
NULL_LINK_WEIGHT = 0.2  # multiplied by the share of the stem's tokens that are unlinked
NULL_LINK_PRIOR = 0.6, 2  # the prior of that share: 0.6 unlinked tokens in 2
CONTENT_WORD_INVERSE_FREQUENCY = 300  # a word rarer than 1 in this many is more likely to be linked
# The reduction of a word's emissions when the previous pass linked it to another word.
COMPETITION_PENALTY = np.float32(0.85)


class WordClassParameters(NamedTuple):
    """The model parameters that are conditioned on word classes."""

    jumps: np.ndarray  # (side, the word before or after the jump, its class, jump)
    affinity: np.ndarray  # (source class, target class): the lift of an unseen link over chance


class SentenceFeatures(NamedTuple):
    """Per-word model inputs for one side of a sentence pair."""

    stems: np.ndarray
    spellings: np.ndarray
    inverse_count: np.ndarray  # 1 / the stem's token count
    inverse_frequency: np.ndarray  # 1 / the stem's share of all tokens
    null_link_weight: np.ndarray
    classes: np.ndarray  # (words + 2,), between those of the start and the end
    jumps: np.ndarray  # (words + 1, FAR_JUMP_INDEX + 1)


def _count_bits(_context: Any, integer: Any) -> Any:
    return integer(integer), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


count_bits: Any = intrinsic(_count_bits)  # the popcount instruction, which numba does not expose


@jit_kernel
def compute_spelling_similarity(left_bigrams: int, right_bigrams: int) -> np.float32:
    """Return Dice's coefficient of two character-bigram bit sets minus `MIN_COGNATE_SIMILARITY`, or 0."""
    shared_count = np.int32(count_bits(left_bigrams & right_bigrams))
    total_count = np.int32(count_bits(left_bigrams) + count_bits(right_bigrams))
    return max(
        np.float32(2) * np.float32(shared_count) / (np.float32(total_count) + np.float32(1))
        - MIN_COGNATE_SIMILARITY,
        np.float32(0),
    )


@jit_kernel
def build_sentence_features(
    side: StemmedSide, row: int, marginals: MarginalCounts, token_count: float, jumps: np.ndarray
) -> SentenceFeatures:
    start = side.offsets[row]
    length = side.offsets[row + 1] - side.offsets[row]
    # Padding to a multiple of the SIMD width lets the loops vectorise without a remainder.
    stems = np.zeros(get_padded_width(length), np.int32)
    spellings = np.zeros(get_padded_width(length), np.uint64)
    classes = np.full(get_padded_width(length) + 1, BOUNDARY_CLASS, np.uint8)
    buffer = np.zeros((3, get_padded_width(length)), np.float32)
    inverse_count = buffer[0]
    inverse_frequency = buffer[1]
    null_weights = buffer[2]
    for position in range(length):
        word = side.words[start + position]
        stem = side.stem_of[word]
        stems[position] = stem
        spellings[position] = side.spelling_of[word]
        classes[position + 1] = side.class_of[word]
        stem_count = marginals.token_counts[stem]
        inverse_count[position] = 1 / (stem_count + PRIOR_COUNT)
        inverse_frequency[position] = token_count / (stem_count + 1)
        unlinked_share = (max(stem_count - marginals.link_counts[stem], 0) + NULL_LINK_PRIOR[0]) / (
            stem_count + NULL_LINK_PRIOR[1]
        )
        null_weights[position] = (
            NULL_LINK_WEIGHT
            * unlinked_share
            / np.sqrt(1 + inverse_frequency[position] / CONTENT_WORD_INVERSE_FREQUENCY)
        )
    step_jumps = np.empty((length + 1, FAR_JUMP_INDEX + 1), np.float32)
    for step in range(length + 1):
        total = np.float32(0)
        for jump in range(step_jumps.shape[1]):
            step_jumps[step, jump] = jumps[0, classes[step], jump] * jumps[1, classes[step + 1], jump]
            total += step_jumps[step, jump]
        for jump in range(step_jumps.shape[1]):
            step_jumps[step, jump] /= total
    return SentenceFeatures(
        stems[:length], spellings, inverse_count, inverse_frequency, null_weights, classes, step_jumps
    )


@jit_kernel
def compute_emissions(
    table: LinkCountTable,
    affinity: np.ndarray,
    source: SentenceFeatures,
    target: SentenceFeatures,
    previous_links: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return P(target word | source word) / P(target word) and its reverse, for `run_forward_backward`.

    `previous_links` are the pair's links from the previous pass.
    """
    m = len(source.stems)
    n = len(target.stems)
    forward = np.zeros((n + 1, get_padded_width(m)), np.float32)
    backward = np.zeros((m + 1, get_padded_width(n)), np.float32)
    source_availability = np.ones(m, np.float32)
    target_availability = np.ones(get_padded_width(n), np.float32)
    for link in previous_links:
        source_availability[link.source] -= COMPETITION_PENALTY * link.weight
        target_availability[link.target] -= COMPETITION_PENALTY * link.weight
    target_availability[n:] = 0
    look_up_counts(table, source.stems, target.stems, backward)
    affinities = np.zeros(get_padded_width(n), np.float32)
    forward_row = np.empty(get_padded_width(n), np.float32)
    for i in range(m):
        inverse_count = source.inverse_count[i]
        inverse_frequency = source.inverse_frequency[i]
        spelling = source.spellings[i]
        availability = max(source_availability[i], np.float32(1) - COMPETITION_PENALTY)
        class_affinity = affinity[source.classes[i + 1]]
        for j in range(n):
            affinities[j] = class_affinity[target.classes[j + 1]]
        for j in range(len(affinities)):
            similarity = compute_spelling_similarity(spelling, target.spellings[j])
            count = backward[i, j]
            count = count * count / (count + LOW_COUNT_DISCOUNT) + COGNATE_WEIGHT * similarity * similarity
            prior = PRIOR_COUNT * affinities[j]
            floor = EMISSION_FLOOR * affinities[j]
            forward_row[j] = (count * target.inverse_frequency[j] + prior) * inverse_count + floor
            backward[i, j] = ((count * inverse_frequency + prior) * target.inverse_count[j] + floor) * max(
                target_availability[j], np.float32(1) - COMPETITION_PENALTY
            )
        for j in range(n):
            forward[j, i] = forward_row[j] * availability
    for link in previous_links:  # a link does not compete with itself
        own_penalty = COMPETITION_PENALTY * link.weight
        forward[link.target, link.source] *= _compute_penalty_correction(
            source_availability[link.source], own_penalty
        )
        backward[link.source, link.target] *= _compute_penalty_correction(
            target_availability[link.target], own_penalty
        )
    forward[n, m] = 1
    backward[m, n] = 1
    return forward, backward


@jit_kernel
def _compute_penalty_correction(availability: float, own_penalty: float) -> float:
    floor = 1 - COMPETITION_PENALTY
    correction: float = np.maximum(availability + own_penalty, floor) / np.maximum(availability, floor)
    return correction


@jit_kernel
def compute_posteriors(
    sentence: SentenceFeatures, emissions: np.ndarray, position_count: int, jump_counts: np.ndarray
) -> np.ndarray:
    """Return one direction's posteriors, and add its expected jumps to `jump_counts` unless that is empty."""
    counts = np.empty((len(emissions) if jump_counts.size else 0, FAR_JUMP_INDEX + 1), np.float32)
    posteriors = run_forward_backward(
        emissions, sentence.null_link_weight, sentence.jumps, position_count, counts
    )
    for step in range(len(counts)):
        for neighbour in range(2):
            for jump in range(FAR_JUMP_INDEX + 1):
                jump_counts[neighbour, sentence.classes[step + neighbour], jump] += counts[step, jump]
    return posteriors


@jit_kernel
def find_candidate_links(
    table: LinkCountTable,
    class_parameters: WordClassParameters,
    source: StemmedSide,
    target: StemmedSide,
    rows: np.ndarray,
    previous_links: np.ndarray,
    min_posterior_sum: float,
    jump_counts: np.ndarray,
) -> np.ndarray:
    """Return the candidate links of `rows`, sorted by row, source position and target position.

    Both sides of each row must be non-empty. A link is kept if its two posteriors sum to more than
    `min_posterior_sum`.
    """
    cell_count = 0
    for row in rows:
        cell_count += (source.offsets[row + 1] - source.offsets[row]) * (
            target.offsets[row + 1] - target.offsets[row]
        )
    candidates = np.empty(cell_count, CANDIDATE_LINK_DTYPE)
    candidate_count = 0
    source_tokens = table.source.token_counts.sum() + len(source.counts)
    target_tokens = table.target.token_counts.sum() + len(target.counts)
    end = 0
    for row in rows:
        start = end
        while end < len(previous_links) and previous_links[end].row == row:
            end += 1
        source_features = build_sentence_features(
            source, row, table.source, source_tokens, class_parameters.jumps[0]
        )
        target_features = build_sentence_features(
            target, row, table.target, target_tokens, class_parameters.jumps[1]
        )
        forward, backward = compute_emissions(
            table, class_parameters.affinity, source_features, target_features, previous_links[start:end]
        )
        forward = compute_posteriors(target_features, forward, len(source_features.stems), jump_counts[1])
        backward = compute_posteriors(source_features, backward, len(target_features.stems), jump_counts[0])
        for i in range(len(source_features.stems)):
            for j in range(len(target_features.stems)):
                if forward[j, i] + backward[i, j] > min_posterior_sum:
                    link = candidates[candidate_count]
                    link.row = row
                    link.source = i
                    link.target = j
                    link.forward = forward[j, i]
                    link.backward = backward[i, j]
                    candidate_count += 1
    return candidates[:candidate_count].copy()
