"""How typical each use is of a group of uses."""

import numpy as np

from sensift.words.analysis import WordAnalysis


def compute_typicality(word: WordAnalysis, uses: np.ndarray) -> np.ndarray:
    """Return the similarity of each of `uses` to their centroid, scaled so that the maximum is 1."""
    vectors = word.analysis.vectors[uses]
    similarity = vectors @ vectors.sum(axis=0)
    return np.asarray(similarity / (similarity.max(initial=0) or 1))
