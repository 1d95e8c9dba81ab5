"""Rows of unequal length in one flat array."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike


def lengths_to_offsets(lengths: ArrayLike) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def concatenate_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the concatenation of `range(start, start + length)` for each start and length."""
    offsets = lengths_to_offsets(lengths)
    return np.asarray(np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1]))


@dataclass(frozen=True)
class RaggedArray:
    """Row r is `values[offsets[r]:offsets[r + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray  # int64 (rows + 1,), from 0

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[int]], dtype: DTypeLike = np.int32) -> Self:
        return cls(
            np.fromiter(chain.from_iterable(rows), dtype), lengths_to_offsets([len(row) for row in rows])
        )

    @classmethod
    def concatenate(cls, parts: Sequence[RaggedArray]) -> Self:
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), lengths_to_offsets(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def get_row_indices(self) -> np.ndarray:
        """Return the row index of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def take_rows(self, rows: np.ndarray) -> Self:
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        return type(self)(self.values[concatenate_ranges(starts, lengths)], lengths_to_offsets(lengths))

    def take_context(self, rows: np.ndarray, first: np.ndarray, last: np.ndarray, width: int) -> np.ndarray:
        """Return the `width` values before position `first[i]` and after `last[i]` of each row `rows[i]`.

        The shape is (len(rows), 2 * width), in row order, with -1 beyond the ends of the row.
        """
        steps = np.arange(width)
        positions = np.hstack([first[:, None] + (steps - width), last[:, None] + (steps + 1)])
        in_row = (positions >= 0) & (positions < self.lengths[rows, None])
        return np.where(in_row, self.values[self.offsets[rows, None] + positions * in_row], np.int32(-1))


@dataclass(frozen=True)
class PackedStrings:
    """Many strings in one UTF-8 buffer, which is smaller than a list and cheap to send to a worker."""

    data: bytes | bytearray
    offsets: np.ndarray

    @classmethod
    def from_strings(cls, texts: Iterable[str]) -> Self:
        data = bytearray()
        ends = [0]
        for text in texts:
            data += text.encode()
            ends.append(len(data))
        return cls(data, np.array(ends, np.int64))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self.data[self.offsets[row] : self.offsets[row + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        return (self[row] for row in range(len(self)))
