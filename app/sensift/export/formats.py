"""Exporting: the use case behind the downloads and `sensift export`."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from sensift.core.atomic_files import write_atomically
from sensift.errors import InputError
from sensift.export.contents import ExportContents
from sensift.export.registry import EXPORT_FORMATS
from sensift.store.backup import COMPRESSORS
from sensift.store.database import Store


def write_export(contents: ExportContents, format: str, file: IO[bytes]) -> None:
    """Write `contents` to `file` in `format`, a key of `EXPORT_FORMATS`."""
    if format not in EXPORT_FORMATS:
        raise InputError(f"There is no format “{format}”. Choose from {', '.join(EXPORT_FORMATS)}.")
    import_module(f"sensift.export.{EXPORT_FORMATS[format].module}").write(contents, file)


@contextmanager
def open_export_file(path: Path, store: Store) -> Iterator[IO[bytes]]:
    """Yield a file that replaces `path` once it is complete, compressed as the suffix of `path` says."""
    try:
        if path.is_dir() or (store.is_sqlite and path.exists() and path.samefile(str(store))):
            raise InputError(f"{path} is a directory or the store itself. Name a file for the export.")
        stage_file = _write_to_pipe if path.exists() and not path.is_file() else write_atomically
        open_file = COMPRESSORS.get(path.suffix.lower(), open)
        with stage_file(path) as temporary_path, open_file(temporary_path, "wb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error


@contextmanager
def _write_to_pipe(path: Path) -> Iterator[Path]:
    """Yield a temporary path, then copy that file to `path`: a pipe or a device cannot be replaced."""
    with TemporaryDirectory() as directory:
        temporary_path = Path(directory, path.name)
        yield temporary_path
        with temporary_path.open("rb") as file, path.open("wb") as pipe:
            shutil.copyfileobj(file, pipe)
