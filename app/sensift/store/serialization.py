"""Serialization of rows, vocabularies, lexicons and arrays.

A row is little-endian 32-bit words: the length of each section, then the sections. There is a section of
word types for each language, then one for each language pair: its fit, followed by its links. If a language's
vocabulary has relations, each word type is followed by a word with the token's head and relation.
"""

import io
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sensift.core.ragged import RaggedArray, concatenate_ranges, lengths_to_offsets
from sensift.corpus.model import DEPENDENCY_DTYPE, LINK_DTYPE, Alignment, Side, Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

INT32_DTYPE = np.dtype("<i4")
POSITION_BITS = 13
CONFIDENCE_BITS = 6
MAX_POSITION = 2**POSITION_BITS - 1
MAX_QUANTIZED_CONFIDENCE = 2**CONFIDENCE_BITS - 1


def pack_rows(sections: Sequence[RaggedArray]) -> list[bytes]:
    """Return one record per row. All `sections` have the same number of rows."""
    lengths = np.column_stack([section.lengths for section in sections])
    row_offsets = lengths_to_offsets(lengths.sum(axis=1) + len(sections))
    words = np.empty(row_offsets[-1], INT32_DTYPE)
    words[row_offsets[:-1, None] + np.arange(len(sections))] = lengths
    starts = row_offsets[:-1] + len(sections)
    for section in sections:
        words[concatenate_ranges(starts, section.lengths)] = section.values
        starts = starts + section.lengths
    return [row.tobytes() for row in np.split(words, row_offsets[1:-1])]


class PackedRows:
    """A decoder for the records that `pack_rows` returns."""

    def __init__(self, records: Sequence[bytes], section_count: int) -> None:
        self.words = np.frombuffer(b"".join(records), INT32_DTYPE)
        row_starts = lengths_to_offsets([len(record) // INT32_DTYPE.itemsize for record in records])[
            :-1, None
        ]
        self.lengths = self.words[row_starts + np.arange(section_count)]
        self.starts = row_starts + section_count + self.lengths.cumsum(axis=1) - self.lengths

    def unpack_section(self, index: int, skip: int = 0) -> RaggedArray:
        """Return section `index` of every row, without its first `skip` words."""
        lengths = self.lengths[:, index] - skip
        return RaggedArray(
            self.words[concatenate_ranges(self.starts[:, index] + skip, lengths)], lengths_to_offsets(lengths)
        )

    def unpack_side(self, index: int, language: str, texts: Sequence[str], vocabulary: Vocabulary) -> Side:
        section = self.unpack_section(index)
        if not vocabulary.relations:
            return Side(language, texts, section, vocabulary)
        tokens = RaggedArray(section.values[0::2].copy(), section.offsets // 2)
        return Side(language, texts, tokens, vocabulary, section.values[1::2].copy().view(DEPENDENCY_DTYPE))

    def unpack_alignment(self, index: int) -> Alignment:
        packed = self.unpack_section(index, skip=1)
        links = np.empty(len(packed.values), LINK_DTYPE)
        links["source"] = packed.values >> (POSITION_BITS + CONFIDENCE_BITS) & MAX_POSITION
        links["target"] = packed.values >> CONFIDENCE_BITS & MAX_POSITION
        links["confidence"] = (packed.values & MAX_QUANTIZED_CONFIDENCE) / np.float32(
            MAX_QUANTIZED_CONFIDENCE
        )
        return Alignment(RaggedArray(links, packed.offsets), self.words[self.starts[:, index]].view("<f4"))


def pack_side(side: Side, rows: np.ndarray) -> RaggedArray:
    """Return one section for each of `rows`: the word types, interleaved with any dependencies."""
    tokens = side.tokens.take_rows(rows)
    if side.dependencies is None:
        return tokens
    dependencies = RaggedArray(side.dependencies.view(INT32_DTYPE), side.tokens.offsets).take_rows(rows)
    return RaggedArray(np.column_stack([tokens.values, dependencies.values]).ravel(), tokens.offsets * 2)


def pack_alignment(alignment: Alignment, rows: np.ndarray) -> RaggedArray:
    """Return one section for each of `rows`: the float32 fit, then one word per link."""
    links = alignment.links.take_rows(rows)
    packed_positions = links.values["source"].astype(INT32_DTYPE) << POSITION_BITS | links.values["target"]
    confidence = (
        np.rint(links.values["confidence"] * MAX_QUANTIZED_CONFIDENCE)
        .clip(1, MAX_QUANTIZED_CONFIDENCE)
        .astype(INT32_DTYPE)
    )
    fits = alignment.fit[rows].astype("<f4").view(INT32_DTYPE)
    values = np.insert(packed_positions << CONFIDENCE_BITS | confidence, links.offsets[:-1], fits)
    return RaggedArray(values, lengths_to_offsets(links.lengths + 1))


def serialize_values(values: Mapping[str, Any]) -> bytes:
    """Serialize named arrays and JSON values. Pickle is not used, so that loading never runs code."""
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    json_values = {name: value for name, value in values.items() if name not in arrays}
    file = io.BytesIO()
    file.write(
        json.dumps([json_values, list(arrays)], ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
    )
    for array in arrays.values():
        np.save(file, array, allow_pickle=False)
    return file.getvalue()


def deserialize_values(data: bytes) -> dict[str, Any]:
    file = io.BytesIO(data)
    json_values, array_names = json.loads(file.readline())
    return {**json_values, **{name: np.load(file) for name in array_names}}


def serialize_vocabulary(vocabulary: Vocabulary) -> dict[str, Any]:
    """Return the values of a vocabulary pack. The keys are part of the store format."""
    return {
        "forms": vocabulary.forms,
        "lemma_of": vocabulary.lemma_of,
        "lemmas": vocabulary.lemmas,
        "tags": vocabulary.tags,
        "counts": vocabulary.counts,
        "also": vocabulary.alternative_lemmas,
        "relations": vocabulary.relations,
    }


def deserialize_vocabulary(values: Mapping[str, Any]) -> Vocabulary:
    """Build a vocabulary from the output of `serialize_vocabulary`."""
    return Vocabulary(
        forms=values["forms"],
        lemma_of=values["lemma_of"],
        lemmas=values["lemmas"],
        tags=values["tags"],
        counts=values["counts"],
        alternative_lemmas=values["also"],
        relations=values.get("relations", []),
    )


def serialize_lexicon(lexicon: csr_array) -> dict[str, Any]:
    """Return the values of a lexicon pack. The keys are part of the store format."""
    return {
        "data": lexicon.data,
        "indices": lexicon.indices,
        "indptr": lexicon.indptr,
        "shape": lexicon.shape,
    }


def deserialize_lexicon(values: Mapping[str, Any]) -> csr_array:
    """Build a lexicon from the output of `serialize_lexicon`."""
    from scipy.sparse import csr_array  # imported here to keep start-up fast

    return csr_array((values["data"], values["indices"], values["indptr"]), shape=tuple(values["shape"]))
