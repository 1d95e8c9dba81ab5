"""Homograph disambiguation: *je demande* is the verb and *la demande* the noun.

A candidate's score is a prior for its form plus the fit of the token's neighbours. The prior is a small
neural network on language-independent features, such as the form's frequency against the rest of the
paradigm. `python -m benchmarks.fit_homographs` fits `homograph_weights.json`.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensift.core.jit import jit_kernel
from sensift.core.ragged import RaggedArray
from sensift.corpus.morphology.candidate_arrays import CandidateArrays
from sensift.corpus.morphology.candidates import MAX_LEMMA_CANDIDATES, VERB_PARADIGM_SIZE
from sensift.corpus.morphology.lemma_dictionary import MIN_REGULAR_RULE_COUNT
from sensift.corpus.morphology.neighbours import (
    NeighbourModel,
    combine_ids,
    estimate_neighbour_model,
    get_families,
)

WEIGHTS_PATH = Path(__file__).with_name("homograph_weights.json")
TRAINING_TOKENS = 2_000_000
EXTENDED_FORM_CONFIDENCE = 0.5
MAX_BLOCKED_CONFIDENCE = 0.2
# The posterior from which a candidate becomes an alternative lemma. It rises with the form's frequency.
MIN_ALTERNATIVE_THRESHOLD = 0.14
MAX_ALTERNATIVE_THRESHOLD = 0.3
SMALL_CORPUS_TOKENS = 8000  # near this size the threshold is halved, since a miss costs more than a wrong hit
LISTED_THRESHOLD_FACTOR = 0.4  # scales that threshold for the candidate that the dictionary lists
MIN_VERB_ALTERNATIVE_CONFIDENCE = 0.25
MIN_VERB_NEIGHBOUR_SCORE = 1.5  # log-likelihood ratio of a left neighbour that is typical of a verb's class
# Of the class's left and right neighbour, the lemma's left and right neighbour, and recasing.
CLASS_CONTEXT_WEIGHTS = np.array([1.0, 1.0, 0.0, 0.0, 1.0])


class HomographWeights(NamedTuple):
    hidden: np.ndarray  # (feature_count + 1, unit_count); the last row is the bias
    output: np.ndarray  # (unit_count,)
    linear: np.ndarray  # (feature_count,)
    context: np.ndarray  # (5,) in the order of `CLASS_CONTEXT_WEIGHTS`


def disambiguate_homographs(tokens: RaggedArray, candidates: CandidateArrays) -> np.ndarray:
    """Return a code per token: 16 times its best candidate's index, plus a bit per alternative candidate."""
    model, features = extract_features(tokens, candidates)
    weights = load_weights()
    is_ambiguous = np.diff(candidates.offsets)[candidates.word] > 1
    priors = np.zeros(len(features))
    priors[is_ambiguous] = compute_priors(features[is_ambiguous], weights)
    frequency = np.bincount(tokens.values)[candidates.word]
    thresholds = np.minimum(MIN_ALTERNATIVE_THRESHOLD * frequency**0.25, MAX_ALTERNATIVE_THRESHOLD)
    thresholds *= (len(tokens.values) + 0.1 * SMALL_CORPUS_TOKENS) / (
        len(tokens.values) + SMALL_CORPUS_TOKENS
    )
    first = candidates.offsets[:-1]
    thresholds[first[(candidates.confidence[first] == 1) & ~candidates.is_recased[first]]] *= (
        LISTED_THRESHOLD_FACTOR
    )
    codes = _classify_tokens(
        tokens.values, tokens.offsets, candidates, model, priors, weights.context, thresholds
    )[0]
    verb_bits = _find_verb_alternatives(tokens, candidates, model, priors, weights.context)
    return np.asarray(codes | (verb_bits & ~(1 << (codes >> MAX_LEMMA_CANDIDATES))))


def _find_verb_alternatives(
    tokens: RaggedArray,
    candidates: CandidateArrays,
    model: NeighbourModel,
    priors: np.ndarray,
    context_weights: np.ndarray,
) -> np.ndarray:
    """Return, per token, a bit for each verb candidate that is probable given the left neighbour.

    The fitted `context_weights` are too small to outweigh the prior of a much more frequent noun
    (*je compte*), so the left neighbour has its full weight here.
    """
    weights = np.concatenate([CLASS_CONTEXT_WEIGHTS[:1], context_weights[1:]])
    is_verb = candidates.paradigm_size >= VERB_PARADIGM_SIZE
    is_eligible = is_verb & (candidates.confidence >= MIN_VERB_ALTERNATIVE_CONFIDENCE)
    thresholds = np.full(len(priors), MAX_ALTERNATIVE_THRESHOLD)
    codes = _classify_tokens(tokens.values, tokens.offsets, candidates, model, priors, weights, thresholds)[0]
    bits = codes | (1 << (codes >> MAX_LEMMA_CANDIDATES))
    is_ambiguous_verb = np.bincount(candidates.word, is_eligible) * (np.diff(candidates.offsets) > 1) > 0
    positions = np.flatnonzero(is_ambiguous_verb[tokens.values])
    left = model.context_of[tokens.values[positions - 1]]
    left[np.isin(positions, tokens.offsets)] = 0
    verb_bits = np.zeros_like(codes)
    for index in range(MAX_LEMMA_CANDIDATES):
        # An index past the word's last candidate has no bit set in `bits`.
        candidate = (candidates.offsets[tokens.values[positions]] + index).clip(max=len(priors) - 1)
        is_supported = model.class_scores[model.class_of[candidate], 0, left] >= MIN_VERB_NEIGHBOUR_SCORE
        verb_bits[positions[is_eligible[candidate] & is_supported]] |= 1 << index
    return np.asarray(bits & verb_bits)


@cache
def load_weights() -> HomographWeights:
    arrays = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return HomographWeights(**{name: np.array(values) for name, values in arrays.items()})


def compute_priors(features: np.ndarray, weights: HomographWeights) -> np.ndarray:
    """Return the log prior of each row of `features`."""
    # `einsum` avoids BLAS, whose rounding depends on the number of threads.
    hidden = np.tanh(np.einsum("cf,fu->cu", features, weights.hidden[:-1]) + weights.hidden[-1])
    return np.asarray(
        np.einsum("cu,u->c", hidden, weights.output) + np.einsum("cf,f->c", features, weights.linear)
    )


def extract_features(tokens: RaggedArray, candidates: CandidateArrays) -> tuple[NeighbourModel, np.ndarray]:
    """Return the neighbour model, and the prior's features, of shape `(candidate_count, feature_count)`."""
    sample = tokens.take_rows(np.arange(0, len(tokens), -(-len(tokens.values) // TRAINING_TOKENS)))
    model = estimate_neighbour_model(sample, candidates)
    word = candidates.word
    lemma = candidates.lemma
    counts = np.bincount(tokens.values, minlength=len(candidates.offsets) - 1)[word]
    reading = combine_ids(candidates.spelling, lemma)  # a spelling as one lemma, in any case
    cell = combine_ids(candidates.rule, get_families(candidates))

    def sum_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(groups, values)[groups])

    def sum_other_forms(values: np.ndarray) -> np.ndarray:
        return np.asarray(sum_by(lemma, values) - sum_by(reading, values)).clip(0)

    def estimate_shares(priors: np.ndarray) -> np.ndarray:
        """Return each candidate's share of its word's tokens, by `priors` and the neighbours of its class."""
        posteriors = _classify_tokens(
            sample.values, sample.offsets, candidates, model, np.log(priors), CLASS_CONTEXT_WEIGHTS, priors
        )[1]
        posteriors += 1e-3 * priors / sum_by(word, priors)  # for the words outside the sample
        return np.asarray(posteriors / sum_by(word, posteriors))

    candidate_count = np.diff(candidates.offsets)[word]
    frequency = sum_by(candidates.spelling, counts / candidate_count)
    is_listed = candidates.confidence == 1
    # Analogy underrates *mise* as a form of *mettre*, because the dictionary also lacks *admise*.
    confidence = np.maximum(candidates.confidence, EXTENDED_FORM_CONFIDENCE * (candidates.base >= 0))
    is_verb = candidates.paradigm_size >= VERB_PARADIGM_SIZE
    is_certain = (candidate_count - sum_by(word, candidates.is_guessed) == 1) & ~candidates.is_guessed
    certain_count = sum_other_forms(counts * is_certain)
    context_share = estimate_shares(np.ones(len(word)))
    # A verb needs other forms in the corpus, and a noun does not.
    share = estimate_shares(confidence * np.where(is_verb, (certain_count + 0.1) / (certain_count + 3), 1))
    expected_count = counts * share
    lemma_count = sum_by(lemma, expected_count)
    cell_share = (sum_by(cell, expected_count / (lemma_count + 1)) + 0.1) / (
        sum_by(cell, lemma_count / (lemma_count + 1)) + 1
    )
    other_count = sum_other_forms(expected_count)
    # The lemma has an irregular form that differs only in diacritics: *sé* blocks *se* as a form of *ser*.
    is_irregular = is_listed & (candidates.rule_count < MIN_REGULAR_RULE_COUNT)
    is_blocked = ~is_listed & (sum_by(combine_ids(candidates.unaccented_spelling, lemma), is_irregular) > 0)
    # So does one with the same ending: *ayant* blocks *avant* as a form of *avoir*.
    is_blocked |= (
        is_verb
        & (confidence < MAX_BLOCKED_CONFIDENCE)
        & (sum_by(combine_ids(candidates.ending, lemma), is_irregular) > 0)
    )
    log_frequency = np.log1p(frequency)
    features = [
        is_listed,
        is_verb,
        is_blocked,
        candidates.base >= 0,
        candidates.is_guessed,
        candidates.is_citation_form,
        candidates.is_capitalised,
        candidates.is_recased,
        candidates.paradigm_size == 0,
        np.log(confidence) / 2,
        np.log1p(candidates.paradigm_size.clip(max=40)) / 2,
        np.log1p(candidates.rule_count.clip(max=1000)) / 4,
        candidates.regularity,
        2 / candidates.form_length.clip(1),
        sum_by(word, is_verb) - is_verb > 0,  # another candidate is a verb
        sum_by(word, ~is_verb & is_listed) - (~is_verb & is_listed) > 0,  # another is a listed non-verb
        log_frequency / 3,
        np.log1p(frequency * 5000 / (len(tokens.values) + 20_000)),
        (np.log1p(certain_count) - log_frequency) / 3,
        (np.log1p(other_count) - log_frequency) / 3,
        (np.log1p(other_count * cell_share) - log_frequency) / 3,
        (np.log1p(sum_other_forms(counts * candidates.is_citation_form)) - log_frequency) / 3,
        np.log1p(sum_other_forms(is_certain.astype(float))) / 2,
        np.log(cell_share) / 3,
        np.log(context_share + 0.02) * frequency / (frequency + 3),
        np.log(share + 0.02) / 2,
    ]
    return model, np.column_stack(features)


@jit_kernel
def _classify_tokens(
    tokens: np.ndarray,
    row_offsets: np.ndarray,
    candidates: CandidateArrays,
    model: NeighbourModel,
    priors: np.ndarray,
    weights: np.ndarray,
    thresholds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's code, and each candidate's sum of posteriors over the ambiguous tokens."""
    offsets = candidates.offsets
    is_recased = candidates.is_recased
    context_of, class_of, lemma_of, class_scores, lemma_scores, recasing_scores = model
    choices = np.zeros(len(tokens), np.uint8)
    posterior_sums = np.zeros(len(priors))
    odds = np.empty(MAX_LEMMA_CANDIDATES)
    for row in range(len(row_offsets) - 1):
        for token in range(row_offsets[row], row_offsets[row + 1]):
            first = offsets[tokens[token]]
            end = offsets[tokens[token] + 1]
            if end == first + 1:
                continue
            left = context_of[tokens[token - 1]] if token > row_offsets[row] else 0
            right = context_of[tokens[token + 1]] if token + 1 < row_offsets[row + 1] else 0
            total = 0.0
            best = 0
            for candidate in range(first, end):
                index = candidate - first
                odds[index] = np.exp(
                    priors[candidate]
                    + weights[0] * class_scores[class_of[candidate], 0, left]
                    + weights[1] * class_scores[class_of[candidate], 1, right]
                    + weights[2] * lemma_scores[lemma_of[candidate], 0, left]
                    + weights[3] * lemma_scores[lemma_of[candidate], 1, right]
                    + weights[4] * recasing_scores[left] * is_recased[candidate]
                )
                total += odds[index]
                best = index if odds[index] > odds[best] else best
            choices[token] = 16 * best
            for candidate in range(first, end):
                posterior = odds[candidate - first] / total
                posterior_sums[candidate] += posterior
                if candidate != first + best and posterior >= thresholds[candidate]:
                    choices[token] |= 1 << (candidate - first)
    return choices, posterior_sums
