"""The fitted weights of the default method. `python -m benchmarks.fit_senses` writes them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from sensift.core.linear_model import Weights
from sensift.senses.word_features import WordFeatures

WEIGHTS_PATH = Path(__file__).with_name("model_weights.json")

# The weights of the models "expressions", "pairs" and "rarity".
type MethodWeights = Mapping[str, Weights]


def get_configuration_name(word: WordFeatures) -> str:
    """Return the key of `WEIGHTS_PATH` for the kinds of evidence that `word` has."""
    return ("translations" if word.uses_translations else "contexts") + (
        "+encoder" if word.encode_uses else ""
    )


@cache
def load_method_weights(configuration_name: str) -> MethodWeights:
    weights: MethodWeights = json.loads(WEIGHTS_PATH.read_bytes())[configuration_name]
    return weights
