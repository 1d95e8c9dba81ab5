"""What the methods know about a headword language, as lookup tables over its word types and lemmas."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensift.corpus.model import UPOS_TAGS, Vocabulary
from sensift.patterns.function_words import FUNCTION_WORDS, FunctionWords
from sensift.patterns.word_roles import LanguageProfile, SyntacticRole

ROLE_OF_UPOS = {
    "PUNCT": SyntacticRole.BOUNDARY,
    "ADP": SyntacticRole.PREPOSITION,
    **dict.fromkeys(("DET", "NUM"), SyntacticRole.DETERMINER),
    **dict.fromkeys(("AUX", "PRON", "CCONJ", "SCONJ", "PART"), SyntacticRole.GRAMMATICAL),
}


@dataclass(frozen=True)
class LanguageResources:
    """Each table has one more element at its end, so that index -1 (no token) can be looked up."""

    language: str
    vocabulary: Vocabulary
    profile: LanguageProfile
    lemma_embeddings: np.ndarray  # (lemmas, dimensions), from `build_lemma_embeddings`

    @property
    def function_words(self) -> FunctionWords | None:
        return FUNCTION_WORDS.get(self.language.split("-")[0])

    @cached_property
    def lemma_of_type(self) -> np.ndarray:
        return np.append(self.vocabulary.lemma_of, -1).astype(np.int32)

    @cached_property
    def form_ids(self) -> dict[str, int]:
        """Each distinct lower-case form's number."""
        return {
            form: index for index, form in enumerate(dict.fromkeys(map(str.lower, self.vocabulary.forms)))
        }

    @cached_property
    def form_of_type(self) -> np.ndarray:
        return np.array([*(self.form_ids[form.lower()] for form in self.vocabulary.forms), -1], np.int32)

    @cached_property
    def role_of_type(self) -> np.ndarray:
        """The `SyntacticRole`: by the tag for closed classes, and otherwise by the lemma's distribution."""
        roles = np.append(self.profile.role, SyntacticRole.BOUNDARY)[self.lemma_of_type]
        for word_type, tag in enumerate(self.vocabulary.tags):
            if tag in ROLE_OF_UPOS:
                roles[word_type] = ROLE_OF_UPOS[tag]
        return np.asarray(roles.astype(np.int8))

    @cached_property
    def upos_of_type(self) -> np.ndarray:
        """The position of the type's tag in `UPOS_TAGS`, counted from 1; 0 for no tag or another tag set."""
        numbers = {tag: number for number, tag in enumerate(UPOS_TAGS, 1)}
        return np.array([*(numbers.get(tag, 0) for tag in self.vocabulary.tags), 0], np.int8)

    @cached_property
    def genitive_type(self) -> int:
        """The commonest word type of the genitive preposition, or -1 if the language has none."""
        counts = self.vocabulary.counts * (self.vocabulary.lemma_of == self.profile.genitive)
        return int(counts.argmax()) if counts.any() else -1

    @cached_property
    def is_excluded_type(self) -> np.ndarray:
        """True for punctuation and for the words that are never part of an expression."""
        is_boundary = self.role_of_type == SyntacticRole.BOUNDARY
        if self.function_words is None:
            return np.asarray(is_boundary | (self.role_of_type == SyntacticRole.GRAMMATICAL))
        words = set(self.function_words.excluded.split())
        is_listed_lemma = np.array([*(lemma in words for lemma in self.vocabulary.lemmas), True])
        is_listed_form = self.match_forms(self.form_of_type, " ".join(words))
        return np.asarray(is_boundary | is_listed_lemma[self.lemma_of_type] | is_listed_form)

    @cached_property
    def is_content_type(self) -> np.ndarray:
        is_lexical = np.isin(self.role_of_type, (SyntacticRole.CONTENT, SyntacticRole.COMPOUND))
        return np.asarray(is_lexical & ~self.is_excluded_type)

    @cached_property
    def lemma_shares(self) -> np.ndarray:
        """Each lemma's share of the corpus's tokens; 1 for no token."""
        return np.append(np.maximum(self.profile.share, 1e-9), 1)

    @cached_property
    def centred_embeddings(self) -> np.ndarray:
        """float32 `lemma_embeddings`, less the mean of the content words' tokens; zeros for no token."""
        vectors = self.lemma_embeddings.astype(np.float32)
        weights = self.profile.share * (self.profile.role == SyntacticRole.CONTENT)
        vectors -= np.einsum("l,ld", weights, vectors) / max(weights.sum(), 1e-9)
        return np.vstack([vectors, np.zeros_like(vectors[:1])])

    def match_forms(self, form_ids: np.ndarray, forms: str) -> np.ndarray:
        """Return a mask of the `form_ids` that are among the space-separated lower-case `forms`."""
        return np.isin(form_ids, [self.form_ids[form] for form in forms.split() if form in self.form_ids])
