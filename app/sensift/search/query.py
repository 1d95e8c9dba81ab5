"""Parsing a query into the word types that it matches.

`payer`, `paie` and `Payer` mean a lemma, and `=paie` the lemma with that exact spelling. `a|b` is the
union of two queries. `simple_syntax.py` compiles words, phrases and wildcards, and `cql.py` CQL.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from sensift.core.cache import WeightedLRUCache
from sensift.corpus.languages import resolve_language
from sensift.errors import InputError, NotFoundError
from sensift.search.simple_syntax import GAP_PATTERN as GAP_PATTERN
from sensift.search.simple_syntax import check_syntax, compile_part, resolve_lemma, split_union
from sensift.search.slots import QueryAlternative, QueryError, QuerySlot
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.store.corpora import StoredCorpus

MAX_QUERY_LENGTH = 400  # characters
MAX_CACHED_WORD_TYPES = 2_000_000  # the total over the slots of all cached queries
# CQL starts with a token or a quoted word, or contains a comparison. So does a failed attempt at CQL.
CQL_PATTERN = re.compile(
    r"""^[ (]*(?:\[|"[^"]*"|<\w|(?:meet|union) +["\[])|\w *[!=]?= *["“'«]|\[ *\w+ *!?="""
)


@dataclass(frozen=True)
class Query:
    text: str  # as typed
    language: str
    alternatives: tuple[QueryAlternative, ...]
    syntax: Literal["words", "pattern", "cql"] = "words"  # a pattern has wildcards or options in parentheses

    @property
    def headword(self) -> str:
        """The headword of the entry that stores the verdicts on this query."""
        return "|".join(dict.fromkeys(alternative.lemma for alternative in self.alternatives))

    @property
    def is_phrase(self) -> bool:
        return any(len(slots) > 1 or slots[0].max_repeat > 1 for _, slots in self.alternatives)


_query_cache = WeightedLRUCache(
    MAX_CACHED_WORD_TYPES,
    lambda query: 2000 + sum(len(slot.types) for _, slots in query.alternatives for slot in slots),
)


class NoUsesError(NotFoundError):
    def __init__(self, corpus: StoredCorpus, language: str, text: str) -> None:
        index = get_vocabulary_index(corpus, language)
        similar_lemmas = (index.vocabulary.lemmas[lemma] for lemma in index.find_similar_lemmas(text))
        self.query = text
        self.near = [lemma for lemma in similar_lemmas if lemma != text]
        hint = f" Near words: {', '.join(self.near)}." if self.near else ""
        super().__init__(f"“{text}” has no uses in {corpus.name}.{hint}")


def resolve_source_language(corpus: StoredCorpus, language: str | None) -> str:
    """Return the tag of the headword language `language`, or the first of `corpus.sources` for None."""
    return resolve_language(language, corpus.sources) if language else corpus.sources[0]


def parse_query(corpus: StoredCorpus, text: str, language: str | None = None) -> Query:
    """Parse `text` in the headword `language`.

    Raise `QueryError` for invalid syntax or an expensive pattern, and `NoUsesError` for an unknown word.
    """
    source = resolve_source_language(corpus, language)
    # Spaces are not collapsed, so that the position in an error is that in the typed text.
    normalized = re.sub(r"\s", " ", unicodedata.normalize("NFC", text).strip())
    if (
        not normalized
        or len(normalized) > MAX_QUERY_LENGTH
        or any(unicodedata.category(char) in ("Cc", "Cs") for char in normalized)
    ):
        raise InputError(f"A query is a word or a phrase of 1 to {MAX_QUERY_LENGTH} printable characters.")
    query = _query_cache.get_or_compute(
        (corpus.cache_key, source, normalized), lambda: _compile_query(corpus, source, normalized)
    )
    return replace(query, text=text)


def _compile_query(corpus: StoredCorpus, language: str, text: str) -> Query:
    index = get_vocabulary_index(corpus, language)
    parts = split_union(text)
    has_only_lemmas = all(resolve_lemma(index, part[0].strip()) is not None for part in parts)
    if not has_only_lemmas and CQL_PATTERN.search(text):
        return _check_headword_length(_compile_cql_query(corpus, language, text))
    if not has_only_lemmas:
        check_syntax(text)
    alternatives: list[QueryAlternative] = []
    is_pattern = False
    for start, end in [part.span() for part in parts] or [(0, len(text))]:
        if not (part_alternatives := compile_part(index, text, start, end)):
            raise NoUsesError(corpus, language, " ".join(text[start:end].split()))
        alternatives += part_alternatives
        is_pattern |= not has_only_lemmas and bool(re.search(r"[*|]", text[start:end]))
    query = Query(text, language, tuple(dict.fromkeys(alternatives)), "pattern" if is_pattern else "words")
    return _check_headword_length(query) if is_pattern else query


def _compile_cql_query(corpus: StoredCorpus, language: str, text: str) -> Query:
    # Imported here to keep start-up fast.
    from sensift.search.cql import compile_cql

    alternatives = compile_cql(corpus, language, text)
    if not (matchable := [option for option in alternatives if all(slot.types for slot in option.slots)]):
        raise NoUsesError(corpus, language, text)
    return Query(text, language, tuple(matchable), "cql")


def _check_headword_length(query: Query) -> Query:
    """Return `query`, unless its standard spacing is too long to be parsed when the entry is reopened."""
    if len(query.headword) > MAX_QUERY_LENGTH:
        reason = f"With standard spacing, the query is longer than {MAX_QUERY_LENGTH} characters."
        raise QueryError(query.text, len(query.text) - 1, reason)
    return query


def format_headword_query(corpus: StoredCorpus, language: str, headword: str) -> str:
    """Return a query that resolves to exactly `headword`, with the prefix `=` where needed."""
    if language not in corpus.sources or CQL_PATTERN.search(headword):
        return headword
    index = get_vocabulary_index(corpus, language)

    def disambiguate_part(part: str) -> str:
        resolved = resolve_lemma(index, part)
        ambiguous = resolved is not None and index.vocabulary.lemmas[resolved] != part
        return f"={part}" if ambiguous and resolve_lemma(index, f"={part}") is not None else part

    return "|".join(disambiguate_part(part[0]) for part in split_union(headword)) or headword


def restrict_query(corpus: StoredCorpus, query: Query, forms: Mapping[str, bool], tag: str | None) -> Query:
    """Return `query` with `forms` added (True) or dropped (False), restricted to the part of speech `tag`.

    In a phrase or a union, added forms and `tag` apply to the first word.
    """
    if not forms and not tag:
        return query
    index = get_vocabulary_index(corpus, query.language)
    overrides = {
        word: is_included for form, is_included in forms.items() for word in index.find_form_types(form)
    }
    tags = index.vocabulary.tags

    def restrict_slot(slot: QuerySlot, is_head: bool, accepts_added: bool) -> QuerySlot:
        added = [word for word, is_included in overrides.items() if is_included and accepts_added]
        types = {word for word in (*slot.types, *added) if overrides.get(word, True)}
        return slot._replace(
            types=tuple(
                sorted(
                    word_type
                    for word_type in types
                    if not (tag and is_head) or tags[word_type].lower() == str(tag).lower()
                )
            )
        )

    alternatives = (
        QueryAlternative(
            lemma,
            tuple(
                restrict_slot(slot, position == 0, position == alternative_index == 0)
                for position, slot in enumerate(slots)
            ),
        )
        for alternative_index, (lemma, slots) in enumerate(query.alternatives)
    )
    return replace(query, alternatives=tuple(alternatives))
