"""Atomic file replacement."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

IS_WINDOWS = os.name == "nt"


@contextmanager
def write_atomically(path: Path, mode: int | None = None) -> Iterator[Path]:
    """Yield a temporary path for the caller to create, then fsync that file and rename it to `path`.

    The temporary path has the file name of `path`, in a temporary directory beside it. If the block raises,
    `path` is unchanged. The file gets the permissions `mode`; without it, an existing file keeps its own.
    A symbolic link stays a link.
    """
    target = path.resolve()
    directory = target.parent / f".sensift-{token_hex(8)}"
    # On Windows, mode 0o700 sets an owner-only ACL, which the file would keep after the rename.
    directory.mkdir(0o777 if IS_WINDOWS and mode is None else 0o700)
    try:
        temporary_path = directory / path.name
        yield temporary_path
        with temporary_path.open("rb+") as file:
            os.fsync(file.fileno())
        if mode is not None:
            temporary_path.chmod(mode)
        elif target.exists():
            shutil.copymode(target, temporary_path)
        temporary_path.replace(target)
    finally:
        shutil.rmtree(directory, ignore_errors=True)
