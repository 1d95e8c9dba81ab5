"""How literally the words around a use are translated. An idiom's words seldom are."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from sensift.patterns.windows import ClauseWindows

NEUTRAL_LITERALNESS = 0.7  # where there is no evidence: for a word that is never linked


def measure_literalness(
    windows: ClauseWindows, target_lemmas: np.ndarray, lexicons: Sequence[csr_array]
) -> np.ndarray:
    """Return, in the shape of `windows.types`, each collocate's link count relative to its commonest link.

    `target_lemmas` (uses, languages, window) has each token's translation or -1, and `lexicons` the link
    counts of those languages. The result is a mean over the languages.
    """
    language_count = target_lemmas.shape[1]
    literalness = np.full(windows.types.shape, 0 if language_count else NEUTRAL_LITERALNESS, np.float32)
    for language, lexicon in enumerate(lexicons[:language_count]):
        has_translations = np.append(np.diff(lexicon.indptr) > 0, True)[windows.lemmas]
        literalness += ~has_translations * (NEUTRAL_LITERALNESS / language_count)
        is_linked = windows.is_collocate & (target_lemmas[:, language] >= 0)
        if is_linked.any():
            lemmas, rows = np.unique(windows.lemmas[is_linked], return_inverse=True)
            counts = lexicon[lemmas]
            maxima = counts.max(axis=1).toarray().clip(1)
            literalness[is_linked] += (
                counts[rows, target_lemmas[:, language][is_linked]] / maxima[rows] / language_count
            )
    return literalness
