"""How well the words around each use match a sense's citation form, examples and definition."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensift.core.sparse_vectors import normalize_rows
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.windows import ClauseWindows
from sensift.patterns.word_roles import SyntacticRole
from sensift.search.vocabulary_index import VocabularyIndex, get_vocabulary_index
from sensift.senses.term_weights import compute_idf
from sensift.words.analysis import WordAnalysis
from sensift.words.coverage.descriptions import MAX_EXAMPLES, ParsedWord, SenseDescription, parse_words
from sensift.words.language_resources import get_language_resources

MAX_CITATION_GAP = 3  # the maximum number of words between two content words of a citation form
COLLOCATE_DECAY = 0.6  # of a collocate's weight, for each content word between it and the headword
CONTEXT_WORDS = 8  # on either side

type Sides = tuple[list[ParsedWord], list[ParsedWord]]  # before and after the headword, nearest first


@dataclass
class SourceMatcher:
    word: WordAnalysis
    uses: np.ndarray

    def match_sense(self, sense: SenseDescription) -> dict[str, np.ndarray]:
        """Return features of shape (uses,). A feature that `sense` has no text for is omitted."""
        features: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(self.uses), np.float32))

        def keep_maxima(values: dict[str, np.ndarray]) -> None:
            for name, value in values.items():
                features[name] = np.maximum(features[name], value)

        for form in re.split("[,;]", sense.citation_form):
            if (sides := self._split_at_headword(form)) and any(sides):
                keep_maxima(self._match_citation_form(sides))
        for example in sense.examples[:MAX_EXAMPLES]:
            if sides := self._split_at_headword(example):
                keep_maxima(self._match_example(sides))
        if lemmas := self.list_content_lemmas(parse_words(self._index, sense.definition)):
            exact, similar = self._match_collocates(lemmas, np.ones(len(lemmas)))
            keep_maxima({"definition_collocate": exact, "definition_similar_collocate": similar})
        return dict(features)

    def list_content_lemmas(self, words: list[ParsedWord]) -> list[int]:
        """Return the main reading of each content word of `words`, except the headword."""
        lemmas = [word.lemmas[0] for word in words if word.lemmas and self._is_content(word)]
        return [lemma for lemma in lemmas if lemma not in self.head_lemmas]

    def list_definition_lemmas(self, sense: SenseDescription) -> list[int]:
        return self.list_content_lemmas(parse_words(self._index, sense.definition))

    @cached_property
    def resources(self) -> LanguageResources:
        return get_language_resources(self.word.corpus, self.word.language)

    @cached_property
    def head_lemmas(self) -> set[int]:
        return set(self.resources.lemma_of_type[np.unique(self.word.matches.types)].tolist())

    @cached_property
    def _index(self) -> VocabularyIndex:
        return get_vocabulary_index(self.word.corpus, self.word.language)

    @cached_property
    def _context_types(self) -> list[np.ndarray]:
        """The word types before and after each use, nearest first, without punctuation; then -1."""
        sides = []
        for types in self.word.matches.before[self.uses], self.word.matches.after[self.uses]:
            is_word = self.resources.role_of_type[types] != SyntacticRole.BOUNDARY
            order = np.argsort(~is_word, axis=1, kind="stable")[:, :CONTEXT_WORDS]
            sides.append(np.take_along_axis(np.where(is_word, types, -1), order, axis=1))
        return sides

    @cached_property
    def _context(self) -> list[np.ndarray]:
        return [self.resources.lemma_of_type[types] for types in self._context_types]

    @cached_property
    def _head_types(self) -> np.ndarray:
        matches = self.word.matches
        return np.asarray(matches.types[matches.tokens.offsets[self.uses]])

    @cached_property
    def _is_reflexive(self) -> np.ndarray:
        padding = (0, 0), (0, CONTEXT_WORDS)
        before, after = (
            np.pad(types[self.uses], padding, constant_values=-1)
            for types in (self.word.matches.before, self.word.matches.after)
        )
        return ClauseWindows(
            self.resources, np.hstack([before[:, ::-1], after]), self._head_types
        ).is_reflexive

    @cached_property
    def _collocates(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The distinct context lemmas; and per use and column, an index into them and a weight."""
        weights = []
        for types in self._context_types:
            is_content = self.resources.is_content_type[types]
            weights.append(is_content * COLLOCATE_DECAY ** (np.cumsum(is_content, axis=1) - 1.0))
        lemmas, indices = np.unique(np.hstack(self._context), return_inverse=True)
        return lemmas, indices, np.hstack(weights)

    @cached_property
    def _collocate_embeddings(self) -> np.ndarray:
        return np.asarray(normalize_rows(self.resources.centred_embeddings[self._collocates[0]]))

    def _split_at_headword(self, text: str) -> Sides | None:
        words = parse_words(self._index, text)
        positions = [index for index, word in enumerate(words) if self.head_lemmas.intersection(word.lemmas)]
        if not positions:
            return None
        last = positions[-1] if self.word.plan.query.is_phrase else positions[0]
        return words[: positions[0]][::-1], words[last + 1 :]

    def _is_content(self, word: ParsedWord) -> bool:
        # In a small corpus counts do not tell function words apart, but they are short.
        roles = self.resources.profile.role[list(word.lemmas[:1])]
        is_lexical = np.isin(roles, (SyntacticRole.CONTENT, SyntacticRole.COMPOUND)).all()
        return bool(is_lexical) and len(word.form.encode()) > 2 and not self._is_reflexive_pronoun(word)

    def _is_reflexive_pronoun(self, word: ParsedWord) -> bool:
        function_words = self.resources.function_words
        return bool(function_words and word.form.replace("’", "'") in function_words.reflexives.split())

    def _match_sequence(self, sides: Sides, max_gap: int) -> np.ndarray:
        """Return a mask of the uses that have `sides` in order, with at most `max_gap` words in each gap."""
        mask = np.ones(len(self.uses), bool)
        for context, words in zip(self._context, sides, strict=True):
            reached = np.full(len(mask), -1)
            for word in words:
                steps = np.arange(context.shape[1]) - reached[:, None]
                is_match = np.isin(context, word.lemmas) & (steps > 0) & (steps <= max_gap + 1)
                mask &= is_match.any(axis=1)
                reached = is_match.argmax(axis=1)
        return mask

    def _match_citation_form(self, sides: Sides) -> dict[str, np.ndarray]:
        words = sides[0] + sides[1]
        is_reflexive = any(map(self._is_reflexive_pronoun, words))
        before, after = ([word for word in side if not self._is_reflexive_pronoun(word)] for side in sides)
        has_voice = self._is_reflexive | (not is_reflexive)
        is_exact = self._match_sequence((before, after), 0) & has_voice
        content = list(filter(self._is_content, words))
        if not content:
            return {
                "grammatical_form": is_exact,
                "grammatical_form_gap": self._match_sequence((before, after), 2) & has_voice,
                "grammatical_form_length": is_exact * (len(words) - 1.0),
            }
        content_sides = list(filter(self._is_content, before)), list(filter(self._is_content, after))
        context = np.hstack(self._context)
        is_present = [np.isin(context, word.lemmas).any(axis=1) for word in content]
        return {
            "lexical_form": self._match_sequence(content_sides, MAX_CITATION_GAP) & has_voice,
            "lexical_form_exact": is_exact,
            "lexical_form_unordered": np.mean(is_present, axis=0) ** 2,
        }

    def _match_example(self, sides: Sides) -> dict[str, np.ndarray]:
        side_lemmas = [self.list_content_lemmas(side) for side in sides]
        weights = np.concatenate([COLLOCATE_DECAY ** np.arange(len(lemmas)) for lemmas in side_lemmas])
        exact, similar = self._match_collocates(side_lemmas[0] + side_lemmas[1], weights)
        is_reflexive = any(map(self._is_reflexive_pronoun, sides[0][:3] + sides[1][:1]))
        features = {
            "example_collocate": exact,
            "example_similar_collocate": similar,
            "both_reflexive": self._is_reflexive & is_reflexive,
            "same_voice": self._is_reflexive == is_reflexive,
        }
        for name, words, context in zip(("previous", "next"), sides, self._context, strict=True):
            if words and words[0].lemmas:
                role = self.resources.profile.role[words[0].lemmas[0]]
                is_same = np.isin(context[:, 0], words[0].lemmas)
                is_preposition = role == SyntacticRole.PREPOSITION
                features[f"{name}_word"] = is_same
                features[f"{name}_role"] = np.append(self.resources.profile.role, -1)[context[:, 0]] == role
                features[f"{name}_preposition"] = is_same & is_preposition
                features[f"{name}_preposition_missing"] = ~is_same & is_preposition
        return features

    def _match_collocates(self, lemmas: list[int], weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each use's best match of a collocate with `lemmas`: by identity, and by embedding."""
        collocates, indices, collocate_weights = self._collocates
        vocabulary = self.resources.vocabulary
        idf = compute_idf(vocabulary.lemma_counts[lemmas], vocabulary.counts.sum())
        weights = weights * idf / compute_idf(np.ones(1), vocabulary.counts.sum())
        cosines = self._collocate_embeddings @ normalize_rows(self.resources.centred_embeddings[lemmas]).T
        exact, similar = (
            ((scores * weights).max(axis=1, initial=0)[indices] * collocate_weights).max(axis=1)
            for scores in (collocates[:, None] == np.array(lemmas, int), cosines)
        )
        return exact, similar
