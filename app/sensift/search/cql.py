"""Compiling a CQL query, such as `[lemma="tirer"] []{0,3} [word="leçons?"]`, to sequences of slots."""

import time
from functools import cached_property, reduce
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import regex
from lark import Token, v_args
from lark.exceptions import VisitError
from lark.tree import Meta
from lark.visitors import Transformer_NonRecursive

from sensift.corpus.model import MAX_ROW_TOKENS
from sensift.search.cql_syntax import format_cql, parse_cql
from sensift.search.slots import (
    MAX_GAP,
    QueryAlternative,
    QueryError,
    QuerySlot,
    check_alternative_count,
    check_frequency,
)
from sensift.search.spelling_patterns import RegexError, SpellingAttribute, find_regex_types, match_regex
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.store.corpora import StoredCorpus

REGEX_TIMEOUT_SECONDS = 5  # of CPU time, for all the regular expressions of one query
MAX_SEQUENCE_LENGTH = 60  # terms, after the repetitions are expanded
SPELLING_ATTRIBUTES: dict[str, SpellingAttribute] = {
    "word": "word",
    "lc": "word",
    "lemma": "lemma",
    "lemma_lc": "lemma",
}
TAG_ATTRIBUTES = ("pos", "tag", "upos")


class Term(NamedTuple):
    """`min_count` to `max_count` consecutive words of `types`, or arbitrary words if `types` is None."""

    types: tuple[int, ...] | None
    min_count: int = 1
    max_count: int = 1


Sequences = list[tuple[Term, ...]]  # a union


def compile_cql(corpus: StoredCorpus, language: str, text: str) -> list[QueryAlternative]:
    """Return the alternatives of the CQL query `text`, or raise `QueryError`."""
    compiler = _Compiler(corpus, language, text)
    try:
        sequences = compiler.transform(parse_cql(text))
    except VisitError as error:
        raise error.orig_exc from None
    name = format_cql(text)
    slot_sequences = [slots for sequence in sequences for slots in compiler.build_slots(sequence)]
    if not slot_sequences:
        raise QueryError(text, 0, "The query must match at least one word.")
    check_alternative_count(len(slot_sequences), text, len(text) - 1)
    for slots in slot_sequences:
        check_frequency(compiler.vocabulary, slots, text, 0)
    return [QueryAlternative(name, slots) for slots in slot_sequences]


def _parse_quantifier(quantifier: str) -> tuple[int, int | None]:
    """Return the minimum and maximum count. The maximum is None if it is unbounded."""
    bounds = {"?": "0,1", "*": "0,", "+": "1,"}.get(
        quantifier, quantifier.strip("{}").replace(" ", "")
    ).split(",")
    return int(bounds[0] or 0), int(bounds[-1]) if bounds[-1] else None


class _Compiler(Transformer_NonRecursive[Token, Sequences]):
    """Evaluates a condition to a mask of shape `(types,)`, and any larger expression to `Sequences`.

    lark calls the method that has the name of the grammar rule.
    """

    def __init__(self, corpus: StoredCorpus, language: str, text: str) -> None:
        super().__init__(visit_tokens=False)
        self.corpus = corpus
        self.language = language
        self.text = text
        self.vocabulary = get_vocabulary_index(corpus, language).vocabulary
        self.deadline = time.thread_time() + REGEX_TIMEOUT_SECONDS

    @cached_property
    def has_form(self) -> np.ndarray:
        """False for the later words of a contraction, which only their own lemma or tag matches."""
        return np.fromiter(map(bool, self.vocabulary.forms), bool)

    @v_args(inline=True)
    def comparison(self, attribute: Token, operator: Token, value: Token, flags: Token | None) -> np.ndarray:
        if attribute not in (*SPELLING_ATTRIBUTES, *TAG_ATTRIBUTES):
            raise self._make_error(
                attribute,
                f"The attribute “{attribute}” is not supported. Use word, lc, lemma, lemma_lc or pos.",
            )
        if attribute in TAG_ATTRIBUTES and not any(self.vocabulary.tags):
            raise self._make_error(attribute, f"{self.corpus.name} has no parts of speech in this language.")
        type_mask = self._match_value(attribute, value, flags, is_literal=operator.endswith("=="))
        return self.negation([type_mask]) if operator.startswith("!") else type_mask

    @v_args(inline=True)
    def bare_value(self, value: Token, flags: Token | None) -> np.ndarray:
        return self._match_value("word", value, flags, is_literal=False)

    def negation(self, children: list[np.ndarray]) -> np.ndarray:
        return np.asarray(~children[0] & self.has_form)

    def conjunction(self, children: list[np.ndarray]) -> np.ndarray:
        return reduce(np.logical_and, children)

    def disjunction(self, children: list[np.ndarray]) -> np.ndarray:
        return reduce(np.logical_or, children)

    def token(self, children: list[np.ndarray]) -> Sequences:
        return [(Term(self._list_types(children[0])),)]

    def any_token(self, _: list[Token]) -> Sequences:
        return [(Term(None),)]

    @v_args(meta=True)
    def sequence(self, meta: Meta, children: list[Sequences]) -> Sequences:
        return self._concatenate(children, meta.end_pos - 1)

    @v_args(meta=True)
    def choice(self, meta: Meta, children: list[Sequences]) -> Sequences:
        sequences = list(dict.fromkeys(chain.from_iterable(children)))
        words = [
            terms for terms in sequences if len(terms) == 1 and terms[0].types and terms[0].max_count == 1
        ]
        if len(words) > 1:  # one slot, so that a list of words is not limited by MAX_ALTERNATIVES
            types = tuple(sorted({word_type for (term,) in words for word_type in term.types or ()}))
            sequences = [(Term(types),), *(terms for terms in sequences if terms not in words)]
        check_alternative_count(len(sequences), self.text, meta.end_pos - 1)
        return sequences

    @v_args(inline=True)
    def repetition(self, sequences: Sequences, quantifier: Token) -> Sequences:
        minimum, maximum = _parse_quantifier(quantifier)
        if not minimum <= (MAX_GAP if maximum is None else maximum) <= MAX_GAP:
            raise self._make_error(quantifier, f"A repetition {{m,n}} needs m ≤ n ≤ {MAX_GAP}.")
        match sequences:
            case [(Term(None, 1, 1),)]:
                return [(Term(None, minimum, MAX_ROW_TOKENS if maximum is None else maximum),)]
            case [(Term(types, 1, 1),)] if maximum != 0:
                repeated = (Term(types, max(minimum, 1), maximum or MAX_GAP),)
                return [repeated] if minimum else [repeated, ()]
        if maximum is None:
            raise self._make_error(quantifier, "A repeated group needs a maximum count, as in {1,3}.")
        offset = quantifier.start_pos or 0
        repetitions: Sequences = []
        for count in range(maximum, minimum - 1, -1):
            repetitions += self._concatenate([sequences] * count, offset)
            check_alternative_count(len(repetitions), self.text, offset)
        return repetitions

    def build_slots(self, terms: tuple[Term, ...]) -> list[tuple[QuerySlot, ...]]:
        """Return the slot sequences of `terms`. An inner `[]` is a gap, and an outer one a matched word."""
        specific = [index for index, term in enumerate(terms) if term.types is not None] or [len(terms)]
        inner = terms[specific[0] : specific[-1] + 1]
        leading = self._expand_outer_terms(terms[: specific[0]])
        trailing = self._expand_outer_terms(terms[specific[-1] + 1 :])
        expanded = (before + inner + after for before, after in product(leading, trailing))
        return [_convert_terms(sequence) for sequence in expanded if sequence]

    def _expand_outer_terms(self, terms: tuple[Term, ...]) -> Sequences:
        minimum = sum(term.min_count for term in terms)
        maximum = sum(term.max_count for term in terms)
        if maximum > MAX_GAP:
            raise QueryError(
                self.text, 0, f"At either end of a query, [] may repeat at most {MAX_GAP} times."
            )
        if not maximum:
            return [()]
        words = (Term(self._list_types(self.has_form), max(minimum, 1), maximum),)
        return [words] if minimum else [words, ()]

    def _concatenate(self, parts: list[Sequences], offset: int) -> Sequences:
        sequences: Sequences = [()]
        for part in parts:
            sequences = [before + after for before, after in product(sequences, part)]
            check_alternative_count(len(sequences), self.text, offset)
            lengths = (
                sum(1 if term.types is None else term.min_count for term in terms) for terms in sequences
            )
            if max(lengths) > MAX_SEQUENCE_LENGTH:
                raise QueryError(self.text, offset, f"A match has at most {MAX_SEQUENCE_LENGTH} terms.")
        return sequences

    def _list_types(self, type_mask: np.ndarray) -> tuple[int, ...]:
        return tuple(np.flatnonzero(type_mask & (self.vocabulary.counts > 0)).tolist())

    def _match_value(self, attribute: str, value: Token, flags: Token | None, is_literal: bool) -> np.ndarray:
        if flags and flags != "%c":
            raise self._make_error(flags, "The only supported flag is %c, which ignores case.")
        pattern = regex.escape(regex.sub(r'\\(["\\])', r"\1", value[1:-1])) if is_literal else value[1:-1]
        try:
            if attribute in TAG_ATTRIBUTES:
                return self._match_tags(pattern)
            ignore_case = bool(flags) or attribute.endswith("lc")
            type_mask = find_regex_types(
                self.corpus,
                self.language,
                SPELLING_ATTRIBUTES[attribute],
                pattern,
                ignore_case,
                self.deadline,
            )
        except RegexError as error:
            raise QueryError(self.text, (value.start_pos or 0) + 1 + error.offset, str(error)) from None
        if " " in pattern and not type_mask.any():
            raise self._make_error(
                value, 'A value is one word. Write a phrase without quotes, or as "a" "b".'
            )
        return type_mask

    def _match_tags(self, pattern: str) -> np.ndarray:
        tags = sorted(set(self.vocabulary.tags) - {""})
        indices = match_regex(
            {tag: [index] for index, tag in enumerate(tags)}, pattern, self.language, True, self.deadline
        )
        if not indices:
            raise RegexError(f"No part of speech matches this. The corpus has {', '.join(tags[:60])}.")
        return np.fromiter(map({tags[index] for index in indices}.__contains__, self.vocabulary.tags), bool)

    def _make_error(self, token: Token, reason: str) -> QueryError:
        return QueryError(self.text, token.start_pos or 0, reason)


def _convert_terms(terms: tuple[Term, ...]) -> tuple[QuerySlot, ...]:
    """Return the slots of `terms`, whose first and last have word types."""
    slots = []
    min_gap = 0
    max_gap = 0
    for types, min_count, max_count in terms:
        if types is None:
            min_gap += min_count
            max_gap += max_count
            continue
        slots += [QuerySlot(types, max_gap, min_gap), *[QuerySlot(types)] * (min_count - 1)]
        slots[-1] = slots[-1]._replace(max_repeat=max_count - min_count + 1)
        min_gap = 0
        max_gap = 0
    return tuple(slots)
