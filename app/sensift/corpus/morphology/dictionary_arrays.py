"""simplemma's dictionaries as sorted arrays that kernels can search, with a disk cache.

Converting a large dictionary takes seconds and several times the memory of the arrays, so it is done once
per language and simplemma version.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import platformdirs
import simplemma
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from sensift.core.atomic_files import write_atomically
from sensift.core.jit import jit_kernel
from sensift.core.ragged import RaggedArray, lengths_to_offsets

CACHE_FORMAT_VERSION = 1  # increment when `build_lemma_table` changes its output
# Strings of these languages are stored reversed, so that analogy can treat their prefixes as suffixes.
PREFIXING_LANGUAGES = {"sw"}


class ByteStrings(NamedTuple):
    """Byte strings in the layout that kernels accept."""

    data: np.ndarray  # uint8
    offsets: np.ndarray  # (strings + 1,)


class LemmaTable(NamedTuple):
    forms: ByteStrings  # sorted
    lemma_of: np.ndarray  # int32 (forms,) indices into `lemmas`
    lemmas: ByteStrings  # distinct, sorted by suffix
    byte_step: int  # -1 for `PREFIXING_LANGUAGES`, else 1


def pack_byte_strings(strings: Sequence[bytes]) -> ByteStrings:
    # `bytes.join` would allocate an 80-byte buffer descriptor per string.
    data = bytearray()
    for string in strings:
        data += string
    return ByteStrings(np.frombuffer(data, np.uint8), lengths_to_offsets(list(map(len, strings))))


def load_lemma_table(code: str) -> LemmaTable:
    """Return the table for the simplemma language `code`, rebuilding a missing or corrupt cache file."""
    file_name = f"{code}-simplemma-{simplemma.__version__}-v{CACHE_FORMAT_VERSION}.npz"
    path = platformdirs.user_cache_path("sensift", appauthor=False) / "lemmas" / file_name
    with suppress(OSError, EOFError, ValueError, KeyError, BadZipFile):
        return _read_cache_file(path)
    table = build_lemma_table(code)
    with suppress(OSError):  # a read-only or full disk only costs the conversion time
        _write_cache_file(path, table)
    return table


def build_lemma_table(code: str) -> LemmaTable:
    """Convert simplemma's dictionary for the language `code`."""
    byte_step = -1 if code in PREFIXING_LANGUAGES else 1
    dictionary = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
    forms = sorted(form.encode()[::byte_step] for form in dictionary)
    id_by_lemma: dict[str, int] = defaultdict(count().__next__)
    lemma_ids = np.fromiter((id_by_lemma[dictionary[form[::byte_step].decode()]] for form in forms), np.int32)
    del dictionary  # lowers the peak memory

    lemmas = pack_byte_strings([lemma.encode()[::byte_step] for lemma in id_by_lemma])
    order = np.lexsort(_compute_sort_keys(lemmas))
    sorted_lemmas = RaggedArray(*lemmas).take_rows(order)
    return LemmaTable(
        forms=pack_byte_strings(forms),
        lemma_of=np.argsort(order).astype(np.int32)[lemma_ids],
        lemmas=ByteStrings(sorted_lemmas.values, sorted_lemmas.offsets),
        byte_step=byte_step,
    )


def _read_cache_file(path: Path) -> LemmaTable:
    """Read a table. ZIP checksums detect corruption, which matters because kernels do not check bounds."""
    with path.open("rb") as file, np.load(file) as arrays:
        return LemmaTable(
            forms=ByteStrings(arrays["form_data"], arrays["form_offsets"]),
            lemma_of=arrays["lemma_ids"],
            lemmas=ByteStrings(arrays["lemma_data"], arrays["lemma_offsets"]),
            byte_step=int(arrays["byte_step"]),
        )


def _write_cache_file(path: Path, table: LemmaTable) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as temporary_path:
        np.savez(
            temporary_path,
            form_data=table.forms.data,
            form_offsets=table.forms.offsets,
            lemma_ids=table.lemma_of,
            lemma_data=table.lemmas.data,
            lemma_offsets=table.lemmas.offsets,
            byte_step=table.byte_step,
        )


@jit_kernel
def get_string(strings: ByteStrings, index: int) -> np.ndarray:
    return strings.data[strings.offsets[index] : strings.offsets[index + 1]]


@jit_kernel
def find_string(data: np.ndarray, offsets: np.ndarray, key: bytes | np.ndarray, length: int) -> int:
    """Return the index of `key[:length]` among the sorted strings, or -1."""
    low = 0
    high = len(offsets) - 1
    while low < high:
        middle = (low + high) // 2
        start = offsets[middle]
        order = offsets[middle + 1] - start - length
        for index in range(length + min(order, 0)):
            if data[start + index] != key[index]:
                order = 1 if data[start + index] > key[index] else -1
                break
        if order == 0:
            return middle
        if order < 0:
            low = middle + 1
        else:
            high = middle
    return -1


@jit_kernel
def hash_bytes(text: np.ndarray, start: int, end: int, seed: int) -> int:
    """Return the 64-bit FNV-1a hash of `text[start:end]` and its length."""
    for index in range(start, end):
        seed = (seed ^ text[index]) * 0x100000001B3
    return (seed ^ (256 + end - start)) * 0x100000001B3


@jit_kernel
def _compute_sort_keys(lemmas: ByteStrings) -> tuple[np.ndarray, np.ndarray]:
    """Return each lemma's hash (the tie-breaker) and its last seven bytes, reversed, as an integer."""
    data, offsets = lemmas
    digests = np.empty(len(offsets) - 1, np.int64)
    suffix_keys = np.zeros(len(offsets) - 1, np.int64)
    for index in range(len(digests)):
        digests[index] = hash_bytes(data, offsets[index], offsets[index + 1], 1 << 40)
        for distance in range(min(7, offsets[index + 1] - offsets[index])):
            suffix_keys[index] |= np.int64(data[offsets[index + 1] - 1 - distance]) << (48 - 8 * distance)
    return digests, suffix_keys
