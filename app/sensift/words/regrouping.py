"""The `regroup` option: the user's splits and merges of superclusters, as a sequence of steps.

A step is `split-USE` or `merge-USE-USE`, where USE is the `ROW.TOKEN` of a member of the supercluster.
Unlike a supercluster's number, that stays meaningful when a corrected link or form changes the clusters.
"""

from collections.abc import Sequence

import numpy as np

from sensift.search.matching import Matches
from sensift.senses.analysis import SenseAnalysis
from sensift.senses.regrouping import merge_superclusters, split_supercluster


def apply_regroup_steps(
    analysis: SenseAnalysis, matches: Matches, steps: Sequence[str], seed: int
) -> SenseAnalysis:
    """Apply `steps`, which `Options` has validated. A step is skipped if `matches` lacks one of its uses."""
    for step in steps:
        operation, *use_ids = step.split("-")
        indices = [
            int(analysis.supercluster[use]) for use_id in use_ids for use in _find_uses(matches, use_id)
        ]
        match operation, indices:
            case "split", [index]:
                analysis = split_supercluster(analysis, index, seed)
            case "merge", [first, second]:
                analysis = merge_superclusters(analysis, first, second)
    return analysis


def _find_uses(matches: Matches, use_id: str) -> np.ndarray:
    """Return the index of the use `use_id` in an array, which is empty if there is no such use."""
    row, token = map(int, use_id.split("."))
    return np.flatnonzero((matches.rows == row - 1) & (matches.first_tokens == token - 1))
