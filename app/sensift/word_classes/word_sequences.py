"""The input of class induction: sequences of lower-cased forms, numbered by descending frequency."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensift.core.ragged import RaggedArray
from sensift.corpus.model import Vocabulary

TOKEN_BATCH_SIZE = 2_000_000  # bounds the memory of the index arrays


class FormVocabulary(NamedTuple):
    forms: list[str]
    # int32 (types,); -1 for the later words of a contraction and for types without tokens
    word_by_type: np.ndarray


def build_form_vocabulary(vocabulary: Vocabulary) -> FormVocabulary:
    spellings = [form.lower().replace("’", "'") for form in vocabulary.forms]
    counts: dict[str, int] = {}
    for spelling, count in zip(spellings, vocabulary.counts.tolist(), strict=True):
        if spelling and count:
            counts[spelling] = counts.get(spelling, 0) + count
    forms = sorted(counts, key=lambda form: (-counts[form], form))
    form_ids = {form: form_id for form_id, form in enumerate(forms)}
    return FormVocabulary(forms, np.array([form_ids.get(spelling, -1) for spelling in spellings], np.int32))


def encode_as_forms(tokens: RaggedArray, words: FormVocabulary) -> RaggedArray:
    """Map word types to form ids. A contraction becomes one token."""
    values = words.word_by_type[tokens.values]
    dropped = np.searchsorted(np.flatnonzero(values < 0), tokens.offsets)
    return RaggedArray(values[values >= 0], tokens.offsets - dropped)


def count_word_pairs(text: RaggedArray, size: int, distance: int = 1) -> csr_array:
    """Return (size, size) counts of word i occurring `distance` tokens before word j in the same row."""
    starts_pair = np.ones(len(text.values), bool)
    for step in range(1, distance + 1):
        starts_pair[text.offsets[text.offsets >= step] - step] = False
    counts = csr_array((size, size), dtype=np.int32)
    for start in range(0, len(starts_pair), TOKEN_BATCH_SIZE):
        positions = start + np.flatnonzero(starts_pair[start : start + TOKEN_BATCH_SIZE])
        counts += csr_array(
            (np.ones(len(positions), np.int32), (text.values[positions], text.values[positions + distance])),
            (size, size),
        )
    return counts
