"""Finding gaps: the groups of uses that no sense of an entry covers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit

from sensift.core.linear_model import Features, Weights, predict_probabilities
from sensift.patterns.word_roles import SyntacticRole
from sensift.senses.vectors import UseStatus
from sensift.words.coverage.cells import Cells

MIN_GAP_USES = 2  # in distinct sentences
UNCOVERED_THRESHOLDS = 0.15, 0.4  # below each probability of its best sense, a cell counts as uncovered
MIN_MERGE_RATIO = 0.25  # of the similarity between two uncovered groups to that within them
MAX_OVERLAP_SHARE = 0.25  # of a gap's uses that a better gap has
# How much a gap's score falls if the entry lists its translations as equivalents. Many senses of the gold
# words share equivalents, so the fitted model alone would split a word with one sense by its contexts.
LISTED_PENALTY = 0.8
LISTED_EXPRESSION_PENALTY = 0.4


@dataclass(frozen=True)
class GapCandidates:
    """Superclusters, expressions, their uncovered parts, and unions of similar uncovered parts."""

    cells: Cells
    probabilities: np.ndarray  # (cells, senses)
    listed_shares: np.ndarray  # (cells, senses): of the uses, those linked to one of the sense's equivalents

    @cached_property
    def _coverage(self) -> np.ndarray:
        return np.asarray(self.probabilities.max(axis=1, initial=0))

    @cached_property
    def _superclusters(self) -> np.ndarray:
        labels = self.cells.analysis.supercluster[self.cells.first_uses]
        return np.asarray(np.unique(labels)[:, None] == labels)

    @cached_property
    def _expressions(self) -> np.ndarray:
        labels = self.cells.analysis.expression[self.cells.first_uses]
        return np.asarray(np.unique(labels[labels >= 0])[:, None] == labels)

    @cached_property
    def masks(self) -> np.ndarray:
        """(candidates, cells)."""
        groups = [self._superclusters, self._expressions]
        for threshold in UNCOVERED_THRESHOLDS:
            parts = self._superclusters & (self._coverage < threshold)
            groups += [parts, *self._merge_parts(parts[parts @ self.cells.sizes >= MIN_GAP_USES])]
        masks = np.unique(np.vstack(groups), axis=0)
        return np.asarray(masks[masks @ self.cells.sizes >= MIN_GAP_USES])

    def _merge_parts(self, parts: np.ndarray) -> list[np.ndarray]:
        unions = []
        while len(parts) > 1:
            ratios = np.triu(self.compute_similarity_ratios(parts, parts), 1)
            first, second = np.unravel_index(ratios.argmax(), ratios.shape)
            if ratios[first, second] < MIN_MERGE_RATIO:
                break
            unions.append(parts[first] | parts[second])
            parts = np.vstack([np.delete(parts, [first, second], axis=0), unions[-1]])
        return unions

    def _measure_cohesion(self, weights: np.ndarray) -> np.ndarray:
        """Return the mean similarity within each group. `weights` is (groups, cells)."""
        pair_counts = (weights @ self.cells.sizes) ** 2 - weights**2 @ self.cells.sizes
        return np.asarray(
            ((weights @ self.cells.similarity_sums) * weights).sum(axis=1) / pair_counts.clip(1)
        )

    def compute_similarity_ratios(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Return (left groups, right groups): the similarity between them, relative to that within them."""
        sizes = np.outer(left @ self.cells.sizes, right @ self.cells.sizes)
        between = left @ self.cells.similarity_sums @ right.T / sizes.clip(1)
        within = np.outer(self._measure_cohesion(left) + 0.02, self._measure_cohesion(right) + 0.02)
        return np.asarray((between / np.sqrt(within)).clip(0, 1))

    def compute_features(self) -> Features:
        """Return the features, of shape (candidates,), of the model of "this is a missing sense"."""
        cells = self.cells
        analysis = cells.analysis
        masks = self.masks
        sizes = masks @ cells.sizes
        weights = masks * cells.sizes / sizes[:, None]
        # Two empty senses, so that there is always a best and a second best.
        probabilities = np.pad(self.probabilities, ((0, 0), (0, 2)))
        means = weights @ probabilities
        second, best = np.sort(means, axis=1)[:, -2:].T
        best_senses = means.argmax(axis=1)

        supercluster_sizes = self._superclusters @ cells.sizes
        supercluster_means = (
            self._superclusters * cells.sizes @ probabilities / (supercluster_sizes + 0.5)[:, None]
        )
        is_outside = masks * cells.sizes @ self._superclusters.T < supercluster_sizes / 2
        elsewhere = (is_outside[:, :, None] * supercluster_means).max(axis=1, initial=0)
        ratios = self.compute_similarity_ratios(masks, self._superclusters) * is_outside
        supercluster_coverage = supercluster_means.max(axis=1)

        def get_largest_share(groups: np.ndarray) -> np.ndarray:
            return np.asarray((weights @ groups.T).max(axis=1, initial=0))

        def average_uses(values: np.ndarray) -> np.ndarray:
            return np.asarray(masks @ cells.sum_values(values) / sizes)

        cohesion = self._measure_cohesion(masks)
        to_rest = ((masks @ cells.similarity_sums) * ~masks).sum(axis=1)
        to_rest /= (sizes * (cells.sizes.sum() - sizes)).clip(1)
        divergences = {}
        for name, counts in cells.label_counts.items():
            overall = counts.sum(axis=0) / counts.sum()
            divergences[f"{name}_divergence"] = 1 - np.sqrt(masks @ counts / sizes[:, None]) @ np.sqrt(
                overall
            )
        follows_determiner = cells.previous_roles == SyntacticRole.DETERMINER
        return divergences | {
            "determiner_excess": (average_uses(follows_determiner) - follows_determiner.mean()).clip(0) ** 2,
            "other_lemma_share": average_uses(cells.has_other_lemma),
            "best_sense": logit(best.clip(0.005, 0.995)),
            "best_sense_probability": best,
            "second_sense": logit(second.clip(0.005, 0.995)),
            "coverage": weights @ self._coverage,
            "coverage_by_size": weights @ self._coverage * np.log(sizes.clip(max=100)),
            "listed_share": weights @ self.listed_shares.max(axis=1, initial=0),
            "best_sense_elsewhere": elsewhere[np.arange(len(masks)), best_senses],
            "unclaimed_sense": (means / (means + elsewhere + 0.02)).max(axis=1),
            "similarity_to_covered": (ratios * supercluster_coverage).max(axis=1, initial=0),
            "similarity_to_other": ratios.max(axis=1, initial=0),
            "cohesion": np.log(cohesion + 0.02),
            "similarity_to_rest": to_rest / (cohesion + 0.02),
            "size": np.log(sizes.clip(max=100)),
            "inverse_size": 1 / sizes,
            "share": np.log(sizes / cells.sizes.sum()),
            "expression_share": get_largest_share(self._expressions),
            "supercluster_share": get_largest_share(self._superclusters),
            "paraphrased_share": average_uses(analysis.status == UseStatus.PARAPHRASED),
            "rarity": average_uses(analysis.rarity),
            "sense_count": np.log1p(self.probabilities.shape[1]),
        }

    def compute_scores(self, weights: Weights) -> np.ndarray:
        """Return the score of each candidate, from 0 to 1, by the model with `weights`."""
        features = self.compute_features()
        penalties = np.interp(
            features["expression_share"], [0, 1], [LISTED_PENALTY, LISTED_EXPRESSION_PENALTY]
        )
        return np.asarray(
            predict_probabilities(features, weights) * (1 - penalties * features["listed_share"])
        )

    def select_gaps(self, scores: np.ndarray) -> list[tuple[np.ndarray, float]]:
        """Return disjoint cell masks with their scores, best first. `scores` is (candidates,)."""
        ratios = self.compute_similarity_ratios(self.masks, self.masks)
        sizes = self.masks @ self.cells.sizes
        factors = np.ones(len(scores))
        is_taken = np.zeros(len(self.cells), bool)
        gaps = []
        while (scores * factors).any():
            best = int((scores * factors).argmax())
            gaps.append((self.masks[best] & ~is_taken, float(scores[best] * factors[best])))
            is_taken |= self.masks[best]
            factors = np.minimum(factors, (1 - ratios[best] ** 2).clip(0.01))
            factors[(self.masks & is_taken) @ self.cells.sizes > MAX_OVERLAP_SHARE * sizes] = 0
        return gaps
