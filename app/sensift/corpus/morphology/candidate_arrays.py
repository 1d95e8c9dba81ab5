"""The lemma candidates of a corpus as arrays."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from sensift.core.ragged import lengths_to_offsets
from sensift.corpus.morphology.candidates import VERB_PARADIGM_SIZE
from sensift.corpus.morphology.clitics import normalize_form
from sensift.corpus.morphology.lemma_dictionary import MIN_REGULAR_RULE_COUNT, LemmaCandidate
from sensift.corpus.rows import AnnotatedToken
from sensift.corpus.spelling import strip_diacritics


class CandidateArrays(NamedTuple):
    """The candidates, grouped by word. All fields but `offsets` have shape `(candidate_count,)`."""

    offsets: np.ndarray  # (word_count + 1,)
    word: np.ndarray
    lemma: np.ndarray
    confidence: np.ndarray
    rule: np.ndarray
    paradigm_size: np.ndarray
    rule_count: np.ndarray
    regularity: np.ndarray
    is_guessed: np.ndarray
    spelling: np.ndarray  # equal for forms that differ only in case
    unaccented_spelling: np.ndarray  # equal for forms that differ only in case and diacritics
    # For an unlisted irregular form, the listed candidate that it extends (*mis* for *mise*); else -1.
    base: np.ndarray
    ending: np.ndarray  # the last three letters of the form, as an ID
    final_letter: np.ndarray  # of the form, as an ID
    form_length: np.ndarray
    is_citation_form: np.ndarray  # the form is the lemma
    is_capitalised: np.ndarray  # the lemma is capitalised
    is_recased: np.ndarray  # the form is capitalised and the lemma is not


def pack_candidates(
    words: Sequence[AnnotatedToken], candidates: list[list[LemmaCandidate]]
) -> CandidateArrays:
    """Convert `candidates`, which has a list for each of `words`."""
    lemmas, confidences, rules, sizes, rule_counts, regularities, guessed_flags = zip(
        *(candidate for word_candidates in candidates for candidate in word_candidates), strict=True
    )
    offsets = lengths_to_offsets(list(map(len, candidates)))
    word_ids = np.repeat(np.arange(len(words)), np.diff(offsets))
    spellings = [normalize_form(word.form) for word in words]
    string_ids = _assign_ids([*spellings, *map(str.lower, lemmas)])
    spelling_ids, lemma_spelling_ids = np.split(string_ids, [len(words)])
    readings = list(zip(map(spellings.__getitem__, word_ids.tolist()), lemmas, strict=True))
    listed = {reading: index for index, reading in enumerate(readings) if confidences[index] == 1}
    bases = [
        listed.get((spelling[:-1], lemma), listed.get((spelling[:-2], lemma), -1))
        if rule_count < MIN_REGULAR_RULE_COUNT and confidence < 1 and size >= VERB_PARADIGM_SIZE
        else -1
        for (spelling, lemma), rule_count, confidence, size in zip(
            readings, rule_counts, confidences, sizes, strict=True
        )
    ]
    is_capitalised = np.array([lemma[:1].isupper() for lemma in lemmas])
    return CandidateArrays(
        offsets=offsets,
        word=word_ids,
        lemma=_assign_ids(lemmas),
        confidence=np.array(confidences, float),
        rule=np.array(rules),
        paradigm_size=np.array(sizes),
        rule_count=np.array(rule_counts),
        regularity=np.array(regularities, float),
        is_guessed=np.array(guessed_flags),
        spelling=spelling_ids[word_ids],
        base=np.array(bases),
        ending=_assign_ids(spelling[-3:] for spelling in spellings)[word_ids],
        unaccented_spelling=_assign_ids(map(strip_diacritics, spellings))[word_ids],
        final_letter=_assign_ids(spelling[-1:] for spelling in spellings)[word_ids],
        form_length=np.array(list(map(len, spellings)))[word_ids],
        is_citation_form=spelling_ids[word_ids] == lemma_spelling_ids,
        is_capitalised=is_capitalised,
        is_recased=np.array([word.form[:1].isupper() for word in words])[word_ids] & ~is_capitalised,
    )


def _assign_ids(values: Iterable[Hashable]) -> np.ndarray:
    ids: dict[Hashable, int] = defaultdict(count().__next__)
    return np.array([ids[value] for value in values])
