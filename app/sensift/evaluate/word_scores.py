"""Scores of one word's analysis against gold classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from sensift.evaluate.metrics import ClusteringScores, score_clustering
from sensift.words.analysis import WordAnalysis

ClusterLevel = Literal["supercluster", "cluster"]


@dataclass(frozen=True)
class EvaluationResult:
    query: str
    use_count: int  # scored uses only
    class_count: int
    group_count: int
    scores: ClusteringScores
    signature: str

    def record(self) -> dict[str, Any]:
        counts = {
            "query": self.query,
            "uses": self.use_count,
            "classes": self.class_count,
            "groups": self.group_count,
        }
        return counts | _round_scores(self.scores) | {"signature": self.signature}


def evaluate_word(
    word: WordAnalysis, uses: np.ndarray, classes: ArrayLike, level: ClusterLevel
) -> EvaluationResult:
    groups = getattr(word.analysis, level)[uses]
    return EvaluationResult(
        query=word.headword,
        use_count=len(uses),
        class_count=len(np.unique(classes)),
        group_count=len(np.unique(groups)),
        scores=score_clustering(classes, groups),
        signature=word.signature,
    )


def summarize_results(results: Sequence[EvaluationResult]) -> dict[str, Any]:
    """Return the mean scores over `results`, as a record whose query is None."""
    means = ClusteringScores(*map(fmean, zip(*(result.scores for result in results), strict=True)))
    use_count = sum(result.use_count for result in results)
    return {"query": None, "words": len(results), "uses": use_count} | _round_scores(means)


def _round_scores(scores: ClusteringScores) -> dict[str, float]:
    return {name: round(value, 4) + 0.0 for name, value in scores._asdict().items()}
