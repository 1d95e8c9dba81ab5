"""The user's settings for an analysis."""

from dataclasses import dataclass
from typing import Literal, get_args

from sensift.errors import InputError

Preset = Literal["default", "paper"]


@dataclass(frozen=True)
class ClusteringSettings:
    preset: Preset = "default"
    k: int | None = None  # the number of superclusters; None leaves it to the method
    m: int | None = None  # the maximum cluster size; None leaves it to the method
    seed: int = 0

    def __post_init__(self) -> None:
        if self.preset not in get_args(Preset):
            raise InputError(f"There is no preset '{self.preset}'. Choose 'default' or 'paper'.")
        if self.k is not None and self.k < 1:
            raise InputError(f"K, the number of superclusters, must be 1 or more, not {self.k}.")
        if self.m is not None and self.m < 1:
            raise InputError(f"m, the most uses in one cluster, must be 1 or more, not {self.m}.")
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")
