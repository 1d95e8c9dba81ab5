"""The rules that choose the number of clusters (Kulkarni & Pedersen 2006).

Each takes the ascending criterion values for k = 1, 2, 3... and returns k. The names are SenseClusters'.
"""

from typing import Literal

import numpy as np

StoppingRule = Literal["gap", "pk1", "pk2", "pk3"]

MAX_CLUSTERS = 10
PK1_THRESHOLD = -0.7  # SenseClusters' default


def pk1(values: np.ndarray) -> int:
    """Return the last k before the criterion's z-score exceeds `PK1_THRESHOLD`."""
    passed = values[1:] - values.mean() > PK1_THRESHOLD * values.std()
    return int(passed.argmax()) + 1 if passed.any() else 1


def pk2(values: np.ndarray) -> int:
    """Choose k by the ratio of each value to the previous one."""
    return _select_k_by_ratio(values[1:] / values[:-1])


def pk3(values: np.ndarray) -> int:
    """Choose k by the ratio of each value to the mean of its two neighbours."""
    return _select_k_by_ratio(2 * values[1:-1] / (values[:-2] + values[2:]))


def gap(values: np.ndarray, reference_values: np.ndarray) -> int:
    """Return the first k at which the criterion most exceeds that of reference data without clusters."""
    return int(np.argmax(values - reference_values)) + 1


def _select_k_by_ratio(ratios: np.ndarray) -> int:
    """Return the k (from 2) with the smallest ratio more than one standard deviation above 1, or else 1."""
    significant = np.flatnonzero(ratios > 1 + 1e-6 + (ratios.std() if len(ratios) else 0))
    return int(significant[ratios[significant].argmin()]) + 2 if len(significant) else 1
