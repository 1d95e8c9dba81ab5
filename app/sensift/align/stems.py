"""The aligner's word representation: a stem for counting, a spelling for cognates, and a coarse word class.

The constants were chosen on the even gold pairs of Hansards and XL-WA together.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensift.core.ragged import RaggedArray
from sensift.corpus.model import Side

# A stem is extended by one letter while the words that share it have STEM_SPLIT_MIN_COUNT tokens.
MIN_STEM_LENGTH = 4
MAX_STEM_LENGTH = 8
STEM_SPLIT_MIN_COUNT = 100
MAX_SPELLING_LENGTH = 16  # further letters are ignored
# The most frequent words are singleton classes. The others are grouped by capitalisation and suffix, which
# usually indicate the part of speech: this links a French verb to a German one even if both are unseen.
CLASS_COUNT = 256
SINGLETON_CLASS_COUNT = 80
SUFFIX_LENGTH = 2
BOUNDARY_CLASS = CLASS_COUNT - 1  # the class of a sentence's start and end
FUNCTION_WORD_MIN_SHARE = 0.003  # a stem with this share of the tokens is treated as a function word

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # for multiplicative hashing


class StemmedSide(NamedTuple):
    """One language's rows. Stems are numbered from the most frequent."""

    words: np.ndarray  # int32 (tokens,) word types
    offsets: np.ndarray  # int64 (rows + 1,)
    stem_of: np.ndarray  # int32 (types,)
    class_of: np.ndarray  # uint8 (types,)
    spelling_of: np.ndarray  # uint64 (types,): a bit for each pair of letters, to recognise cognates
    is_word: np.ndarray  # bool (types,): false for punctuation
    counts: np.ndarray  # float64 (stems,)
    class_counts: np.ndarray  # float64 (CLASS_COUNT,)
    stem_hashes: np.ndarray  # uint64 (stems,): equal in two languages where the stems are spelt alike

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)


def fold_spelling(word: str) -> str:
    """Remove case, accents, and the punctuation that untokenised text leaves on a word."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold()))) or word


def stem_side(side: Side) -> StemmedSide:
    lemmas = side.vocabulary.lemmas
    return stem_tokens(side.tokens, [lemmas[lemma] for lemma in side.vocabulary.lemma_of.tolist()])


def stem_tokens(tokens: RaggedArray, words: Sequence[str]) -> StemmedSide:
    """Compute stems, classes and spellings. `tokens` has one row per sentence, and indexes `words`."""
    token_counts = np.zeros(len(words))
    np.add.at(token_counts, tokens.values, 1.0)  # bincount would copy the tokens
    folded = list(map(fold_spelling, words))
    code_points = _encode_code_points(folded, MAX_SPELLING_LENGTH)
    # Column k identifies the first k + 1 letters.
    prefix_hashes = np.cumsum(
        code_points * HASH_MULTIPLIER ** np.arange(1, MAX_SPELLING_LENGTH + 1, dtype=np.uint64), axis=1
    )

    stem_hashes = prefix_hashes[:, MIN_STEM_LENGTH - 1]
    for length in range(MIN_STEM_LENGTH, MAX_STEM_LENGTH):
        _, group = np.unique(stem_hashes, return_inverse=True)
        stem_hashes = np.where(
            np.bincount(group, token_counts)[group] >= STEM_SPLIT_MIN_COUNT,
            prefix_hashes[:, length],
            stem_hashes,
        )
    stem_of, stem_hashes, counts = _group_by_frequency(stem_hashes, token_counts)

    suffix_hashes = _encode_code_points(
        [word[-SUFFIX_LENGTH:] for word in folded], SUFFIX_LENGTH
    ) @ HASH_MULTIPLIER ** np.arange(SUFFIX_LENGTH, 0, -1, dtype=np.uint64)
    is_capitalised = np.array([word[:1].isupper() for word in words], np.uint64)
    is_frequent = _group_by_frequency(prefix_hashes[:, -1], token_counts)[0] < SINGLETON_CLASS_COUNT
    class_of = np.minimum(
        _group_by_frequency(
            np.where(is_frequent, prefix_hashes[:, -1], suffix_hashes + is_capitalised + 1), token_counts
        )[0],
        BOUNDARY_CLASS - 1,
    )

    bigram_hashes = (
        np.pad(code_points, ((0, 0), (1, 0)))[:, :-1] * HASH_MULTIPLIER + code_points
    ) * HASH_MULTIPLIER
    bits = (code_points > 0).astype(np.uint64) << (
        (bigram_hashes ^ bigram_hashes >> 32) * HASH_MULTIPLIER >> 58
    )
    return StemmedSide(
        np.require(tokens.values, np.int32, ["C", "W"]),
        np.require(tokens.offsets, np.int64, ["C", "W"]),
        stem_of.astype(np.int32),
        class_of.astype(np.uint8),
        np.bitwise_or.reduce(bits, axis=1),
        np.array([word.isalnum() for word in folded], bool),
        counts,
        np.bincount(class_of, token_counts, CLASS_COUNT).astype(float),
        stem_hashes,
    )


def _encode_code_points(words: list[str], width: int) -> np.ndarray:
    """Return (words, width) code points, truncated or padded with zeros."""
    return np.array(words, f"U{width}").view(np.uint32).reshape(-1, width).astype(np.uint64)


def _group_by_frequency(
    keys: np.ndarray, token_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Group words by key. Return each word's group, and each group's key and count, most frequent first."""
    distinct, group = np.unique(keys, return_inverse=True)
    totals = np.bincount(group, token_counts).astype(float)
    order = np.argsort(-totals, kind="stable")
    return np.argsort(order)[group], distinct[order], totals[order]
