"""Verdicts on uses: flags, notes, senses, shortened examples, and corrected highlights and tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sensift.corpus.languages import get_language_name
from sensift.corpus.model import UPOS_TAGS
from sensift.errors import ConflictError, InputError, NotFoundError
from sensift.review.actions import PendingAction, TextConflictError, quote_text, record_action, validate_text
from sensift.review.anchors import make_anchors
from sensift.review.entry import (
    BUILTIN_FLAGS,
    FLAG_LABELS,
    Entry,
    decode_position,
    encode_position,
    make_anchor_key,
)
from sensift.review.senses import find_sense, make_new_sense_changes, normalize_previous

MAX_USES_PER_VERDICT = 100_000  # in one verdict
MAX_TAG_LENGTH = 60
FLAGS_BY_SPELLING = {
    spelling.replace(" ", separator): flag
    for flag in BUILTIN_FLAGS
    for spelling in (flag, FLAG_LABELS.get(flag, flag))
    for separator in " -_"
}


@dataclass(frozen=True)
class VerdictTarget:
    """The uses that a verdict applies to, and its scope."""

    members: Sequence[tuple[int, Sequence[int]]]  # the row index and the token indices of each use
    scope: str = "use"
    name: str = ""  # such as "cluster 3"

    @classmethod
    def from_positions(cls, positions: Sequence[int], scope: str = "use") -> Self:
        """Build a target from the position keys of uses that already have anchors."""
        return cls([(row, [token]) for row, token in map(decode_position, positions)], scope)

    @property
    def positions(self) -> list[int]:
        return [encode_position(row, tokens[0]) for row, tokens in self.members]

    def __str__(self) -> str:
        if len(self.members) == 1 and self.scope == "use":
            row = self.members[0][0]
            return f"row {row + 1}" if row >= 0 else "a use that was not found again"
        count_label = f"{len(self.members):,} use{'s' * (len(self.members) != 1)}"
        return f"{self.name} ({count_label})" if self.name else count_label


class _VerdictBuilder:
    """Builds actions on `uses`. Anchors are computed first, so that the entry is locked only briefly."""

    def __init__(self, entry: Entry, uses: VerdictTarget) -> None:
        if not 0 < len(uses.members) <= MAX_USES_PER_VERDICT:
            raise InputError(
                f"A verdict is given to 1 to {MAX_USES_PER_VERDICT:,} uses, "
                f"and these are {len(uses.members):,}."
            )
        self.uses = uses
        positions = uses.positions
        self.keys = [
            entry.anchor_key_by_position.get(position) or make_anchor_key(entry.corpus, position)
            for position in positions
        ]
        new_indices = [
            index for index, position in enumerate(positions) if position not in entry.anchor_key_by_position
        ]
        members = [uses.members[index] for index in new_indices]
        new_anchors = make_anchors(entry.corpus, entry.name.language, members) if new_indices else []
        self.anchors = {
            self.keys[index]: anchor for index, anchor in zip(new_indices, new_anchors, strict=True)
        }

    def make_pending_action(self, summary: str, values: dict[str, Any]) -> PendingAction:
        target = {"scope": self.uses.scope, "uses": self.keys}
        changes = [{"field": name, "value": value, **target} for name, value in values.items()]
        return PendingAction(summary, changes, self.anchors)


def _describe_outranked(count: int) -> str:
    if not count:
        return ""
    return "; 1 keeps its own" if count == 1 else f"; {count:,} keep their own"


def _describe_removal(entry: Entry, uses: VerdictTarget, field: str, label: str) -> str:
    """Return the summary of clearing `field` on `uses`, counting only the uses that lose their value."""
    positions = entry.get_field_values(field).keys() & uses.positions
    kept_count = entry.count_overridden(field, positions, uses.scope)
    removed_count = len(positions) - kept_count
    verb = "Took" if field == "sense" else "Removed"
    if removed_count == len(uses.members):
        return f"{verb} the {label} from {uses}"
    if not removed_count:
        return f"{verb} no {label} from {uses}{_describe_outranked(kept_count)}"
    return f"{verb} the {label} from {removed_count:,} of {uses}{_describe_outranked(kept_count)}"


def normalize_flag(flag: str) -> str:
    """Return the name of the built-in flag that `flag` spells, or else `flag` as a user-defined tag."""
    flag = " ".join(validate_text(flag, "flag", MAX_TAG_LENGTH).split())
    if not flag:
        raise InputError(f"Name a flag: {', '.join(BUILTIN_FLAGS)}, or a tag of your own.")
    return FLAGS_BY_SPELLING.get(flag.lower(), flag)


def flag(
    entry: Entry,
    uses: VerdictTarget,
    name: str,
    on: bool = True,
    note: str | None = None,
    author: str | None = None,
) -> Entry:
    """Set the flag or tag `name` on `uses`, or remove it if `on` is false. `note` is appended to any note."""
    key = normalize_flag(name)
    builder = _VerdictBuilder(entry, uses)
    text = validate_text(note or "", "note")
    label = FLAG_LABELS.get(key, key)

    def build_action(entry: Entry) -> PendingAction:
        values: dict[str, Any] = {f"flag:{key}": on or None}
        summary = (
            f"Flagged {uses} as {label}"
            if on
            else _describe_removal(entry, uses, f"flag:{key}", f"flag {label}")
        )
        if text:
            stored_note = get_note(entry, uses)
            is_present = text in stored_note.split("\n") or text == stored_note
            values["note"] = (
                stored_note
                if is_present
                else validate_text(f"{stored_note}\n{text}", "note with the appended text")
            )
            summary += f", noting {quote_text(text)}"
        return builder.make_pending_action(summary, values)

    return record_action(entry, author, build_action)


def get_note(entry: Entry, uses: VerdictTarget) -> str:
    if uses.scope == "use":
        notes: dict[int, str] = entry.get_field_values("note")
        return notes.get(uses.positions[0], "")
    return entry.group_notes.get(frozenset(uses.positions), "")


def write_note(
    entry: Entry, uses: VerdictTarget, text: str, previous: str = "", author: str | None = None
) -> Entry:
    """Replace the note on `uses`. Raise TextConflictError if the stored note differs from `previous`."""
    if uses.scope == "use" and len(uses.members) > 1:
        uses = VerdictTarget(uses.members, "pattern")
    text = validate_text(text, "note")
    previous = normalize_previous(previous)
    builder = _VerdictBuilder(entry, uses)

    def build_action(entry: Entry) -> PendingAction | None:
        if (stored_note := get_note(entry, uses)) == text:
            return None
        if stored_note != previous:
            raise TextConflictError("note", stored_note)
        summary = f"Noted {quote_text(text)} on {uses}" if text else f"Deleted the note on {uses}"
        return builder.make_pending_action(summary, {"note": text or None})

    return record_action(entry, author, build_action)


def assign_sense(
    entry: Entry, uses: VerdictTarget, sense: str | None, name: str = "", author: str | None = None
) -> Entry:
    """Assign `uses` to `sense`, a key or a number. None clears it.

    If `sense` is "new" or the next free number, a sense called `name` is created.
    """
    builder = _VerdictBuilder(entry, uses)

    def build_action(entry: Entry) -> PendingAction:
        if not sense:
            return builder.make_pending_action(
                _describe_removal(entry, uses, "sense", "sense"), {"sense": None}
            )
        number = str(sum(not sense.parent for sense in entry.senses) + 1)
        creation_changes: list[dict[str, Any]] = []
        if sense in ("new", number):
            key, creation_changes = make_new_sense_changes(entry, {"name": name})
        else:
            existing_sense = find_sense(entry, sense)
            key = existing_sense.key
            number = existing_sense.number
        overridden_count = entry.count_overridden("sense", uses.positions, uses.scope)
        summary = f"Gave {uses} sense {number}{_describe_outranked(overridden_count)}"
        pending = builder.make_pending_action(summary, {"sense": key})
        pending.changes[:0] = creation_changes
        return pending

    return record_action(entry, author, build_action)


def make_sense_assignment(entry: Entry, uses: VerdictTarget, sense_key: str) -> PendingAction:
    """Return an unrecorded action, without a summary, that assigns `uses` to the sense `sense_key`."""
    return _VerdictBuilder(entry, uses).make_pending_action("", {"sense": sense_key})


def accept_suggested_senses(
    entry: Entry, suggested: dict[str, VerdictTarget], author: str | None = None
) -> Entry:
    """Record the suggestions in `suggested`, which is keyed by sense key, as one action."""
    pending_actions = [
        make_sense_assignment(entry, uses, key) for key, uses in suggested.items() if uses.members
    ]
    if not pending_actions:
        raise InputError("There are no suggestions to accept.")
    use_count = sum(len(uses.members) for uses in suggested.values())
    changes = [change for pending in pending_actions for change in pending.changes]
    anchors = {key: anchor for pending in pending_actions for key, anchor in pending.anchors.items()}

    def build_action(entry: Entry) -> PendingAction:
        kept_count = sum(
            entry.count_overridden("sense", uses.positions, uses.scope) for uses in suggested.values()
        )
        if any(
            uses.members and key not in {sense.key for sense in entry.senses}
            for key, uses in suggested.items()
        ):
            raise ConflictError("A suggested sense has been merged or removed. Reload the page.")
        summary = f"Accepted {use_count:,} suggestion{'s' * (use_count > 1)}{_describe_outranked(kept_count)}"
        return PendingAction(summary, changes, anchors)

    return record_action(entry, author, build_action)


def shorten_example(
    entry: Entry, uses: VerdictTarget, text: str, author: str | None = None, previous: str | None = None
) -> Entry:
    """Store a shortened example beside the original. An empty `text` restores the original.

    If `previous` is given, a stored example that differs from it is a conflict.
    """
    text = " ".join(validate_text(text, "example").split())
    summary = f"Shortened {uses} to {quote_text(text)}" if text else f"Restored the sentence of {uses}"
    pending = _VerdictBuilder(entry, uses).make_pending_action(summary, {"example": text or None})

    def build_action(entry: Entry) -> PendingAction:
        stored = entry.get_field_values("example").get(uses.positions[0], "")
        if previous is not None and stored not in ("", text, normalize_previous(previous)):
            raise TextConflictError("example", stored)
        return pending

    return record_action(entry, author, build_action)


def list_assignable_tags(entry: Entry) -> list[str]:
    """Return the corpus's tag set: all of UPOS if it uses only those tags, and none if it has no tags."""
    tags = set(entry.corpus.get_vocabulary(entry.name.language).tags) - {""}
    return sorted(UPOS_TAGS if tags and tags.issubset(UPOS_TAGS) else tags)


def correct_tag(entry: Entry, uses: VerdictTarget, tag: str | None, author: str | None = None) -> Entry:
    """Set the part of speech of `uses` to `tag`. None restores the corpus's tag."""
    if tag is not None and tag not in (tags := list_assignable_tags(entry)):
        choices = f"Choose from {', '.join(tags[:20])}." if tags else "It is not tagged."
        raise InputError(f"{entry.corpus.name} has no part of speech {quote_text(tag)}. {choices}")
    builder = _VerdictBuilder(entry, uses)

    def build_action(entry: Entry) -> PendingAction:
        if tag is None:
            return builder.make_pending_action(
                _describe_removal(entry, uses, "pos", "corrected tag"), {"pos": None}
            )
        overridden_count = entry.count_overridden("pos", uses.positions, uses.scope)
        summary = f"Tagged {uses} as {tag}{_describe_outranked(overridden_count)}"
        return builder.make_pending_action(summary, {"pos": tag})

    return record_action(entry, author, build_action)


def correct_links(
    entry: Entry, uses: VerdictTarget, language: str, tokens: Sequence[int], author: str | None = None
) -> Entry:
    """Link one use to the 0-based `tokens` of its translation into `language`."""
    if language not in entry.corpus.get_target_languages(entry.name.language) or len(uses.members) != 1:
        raise InputError("A highlight is corrected for one use, in one of its translations' languages.")
    rows = np.array([uses.members[0][0]])
    side = entry.corpus.read_rows(rows, [language], include_texts=False).sides[language]
    forms = [side.vocabulary.forms[word] for word in side.tokens[0]]
    if not all(0 <= token < len(forms) for token in tokens):
        raise NotFoundError(f"The {get_language_name(language)} translation has only {len(forms)} words.")
    words = [(token, forms[token]) for token in sorted(set(tokens))]
    linked_text = quote_text(" ".join(form for _, form in words)) if words else "nothing"
    summary = f"Linked {uses} to {linked_text} in {get_language_name(language)}"
    pending = _VerdictBuilder(entry, uses).make_pending_action(summary, {f"links:{language}": words})
    return record_action(entry, author, lambda _: pending)
