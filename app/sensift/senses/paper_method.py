"""The method of Schwarz (2010): N-secting K-means, then K-means on the clusters' centroids."""

import numpy as np

from sensift.clustering.kmeans import run_kmeans
from sensift.clustering.nsecting import run_nsecting_kmeans
from sensift.core.progress import ProgressCallback
from sensift.core.sparse_vectors import compute_integrity, normalize_rows, sum_rows_by_group, to_float32_csr
from sensift.senses.grouping import ClusteringResult
from sensift.senses.vectors import UseStatus, UseVectors

DEFAULT_SUPERCLUSTER_COUNT = 4  # the paper gives none; chosen on the tuning half of nt11


def cluster_uses(
    vectors: UseVectors, m: int, k: int | None, rng: np.random.Generator, progress: ProgressCallback
) -> ClusteringResult:
    points = normalize_rows(to_float32_csr(vectors.matrix))
    cluster = run_nsecting_kmeans(points, np.zeros_like(vectors.status), m, rng, progress=progress)
    # Paraphrased and broken uses are then taken out into clusters of their own.
    cluster = np.unique(cluster * len(UseStatus) + vectors.status, return_inverse=True)[1]
    cluster_sums = sum_rows_by_group(points, cluster)
    sizes = np.bincount(cluster)
    # A centroid of uses without links has no direction, and must not take up one of the K.
    weights = np.where(np.diff(cluster_sums.indptr) > 0, 1, 1e-9)
    parent = run_kmeans(
        normalize_rows(cluster_sums), weights, np.arange(len(sizes)), k or DEFAULT_SUPERCLUSTER_COUNT, rng
    )
    rarity = 1 - np.nan_to_num(compute_integrity(cluster_sums, sizes))[cluster]
    return ClusteringResult(points, points, cluster, parent, rarity, cluster[:0])
