"""Detect rows whose target is an untranslated copy of the source."""

from collections import defaultdict
from itertools import count

import numpy as np

from sensift.align.stems import fold_spelling
from sensift.core.jit import jit_kernel
from sensift.corpus.model import Side

COPY_OVERLAP_THRESHOLD = 0.8  # a row is suspect if a larger share of its source words occurs in the target
TRANSLATION_PRIOR_ODDS = 10.0  # for a suspect row, before its words are scored


def estimate_translation_probability(source: Side, target: Side) -> np.ndarray:
    """Return (rows,) probabilities: near 0 for a copy, unless other rows copy its words too (names)."""
    form_ids: dict[str, int] = defaultdict(count().__next__)
    form_ids[""]  # id 0 is reserved for non-words
    forms = []
    for side in (source, target):
        spellings = [
            fold_spelling(form) if any(map(str.isalpha, form)) else "" for form in side.vocabulary.forms
        ]
        forms.append(np.array([form_ids[form] for form in spellings], np.int32)[side.tokens.values])
    return _score_copied_rows(forms[0], source.tokens.offsets, forms[1], target.tokens.offsets, len(form_ids))


@jit_kernel
def _score_copied_rows(
    source: np.ndarray,
    source_offsets: np.ndarray,
    target: np.ndarray,
    target_offsets: np.ndarray,
    form_count: int,
) -> np.ndarray:
    row_count = len(source_offsets) - 1
    last_row = np.full(form_count, -1)  # the last row whose target contained each form
    occurrence_counts = np.zeros(form_count)
    copied_counts = np.zeros(form_count)
    is_suspect = np.zeros(row_count, np.bool_)
    for row in range(row_count):
        for form in target[target_offsets[row] : target_offsets[row + 1]]:
            last_row[form] = row
        sentence = source[source_offsets[row] : source_offsets[row + 1]]
        word_count = 0
        shared_count = 0
        for form in sentence:
            word_count += form > 0
            shared_count += form > 0 and last_row[form] == row
        is_suspect[row] = shared_count > COPY_OVERLAP_THRESHOLD * word_count
        if not is_suspect[row] and target_offsets[row + 1] > target_offsets[row]:
            for form in sentence:
                occurrence_counts[form] += 1
                copied_counts[form] += last_row[form] == row
    probabilities = np.ones(row_count, np.float32)
    for row in range(row_count):
        if is_suspect[row]:
            odds = TRANSLATION_PRIOR_ODDS
            for form in source[source_offsets[row] : source_offsets[row + 1]]:
                if form > 0:  # a word copied in half of its occurrences is not evidence of a copy
                    odds *= min(
                        2 * float(copied_counts[form] + 0.3) / float(occurrence_counts[form] + 1), 1.0
                    )
            probabilities[row] = odds / (1 + odds)
    return probabilities
