"""The features of the model of "this use has this sense"."""

from collections.abc import Sequence

import numpy as np

from sensift.core.sparse_vectors import encode_one_hot
from sensift.words.analysis import WordAnalysis
from sensift.words.coverage.descriptions import SenseDescription
from sensift.words.coverage.source_matching import SourceMatcher
from sensift.words.coverage.target_matching import TargetMatcher

# A feature that is present whenever a sense has that kind of text, and the name of the indicator.
INDICATORS = {
    "lexical_form": "has_lexical_form",
    "grammatical_form": "has_grammatical_form",
    "same_voice": "has_example",
    "definition_synonym": "has_definition",
    "equivalent_linked": "has_equivalent",
}
# These are also compared with the sense's best supercluster, because their scale differs by sense.
RELATIVE_FEATURES = (
    "equivalent_linked",
    "equivalent_synonym",
    "equivalent_embedding",
    "definition_synonym",
    "definition_embedding",
    "example_collocate",
    "example_similar_collocate",
)


def average_by_group(values: np.ndarray, groups: np.ndarray, prior_count: float = 0) -> np.ndarray:
    """Return the mean of `values` (uses, columns) per group, shrunk as if by `prior_count` rows of zeros."""
    sizes = np.bincount(groups) + prior_count
    return np.asarray(encode_one_hot(groups).T @ values / sizes.clip(1)[:, None], np.float32)


def compute_match_features(
    word: WordAnalysis, uses: np.ndarray, senses: Sequence[SenseDescription]
) -> dict[str, np.ndarray]:
    """Return features that broadcast to (uses, senses). A sense's column does not depend on other senses.

    Each match is also averaged over the use's cluster and supercluster, so that one match counts for little.
    """
    source = SourceMatcher(word, uses)
    target = TargetMatcher(source)
    columns = [source.match_sense(sense) | target.match_sense(sense) for sense in senses]
    features = {
        indicator: np.array([[name in column for column in columns]], np.float32)
        for name, indicator in INDICATORS.items()
    }
    has_only_equivalents = (1 - features["has_example"]) * (1 - features["has_definition"])
    is_plain = (1 - features["has_lexical_form"]) * (1 - features["has_grammatical_form"])
    clusters = word.analysis.cluster[uses]
    superclusters = word.analysis.supercluster[uses]
    for name in sorted(set().union(*columns)):
        values = np.zeros((len(uses), len(senses)), np.float32)
        for index, column in enumerate(columns):
            values[:, index] = column.get(name, 0)
        means = average_by_group(values, superclusters, 0.5)
        features[name] = values
        features[f"supercluster_{name}"] = means[superclusters]
        if name in RELATIVE_FEATURES:
            features[f"cluster_{name}"] = average_by_group(values, clusters, 0.5)[clusters]
            features[f"relative_{name}"] = ((means / (means.max(axis=0) + 0.02)) ** 2)[superclusters]
            features[f"overall_{name}"] = values.mean(axis=0, keepdims=True)
        if name.startswith("equivalent"):
            features[f"alone_{name}"] = means[superclusters] * has_only_equivalents * is_plain
    is_expression = word.analysis.expression[uses, None] >= 0
    return features | {
        "has_only_equivalents": has_only_equivalents,
        "plain_sense_of_expression": (is_plain * is_expression).astype(np.float32),
    }
