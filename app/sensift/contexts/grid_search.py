"""Zhila and Gelbukh's grid: 4 kinds of feature, 7 methods with their criteria, and 4 stopping rules."""

from typing import NamedTuple, get_args

import numpy as np

from sensift.clustering.cluto import ClusteringMethod, CriterionFunction, relabel_by_size
from sensift.clustering.stopping_rules import StoppingRule
from sensift.contexts.features import ContextVectorizer
from sensift.contexts.passages import TokenisedPassages
from sensift.contexts.recipe import FeatureType, Recipe
from sensift.contexts.senseclusters import SenseClustersPipeline

# UPGMA has no criterion of its own. The stopping rules read I2 of its clusters.
METHOD_CRITERION_PAIRS: list[tuple[ClusteringMethod, CriterionFunction]] = [
    *(
        (method, criterion)
        for method in get_args(ClusteringMethod)
        if method != "agglo"
        for criterion in get_args(CriterionFunction)
    ),
    ("agglo", "i2"),
]


class GridRun(NamedTuple):
    features: str
    method: str
    criterion: str
    stop: str
    clusters: np.ndarray  # per use


def run_grid_for_features(contexts: TokenisedPassages, features: FeatureType, seed: int) -> list[GridRun]:
    """Run the 28 settings for one feature type, sharing the vectors and the solutions for each k."""
    recipe = Recipe(features, window=5, frequency_cut=3, order=2, space="vector")
    pipeline = SenseClustersPipeline(
        ContextVectorizer(contexts, recipe).build_vector_space(contexts), recipe, seed
    )
    return [
        GridRun(
            features,
            method,
            "upgma" if method == "agglo" else criterion,
            rule,
            relabel_by_size(
                pipeline.assign_labels(method, criterion, pipeline.choose_k(method, criterion, rule))
            ),
        )
        for method, criterion in METHOD_CRITERION_PAIRS
        for rule in get_args(StoppingRule)
    ]
