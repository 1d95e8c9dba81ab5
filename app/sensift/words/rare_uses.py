"""Explaining why a use is rare, and finding the most similar uses."""

from dataclasses import dataclass

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.senses.descriptions import RarityReason, find_nearest_uses, find_rarity_reasons
from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import compute_document_spread
from sensift.words.lines import ConcordanceLine, read_lines
from sensift.words.patterns import find_pattern_uses, find_use_pattern

MAX_GROUPED_PARAPHRASES = 2000  # grouped by pattern; the rest stay in the list
# A neighbour counts as similar from this fraction of the nearest neighbour's cosine. More distant ones would
# inflate the document count.
MIN_RELATIVE_SIMILARITY = 0.6


@dataclass(frozen=True)
class RarityExplanation:
    reason: RarityReason
    pattern: str
    similar_lines: list[ConcordanceLine]
    documents: int  # the document count of the use and its similar uses
    pattern_uses: int
    pattern_documents: int


def explain_rarity(word: WordAnalysis, uses: np.ndarray, limit: int = 3) -> list[RarityExplanation]:
    """Return an explanation for each of the use indices `uses`, with up to `limit` similar lines."""
    if not len(uses):
        return []
    neighbours = (find_nearest_uses(word.analysis, use, limit) for use in uses.tolist())
    similar_uses = [
        others[cosines >= MIN_RELATIVE_SIMILARITY * cosines.max(initial=0)] for others, cosines in neighbours
    ]
    lines = {line.use: line for line in read_lines(word, np.unique(np.concatenate(similar_uses)))}

    def explain_use(use: int, others: np.ndarray, reason: RarityReason) -> RarityExplanation:
        pattern = find_use_pattern(word, use)
        pattern_uses = pattern.uses if pattern else others[:0]
        return RarityExplanation(
            reason=reason,
            pattern=pattern.label if pattern else "",
            similar_lines=[lines[other] for other in others.tolist()],
            documents=compute_document_spread(word, np.append(others, use)).documents,
            pattern_uses=len(pattern_uses),
            pattern_documents=compute_document_spread(word, pattern_uses).documents,
        )

    return list(
        map(explain_use, uses.tolist(), similar_uses, find_rarity_reasons(word.analysis, uses), strict=True)
    )


@cache_on_owner
def count_paraphrase_patterns(word: WordAnalysis) -> list[tuple[str, int]]:
    """Return `(label, use_count)` for the source patterns of the paraphrased uses, most frequent first."""
    is_paraphrased = word.analysis.status == UseStatus.PARAPHRASED
    uses = np.flatnonzero(is_paraphrased)[:MAX_GROUPED_PARAPHRASES].tolist()
    patterns = (find_use_pattern(word, use) for use in uses)
    labels = dict.fromkeys(pattern.label for pattern in patterns if pattern)
    counts = [(label, int(is_paraphrased[find_pattern_uses(word, label)].sum())) for label in labels]
    return sorted(counts, key=lambda item: -item[1])
