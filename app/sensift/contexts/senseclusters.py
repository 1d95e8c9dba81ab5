"""The SenseClusters pipeline from vectors on: the measure, the space, the method and the stopping rule."""

from functools import cached_property

import numpy as np

from sensift.clustering import stopping_rules
from sensift.clustering.cluto import ClusteringMethod, ClutoSolver, CriterionFunction
from sensift.clustering.vector_space import VectorSpace, permute_within_columns
from sensift.contexts.recipe import Recipe
from sensift.core.sparse_vectors import divide_rows, encode_one_hot, normalize_rows, sample_indices

# The similarity matrix is quadratic in the use count: at this size, it and its tree take 0.8 GB.
MAX_MATRIX_USES = 8000


class SenseClustersPipeline:
    """Clusters one word's vectors with a recipe's measure and space, caching solvers and solutions."""

    def __init__(self, vectors: VectorSpace, recipe: Recipe, seed: int = 0) -> None:
        self.recipe = recipe
        self.seed = seed
        self.raw_vectors = vectors
        norms = vectors.compute_norms()
        self.rows_with_features = np.flatnonzero(norms > 1e-6)
        if recipe.measure == "cosine":
            self.vectors = VectorSpace(divide_rows(vectors.weights, norms), vectors.basis)
        elif recipe.order == 1 and not recipe.svd:
            # Dot products of binary vectors count the shared features.
            self.vectors = VectorSpace((vectors.weights != 0).astype(np.float32))
        else:
            self.vectors = vectors  # for real numbers, matching is the plain dot product
        self._solvers: dict[tuple[CriterionFunction, bool, bool], ClutoSolver] = {}
        self._solutions: dict[tuple[ClusteringMethod, CriterionFunction, int], np.ndarray] = {}

    def assign_labels(self, method: ClusteringMethod, criterion: CriterionFunction, k: int) -> np.ndarray:
        """Return a label per use. Unsampled uses join the nearest cluster, featureless ones the largest."""
        if not len(self.rows_with_features):
            return np.zeros(len(self.vectors), np.int64)
        rows = self._sample_rows(method)
        sample_labels = self._get_partition(method, criterion, k)
        labels = np.full(len(self.vectors), np.bincount(sample_labels).argmax())
        if len(rows) < len(self.rows_with_features):
            membership = encode_one_hot(sample_labels).toarray() / np.bincount(sample_labels)
            means = self.vectors.take_rows(rows).sum_by_group(membership)
            labels[self.rows_with_features] = self.vectors.dot(means)[self.rows_with_features].argmax(axis=1)
        labels[rows] = sample_labels
        return labels

    def choose_k(
        self, method: ClusteringMethod, criterion: CriterionFunction, rule: stopping_rules.StoppingRule
    ) -> int:
        """Return the cluster count that the stopping `rule` selects."""
        max_k = min(stopping_rules.MAX_CLUSTERS, len(self.rows_with_features))
        if max_k < 2:
            return 1
        if rule != "gap":
            return int(
                getattr(stopping_rules, rule)(self._compute_criterion_values(method, criterion, max_k))
            )
        max_k = min(max_k, len(self._null_pipeline.rows_with_features))
        return stopping_rules.gap(
            *(
                pipeline._compute_criterion_values(method, criterion, max_k)
                for pipeline in (self, self._null_pipeline)
            )
        )

    @cached_property
    def _null_pipeline(self) -> SenseClustersPipeline:
        weights = permute_within_columns(self.raw_vectors.weights, np.random.default_rng(self.seed))
        return SenseClustersPipeline(VectorSpace(weights, self.raw_vectors.basis), self.recipe, self.seed)

    def _compute_criterion_values(
        self, method: ClusteringMethod, criterion: CriterionFunction, max_k: int
    ) -> np.ndarray:
        evaluate_criterion = self._get_solver(method, criterion).evaluate_criterion
        return np.array(
            [evaluate_criterion(self._get_partition(method, criterion, k)) for k in range(1, max_k + 1)]
        )

    def _get_partition(self, method: ClusteringMethod, criterion: CriterionFunction, k: int) -> np.ndarray:
        if (method, criterion, k) not in self._solutions:
            self._solutions[method, criterion, k] = self._get_solver(method, criterion).find_partition(
                method, k
            )
        return self._solutions[method, criterion, k]

    def _sample_rows(self, method: ClusteringMethod) -> np.ndarray:
        if method == "agglo" or self.recipe.space == "similarity":
            return sample_indices(self.rows_with_features, MAX_MATRIX_USES, np.random.default_rng(self.seed))
        return self.rows_with_features

    def _get_solver(self, method: ClusteringMethod, criterion: CriterionFunction) -> ClutoSolver:
        # UPGMA reads the matrix of similarities in either space. The other methods cluster its rows.
        uses_similarity_rows = self.recipe.space == "similarity" and method != "agglo"
        rows = self._sample_rows(method)
        key = criterion, uses_similarity_rows, len(rows) < len(self.rows_with_features)
        if key not in self._solvers:
            space = self.vectors.take_rows(rows)
            space = (
                VectorSpace(normalize_rows(space.compute_similarities())) if uses_similarity_rows else space
            )
            self._solvers[key] = ClutoSolver(space, criterion, self.seed)
        return self._solvers[key]
