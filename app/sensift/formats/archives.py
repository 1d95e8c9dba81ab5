"""Listing the files in directories and archives."""

import os
import re
import shutil
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, gettempdir
from typing import IO

import psutil

from sensift.errors import InputError
from sensift.formats.input_file import InputFile, strip_compression_suffix
from sensift.formats.text_files import DECOMPRESSION_ERRORS, check_unpacked_size, close_files_in

MAX_FILES = 200_000
MAX_ARCHIVE_DEPTH = 3  # archives within archives
TEMP_DIRECTORY_PREFIX = "sensift-unpacked"

OFFICE_SUFFIXES = (".docx", ".xlsx", ".xlsm", ".xls", ".ods")
IGNORED_PATH_PATTERN = re.compile(
    r"(^|/)(\.[^./].*|~\$.*|__MACOSX/.*|thumbs\.db|desktop\.ini"
    r"|(readme|licen[sc]e|copying|info|sources|citation)(\.md|\.txt|\.rst)?)$",
    re.IGNORECASE,
)
ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, RuntimeError, *DECOMPRESSION_ERRORS)


@contextmanager
def create_temp_directory() -> Iterator[Path]:
    """Yield a temporary directory named with the process id, first deleting those of dead processes."""
    for directory in Path(gettempdir()).glob(f"{TEMP_DIRECTORY_PREFIX}-*"):
        pid_match = re.match(rf"{TEMP_DIRECTORY_PREFIX}-(\d{{1,9}})-", directory.name)
        if pid_match and not psutil.pid_exists(int(pid_match[1])):
            shutil.rmtree(directory, ignore_errors=True)
    with TemporaryDirectory(prefix=f"{TEMP_DIRECTORY_PREFIX}-{os.getpid()}-") as temp_directory:
        try:
            yield Path(temp_directory)
        finally:
            close_files_in(Path(temp_directory))  # Windows cannot delete an open file


def list_input_files(
    paths: Iterable[Path], temp_directory: Path, root: Path | None = None
) -> list[InputFile]:
    """Return every file in or under `paths`, named relative to `root`.

    Archives are unpacked into `temp_directory`.
    """
    paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))  # noqa: PTH100 (symlinks keep their names)
    if not paths:
        raise InputError("Name at least one file.")
    root = root or _find_common_directory(paths)
    unpacker = _Unpacker(temp_directory)
    files: list[InputFile] = []
    for path in paths:
        name = path.relative_to(root).as_posix() if root else path.as_posix()
        for file in _walk_path(path, name):
            files += unpacker.expand_archives(file)
    if not files:
        raise InputError(f"There is no corpus text in {', '.join(path.name for path in paths)}.")
    files_by_name: dict[str, list[InputFile]] = {}
    for file in files:
        files_by_name.setdefault(strip_compression_suffix(file.name).name, []).append(file)
        file.files_by_name = files_by_name
    return files


def _find_common_directory(paths: list[Path]) -> Path | None:
    if len({path.anchor for path in paths}) > 1:
        return None
    return Path(os.path.commonpath([path.parent for path in paths]))


def make_natural_sort_key(name: str) -> list[str | int]:
    """Return a key that compares digit runs as numbers, so `c2` sorts before `c10`."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", name))]


def _walk_path(path: Path, name: str) -> Iterator[InputFile]:
    if not path.is_dir():
        if not IGNORED_PATH_PATTERN.search(path.name):
            yield InputFile(path, name)
        return
    relative_paths = (child.relative_to(path).as_posix() for child in path.rglob("*") if child.is_file())
    for member in sorted(relative_paths, key=make_natural_sort_key):
        if not IGNORED_PATH_PATTERN.search(member):
            yield InputFile(path / member, str(PurePosixPath(name, member)), is_discovered=True)


class _Unpacker:
    """Writes members to numbered files, so a member's name cannot influence its path."""

    def __init__(self, temp_directory: Path) -> None:
        self.temp_directory = temp_directory
        self.file_numbers = count(1)

    def expand_archives(self, file: InputFile, depth: int = 0) -> Iterator[InputFile]:
        if not depth:
            self.outermost_archive = file
            self.unpacked_size = 0
            self.member_count = 0
        is_zip = file.head_bytes.startswith((b"PK\3\4", b"PK\5\6")) and file.suffix not in OFFICE_SUFFIXES
        if not is_zip and file.head_bytes[257:262] != b"ustar":
            yield file
            return
        if depth == MAX_ARCHIVE_DEPTH:
            raise InputError(f"{file.name}: archives may be nested at most {MAX_ARCHIVE_DEPTH} deep.")
        try:
            members = list(self._unpack_zip(file) if is_zip else self._unpack_tar(file))
        except ARCHIVE_ERRORS as error:
            raise InputError(f"{file.name} cannot be unpacked: it is damaged or locked ({error}).") from error
        for member in sorted(members, key=lambda member: make_natural_sort_key(member.name)):
            yield from self.expand_archives(member, depth + 1)

    def _unpack_zip(self, file: InputFile) -> Iterator[InputFile]:
        with zipfile.ZipFile(file.path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not IGNORED_PATH_PATTERN.search(member.filename)
            ]
            _check_archive_limits(file, sum(member.file_size for member in members), len(members))
            for member in members:
                yield self._write_member(file, member.filename, archive.open(member))

    def _unpack_tar(self, file: InputFile) -> Iterator[InputFile]:
        with tarfile.open(file.path) as archive:
            for number, member in enumerate(archive):
                _check_archive_limits(file, member.offset_data + member.size, number)
                if member.isfile() and not IGNORED_PATH_PATTERN.search(member.name):
                    yield self._write_member(file, member.name, archive.extractfile(member))  # type: ignore[arg-type]

    def _write_member(self, archive: InputFile, member: str, content: IO[bytes]) -> InputFile:
        path = self.temp_directory / str(next(self.file_numbers))
        with content, path.open("wb") as target:
            shutil.copyfileobj(content, target)
            # Archives within an archive count towards its limits.
            self.unpacked_size = self.unpacked_size + target.tell()
            self.member_count = self.member_count + 1
        _check_archive_limits(self.outermost_archive, self.unpacked_size, self.member_count)
        member_name = member.replace("\\", "/").removeprefix("./")
        return InputFile(path, f"{archive.name}/{member_name}", is_discovered=True)


def _check_archive_limits(file: InputFile, size: int, member_count: int) -> None:
    check_unpacked_size(size, file.path, file.name)
    if member_count > MAX_FILES:
        raise InputError(f"{file.name}: an archive may hold at most {MAX_FILES:,} files.")
