"""The units that are compared with an entry: the uses that share a cluster and an expression."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from sensift.core.owner_cache import cache_on_owner
from sensift.core.sparse_vectors import compute_row_norms, sum_rows_by_group
from sensift.senses.analysis import SenseAnalysis
from sensift.senses.evidence import mix_bits
from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.language_resources import get_language_resources

MAX_SAMPLE_USES = 1200  # approximate, since every cell is sampled


@dataclass(frozen=True)
class Cells:
    analysis: SenseAnalysis
    of_use: np.ndarray  # (uses,) the cell index, or -1 for a broken use
    sample: np.ndarray  # ascending use indices, with some of each cell
    # Per use. These tell a homograph, such as a noun among the uses of a verb, from a sense.
    forms: np.ndarray  # a number for each form of the headword
    previous_roles: np.ndarray  # the `SyntacticRole` of the previous token
    next_roles: np.ndarray
    has_other_lemma: np.ndarray  # whether the lemmatiser preferred another reading

    def __len__(self) -> int:
        return len(self.sizes)

    def sum_values(self, values: np.ndarray) -> np.ndarray:
        """Sum `values` (uses,) per cell. A repeated sentence counts once."""
        return np.bincount(self.of_use + 1, values * (self.analysis.repeats < 0))[1:]

    @cached_property
    def label_counts(self) -> dict[str, np.ndarray]:
        """The counts (cells, distinct values) of the forms and of the adjacent roles."""
        arrays = {"form": self.forms, "previous_role": self.previous_roles, "next_role": self.next_roles}
        return {
            name: np.column_stack([self.sum_values(labels == label) for label in np.unique(labels)])
            for name, labels in arrays.items()
        }

    def list_uses(self, cell_mask: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.append(cell_mask, False)[self.of_use])

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.sum_values(np.ones(len(self.of_use)))

    @cached_property
    def first_uses(self) -> np.ndarray:
        cells, uses = np.unique(self.of_use, return_index=True)
        return np.asarray(uses[cells >= 0])

    @cached_property
    def _sums(self) -> csr_array:
        weights = (self.analysis.repeats < 0).astype(np.float32)
        return sum_rows_by_group(self.analysis.vectors, self.of_use, weights)

    @cached_property
    def similarity_sums(self) -> np.ndarray:
        """(cells, cells): the total similarity of the pairs of distinct uses."""
        own_similarities = self.sum_values(compute_row_norms(self.analysis.vectors) ** 2)
        return np.asarray((self._sums @ self._sums.T).toarray() - np.diag(own_similarities)).clip(0)


@cache_on_owner
def get_cells(word: WordAnalysis) -> Cells:
    analysis = word.analysis
    valid_uses = np.flatnonzero(analysis.status != UseStatus.BROKEN)
    keys = analysis.cluster * (len(analysis.citation_forms) + 1) + analysis.expression
    _, cells, sizes = np.unique(keys[valid_uses], return_inverse=True, return_counts=True)
    of_use = np.full(len(word), -1)
    of_use[valid_uses] = cells
    order = np.lexsort((mix_bits(valid_uses), cells))
    ranks = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[cells[order]]
    quotas = sizes * MAX_SAMPLE_USES / max(len(valid_uses), 1)
    resources = get_language_resources(word.corpus, word.language)
    head_types = word.matches.types[word.matches.tokens.offsets[:-1]]
    lemmas = resources.lemma_of_type[head_types]
    return Cells(
        analysis=analysis,
        of_use=of_use,
        sample=np.sort(valid_uses[order[ranks < quotas[cells[order]]]]),
        forms=resources.form_of_type[head_types],
        previous_roles=resources.role_of_type[word.matches.before[:, 0]],
        next_roles=resources.role_of_type[word.matches.after[:, 0]],
        has_other_lemma=lemmas != np.bincount(lemmas).argmax(),
    )
