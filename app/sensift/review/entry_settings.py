"""Settings of an entry as a whole: its forms, status and assignee."""

from collections.abc import Mapping

from sensift.accounts.users import normalize_username
from sensift.errors import ConflictError, InputError
from sensift.review.actions import PendingAction, quote_text, record_action, validate_text
from sensift.review.disputes import format_dispute_warning
from sensift.review.entry import ENTRY_STATUSES, Entry
from sensift.store.accounts import list_users
from sensift.store.database import Store


class OpenDisputesError(ConflictError):
    """The word was not marked as finished, because it has open disputes."""


class AssigneeConflictError(ConflictError):
    """The word was not reassigned, because its `assignee` is not the expected one."""

    def __init__(self, headword: str, assignee: str) -> None:
        super().__init__(f"“{headword}” is assigned to {assignee}, and was not reassigned.")
        self.assignee = assignee


def set_form_overrides(entry: Entry, forms: Mapping[str, bool | None], author: str | None = None) -> Entry:
    """Add (true) or drop (false) forms, or leave them to the lemmatiser again (None)."""
    forms = {validate_text(form, "form", 200).lower(): is_included for form, is_included in forms.items()}
    verbs = {True: "added", False: "dropped", None: "reset"}
    summary = ", ".join(f"{verbs[is_included]} the form {form}" for form, is_included in forms.items())
    changes = [{"field": f"form:{form}", "value": is_included} for form, is_included in forms.items()]
    return record_action(
        entry, author, lambda _: PendingAction(summary[0].upper() + summary[1:], changes) if forms else None
    )


def set_status(
    entry: Entry,
    status: str,
    author: str | None = None,
    *,
    expected_status: str | None = None,
    allow_disputes: bool = True,
) -> Entry:
    """Set the status, unless the current one differs from a given `expected_status`.

    With `allow_disputes=False`, finishing a word that has open disputes raises OpenDisputesError.
    """
    if status not in ENTRY_STATUSES:
        raise InputError(f"A word’s status is one of: {', '.join(ENTRY_STATUSES)}.")

    def build_action(entry: Entry) -> PendingAction | None:
        if entry.status == status:
            return None
        if expected_status not in (None, entry.status):
            raise ConflictError(f"The status was changed to “{entry.status}” since this page was loaded.")
        if status == "finished" and not allow_disputes and (warning := format_dispute_warning(entry)):
            raise OpenDisputesError(warning)
        return PendingAction(f"Marked the word as {status}", [{"field": "status", "value": status}])

    return record_action(entry, author, build_action)


def list_editors(store: Store) -> list[str]:
    """Return the names of the accounts that a word can be assigned to."""
    return [user.name for user in list_users(store) if user.role != "reader"]


def resolve_assignee(entry: Entry, name: str) -> str:
    """Return the editor's account name that matches `name`. A store without editors accepts any name."""
    editors = list_editors(entry.corpus.store)
    if not editors or name in ("", entry.assignee):
        return name
    for editor in editors:
        if normalize_username(editor) == normalize_username(name):
            return editor
    raise InputError(f"{quote_text(name)} is not an editor. A word can be assigned to: {', '.join(editors)}.")


def set_assignee(
    entry: Entry, assignee: str, author: str | None = None, *, expected_assignee: str | None = None
) -> Entry:
    """Assign the word, to nobody if `assignee` is empty.

    If `expected_assignee` is given, taking the word from any other person raises AssigneeConflictError.
    """
    name = validate_text(assignee, "assignee", 200)

    def build_action(entry: Entry) -> PendingAction | None:
        if entry.assignee == name:
            return None
        if entry.assignee and expected_assignee not in (None, entry.assignee):
            raise AssigneeConflictError(entry.headword, entry.assignee)
        summary = f"Assigned the word to {name or 'nobody'}"
        if entry.assignee:
            summary += f" instead of {entry.assignee}"
        return PendingAction(summary, [{"field": "assignee", "value": name}])

    return record_action(entry, author, build_action)
