"""Lay out uses in 2D: a region per supercluster and a disc per cluster, with similar ones adjacent."""

import numpy as np
from scipy.spatial import KDTree

from sensift.clustering.spectral import compute_spectral_embedding
from sensift.core.sparse_vectors import normalize_rows, sum_rows_by_group
from sensift.senses.analysis import SenseAnalysis

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))  # the angle between consecutive points of a Vogel spiral
DISC_AREA_SHARE = 0.3  # the share of the square that the discs cover
REPULSION_ITERATIONS = 80


def compute_map_coordinates(analysis: SenseAnalysis) -> np.ndarray:
    """Return (uses, 2) coordinates in [0, 1]. Within a cluster's disc, rarer uses are nearer the rim."""
    cluster = analysis.cluster
    use_count = len(analysis)
    if not use_count:
        return np.empty((0, 2))
    sizes = np.bincount(cluster)
    rng = np.random.default_rng(0)
    eigenvalues, axes = compute_spectral_embedding(
        normalize_rows(sum_rows_by_group(analysis.vectors, cluster)), np.arange(len(sizes)), rng
    )
    axes = np.pad(axes * np.maximum(eigenvalues, 0) / np.maximum(abs(axes[:, :1]), 1e-9), ((0, 0), (0, 2)))[
        :, 1:3
    ]
    axes = (axes - axes.min(axis=0)) / np.maximum(np.ptp(axes, axis=0), 1e-9)

    supercluster_sizes = np.bincount(analysis.parent, sizes)
    supercluster_means = np.column_stack(
        [np.bincount(analysis.parent, sizes * axis) / supercluster_sizes for axis in axes.T]
    )
    region_centres = _separate_discs(
        supercluster_means, np.sqrt(2 * DISC_AREA_SHARE / np.pi * supercluster_sizes / use_count), rng
    )
    point_spacing = np.sqrt(DISC_AREA_SHARE / np.pi / use_count)
    centres = region_centres[analysis.parent] + (axes - supercluster_means[analysis.parent]) / 3
    centres = _separate_discs(centres, point_spacing * (np.sqrt(sizes) + 1), rng)

    order = np.lexsort((analysis.rarity, cluster))
    rank = np.empty(use_count)
    rank[order] = np.arange(use_count) - (np.cumsum(sizes) - sizes)[cluster[order]]
    directions = np.column_stack([np.cos(GOLDEN_ANGLE * rank), np.sin(GOLDEN_ANGLE * rank)])
    points = centres[cluster] + point_spacing * np.sqrt(rank + 0.5)[:, None] * directions
    low = points.min(axis=0)
    high = points.max(axis=0)
    return np.asarray(np.clip(0.5 + (points - (low + high) / 2) / max((high - low).max(), 1e-9), 0, 1))


def _separate_discs(centres: np.ndarray, radii: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return `centres` after iterative repulsion, so that the discs barely overlap."""
    centres = centres + rng.normal(0, 1, centres.shape) * radii[:, None] / 4
    for _ in range(REPULSION_ITERATIONS if len(centres) > 1 else 0):
        distances, neighbours = KDTree(centres).query(centres, list(range(2, min(len(centres), 8) + 1)))
        overlaps = np.maximum(radii[:, None] + radii[neighbours] - distances, 0)
        displacement_shares = radii[neighbours] / (radii[:, None] + radii[neighbours])
        displacements = (centres[:, None] - centres[neighbours]) * (
            overlaps * displacement_shares / distances
        )[:, :, None]
        centres += displacements.sum(axis=1)
    return np.asarray(centres)
