"""NVH, Lexonomy's own text format, with the same nodes as the Lexonomy XML export."""

from typing import IO

from sensift.dictionary.readers.nvh import format_nvh
from sensift.export.contents import ExportContents
from sensift.export.lexonomy import build_tree


def write(contents: ExportContents, file: IO[bytes]) -> None:
    file.writelines(f"{line}\n".encode() for line in format_nvh(build_tree(contents)))
