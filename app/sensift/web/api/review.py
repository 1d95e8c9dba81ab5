"""Verdicts, senses and undo. The pages also save through these routes."""

from collections.abc import Callable
from secrets import token_hex
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Request

from sensift.discovery.verdict_requests import SelectedUses, apply_action_once, validate_selection
from sensift.review import actions, entry_settings, sense_choices, senses, verdicts
from sensift.review.entry import Entry
from sensift.review.idempotency import derive_action_key
from sensift.web.api.words import serialize_review_state
from sensift.web.dependencies import (
    WORD_PATH,
    AuthorDep,
    PageNumber,
    SelectionDep,
    StringListQuery,
    WordAnalysisDep,
)
from sensift.web.pagination import Pagination
from sensift.web.schemas.review import (
    AcceptanceRequest,
    ActionResponse,
    ActionResultResponse,
    AssignmentRequest,
    DropPatternRequest,
    EquivalentRequest,
    ExampleRequest,
    FlagRequest,
    FormsRequest,
    HistoryResponse,
    LinksRequest,
    MergeSensesRequest,
    MoveEquivalentRequest,
    MoveSenseRequest,
    NewSenseRequest,
    NoteRequest,
    PartOfSpeechRequest,
    ReviewStateResponse,
    SenseUpdateRequest,
    UndoRequest,
)
from sensift.words.analysis import WordAnalysis
from sensift.words.review_state import accept_suggestions
from sensift.words.revisions import rewind_word

router = APIRouter(prefix=f"/api{WORD_PATH}", tags=["Review"])

HISTORY_PAGE_SIZE = 1000


async def _parse_selected_uses(
    word: WordAnalysisDep, selection: SelectionDep, seen: str = "", revision: int | None = None
) -> SelectedUses:
    """`seen` is the version token of the page that sent the request, and `revision` its entry revision."""
    validate_selection(word, selection, seen)
    return SelectedUses(word, selection, revision)


async def _get_action_key(
    request: Request, author: AuthorDep, idempotency_key: Annotated[str, Header(max_length=200)] = ""
) -> str:
    """Return the key for the request's action: random, unless there is an `Idempotency-Key` header."""
    if not idempotency_key:
        return token_hex(8)
    body = await request.body()
    return derive_action_key(
        idempotency_key, author or "", request.method, request.scope["path"], request.url.query, body.hex()
    )


SelectedUsesDep = Annotated[SelectedUses, Depends(_parse_selected_uses)]
ActionKeyDep = Annotated[str, Depends(_get_action_key)]


def _apply_action(
    word: WordAnalysis, action_key: str, operation: Callable[[], Entry]
) -> ActionResultResponse:
    entry, summary = apply_action_once(word.entry, action_key, operation)
    return ActionResultResponse(summary=summary, **dict(serialize_review_state(word.with_entry(entry))))


@router.post("/flags")
def set_flag(
    uses: SelectedUsesDep, body: FlagRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Set or remove a flag (rare, novel, idiom, example, misaligned, not-this-word, unsure) or any tag."""
    return _apply_action(
        uses.word,
        action_key,
        lambda: verdicts.flag(uses.word.entry, uses.select_target(), body.flag, body.on, body.note, author),
    )


@router.post("/notes")
def write_note(
    uses: SelectedUsesDep, body: NoteRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Replace the note on a use or a group. If it differs from `previous`: 409, with the text in `theirs`."""
    return _apply_action(
        uses.word,
        action_key,
        lambda: verdicts.write_note(
            uses.word.entry, uses.select_note_target(), body.text, body.previous, author
        ),
    )


@router.post("/assignments")
def assign_sense(
    uses: SelectedUsesDep,
    body: AssignmentRequest,
    author: AuthorDep,
    show: StringListQuery,
    action_key: ActionKeyDep,
) -> ActionResultResponse:
    """Assign a sense by its number or key, or null for none. "new" or the next number creates a sense."""

    def record_assignment() -> Entry:
        name = body.name or uses.suggest_sense_name(show)
        return verdicts.assign_sense(uses.word.entry, uses.select_target(), body.sense, name, author)

    return _apply_action(uses.word, action_key, record_assignment)


@router.post("/acceptances")
def accept_suggested_senses(
    uses: SelectedUsesDep, author: AuthorDep, action_key: ActionKeyDep, body: AcceptanceRequest | None = None
) -> ActionResultResponse:
    """Accept the senses that are suggested for the selected uses, now or at the body's `revision`."""
    word = rewind_word(uses.word, body.revision if body else None)
    return _apply_action(
        uses.word, action_key, lambda: accept_suggestions(word, uses.select_indices(), author)
    )


@router.post("/examples")
def shorten_example(
    uses: SelectedUsesDep, body: ExampleRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Store a shortened sentence in addition to the original. An empty `text` removes it."""
    return _apply_action(
        uses.word,
        action_key,
        lambda: verdicts.shorten_example(
            uses.word.entry, uses.select_target(), body.text, author, body.previous
        ),
    )


@router.post("/links")
def correct_links(
    uses: SelectedUsesDep, body: LinksRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Correct a highlight: the tokens of one translation, numbered from 1, that translate one use."""
    token_indices = [token - 1 for token in body.tokens]
    return _apply_action(
        uses.word,
        action_key,
        lambda: verdicts.correct_links(
            uses.word.entry, uses.select_target(), body.language, token_indices, author
        ),
    )


@router.post("/pos")
def correct_part_of_speech(
    uses: SelectedUsesDep, body: PartOfSpeechRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Correct the part of speech of the selected uses. null restores the corpus's tag."""
    return _apply_action(
        uses.word,
        action_key,
        lambda: verdicts.correct_tag(uses.word.entry, uses.select_target(), body.pos, author),
    )


@router.post("/forms")
def set_form_overrides(
    word: WordAnalysisDep, body: FormsRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Include (true) or exclude (false) forms, or restore the lemmatiser's decision (null)."""
    return _apply_action(
        word, action_key, lambda: entry_settings.set_form_overrides(word.entry, body.forms, author)
    )


@router.get("/senses")
def list_senses(word: WordAnalysisDep) -> ReviewStateResponse:
    """The entry's senses with their use counts, and the number of pending uses."""
    return serialize_review_state(word)


@router.post("/senses")
def add_sense(
    word: WordAnalysisDep, body: NewSenseRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Add a sense, or with `parent` a subsense."""
    return _apply_action(word, action_key, lambda: senses.add_senses(word.entry, [body.model_dump()], author))


@router.patch("/senses/{key}")
def edit_sense(
    word: WordAnalysisDep, key: str, body: SenseUpdateRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Change the given fields. If a field's current text differs from its value in `previous`: 409."""
    fields = body.model_dump(exclude_unset=True)
    previous = fields.pop("previous", None)
    return _apply_action(
        word, action_key, lambda: senses.edit_sense(word.entry, key, fields, previous, author)
    )


@router.post("/senses/{key}/move")
def move_sense(
    word: WordAnalysisDep, key: str, body: MoveSenseRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Move a sense down among its siblings, or up if `steps` is negative."""
    return _apply_action(word, action_key, lambda: senses.move_sense(word.entry, key, body.steps, author))


@router.post("/senses/{key}/merge")
def merge_senses(
    word: WordAnalysisDep, key: str, body: MergeSensesRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Merge a sense into another."""
    return _apply_action(word, action_key, lambda: senses.merge_senses(word.entry, key, body.into, author))


@router.post("/senses/{key}/equivalents")
def choose_equivalent(
    word: WordAnalysisDep, key: str, body: EquivalentRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Append any text to a sense's chosen equivalents in one language, or with `chosen` false remove it."""
    return _apply_action(
        word,
        action_key,
        lambda: sense_choices.choose_equivalent(
            word.entry, key, body.language, body.text, body.chosen, author
        ),
    )


@router.post("/senses/{key}/equivalents/move")
def move_equivalent(
    word: WordAnalysisDep, key: str, body: MoveEquivalentRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Move a chosen equivalent towards the end, or towards the start if `steps` is negative."""
    return _apply_action(
        word,
        action_key,
        lambda: sense_choices.move_equivalent(word.entry, key, body.language, body.text, body.steps, author),
    )


@router.post("/senses/{key}/patterns")
def drop_pattern(
    word: WordAnalysisDep, key: str, body: DropPatternRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Omit a pattern from a sense in the entry and its exports, or with `dropped` false restore it."""
    return _apply_action(
        word,
        action_key,
        lambda: sense_choices.drop_pattern(word.entry, key, body.pattern, body.dropped, author),
    )


@router.delete("/senses/{key}")
def remove_sense(
    word: WordAnalysisDep, key: str, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Remove a sense. Its uses become pending again."""
    return _apply_action(word, action_key, lambda: senses.remove_sense(word.entry, key, author))


@router.post("/undo")
def undo_action(
    word: WordAnalysisDep, author: AuthorDep, action_key: ActionKeyDep, body: UndoRequest | None = None
) -> ActionResultResponse:
    """Undo the action with the key `action`, or by default the caller's latest."""
    return _apply_action(
        word, action_key, lambda: actions.undo_action(word.entry, author, body.action if body else None)
    )


@router.get("/history")
def get_history(word: WordAnalysisDep, page: PageNumber = 1) -> HistoryResponse:
    """The entry's actions, newest first, 1,000 per page."""
    entry = word.entry
    pagination = Pagination(len(entry.actions), page, HISTORY_PAGE_SIZE)
    page_actions = [
        ActionResponse(
            key=action.key,
            author=action.author,
            time=action.time,
            summary=action.summary,
            undone=action.key in entry.undone_keys,
        )
        for action in entry.actions[::-1][pagination.requested_slice]
    ]
    return HistoryResponse(total=pagination.total, pages=pagination.page_count, actions=page_actions)
