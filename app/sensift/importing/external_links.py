"""Mapping the word links of an external aligner, which index space-separated words, to token indices."""

import re
from array import array
from bisect import bisect_right

import numpy as np

from sensift.core.ragged import RaggedArray, lengths_to_offsets
from sensift.corpus.model import LINK_DTYPE, Side
from sensift.errors import InputError
from sensift.importing.table import SegmentColumn

INVALID_LINK_PATTERN = re.compile(r"(?<!\S)(?!\d{1,9}[-p?]\d{1,9}(?!\S))\S+")
LINK_SEPARATOR_TABLE = str.maketrans({"-": " 1 ", "p": " 0 ", "?": " 0 "})
POSSIBLE_LINK_CONFIDENCE = 0.5  # the confidence of a link that is marked as merely possible


def map_links_to_tokens(
    link_column: SegmentColumn, sides: tuple[Side, Side], is_pretokenised: tuple[bool, bool]
) -> RaggedArray:
    """Return each row's `LINK_DTYPE` links from `sides[0]` to `sides[1]`.

    `link_column` holds Pharaoh text. Where `is_pretokenised` is true for a side, the links index its
    tokens rather than its space-separated words.
    """
    rows, raw_indices, is_sure = _parse_links(link_column)
    (first_tokens, first_words), (second_tokens, second_words) = map(
        _group_tokens_by_word, sides, is_pretokenised, strict=True
    )
    word_counts = np.stack([np.diff(first_words)[rows], np.diff(second_words)[rows]], 1)

    # Indices may be 0-based or 1-based, in either order. Use the first convention that is within bounds.
    zero_based = raw_indices - (1 if raw_indices.all() else 0)
    valid_candidates = (
        candidate
        for candidate in (raw_indices, zero_based, raw_indices[:, ::-1], zero_based[:, ::-1])
        if (candidate < word_counts).all()
    )
    if (word_indices := next(valid_candidates, None)) is None:
        link = int((zero_based >= word_counts).any(1).argmax())
        raise InputError(
            f"The word links of row {rows[link] + 1} ({link_column.get_text(rows[link])[:60]}) "
            f"point past its {word_counts[link, 0]} {sides[0].language} "
            f"and {word_counts[link, 1]} {sides[1].language} words. "
            "Are they for these files?"
        )

    # Expand each word link to the Cartesian product of the two words' tokens.
    left = first_tokens.take_rows(first_words[rows] + word_indices[:, 0])
    right = second_tokens.take_rows((second_words[rows] + word_indices[:, 1])[left.get_row_indices()])
    link_indices = left.get_row_indices()[right.get_row_indices()]
    links = np.empty(len(link_indices), LINK_DTYPE)
    links["source"] = left.values[right.get_row_indices()]
    links["target"] = right.values
    links["confidence"] = np.where(is_sure[link_indices], 1, POSSIBLE_LINK_CONFIDENCE)
    return _sort_unique_links(links, rows[link_indices], len(link_column))


def reverse_links(links: RaggedArray) -> RaggedArray:
    """Return `links` with source and target swapped."""
    swapped = links.values.copy()
    swapped["source"] = links.values["target"]
    swapped["target"] = links.values["source"]
    return _sort_unique_links(swapped, links.get_row_indices(), len(links))


def _sort_unique_links(links: np.ndarray, rows: np.ndarray, row_count: int) -> RaggedArray:
    keys = rows.astype(np.int64) << 32 | links["source"].astype(np.int64) << 16 | links["target"]
    _, unique_indices = np.unique(keys, return_index=True)
    return RaggedArray(
        links[unique_indices], lengths_to_offsets(np.bincount(rows[unique_indices], minlength=row_count))
    )


def _parse_links(link_column: SegmentColumn) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return row indices `(link_count,)`, word indices `(link_count, 2)` and sure flags `(link_count,)`."""
    numbers = array("i")
    lengths = array("i")
    for row, text in enumerate(map(link_column.get_text, range(len(link_column)))):
        if invalid := INVALID_LINK_PATTERN.search(text):
            raise InputError(
                f"The word links of row {row + 1} have “{invalid[0][:40]}” where 3-4 or 3p4 belongs."
            )
        parts = text.translate(LINK_SEPARATOR_TABLE).split()
        numbers.extend(map(int, parts))
        lengths.append(len(parts) // 3)
    links = np.array(numbers).reshape(-1, 3)
    return np.repeat(np.arange(len(link_column), dtype=np.int32), lengths), links[:, ::2], links[:, 1]


def _group_tokens_by_word(side: Side, is_pretokenised: bool) -> tuple[RaggedArray, np.ndarray]:
    """Return the token indices of each linkable word, and the offset of each row's first word.

    Punctuation tokens are omitted from a word (the comma of *chat,*) unless it has no other tokens.
    """
    tokens = array("H")
    lengths = array("i")
    word_counts = array("i")
    for row in range(len(side.tokens)):
        text = side.texts[row]
        spans = side.get_token_spans(row)
        if is_pretokenised:
            words = [[token] for token in range(len(spans))]
        else:
            starts = [match.start() for match in re.finditer(r"[^ ]+", text)]
            words = [[] for _ in starts]
            for token, (start, _) in enumerate(spans):
                words[bisect_right(starts, start) - 1].append(token)
        for word in words:
            alphanumeric = (
                [token for token in word if any(map(str.isalnum, text[slice(*spans[token])]))]
                if len(word) > 1
                else word
            )
            tokens.extend(alphanumeric or word)
            lengths.append(len(alphanumeric or word))
        word_counts.append(len(words))
    word_tokens = RaggedArray(np.array(tokens), lengths_to_offsets(np.array(lengths)))
    return word_tokens, lengths_to_offsets(np.array(word_counts))
