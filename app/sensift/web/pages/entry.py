"""The pages of a word's dictionary entry, and of the revision of an existing entry."""

from typing import Any

from fastapi import APIRouter, Request, Response, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import TypeAdapter, ValidationError

from sensift.dictionary.article import MAX_FLAGGED_USES_PER_SENSE, REJECTED_EXAMPLE_TAG, get_page_article
from sensift.dictionary.audit.entry_checks import describe_gaps
from sensift.dictionary.entry_revision import add_draft_senses, find_attestations
from sensift.dictionary.readers.drafts import SenseDraft
from sensift.discovery.selection import Selection
from sensift.errors import ConflictError, InputError
from sensift.review.idempotency import derive_action_key, use_action_key
from sensift.web.api.entry import parse_submitted_entry
from sensift.web.dependencies import WORD_PATH, AuthorDep, FormField, WordView, WordViewDep
from sensift.web.pages.panels import SelectionPanel
from sensift.web.pages.words import render_word_page
from sensift.words.lines import read_lines

router = APIRouter(prefix=WORD_PATH, include_in_schema=False)

DRAFTS_ADAPTER = TypeAdapter(list[SenseDraft])


@router.get("/entry")
def show_entry(request: Request, view: WordViewDep) -> Response:
    return render_word_page(
        request,
        view,
        "entry/entry.html",
        article=get_page_article(view.word),
        dropped_flag=REJECTED_EXAMPLE_TAG,
        max_flagged_uses=MAX_FLAGGED_USES_PER_SENSE,
    )


def _render_revision(request: Request, view: WordView, **context: Any) -> Response:
    attestations = [
        (attestation, list(read_lines(view.word, attestation.closest)))
        for attestation in find_attestations(view.word)
    ]
    gaps = [
        (finding, list(read_lines(view.word, view.word.find_uses_at_positions(finding.best_positions))))
        for finding, _ in describe_gaps(view.word)
    ]
    panel = SelectionPanel(view, Selection(only="misfit", sort="reading"), size=10)
    return render_word_page(
        request, view, "entry/revise.html", attestations=attestations, gaps=gaps, panel=panel, **context
    )


@router.get("/revise")
def show_revision_form(request: Request, view: WordViewDep) -> Response:
    return _render_revision(request, view)


@router.post("/revise")
def submit_revision_form(
    request: Request,
    view: WordViewDep,
    author: AuthorDep,
    text: FormField = "",
    file: UploadFile | None = None,
    senses: FormField = "",
    revision: FormField = "",
) -> Response:
    """Preview `text` or `file`, or add the `senses` of an accepted preview. An error page keeps `text`."""
    try:
        if senses:
            action_key = derive_action_key(author or "", revision, senses) if revision else ""
            with use_action_key(action_key):  # concurrent submissions of one preview record one action
                add_draft_senses(view.word, DRAFTS_ADAPTER.validate_json(senses), author)
            return RedirectResponse(view.build_url("revise"), 303)
        parsed_entry = parse_submitted_entry(view.word, text, file)
    except ValidationError:
        message = "The preview was damaged. Read the entry again."
        return _render_revision(request, view, status=400, text=text, error=message)
    except (InputError, ConflictError) as error:
        return _render_revision(request, view, status=400, text=text, error=error)
    drafts = DRAFTS_ADAPTER.dump_json(parsed_entry.senses).decode()
    return _render_revision(request, view, text=text, reading=parsed_entry, drafts=drafts)
