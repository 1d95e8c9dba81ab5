"""A parallel corpus as arrays. A subset of rows read from the store (an excerpt) is also a `Corpus`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sensift.core.ragged import PackedStrings, RaggedArray
from sensift.corpus.rows import Origin

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_ROW_TOKENS = 8192  # a stored link has 13 bits for each end

UPOS_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)

LINK_DTYPE = np.dtype([("source", np.uint16), ("target", np.uint16), ("confidence", np.float32)])
DEPENDENCY_DTYPE = np.dtype([("head", "<i2"), ("relation", "<u2")])
NO_HEAD = -1  # the head of a root, and of a token that was not parsed


@dataclass(frozen=True)
class Vocabulary:
    """The word types of one language. A type is a form, as spelt, read as one lemma with one tag.

    *demande* the noun and *demande* the verb are two types. The counts are the whole corpus's. A type
    with a count of 0 is a reading that the form could have, but that no token was given.
    """

    forms: list[str]  # (types,); empty for the later words of a contraction
    lemma_of: np.ndarray  # int32 (types,), into `lemmas`
    lemmas: list[str]  # distinct
    tags: list[str]  # (types,) parts of speech; empty where the corpus has none
    counts: np.ndarray  # int64 (types,)
    # (type, lemma) pairs: additional lemmas that match an ambiguous type in a search.
    alternative_lemmas: list[tuple[int, int]] = field(default_factory=list)
    # The Universal Dependencies relations of `Side.dependencies`, after "" for a token that was not parsed.
    # Empty without a parse.
    relations: list[str] = field(default_factory=list)

    @cached_property
    def lemma_counts(self) -> np.ndarray:
        return np.bincount(self.lemma_of, self.counts, len(self.lemmas)).astype(np.int64)

    @cached_property
    def lemma_is_word(self) -> np.ndarray:
        """False for punctuation and numbers."""
        return np.array([any(map(str.isalpha, lemma)) for lemma in self.lemmas], bool)


@dataclass(frozen=True)
class Side:
    """One language of a corpus. A missing translation is a row with no text and no tokens."""

    language: str
    texts: PackedStrings | Sequence[str]
    tokens: RaggedArray  # int32 word types, punctuation included
    vocabulary: Vocabulary
    # Of DEPENDENCY_DTYPE, parallel to `tokens.values`, or None without a parse. `head` is a token position
    # within the row, or `NO_HEAD`. `relation` indexes `vocabulary.relations`.
    dependencies: np.ndarray | None = None

    def get_token_spans(self, row: int) -> list[tuple[int, int]]:
        """Return the (start, end) code point offsets of each token in `row`; `end` is exclusive."""
        text = self.texts[row]
        forms = self.vocabulary.forms
        spans = []
        start = 0
        end = 0
        for word in self.tokens[row].tolist():
            if form := forms[word]:
                start = text.index(form, end)
                end = start + len(form)
            spans.append((start, end))
        return spans


@dataclass(frozen=True)
class Alignment:
    """The word links of one language pair."""

    links: RaggedArray  # of LINK_DTYPE: token positions within the row, sorted by source and then target
    # float32 (rows,): how likely the two sides translate each other. Near 0 for a misaligned pair or an
    # untranslated copy, and 0 where a side is missing.
    fit: np.ndarray


@dataclass(frozen=True)
class Corpus:
    sides: Mapping[str, Side]
    alignments: Mapping[tuple[str, str], Alignment]  # by (headword language, other language)
    origins: Sequence[Origin]
    row_indices: np.ndarray  # (rows,) zero-based index of each row in the whole corpus


# Per other language, how often each of its lemmas (columns) is linked to each headword lemma (rows),
# over the whole corpus.
Lexicons = Mapping[str, "csr_array"]
