"""The steps of the `regroup` option that a supercluster's card offers."""

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.senses.regrouping import rank_similar_superclusters
from sensift.words.analysis import WordAnalysis

MAX_MERGE_CANDIDATES = 100


def append_regroup_step(word: WordAnalysis, operation: str, *numbers: int) -> tuple[str, ...]:
    """Return the steps of `word`, then `operation` ("split" or "merge") on the superclusters `numbers`."""
    use_ids = _get_representative_use_ids(word)
    return *word.plan.options.regroup, "-".join([operation, *(use_ids[number - 1] for number in numbers)])


def list_merge_candidates(word: WordAnalysis, number: int) -> list[int]:
    """Return the numbers of the other superclusters, the most similar to supercluster `number` first."""
    indices = rank_similar_superclusters(word.analysis, number - 1)
    return [index + 1 for index in indices[:MAX_MERGE_CANDIDATES]]


@cache_on_owner
def _get_representative_use_ids(word: WordAnalysis) -> list[str]:
    """Return the least rare use of each supercluster's first cluster, which is its largest."""
    order = np.lexsort((word.analysis.rarity, word.analysis.cluster))
    first_indices = np.unique(word.analysis.supercluster[order], return_index=True)[1]
    return [word.format_use_id(use) for use in order[first_indices].tolist()]
