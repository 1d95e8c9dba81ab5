"""An input file, with the rows that its reader skipped."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path, PurePosixPath

from sensift.formats.text_files import (
    COMPRESSED_SUFFIXES,
    normalize_line,
    open_bytes,
    read_blocks,
    read_lines,
)

TEXT_LABEL = "text"  # the label of the only text of a file
LINKS_LABEL = "links"  # the label of word links, written as `0-0 1-2`
HEAD_LINE_COUNT = 300


def strip_compression_suffix(name: str) -> PurePosixPath:
    """Return `name` without a suffix such as `.gz`."""
    path = PurePosixPath(name)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path


@dataclass
class TableHead:
    header_row: int  # from 1, or 0 if the table has no header
    rows: dict[int, str]  # the first non-empty rows by number, including those above the header


@dataclass(eq=False)
class InputFile:
    path: Path
    name: str  # the display name, with `/` after directories and archives
    is_discovered: bool = False  # listed from a directory or archive, so it may not be corpus text
    languages: list[str] = field(default_factory=list)  # set by column detection
    files_by_name: dict[str, list[InputFile]] = field(default_factory=dict, repr=False)  # by plain file name
    registry: dict[str, list[str]] = field(default_factory=dict)  # the settings that describe a vertical
    skip_counts: Counter[str] = field(default_factory=Counter)  # row counts by reason
    first_skip_locations: dict[str, str] = field(default_factory=dict)
    change_counts: Counter[str] = field(default_factory=Counter)  # changes to the text, by description
    header_row: int | None = None  # the user's choice: a row number from 1, or 0 for no header
    table_head: TableHead | None = None  # set by the readers of tables
    continuation_files: list[InputFile] = field(default_factory=list)  # the other books of a USFM Bible

    def __post_init__(self) -> None:
        # A file name may contain bytes that are not valid UTF-8.
        self.name = normalize_line(self.name.encode(errors="replace").decode())

    @property
    def suffix(self) -> str:
        return strip_compression_suffix(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return strip_compression_suffix(self.name).stem

    def iter_lines(self) -> Iterator[str]:
        return read_lines(self.path, self.name)

    def iter_blocks(self) -> Iterator[str]:
        return read_blocks(self.path, self.name)

    @property
    def head_lines(self) -> list[str]:
        """The first lines that are not blank."""
        return _read_head_lines(self)

    @property
    def head_bytes(self) -> bytes:
        return _read_head_bytes(self)

    @property
    def head_markup(self) -> str:
        """The ASCII characters of `head_bytes` in any encoding; empty unless the file begins with a tag."""
        text = self.head_bytes.replace(b"\0", b"").decode("ascii", "ignore").lstrip()
        return text if re.match(r"<[?!\w]", text) else ""

    def matches_majority_of_lines(self, pattern: str) -> bool:
        """Return whether over half of `head_lines` match `pattern`."""
        return 2 * sum(map(bool, map(re.compile(pattern).search, self.head_lines))) > len(self.head_lines)

    def record_skipped_row(self, reason: str, location: str) -> None:
        self.skip_counts[reason] += 1
        self.first_skip_locations.setdefault(reason, location)


# Every reader inspects the start of a file. The cache is small, since an import may have many files.
@lru_cache(4)
def _read_head_lines(file: InputFile) -> list[str]:
    return list(islice(filter(str.strip, file.iter_lines()), HEAD_LINE_COUNT))


@lru_cache(4)
def _read_head_bytes(file: InputFile) -> bytes:
    with open_bytes(file.path, file.name) as content:
        return content.read(1 << 16)
