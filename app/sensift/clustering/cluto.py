"""CLUTO's clustering methods and criterion functions (Zhao & Karypis 2001), for vectors of length 1.

With S_r the sum of the n_r vectors in cluster r, and S the sum of all:
I2 = Σ |S_r|,  E1 = Σ n_r cos(S_r, S),  H2 = I2 / E1.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from sensift.clustering.vector_space import VectorSpace
from sensift.core.sparse_vectors import encode_one_hot

ClusteringMethod = Literal["direct", "rb", "rbr", "agglo"]
CriterionFunction = Literal["i2", "h2"]

DEFAULT_N_INIT = 4  # random starts; CLUTO's 10 raise I2 by under 0.1% on line, hard, serve and interest
MAX_ITERATIONS = 30
CONVERGENCE_TOLERANCE = 1e-5  # a smaller relative gain ends the search
EPSILON = 1e-9


def relabel_by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber clusters from 0 by descending size, with ties broken by first occurrence."""
    _, first_indices, labels, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first_indices, -sizes)))[labels]


def build_upgma_tree(similarities: np.ndarray) -> np.ndarray:
    """Return SciPy's average linkage for (n, n) similarities. Heights are max - merge similarity."""
    from scipy.cluster.hierarchy import linkage  # imported lazily for fast start-up

    n = len(similarities)
    distances = np.concatenate([similarities[row, row + 1 :] for row in range(n)], dtype=np.float64)
    return np.asarray(linkage(np.subtract(similarities.max(), distances, out=distances), "average"))


def cut_tree(tree: np.ndarray, k: int) -> np.ndarray:
    """Return the labels before the last k - 1 merges. Unlike `fcluster`, give exactly k when merges tie."""
    n = len(tree) + 1
    roots = list(range(2 * n - 1))
    for node, (left, right) in reversed(list(enumerate(tree[: n - k, :2].astype(int).tolist(), n))):
        roots[left] = roots[node]
        roots[right] = roots[node]
    return relabel_by_size(np.array(roots[:n]))


class ClutoSolver:
    """Partitions of one vector space under one criterion. Bisections and the tree are cached across calls."""

    def __init__(
        self,
        space: VectorSpace,
        criterion: CriterionFunction = "i2",
        seed: int = 0,
        n_init: int = DEFAULT_N_INIT,
    ) -> None:
        self.space = space
        self.criterion = criterion
        self.seed = seed
        self.n_init = n_init
        self._bisections = [np.zeros(len(space), np.int64)]
        self._splits: dict[int, np.ndarray] = {}  # cached splits: cluster -> rows of its second half

    def find_partition(self, method: ClusteringMethod, k: int) -> np.ndarray:
        """Return (rows,) labels from 0, for `min(k, rows)` clusters."""
        k = min(k, len(self.space))
        if k == 1:
            return self._bisections[0]
        if method == "agglo":
            return cut_tree(self._tree, k)
        if method == "direct":
            return self._run_direct_kway(self.space, k)
        while len(self._bisections) < k:
            self._bisections.append(self._bisect_best_cluster(self._bisections[-1]))
        labels = self._bisections[k - 1]
        return self._refine_partition(self.space, labels).labels if method == "rbr" else labels

    def evaluate_criterion(self, labels: np.ndarray) -> float:
        return _Solution(self.space, labels, self.criterion).value

    @cached_property
    def _tree(self) -> np.ndarray:
        return build_upgma_tree(self.space.compute_similarities())

    def _run_direct_kway(self, space: VectorSpace, k: int) -> np.ndarray:
        def run_trial(trial_index: int) -> _Solution:
            seeds = np.random.default_rng([self.seed, k, trial_index]).choice(len(space), k, replace=False)
            labels = space.dot(space.take_rows(seeds).sum_by_group(np.eye(k, dtype=np.float32))).argmax(
                axis=1
            )
            labels[seeds] = np.arange(k)
            return self._refine_partition(space, labels)

        return max(map(run_trial, range(self.n_init)), key=lambda solution: solution.value).labels

    def _bisect_best_cluster(self, labels: np.ndarray) -> np.ndarray:
        """Bisect the cluster whose split increases the criterion most."""
        candidates = {}
        for cluster in np.flatnonzero(np.bincount(labels) > 1).tolist():
            if cluster not in self._splits:
                rows = np.flatnonzero(labels == cluster)
                self._splits[cluster] = rows[self._run_direct_kway(self.space.take_rows(rows), 2) == 1]
            candidates[cluster] = labels.copy()
            candidates[cluster][self._splits[cluster]] = labels.max() + 1
        best = max(candidates, key=lambda cluster: self.evaluate_criterion(candidates[cluster]))
        del self._splits[best]
        return candidates[best]

    def _refine_partition(self, space: VectorSpace, labels: np.ndarray) -> _Solution:
        """Apply all individually improving moves at once. If the criterion falls, retry the better half."""
        solution = _Solution(space, labels, self.criterion)
        for _ in range(MAX_ITERATIONS):
            gains = solution.compute_move_gains()
            best_clusters = gains.argmax(axis=1)
            best_gains = gains.max(axis=1)
            moving_rows = np.flatnonzero(best_gains > 0)
            previous_value = solution.value
            while len(moving_rows):
                labels = solution.labels.copy()
                labels[moving_rows] = best_clusters[moving_rows]
                if np.bincount(labels, minlength=gains.shape[1]).all():
                    candidate = _Solution(space, labels, self.criterion)
                    if candidate.value > previous_value:
                        solution = candidate
                        break
                moving_rows = moving_rows[
                    np.argsort(-best_gains[moving_rows], kind="stable")[: len(moving_rows) // 2]
                ]
            if solution.value - previous_value <= CONVERGENCE_TOLERANCE * previous_value:
                break
        return solution


@dataclass
class _Solution:
    space: VectorSpace
    labels: np.ndarray
    criterion: CriterionFunction

    def __post_init__(self) -> None:
        self.sums = self.space.sum_by_group(encode_one_hot(self.labels).toarray())
        sums = self.sums.astype(np.float64)
        products = sums.T @ sums
        self.sizes = np.bincount(self.labels)
        self.squared_norms = products.diagonal()
        self.total_products = products.sum(0)
        self.total_norm = np.sqrt(max(products.sum(), EPSILON))
        self.terms = self._compute_terms(self.sizes, self.squared_norms, self.total_products)
        self.value = float(self._combine_terms(self.terms.sum(axis=1)))

    def compute_move_gains(self) -> np.ndarray:
        """Return (rows, clusters): the change in the criterion if only that row moved to that cluster."""
        labels = self.labels
        products = self.space.dot(self.sums)
        rows = np.arange(len(labels))
        row_totals = products.sum(axis=1)
        terms_after_joining = self._compute_terms(
            self.sizes + 1, self.squared_norms + 2 * products + 1, self.total_products + row_totals[:, None]
        )
        terms_after_leaving = self._compute_terms(
            self.sizes[labels] - 1,
            self.squared_norms[labels] - 2 * products[rows, labels] + 1,
            self.total_products[labels] - row_totals,
        )
        remaining_terms = self.terms.sum(axis=1, keepdims=True) - self.terms[:, labels] + terms_after_leaving
        gains = (
            self._combine_terms(remaining_terms[:, :, None] - self.terms[:, None, :] + terms_after_joining)
            - self.value
        )
        gains[rows, labels] = 0
        return np.asarray(gains)

    def _compute_terms(
        self, sizes: np.ndarray, squared_norms: np.ndarray, total_products: np.ndarray
    ) -> np.ndarray:
        """Return each cluster's term in I2 and, for H2, in E1, from n_r, S_r·S_r and S_r·S."""
        norms = np.sqrt(np.maximum(squared_norms, EPSILON))
        if self.criterion == "i2":
            return np.asarray(norms[None])
        return np.stack([norms, sizes * total_products / (norms * self.total_norm)])

    def _combine_terms(self, totals: np.ndarray) -> np.ndarray:
        return np.asarray(totals[0] if self.criterion == "i2" else totals[0] / np.maximum(totals[1], EPSILON))
