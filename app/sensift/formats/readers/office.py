"""Opening Office files. They are read into memory, so their size is limited."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from sensift.errors import InputError
from sensift.formats.archives import ARCHIVE_ERRORS
from sensift.formats.input_file import InputFile
from sensift.formats.text_files import open_bytes

MAX_OFFICE_BYTES = 500 * 10**6  # uncompressed, excluding images


def read_office_file(file: InputFile) -> BytesIO:
    with open_bytes(file.path, file.name) as content:
        data = content.read(MAX_OFFICE_BYTES + 1)
    _check_size(file, len(data))
    return BytesIO(data)


@contextmanager
def open_office_zip(file: InputFile, content: BytesIO) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(content) as archive:
            _check_size(
                file, sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))
            )
            yield archive
    except (*ARCHIVE_ERRORS, KeyError) as error:
        raise InputError(f"{file.name} is damaged, locked or not a {file.suffix} file ({error}).") from error


def _check_size(file: InputFile, size: int) -> None:
    if size > MAX_OFFICE_BYTES:
        raise InputError(
            f"{file.name} unpacks to over {MAX_OFFICE_BYTES // 10**6} MB. Save it as CSV or as plain text."
        )
