"""Team workflow: listing the entries in progress, and updating their status and assignee."""

from sensift.review.disputes import format_dispute_warning
from sensift.review.entry import Entry, open_entries
from sensift.review.entry_settings import resolve_assignee, set_assignee, set_status
from sensift.store.corpora import list_corpora
from sensift.store.database import Store


def list_team_entries(
    store: Store, assignee: str | None = None, status: str | None = None, disputed_only: bool = False
) -> list[Entry]:
    """Return the entries of all corpora, most recently changed first. A filter of None matches all."""
    entries = [
        entry
        for corpus in list_corpora(store)
        for entry in open_entries(corpus)
        if assignee in (None, entry.assignee) and status in (None, entry.status)
        if entry.disagreements or not disputed_only
    ]
    return sorted(entries, key=lambda entry: entry.actions[-1].time if entry.actions else "", reverse=True)


def update_status_and_assignee(
    entry: Entry,
    author: str | None,
    *,
    status: str | None = None,
    assignee: str | None = None,
    expected_status: str | None = None,
    expected_assignee: str | None = None,
    allow_disputes: bool = True,
) -> Entry:
    """Set `status` and `assignee`, each unless it is None. See `set_status` and `set_assignee`.

    The assignee is resolved first, so that an unknown name changes nothing.
    """
    if assignee is not None:
        assignee = resolve_assignee(entry, assignee)
    if status is not None:
        entry = set_status(
            entry, status, author, expected_status=expected_status, allow_disputes=allow_disputes
        )
    if assignee is not None:
        entry = set_assignee(entry, assignee, author, expected_assignee=expected_assignee)
    return entry


def get_completion_warning(entry: Entry) -> str | None:
    """Return a warning if the entry is finished and has open disputes."""
    return format_dispute_warning(entry) if entry.status == "finished" else None
