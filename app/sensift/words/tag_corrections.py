"""The part of speech of each use: that of its first token, unless the user has corrected it."""

from dataclasses import replace

import numpy as np

from sensift.corpus.model import Vocabulary
from sensift.review.entry import Entry, encode_position
from sensift.search.matching import Matches

TagCorrection = tuple[int, str]  # the use's position key, and its tag


def get_tag_corrections(entry: Entry) -> tuple[TagCorrection, ...]:
    return tuple(sorted(item for item in entry.get_field_values("pos").items() if item[0] >= 0))


def get_match_tags(
    matches: Matches, vocabulary: Vocabulary, corrections: tuple[TagCorrection, ...]
) -> np.ndarray:
    """Return an object array with the tag of each use, or "". `matches.rows` index the whole corpus."""
    word_types, type_indices = np.unique(matches.types[matches.tokens.offsets[:-1]], return_inverse=True)
    tags = np.array([vocabulary.tags[word_type] for word_type in word_types.tolist()], object)[type_indices]
    if corrections:
        tag_by_position = dict(corrections)
        positions = encode_position(matches.rows, matches.first_tokens)
        for use in np.flatnonzero(np.isin(positions, list(tag_by_position))).tolist():
            tags[use] = tag_by_position[positions[use]]
    return tags


def filter_matches_by_tag(
    matches: Matches,
    row_indices: np.ndarray,
    vocabulary: Vocabulary,
    corrections: tuple[TagCorrection, ...],
    tag: str,
) -> Matches:
    """Return the uses that have `tag`, in any letter case. `matches.rows` index `row_indices`."""
    tags = get_match_tags(replace(matches, rows=row_indices[matches.rows]), vocabulary, corrections)
    is_selected = np.array([use_tag.lower() == tag.lower() for use_tag in tags], bool)
    return Matches(
        rows=matches.rows[is_selected],
        tokens=matches.tokens.take_rows(np.flatnonzero(is_selected)),
        types=matches.types[np.repeat(is_selected, matches.tokens.lengths)],
        alternative=matches.alternative[is_selected],
        before=matches.before[is_selected],
        after=matches.after[is_selected],
    )
