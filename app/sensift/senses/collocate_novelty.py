"""The nearest collocates of each use, and how unusual they are for the word."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sensift.core.sparse_vectors import normalize_rows, to_float32_csr
from sensift.patterns.windows import REACH_TOKENS, ClauseWindows

MAX_DISTANCE_TOKENS = 3
MAX_REFERENCE_COLLOCATES = 200  # the most frequent, with which every collocate is compared
MIN_CORPUS_COUNT = 4  # a rarer lemma has no reliable embedding, and is often a misspelling
ASSOCIATION_PRIOR_COUNT = 5  # added to a lemma's corpus count
SIMILARITY_EXPONENT = 3  # so that many weak similarities do not add up to a strong one


@dataclass(frozen=True)
class Collocates:
    """A collocate is a lemma on one side of the headword."""

    of_use: csr_array  # (uses, collocates) indicators, with at most one per side
    lemmas: np.ndarray  # (collocates,) lemma ids
    association: np.ndarray  # (collocates,) the share of the lemma's tokens that stand beside the word
    novelty: np.ndarray  # (collocates,) from 0 to 1: how unlike the other collocates on its side it is


def find_collocates(windows: ClauseWindows, is_counted: np.ndarray, is_name: np.ndarray) -> Collocates:
    """Return the nearest content word on each side. `is_counted` is per use, and `is_name` per lemma."""
    resources = windows.resources
    lemma_counts = resources.vocabulary.lemma_counts
    sides = (
        np.arange(REACH_TOKENS - 1, REACH_TOKENS - 1 - MAX_DISTANCE_TOKENS, -1),
        np.arange(REACH_TOKENS, REACH_TOKENS + MAX_DISTANCE_TOKENS),
    )
    parts = []
    collocate_count = 0
    for columns in sides:
        is_collocate = windows.is_collocate[:, columns]
        uses = np.flatnonzero(is_counted & is_collocate.any(axis=1))
        nearest = windows.lemmas[uses, columns[is_collocate[uses].argmax(axis=1)]]
        is_kept = ~is_name[nearest]
        lemmas, indices, counts = np.unique(nearest[is_kept], return_inverse=True, return_counts=True)
        novelty = _measure_novelty(normalize_rows(resources.centred_embeddings[lemmas]), counts)
        novelty *= lemma_counts[lemmas] >= MIN_CORPUS_COUNT
        association = counts / (lemma_counts[lemmas] + ASSOCIATION_PRIOR_COUNT)
        parts.append((uses[is_kept], indices + collocate_count, lemmas, association, novelty))
        collocate_count += len(lemmas)
    uses, indices, lemmas, association, novelty = map(np.concatenate, zip(*parts, strict=True))
    of_use = csr_array((np.ones(len(uses)), (uses, indices)), (len(windows), collocate_count))
    return Collocates(to_float32_csr(of_use), lemmas, association, novelty)


def _measure_novelty(embeddings: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return, per row of the unit `embeddings`, how little the tokens of the frequent rows resemble it.

    The result is 1 if none does, and at most 1/2 if the density around it is that of the average token.
    """
    references = np.argsort(-counts, kind="stable")[:MAX_REFERENCE_COLLOCATES]
    similarities = np.einsum("cd,rd->cr", embeddings, embeddings[references]).clip(0) ** SIMILARITY_EXPONENT
    similarities[references, np.arange(len(references))] = 0
    densities = (similarities * np.sqrt(counts[references])).sum(axis=1)
    mean_density = (densities * counts).sum() / max(counts.sum(), 1)
    return np.asarray(1 / (1 + (densities / (mean_density + 1e-6)) ** 2))
