"""Loading what the methods know about a headword language of a stored corpus."""

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.patterns.embeddings import build_lemma_embeddings
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.word_roles import LanguageProfile, build_language_profile
from sensift.store.corpora import StoredCorpus
from sensift.store.result_cache import load_result, save_result

PROFILE_SAMPLE_ROWS = 2500
EMBEDDING_SAMPLE_ROWS = 60_000
EMBEDDINGS_FORMAT = 1  # raise it when `build_lemma_embeddings` changes, to invalidate the stored ones


def _sample_text(corpus: StoredCorpus, language: str, max_row_count: int) -> np.ndarray:
    """Return the word types of evenly spaced rows."""
    rows = np.arange(0, corpus.row_count, corpus.row_count // max_row_count + 1)
    batches = corpus.iter_batches(rows, [language], include_texts=False)
    return np.concatenate([batch.sides[language].tokens.values for batch in batches])


@cache_on_owner
def get_language_profile(corpus: StoredCorpus, language: str) -> LanguageProfile:
    return build_language_profile(
        corpus.get_vocabulary(language), _sample_text(corpus, language, PROFILE_SAMPLE_ROWS)
    )


@cache_on_owner
def get_language_resources(corpus: StoredCorpus, language: str) -> LanguageResources:
    """The lemma embeddings take seconds, so they are computed once per corpus version and stored."""
    vocabulary = corpus.get_vocabulary(language)
    key = f"lemma embeddings {EMBEDDINGS_FORMAT} {language}"
    stored = load_result(corpus, key)
    if stored is None:
        sample = _sample_text(corpus, language, EMBEDDING_SAMPLE_ROWS)
        stored = {"vectors": build_lemma_embeddings(vocabulary, sample, corpus.get_lexicons(language))}
        save_result(corpus, key, stored)
    return LanguageResources(language, vocabulary, get_language_profile(corpus, language), stored["vectors"])
