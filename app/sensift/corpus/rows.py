"""The row types that every corpus reader yields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class AnnotatedToken(NamedTuple):
    """A token supplied by the file. `form` is spelt as in the text, where the forms occur in order.

    The later words of a contraction (*du* is *de le*) have an empty form and share the first one's span.
    An empty lemma or tag is unknown.
    """

    form: str
    lemma: str = ""
    tag: str = ""


class Dependency(NamedTuple):
    head_offset: int = 0  # the head's position minus the token's own; 0 for a root
    relation: str = ""  # empty if the token is not parsed


class TaggedText(NamedTuple):
    """A pre-tokenised text."""

    text: str
    words: list[AnnotatedToken]
    dependencies: Sequence[Dependency] = ()  # of the first words; any further words are not parsed


# NFC, on one line, without NUL.
Segment = str | TaggedText


class Origin(NamedTuple):
    """The source metadata of a row. Unknown fields are empty."""

    reference: str = ""
    document: str = ""
    date: str = ""  # YYYY, YYYY-MM or YYYY-MM-DD
    speaker: str = ""
    original: str = ""  # the language that the passage was first written in


@dataclass(slots=True)
class ParallelRow:
    segments: dict[str, Segment]  # by BCP 47 tag; a missing translation is absent or empty
    origin: Origin = field(default_factory=Origin)
