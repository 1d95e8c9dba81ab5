"""How well the translations of each use match a sense's equivalents and definition."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from sensift.core.owner_cache import cache_on_owner
from sensift.core.ragged import RaggedArray
from sensift.core.sparse_vectors import (
    filter_values,
    get_nonzero_rows,
    normalize_rows,
    replace_values,
    to_float32_csr,
)
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.senses.evidence import collect_evidence
from sensift.senses.term_weights import compute_idf
from sensift.store.corpora import StoredCorpus
from sensift.words.coverage.descriptions import ParsedWord, SenseDescription, parse_equivalent
from sensift.words.coverage.source_matching import SourceMatcher

MIN_BACK_TRANSLATION_SHARE = 0.004  # of a target lemma's links
MAX_EQUIVALENTS = 60  # of one sense


@cache_on_owner
def get_back_translations(corpus: StoredCorpus, source: str, target: str) -> csr_array:
    """Return (target lemmas, source lemmas): weights of the source words that each target word translates."""
    counts = to_float32_csr(corpus.get_lexicons(source)[target].T)
    vocabulary = corpus.get_vocabulary(source)
    rows = get_nonzero_rows(counts)
    shares = counts.data / (np.bincount(rows, counts.data)[rows] + 1)
    weights = np.sqrt(shares) * compute_idf(vocabulary.lemma_counts[counts.indices], vocabulary.counts.sum())
    return filter_values(replace_values(counts, weights), shares >= MIN_BACK_TRANSLATION_SHARE)


@cache_on_owner
def _get_lemma_ids(corpus: StoredCorpus, language: str) -> dict[str, int]:
    return {lemma: index for index, lemma in enumerate(corpus.get_vocabulary(language).lemmas)}


@dataclass(frozen=True)
class TargetLemmas:
    """The lemmas of one target language, per use."""

    linked: RaggedArray
    nearby: np.ndarray  # (uses, width): around the most confident link; -1 for none
    sentence: RaggedArray


def _has_any(lemmas: RaggedArray, word: ParsedWord) -> np.ndarray:
    is_match = np.isin(lemmas.values, word.lemmas)
    return np.asarray(np.diff(np.append(0, np.cumsum(is_match))[lemmas.offsets]) > 0)


@dataclass
class TargetMatcher:
    """Synonyms are found in the source language: *remit* is like *pay*, as both also translate *verser*."""

    source: SourceMatcher
    _lemmas_by_language: dict[str, TargetLemmas] = field(default_factory=dict)

    def match_sense(self, sense: SenseDescription) -> dict[str, np.ndarray]:
        """Return features of shape (uses,). A feature that `sense` has no text for is omitted."""
        features: dict[str, np.ndarray] = {}
        synonyms = []
        for language, words in self.parse_equivalents(sense):
            counts = self.source.word.corpus.get_vocabulary(language).lemma_counts
            key_word = min(words, key=lambda word: counts[word.lemmas[0]])
            synonyms.append(self._back_translate(language, [key_word.lemmas[0]]))
            for name, values in self._match_equivalent(language, words, key_word).items():
                features[name] = np.maximum(features.get(name, 0), values)
        if synonyms:
            features |= self._match_meanings("equivalent", vstack(synonyms, format="csr"))
        if lemmas := self.source.list_definition_lemmas(sense):
            vocabulary = self.source.resources.vocabulary
            weights = compute_idf(vocabulary.lemma_counts[lemmas], vocabulary.counts.sum())
            # A definition starts with its genus or a synonym.
            weights = weights / np.sqrt(np.arange(len(lemmas)) + 2)
            bag = csr_array((weights, lemmas, [0, len(lemmas)]), (1, len(vocabulary.lemmas)))
            features |= self._match_meanings("definition", normalize_rows(to_float32_csr(bag)))
        return features

    def parse_equivalents(self, sense: SenseDescription) -> list[tuple[str, list[ParsedWord]]]:
        """Return the language and the words of each equivalent that the corpus has all words of."""
        word = self.source.word
        spellings = [text.lower().removeprefix("to ") for tag, text in sense.equivalents if not tag]
        detected = word.analysis.term_language[np.isin(word.analysis.term_lemma, spellings)].tolist()
        equivalents = []
        for tag, text in sense.equivalents[:MAX_EQUIVALENTS]:
            for language in word.plan.languages:
                if language == tag or (not tag and language in detected):
                    words = parse_equivalent(get_vocabulary_index(word.corpus, language), text)
                    if words and all(each.lemmas for each in words):
                        equivalents.append((language, words))
        return equivalents

    def _match_equivalent(
        self, language: str, words: list[ParsedWord], key_word: ParsedWord
    ) -> dict[str, np.ndarray]:
        lemmas = self._read_lemmas(language)
        is_linked = [_has_any(lemmas.linked, word) for word in words]
        is_nearby = [np.isin(lemmas.nearby, word.lemmas).any(axis=1) for word in words]
        is_complete = np.all(np.logical_or(is_linked, is_nearby), axis=0)
        in_sentence = np.all([_has_any(lemmas.sentence, word) for word in words], axis=0)
        return {
            "equivalent_linked": is_complete & np.any(is_linked, axis=0),
            "equivalent_key_linked": is_linked[words.index(key_word)],
            "equivalent_phrase": is_complete & (len(words) > 1),
            "equivalent_in_sentence": in_sentence,
        }

    def _match_meanings(self, name: str, bags: csr_array) -> dict[str, np.ndarray]:
        """Compare the uses' back-translations with the unit rows of `bags` (texts, source lemmas)."""
        embedding = normalize_rows(bags.sum(axis=0)[None, bags.indices] @ self._embeddings[bags.indices])
        return {
            f"{name}_synonym": np.sqrt((self._use_synonyms @ bags.T).toarray().max(axis=1)),
            f"{name}_embedding": (self._use_embeddings @ embedding[0]).clip(0),
        }

    def _back_translate(self, language: str, lemmas: list[int]) -> csr_array:
        """Return unit rows (lemmas, source lemmas), without the headword."""
        word = self.source.word
        rows = get_back_translations(word.corpus, word.language, language)[np.array(lemmas, int)]
        return normalize_rows(filter_values(rows, ~np.isin(rows.indices, list(self.source.head_lemmas))))

    @property
    def _embeddings(self) -> np.ndarray:
        return self.source.resources.centred_embeddings[:-1]

    @cached_property
    def _use_synonyms(self) -> csr_array:
        word = self.source.word
        analysis = word.analysis
        blocks = [csr_array((0, len(self._embeddings)), dtype=np.float32)]
        for language in word.plan.languages:
            lemma_ids = _get_lemma_ids(word.corpus, language)
            names = analysis.term_lemma[analysis.term_language == language].tolist()
            blocks.append(self._back_translate(language, [lemma_ids[name] for name in names]))
        return normalize_rows(to_float32_csr(analysis.translations[self.source.uses] @ vstack(blocks)))

    @cached_property
    def _use_embeddings(self) -> np.ndarray:
        return normalize_rows(np.asarray(self._use_synonyms @ self._embeddings))

    def _read_lemmas(self, language: str) -> TargetLemmas:
        if language not in self._lemmas_by_language:
            word = self.source.word
            uses = self.source.uses
            distinct_rows, rows = np.unique(word.matches.rows[uses], return_inverse=True)
            excerpt = word.corpus.read_rows(distinct_rows, [word.language, language], include_texts=False)
            evidence = collect_evidence(
                excerpt, word.language, [language], rows, word.matches.tokens.take_rows(uses)
            )
            side = excerpt.sides[language]
            tokens = side.tokens.take_rows(rows)
            self._lemmas_by_language[language] = TargetLemmas(
                linked=RaggedArray(evidence.links.values["lemma"], evidence.links.offsets),
                nearby=evidence.target_context[:, 0],
                sentence=RaggedArray(side.vocabulary.lemma_of[tokens.values], tokens.offsets),
            )
        return self._lemmas_by_language[language]
