"""Compiling the query syntax that needs no CQL: words, phrases, gaps, wildcards and options in one slot."""

import re
from itertools import product

from sensift.search.slots import (
    MAX_GAP,
    QueryAlternative,
    QueryError,
    QuerySlot,
    check_alternative_count,
    check_frequency,
)
from sensift.search.spelling_patterns import find_wildcard_types
from sensift.search.vocabulary_index import VocabularyIndex, fold_case

GAP_PATTERN = re.compile(r"(?:\.\.\.|…)(\d{0,4})")
DEFAULT_GAP = 4  # words
# A capitalised query resolves to the lowercase lemma if the capitalised one has under this share of its uses.
MIN_CAPITALISED_SHARE = 0.1

GROUP = r"\([^()|]*\|[^()]*\)"  # parentheses without a bar are punctuation to search for
UNION_PART = re.compile(rf"(?:{GROUP}|[^|])+")
PHRASE_ELEMENT = re.compile(
    rf"{GAP_PATTERN.pattern}|(?P<group>{GROUP})|(?:(?!{GAP_PATTERN.pattern}|{GROUP})\S)+"
)
SYNTAX_ERRORS = {
    re.compile(rf"(?!{GROUP})\((?=[^)]*\w[^)]*\|)"): "Close this parenthesis before opening another: (a|b).",
    re.compile(
        rf"(?<=[\w-]){GROUP}|{GROUP}(?=[\w*?+{{])"
    ): "Options in parentheses are whole words: a (b|c).",
    re.compile(r"(?<=\w)\.[*+]|(?<!\.)\.[*+](?=\w)|(?<=\w)\[\w+\]|\\\w|\{\d*,?\d+\}|\[\]"): (
        'Outside CQL the only wildcard is *. Write a regular expression as [word="…"].'
    ),
}

SlotSequences = list[tuple[QuerySlot, ...]]  # a union


def split_union(text: str) -> list[re.Match[str]]:
    """Return the parts of `text` between the bars that are outside parentheses."""
    return [part for part in UNION_PART.finditer(text) if part[0].strip()]


def check_syntax(text: str) -> None:
    """Raise `QueryError` if `text` has an unbalanced group or regular expression syntax."""
    for pattern, reason in SYNTAX_ERRORS.items():
        if match := pattern.search(text):
            raise QueryError(text, match.start(), reason)


def compile_part(index: VocabularyIndex, query: str, start: int, end: int) -> list[QueryAlternative]:
    """Compile `query[start:end]`, one part of a union. The result is empty if a word is not in the corpus."""
    text = " ".join(query[start:end].split())
    lemma = resolve_lemma(index, text)
    is_pattern = "*" in text or re.search(GROUP, text)
    if (
        lemma is None
        and not is_pattern
        and len(_split_words(GAP_PATTERN.sub(" ", text), index.language)) <= 1
    ):
        lemma = next(iter(_look_up_lemmas(index, text)), None)
        if lemma is None:
            return []
    if lemma is not None:
        slot = QuerySlot(tuple(index.get_word_types(lemma)))
        return [QueryAlternative(index.vocabulary.lemmas[lemma], (slot,))]
    sequences = _compile_phrase(index, query, start, end)
    name = " ".join(GAP_PATTERN.sub(r" ...\1 ", fold_case(text)).split())
    if is_pattern:
        name = re.sub(GROUP, lambda group: re.sub(r" ?\| ?", "|", f"({group[0][1:-1].strip()})"), name)
        for slots in sequences:
            check_frequency(index.vocabulary, slots, query, start)
    return [QueryAlternative(name, slots) for slots in sequences]


def resolve_lemma(index: VocabularyIndex, text: str) -> int | None:
    """Return the id of the lemma that the single word `text` means, or None if the corpus lacks the word."""
    vocabulary = index.vocabulary
    if text.startswith("=") and len(text) > 1:
        return next(
            (lemma for lemma in index.find_lemmas(text[1:]) if vocabulary.lemmas[lemma] == text[1:]), None
        )

    def rank_lemma(lemma: int) -> tuple[bool, int]:
        is_rare_capitalisation = (
            text != text.lower()
            and index.counts[lemma] < MIN_CAPITALISED_SHARE * index.counts[spelling_matches].max()
        )
        return vocabulary.lemmas[lemma] == text and not is_rare_capitalisation, int(index.counts[lemma])

    spelling_matches = index.find_lemmas(text)
    readings = index.count_readings(text)
    most_frequent = readings.most_common(1)[0][0] if readings else None
    if not spelling_matches:
        return most_frequent
    lemma = max(spelling_matches, key=rank_lemma)
    # *paie* resolves to *payer* if the noun has no other form, and either the verb is the form's most
    # frequent reading, or it is a less frequent reading that also matches every token of the noun.
    if vocabulary.lemma_counts[lemma] != readings[lemma] or most_frequent is None:
        return lemma
    if most_frequent not in spelling_matches:
        return most_frequent
    word_types = set(index.get_word_types(lemma))
    other_readings = (other for other, _ in readings.most_common() if other not in spelling_matches)
    return next((other for other in other_readings if word_types <= set(index.get_word_types(other))), lemma)


def _look_up_lemmas(index: VocabularyIndex, form: str) -> list[int]:
    # Imported here to keep start-up fast.
    from sensift.corpus.lemmas import lemmas_of

    return [lemma_id for lemma in lemmas_of(form, index.language) for lemma_id in index.find_lemmas(lemma)]


def _split_words(text: str, language: str) -> list[str]:
    # Imported here to keep start-up fast.
    from sensift.corpus.tokens import split_words

    return split_words(text, language)


def _compile_phrase(index: VocabularyIndex, query: str, start: int, end: int) -> SlotSequences:
    sequences: SlotSequences = [()]
    gap = 0
    for element in PHRASE_ELEMENT.finditer(query, start, end):
        if element[1] is not None:
            gap = int(element[1] or DEFAULT_GAP)
            if gap > MAX_GAP:
                raise QueryError(query, element.start(), f"A gap in a query is at most {MAX_GAP} words long.")
            continue
        if element["group"]:
            options = _compile_group(index, query, element.start() + 1, element.end() - 1)
        else:
            options = _compile_chunk(index, element[0])
        options = [slots for slots in options if slots and all(slot.types for slot in slots)]
        sequences = [
            (*before, first._replace(gap=gap), *rest)
            for before, (first, *rest) in product(sequences, options)
        ]
        check_alternative_count(len(sequences), query, element.start())
        gap = 0
    return [slots for slots in sequences if slots]


def _compile_group(index: VocabularyIndex, query: str, start: int, end: int) -> SlotSequences:
    """Compile the options in `query[start:end]`. Those of one word share a slot."""
    options: SlotSequences = []
    for option in query[start:end].split("|"):
        if option.strip()[:1] in ("", "="):
            raise QueryError(query, start, "An option is a word or a phrase, without =, as in (a|b c).")
        options += _compile_phrase(index, query, start, start + len(option))
        start += len(option) + 1
    types = {word_type for slots in options if len(slots) == 1 for word_type in slots[0].types}
    return [(QuerySlot(tuple(sorted(types))),), *(slots for slots in options if len(slots) > 1)]


def _compile_chunk(index: VocabularyIndex, chunk: str) -> SlotSequences:
    """Compile text without spaces, which may be several tokens."""

    def compile_piece(piece: str) -> list[QuerySlot]:
        if "*" in piece:
            return [QuerySlot(find_wildcard_types(index, piece))]
        return [_compile_word(index, word) for word in _split_words(piece, index.language)]

    # The tokeniser splits off an elided word, and splits a compound that its dictionary does not list.
    splits = [[chunk]]
    if "*" in chunk:
        splits += [re.split(r"(?<=['’])", chunk), re.split(r"(-)|(?<=['’])", chunk)]
    distinct_splits = dict.fromkeys(tuple(filter(None, pieces)) for pieces in splits)
    return [tuple(slot for piece in pieces for slot in compile_piece(piece)) for pieces in distinct_splits]


def _compile_word(index: VocabularyIndex, word: str) -> QuerySlot:
    lemmas = index.find_lemmas(word) or list(index.count_readings(word))
    lemmas = lemmas or _look_up_lemmas(index, word)
    if (resolved := resolve_lemma(index, word)) is not None:
        lemmas.append(resolved)
    # An inflected word matches all its lemmas: *fait payer* matches *faire payer*.
    if not index.find_lemmas(word) or len(index.count_readings(word)) > 1:
        lemmas += index.count_readings(word)
    types = {word_type for lemma in set(lemmas) for word_type in index.get_word_types(lemma)}
    return QuerySlot(tuple(sorted(types.union(index.find_form_types(word)))))
