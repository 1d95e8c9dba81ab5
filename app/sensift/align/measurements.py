"""The measurements of a whole language pair, which the aligner hands to the import report."""

from dataclasses import dataclass
from typing import NamedTuple

from sensift.corpus.model import Alignment

# Aligned samples of four corpora scored 0.87 or more, and unrelated documents 0.38 or less.
GOOD_QUALITY = 0.8
MIN_USABLE_QUALITY = 0.5


class ShiftedRange(NamedTuple):
    """The translation of row `i` of `start:end` is in row `i + offset`."""

    start: int
    end: int
    offset: int


@dataclass(frozen=True)
class MeasuredAlignment(Alignment):
    """An alignment that was just computed. The store keeps only its links and fit."""

    quality: float | None  # see `swap_test.measure_quality`
    shifted_ranges: list[ShiftedRange]
