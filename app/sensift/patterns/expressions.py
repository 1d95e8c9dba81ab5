"""Choosing a word's expressions among its candidate patterns, so that each use has at most one."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sensift.core.sparse_vectors import compute_row_norms
from sensift.patterns.candidates import Candidates, ItemKind
from sensift.patterns.citation_forms import format_citation_form
from sensift.patterns.windows import ClauseWindows
from sensift.patterns.word_roles import SyntacticRole

# The least probability of an expression: with a content word, and with function words alone.
MIN_LEXICAL_PROBABILITY = 0.045
MIN_GRAMMATICAL_PROBABILITY = 0.08
MIN_TWO_USE_PROBABILITY = 0.3
MIN_NESTED_PROBABILITY = 0.1  # for an expression with a content word inside one without
RELIABLE_USE_COUNT = 8
MIN_FREE_SHARE = 0.25  # of a candidate's uses that no better expression has
MIN_NESTED_USES = 3
MAX_NESTED_COSINE = 0.4  # between the translations of a nested expression and of the rest of its parent
MAX_RANKED_CANDIDATES = 200


@dataclass(frozen=True)
class Expressions:
    of_use: np.ndarray  # (uses,) the index of each use's expression, or -1
    citation_forms: list[str]  # distinct
    probabilities: np.ndarray  # (expressions,)
    candidate_probabilities: np.ndarray  # (candidates,)


def select_expressions(
    candidates: Candidates, probabilities: np.ndarray, windows: ClauseWindows, translations: csr_array
) -> Expressions:
    """Accept candidates in order of `probabilities` (candidates,). `translations` is (uses, terms)."""
    owners = _assign_uses(candidates, probabilities, windows, translations)
    of_use = np.full(len(windows), -1)
    indices: dict[str, int] = {}
    expression_probabilities = []
    for candidate in sorted(np.unique(owners[owners >= 0]).tolist(), key=lambda index: -probabilities[index]):
        uses = np.flatnonzero(owners == candidate)
        citation_form = format_citation_form(candidates, candidate, uses, windows)
        if citation_form and citation_form not in indices:
            indices[citation_form] = len(indices)
            expression_probabilities.append(probabilities[candidate])
        of_use[uses] = indices.get(citation_form, -1)
    return Expressions(of_use, list(indices), np.array(expression_probabilities, np.float32), probabilities)


def _rank_candidates(candidates: Candidates, probabilities: np.ndarray, windows: ClauseWindows) -> list[int]:
    """Return the candidates that are probable enough, best first."""
    is_lexical = windows.resources.is_content_type[candidates.key_types]
    thresholds = np.where(is_lexical, MIN_LEXICAL_PROBABILITY, MIN_GRAMMATICAL_PROBABILITY)
    sizes = np.diff(candidates.uses.indptr)
    thresholds[sizes == 2] = MIN_TWO_USE_PROBABILITY
    thresholds[_is_plain_syntax(candidates, windows)] = np.inf
    # Larger candidates go first among similar ones, so that a chance pair of uses cannot break them up.
    ranked = np.argsort(-probabilities * np.minimum(sizes, RELIABLE_USE_COUNT), kind="stable")
    return list(ranked[(probabilities >= thresholds)[ranked]][:MAX_RANKED_CANDIDATES].tolist())


def _assign_uses(
    candidates: Candidates, probabilities: np.ndarray, windows: ClauseWindows, translations: csr_array
) -> np.ndarray:
    """Return each use's candidate, or -1.

    A candidate that overlaps a better one, its parent, takes the shared uses if it is a distinct expression,
    as *mettre en marche* is beside *en marche*. It joins the parent if it is a variant with the same content
    word. Otherwise it keeps only its other uses.
    """
    resources = windows.resources

    def get_content_lemmas(candidate: int) -> set[int]:
        types = candidates.types[candidate]
        return set(resources.lemma_of_type[types[resources.is_content_type[types]]].tolist())

    owners = np.full(len(windows), -1)
    for candidate in _rank_candidates(candidates, probabilities, windows):
        uses = candidates.get_uses(candidate)
        free_uses = uses[owners[uses] < 0]
        if len(free_uses) == len(uses):
            owners[uses] = candidate
            continue
        parent = int(np.bincount(owners[uses] + 1)[1:].argmax())
        shared_uses = uses[owners[uses] == parent]
        parent_only_uses = np.setdiff1d(np.flatnonzero(owners == parent), shared_uses, assume_unique=True)
        lemmas = get_content_lemmas(candidate)
        parent_lemmas = get_content_lemmas(parent)
        is_variant = bool(lemmas & parent_lemmas)
        if not is_variant and len(free_uses) >= max(MIN_NESTED_USES, MIN_FREE_SHARE * len(uses)):
            owners[free_uses] = candidate
            continue
        adds_content = lemmas and not parent_lemmas and probabilities[candidate] >= MIN_NESTED_PROBABILITY
        if min(len(shared_uses), len(parent_only_uses)) >= MIN_NESTED_USES and (
            adds_content
            or _is_translated_differently(translations[shared_uses], translations[parent_only_uses])
        ):
            owners[shared_uses] = candidate
            owners[free_uses] = candidate
        elif is_variant:
            owners[free_uses] = parent
    return owners


def _is_plain_syntax(candidates: Candidates, windows: ClauseWindows) -> np.ndarray:
    """Return a mask of what any word has: a genitive beside a noun, or a preposition before an infinitive."""
    resources = windows.resources
    if windows.is_nominal:
        is_genitive = resources.lemma_of_type[candidates.types] == resources.profile.genitive
        is_article = resources.role_of_type[candidates.types] == SyntacticRole.DETERMINER
        return np.asarray((is_genitive | is_article | (candidates.types < 0)).all(axis=(1, 2)))
    is_preposition = resources.role_of_type[candidates.key_types] == SyntacticRole.PREPOSITION
    return np.asarray(is_preposition & (candidates.kinds == ItemKind.LEFT).all(axis=1))


def _is_translated_differently(*groups: csr_array) -> bool:
    """Whether two groups of translation vectors are much less similar across than within."""
    sizes = [group.shape[0] for group in groups]
    if min(sizes) < 0.02 * sum(sizes):
        return False
    sums = [group.sum(axis=0) for group in groups]
    cohesions = [
        (np.sum(total**2) - np.sum(compute_row_norms(group) ** 2)) / (size * (size - 1))
        for group, total, size in zip(groups, sums, sizes, strict=True)
    ]
    between = np.sum(sums[0] * sums[1]) / (sizes[0] * sizes[1])
    return bool(min(cohesions) > 0.05 and between < MAX_NESTED_COSINE * np.sqrt(np.prod(cohesions)))
