"""The bilingual lexicon aggregated from a corpus's word links."""

import numpy as np
from scipy.sparse import csr_array

from sensift.corpus.model import Alignment, Side

ROW_BATCH_SIZE = 50_000  # bounds the memory of the index arrays


def count_links(source: Side, target: Side, alignment: Alignment) -> csr_array:
    """Return the link count of each lemma pair, of shape `(source_lemma_count, target_lemma_count)`."""
    shape = len(source.vocabulary.lemmas), len(target.vocabulary.lemmas)
    counts = csr_array(shape, dtype=np.int32)
    for batch_start in range(0, len(alignment.links), ROW_BATCH_SIZE):
        links = alignment.links.take_rows(
            np.arange(batch_start, min(batch_start + ROW_BATCH_SIZE, len(alignment.links)))
        )
        rows = links.get_row_indices() + batch_start
        lemma_ids = tuple(
            side.vocabulary.lemma_of[side.tokens.values[side.tokens.offsets[rows] + links.values[field]]]
            for side, field in ((source, "source"), (target, "target"))
        )
        counts += csr_array((np.ones(len(rows), np.int32), lemma_ids), shape=shape)
    return counts
