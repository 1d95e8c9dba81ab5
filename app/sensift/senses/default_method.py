"""The default method: superclusters from a model of "same sense", then N-secting within each."""

import numpy as np

from sensift.clustering.nsecting import run_nsecting_kmeans
from sensift.clustering.spectral import run_spectral_clustering
from sensift.core.linear_model import predict_probabilities
from sensift.core.progress import ProgressCallback
from sensift.core.sparse_vectors import normalize_rows
from sensift.patterns.expressions import Expressions
from sensift.senses.grouping import ClusteringResult
from sensift.senses.landmarks import select_landmarks
from sensift.senses.model_weights import MethodWeights
from sensift.senses.pairwise_model import compute_pair_features
from sensift.senses.rarity import compute_rarity_features, select_priority_uses
from sensift.senses.settings import ClusteringSettings
from sensift.senses.superclusters import find_superclusters
from sensift.senses.vectors import UseStatus
from sensift.senses.views import View, stack_views
from sensift.senses.word_features import WordFeatures

# Relative weights of views. A cluster should read as one way of translating.
CLUSTER_VIEW_WEIGHTS = {"matrix": 1, "synonyms": 0.15, "source_context": 0.15}
FIXED_K_VIEW_WEIGHTS = {
    "primary": 1,
    "synonyms": 0.3,
    "frame": 0.12,
    "target_context": 3,
    "source_context": 1,
}


def cluster_uses(
    word: WordFeatures,
    expressions: Expressions,
    weights: MethodWeights,
    m: int,
    settings: ClusteringSettings,
    rng: np.random.Generator,
    progress: ProgressCallback,
) -> ClusteringResult:
    """Return clusters of at most `m` uses in at most `settings.k` superclusters, or as many as fit."""
    vectors = word.vectors
    k = settings.k
    progress("Finding the senses", 0)
    landmarks = select_landmarks(word, settings.seed)
    same_sense = predict_probabilities(compute_pair_features(landmarks, expressions), weights["pairs"])
    senses = find_superclusters(landmarks, same_sense, expressions)
    views = {"matrix": View(normalize_rows(vectors.matrix)), **word.primary_views, **word.context_views}
    superclusters = np.unique(_cluster_with_fixed_k(word, k, rng) if k else senses, return_inverse=True)[1]

    points = normalize_rows(stack_views(views, CLUSTER_VIEW_WEIGHTS))
    kinds = superclusters * len(UseStatus) + vectors.status
    clusters = run_nsecting_kmeans(
        points, kinds, m, rng, True, lambda stage, share: progress(stage, 0.4 + 0.3 * share)
    )
    parents = np.empty(clusters.max() + 1, np.int64)
    parents[clusters] = superclusters

    progress("Finding the rare uses", 0.7)
    rarity_features = compute_rarity_features(landmarks, same_sense, senses, expressions)
    rarity = predict_probabilities(rarity_features, weights["rarity"])
    rarity = np.where(vectors.repeats < 0, rarity, rarity[vectors.repeats])
    return ClusteringResult(
        points=points,
        similarity_vectors=word.similarity_vectors,
        cluster=clusters,
        parent=parents,
        rarity=rarity,
        priority_uses=select_priority_uses(landmarks, same_sense, senses, rarity),
    )


def _cluster_with_fixed_k(word: WordFeatures, k: int, rng: np.random.Generator) -> np.ndarray:
    """Return each use's group, of at most `k`. A given `k` asks for the main divisions, not for senses."""
    counted_uses = np.flatnonzero(word.vectors.is_counted)
    # The more alike the translations are, the less they tell, and the more the contexts count.
    homogeneity = (word.primary_views["primary"].matrix[counted_uses].mean(axis=0) ** 2).sum() + 0.01
    weights = {
        name: weight * (homogeneity if name.endswith("_context") else 1)
        for name, weight in FIXED_K_VIEW_WEIGHTS.items()
    }
    points = stack_views({**word.primary_views, **word.context_views}, weights)
    return run_spectral_clustering(points, counted_uses, k, rng)
