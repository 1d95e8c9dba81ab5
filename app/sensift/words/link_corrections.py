"""Replacing the aligner's links with those that the user corrected."""

from dataclasses import replace

import numpy as np

from sensift.core.ragged import RaggedArray, lengths_to_offsets
from sensift.corpus.model import LINK_DTYPE, Alignment, Corpus
from sensift.review.entry import Entry, decode_position
from sensift.search.matching import Matches

# Language, row, the use's first token, and the position and form of each word that translates it.
LinkCorrection = tuple[str, int, int, tuple[tuple[int, str], ...]]


def get_link_corrections(entry: Entry) -> tuple[LinkCorrection, ...]:
    return tuple(
        (language, *decode_position(position), tuple(map(tuple, words)))
        for language, corrections in sorted(entry.get_prefixed_fields("links").items())
        for position, words in sorted(corrections.items())
        if position >= 0
    )


def apply_link_corrections(
    excerpt: Corpus, source: str, matches: Matches, corrections: tuple[LinkCorrection, ...]
) -> Corpus:
    """Return `excerpt` with `corrections` applied. `matches.rows` index the whole corpus."""
    alignments = dict(excerpt.alignments)
    for language, row, token, words in corrections:
        row_indices = np.flatnonzero(excerpt.row_indices == row)
        uses = np.flatnonzero(matches.rows == row).tolist()
        source_tokens = next((matches.tokens[use] for use in uses if matches.tokens[use][0] == token), None)
        if source_tokens is None or not len(row_indices) or (source, language) not in alignments:
            continue
        side = excerpt.sides[language]
        forms = [side.vocabulary.forms[word] for word in side.tokens[row_indices[0]]]
        # A re-import may move a word within its sentence. If the word is missing, the correction is skipped.
        if all(form in forms for _, form in words):
            targets = [
                min(
                    (abs(index - old_index), index)
                    for index, candidate in enumerate(forms)
                    if candidate == form
                )[1]
                for old_index, form in words
            ]
            alignments[source, language] = _replace_links(
                alignments[source, language], row_indices[0], source_tokens, targets
            )
    return replace(excerpt, alignments=alignments)


def _replace_links(alignment: Alignment, row: int, sources: np.ndarray, targets: list[int]) -> Alignment:
    links = alignment.links
    fit = alignment.fit.copy()
    other_links = links[row][~np.isin(links[row]["source"], sources)]
    new_links = np.sort(
        np.concatenate([other_links, np.array([(sources[0], target, 1) for target in targets], LINK_DTYPE)])
    )
    values = np.concatenate(
        [links.values[: links.offsets[row]], new_links, links.values[links.offsets[row + 1] :]]
    )
    lengths = links.lengths
    lengths[row] = len(new_links)
    if targets:
        fit[row] = 1  # the user has confirmed the sentence alignment
    return Alignment(RaggedArray(values, lengths_to_offsets(lengths)), fit)
