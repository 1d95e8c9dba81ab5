"""What an audit reports."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, Self

import numpy as np

FindingKind = Literal["missing-sense", "missing-equivalent", "unattested-sense", "missing-headword"]

SKETCH_SIZE = 12
MIN_SKETCH_SIMILARITY = 0.4


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: FindingKind
    headword: str
    score: float  # from 0 to 1
    reason: str
    # What the finding is about: the citation form of an expression, a missing equivalent, or a sense's name.
    subject: str = ""
    sense_key: str = ""  # of the existing sense, if the finding is about one
    equivalents: dict[str, list[str]]  # those that accepting adds, by language tag
    use_count: int = 0
    best_positions: tuple[int, ...] = ()  # the position keys of the uses that are displayed
    # Of a missing sense: the smallest digests of its sentences, which identify it after a re-import.
    sketch: tuple[int, ...] = ()

    @cached_property
    def key(self) -> str:
        identity = self.kind, self.headword, self.sense_key, self.subject, self.sketch
        return blake2b(repr(identity).encode(), digest_size=10).hexdigest()

    def is_same_as(self, other: Finding) -> bool:
        """Return whether `other`, from another audit, reports the same thing."""
        if (self.kind, self.headword, self.sense_key) != (other.kind, other.headword, other.sense_key):
            return False
        if self.subject == other.subject and (self.subject or not self.sketch):
            return True
        # The share of the union's smallest digests that both have estimates the Jaccard similarity.
        union = sorted({*self.sketch, *other.sketch})[:SKETCH_SIZE]
        shared = set(union).intersection(self.sketch, other.sketch)
        return bool(shared) and len(shared) >= MIN_SKETCH_SIMILARITY * len(union)

    def to_record(self) -> dict[str, Any]:
        """Serialize for the store."""
        return {
            "kind": self.kind,
            "headword": self.headword,
            "score": self.score,
            "reason": self.reason,
            "subject": self.subject,
            "sense_key": self.sense_key,
            "equivalents": self.equivalents,
            "use_count": self.use_count,
            "best_positions": self.best_positions,
            "sketch": self.sketch,
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(
            kind=record["kind"],
            headword=record["headword"],
            score=record["score"],
            reason=record["reason"],
            subject=record["subject"],
            sense_key=record["sense_key"],
            equivalents=record["equivalents"],
            use_count=record["use_count"],
            best_positions=tuple(record["best_positions"]),
            sketch=tuple(record["sketch"]),
        )


class FindingWithUses(NamedTuple):
    finding: Finding
    positions: np.ndarray  # the position keys of all its uses, the best first


def make_sketch(sentence_digests: np.ndarray) -> tuple[int, ...]:
    """Return the bottom-k sketch of the uint64 `sentence_digests`, as 32-bit values."""
    return tuple(np.unique(sentence_digests >> np.uint64(32))[:SKETCH_SIZE].tolist())
