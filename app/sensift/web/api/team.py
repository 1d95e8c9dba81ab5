"""Team workflow: each entry's status, assignee and disputes."""

from typing import Annotated

from fastapi import APIRouter, Depends

from sensift.review.disputes import list_disputes, settle_dispute
from sensift.review.entry import Entry
from sensift.review.team import get_completion_warning, list_team_entries, update_status_and_assignee
from sensift.web.dependencies import WORD_PATH, AuthorDep, EntryDep, OptionalText, StoreDep
from sensift.web.schemas.review import (
    DisputeResolutionRequest,
    EntryDisputesResponse,
    EntrySummaryResponse,
    EntryUpdateRequest,
    EntryUpdateResponse,
)

router = APIRouter(prefix="/api", tags=["Team"])


def _filter_entries(
    store: StoreDep, assignee: OptionalText = None, status: OptionalText = None, disputed: bool = False
) -> list[Entry]:
    return list_team_entries(store, assignee, status, disputed)


TeamEntriesDep = Annotated[list[Entry], Depends(_filter_entries)]


def serialize_entry_summary(entry: Entry) -> EntrySummaryResponse:
    return EntrySummaryResponse(
        corpus=entry.name.corpus,
        language=entry.name.language,
        headword=entry.name.headword,
        status=entry.status,
        assignee=entry.assignee,
        authors=sorted({action.author for action in entry.actions}),
        changed=entry.actions[-1].time if entry.actions else None,
        disagreements=len(entry.disagreements),
    )


@router.get("/team")
def get_team_entries(entries: TeamEntriesDep) -> list[EntrySummaryResponse]:
    """The words in progress in all corpora, most recently changed first."""
    return [serialize_entry_summary(entry) for entry in entries]


@router.get(f"{WORD_PATH}/team")
def get_entry_disputes(entry: EntryDep) -> EntryDisputesResponse:
    """A word's status, assignee and authors, and the uses to which authors assigned different senses."""
    return EntryDisputesResponse(
        **dict(serialize_entry_summary(entry)), seen=entry.corpus.stamp, disputes=list_disputes(entry)
    )


@router.patch(f"{WORD_PATH}/team")
def update_entry(entry: EntryDep, body: EntryUpdateRequest, author: AuthorDep) -> EntryUpdateResponse:
    """Set a word's status (started, in review, finished) or its assignee (empty for nobody).

    `warning` is null unless the word is finished and has open disagreements.
    """
    entry = update_status_and_assignee(entry, author, status=body.status, assignee=body.assignee)
    return EntryUpdateResponse(**dict(serialize_entry_summary(entry)), warning=get_completion_warning(entry))


@router.post(f"{WORD_PATH}/settlements")
def create_settlement(
    entry: EntryDep, body: DisputeResolutionRequest, author: AuthorDep
) -> EntrySummaryResponse:
    """Assign the final sense to disputed uses. `places` and `seen` come from the word's `team` response."""
    return serialize_entry_summary(settle_dispute(entry, body.places, body.sense, body.seen, author))
