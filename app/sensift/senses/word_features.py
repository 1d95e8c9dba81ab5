"""All that the methods derive from the evidence on one word. Each part is computed on first use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from sensift.core.linear_model import Features
from sensift.core.sparse_vectors import normalize_rows, sample_indices
from sensift.corpus.model import UPOS_TAGS, Lexicons, Vocabulary
from sensift.patterns.candidates import Candidates, find_candidates
from sensift.patterns.expression_features import compute_expression_features
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.literalness import measure_literalness
from sensift.patterns.windows import ClauseWindows
from sensift.senses.evidence import Evidence
from sensift.senses.feature_views import (
    build_argument_views,
    build_context_views,
    build_target_context_view,
    build_translation_views,
)
from sensift.senses.vectors import UseVectors
from sensift.senses.views import View, Views, stack_views

MAX_PATTERN_SAMPLE_USES = 30_000  # on which the statistics of patterns are computed
# Relative weights of views, for suggestions and for the uses most like a given one.
SIMILARITY_VIEW_WEIGHTS = {
    "primary": 0.3,
    "synonyms": 0.5,
    "votes": 0.7,
    "target_context": 0.7,
    "source_context": 1,
}


@dataclass(frozen=True, kw_only=True)
class WordFeatures:
    evidence: Evidence
    vectors: UseVectors
    vocabularies: Mapping[str, Vocabulary]
    lexicons: Lexicons
    resources: LanguageResources
    tags: np.ndarray | None = None  # (uses,) parts of speech, as strings
    # False if the uses are clustered on their contexts alone, which `vectors.matrix` then holds.
    uses_translations: bool = True
    # Maps use indices (n,) to a transformer's unit vectors (n, width).
    encode_uses: Callable[[np.ndarray], np.ndarray] | None = None

    def __len__(self) -> int:
        return len(self.evidence)

    @cached_property
    def translations(self) -> csr_array:
        """(uses, terms): the translations that the method may use."""
        translations = self.vectors.translations
        return translations if self.uses_translations else csr_array(translations.shape, dtype=np.float32)

    @cached_property
    def parts_of_speech(self) -> np.ndarray:
        """(uses,): a number per UPOS tag. Finer tag sets, which also encode inflection, are ignored."""
        if self.tags is None:
            return np.zeros(len(self), np.int64)
        tags = self.tags.astype(str)
        return np.asarray(np.unique(np.where(np.isin(tags, UPOS_TAGS), tags, ""), return_inverse=True)[1])

    @cached_property
    def windows(self) -> ClauseWindows:
        types = self.evidence.query_types
        return ClauseWindows(self.resources, self.evidence.source_context, types.values[types.offsets[:-1]])

    @cached_property
    def literalness(self) -> np.ndarray:
        languages = self.evidence.languages if self.uses_translations else ()
        target_lemmas = self.evidence.context_translations[:, : len(languages)]
        return measure_literalness(
            self.windows, target_lemmas, [self.lexicons[target] for target in languages]
        )

    @cached_property
    def is_in_pattern_sample(self) -> np.ndarray:
        counted_uses = np.flatnonzero(self.vectors.is_counted)
        is_sampled = np.zeros(len(self), bool)
        is_sampled[sample_indices(counted_uses, MAX_PATTERN_SAMPLE_USES, np.random.default_rng(0))] = True
        return is_sampled

    @cached_property
    def candidates(self) -> Candidates:
        return find_candidates(self.windows, self.is_in_pattern_sample)

    @cached_property
    def expression_features(self) -> Features:
        return compute_expression_features(
            self.candidates, self.windows, self.translations, self.literalness, self.is_in_pattern_sample
        )

    @cached_property
    def primary_views(self) -> Views:
        """The views of the translations, or without them, of the wide context."""
        if not self.uses_translations:
            return {"primary": View(normalize_rows(self.vectors.matrix))}
        return build_translation_views(self.evidence, self.vectors, self.resources.vocabulary, self.lexicons)

    @cached_property
    def context_views(self) -> Views:
        is_counted = self.vectors.is_counted
        views = build_context_views(self.evidence, self.windows, is_counted)
        if self.uses_translations and self.evidence.has_wide_context:
            views["target_context"] = build_target_context_view(self.evidence, self.vocabularies, is_counted)
        return views | build_argument_views(self.evidence, self.resources, is_counted)

    @cached_property
    def similarity_vectors(self) -> csr_array:
        """(uses, dimensions): the dot product of two rows is the overall similarity of their uses."""
        return stack_views({**self.primary_views, **self.context_views}, SIMILARITY_VIEW_WEIGHTS)
