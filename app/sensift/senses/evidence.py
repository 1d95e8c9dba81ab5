"""What a corpus says about each use of a query, in a form small enough for the most frequent words."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from sensift.core.ragged import RaggedArray, concatenate_ranges, lengths_to_offsets
from sensift.corpus.model import NO_HEAD, Corpus, Side
from sensift.patterns.windows import REACH_TOKENS

# `language` indexes `Evidence.languages`, `token` is a position in that language's row, and `lemma`
# indexes its vocabulary's lemmas.
USE_LINK_DTYPE = np.dtype(
    [("language", np.uint16), ("token", np.uint16), ("lemma", np.int32), ("confidence", np.float32)]
)
# The tokens kept on either side of a use, and of its translations.
SOURCE_WINDOW_TOKENS = 10
TARGET_WINDOW_TOKENS = 3
MAX_COLLOCATE_LANGUAGES = 3
MAX_DEPENDENTS = 7


@dataclass(frozen=True)
class Evidence:
    source: str
    languages: tuple[str, ...]
    has_wide_context: bool  # false for the most frequent words, to bound memory
    links: RaggedArray  # per use, of USE_LINK_DTYPE, ordered by language and then token
    fit: np.ndarray  # float32 (uses, languages): `Alignment.fit`, and NaN where the language is missing
    # int32 (uses, 2 * SOURCE_WINDOW_TOKENS): the word types around it, in text order; -1 beyond the row.
    source_context: np.ndarray
    # int32 (uses, languages, 2 * TARGET_WINDOW_TOKENS): the lemmas around the most confident link.
    target_context: np.ndarray
    # int32 (uses, first languages, 2 * REACH_TOKENS): each nearby source token's target lemma, or -1.
    context_translations: np.ndarray
    # int32 (uses, 1 + MAX_DEPENDENTS, 2): the word type and relation of the use's governor and then of its
    # dependents, padded with -1. Without a parse, the second dimension is 0.
    arguments: np.ndarray
    sentence_hashes: np.ndarray  # uint64 (uses,): equal for the same position in the same source sentence
    position_hashes: np.ndarray  # uint64 (uses,): of the use's row and token in the corpus
    query_types: RaggedArray  # int32: the word types of each use itself

    def __len__(self) -> int:
        return len(self.sentence_hashes)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        def concatenate_field(values: list[Any]) -> Any:
            if isinstance(values[0], RaggedArray):
                return RaggedArray.concatenate(values)
            return np.concatenate(values) if isinstance(values[0], np.ndarray) else values[0]

        return cls(
            *(concatenate_field([getattr(part, field.name) for part in parts]) for field in fields(cls))
        )


def collect_evidence(
    excerpt: Corpus,
    source: str,
    languages: Sequence[str],
    rows: np.ndarray,
    tokens: RaggedArray,
    include_context: bool = True,
) -> Evidence:
    """Use u is in row `rows[u]`, at the ascending token positions `tokens[u]`."""
    side = excerpt.sides[source]
    rows = np.asarray(rows, np.int64)
    first = tokens.values[tokens.offsets[:-1]].astype(np.int64)
    last = tokens.values[tokens.offsets[1:] - 1].astype(np.int64)
    target_width = TARGET_WINDOW_TOKENS * include_context
    collocate_language_count = min(len(languages), MAX_COLLOCATE_LANGUAGES) * include_context

    fit = np.empty((len(rows), len(languages)), np.float32)
    target_context = np.full((len(rows), len(languages), 2 * target_width), -1, np.int32)
    context_translations = np.empty((len(rows), collocate_language_count, 2 * REACH_TOKENS), np.int32)
    link_parts = [np.empty(0, USE_LINK_DTYPE)]
    use_parts = [np.empty(0, np.int64)]
    for index, language in enumerate(languages):
        target = excerpt.sides[language]
        alignment = excerpt.alignments[source, language]
        fit[:, index] = np.where(target.tokens.lengths[rows] > 0, alignment.fit[rows], np.nan)
        uses, target_tokens, confidence = _find_use_links(alignment.links, rows, tokens)
        links = np.empty(len(uses), USE_LINK_DTYPE)
        links["language"] = index
        links["token"] = target_tokens
        links["confidence"] = confidence
        links["lemma"] = target.vocabulary.lemma_of[_get_types(target, rows[uses], target_tokens)]
        link_parts.append(links)
        use_parts.append(uses)

        best = np.argsort(uses - confidence / 2, kind="stable")[np.diff(uses, prepend=-1) > 0]
        types = target.tokens.take_context(
            rows[uses[best]], target_tokens[best], target_tokens[best], target_width
        )
        target_context[uses[best], index] = np.where(types >= 0, target.vocabulary.lemma_of[types], -1)
        if index < collocate_language_count:
            translations = _translate_tokens(side, target, alignment.links)
            context_translations[:, index] = translations.take_context(rows, first, last, REACH_TOKENS)

    uses = np.concatenate(use_parts)
    return Evidence(
        source=source,
        languages=tuple(languages),
        has_wide_context=include_context,
        links=RaggedArray(
            np.concatenate(link_parts)[np.argsort(uses, kind="stable")],
            lengths_to_offsets(np.bincount(uses, minlength=len(rows))),
        ),
        fit=fit,
        source_context=side.tokens.take_context(rows, first, last, SOURCE_WINDOW_TOKENS),
        target_context=target_context,
        context_translations=context_translations,
        arguments=_find_arguments(side, rows, first)
        if include_context
        else np.empty((len(rows), 0, 2), np.int32),
        sentence_hashes=_hash_rows(side.tokens)[rows] + (first << 16 | last).astype(np.uint64),
        position_hashes=mix_bits(excerpt.row_indices[rows].astype(np.int64) << 16 | first),
        query_types=RaggedArray(
            _get_types(side, rows[tokens.get_row_indices()], tokens.values), tokens.offsets
        ),
    )


def _find_use_links(
    links: RaggedArray, rows: np.ndarray, tokens: RaggedArray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the use, target token and confidence of the uses' links, with each (use, target token) once."""
    token_uses = tokens.get_row_indices().astype(np.int64)
    link_keys = links.get_row_indices().astype(np.int64) << 16 | links.values["source"]
    token_keys = rows[token_uses] << 16 | tokens.values
    starts = np.searchsorted(link_keys, token_keys)
    counts = np.searchsorted(link_keys, token_keys, "right") - starts
    use_links = links.values[concatenate_ranges(starts, counts)]
    pairs, firsts = np.unique(np.repeat(token_uses, counts) << 16 | use_links["target"], return_index=True)
    return pairs >> 16, pairs & 0xFFFF, use_links["confidence"][firsts]


def _get_types(side: Side, rows: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    return np.asarray(side.tokens.values[side.tokens.offsets[rows] + tokens])


def _find_arguments(side: Side, rows: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Return `Evidence.arguments` for the token `tokens[u]` of each row `rows[u]`."""
    if side.dependencies is None:
        return np.empty((len(rows), 0, 2), np.int32)
    has_head = side.dependencies["head"] != NO_HEAD
    heads = np.where(
        has_head, side.tokens.offsets[side.tokens.get_row_indices()] + side.dependencies["head"], -1
    )
    relations = side.dependencies["relation"]
    positions = side.tokens.offsets[rows] + tokens
    arguments = np.full((len(rows), 1 + MAX_DEPENDENTS, 2), -1, np.int32)
    arguments[:, 0, 0] = np.where(has_head[positions], side.tokens.values[heads[positions]], -1)
    arguments[:, 0, 1] = relations[positions]

    candidates = np.flatnonzero(
        np.isin(heads, positions)
        & side.vocabulary.lemma_is_word[side.vocabulary.lemma_of[side.tokens.values]]
    )
    candidates = candidates[np.argsort(heads[candidates], kind="stable")]
    starts = np.searchsorted(heads[candidates], positions)
    counts = np.minimum(np.searchsorted(heads[candidates], positions, "right") - starts, MAX_DEPENDENTS)
    dependents = candidates[concatenate_ranges(starts, counts)]
    has_dependent = np.arange(MAX_DEPENDENTS) < counts[:, None]
    arguments[:, 1:][has_dependent] = np.column_stack([side.tokens.values[dependents], relations[dependents]])
    return arguments


def _translate_tokens(source: Side, target: Side, links: RaggedArray) -> RaggedArray:
    """Return, in the shape of `source.tokens`, the lemma of each token's last linked target token, or -1."""
    rows = links.get_row_indices()
    lemmas = np.full(len(source.tokens.values), -1, np.int32)
    target_types = _get_types(target, rows, links.values["target"])
    lemmas[source.tokens.offsets[rows] + links.values["source"]] = target.vocabulary.lemma_of[target_types]
    return RaggedArray(lemmas, source.tokens.offsets)


def mix_bits(values: np.ndarray) -> np.ndarray:
    """Return a uint64 hash of each integer, with the multipliers of SplitMix64."""
    hashes = values.astype(np.uint64)
    for multiplier in 0xBF58476D1CE4E5B9, 0x94D049BB133111EB:
        hashes *= np.uint64(multiplier)
        hashes ^= hashes >> np.uint64(31)
    return hashes


def _hash_rows(tokens: RaggedArray) -> np.ndarray:
    """Return a 64-bit hash of each row: the sum, over its tokens, of the hash of type and position."""
    positions = concatenate_ranges(np.zeros(len(tokens), np.int64), tokens.lengths)
    hashes = mix_bits((tokens.values.astype(np.int64) + 1) << 16 | positions)
    return np.asarray(np.diff(np.append(np.uint64(0), np.cumsum(hashes))[tokens.offsets]))
