"""Temporary copies of uploaded files, for readers that need a path."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import UploadFile


@contextmanager
def save_temporary_upload(upload: UploadFile) -> Iterator[Path]:
    with TemporaryDirectory() as directory:
        path = Path(directory, "upload")
        with path.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
        yield path
