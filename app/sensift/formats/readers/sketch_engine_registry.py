"""The registry file of Sketch Engine or CWB, which names a vertical's language and columns."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from sensift.formats.input_file import InputFile, strip_compression_suffix

# `ATTRIBUTE lemma`, perhaps with a block of further settings; `##:: language = "de"` in CWB.
SETTING_PATTERN = re.compile(
    r"""^[ \t]*(?:##::[ \t]*)?(\w+)[ \t=]+["']?([^"'\n{#]*).*?(?:\{([^}]*)\}|$)""", re.MULTILINE
)


def recognises(file: InputFile) -> bool:
    return file.suffix == ".registry" or bool(
        b"ATTRIBUTE" in file.head_bytes and re.search(rb"(?m)^ATTRIBUTE\s+[\"']?word\b", file.head_bytes)
    )


def read_settings(file: InputFile) -> dict[str, list[str]]:
    """The values of each setting, by its name in lower case. A dynamic attribute has no column."""
    settings: dict[str, list[str]] = {}
    for key, value, block in SETTING_PATTERN.findall(re.sub(r"\s*\{", " {", "\n".join(file.head_lines))):
        if "DYNAMIC" not in block:
            settings.setdefault(key.lower(), []).append(value.strip())
    return settings


def find_described_verticals(registry: InputFile, verticals: Sequence[InputFile]) -> list[InputFile]:
    """Return the `verticals` named like `registry`, or else those in its VERTICAL setting."""
    name_pattern = re.compile(rf"(^|/){re.escape(registry.stem)}(\b|_)", re.IGNORECASE)
    paths = [PurePosixPath(path) for path in read_settings(registry).get("vertical", [])]
    return [file for file in verticals if name_pattern.search(file.name)] or [
        file
        for file in verticals
        if any(path.name == strip_compression_suffix(file.name).name for path in paths)
    ]
