"""Map the space-separated tokens of a large text to ids, several times faster than a `dict` of `str`."""

from collections.abc import Iterable

import numpy as np

from sensift.core.jit import jit_kernel
from sensift.core.ragged import PackedStrings, RaggedArray

SPACE = ord(" ")
NEWLINE = ord("\n")


def encode_tokens(lines: Iterable[str]) -> tuple[RaggedArray, list[str]]:
    """Return each line's word type ids, and the types' spellings. Control characters also separate tokens."""
    texts = PackedStrings.from_strings(lines)
    data = np.frombuffer(texts.data, np.uint8)
    tokens, offsets, spans = _assign_token_ids(data, texts.offsets)
    return RaggedArray(tokens, offsets), [texts.data[start:end].decode() for start, end in spans.tolist()]


@jit_kernel
def _assign_token_ids(
    data: np.ndarray, line_offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    max_tokens = len(data) // 2 + len(line_offsets)  # an upper bound; untouched pages take no memory
    tokens = np.empty(max_tokens, np.int32)
    spans = np.empty((max_tokens, 2), np.int64)
    token_count = 0
    offsets = np.zeros(len(line_offsets), np.int64)
    ids_by_hash = {np.uint64(0): 0}
    ids_by_hash.clear()
    for line in range(len(line_offsets) - 1):
        position = line_offsets[line]
        end = line_offsets[line + 1]
        while position < end:
            start = position  # 64-bit FNV-1a
            token_hash = np.uint64(0xCBF29CE484222325)
            while position < end and data[position] > SPACE:
                token_hash = (token_hash ^ np.uint64(data[position])) * np.uint64(0x100000001B3)
                position += 1
            if position > start:
                type_count = len(ids_by_hash)
                type_id = ids_by_hash.setdefault(token_hash, type_count)
                tokens[token_count] = type_id
                if type_id == type_count:
                    spans[type_id, 0] = start
                    spans[type_id, 1] = position
                token_count += 1
            position += 1
        offsets[line + 1] = token_count
    return tokens[:token_count].copy(), offsets, spans[: len(ids_by_hash)].copy()
