"""Term weights for translations and context words.

af (alignment frequency) is a term's number of links to the query's uses, cf (corpus frequency) its token
count in the corpus, and `corpus_size` the token count of its language. Arrays have one value per term.
"""

import numpy as np

# The exponents were chosen on the tuning half of nt11. Quality changes little around them.
SPECIFICITY_EXPONENT = 0.25
ASSOCIATION_EXPONENT = 0.2
CONFIDENCE_EXPONENT = 0.5
CONTEXT_IDF_EXPONENT = 0.8
SPURIOUS_LINK_RATIO = 0.001  # chosen by reading the links of French verbs in Europarl


def compute_af_cf_weight(af: np.ndarray, cf: np.ndarray, n: int) -> np.ndarray:
    """Return Schwarz's af/cf weight, max(af/n, af/cf), for a query with n uses."""
    return np.asarray(np.maximum(af / n, af / cf))


def compute_idf(cf: np.ndarray, corpus_size: np.ndarray | int) -> np.ndarray:
    """Return log(1 + corpus_size / cf), which is lowest for the most frequent words."""
    return np.asarray(np.log1p(corpus_size / np.maximum(cf, 1)))


def compute_translation_weight(af: np.ndarray, cf: np.ndarray, corpus_size: np.ndarray) -> np.ndarray:
    """Return the default weight. It falls slowly with af: a translation of every use separates no senses.

    It rises with af/cf, because a word that mostly translates other words is often linked by mistake.
    """
    return np.asarray(
        compute_idf(cf, corpus_size)
        * (af + 3) ** -SPECIFICITY_EXPONENT
        * ((af + 0.5) / (cf + 5)) ** ASSOCIATION_EXPONENT
    )


def is_content_word(af: np.ndarray, cf: np.ndarray, corpus_size: np.ndarray) -> np.ndarray:
    """False for a very common word that seldom translates the query: on Europarl, *up* but not *call*."""
    return np.asarray((cf < np.maximum(corpus_size / 600, 10)) | (af > 0.3 * cf))


def is_spurious_link(af: np.ndarray, cf: np.ndarray) -> np.ndarray:
    """Flag links to a frequent word (*just*, *make*) that the aligner chose for an untranslated use."""
    return np.asarray(af < SPURIOUS_LINK_RATIO * cf)


def compute_context_weight(cf: np.ndarray, corpus_size: int) -> np.ndarray:
    return np.asarray(compute_idf(cf, corpus_size) ** CONTEXT_IDF_EXPONENT)
