"""Reading a pattern's label as a query on the contexts of a word's uses, such as `payer … impôts`."""

import re
from typing import NamedTuple

import numpy as np

from sensift.patterns.citation_forms import GAP_MARKER
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.word_roles import SyntacticRole
from sensift.search.query import GAP_PATTERN
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.words.analysis import WordAnalysis
from sensift.words.language_resources import get_language_resources

MAX_LABEL_LENGTH = 500  # characters
HEADWORD_MARKER = "~"
BRACKET_PATTERN = re.compile(r"(\[[^][]*\])")
# The most tokens from one word of a label to the next, without and with a gap marker between them.
MAX_CONTENT_WORD_DISTANCE = 3
MAX_GAP_DISTANCE = 6


class LabelTerm(NamedTuple):
    text: str
    types: list[int]  # the word types that it matches


def get_cited_headword(word: WordAnalysis) -> str:
    """Return the headword as labels cite it. A CQL query is too long, so it is cited as a tilde."""
    return HEADWORD_MARKER if word.plan.query.syntax == "cql" else GAP_PATTERN.sub(GAP_MARKER, word.headword)


def match_label(word: WordAnalysis, label: str) -> np.ndarray:
    """Return the ascending uses whose clause has the words of `label`, in order and in any inflection.

    Determiners may differ. Brackets hold a part of speech or comma-separated alternatives. The result is
    empty unless `label` has the headword and another word.
    """
    no_uses = np.empty(0, int)
    if len(label) > MAX_LABEL_LENGTH or not label.isprintable():
        return no_uses
    left, marker, right = re.sub(
        rf"(?<!\w){re.escape(get_cited_headword(word))}(?!\w)", HEADWORD_MARKER, label, count=1
    ).partition(HEADWORD_MARKER)
    before = _parse_terms(word, left)
    after = _parse_terms(word, right)
    if not marker:
        own_types = set(np.unique(word.matches.types).tolist())
        positions = [index for index, term in enumerate(before) if own_types.intersection(term.types)]
        if not positions:
            return no_uses
        after = before[positions[0] + 1 :]
        before = before[: positions[0]]
    if all(term.text == GAP_MARKER for term in before + after):
        return no_uses
    resources = get_language_resources(word.corpus, word.language)
    return np.flatnonzero(
        _match_terms(before[::-1], word.matches.before, resources, is_after=False)
        & _match_terms(after, word.matches.after, resources, is_after=True)
    )


def _parse_terms(word: WordAnalysis, text: str) -> list[LabelTerm]:
    # Imported here to keep start-up fast.
    from sensift.corpus.tokens import split_words

    index = get_vocabulary_index(word.corpus, word.language)
    vocabulary = index.vocabulary

    def find_types(spelling: str) -> list[int]:
        lemmas = {
            *index.find_lemmas(spelling),
            *vocabulary.lemma_of[index.find_form_types(spelling)].tolist(),
        }
        return [word_type for lemma in lemmas for word_type in index.get_word_types(lemma)]

    terms = []
    for part in BRACKET_PATTERN.split(text):
        if BRACKET_PATTERN.fullmatch(part):
            names = part[1:-1].removesuffix(GAP_MARKER).split(", ")
            types = [word_type for word_type, tag in enumerate(vocabulary.tags) if tag and tag == names[0]]
            terms.append(LabelTerm(part, types or [item for name in names for item in find_types(name)]))
            continue
        for chunk in part.split():
            is_one_term = chunk == GAP_MARKER or find_types(chunk)
            spellings = [chunk] if is_one_term else split_words(chunk, word.language)
            terms += [LabelTerm(spelling, find_types(spelling)) for spelling in spellings]
    return terms


def _match_terms(
    terms: list[LabelTerm], context: np.ndarray, resources: LanguageResources, is_after: bool
) -> np.ndarray:
    """Return a mask of the rows of `context` that have `terms`. Both run outwards from the headword."""
    in_clause = np.logical_and.accumulate(resources.role_of_type[context] != SyntacticRole.BOUNDARY, axis=1)
    # The columns where the terms so far can end. Column 0 is the headword.
    ends = np.zeros((len(context), context.shape[1] + 1), bool)
    ends[:, 0] = True
    has_gap = False
    for term in terms:
        if term.text == GAP_MARKER:
            has_gap = True
            continue
        counts = resources.vocabulary.counts[term.types]
        role = resources.role_of_type[term.types[counts.argmax()]] if term.types else SyntacticRole.CONTENT
        if role == SyntacticRole.DETERMINER and len(terms) > 1:
            continue
        if role == SyntacticRole.PREPOSITION:
            distances = range(2, MAX_GAP_DISTANCE + 1) if has_gap else range(1, 2 if is_after else 3)
        elif role == SyntacticRole.GRAMMATICAL and not has_gap:
            distances = range(1, 3)
        else:
            distances = range(1, (MAX_GAP_DISTANCE if has_gap else MAX_CONTENT_WORD_DISTANCE) + 1)
        next_ends = np.zeros_like(ends)
        for distance in distances:
            next_ends[:, distance:] |= ends[:, :-distance]
        next_ends[:, 1:] &= in_clause & np.isin(context, term.types)
        ends = next_ends
        has_gap = False
    return np.asarray(ends.any(axis=1))
