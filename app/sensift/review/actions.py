"""Recording and undoing actions."""

import getpass
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sensift.errors import ConflictError, InputError, NotFoundError
from sensift.review.anchors import Anchor
from sensift.review.entry import Entry, open_entry
from sensift.review.idempotency import get_action_key
from sensift.review.replay import (
    find_original_action,
    find_referenced_senses,
    find_undone_keys,
    get_sense_keys,
    iter_effective_changes,
)
from sensift.store import review_log
from sensift.store.review_log import Action

MAX_TEXT_LENGTH = 20_000


@dataclass
class PendingAction:
    """An action before it has an author and a time."""

    summary: str
    changes: list[dict[str, Any]] = field(default_factory=list)
    anchors: Mapping[str, Anchor] = field(default_factory=dict)
    undoes: str = ""


class TextConflictError(ConflictError):
    """A text was changed since the user loaded it. `theirs` is the stored text, as the API returns it."""

    def __init__(self, field_name: str, theirs: str) -> None:
        current_state = f"It now reads {quote_text(theirs, 2000)}" if theirs else "It was deleted"
        super().__init__(f"This {field_name} was changed elsewhere while you wrote. {current_state}.")
        self.theirs = theirs


def make_action(pending: PendingAction, key: str, author: str | None) -> Action:
    """Add the key, the current time and the author, who defaults to the operating-system user."""
    return Action(
        key=key,
        author=author or getpass.getuser(),
        time=datetime.now(UTC).isoformat(timespec="seconds"),
        summary=pending.summary,
        undoes=pending.undoes,
        changes=pending.changes,
    )


def record_action(
    entry: Entry, author: str | None, build_action: Callable[[Entry], PendingAction | None]
) -> Entry:
    """Append the action that `build_action` returns, if any, and return the updated entry.

    `build_action` receives the current state of `entry`, which is locked until the action is stored.
    """
    action_key = get_action_key()

    def reload_entry() -> Entry:
        return open_entry(entry.corpus, entry.name.language, entry.headword)

    def build_records() -> tuple[list[Action], Mapping[str, Anchor]]:
        current_entry = reload_entry()
        is_duplicate = any(action.key == action_key for action in current_entry.actions)
        if is_duplicate or not (pending := build_action(current_entry)):
            return [], {}
        return [make_action(pending, action_key, author)], pending.anchors

    review_log.append_actions(entry.corpus.store, entry.name, build_records)
    return reload_entry()


def undo_action(entry: Entry, author: str | None = None, key: str | None = None) -> Entry:
    """Undo the action `key`, or else the latest action of `author`. Undoing an undo is a redo."""

    def build_action(entry: Entry) -> PendingAction:
        effective_actions = [action for action in entry.actions if action.key not in entry.undone_keys]
        if key:
            candidates = [action for action in effective_actions if action.key == key]
        else:
            author_name = author or getpass.getuser()
            candidates = [
                action for action in effective_actions if action.author == author_name and not action.undoes
            ]
        if not candidates:
            raise NotFoundError("There is nothing to undo.")
        return PendingAction(_describe_undo(entry, candidates[-1]), undoes=candidates[-1].key)

    return record_action(entry, author, build_action)


def _describe_undo(entry: Entry, action: Action) -> str:
    """Return the summary for undoing `action`. Raise ConflictError if that has no effect or hides work."""
    original = find_original_action(entry.actions, action)
    undone_keys = find_undone_keys([*entry.actions, Action("", "", "", "", action.key, [])])
    is_undone = original.key in undone_keys
    if is_undone == (original.key in entry.undone_keys):
        raise ConflictError(
            f"{quote_text(original.summary)} is {'undone' if is_undone else 'redone'} already."
        )

    later_actions = entry.actions[entry.actions.index(original) + 1 :]
    later_changes = [change for _, change in iter_effective_changes(later_actions, undone_keys)]
    # Undoing affects the senses that the action created; redoing, those that it removed.
    used_keys = get_sense_keys(original, exists=is_undone) & find_referenced_senses(later_changes)
    used_numbers = [sense.number for sense in entry.senses if sense.key in used_keys]
    if not used_numbers:
        return f"{'Undone' if is_undone else 'Redone'}: {original.summary}"
    used_senses = f"sense{'s' * (len(used_numbers) > 1)} {', '.join(used_numbers)}"
    if is_undone:
        return f"Undone: {original.summary}; kept {used_senses}, which later changes use"
    raise ConflictError(
        f"{quote_text(original.summary)} was not redone: later changes use {used_senses}. "
        "Remove or merge it on the Senses page."
    )


def validate_text(text: str, field_name: str, max_length: int = MAX_TEXT_LENGTH) -> str:
    """Return `text` stripped and in NFC, or raise InputError. Messages call it `field_name`."""
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n")).strip()
    if len(text) > max_length:
        raise InputError(
            f"The {field_name} has {len(text):,} characters, and the limit is {max_length:,}. Shorten it."
        )
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise InputError(
            f"The {field_name} holds a character that is not text (NUL or half a surrogate pair)."
        )
    return text


def quote_text(text: str, max_length: int = 60) -> str:
    return f"“{text[:max_length]}{'…' if text[max_length:] else ''}”"
