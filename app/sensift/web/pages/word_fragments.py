"""The HTML fragments of a word's pages, which htmx requests."""

from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Query, Request, Response
from pydantic import TypeAdapter, ValidationError

from sensift.discovery.selection import Selection, parse_use_id
from sensift.discovery.word_breakdown import explain_use_rarity
from sensift.errors import InputError
from sensift.review.verdicts import list_assignable_tags
from sensift.web.dependencies import WORD_PATH, ContextReach, WordViewDep
from sensift.web.pages.panels import build_selection_controls
from sensift.web.pages.words import render_word_page
from sensift.words.lines import read_lines, read_surrounding_rows
from sensift.words.parts_of_speech import count_parts_of_speech, get_use_tags

router = APIRouter(prefix=f"{WORD_PATH}/parts", include_in_schema=False)
SELECTION_ADAPTER = TypeAdapter(Selection)
REVISION_ADAPTER: TypeAdapter[int | None] = TypeAdapter(int | None)


def _parse_target(target: str) -> tuple[Selection, int | None]:
    """Return the selection and the revision in the query string `target`."""
    conditions: dict[str, Any] = {
        name: values if name == "use" else values[0] for name, values in parse_qs(target).items()
    }
    try:
        revision = REVISION_ADAPTER.validate_python(conditions.pop("revision", None))
        return SELECTION_ADAPTER.validate_python(conditions), revision
    except ValidationError as error:
        raise InputError(f"“{target}” does not select any uses.") from error


@router.get("/marks")
def show_verdict_controls(
    request: Request, view: WordViewDep, target: Annotated[list[str], Query(default_factory=list)]
) -> Response:
    """Render the sense bar, and the verdict controls of each `target`, after a verdict."""
    return render_word_page(
        request,
        view,
        "word/refresh.html",
        marks=[
            (query_string, build_selection_controls(view.word, *_parse_target(query_string)))
            for query_string in target
        ],
    )


@router.get("/alike")
def show_similar_uses(request: Request, view: WordViewDep, use: str) -> Response:
    rarity = explain_use_rarity(view.word, parse_use_id(view.word, use), max_similar_lines=5)
    return render_word_page(request, view, "word/aside.html", part="alike", rarity=rarity, use=use)


@router.get("/context")
def show_context_rows(request: Request, view: WordViewDep, use: str, reach: ContextReach = 2) -> Response:
    row = int(view.word.matches.rows[parse_use_id(view.word, use)])
    excerpt = read_surrounding_rows(view.word, row, reach)
    return render_word_page(
        request,
        view,
        "word/aside.html",
        part="context",
        excerpt=excerpt,
        row=row,
        use=use,
        context_row_count=reach,
    )


@router.get("/pos")
def show_tag_editor(request: Request, view: WordViewDep, use: str) -> Response:
    word = view.word
    use_index = parse_use_id(word, use)
    return render_word_page(
        request,
        view,
        "tagging/correction.html",
        use=use,
        tags=list(dict.fromkeys([*dict(count_parts_of_speech(word)), *list_assignable_tags(word.entry)])),
        current_tag=get_use_tags(word)[use_index],
        is_corrected=word.positions[use_index] in word.entry.get_field_values("pos"),
    )


@router.get("/highlights")
def show_highlight_editor(request: Request, view: WordViewDep, use: str) -> Response:
    line = next(read_lines(view.word, [parse_use_id(view.word, use)]))
    return render_word_page(request, view, "word/aside.html", part="highlights", line=line, use=use)
