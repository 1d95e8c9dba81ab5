"""Anchors identify a use, so that its verdicts can be located in another version of the corpus.

The candidates for an anchor are the rows with the same text. Duplicate rows are distinguished by clues:
digests of the surrounding rows, the reference, the document and the translations. A candidate is accepted
only if it matches more clues than any other candidate, and than any duplicate did when the anchor was made.
`cleaned_rows.py` locates the anchors whose text a reader has changed.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.fingerprints import compute_fingerprints
from sensift.corpus.model import Corpus
from sensift.review.cleaned_rows import locate_cleaned_anchors
from sensift.store.corpora import StoredCorpus
from sensift.store.review_log import Placement

Anchor = dict[str, Any]  # the keys, which `make_anchors` lists, are part of the store format

# The number of rows on each side that a clue covers. Stored anchors depend on these values.
CONTEXT_WINDOW_SIZES = np.array([1, 2, 4, 16, 64, 2**40])


def make_anchors(
    corpus: StoredCorpus, language: str, uses: Sequence[tuple[int, Sequence[int]]]
) -> list[Anchor]:
    """Return an anchor for each of `uses`, which are pairs of a row index and token indices."""
    rows = np.unique([row for row, _ in uses])
    duplicate_rows = {
        row: _find_rows_by_fingerprint(corpus, language, corpus.get_fingerprints(language)[row])
        for row in rows.tolist()
    }
    adjacent_rows = np.clip([rows - 1, rows + 1], 0, corpus.row_count - 1)
    excerpt = _read_row_groups(corpus, [*adjacent_rows, *_deduplicate_groups(duplicate_rows.values())])
    clues = _compute_clues(corpus, language, excerpt)
    side = excerpt.sides[language]
    anchors = []
    for row, tokens in uses:
        index = int(np.searchsorted(excerpt.row_indices, row))
        duplicate_clues = clues[
            np.searchsorted(excerpt.row_indices, duplicate_rows[row][duplicate_rows[row] != row])
        ]
        spans = side.get_token_spans(index)
        anchors.append(
            {
                "row": row,
                "spans": [spans[token] for token in tokens],
                # The index among the tokens of a contraction, which share one span.
                "part": tokens[0] - spans.index(spans[tokens[0]]),
                "text": side.texts[index],
                "before": side.texts[index - 1] if row else "",
                "after": side.texts[index + 1] if row + 1 < corpus.row_count else "",
                "reference": excerpt.origins[index].reference,
                "clues": clues[index].tolist(),
                # The highest number of clues that a duplicate row matches, or -1 without duplicates.
                "rival": int(_count_matching_clues(duplicate_clues, clues[index]).max(initial=-1)),
            }
        )
    return anchors


def locate_anchors(
    corpus: StoredCorpus, language: str, anchors: Mapping[str, Anchor]
) -> dict[str, Placement]:
    """Return the row and token of each anchor in `corpus`, or None if it has no unambiguous match."""
    if language not in corpus.sources:
        return dict.fromkeys(anchors)
    digests = compute_fingerprints(anchor["text"] for anchor in anchors.values())
    candidates = [_find_rows_by_fingerprint(corpus, language, digest) for digest in digests]
    excerpt = _read_row_groups(corpus, _deduplicate_groups(candidates))
    clues = _compute_clues(corpus, language, excerpt)
    side = excerpt.sides[language]
    placements: dict[str, Placement] = dict.fromkeys(anchors)
    for (key, anchor), rows in zip(anchors.items(), candidates, strict=True):
        indices = np.searchsorted(excerpt.row_indices, rows)
        scores = _count_matching_clues(clues[indices], anchor["clues"])
        best_candidates = np.flatnonzero((scores == scores.max(initial=0)) & (scores > anchor["rival"]))
        if len(best_candidates) == 1:
            index = int(indices[best_candidates[0]])
            placements[key] = (
                int(excerpt.row_indices[index]),
                _locate_token(anchor, side.texts[index], side.get_token_spans(index)),
            )
    unmatched = {key: anchor for key, anchor in anchors.items() if placements[key] is None}
    return placements | (locate_cleaned_anchors(corpus, language, unmatched) if unmatched else {})


def _count_matching_clues(candidates: np.ndarray, clues: Any) -> np.ndarray:
    counts: np.ndarray = ((candidates == clues) & (candidates != 0)).sum(axis=1)
    return counts


def _locate_token(anchor: Anchor, text: str, spans: list[tuple[int, int]]) -> int:
    """Return the index of the anchor's first token. Spaces are not counted, so tokenisation may differ."""

    def count_letters(text: str, end: int) -> int:
        return len("".join(text[:end].split()))

    letter_offset = count_letters(anchor["text"], anchor["spans"][0][0])
    first_token = next(
        (token for token, (_, end) in enumerate(spans) if count_letters(text, end) > letter_offset),
        len(spans) - 1,
    )
    return first_token + min(int(anchor["part"]), spans.count(spans[first_token]) - 1)


@cache_on_owner
def _get_fingerprint_index(corpus: StoredCorpus, language: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted fingerprints and their row indices."""
    fingerprints = corpus.get_fingerprints(language)
    order = np.argsort(fingerprints).astype(np.int32)
    return fingerprints[order], order


@cache_on_owner
def _get_fingerprint_prefix_sums(corpus: StoredCorpus, language: str) -> np.ndarray:
    return np.insert(corpus.get_fingerprints(language).cumsum(), 0, 0)


def _find_rows_by_fingerprint(corpus: StoredCorpus, language: str, digest: np.uint64) -> np.ndarray:
    digests, rows = _get_fingerprint_index(corpus, language)
    return rows[digests.searchsorted(digest) : digests.searchsorted(digest, "right")]


def _deduplicate_groups(groups: Iterable[np.ndarray]) -> list[np.ndarray]:
    return list({rows[0]: rows for rows in groups if len(rows)}.values())


def _read_row_groups(corpus: StoredCorpus, groups: list[np.ndarray]) -> Corpus:
    return corpus.read_rows(np.unique(np.concatenate([np.empty(0, int), *groups])))


def _compute_clues(corpus: StoredCorpus, language: str, excerpt: Corpus) -> np.ndarray:
    """Return a uint32 array of shape (excerpt rows, clues), in which 0 is a missing clue."""
    prefix_sums = _get_fingerprint_prefix_sums(corpus, language)
    rows = excerpt.row_indices[:, None]
    before = prefix_sums[rows] - prefix_sums[np.maximum(rows - CONTEXT_WINDOW_SIZES, 0)]
    after = prefix_sums[np.minimum(rows + 1 + CONTEXT_WINDOW_SIZES, corpus.row_count)] - prefix_sums[rows + 1]
    # Near an end of the corpus, a larger window adds no rows, so its clue is set to 0.
    previous_sizes = np.insert(CONTEXT_WINDOW_SIZES[:-1], 0, 0)
    before = before * (rows > previous_sizes)
    after = after * (corpus.row_count - 1 - rows > previous_sizes)
    reference = compute_fingerprints(origin.reference for origin in excerpt.origins)
    document = compute_fingerprints(origin.document for origin in excerpt.origins)
    texts = [excerpt.sides[tag].texts for tag in sorted(excerpt.sides)]
    translations = compute_fingerprints(map("".join, zip(*texts, strict=True)))
    # The reference counts twice, so that it outweighs one neighbour that happens to agree.
    return np.column_stack([before, after, reference, reference, document, translations]).astype(np.uint32)
