"""Naming, ordering, merging and removing senses."""

import sys
from collections.abc import Mapping, Sequence
from secrets import token_hex
from typing import Any

from sensift.errors import InputError, NotFoundError
from sensift.review.actions import PendingAction, TextConflictError, quote_text, record_action, validate_text
from sensift.review.entry import Entry
from sensift.review.outline import MAX_SENSES, SENSE_KINDS, Sense, serialize_sense_fields

TEXT_FIELDS = ("name", "gloss", "label")


def find_sense(entry: Entry, sense_id: str) -> Sense:
    """Return the sense whose key or number is `sense_id`, or raise NotFoundError."""
    for sense in entry.senses:
        if sense_id in (sense.key, sense.number):
            return sense
    next_number = sum(not sense.parent for sense in entry.senses) + 1
    raise NotFoundError(f"{entry.headword} has no sense {sense_id}. A new one would be number {next_number}.")


def normalize_previous(text: str) -> str:
    """Normalize the text that an edit replaces. It has no length limit, since a restore may join texts."""
    return validate_text(text, "previous text", sys.maxsize)


def _make_sense_changes(key: str, fields: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [{"sense": key, "field": name, "value": value} for name, value in fields.items()]


def _validate_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    if fields.get("kind", SENSE_KINDS[0]) not in SENSE_KINDS:
        raise InputError(f"A sense's kind is one of {', '.join(SENSE_KINDS)}.")
    valid_fields = {
        name: validate_text(value, name) if name in TEXT_FIELDS else value for name, value in fields.items()
    }
    if "examples" in fields:
        valid_fields["examples"] = [validate_text(example, "example") for example in fields["examples"]]
    return valid_fields


def make_new_sense_changes(
    entry: Entry, fields: Mapping[str, Any], key: str = ""
) -> tuple[str, list[dict[str, Any]]]:
    """Return the key (by default random) of a new sense with `fields`, and the changes that create it."""
    if len(entry.senses) >= MAX_SENSES:
        raise InputError(f"An entry has at most {MAX_SENSES} senses.")
    key = key or f"s{token_hex(6)}"
    return key, _make_sense_changes(key, {"exists": True, **_validate_fields(fields)})


def _resolve_parent_key(entry: Entry, sense_id: str, child: str = "") -> str:
    if not sense_id:
        return ""
    parent = find_sense(entry, sense_id)
    if parent.parent or parent.key == child or (child and any(s.parent == child for s in entry.senses)):
        raise InputError("A subsense stands under another sense, and has no subsenses of its own.")
    return parent.key


def add_senses(entry: Entry, senses: Sequence[Mapping[str, Any]], author: str | None = None) -> Entry:
    """Add `senses` in one action. Each has fields of `Sense`, and may have a list of `subsenses`."""

    def build_action(entry: Entry) -> PendingAction:
        changes = []
        sense_count = 0
        for sense in senses:
            fields = {name: value for name, value in sense.items() if name != "subsenses"}
            key, sense_changes = make_new_sense_changes(
                entry, fields | {"parent": _resolve_parent_key(entry, sense.get("parent", ""))}
            )
            changes += sense_changes
            for subsense in sense.get("subsenses", ()):
                changes += make_new_sense_changes(entry, {**subsense, "parent": key})[1]
            sense_count += 1 + len(sense.get("subsenses", ()))
        if not 0 < sense_count <= MAX_SENSES - len(entry.senses):
            raise InputError(f"An entry has 1 to {MAX_SENSES} senses, and these are {sense_count} more.")
        description = (
            f"the sense {quote_text(senses[0].get('name', ''))}"
            if sense_count == 1
            else f"{sense_count} senses"
        )
        return PendingAction(f"Added {description}", changes)

    return record_action(entry, author, build_action)


def edit_sense(
    entry: Entry,
    sense_id: str,
    fields: Mapping[str, Any],
    previous: Mapping[str, str] | None = None,
    author: str | None = None,
) -> Entry:
    """Set `fields`. Raise TextConflictError if an edited text no longer has its value in `previous`."""

    def build_action(entry: Entry) -> PendingAction | None:
        sense = find_sense(entry, sense_id)
        new_fields = _validate_fields(fields)
        if "parent" in new_fields:
            new_fields["parent"] = _resolve_parent_key(entry, new_fields["parent"], sense.key)
        stored_fields = serialize_sense_fields(sense)
        new_fields = {name: value for name, value in new_fields.items() if value != stored_fields[name]}
        for name, previous_text in (previous or {}).items():
            if name in new_fields and normalize_previous(previous_text) != stored_fields[name]:
                raise TextConflictError(name, stored_fields[name])
        if not new_fields:
            return None
        description = " and ".join(
            f"{name} to {quote_text(value)}" if name in TEXT_FIELDS else name
            for name, value in new_fields.items()
        )
        return PendingAction(
            f"Changed sense {sense.number}’s {description}", _make_sense_changes(sense.key, new_fields)
        )

    return record_action(entry, author, build_action)


def move_sense(entry: Entry, sense_id: str, steps: int, author: str | None = None) -> Entry:
    """Move a sense among its siblings: up if `steps` is negative."""

    def build_action(entry: Entry) -> PendingAction | None:
        sense = find_sense(entry, sense_id)
        siblings = [other.key for other in entry.senses if other.parent == sense.parent]
        old_index = siblings.index(sense.key)
        new_index = min(max(old_index + steps, 0), len(siblings) - 1)
        siblings.insert(new_index, siblings.pop(old_index))
        order = siblings + [other.key for other in entry.senses if other.parent != sense.parent]
        summary = f"Moved sense {sense.number} {'up' if steps < 0 else 'down'}"
        return (
            PendingAction(summary, [{"field": "order", "value": order}]) if new_index != old_index else None
        )

    return record_action(entry, author, build_action)


def _join_distinct(*texts: str) -> str:
    return "; ".join(dict.fromkeys(text for text in texts if text))


def merge_senses(entry: Entry, sense_id: str, into: str, author: str | None = None) -> Entry:
    """Move the uses, subsenses, texts and choices of the sense `sense_id` to the sense `into`."""

    def build_action(entry: Entry) -> PendingAction:
        source = find_sense(entry, sense_id)
        target = find_sense(entry, into)
        if source == target:
            raise InputError("Choose another sense to merge into.")
        merged_fields = {
            "gloss": validate_text(_join_distinct(target.gloss, source.gloss), "merged gloss"),
            "label": validate_text(_join_distinct(target.label, source.label), "merged label"),
            "name": target.name or source.name,
            "examples": [*target.examples, *source.examples],
        }
        target_equivalents = entry.get_chosen_equivalents(target.key)
        for tag, texts in entry.get_chosen_equivalents(source.key).items():
            merged_fields[f"equivalents:{tag}"] = list(dict.fromkeys(target_equivalents.get(tag, []) + texts))
        if labels := entry.get_dropped_patterns(source.key):
            merged_fields["dropped_patterns"] = list(
                dict.fromkeys(entry.get_dropped_patterns(target.key) + labels)
            )
        changes = _make_sense_changes(
            source.key, {"exists": False, "merged": target.key}
        ) + _make_sense_changes(target.key, merged_fields)
        new_parent_key = target.parent if target.parent not in ("", source.key) else target.key
        for child in entry.senses:
            if child.parent == source.key:
                changes += _make_sense_changes(
                    child.key, {"parent": "" if child == target else new_parent_key}
                )
        return PendingAction(
            f"Merged sense {source.number} {quote_text(source.name)} into {target.number}", changes
        )

    return record_action(entry, author, build_action)


def remove_sense(entry: Entry, sense_id: str, author: str | None = None) -> Entry:
    """Remove a sense. Its uses become unassigned, and its subsenses become top-level senses."""

    def build_action(entry: Entry) -> PendingAction:
        sense = find_sense(entry, sense_id)
        return PendingAction(
            f"Removed sense {sense.number} {quote_text(sense.name)}",
            _make_sense_changes(sense.key, {"exists": False}),
        )

    return record_action(entry, author, build_action)
