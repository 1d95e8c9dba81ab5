"""Induce a language's word classes with Brown clustering or Unsupos."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.ragged import RaggedArray
from sensift.corpus.model import Vocabulary
from sensift.word_classes.brown import run_brown_clustering
from sensift.word_classes.unsupos import run_unsupos
from sensift.word_classes.word_sequences import build_form_vocabulary, count_word_pairs, encode_as_forms

DEFAULT_CLASS_COUNT = 320  # as in Rishøj and Søgaard


@dataclass(frozen=True)
class WordClasses:
    """The classes of a language's words: lower-cased forms, numbered by descending frequency."""

    paths: list[str]  # (classes,) sorted
    forms: list[str]  # (words,)
    counts: np.ndarray  # (words,)
    class_of: np.ndarray  # (words,) the most frequent class
    word_of: np.ndarray  # (types,); -1 for the later words of a contraction
    tags: np.ndarray  # the class of each token that has a form; empty if a word always has the same

    @cached_property
    def class_by_type(self) -> np.ndarray:
        """The class of each word type, or -1; shape (types,)."""
        return np.asarray(np.append(self.class_of, -1)[self.word_of])

    def get_members(self, class_index: int) -> np.ndarray:
        """Return the word ids of a class, most frequent first."""
        return np.flatnonzero(self.class_of == class_index)

    def iter_records(self) -> Iterator[dict[str, Any]]:
        """Yield one record per word, ordered by class."""
        for word in np.argsort(self.class_of, kind="stable").tolist():
            path = self.paths[self.class_of[word]]
            yield {"word": self.forms[word], "class": path, "count": int(self.counts[word])}


def get_default_class_count(vocabulary: Vocabulary) -> int:
    """Fewer classes for a small corpus, which would leave most pairs of classes unseen."""
    return max(min(DEFAULT_CLASS_COUNT, isqrt(int(vocabulary.counts.sum()))), 2)


def induce_word_classes(
    tokens: RaggedArray,
    vocabulary: Vocabulary,
    method: str,
    size: int,
    progress: ProgressCallback = ignore_progress,
) -> WordClasses:
    """Induce at most `size` classes from `tokens`, the language's whole, non-empty text."""
    words = build_form_vocabulary(vocabulary)
    text = encode_as_forms(tokens, words)
    counts = np.bincount(text.values)
    if method == "brown":
        class_of, paths = run_brown_clustering(count_word_pairs(text, len(counts)), size, progress)
        return WordClasses(
            paths=paths,
            forms=words.forms,
            counts=counts,
            class_of=class_of,
            word_of=words.word_by_type,
            tags=np.empty(0, np.int16),
        )
    tags, paths = run_unsupos(text, words.forms, size, progress)
    word_tag_pairs, pair_counts = np.unique(text.values * np.int64(len(paths)) + tags, return_counts=True)
    word_tag_pairs = word_tag_pairs[np.lexsort((-pair_counts, word_tag_pairs // len(paths)))]
    majority_tags = word_tag_pairs[np.unique(word_tag_pairs // len(paths), return_index=True)[1]] % len(paths)
    return WordClasses(
        paths=paths,
        forms=words.forms,
        counts=counts,
        class_of=majority_tags,
        word_of=words.word_by_type,
        tags=tags.astype(np.int16),
    )
