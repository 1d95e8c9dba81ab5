"""Reading text files, with detection of compression and encoding."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast
from unicodedata import normalize

from sensift.errors import InputError

MAX_LINE_CHARACTERS = 5_000_000  # a whole novel on one line
MAX_UNPACKED_BYTES = 20 * 10**9
MAX_COMPRESSION_RATIO = 500  # text compresses about 5:1, and repetitive XML about 50:1
RATIO_CHECK_MIN_BYTES = 5 * 10**7  # smaller files may have any compression ratio
BLOCK_SIZE = 1 << 18
ENCODING_DETECTION_BLOCKS = 200  # the maximum number of blocks searched for non-ASCII bytes
# Candidate encodings. Unrestricted, chardet confuses Latin-9 with Latin-1, and cp850 with cp437.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{number}" for number in (850, 874, 932, 949, *range(1250, 1259))),
    *("iso8859-2", "iso8859-7", "iso8859-15", "mac-roman", "koi8-r", "euc-jp", "gb18030", "big5"),
)

COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2", ".zst")
OPENERS_BY_MAGIC = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ": lzma.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
}
DECOMPRESSION_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError)

CONTROL_CHARACTER_PATTERN = re.compile("[\x00-\x08\x0e-\x19]")
ANSI_ESCAPE_PATTERN = re.compile(r"\x1b\[[\d;]*[mK]")
CRLF_PATTERN = re.compile(r"\r(?<!\r\r)\r*+\n")
LINE_BREAK_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


_open_files: set[io.BufferedReader] = set()


class NotTextError(InputError):
    """The file is not corpus text. Such a file is skipped if it is in a directory or an archive."""


@contextmanager
def open_bytes(path: Path, name: str = "") -> Iterator[IO[bytes]]:
    """Open `path` as a decompressed binary stream. Error messages use `name`, or `path` if it is empty."""
    try:
        with Path(path).open("rb") as file, ExitStack() as cleanup:
            _open_files.add(file)
            cleanup.callback(_open_files.discard, file)
            magic_bytes = file.peek(10)
            opener = next(
                (opener for magic, opener in OPENERS_BY_MAGIC.items() if re.match(magic, magic_bytes)), None
            )
            with opener(file) if opener else file as content:  # type: ignore[operator]
                yield cast(IO[bytes], content)
    except DECOMPRESSION_ERRORS as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"{name or path} cannot be read: {cause}.") from error


def close_files_in(directory: Path) -> None:
    """Close the files that `open_bytes` opened in `directory`. A traceback keeps suspended readers alive."""
    for file in _open_files.copy():
        if Path(file.name).is_relative_to(directory):
            file.close()


def detect_encoding(path: Path, name: str = "") -> str | None:
    """Return the encoding of the file, or None if it is not text."""
    with open_bytes(path, name) as file:
        blocks = islice(iter(lambda: file.read(BLOCK_SIZE), b""), ENCODING_DETECTION_BLOCKS)
        # Sample only non-ASCII lines: they may start late, and ASCII lines would dominate the detection.
        block = next(filter(_has_non_ascii_or_nul, blocks), b"") + file.readline(BLOCK_SIZE)
    sample = b"".join(line for line in io.BytesIO(block) if _has_non_ascii_or_nul(line))
    # Mostly valid UTF-8 is UTF-8, so a corrupt byte is reported. A code page would garble all accents.
    text = sample.decode(errors="replace")
    if "\0" not in text and len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd"):
        return "utf-8"

    from chardet import detect  # slow import, rarely needed

    return detect(sample, compat_names=False, include_encodings=ENCODINGS, no_match_encoding=None)["encoding"]


def _has_non_ascii_or_nul(content: bytes) -> bool:
    return not content.isascii() or b"\0" in content


def read_lines(path: Path, name: str = "") -> Iterator[str]:
    """Yield the lines of a text file, in NFC and without line terminators."""
    lines = chain.from_iterable(block.split("\n") for block in read_blocks(path, name))
    return map(partial(normalize, "NFC"), lines)


def read_blocks(path: Path, name: str = "") -> Iterator[str]:
    """Yield blocks of complete lines, separated by LF and not normalised to NFC.

    Only LF and CRLF end a line, and CR in a file that has no LF.
    """
    name = name or str(path)
    encoding = detect_encoding(path, name)
    with open_bytes(path, name) as file:
        stream = io.TextIOWrapper(file, encoding or "ascii", errors="surrogateescape", newline="")
        line_count = 0
        partial_line = ""
        try:
            block = stream.read(BLOCK_SIZE)
            if not encoding or len(CONTROL_CHARACTER_PATTERN.findall(block)) > 2 + len(block) / 100:
                raise NotTextError(
                    f"{name} is not a text file, or is in an encoding that Sensift does not know."
                )
            block = block.removeprefix("\ufeff")
            terminator = "\r" if "\r" in block and "\n" not in block else "\n"
            while block:
                block = block.replace(terminator, "\n")
                block.encode()  # fails on the bytes that did not decode
                if len(partial_line) + len(block.partition("\n")[0]) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{name}, line {line_count + 1}: over {MAX_LINE_CHARACTERS:,} characters long."
                    )
                check_unpacked_size(file.tell(), path, name)
                lines, separator, partial_line = _strip_cr_and_ansi_escapes(partial_line + block).rpartition(
                    "\n"
                )
                if separator:
                    yield lines
                line_count += block.count("\n")
                block = stream.read(BLOCK_SIZE)
        except UnicodeError as error:
            decoded = block[: error.start] if isinstance(error, UnicodeEncodeError) else ""
            line_number = line_count + 1 + decoded.count("\n")
            raise InputError(
                f"{name}, line {line_number}: some bytes are not in the encoding of the rest ({encoding}). "
                "Repair the line, or save the file again as UTF-8."
            ) from error
        if partial_line.strip("\x1a"):
            yield partial_line.rstrip("\r\x1a")


def _strip_cr_and_ansi_escapes(text: str) -> str:
    # Searching for one character is many times faster than a regular expression.
    text = CRLF_PATTERN.sub("\n", text) if "\r" in text else text
    return ANSI_ESCAPE_PATTERN.sub("", text) if "\x1b" in text else text


def check_unpacked_size(size: int, compressed_path: Path, name: str) -> None:
    """Raise `InputError` if `size` bytes exceed the size limit or the compression ratio limit."""
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB.")
    if size > RATIO_CHECK_MIN_BYTES and size > MAX_COMPRESSION_RATIO * Path(compressed_path).stat().st_size:
        raise InputError(
            f"{name} unpacks to over {MAX_COMPRESSION_RATIO} times its size, which no text does."
        )


def normalize_line(text: str) -> str:
    """Return `text` stripped and in NFC, with control characters and line breaks replaced by spaces."""
    if not text.isprintable():
        text = LINE_BREAK_PATTERN.sub(" ", text).replace("\ufeff", "")
    return normalize("NFC", text.strip())
