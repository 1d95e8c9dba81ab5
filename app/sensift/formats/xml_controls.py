"""Replacing the control characters that XML forbids, and that translation tools copy from Word."""

import codecs
import re
from typing import IO

from sensift.formats.input_file import InputFile

WIDE_CODECS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
# ESC before `$` or `(` switches the character set in ISO-2022-JP.
CONTROL_PATTERN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f](?<!\x1b(?=[$(]))")
REFERENCE_PATTERN = re.compile(r"&#(?:x0*(1?[\da-f])|0*(\d\d?));", re.IGNORECASE)
INCOMPLETE_END_PATTERN = re.compile(r"(&(#\w*)?|\x1b)\Z")
MAX_REFERENCE_LENGTH = 16
WORD_HYPHENS = {0x1E: "-", 0x1F: ""}  # Word's non-breaking and optional hyphens


class ControlCharacterFilter:
    """A binary XML stream without control characters. It keeps the encoding of `content`."""

    def __init__(self, content: IO[bytes], file: InputFile) -> None:
        self.content = content
        self.file = file
        self.tell = content.tell
        # Latin-1 passes the bytes of any ASCII-compatible encoding through unchanged.
        self.codec = next(
            (
                codec
                for codec in WIDE_CODECS
                if file.head_bytes.startswith(("\ufeff".encode(codec), "<".encode(codec)))
            ),
            "latin-1",
        )
        self.decoder = codecs.getincrementaldecoder(self.codec)()
        self.pending_text = ""

    def read(self, size: int) -> bytes:
        block = self.content.read(size)
        text = self.pending_text + self.decoder.decode(block)
        # A reference that is split between two blocks is held back for the next call.
        incomplete = INCOMPLETE_END_PATTERN.search(text, max(len(text) - MAX_REFERENCE_LENGTH, 1))
        self.pending_text = incomplete[0] if incomplete and block else ""
        text = text.removesuffix(self.pending_text)
        text = CONTROL_PATTERN.sub(lambda match: self._replace_control(ord(match[0])), text)
        return REFERENCE_PATTERN.sub(self._replace_reference, text).encode(self.codec)

    def _replace_reference(self, match: re.Match[str]) -> str:
        code = int(match[1], 16) if match[1] else int(match[2])
        return self._replace_control(code) if CONTROL_PATTERN.match(chr(code)) else match[0]

    def _replace_control(self, code: int) -> str:
        self.file.change_counts["a control character was replaced"] += 1
        return WORD_HYPHENS.get(code, " ")
