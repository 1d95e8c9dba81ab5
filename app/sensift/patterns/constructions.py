"""The grammatical patterns of a word: *se payer*, *faire payer*, *payer pour* and *payer … sur*."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from sensift.patterns.citation_forms import GAP_MARKER, add_reflexive_pronoun, is_base_form, join_words
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.windows import REACH_TOKENS, ClauseWindows
from sensift.patterns.word_roles import SyntacticRole

MIN_USES = 2
MAX_LINKING_TOKENS = 4  # the length of the longest compound preposition, as *à le profit de*


class Construction(NamedTuple):
    label: str
    kind: Literal["construction", "preposition"]
    uses: np.ndarray  # ascending
    chance_rate: float  # the probability that any word has this neighbour
    is_reflexive: bool = False


def find_constructions(windows: ClauseWindows, headword: str) -> Iterator[Construction]:
    """Yield each recurring reflexive, function word and preposition. The labels cite `headword`."""
    resources = windows.resources
    before = windows.types[:, REACH_TOKENS - 1 :: -1]
    after = windows.types[:, REACH_TOKENS:]
    if not windows.is_nominal:
        reflexive_uses = np.flatnonzero(windows.is_reflexive)
        if len(reflexive_uses) >= MIN_USES:
            label = add_reflexive_pronoun(headword, resources)
            yield Construction(
                label, "construction", reflexive_uses, _compute_reflexive_rate(resources), is_reflexive=True
            )
        has_base_form = is_base_form(windows.head_types, windows)
        for outwards, step in (before, -1), (after, 1):
            for lemma, uses in _group_uses(_find_function_words(outwards, resources)):
                # A word that seldom stands directly before the base form is a subject or a modifier.
                precedes_base_form = has_base_form[uses] & (resources.lemma_of_type[before[uses, 0]] == lemma)
                if step == 1 or precedes_base_form.mean() >= 0.5:
                    label = join_words([headword, resources.vocabulary.lemmas[lemma]][::step])
                    yield Construction(label, "construction", uses, resources.lemma_shares[lemma])
    yield from _find_complements(windows, headword)


def _compute_reflexive_rate(resources: LanguageResources) -> float:
    """Return the share of the corpus's tokens that are reflexive pronouns."""
    forms = resources.function_words.reflexives if resources.function_words else ""
    counts = resources.vocabulary.counts
    return float(counts[resources.match_forms(resources.form_of_type[:-1], forms)].sum() / counts.sum())


def _group_uses(keys: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each non-negative value of `keys` (uses,) that occurs at least `MIN_USES` times, and its uses."""
    order = np.argsort(keys, kind="stable")
    values, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    for index in np.flatnonzero((values >= 0) & (counts >= MIN_USES)):
        yield int(values[index]), order[starts[index] : starts[index] + counts[index]]


def _find_function_words(outwards: np.ndarray, resources: LanguageResources) -> np.ndarray:
    """Return per use the lemma of the adjacent function word, or -1. One excluded word is skipped."""
    types = np.where(resources.is_excluded_type[outwards[:, 0]], outwards[:, 1], outwards[:, 0])
    is_valid = (resources.role_of_type[types] == SyntacticRole.GRAMMATICAL) & ~resources.is_excluded_type[
        types
    ]
    return np.where(is_valid, resources.lemma_of_type[types], -1)


def _find_complements(windows: ClauseWindows, headword: str) -> Iterator[Construction]:
    """Yield the prepositions directly after the headword and, unless it is nominal, after a noun phrase."""
    resources = windows.resources
    types = windows.types[:, REACH_TOKENS:]
    roles = resources.role_of_type[types]
    is_excluded = resources.is_excluded_type[types]
    # A negation or a pronoun may follow the headword, and does not count as a gap.
    is_gapped = np.arange(REACH_TOKENS) > is_excluded[:, :1]
    is_genitive = resources.lemma_of_type[types] == resources.profile.genitive
    is_preposition = (roles == SyntacticRole.PREPOSITION) & ~is_excluded
    is_preposition &= ~(is_genitive & (is_gapped | windows.is_nominal))
    ends_search = is_preposition | (is_gapped & (is_excluded | (roles == SyntacticRole.GRAMMATICAL)))
    columns = ends_search.argmax(axis=1)
    all_uses = np.arange(len(windows))
    has_gap = is_gapped[all_uses, columns]
    has_complement = is_preposition[all_uses, columns] & ~(has_gap & windows.is_nominal)

    following = np.pad(windows.context, ((0, 0), (0, MAX_LINKING_TOKENS)), constant_values=-1)
    starts = windows.context.shape[1] // 2 + columns
    phrases = following[all_uses[:, None], starts[:, None] + np.arange(MAX_LINKING_TOKENS)]
    lengths = _measure_prepositions(resources.role_of_type[phrases])
    prepositions = resources.lemma_of_type[phrases[:, 0]].astype(np.int64)
    nouns = np.where(lengths > 1, resources.lemma_of_type[phrases[all_uses, lengths - 2]] + 1, 0)
    keys = (prepositions << 31 | nouns) << 1 | has_gap
    for _, uses in _group_uses(np.where(has_complement, keys, -1)):
        spellings = Counter(tuple(phrases[use, : lengths[use]]) for use in uses[:100])
        *leading_types, last_type = spellings.most_common(1)[0][0]
        words = [
            headword,
            GAP_MARKER if has_gap[uses[0]] else "",
            *(resources.vocabulary.forms[word_type].lower() for word_type in leading_types),
            resources.vocabulary.lemmas[resources.lemma_of_type[last_type]],
        ]
        chance_rate = resources.lemma_shares[prepositions[uses[0]]]
        yield Construction(join_words(words), "preposition", uses, chance_rate)


def _measure_prepositions(roles: np.ndarray) -> np.ndarray:
    """Return per row of `roles` 3 for *en faveur de*, 4 for *in the light of*, and otherwise 1."""
    is_noun = roles == SyntacticRole.COMPOUND
    is_preposition = roles == SyntacticRole.PREPOSITION
    has_article = roles[:, 1] == SyntacticRole.DETERMINER
    conditions = [is_noun[:, 1] & is_preposition[:, 2], has_article & is_noun[:, 2] & is_preposition[:, 3]]
    return np.select(conditions, [3, 4], 1)
