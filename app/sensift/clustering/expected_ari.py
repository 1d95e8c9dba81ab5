"""The partition that is expected to agree best with the true classes, given pairwise probabilities.

The number of groups needs no rule of its own: a group is kept only if it raises the expected agreement.
"""

import numpy as np

from sensift.core.jit import jit_kernel

INITIAL_GROUP_COUNTS = 3, 8, 20


def maximize_expected_ari(probabilities: np.ndarray, max_group_count: int) -> np.ndarray:
    """Return a group below `max_group_count` for each item.

    `probabilities` (items, items) is symmetric: the probability that two items are of one class. Several cuts
    of an average-linkage tree are improved by local search, and the best is returned.
    """
    from scipy.cluster.hierarchy import fcluster, linkage  # imported on first use, to keep start-up fast
    from scipy.spatial.distance import squareform

    if len(probabilities) < 3:
        return np.zeros(len(probabilities), np.int64)
    probabilities = probabilities.astype(np.float32)
    np.fill_diagonal(probabilities, 0)
    tree = linkage(1 - squareform(probabilities, checks=False), "average")
    group_counts = sorted({min(count, max_group_count) for count in INITIAL_GROUP_COUNTS})
    starts = (fcluster(tree, count, "maxclust").astype(np.int64) - 1 for count in group_counts)
    results = [run_local_search(probabilities, start, max_group_count) for start in starts]
    return max(results, key=lambda result: result[0])[1]


@jit_kernel
def run_local_search(
    probabilities: np.ndarray, start: np.ndarray, max_group_count: int
) -> tuple[float, np.ndarray]:
    """Move one item at a time while that raises the expected ARI. Return the ARI and the groups."""
    item_count = len(start)
    groups = start.copy()
    affinities = np.zeros((max_group_count, item_count))  # an item's summed probabilities with each group
    sizes = np.zeros(max_group_count)
    # Expected numbers of pairs: in one group and of one class, in one group, and of one class.
    correct_pairs = 0.0
    grouped_pairs = 0.0
    true_pairs = 0.0
    for item in range(item_count):
        correct_pairs += affinities[groups[item], item]
        grouped_pairs += sizes[groups[item]]
        true_pairs += probabilities[item].sum() / 2
        affinities[groups[item]] += probabilities[item]
        sizes[groups[item]] += 1

    best_score = -1.0
    has_moved = True
    while has_moved:
        has_moved = False
        for item in range(item_count):
            old_group = groups[item]
            sizes[old_group] -= 1
            correct_pairs -= affinities[old_group, item]
            grouped_pairs -= sizes[old_group]
            new_group = old_group
            best_score = _compute_ari(
                correct_pairs + affinities[old_group, item],
                grouped_pairs + sizes[old_group],
                true_pairs,
                item_count,
            )
            for group in range(max_group_count):
                score = _compute_ari(
                    correct_pairs + affinities[group, item],
                    grouped_pairs + sizes[group],
                    true_pairs,
                    item_count,
                )
                if score > best_score + 1e-9:
                    best_score = score
                    new_group = group
            correct_pairs += affinities[new_group, item]
            grouped_pairs += sizes[new_group]
            sizes[new_group] += 1
            if new_group != old_group:
                affinities[old_group] -= probabilities[item]
                affinities[new_group] += probabilities[item]
                groups[item] = new_group
                has_moved = True
    return best_score, groups


@jit_kernel
def _compute_ari(correct_pairs: float, grouped_pairs: float, true_pairs: float, item_count: int) -> float:
    chance_pairs = grouped_pairs * true_pairs / max(item_count * (item_count - 1) / 2, 1)
    return (correct_pairs - chance_pairs) / max((grouped_pairs + true_pairs) / 2 - chance_pairs, 1e-9)
