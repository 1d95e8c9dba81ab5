"""Finding the word types whose form or lemma matches a wildcard or a regular expression."""

import fnmatch
import re
import time
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain
from math import prod
from typing import Literal

import numpy as np
import regex

from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.spelling import make_search_key, normalize_spelling
from sensift.search.vocabulary_index import VocabularyIndex, get_vocabulary_index
from sensift.store.corpora import StoredCorpus

SpellingAttribute = Literal["word", "lemma"]

MAX_GIL_SECONDS = 0.02
MAX_REPEAT_PRODUCT = 10_000  # `regex` unrolls the minimum of a counted repetition when it compiles
REGEX_METACHARACTER = re.compile(r"[\\.^$*+?{}\[\]|()]")
# Recursion, conditionals and the verbose flag could bypass the limits.
UNSUPPORTED_GROUP = re.compile(r"(?<!\\)(?:\\\\)*\(\?(?!:|<?[=!]|i[:)])")
# An escape sequence, a character class, or, in group 1, a literal character that normalisation may change.
REGEX_ELEMENT = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|([^\x00-\x7f])")


class RegexError(ValueError):
    """A regular expression is invalid or too expensive at the zero-based `offset`."""

    def __init__(self, reason: str, offset: int = 0) -> None:
        super().__init__(reason)
        self.offset = offset


def match_wildcard(ids_by_key: Mapping[str, list[int]], wildcard: str, language: str) -> list[int]:
    """Return the ids of the search keys that match `wildcard`, in which `*` is any run of characters."""
    pieces = (re.sub(r"[?\[]", r"[\g<0>]", make_search_key(piece, language)) for piece in wildcard.split("*"))
    keys = filter(re.compile(fnmatch.translate("*".join(pieces))).match, ids_by_key)
    return list(chain.from_iterable(ids_by_key[key] for key in keys if key))


def find_wildcard_types(index: VocabularyIndex, wildcard: str) -> tuple[int, ...]:
    """Return the word types, without punctuation and numbers, whose form or lemma matches `wildcard`."""
    vocabulary = index.vocabulary
    type_mask = build_lemma_mask(index, match_wildcard(index.lemmas, wildcard, index.language))
    type_mask[match_wildcard(index.forms, wildcard, index.language)] = True
    if not any(map(str.isdigit, wildcard)):
        type_mask &= vocabulary.lemma_is_word[vocabulary.lemma_of]
    if not wildcard.strip("*"):
        type_mask[index.forms.get("", [])] = False  # a contraction is one word
    return tuple(np.flatnonzero(type_mask & (vocabulary.counts > 0)).tolist())


def build_lemma_mask(index: VocabularyIndex, lemmas: list[int]) -> np.ndarray:
    """Return a mask, of shape `(types,)`, of the word types that a search for any of `lemmas` finds."""
    type_mask = np.isin(index.vocabulary.lemma_of, lemmas)
    type_mask[[word_type for lemma in lemmas for word_type in index.alternative_types.get(lemma, ())]] = True
    return type_mask


def match_regex(
    ids_by_text: Mapping[str, list[int]], pattern: str, language: str, ignore_case: bool, deadline: float
) -> list[int]:
    """Return the ids of the texts that `pattern` matches in full.

    Raise `RegexError` for an invalid `pattern`, or when `time.thread_time` passes `deadline`.
    """
    compiled = _compile_regex(pattern, language, ignore_case)

    def is_match(text: str) -> bool:
        # Releasing the GIL for every text is slow beside a busy thread, so only a long match releases it.
        try:
            return bool(compiled.fullmatch(text, concurrent=False, timeout=MAX_GIL_SECONDS))
        except TimeoutError:
            timeout = max(deadline - time.thread_time(), 0)
            return bool(compiled.fullmatch(text, concurrent=True, timeout=timeout))

    ids: list[int] = []
    try:
        for number, (text, text_ids) in enumerate(ids_by_text.items()):
            if number % 16 == 0 and time.thread_time() > deadline:
                raise TimeoutError
            if is_match(text):
                ids += text_ids
    except TimeoutError:
        raise RegexError("This regular expression takes too long. Use fewer nested repetitions.") from None
    return ids


def find_regex_types(
    corpus: StoredCorpus,
    language: str,
    attribute: SpellingAttribute,
    pattern: str,
    ignore_case: bool,
    deadline: float,
) -> np.ndarray:
    """Return a mask, of shape `(types,)`, of the word types whose `attribute` matches `pattern`."""
    index = get_vocabulary_index(corpus, language)
    ids_by_spelling = _index_spellings(corpus, language, attribute)
    if REGEX_METACHARACTER.search(pattern):
        ids = match_regex(ids_by_spelling, pattern, language, ignore_case, deadline)
    elif ignore_case:
        ids = index.find_form_types(pattern) if attribute == "word" else index.find_lemmas(pattern)
    else:
        ids = ids_by_spelling.get(normalize_spelling(pattern, language), [])
    if attribute == "lemma":
        return build_lemma_mask(index, ids)
    return np.isin(np.arange(len(index.vocabulary.forms)), ids)


@cache_on_owner
def _index_spellings(
    corpus: StoredCorpus, language: str, attribute: SpellingAttribute
) -> dict[str, list[int]]:
    """Return the word types by form, or the lemma ids by lemma, each as spelt and as normalised."""
    vocabulary = corpus.get_vocabulary(language)
    ids_by_spelling = defaultdict(list)
    for spelling_id, spelling in enumerate(vocabulary.forms if attribute == "word" else vocabulary.lemmas):
        for variant in {spelling, normalize_spelling(spelling, language)} - {""}:
            ids_by_spelling[variant].append(spelling_id)
    return dict(ids_by_spelling)


def _compile_regex(pattern: str, language: str, ignore_case: bool) -> regex.Pattern[str]:
    if group := UNSUPPORTED_GROUP.search(pattern):
        raise RegexError("Of the (?…) groups, only (?:, (?i) and lookarounds are supported.", group.end() - 2)
    if prod(max(int(count), 1) for count in re.findall(r"\{(\d+)", pattern)) > MAX_REPEAT_PRODUCT:
        raise RegexError(
            f"The repetition counts multiply to more than {MAX_REPEAT_PRODUCT:,}.", pattern.index("{")
        )

    def normalize_literal(element: re.Match[str]) -> str:
        normalized = normalize_spelling(element[1], language) if element[1] else element[0]
        return element[0] if normalized == element[0] else f"(?:{regex.escape(normalized)})"

    try:
        regex.compile(pattern)  # reports offsets in the pattern as typed
        return regex.compile(REGEX_ELEMENT.sub(normalize_literal, pattern), regex.IGNORECASE * ignore_case)
    except regex.error as error:
        details = vars(error)  # the type stubs lack `msg` and `pos`
        raise RegexError(f"Invalid regular expression: {details['msg']}.", details["pos"] or 0) from None
    except RecursionError, OverflowError, ValueError:
        raise RegexError("This regular expression is too deeply nested, or has too large a number.") from None
