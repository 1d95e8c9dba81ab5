"""The citation form of a target phrase, from the sentences that have it: *sound the alarm*."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensift.corpus.languages import get_base_language
from sensift.patterns.citation_forms import BASE_FORM_PREFERENCE, MIN_FROZEN_SHARE, REDUNDANT_SPACE
from sensift.patterns.citation_rules import INFINITIVE_MARKERS, VERB_FINAL_LANGUAGES, cite_possessive
from sensift.patterns.target_sentences import WordTables
from sensift.patterns.word_roles import SyntacticRole

MAX_GAP_TOKENS = 3  # between two words of a phrase; the words in a longer gap are not cited
MAX_GROWTH_TOKENS = 3  # at each end
MIN_GROWTH_SHARE = 0.6  # of the examples that have a word at one end, for it to be cited
MIN_FROZEN_EXAMPLES = 4
# Before *h*, *u*, *eu* and *one*, the spelling does not decide between *a* and *an*.
ENGLISH_ARTICLE = re.compile(r"(?<!\S)an? (?![hu]|eu|one)(?=(?P<vowel>[aeio])|[a-z])")


class PhraseExample(NamedTuple):
    types: list[int]  # the word types of a target sentence
    positions: list[int]  # of the phrase's words, ascending
    is_free: np.ndarray  # per token: false if it translates a source word outside the expression


def format_phrase(examples: Sequence[PhraseExample], tables: WordTables, is_expression: bool) -> str:
    """Return the citation form of the phrase in `examples`, with the words that recur in and around it."""
    examples = _select_usual_order([_fill_gaps(example, tables) for example in examples], tables)
    is_phrase = is_expression or len(examples[0].positions) > 1
    for direction in (-1, 1) if is_phrase else (1,):
        examples = _grow_phrase(examples, direction, tables)
    columns = zip(
        *([example.types[index] for index in example.positions] for example in examples), strict=True
    )
    word_types = list(columns)
    is_verb_final = get_base_language(tables.language) in VERB_FINAL_LANGUAGES
    roles = tables.profile.role[tables.vocabulary.lemma_of[[types[0] for types in word_types]]]
    # A few examples may share a verb's form by chance. *driving force* has no article or preposition.
    min_examples = 2 if (roles == SyntacticRole.CONTENT).all() else MIN_FROZEN_EXAMPLES
    words = []
    for index, types in enumerate(word_types):
        is_verb_slot = index == (len(word_types) - 1 if is_verb_final else 0)
        may_be_frozen = is_phrase and len(word_types) > 1 and (not is_verb_slot or len(types) >= min_examples)
        words.append(_cite_word(types, tables, may_be_frozen))
    if roles[-1] == SyntacticRole.PREPOSITION:  # without the article of a contraction: *da*, not *dalla*
        words[-1] = _cite_word(word_types[-1], tables, False)
    text = REDUNDANT_SPACE.sub("", " ".join(filter(None, words)))
    if get_base_language(tables.language) == "en":  # the article may have agreed with an omitted modifier
        text = ENGLISH_ARTICLE.sub(lambda match: "an " if match["vowel"] is not None else "a ", text)
    return text


def _get_lemma(example: PhraseExample, position: int, tables: WordTables) -> int:
    return int(tables.vocabulary.lemma_of[example.types[position]])


def _fill_gaps(example: PhraseExample, tables: WordTables) -> PhraseExample:
    """Add the articles and prepositions in the phrase's short gaps. Modifiers and auxiliaries are omitted."""
    is_verb_final = get_base_language(tables.language) in VERB_FINAL_LANGUAGES
    positions = example.positions[:1]
    for position in example.positions[1:]:
        gap = range(positions[-1] + 1, position)
        if len(gap) <= MAX_GAP_TOKENS:
            roles = SyntacticRole.DETERMINER, SyntacticRole.PREPOSITION
            positions += [
                index
                for index in gap
                if tables.profile.role[lemma := _get_lemma(example, index, tables)] in roles
                and tables.vocabulary.lemma_is_word[lemma]
                and not tables.is_auxiliary[lemma]
                and not (is_verb_final and _is_infinitive_marker(lemma, tables))
            ]
        positions.append(position)
    return example._replace(positions=positions)


def _select_usual_order(examples: list[PhraseExample], tables: WordTables) -> list[PhraseExample]:
    """Return the examples with the most frequent lemma sequence. Contiguous, uninflected ones weigh more."""
    vocabulary = tables.vocabulary
    verb_index = -1 if get_base_language(tables.language) in VERB_FINAL_LANGUAGES else 0
    groups: dict[tuple[int, ...], list[PhraseExample]] = {}
    weights: Counter[tuple[int, ...]] = Counter()
    for example in examples:
        lemmas = tuple(_get_lemma(example, position, tables) for position in example.positions)
        groups.setdefault(lemmas, []).append(example)
        form = vocabulary.forms[example.types[example.positions[verb_index]]]
        is_base_form = form == vocabulary.lemmas[lemmas[verb_index]]
        is_contiguous = example.positions[-1] - example.positions[0] < len(lemmas)
        weights[lemmas] += BASE_FORM_PREFERENCE**is_contiguous * (1 + is_base_form)
    return groups[weights.most_common(1)[0][0]]


def _grow_phrase(examples: list[PhraseExample], direction: int, tables: WordTables) -> list[PhraseExample]:
    """Add the words that most examples have after the phrase (`direction` 1) or before it (-1)."""
    accepted = examples
    for _ in range(MAX_GROWTH_TOKENS):
        groups: dict[int, list[PhraseExample]] = {}
        for example in examples:
            position = example.positions[-1 if direction > 0 else 0] + direction
            if 0 <= position < len(example.types):
                lemma = _get_lemma(example, position, tables)
                if example.is_free[position] or not tables.is_lexical[lemma]:
                    grown = example._replace(positions=sorted([*example.positions, position]))
                    groups.setdefault(lemma, []).append(grown)
        lemma, examples = max(groups.items(), key=lambda item: len(item[1]), default=(-1, []))
        if len(examples) < max(2, MIN_GROWTH_SHARE * len(accepted)):
            break
        role = tables.profile.role[lemma]
        if not tables.vocabulary.lemma_is_word[lemma] or tables.is_auxiliary[lemma]:
            break
        if _is_plain_syntax(examples[0], direction, tables):
            break
        if role != SyntacticRole.DETERMINER:  # an article at either end belongs to another word
            accepted = examples
        if role == SyntacticRole.PREPOSITION:
            break
    return accepted


def _is_plain_syntax(example: PhraseExample, direction: int, tables: WordTables) -> bool:
    """Return whether the word at one end is a conjunction, a noun's genitive or an infinitive marker."""
    lemma, inner_lemma, *others = (
        _get_lemma(example, index, tables) for index in example.positions[::-direction]
    )
    roles = tables.profile.role
    if roles[lemma] == SyntacticRole.GRAMMATICAL:
        return not tables.is_lexical[lemma]
    if direction > 0:
        return lemma == tables.profile.genitive and not others
    return _is_infinitive_marker(lemma, tables) and bool(roles[inner_lemma] != SyntacticRole.DETERMINER)


def _is_infinitive_marker(lemma: int, tables: WordTables) -> bool:
    return tables.vocabulary.lemmas[lemma] == INFINITIVE_MARKERS.get(get_base_language(tables.language))


def _cite_word(types: Sequence[int], tables: WordTables, may_be_frozen: bool) -> str:
    """Return the lemma of `types`, or their form if it hardly varies: *at all costs*."""
    vocabulary = tables.vocabulary
    lemma_id = vocabulary.lemma_of[types[0]]
    lemma: str = vocabulary.lemmas[lemma_id]
    forms = Counter(vocabulary.forms[word_type] for word_type in types)
    form, count = forms.most_common(1)[0]
    form = form.lower() if lemma.islower() else form
    if not may_be_frozen:
        return lemma
    is_frozen = count >= MIN_FROZEN_SHARE * len(types) or not tables.is_lexical[lemma_id]
    return cite_possessive(form if is_frozen else lemma, (), tables.language)
