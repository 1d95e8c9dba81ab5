"""Headword suggestions: completions of a prefix, and ambiguous words to start with."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sensift.core.owner_cache import cache_on_owner
from sensift.patterns.word_roles import SyntacticRole, is_short_word
from sensift.search.query import MAX_QUERY_LENGTH, format_headword_query, resolve_source_language
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.store.corpora import StoredCorpus
from sensift.words.language_resources import get_language_profile

CANDIDATE_COUNT = 600  # the most frequent words, from which the ambiguous ones are selected
FREQUENCY_CAP = 500  # a higher use count does not raise a word's score


@dataclass(frozen=True)
class HeadwordSuggestion:
    headword: str
    query: str  # the query that resolves to `headword`
    uses: int


def _build_suggestions(corpus: StoredCorpus, language: str, lemmas: list[int]) -> list[HeadwordSuggestion]:
    index = get_vocabulary_index(corpus, language)
    counted = ((index.vocabulary.lemmas[lemma], int(index.counts[lemma])) for lemma in lemmas)
    return [
        HeadwordSuggestion(name, format_headword_query(corpus, language, name), uses)
        for name, uses in counted
    ]


def complete_headword(
    corpus: StoredCorpus, prefix: str, language: str | None = None
) -> list[HeadwordSuggestion]:
    """Return the headwords with a form that starts with `prefix`, or else those with a similar spelling."""
    source = resolve_source_language(corpus, language)
    prefix = prefix.strip()[:MAX_QUERY_LENGTH]
    index = get_vocabulary_index(corpus, source)
    return _build_suggestions(
        corpus, source, (index.complete_prefix(prefix) or index.find_similar_lemmas(prefix)) if prefix else []
    )


def _score_ambiguity(links: csr_array, counts: np.ndarray) -> np.ndarray:
    """Return per word how evenly its uses divide between its main translation and the others: 0 to 1/4."""
    first = links.max(axis=1).toarray().ravel()
    total = links.sum(axis=1)
    # More links than uses mean a translation of several words, such as *United States*.
    return np.asarray(first * np.maximum(np.minimum(total, 2 * counts - total) - first, 0) / counts**2)


def find_ambiguous_headwords(
    corpus: StoredCorpus, language: str | None = None, limit: int = 12
) -> list[HeadwordSuggestion]:
    """Return frequent content words whose other translations are about as frequent as the main one."""
    return _rank_ambiguous_headwords(corpus, resolve_source_language(corpus, language), limit)


@cache_on_owner
def _rank_ambiguous_headwords(corpus: StoredCorpus, source: str, limit: int) -> list[HeadwordSuggestion]:
    vocabulary = corpus.get_vocabulary(source)
    profile = get_language_profile(corpus, source)
    # In a small corpus on one subject, the main verbs are as frequent as function words.
    is_inflected = ~profile.invariable & ~is_short_word(vocabulary.lemmas)
    is_content = (profile.role == SyntacticRole.CONTENT) | is_inflected
    counts = vocabulary.lemma_counts * vocabulary.lemma_is_word * is_content
    candidates = np.argsort(-counts, kind="stable")[: min(CANDIDATE_COUNT, np.count_nonzero(counts))]
    counts = counts[candidates]
    scores = [_score_ambiguity(links[candidates], counts) for links in corpus.get_lexicons(source).values()]
    # Ambiguity shows in most languages, whereas synonyms and lemmatiser errors affect only one.
    ambiguity = np.quantile(scores, 0.25, axis=0) if scores else 1
    best = np.argsort(-ambiguity * np.sqrt(np.minimum(counts, FREQUENCY_CAP)), kind="stable")[:limit]
    return _build_suggestions(corpus, source, candidates[best].tolist())
