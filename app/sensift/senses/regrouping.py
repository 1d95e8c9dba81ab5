"""Splitting and merging the superclusters of a finished analysis, at the user's request."""

from dataclasses import replace

import numpy as np

from sensift.clustering.kmeans import run_kmeans
from sensift.core.sparse_vectors import (
    compute_integrity,
    compute_paired_cosines,
    normalize_rows,
    sum_rows_by_group,
)
from sensift.senses.analysis import SenseAnalysis
from sensift.senses.vectors import UseStatus


def merge_superclusters(analysis: SenseAnalysis, first: int, second: int) -> SenseAnalysis:
    """Merge the superclusters with the indices `first` and `second`. The result has the lower index."""
    is_merged = np.isin(analysis.supercluster, (first, second))
    return _renumber_groups(
        analysis, analysis.cluster, np.where(is_merged, min(first, second), analysis.supercluster)
    )


def split_supercluster(analysis: SenseAnalysis, index: int, seed: int) -> SenseAnalysis:
    """Bisect supercluster `index` by K-means. The larger part keeps `index`, and the other follows it.

    Clusters stay whole, unless the supercluster has only one. A single use cannot be split.
    """
    members = np.flatnonzero(analysis.supercluster == index)
    if len(members) < 2:
        return analysis
    units = np.unique(analysis.cluster[members], return_inverse=True)[1]
    if not units.any():
        units = np.arange(len(members))
    centroids = normalize_rows(sum_rows_by_group(analysis.vectors[members], units))
    sizes = np.bincount(units)
    labels = run_kmeans(centroids, sizes.astype(float), np.arange(len(sizes)), 2, np.random.default_rng(seed))
    if (labels == labels[0]).all():  # the centroids are identical
        labels = np.arange(len(sizes)) * 2 // len(sizes)
    is_moved = np.zeros(len(analysis), bool)
    is_moved[members] = labels[units] != np.bincount(labels, sizes).argmax()
    return _renumber_groups(analysis, 2 * analysis.cluster + is_moved, 2 * analysis.supercluster + is_moved)


def rank_similar_superclusters(analysis: SenseAnalysis, index: int) -> list[int]:
    """Return the indices of the other superclusters, by descending cosine to the centroid of `index`."""
    centroids = normalize_rows(sum_rows_by_group(analysis.vectors, analysis.supercluster))
    cosines = centroids @ centroids[[index]].toarray()[0]
    return [other for other in np.argsort(-cosines, kind="stable").tolist() if other != index]


def _renumber_groups(analysis: SenseAnalysis, cluster: np.ndarray, supercluster: np.ndarray) -> SenseAnalysis:
    """Return `analysis` with new per-use labels, which may have gaps. Superclusters keep their order."""
    supercluster = np.unique(supercluster, return_inverse=True)[1]
    _, first_uses, cluster, sizes = np.unique(cluster, True, True, True)
    parent = supercluster[first_uses]
    order = np.lexsort((-sizes, analysis.status[first_uses] == UseStatus.BROKEN, parent))
    cluster = np.argsort(order)[cluster]
    parent = parent[order]
    cluster_sums = sum_rows_by_group(analysis.points, cluster)
    supercluster_sums = sum_rows_by_group(cluster_sums, parent)
    return replace(
        analysis,
        k=supercluster_sums.shape[0],
        cluster=cluster,
        supercluster=supercluster,
        parent=parent,
        integrity=compute_integrity(cluster_sums, sizes[order]),
        similarity=compute_paired_cosines(cluster_sums, supercluster_sums, parent),
        supercluster_integrity=compute_integrity(supercluster_sums, np.bincount(supercluster)),
    )
