"""The content words near each use, which label clusters and head superclusters."""

import numpy as np
from scipy.sparse import csr_array

from sensift.core.owner_cache import cache_on_owner
from sensift.core.sparse_vectors import sum_rows_by_group
from sensift.patterns.word_roles import SyntacticRole
from sensift.senses.descriptions import TranslationTerm
from sensift.words.analysis import WordAnalysis
from sensift.words.language_resources import get_language_profile

COLLOCATE_WINDOW_TOKENS = 4  # on either side of a use
CONTEXT_WINDOW_TOKENS = 10


@cache_on_owner
def build_context_matrix(word: WordAnalysis, window_tokens: int) -> csr_array:
    """Return the indicator matrix `(uses, lemmas)` of the content words within `window_tokens` of a use."""
    vocabulary = word.corpus.get_vocabulary(word.language)
    is_content = get_language_profile(word.corpus, word.language).role == SyntacticRole.CONTENT
    is_content[vocabulary.lemma_of[word.matches.types]] = False
    types = np.hstack([word.matches.before[:, :window_tokens], word.matches.after[:, :window_tokens]])
    lemmas = vocabulary.lemma_of[types]
    uses, columns = np.nonzero((types >= 0) & is_content[lemmas])
    values = np.ones(len(uses), np.float32)
    matrix = csr_array((values, (uses, lemmas[uses, columns])), (len(word), len(vocabulary.lemmas)))
    matrix.data[:] = 1
    return matrix


def select_context_words(
    word: WordAnalysis, groups: np.ndarray, limit: int, window_tokens: int = CONTEXT_WINDOW_TOKENS
) -> list[list[TranslationTerm]]:
    """Return, for each group from 0, the context words that are both frequent in it and specific to it.

    `groups` has a group index or -1 per use. `weight` is the product of the word's share of the group's uses,
    the logarithm of its lift over the corpus, and the square root of the group's share of its occurrences.
    """
    vocabulary = word.corpus.get_vocabulary(word.language)
    corpus_shares = get_language_profile(word.corpus, word.language).share
    counts = sum_rows_by_group(build_context_matrix(word, window_tokens), groups + 1)
    totals = counts.sum(axis=0)
    group_terms = []
    for index, size in enumerate(np.bincount(groups + 1)[1:].tolist(), 1):
        span = slice(counts.indptr[index], counts.indptr[index + 1])
        lemmas = counts.indices[span]
        use_counts = counts.data[span]
        shares = use_counts / size
        lifts = shares / (2 * window_tokens * corpus_shares[lemmas])
        weights = (
            shares * np.log1p(lifts) * np.sqrt(use_counts / totals[lemmas]) * (use_counts >= min(2, size))
        )
        group_terms.append(
            [
                TranslationTerm(
                    word.language,
                    vocabulary.lemmas[lemmas[best]],
                    float(weights[best]),
                    int(use_counts[best]),
                )
                for best in np.lexsort((lemmas, -weights))[:limit]
                if weights[best] > 0
            ]
        )
    return group_terms
