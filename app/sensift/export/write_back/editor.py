"""The operations that the editor of every dictionary format provides."""

from collections.abc import Sequence
from typing import Literal, Protocol
from uuid import UUID

from sensift.dictionary.article import Example
from sensift.dictionary.model import SourceEntry, SourceSense
from sensift.dictionary.readers.dictionary_file import DictionaryDocument
from sensift.formats.input_file import InputFile
from sensift.formats.text_files import detect_encoding

TextField = Literal["indicator", "definition", "label"]


class DictionaryEditor(Protocol):
    """Edits a parsed file in place. Senses are identified by `key`, and languages by the corpus's tags."""

    def add_entry(self, entry: SourceEntry, uuid: UUID) -> None:
        """Append an entry without senses."""

    def add_sense(self, entry: SourceEntry, sense: SourceSense, parent_key: str, uuid: UUID) -> None:
        """Append `sense` with its texts, but without equivalents or examples. `parent_key` may be empty."""

    def remove_sense(self, key: str) -> None:
        """Remove a sense, but not its subsenses."""

    def order_senses(self, keys: Sequence[str]) -> bool:
        """Sort the senses that are siblings in the file as in `keys`. Return whether any has moved."""

    def set_text(self, key: str, field: TextField, text: str) -> None: ...

    def replace_citation_form(self, key: str, old_form: str, new_form: str) -> None: ...

    def set_equivalents(self, key: str, language: str, texts: Sequence[str]) -> None: ...

    def add_example(self, key: str, example: Example) -> None: ...

    def mark_modified(self, entry: SourceEntry, time: str) -> None:
        """Record the ISO 8601 `time` of the last change, if the format has a field for it."""

    def serialize(self) -> bytes: ...


class SourceText:
    """The lines of a text file, without terminators and not normalised, so that they can be copied."""

    def __init__(self, document: DictionaryDocument, file: InputFile) -> None:
        encoding = detect_encoding(file.path, file.name) or "utf-8"
        text = document.content.decode(encoding)
        # A code page may lack the added characters, and Excel recognises UTF-8 only by its byte order mark.
        self._encoding = "utf-8" if encoding == "utf-8" and not text.startswith("\ufeff") else "utf-8-sig"
        self._terminator = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
        lines = text.removeprefix("\ufeff").rstrip("\x1a").removesuffix(self._terminator[-1])
        self.lines = [line.rstrip("\r") for line in lines.split(self._terminator[-1])]

    def encode_lines(self, lines: Sequence[str]) -> bytes:
        return "".join(line + self._terminator for line in lines).encode(self._encoding)
