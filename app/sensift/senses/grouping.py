"""The result of a clustering method, before renumbering and integrity scores."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array


class ClusteringResult(NamedTuple):
    points: csr_array  # the unit vectors that were clustered
    similarity_vectors: csr_array  # the vectors whose dot products are the similarities of uses
    cluster: np.ndarray  # per use, from 0 without gaps
    parent: np.ndarray  # per cluster, its supercluster
    rarity: np.ndarray  # per use
    priority_uses: np.ndarray  # the uses to read before all others, which follow by rarity
