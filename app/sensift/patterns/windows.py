"""The clause around each use of a word, as the pattern methods read it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.word_roles import SyntacticRole

REACH_TOKENS = 6  # on either side of the headword
# Of each column of a window, from the headword.
OFFSETS = np.delete(np.arange(-REACH_TOKENS, REACH_TOKENS + 1), REACH_TOKENS)
MIN_NOUN_DETERMINER_SHARE = 0.07


@dataclass(frozen=True)
class ClauseWindows:
    resources: LanguageResources
    context: (
        np.ndarray
    )  # (uses, 2 * width) word types in text order, width >= REACH_TOKENS; -1 beyond the row
    head_types: np.ndarray  # (uses,) the word type of each use's first token

    def __len__(self) -> int:
        return len(self.head_types)

    @cached_property
    def types(self) -> np.ndarray:
        """(uses, len(OFFSETS)) word types; -1 from the nearest punctuation outwards."""
        middle = self.context.shape[1] // 2
        types = self.context[:, middle - REACH_TOKENS : middle + REACH_TOKENS].copy()
        for outwards in types[:, REACH_TOKENS - 1 :: -1], types[:, REACH_TOKENS:]:
            is_boundary = self.resources.role_of_type[outwards] == SyntacticRole.BOUNDARY
            outwards[np.logical_or.accumulate(is_boundary, axis=1)] = -1
        resources = self.resources
        if self.is_nominal and resources.function_words and resources.genitive_type >= 0:
            next_forms = resources.form_of_type[types[:, REACH_TOKENS]]
            is_genitive = resources.match_forms(next_forms, resources.function_words.genitive_articles)
            types[is_genitive, REACH_TOKENS] = resources.genitive_type
        return types

    @cached_property
    def lemmas(self) -> np.ndarray:
        return np.asarray(self.resources.lemma_of_type[self.types])

    @cached_property
    def roles(self) -> np.ndarray:
        return np.asarray(self.resources.role_of_type[self.types])

    @cached_property
    def is_collocate(self) -> np.ndarray:
        """(uses, len(OFFSETS)): true for the content words, except further uses of the headword."""
        head_lemmas = np.unique(self.resources.lemma_of_type[self.head_types])
        return np.asarray(self.resources.is_content_type[self.types] & ~np.isin(self.lemmas, head_lemmas))

    @cached_property
    def is_nominal(self) -> bool:
        """Whether the headword follows a variety of determiners. A verb follows one, as in *l'emporter*."""
        previous = self.context[:, self.context.shape[1] // 2 - 1]
        determiners = previous[self.resources.role_of_type[previous] == SyntacticRole.DETERMINER]
        counts = np.unique(self.resources.form_of_type[determiners], return_counts=True)[1]
        commonest_count = int(counts.max(initial=0))
        others = counts.sum() - commonest_count
        return bool(others >= MIN_NOUN_DETERMINER_SHARE * max(len(self) - commonest_count, 1))

    @cached_property
    def is_reflexive(self) -> np.ndarray:
        """(uses,): whether a reflexive pronoun stands near the headword."""
        words = self.resources.function_words
        if words is None:
            return np.zeros(len(self), bool)
        forms = self.resources.form_of_type[self.types]
        in_reach = (-words.reflexive_reach[0] <= OFFSETS) & (words.reflexive_reach[1] >= OFFSETS)
        is_reflexive = self.resources.match_forms(forms[:, in_reach], words.reflexives).any(axis=1)
        for pronoun, subject in words.reflexive_subjects:
            has_pronoun = self.resources.match_forms(forms[:, in_reach], pronoun).any(axis=1)
            subject_counts = self.resources.match_forms(forms, subject).sum(axis=1)
            is_reflexive |= has_pronoun & (subject_counts > (pronoun == subject))
        return np.asarray(is_reflexive)
