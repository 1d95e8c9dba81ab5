"""Notes on groups of uses. A key identifies a group by its members, independently of the clustering."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from sensift.errors import NotFoundError
from sensift.review.entry import Entry


@dataclass(frozen=True)
class GroupNote:
    key: str
    positions: frozenset[int]  # negative for uses that a re-import did not match
    text: str  # empty if the note was deleted


def compute_group_key(positions: Iterable[int]) -> str:
    return sha256(str(sorted(positions)).encode()).hexdigest()[:16]


def list_group_notes(entry: Entry) -> list[GroupNote]:
    """Return the group notes of `entry` that are not deleted."""
    return [
        GroupNote(compute_group_key(group), group, text) for group, text in entry.group_notes.items() if text
    ]


def find_group_note(entry: Entry, key: str) -> GroupNote:
    """Return the note with `key`, also if it was deleted, so that an open page can write it again."""
    for group, text in entry.group_notes.items():
        if compute_group_key(group) == key:
            return GroupNote(key, group, text or "")
    raise NotFoundError(f"{entry.headword} has no group note with the key “{key}”. Open it from Flags.")
