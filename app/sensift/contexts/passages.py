"""Uses of a word in running text, and their tokenised form."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from icu4py.breakers import WordBreaker
from scipy.sparse import csr_array

from sensift.core.ragged import RaggedArray, lengths_to_offsets


class LexicalSampleUse(NamedTuple):
    id: str
    lemma: str
    left: str
    target: str
    right: str


def _segment_chunk(chunk: str) -> Iterable[str]:
    """Segment with ICU. These texts have no language tag, and `corpus.tokens` is slow to import."""
    if chunk.isascii() and chunk.isalnum():
        return (chunk,)
    return filter(str.strip, WordBreaker(chunk.replace("’", "'").replace("'", " ' "), "und"))


@dataclass(frozen=True)
class TokenisedPassages:
    """Lowercased texts as one row of word IDs each."""

    tokens: RaggedArray  # into `words`
    words: list[str]
    target_positions: np.ndarray  # (rows,) the position of the target word in its row; -1 for none

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> Self:
        chunks: dict[str, int] = defaultdict(count().__next__)
        chunk_ids = array("i")
        lengths = array("i")
        for text in texts:
            row = text.lower().split()
            chunk_ids.extend(map(chunks.__getitem__, row))
            lengths.append(len(row))
        words: dict[str, int] = defaultdict(count().__next__)
        chunk_words = RaggedArray.from_rows(
            [[words[word] for word in _segment_chunk(chunk)] for chunk in chunks]
        )
        tokens = chunk_words.take_rows(np.array(chunk_ids, np.int32))
        offsets = tokens.offsets[lengths_to_offsets(np.array(lengths))]
        return cls(RaggedArray(tokens.values, offsets), list(words), np.full(len(lengths), -1))

    @classmethod
    def from_uses(cls, uses: Sequence[LexicalSampleUse]) -> Self:
        """Tokenise `uses`. A multi-word target becomes one token."""
        sides = cls.from_texts(side for use in uses for side in (use.left, use.right))
        words = defaultdict(count(len(sides.words)).__next__, zip(sides.words, count()))
        targets = [words[" ".join(use.target.lower().split())] for use in uses]
        offsets = sides.tokens.offsets
        values = np.insert(sides.tokens.values, offsets[1::2], targets)
        tokens = RaggedArray(values, offsets[::2] + np.arange(len(uses) + 1))
        return cls(tokens, list(words), sides.tokens.lengths[::2])

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.tokens.values, minlength=len(self.words))

    @cached_property
    def is_word(self) -> np.ndarray:
        """False for punctuation and numbers."""
        return np.array([word.isalpha() or any(map(str.isalpha, word)) for word in self.words], bool)

    @property
    def target_words(self) -> np.ndarray:
        has_target = self.target_positions >= 0
        indices = self.tokens.offsets[:-1][has_target] + self.target_positions[has_target]
        return np.asarray(self.tokens.values[indices])

    def compute_stem_ids(self, prefix_length: int) -> np.ndarray:
        """Return an ID per word, shared by words with the same first `prefix_length` characters."""
        stems: dict[str, int] = defaultdict(count().__next__)
        return np.array([stems[word[:prefix_length]] for word in self.words], np.int32)


def build_count_matrix(
    rows: np.ndarray, columns: np.ndarray, weights: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    """Return a float32 matrix with the sum of the positive `weights` at each (row, column)."""
    is_positive = weights > 0
    coordinates = rows[is_positive].astype(np.int32), columns[is_positive].astype(np.int32)
    return csr_array((weights[is_positive].astype(np.float32), coordinates), shape)
