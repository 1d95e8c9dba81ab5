"""The options of a word's analysis, shared by the pages, the API and the command line."""

import re
from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

from sensift.errors import InputError
from sensift.senses.settings import ClusteringSettings, Preset

EvidenceKind = Literal["translations", "contexts", "both"]
MAX_K = 1000
MAX_M = 10**9
MAX_REGROUP_STEPS = 100
USE_ID_PATTERN = r"[0-9]{1,9}\.[0-9]{1,4}"
REGROUP_STEP_PATTERN = re.compile(f"(split|merge-{USE_ID_PATTERN})-{USE_ID_PATTERN}")


@dataclass(frozen=True)
class Options:
    language: str | None = None  # the headword language; by default the corpus's first
    languages: tuple[str, ...] = ()  # the target languages to cluster on; by default all
    evidence: EvidenceKind | None = None  # translations by default, or contexts where there are none
    pos: str | None = None  # one part of speech, where the corpus has them
    preset: Preset = "default"
    k: int | None = None
    m: int | None = None
    seed: int = 0
    encoder: str | None = None  # a directory, or a model in the Hugging Face cache
    regroup: tuple[str, ...] = ()  # splits and merges of superclusters; see `words.regrouping`

    def __post_init__(self) -> None:
        if self.evidence not in (None, *get_args(EvidenceKind)):
            raise InputError(
                f"The evidence is one of {', '.join(get_args(EvidenceKind))}, not {self.evidence}."
            )
        if (self.settings.k or 0) > MAX_K or (self.m or 0) > MAX_M:
            raise InputError(f"K is at most {MAX_K:,}, and m at most {MAX_M:,}.")
        if self.encoder and self.preset == "paper":
            raise InputError("The preset “paper” uses no encoder. Choose one of the two.")
        if len(self.regroup) > MAX_REGROUP_STEPS:
            raise InputError(f"regroup has {len(self.regroup)} steps, and the limit is {MAX_REGROUP_STEPS}.")
        for step in self.regroup:
            if not REGROUP_STEP_PATTERN.fullmatch(step):
                raise InputError(
                    f"A step of regroup is split-ROW.TOKEN or merge-ROW.TOKEN-ROW.TOKEN, not “{step[:60]}”."
                )

    @property
    def settings(self) -> ClusteringSettings:
        return ClusteringSettings(self.preset, self.k, self.m, self.seed)

    def to_record(self) -> dict[str, Any]:
        """Serialize for job arguments and URLs."""
        return {
            "language": self.language,
            "languages": self.languages,
            "evidence": self.evidence,
            "pos": self.pos,
            "preset": self.preset,
            "k": self.k,
            "m": self.m,
            "seed": self.seed,
            "encoder": self.encoder,
            "regroup": self.regroup,
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(
            language=record["language"],
            languages=tuple(record["languages"]),
            evidence=record["evidence"],
            pos=record["pos"],
            preset=record["preset"],
            k=record["k"],
            m=record["m"],
            seed=record["seed"],
            encoder=record.get("encoder"),
            regroup=tuple(record.get("regroup", ())),
        )

    def get_non_default_values(self) -> dict[str, object]:
        """Return the options that differ from the defaults, by URL parameter name."""
        defaults = Options().to_record()
        return {name: value for name, value in self.to_record().items() if value != defaults[name]}
