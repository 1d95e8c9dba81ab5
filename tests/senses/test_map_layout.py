import numpy as np
from scipy.spatial import KDTree
from senses.linked_corpus import analyse_rows, generate_uses

from sensift.senses.map_layout import compute_map_coordinates


def test_nearest_point_shares_cluster_without_overlap():
    analysis = analyse_rows(generate_uses(400)[0])
    points = compute_map_coordinates(analysis)
    distances, nearest = (result[:, 1] for result in KDTree(points).query(points, 2))
    assert (analysis.cluster[nearest] == analysis.cluster).mean() > 0.9
    assert (analysis.supercluster[nearest] == analysis.supercluster).mean() > 0.98
    assert np.percentile(distances, 1) > 0.01
