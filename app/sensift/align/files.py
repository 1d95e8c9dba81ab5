"""Align two text files, and format the result as Pharaoh links or sentence beads."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from sensift.align.stems import StemmedSide, stem_tokens
from sensift.align.token_encoding import encode_tokens
from sensift.align.words import align_words
from sensift.core.jit import map_in_threads
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.ragged import RaggedArray
from sensift.corpus.model import LINK_DTYPE
from sensift.errors import InputError
from sensift.formats.text_files import read_lines

MAX_LINE_TOKENS = np.iinfo(LINK_DTYPE["source"]).max
ROW_BATCH_SIZE = 5000


def read_tokens(path: Path) -> StemmedSide:
    tokens, words = encode_tokens(read_lines(path))
    if len(long_lines := np.flatnonzero(tokens.lengths > MAX_LINE_TOKENS)):
        raise InputError(
            f"{path}, line {long_lines[0] + 1}: more than the limit of {MAX_LINE_TOKENS:,} tokens. "
            "Put one sentence or paragraph on each line."
        )
    return stem_tokens(tokens, words)


def align_words_in_files(
    source: Path, target: Path, progress: ProgressCallback = ignore_progress
) -> Iterator[str]:
    """Return the Pharaoh links of each line pair. Tokens are separated by whitespace."""
    sides = map_in_threads(read_tokens, (source, target))
    source_line_count, target_line_count = (len(side.offsets) - 1 for side in sides)
    if source_line_count != target_line_count:
        raise InputError(
            f"The line counts differ: {source} has {source_line_count:,} and {target} has "
            f"{target_line_count:,}. Each line must translate the same line of the other file. "
            "If the files are not aligned yet, add --sentences."
        )
    return format_pharaoh_links(align_words(sides[0], sides[1], progress))


def align_sentences_in_files(
    source: Path, target: Path, progress: ProgressCallback = ignore_progress
) -> Iterator[str]:
    """Return the beads, such as `[0, 1]:[2]`, of two files with one sentence per line."""
    from sensift.align.sentences import align_sentences  # lazy, so word alignment starts faster

    beads = align_sentences(list(read_lines(source)), list(read_lines(target)), progress)
    return (f"{sources}:{targets}" for sources, targets in beads)


def format_pharaoh_links(links: RaggedArray) -> Iterator[str]:
    """Yield one line per row, such as `0-0 1-2`."""
    format_link = cache(lambda packed: f"{packed >> 16}-{packed & 0xFFFF}")
    for batch_start in range(0, len(links), ROW_BATCH_SIZE):
        offsets = links.offsets[batch_start : batch_start + ROW_BATCH_SIZE + 1]
        values = links.values[offsets[0] : offsets[-1]]
        formatted = list(
            map(format_link, (values["source"].astype(np.int64) << 16 | values["target"]).tolist())
        )
        for start, end in pairwise((offsets - offsets[0]).tolist()):
            yield " ".join(formatted[start:end])
