"""Logistic models whose weights are stored as data."""

from collections.abc import Mapping
from math import prod

import numpy as np
from scipy.special import expit

# Feature name to values, all broadcastable to one shape.
type Features = Mapping[str, np.ndarray | float]
# Term to weight. A term is "intercept", a feature's name, or "FEATURE*SCALAR_FEATURE" for their product.
type Weights = Mapping[str, float]


def predict_probabilities(features: Features, weights: Weights) -> np.ndarray:
    """Return the logistic function of the weighted sum of the terms. A missing feature counts as 0."""
    effective_weights: dict[str, float] = {}
    for term, weight in weights.items():
        name, *scalars = term.split("*")
        if name in features:
            factor = prod(float(features[scalar]) for scalar in scalars)
            effective_weights[name] = effective_weights.get(name, 0) + weight * factor
    log_odds = np.full(
        np.broadcast_shapes(*map(np.shape, features.values())), weights["intercept"], np.float32
    )
    for name, weight in effective_weights.items():
        log_odds += np.float32(weight) * features[name]
    return np.asarray(expit(log_odds))
