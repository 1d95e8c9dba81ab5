"""The Viterbi tagger of Unsupos. An unknown word's suffix gives candidate tags; the context selects one."""

from collections import defaultdict
from functools import partial
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from sensift.core.jit import jit_kernel, map_in_threads
from sensift.core.ragged import RaggedArray
from sensift.word_classes.word_sequences import count_word_pairs

# Chosen on the even rows of nt11 and of the French and German PUD treebanks.
TRAINING_ITERATIONS = 2  # the first learns from the unambiguous words, and the second from the first
MAX_TAGS_PER_WORD = 8
MAX_SUFFIX_LENGTH = 4
SUFFIX_LENGTH_WEIGHT = 6.0  # a suffix's weight is multiplied by this for each letter
SUFFIX_PRIOR = 3  # counts
TRANSITION_PRIOR = 50
FUNCTION_WORD_COUNT = 100  # the most frequent words are function words, and are excluded from suffix counts
BATCH_SIZE = 5000  # words or rows
LOG_ZERO = -1e30


def tag_tokens(text: RaggedArray, forms: list[str], lexicon: csr_array) -> np.ndarray:
    """Return each token's tag. `lexicon` (words, tags) has the tag probabilities of the known words."""
    tag_count = lexicon.shape[1]
    candidate_tags, log_emissions = _select_candidate_tags(forms, lexicon)
    tags = np.where(np.diff(lexicon.indptr) == 1, candidate_tags[:, 0], tag_count)[text.values]
    offset_batches = [
        text.offsets[batch_start : batch_start + BATCH_SIZE + 1]
        for batch_start in range(0, len(text), BATCH_SIZE)
    ]
    for _ in range(TRAINING_ITERATIONS):
        log_transitions = _estimate_transitions(RaggedArray(tags, text.offsets), tag_count)
        tags = np.concatenate(
            map_in_threads(
                partial(_run_viterbi, text.values, candidate_tags, log_emissions, log_transitions),
                offset_batches,
            )
        )
    return np.asarray(tags)


def _estimate_transitions(tags: RaggedArray, tag_count: int) -> np.ndarray:
    """Return log(P(next tag | tag) / P(next tag)), shape (tag_count + 1, tag_count + 1).

    The index `tag_count` is an unassigned tag in `tags`, and the row boundary in the result.
    """
    counts = count_word_pairs(tags, tag_count + 1).toarray()
    is_nonempty = tags.lengths > 0
    counts[tag_count] = np.bincount(tags.values[tags.offsets[:-1][is_nonempty]], minlength=tag_count + 1)
    counts[:, tag_count] = np.bincount(
        tags.values[tags.offsets[1:][is_nonempty] - 1], minlength=tag_count + 1
    )
    counts[tag_count, tag_count] = 0
    prior = (counts.sum(0) + 1) / (counts.sum() + tag_count + 1)
    return np.asarray(
        np.log((counts / prior + TRANSITION_PRIOR) / (counts.sum(1, keepdims=True) + TRANSITION_PRIOR))
    )


def _select_candidate_tags(forms: list[str], lexicon: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's most probable tags and their log scores, both (words, MAX_TAGS_PER_WORD)."""
    suffix_ids: dict[str, int] = defaultdict(count().__next__)
    word, suffix, length = np.array(
        [
            (word, suffix_ids[form[len(form) - length :]], length)
            for word, form in enumerate(forms)
            for length in range(min(MAX_SUFFIX_LENGTH + 1, len(form)))
        ]
    ).T
    is_training_word = word >= min(FUNCTION_WORD_COUNT, len(forms) // 10)
    suffix_tag_shares = csr_array((is_training_word * 1.0, (suffix, word))) @ lexicon
    suffix_tag_shares = csr_array(
        suffix_tag_shares.multiply(1 / (suffix_tag_shares.sum(axis=1)[:, None] + SUFFIX_PRIOR))
    )
    weights = csr_array((SUFFIX_LENGTH_WEIGHT**length, (word, suffix)))
    candidate_tags = []
    scores = []
    for batch_start in range(0, len(forms), BATCH_SIZE):
        known = lexicon[batch_start : batch_start + BATCH_SIZE].toarray()
        guessed = (weights[batch_start : batch_start + BATCH_SIZE] @ suffix_tag_shares).toarray() + 1e-9
        shares = np.where(known.any(axis=1, keepdims=True), known, guessed)
        candidate_tags.append(
            np.argsort(-shares, axis=1, kind="stable")[:, :MAX_TAGS_PER_WORD].astype(np.int32)
        )
        scores.append(np.take_along_axis(shares, candidate_tags[-1], 1))
    top_scores = np.concatenate(scores)
    return np.concatenate(candidate_tags), np.log(
        top_scores, out=np.full(top_scores.shape, LOG_ZERO), where=top_scores > 0
    )


@jit_kernel
def _run_viterbi(
    words: np.ndarray,
    candidate_tags: np.ndarray,
    log_emissions: np.ndarray,
    log_transitions: np.ndarray,
    offsets: np.ndarray,
) -> np.ndarray:
    """Return the most probable tag of each token in the rows delimited by `offsets`."""
    width = candidate_tags.shape[1]
    boundary_tag = len(log_transitions) - 1
    tags = np.empty(offsets[-1] - offsets[0], np.int32)
    backpointers = np.zeros((len(tags), width), np.int8)
    scores = np.zeros((2, width))
    for row in range(len(offsets) - 1):
        start = offsets[row]
        end = offsets[row + 1]
        for token in range(start, end):
            current = token % 2
            word = words[token]
            for n in range(width):
                scores[current, n] = LOG_ZERO
                tag = candidate_tags[word, n]
                if log_emissions[word, n] == LOG_ZERO:
                    continue
                if token == start:
                    scores[current, n] = log_transitions[boundary_tag, tag]
                for m in range(width if token > start else 0):
                    score = scores[1 - current, m] + log_transitions[candidate_tags[words[token - 1], m], tag]
                    if score > scores[current, n]:
                        scores[current, n] = score
                        backpointers[token - offsets[0], n] = m
                scores[current, n] += log_emissions[word, n] + (
                    log_transitions[tag, boundary_tag] if token == end - 1 else 0
                )
        best = 0
        for n in range(width):
            best = n if scores[(end - 1) % 2, n] > scores[(end - 1) % 2, best] else best
        for token in range(end - 1, start - 1, -1):
            tags[token - offsets[0]] = candidate_tags[words[token], best]
            best = backpointers[token - offsets[0], best]
    return tags
