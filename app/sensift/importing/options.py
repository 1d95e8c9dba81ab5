"""The options of an import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class ImportOptions:
    # Languages to keep besides the source. They are also assigned, in order, to unlabelled files or columns.
    languages: Sequence[str] = ()
    unaligned: bool = False  # the files are documents that need sentence alignment
    links: Sequence[Path] = ()  # Pharaoh or GIZA++ files, to use instead of the aligner
    corrections: Mapping[str, str] = field(default_factory=dict)  # see `formats.column_roles.RoleOverrides`
    references: str = ""  # a rule such as `{document}:{date}:*`
    first: int = 0  # read only this many rows of each file
    root: Path | None = None  # base of the reported file names; by default the common parent directory
    header_row: int | None = None  # of every table, from 1; 0 for no header, and None to detect it


DEFAULT_IMPORT_OPTIONS = ImportOptions()
