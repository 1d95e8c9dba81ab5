"""Folding a word's rare uses into findings: groups of similar uses, ranked by the evidence for a sense."""

from dataclasses import dataclass

import numpy as np

from sensift.core.sparse_vectors import (
    compute_dot_products,
    compute_row_norms,
    normalize_rows,
    replace_values,
    sum_rows_by_group,
)
from sensift.senses.finding_scores import FindingInputs, find_row_maxima, measure_findings, score_findings

MAX_SEEDS = 300
MAX_COMPARISONS = 15_000_000  # of a seed with a use, so that a word of over 50,000 uses gets fewer seeds
SEED_BATCH_SIZE = 30
MAX_SEED_SHARE = 0.25  # of the uses
MIN_RECURRING_COUNT = 3
MIN_COSINE = 0.3  # of a use to its seed
MIN_RELATIVE_PRIORITY = 0.5  # of a use to its seed, so that no routine use is folded under a rare one
MIN_COLLOCATE_STRENGTH = 0.2  # from which the uses of a collocate are a finding of their own
MIN_AGREEMENT = 0.1
MAX_ROUTINE_RARITY = 0.2
MAX_SMALL_GROUP_SIZE = 4
MIN_MERGE_COSINE = 0.3  # between the unusual translations of two groups


@dataclass(frozen=True)
class Findings:
    """The findings of a word, best first. No use is in two, and repeats and broken uses are in none."""

    of_use: np.ndarray  # (uses,) the index of each use's finding, or -1
    # Per finding.
    representative: np.ndarray  # the most typical use
    score: np.ndarray  # comparable between the words of a corpus
    size: np.ndarray
    is_distinct: np.ndarray  # whether an unusual translation or a collocate recurs in it
    is_name: np.ndarray  # whether most of its uses are part of a proper name or a hyphenated word
    collocate: np.ndarray  # the lemma id of the collocate that sets it apart, or -1

    def __len__(self) -> int:
        return len(self.score)

    def get_uses(self, finding: int) -> np.ndarray:
        """Return the representative of `finding`, then its other uses in corpus order."""
        uses = np.flatnonzero(self.of_use == finding)
        return np.asarray(uses[np.argsort(uses != self.representative[finding], kind="stable")])


def fold_rare_uses(inputs: FindingInputs) -> Findings:
    """Group the uses that are rare or have an unusual collocate, and rank the groups."""
    if not inputs.is_counted.any():
        empty = np.empty(0, np.int64)
        return Findings(np.full(len(inputs.analysis), -1), empty, empty, empty, empty > 0, empty > 0, empty)
    groups = _group_uses(inputs)
    evidence = measure_findings(inputs, groups)
    scores = score_findings(evidence)
    is_routine = (
        (evidence.deviation < 0.5) & (evidence.collocate < 0) & (evidence.rarity < MAX_ROUTINE_RARITY)
    )
    order = np.argsort(-scores, kind="stable")
    order = order[~is_routine[order]]
    ranks = np.full(len(scores) + 1, -1)
    ranks[order] = np.arange(len(order))
    return Findings(
        of_use=ranks[groups],
        representative=evidence.representative[order],
        score=scores[order],
        size=evidence.size[order],
        is_distinct=((evidence.translation_agreement >= MIN_AGREEMENT) | (evidence.collocate >= 0))[order],
        is_name=evidence.is_name[order],
        collocate=evidence.collocate[order],
    )


def _group_uses(inputs: FindingInputs) -> np.ndarray:
    """Return a group per use, or -1. Seeds are taken by priority, and each claims the free uses like it."""
    analysis = inputs.analysis
    is_counted = inputs.is_counted
    of_use = inputs.collocates.of_use
    strengths, collocates = find_row_maxima(
        replace_values(of_use, inputs.collocate_strengths[of_use.indices])
    )
    priorities = 1 - (1 - analysis.rarity) * (1 - strengths)
    seeds = np.flatnonzero(is_counted)
    seeds = seeds[np.argsort(-priorities[seeds], kind="stable")]
    # A use with a recurring translation and no usual one is a seed however low its rarity.
    is_recurring = inputs.has_term @ (inputs.term_counts >= MIN_RECURRING_COUNT) > 0
    is_deviant = is_recurring & (inputs.has_term @ inputs.is_usual_term == 0)
    seeds = seeds[(np.arange(len(seeds)) < MAX_SEED_SHARE * len(seeds)) | is_deviant[seeds]]
    anchors = _find_anchors(inputs, np.where(strengths >= MIN_COLLOCATE_STRENGTH, collocates, -1))

    groups = np.full(len(analysis), -1)
    vectors = analysis.vectors
    norms = compute_row_norms(vectors).astype(np.float32) + 1e-9
    max_seeds = min(MAX_SEEDS, max(SEED_BATCH_SIZE, MAX_COMPARISONS // len(analysis)))
    for _ in range(max_seeds // SEED_BATCH_SIZE):
        batch = seeds[groups[seeds] < 0][:SEED_BATCH_SIZE]
        if not len(batch):
            break
        products = compute_dot_products(vectors, vectors[batch])
        for column, seed in enumerate(batch.tolist()):
            if groups[seed] >= 0:
                continue
            is_member = (anchors == anchors[seed]) & is_counted & (groups < 0)
            if anchors[seed] < 0:
                is_member &= products[:, column] >= MIN_COSINE * norms * norms[seed]
                is_member &= priorities >= MIN_RELATIVE_PRIORITY * priorities[seed]
            if is_member.sum() <= inputs.max_finding_size:
                groups[is_member] = seed
            groups[seed] = seed
    return _merge_groups(inputs, _renumber_groups(groups), anchors >= 0)


def _find_anchors(inputs: FindingInputs, collocates: np.ndarray) -> np.ndarray:
    """Return, per use, a number for its rare expression or its unusual collocate (`collocates`), or -1.

    The collocate takes precedence over an expression of function words, which is one without a collocate
    that most of its uses share.
    """
    labels = np.where(inputs.is_counted, inputs.analysis.expression, -1) + 1
    sizes = np.bincount(labels)
    counts, commonest = find_row_maxima(sum_rows_by_group(inputs.collocates.of_use, labels))
    is_rare = (np.arange(len(sizes)) > 0) & (sizes <= inputs.max_finding_size)
    is_lexical = is_rare & (2 * counts > sizes)
    anchor_of_collocate = len(sizes) + np.arange(len(inputs.collocates.lemmas) + 1)
    anchor_of_collocate[commonest[is_lexical]] = np.flatnonzero(is_lexical)
    has_collocate = (collocates >= 0) & ~is_lexical[labels]
    expressions = np.where(is_rare[labels], labels, -1)
    return np.asarray(np.where(has_collocate, anchor_of_collocate[collocates], expressions))


def _merge_groups(inputs: FindingInputs, groups: np.ndarray, is_anchored: np.ndarray) -> np.ndarray:
    """Join each group to a larger one with the same unusual translations, unless it has an anchor."""
    translations = inputs.analysis.translations
    unusual = replace_values(translations, translations.data * ~inputs.is_usual_term[translations.indices])
    sums = sum_rows_by_group(unusual, groups)
    # Dividing by the norm of all translations leaves a group that mostly has the usual ones unmerged.
    shares = compute_row_norms(sums) / (compute_row_norms(sum_rows_by_group(translations, groups)) + 1e-9)
    centroids = normalize_rows(sums)
    sizes = np.bincount(groups + 1)[1:]
    has_anchor = np.bincount(groups + 1, is_anchored)[1:] > 0
    weights = shares * (~has_anchor | (sizes == 1))
    cosines = (centroids @ centroids.T).toarray() * np.outer(weights, weights)
    # One use with an unusual collocate stays visible, unless a small group needs it as evidence.
    cosines[np.ix_(has_anchor, has_anchor | (sizes > MAX_SMALL_GROUP_SIZE))] = 0
    cosines[np.ix_(sizes > MAX_SMALL_GROUP_SIZE, has_anchor)] = 0
    parents = np.arange(len(sizes))
    is_placed = np.zeros(len(sizes), bool)
    for group in np.argsort(-sizes, kind="stable").tolist():
        candidates = cosines[group] * (is_placed & (sizes[parents] + sizes[group] <= inputs.max_finding_size))
        candidates *= ~has_anchor[group] | (sizes[parents] <= MAX_SMALL_GROUP_SIZE)
        if candidates.max() >= MIN_MERGE_COSINE:
            parents[group] = parents[candidates.argmax()]
            sizes[parents[group]] += sizes[group]
        is_placed[group] = True
    return _renumber_groups(np.append(parents, -1)[groups])


def _renumber_groups(groups: np.ndarray) -> np.ndarray:
    """Number the groups from 0 without gaps, and keep -1."""
    return np.asarray(np.unique(np.append(groups, -1), return_inverse=True)[1][:-1] - 1)
