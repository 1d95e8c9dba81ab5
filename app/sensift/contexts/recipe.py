"""The settings of the SenseClusters methods, and Purandare's presets."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self, get_args, get_origin

from sensift.clustering.cluto import ClusteringMethod, CriterionFunction
from sensift.clustering.stopping_rules import StoppingRule
from sensift.errors import InputError

FeatureType = Literal["unigrams", "bigrams", "cooccurrences", "target-cooccurrences"]

# The papers write I2 and H2 in upper case.
CASE_INSENSITIVE_FIELDS = {"features", "measure", "space", "method", "criterion", "stop"}
MAX_WINDOW = 50
FIELD_RANGES = {
    "window": (2, MAX_WINDOW),
    "frequency_cut": (1, 10**9),
    "log_likelihood": (0, 10**9),
    "svd": (0, 100),
}


@dataclass(frozen=True)
class Recipe:
    features: FeatureType = "unigrams"
    window: int = 5  # maximum span of a pair in words, including its own two
    frequency_cut: int = 2  # minimum count of a feature in the training text
    log_likelihood: float = 3.841  # minimum G² of a pair; the default is p = 0.05
    order: Literal[1, 2] = 1
    svd: float = 0  # the per cent of the dimensions that SVD keeps; 0 for no SVD
    measure: Literal["cosine", "matching"] = "cosine"
    space: Literal["vector", "similarity"] = "vector"
    method: ClusteringMethod = "rb"
    criterion: CriterionFunction = "i2"
    stop: StoppingRule = "pk2"
    stop_words: frozenset[str] | None = None  # None for the built-in lists
    glosses: str | None = None  # a lexicon installed in wn, or a WN-LMF file

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            name = field.name.replace("_", "-")
            if get_origin(field.type) is Literal and value not in get_args(field.type):
                choices = ", ".join(map(str, get_args(field.type)))
                raise InputError(f"'{value}' is not a choice for {name}. Choose from: {choices}.")
            if (limits := FIELD_RANGES.get(field.name)) and not limits[0] <= value <= limits[1]:
                raise InputError(f"{name} must be from {limits[0]} to {limits[1]:,}, not {value}.")
        if self.measure == "matching" and self.space == "vector":
            raise InputError("The matching measure needs the similarity space: add --space similarity.")
        if self.glosses and self.order == 1:
            raise InputError("Glosses extend the word vectors of second-order contexts: add --order 2.")

    @classmethod
    def of(cls, preset: str | None = None, **changes: Any) -> Self:
        """Return `preset` (or the defaults) with `changes` applied, along with the settings that they
        require.
        """
        if preset and preset.upper() not in PRESETS:
            raise InputError(f"There is no preset '{preset}'. Choose from: {', '.join(PRESETS)}.")
        changes |= {name: changes[name].lower() for name in CASE_INSENSITIVE_FIELDS & changes.keys()}
        if changes.get("measure") == "matching":
            changes.setdefault("space", "similarity")
        if changes.get("glosses"):
            changes.setdefault("order", 2)
        return cls(**vars(PRESETS[preset.upper()]) | changes) if preset else cls(**changes)


_PB1 = Recipe(features="target-cooccurrences", order=1, space="similarity", method="agglo")
_SC1 = Recipe(features="cooccurrences", order=2, svd=2, space="vector", method="rb")

# After Pedersen & Bruce (1997) and Schütze (1998).
PRESETS = {
    "PB1": _PB1,
    "PB2": replace(_PB1, space="vector", method="rb"),
    "PB3": replace(_PB1, features="bigrams"),
    "SC1": _SC1,
    "SC2": replace(_SC1, space="similarity", method="agglo"),
    "SC3": replace(_SC1, features="bigrams"),
}
