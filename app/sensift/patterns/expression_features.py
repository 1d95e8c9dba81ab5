"""The features from which a logistic model tells expressions from other recurring patterns."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensift.core.linear_model import Features
from sensift.core.sparse_vectors import (
    compute_dot_products,
    compute_row_norms,
    encode_one_hot,
    filter_values,
    normalize_rows,
)
from sensift.patterns.candidates import Candidates, ItemKind
from sensift.patterns.windows import OFFSETS, REACH_TOKENS, ClauseWindows
from sensift.patterns.word_roles import SyntacticRole

MAX_SIBLINGS = 200  # the most frequent collocates, with which each key is compared


class Cohesion(NamedTuple):
    """Per group of uses."""

    within: np.ndarray  # the mean dot product of two of its uses
    between: np.ndarray  # the mean dot product of one of its uses and a use outside it
    exclusivity: np.ndarray  # the share of its uses' summed dot products that stays inside it

    @property
    def log_ratio(self) -> np.ndarray:
        return np.asarray(np.log((self.within.clip(0) + 0.03) / (self.between.clip(0) + 0.03)))


def measure_cohesion(members: csr_array, vectors: csr_array, is_counted: np.ndarray) -> Cohesion:
    """`members` is a (groups, uses) indicator matrix that holds counted uses only."""
    sizes = members.sum(axis=1)
    sums = members @ vectors
    self_products = members @ compute_row_norms(vectors) ** 2
    inside = compute_row_norms(sums) ** 2 - self_products
    overall = sums @ (is_counted @ vectors) - self_products
    return Cohesion(
        within=inside / np.maximum(sizes * (sizes - 1), 1),
        between=(overall - inside) / np.maximum(sizes * (is_counted.sum() - sizes), 1),
        exclusivity=inside / np.maximum(overall, 1e-3),
    )


def compute_expression_features(
    candidates: Candidates,
    windows: ClauseWindows,
    translations: csr_array,
    literalness: np.ndarray,
    is_counted: np.ndarray,
) -> Features:
    """Return features of shape (candidates,).

    `translations` is (uses, terms), with unit rows. `literalness` has the shape of `windows.types`: for each
    token, 1 where it has its commonest translation, and 0 where it has none.
    """
    resources = windows.resources
    members = filter_values(candidates.uses, is_counted[candidates.uses.indices])
    sizes = members.sum(axis=1)
    keys = resources.lemma_of_type[candidates.key_types]
    is_lexical = resources.is_content_type[candidates.key_types]
    lift = np.log(sizes / is_counted.sum() / resources.lemma_shares[keys]) * (keys >= 0)
    key_exclusivity = np.where(keys < 0, -5, np.log(sizes / resources.vocabulary.lemma_counts[keys].clip(1)))

    candidate_ids, uses = members.nonzero()
    key_columns = (windows.lemmas[uses] == keys[candidate_ids, None]).argmax(axis=1)
    column_counts = np.bincount(
        candidate_ids * len(OFFSETS) + key_columns, minlength=len(keys) * len(OFFSETS)
    ).reshape(-1, len(OFFSETS))

    roles = resources.role_of_type[candidates.types]
    word_counts = (candidates.types >= 0).sum(axis=2)
    outer_roles = np.take_along_axis(roles, word_counts[:, :, None] - 1, axis=2)[:, :, 0]
    opens, closes = (
        ((outer_roles == SyntacticRole.PREPOSITION) & (candidates.kinds == kind)).any(axis=1)
        for kind in (ItemKind.LEFT, ItemKind.RIGHT)
    )
    translation = measure_cohesion(members, translations, is_counted)
    frame = measure_cohesion(members, _encode_window(windows.lemmas, abs(OFFSETS) <= 2), is_counted)
    clause = measure_cohesion(
        members, _encode_window(np.where(windows.is_collocate, windows.lemmas, -1)), is_counted
    )
    form = measure_cohesion(members, encode_one_hot(resources.form_of_type[windows.head_types]), is_counted)
    distinctness = np.sqrt(np.maximum(translation.within - translation.between, 0))
    return {
        **{f"has_{kind.name.lower()}": candidates.has_kind(kind) for kind in ItemKind},
        "log_count": np.log(sizes),
        "log_share": np.log(sizes / is_counted.sum()),
        "word_count": word_counts.sum(axis=1),
        "is_lexical": is_lexical,
        "is_nominal": float(windows.is_nominal),
        "has_determiner": (roles == SyntacticRole.DETERMINER).any(axis=(1, 2)),
        "opens_with_preposition": opens,
        "closes_with_preposition": closes,
        "is_between_prepositions": opens & closes,
        "lift": lift,
        "lexical_lift": lift * is_lexical,
        "key_exclusivity": key_exclusivity,
        "lexical_key_exclusivity": key_exclusivity * is_lexical,
        "key_literalness": np.bincount(candidate_ids, literalness[uses, key_columns], len(keys))
        / sizes
        * is_lexical,
        "key_fixedness": (column_counts * (column_counts - 1)).sum(axis=1) / (sizes * (sizes - 1)),
        "key_follows": column_counts[:, REACH_TOKENS:].sum(axis=1) / sizes,
        "key_substitutability": _measure_substitutability(candidates, members, windows, translations)
        * is_lexical,
        "translation_within": translation.within,
        "translation_ratio": translation.log_ratio,
        "translation_exclusivity": translation.exclusivity,
        "translation_distinctness": distinctness,
        "translation_significance": np.log1p(sizes * distinctness**2),
        "unlinked_share": members @ (np.diff(translations.indptr) == 0) / sizes,
        "frame_ratio": frame.log_ratio,
        "frame_exclusivity": frame.exclusivity,
        "clause_ratio": clause.log_ratio,
        "form_ratio": form.log_ratio,
    }


def _encode_window(lemmas: np.ndarray, columns: np.ndarray | None = None) -> csr_array:
    """Return unit vectors of the lemmas: by position for the mask `columns`, and as a bag without it."""
    if columns is not None:
        lemmas = lemmas[:, columns] * columns.sum() + np.arange(columns.sum())
    uses, positions = np.nonzero(lemmas >= 0)
    features = np.unique(lemmas[uses, positions], return_inverse=True)[1]
    shape = len(lemmas), features.max(initial=0) + 1
    return normalize_rows(csr_array((np.ones(len(uses)), (uses, features)), shape))


def _measure_substitutability(
    candidates: Candidates, members: csr_array, windows: ClauseWindows, translations: csr_array
) -> np.ndarray:
    """Return how well another collocate can replace each key: a similar word with a similar translation.

    *Tirer une leçon* is no fixed expression, because *tirer une conclusion* works alike.
    """
    resources = windows.resources
    keys = resources.lemma_of_type[candidates.key_types]
    sizes = members.sum(axis=1)
    siblings = np.flatnonzero(
        resources.is_content_type[candidates.key_types] & (candidates.kinds[:, 0] == candidates.kinds[:, 1])
    )
    siblings = siblings[np.argsort(-sizes[siblings], kind="stable")[:MAX_SIBLINGS]]
    centroids = normalize_rows(members @ translations)
    embeddings = normalize_rows(resources.centred_embeddings[keys])
    is_disjoint = (members @ members[siblings].T).toarray() < sizes[siblings] / 2
    similarities = (embeddings @ embeddings[siblings].T).clip(0) * compute_dot_products(
        centroids, centroids[siblings]
    )
    return np.asarray((similarities * is_disjoint * (keys[:, None] != keys[siblings])).max(axis=1, initial=0))
