"""Lemmatisation: assigns each token its lemma and its alternative lemmas."""

from collections import defaultdict
from itertools import count

import numpy as np

from sensift.core.ragged import RaggedArray
from sensift.corpus.model import Vocabulary
from sensift.corpus.morphology import lemma_overrides
from sensift.corpus.morphology.candidate_arrays import pack_candidates
from sensift.corpus.morphology.candidates import MAX_LEMMA_CANDIDATES, find_candidates
from sensift.corpus.morphology.clitics import normalize_form
from sensift.corpus.morphology.homographs import disambiguate_homographs
from sensift.corpus.morphology.lemma_dictionary import LemmaDictionary, get_lemma_dictionary
from sensift.corpus.morphology.particle_verbs import find_particle_verbs
from sensift.corpus.rows import AnnotatedToken

CHOICE_CODE_COUNT = 64  # exclusive upper bound of the codes from `disambiguate_homographs`


def lemmas_of(form: str, language: str) -> list[str]:
    """Return the candidate lemmas of `form` by descending confidence, independently of any corpus."""
    [candidates] = find_candidates([AnnotatedToken(form)], [1], get_lemma_dictionary(language))
    return [candidate.lemma for candidate in candidates]


def lemmatise_tokens(
    tokens: RaggedArray, words: list[AnnotatedToken], dictionary: LemmaDictionary
) -> tuple[RaggedArray, Vocabulary]:
    """Fill in the missing lemmas and return the tokens, re-indexed, with their vocabulary.

    The input `tokens` index `words`. A word type with count 0 is a candidate that no token was assigned.
    """
    counts = np.bincount(tokens.values, minlength=len(words))
    candidates = find_candidates(words, counts.tolist(), dictionary)
    codes = tokens.values * CHOICE_CODE_COUNT
    if any(len(word_candidates) > 1 for word_candidates in candidates):
        codes += disambiguate_homographs(tokens, pack_candidates(words, candidates))

    type_by_code = np.zeros(CHOICE_CODE_COUNT * len(words), np.int32)
    type_by_code[codes] = 1
    types: dict[tuple[str, str, str, tuple[str, ...]], int] = defaultdict(count().__next__)
    fixed_alternatives = lemma_overrides.ALTERNATIVE_LEMMAS.get(dictionary.language, {})
    for code in np.flatnonzero(type_by_code).tolist():
        word, choice = divmod(code, CHOICE_CODE_COUNT)
        (form, _, tag) = words[word]
        word_candidates = candidates[word]
        alternatives = (
            tuple(candidate.lemma for index, candidate in enumerate(word_candidates) if choice >> index & 1)
            if choice
            else ()
        )
        if fixed_alternatives and not tag:
            alternatives += fixed_alternatives.get(normalize_form(form), ())
        type_by_code[code] = types[
            form, word_candidates[choice >> MAX_LEMMA_CANDIDATES].lemma, tag, alternatives
        ]

    values = type_by_code[codes]
    keys = list(types)
    tokens = RaggedArray(values, tokens.offsets)
    forms = [key[0] for key in keys]
    lemmas = [key[1] for key in keys]
    for token, verb in list(find_particle_verbs(tokens, forms, lemmas, dictionary)):
        form, lemma, tag, alternatives = keys[type_by_code[codes[token]]]
        values[token] = types[form, lemma, tag, (*alternatives, verb)]

    assigned_pairs = {
        (form, lemma) for form, first, _, alternatives in types for lemma in (first, *alternatives)
    }
    assigned_lemmas = {lemma for _, lemma in assigned_pairs}
    unassigned_types = [
        (word.form, candidate.lemma, word.tag, ())
        for word, word_candidates in zip(words, candidates, strict=True)
        for candidate in word_candidates
        if candidate.lemma in assigned_lemmas and (word.form, candidate.lemma) not in assigned_pairs
    ]
    return tokens, _build_vocabulary([*types, *unassigned_types], values)


def _build_vocabulary(types: list[tuple[str, str, str, tuple[str, ...]]], tokens: np.ndarray) -> Vocabulary:
    """Build a vocabulary from (form, lemma, tag, alternative lemmas) tuples."""
    lemmas: dict[str, int] = defaultdict(count().__next__)
    lemma_of = np.array([lemmas[lemma] for _, lemma, _, _ in types], np.int32)
    alternative_lemmas = [
        (type_id, lemmas[lemma]) for type_id, (_, _, _, others) in enumerate(types) for lemma in others
    ]
    forms = [form for form, _, _, _ in types]
    tags = [tag for _, _, tag, _ in types]
    return Vocabulary(
        forms=forms,
        lemma_of=lemma_of,
        lemmas=list(lemmas),
        tags=tags,
        counts=np.bincount(tokens, minlength=len(types)),
        alternative_lemmas=alternative_lemmas,
    )
