"""Locating an anchor whose sentence a reader has since cleaned or merged with its neighbours.

Texts are compared by their letters and digits. Similarity alone is never enough, since a deleted sentence's
verdict must not pass to another sentence. The new row must be one of these:

- the old text without its entities, tags and USFM markers;
- the old text joined to the adjacent row, as in a verse range;
- the old text less some words, as without tracked deletions, at the same row index or reference.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np

from sensift.corpus.fingerprints import compute_fingerprints
from sensift.formats.text_cleaning import clean_segment
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.store.corpora import StoredCorpus
from sensift.store.review_log import Placement

# USFM notes, verse numbers, word attributes and other markers; OmegaT's tags; eBible's and hunalign's rows.
MARKUP_PATTERN = re.compile(
    r"\\(fe?|x|fig|rq|v[ap])\s.*?\\\1\*|\\[cv] +\d\S*|\|[^\\|]*(?=\\[+\w-]*\*)|\\\+?[a-z]+\d*(?:-[se])?\*?"
    r"|</?[a-zA-Z]+\d+/?>|^<(?:range|p)>$"
)
KEY_WORD_COUNT = 2  # the rarest words of an anchor, whose rows are its candidates
MAX_KEY_WORD_FREQUENCY = 300
MIN_RETAINED_SHARE = 0.3  # of the letters, after deletions
MAX_DIFF_LETTERS = 5000  # `SequenceMatcher` is quadratic


class CandidateRow(NamedTuple):
    row: int
    letters: str
    before: str
    after: str
    reference: str


def locate_cleaned_anchors(
    corpus: StoredCorpus, language: str, anchors: Mapping[str, Mapping[str, Any]]
) -> dict[str, Placement]:
    """Return the row and token of those `anchors` that have exactly one best match in `corpus`."""
    rows_by_key = _find_candidate_rows(corpus, language, anchors)
    rows = np.array(sorted(set().union(*rows_by_key.values())), np.int64)
    excerpt = corpus.read_rows(
        np.unique(np.clip([rows - 1, rows, rows + 1], 0, corpus.row_count - 1)), [language]
    )
    side = excerpt.sides[language]
    index_by_row = {row: index for index, row in enumerate(excerpt.row_indices.tolist())}
    letters = {row: _extract_letters(side.texts[index]) for row, index in index_by_row.items()}
    placements: dict[str, Placement] = {}
    for key, anchor in anchors.items():
        candidates = [
            CandidateRow(
                row,
                letters[row],
                letters.get(row - 1, ""),
                letters.get(row + 1, ""),
                excerpt.origins[index_by_row[row]].reference,
            )
            for row in rows_by_key[key]
        ]
        if match := _select_match(anchor, candidates):
            row, letter_offset = match
            text = side.texts[index_by_row[row]]
            spans = side.get_token_spans(index_by_row[row])
            for token, span in enumerate(spans):
                if len(_extract_letters(text[: span[1]])) > letter_offset:
                    placements[key] = row, token + min(int(anchor["part"]), spans.count(span) - 1)
                    break
    return placements


def _remove_markup(text: str) -> str:
    return MARKUP_PATTERN.sub("", clean_segment(text, Counter()))


def _extract_letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _find_candidate_rows(
    corpus: StoredCorpus, language: str, anchors: Mapping[str, Mapping[str, Any]]
) -> dict[str, set[int]]:
    """Return the rows with each anchor's cleaned text, with its old row index or with its rarest words."""
    index = get_vocabulary_index(corpus, language)
    counts = index.vocabulary.counts
    texts = {key: _remove_markup(anchor["text"]) for key, anchor in anchors.items()}
    types_by_key = {}
    for key, text in texts.items():
        type_lists = (index.forms.get(index.make_key(word), []) for word in re.findall(r"\w+", text))
        ranked = sorted((counts[types].sum(), types) for types in type_lists if types)[:KEY_WORD_COUNT]
        types_by_key[key] = [
            word for count, types in ranked if count <= MAX_KEY_WORD_FREQUENCY for word in types
        ]
    key_types = sorted(set().union(*types_by_key.values()))
    rows_by_type = defaultdict(set)
    key_rows = corpus.find_rows_with_types(language, key_types)
    for excerpt in corpus.iter_batches(key_rows, [language], include_texts=False):
        tokens = excerpt.sides[language].tokens
        is_key = np.isin(tokens.values, key_types)
        rows = excerpt.row_indices[tokens.get_row_indices()[is_key]]
        for word, row in zip(tokens.values[is_key].tolist(), rows.tolist(), strict=True):
            rows_by_type[word].add(row)
    digests = compute_fingerprints(texts.values())
    fingerprints = corpus.get_fingerprints(language)
    rows_by_digest = defaultdict(set)
    for row in np.flatnonzero(np.isin(fingerprints, digests)).tolist():
        rows_by_digest[fingerprints[row]].add(row)
    return {
        key: rows_by_digest[digest].union(
            [anchor["row"]] if 0 <= anchor["row"] < corpus.row_count else [],
            *(rows_by_type[word] for word in types_by_key[key]),
        )
        for (key, anchor), digest in zip(anchors.items(), digests, strict=True)
    }


def _select_match(anchor: Mapping[str, Any], candidates: list[CandidateRow]) -> tuple[int, int] | None:
    """Return the row index of the only best of `candidates`, and the letter offset of the use in it."""
    old_texts = [anchor["before"], anchor["text"], anchor["after"]]
    cleaned_texts = list(map(_remove_markup, old_texts))
    before, letters, after = map(_extract_letters, cleaned_texts)
    has_markup = cleaned_texts[1] != anchor["text"]
    start, end = anchor["spans"][0]
    use_offset = len(_extract_letters(_remove_markup(anchor["text"][:start])))
    use_letters = _extract_letters(anchor["text"][start:end])
    if not use_letters or not letters.startswith(use_letters, use_offset):
        return None  # the use was itself markup

    matches = []
    for candidate in candidates:
        has_reference = bool(candidate.reference) and candidate.reference == anchor["reference"]
        position_score = 2 * has_reference + (candidate.row == anchor["row"])
        neighbour_score = (candidate.before == before) + (candidate.after == after)
        offset = None
        if candidate.letters == letters:
            # Without markup nearby, the clues of `anchors.py` have already rejected this row.
            offset = use_offset if cleaned_texts != old_texts else None
        elif before and before + letters in candidate.letters:
            offset = candidate.letters.index(before + letters) + len(before) + use_offset
            neighbour_score = 2
        elif after and letters + after in candidate.letters:
            offset = candidate.letters.index(letters + after) + use_offset
            neighbour_score = 2
        elif has_markup and "\\" in anchor["text"] and candidate.letters.count(letters) == 1:
            offset = candidate.letters.index(letters) + use_offset
        elif position_score and candidate.letters not in (before, after):
            offset = _map_offset_past_deletions(letters, candidate.letters, use_offset, len(use_letters))
        # A sentence that had duplicates needs evidence that this row is not one of them.
        if offset is not None and (anchor["rival"] < 0 or has_reference or neighbour_score == 2):
            matches.append((position_score + 2 * neighbour_score, candidate.row, offset))
    matches.sort(reverse=True)
    return matches[0][1:] if matches and (len(matches) == 1 or matches[0][0] > matches[1][0]) else None


def _map_offset_past_deletions(old: str, new: str, offset: int, length: int) -> int | None:
    """Return the offset in `new` of `old[offset : offset + length]`, if `new` is `old` with deletions."""
    remaining = iter(old)
    if not MIN_RETAINED_SHARE * len(old) <= len(new) <= len(old) <= MAX_DIFF_LETTERS or not all(
        letter in remaining for letter in new
    ):
        return None
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    for old_start, new_start, size in blocks if sum(block.size for block in blocks) == len(new) else ():
        if old_start <= offset and offset + length <= old_start + size:
            return new_start + offset - old_start
    return None
