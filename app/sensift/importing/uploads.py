"""Uploaded files, addressed by a random token so that no client supplies a path."""

import re
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import IO

from platformdirs import user_data_path

from sensift.errors import InputError, NotFoundError
from sensift.formats.archives import make_natural_sort_key

UPLOAD_RETENTION_SECONDS = 2 * 24 * 3600  # for an upload that is never imported
UNSAFE_FILENAME_PATTERN = re.compile(
    r'[\x00-\x1f<>:"|?*\ud800-\udfff]|[. ]+$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)


def _get_upload_root() -> Path:
    return user_data_path("sensift", appauthor=False) / "uploads"


def _create_private_file(path: Path) -> None:
    """Create the empty upload `path`, readable only by its owner: it may hold licensed text."""
    _get_upload_root().mkdir(0o700, parents=True, exist_ok=True)
    with suppress(PermissionError):  # some file systems have no modes
        _get_upload_root().chmod(0o700)  # an existing directory may be world-readable
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600, exist_ok=False)


def save_upload(files: Iterable[tuple[str, IO[bytes]]]) -> str:
    """Save (name, stream) pairs and return the token. Directory names are kept for language detection."""
    _delete_expired_uploads()
    token = token_hex(16)
    try:
        for name, content in files:
            parts = [
                UNSAFE_FILENAME_PATTERN.sub("_", part)
                for part in re.split(r"[/\\]", name)
                if part.strip(". ")
            ]
            path = _get_upload_root().joinpath(token, *parts[-8:] or ["unnamed"])
            try:
                _create_private_file(path)
                with path.open("wb") as target:
                    shutil.copyfileobj(content, target)
            except FileExistsError:
                raise InputError(f"Two files are named {name}. Rename one, or choose their folder.") from None
            except OSError as error:
                raise InputError(f"{name[:200]} cannot be saved: {error.strerror}.") from error
    except BaseException:
        shutil.rmtree(_get_upload_root() / token, ignore_errors=True)
        raise
    if not (_get_upload_root() / token).exists():
        raise InputError("Choose at least one file.")
    return token


def get_upload_directory(token: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{32}", token) or not (directory := _get_upload_root() / token).is_dir():
        raise NotFoundError(
            "These files are no longer here: they were imported, or have expired. Send them again."
        )
    return directory


def list_upload_paths(directory: Path) -> list[Path]:
    return sorted(directory.iterdir(), key=lambda path: make_natural_sort_key(path.name))


def delete_upload(token: str) -> None:
    shutil.rmtree(get_upload_directory(token), ignore_errors=True)


def _delete_expired_uploads() -> None:
    for directory in _get_upload_root().glob("*"):
        with suppress(FileNotFoundError):  # a concurrent request may have deleted it
            if directory.stat().st_mtime < time.time() - UPLOAD_RETENTION_SECONDS:
                shutil.rmtree(directory)
