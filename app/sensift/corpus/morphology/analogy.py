"""Paradigm completion: infers by analogy the forms that a dictionary omits.

The dictionary maps *demande* to the noun only. Model lemmas, which share the suffix and inflection rules of
*demander*, supply the missing rule: *quémander* : *quémande* = *demander* : *demande*.
"""

from typing import NamedTuple

import numpy as np

from sensift.core.jit import jit_kernel
from sensift.core.ragged import lengths_to_offsets
from sensift.corpus.morphology.dictionary_arrays import (
    ByteStrings,
    LemmaTable,
    find_string,
    get_string,
    hash_bytes,
)

# Chosen on the even sentences of the French, German and English PUD treebanks.
MODEL_LEMMAS_PER_SIDE = 24  # model lemmas on each side, in suffix order
SIMILARITY_EXPONENT = 3
MIN_VOTE_SHARE = 0.02  # of the models' votes
MAX_INFIX_BYTES = 4
MIN_LEMMA_BYTES = 3  # shorter lemmas are irregular function words
# Confidence factor for a one-letter stem: correct for *vu*, but *sont* is not a form of *savoir*.
SINGLE_LETTER_STEM_CONFIDENCE = 0.2


class Paradigms(NamedTuple):
    """A rule turns a lemma into a form: it changes the ending, and may insert something like German *ge*."""

    rules: np.ndarray  # (forms,) rule IDs, grouped by lemma
    offsets: np.ndarray  # (lemmas + 1,)
    digests: np.ndarray  # (rules,) sorted
    examples: np.ndarray  # (rules,) an entry that follows the rule
    counts: np.ndarray  # (rules,) number of entries that follow the rule


def build_paradigms(entries: LemmaTable) -> Paradigms:
    """Group the inflection rules of `entries` by lemma."""
    digests = hash_inflection_rules(entries.forms, entries.lemmas, entries.lemma_of)
    distinct = np.unique(digests)
    rules = np.searchsorted(distinct, digests).astype(np.int32)
    examples = np.empty(len(distinct), np.int32)
    examples[rules] = np.arange(len(rules), dtype=np.int32)
    order = np.argsort(entries.lemma_of, kind="stable")
    offsets = lengths_to_offsets(np.bincount(entries.lemma_of))
    return Paradigms(rules[order], offsets, distinct, examples, np.bincount(rules))


@jit_kernel
def hash_inflection_rules(forms: ByteStrings, lemmas: ByteStrings, lemma_of: np.ndarray) -> np.ndarray:
    """Return an int64 hash of the rule that derives each form from its lemma, of shape `(form_count,)`."""
    digests = np.empty(len(lemma_of), np.int64)
    for entry in range(len(lemma_of)):
        form = get_string(forms, entry)
        lemma = get_string(lemmas, lemma_of[entry])
        infix_position, infix_length, stem_length = _align_form(form, lemma)
        infix = hash_bytes(form, infix_position, infix_position + infix_length, 1 << 40)
        digests[entry] = hash_bytes(
            form, stem_length + infix_length, len(form), hash_bytes(lemma, stem_length, len(lemma), infix)
        )
    return digests


@jit_kernel
def _align_form(form: np.ndarray, lemma: np.ndarray) -> tuple[int, int, int]:
    """Return (infix position, infix length, stem length): `form` is `lemma[:stem_length]` with an infix and a
    suffix.
    """
    infix_position = 0
    infix_length = 0
    stem_length = 0
    for gap in range(MAX_INFIX_BYTES + 1):
        end = infix_position
        while end < min(len(lemma), len(form) - gap) and lemma[end] == form[end + gap]:
            end += 1
        if gap == 0:
            infix_position = end
            stem_length = end
        elif end > max(stem_length, infix_position + 2):
            infix_length = gap
            stem_length = end
    return infix_position, infix_length, stem_length


@jit_kernel
def find_analogies(
    entries: LemmaTable, paradigms: Paradigms, query_forms: ByteStrings
) -> list[tuple[int, int, float]]:
    """Return (index in `query_forms`, lemma ID, vote share) for the pairs that the dictionary lacks.

    `query_forms` must be sorted.
    """
    rules, offsets, _, examples, counts = paradigms
    lemma_count = len(offsets) - 1
    # A rule with a single entry is no evidence of similarity.
    paradigm_sizes = np.zeros(lemma_count)
    for lemma in range(lemma_count):
        for index in range(offsets[lemma], offsets[lemma + 1]):
            paradigm_sizes[lemma] += counts[rules[index]] > 1
    last_lemma_by_rule = np.full(len(counts), -1, np.int32)
    votes = np.zeros(len(counts))
    proposed_rules = np.empty(len(counts), np.int32)
    spelling = np.empty(1024, np.uint8)
    analogies = []
    for lemma in range(lemma_count):
        for index in range(offsets[lemma], offsets[lemma + 1]):
            last_lemma_by_rule[rules[index]] = lemma
        if len(get_string(entries.lemmas, lemma)) < MIN_LEMMA_BYTES:
            continue
        proposal_count = 0
        vote_total = 0.0
        for model in range(
            max(lemma - MODEL_LEMMAS_PER_SIDE, 0), min(lemma + MODEL_LEMMAS_PER_SIDE + 1, lemma_count)
        ):
            shared_rule_count = 0
            for index in range(offsets[model], offsets[model + 1]):
                shared_rule_count += last_lemma_by_rule[rules[index]] == lemma
            if shared_rule_count == 0 or model == lemma:
                continue
            vote = (
                shared_rule_count / (paradigm_sizes[lemma] + paradigm_sizes[model] - shared_rule_count)
            ) ** SIMILARITY_EXPONENT
            vote_total += vote
            for index in range(offsets[model], offsets[model + 1]):
                if last_lemma_by_rule[rules[index]] != lemma:
                    proposed_rules[proposal_count] = rules[index]
                    proposal_count += votes[rules[index]] == 0
                    votes[rules[index]] += vote
        for index in range(proposal_count):
            share = votes[proposed_rules[index]] / vote_total
            votes[proposed_rules[index]] = 0
            if share < MIN_VOTE_SHARE:
                continue
            example = examples[proposed_rules[index]]
            form = get_string(entries.forms, example)
            model_lemma = get_string(entries.lemmas, entries.lemma_of[example])
            for infix_position in range(len(get_string(entries.lemmas, lemma))):
                length = _apply_rule(
                    get_string(entries.lemmas, lemma), form, model_lemma, infix_position, spelling
                )
                if length == 0:
                    break
                match = find_string(query_forms.data, query_forms.offsets, spelling, length)
                if match >= 0:
                    stem_length = length - len(form) + _align_form(form, model_lemma)[2]
                    analogies.append(
                        (match, lemma, share * (SINGLE_LETTER_STEM_CONFIDENCE if stem_length == 1 else 1))
                    )
    return analogies


@jit_kernel
def _apply_rule(
    lemma: np.ndarray, form: np.ndarray, model_lemma: np.ndarray, infix_position: int, out: np.ndarray
) -> int:
    """Apply the rule `model_lemma` → `form` to `lemma`, with any infix at `infix_position`.

    Write the result to `out` and return its length, or 0 if the rule does not apply.
    """
    infix, infix_length, model_stem_length = _align_form(form, model_lemma)
    stem_length = len(lemma) - len(model_lemma) + model_stem_length
    if stem_length <= infix_position or (infix_position and not infix_length):
        return 0
    for index in range(len(lemma) - stem_length):
        if lemma[stem_length + index] != model_lemma[model_stem_length + index]:
            return 0
    length = stem_length + len(form) - model_stem_length
    for index in range(length):
        if index >= stem_length + infix_length:
            out[index] = form[index - stem_length + model_stem_length]
        elif infix_position <= index < infix_position + infix_length:
            out[index] = form[infix + index - infix_position]
        else:
            out[index] = lemma[index if index < infix_position else index - infix_length]
    return length
