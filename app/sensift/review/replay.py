"""Which changes of an action log are in effect, after its undos."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from sensift.store.review_log import Action

ActionChange = dict[str, Any]  # see `review.entry`


def find_undone_keys(actions: Sequence[Action]) -> set[str]:
    """Return the keys of the actions that are undone. An undo that is itself undone has no effect."""
    undone_keys: set[str] = set()
    for action in reversed(actions):
        if action.undoes and action.key not in undone_keys:
            undone_keys.add(action.undoes)
    return undone_keys


def find_original_action(actions: Sequence[Action], action: Action) -> Action:
    """Follow `undoes` from `action` to the action that has the changes."""
    for earlier_action in reversed(actions):
        if earlier_action.key == action.undoes:
            action = earlier_action
    return action


def get_sense_keys(action: Action, *, exists: bool) -> set[str]:
    """Return the keys of the senses that `action` creates (`exists=True`), or removes or merges away."""
    return {
        change["sense"]
        for change in action.changes
        if change["field"] == "exists" and change["value"] == exists
    }


def find_referenced_senses(changes: Iterable[ActionChange]) -> set[str]:
    """Return the keys of the senses that `changes` edit, give to uses, merge into or set as a parent."""
    keys = set()
    for change in changes:
        keys.add(change.get("sense", ""))
        if change["field"] in ("sense", "merged", "parent"):
            keys.add(change["value"] or "")
    return keys - {""}


def iter_effective_changes(
    actions: Sequence[Action], undone_keys: Collection[str]
) -> Iterator[tuple[str, ActionChange]]:
    """Yield the author and the change, oldest first, for each change that is in effect.

    Of an undone action, only the creation of a sense stays, while a change in effect references that sense.
    """
    referenced_keys: set[str] = set()
    effective_changes = []
    for action in reversed(actions):
        changes = action.changes
        if action.key in undone_keys:
            created_keys = get_sense_keys(action, exists=True)
            used_keys = created_keys & referenced_keys
            # One action may create a subsense and its parent.
            retained = [change for change in changes if change.get("sense") in used_keys]
            retained_keys = created_keys & find_referenced_senses(retained)
            changes = [change for change in changes if change.get("sense") in retained_keys]
        referenced_keys |= find_referenced_senses(changes)
        effective_changes.append((action.author, changes))
    for author, changes in reversed(effective_changes):
        for change in changes:
            yield author, change
