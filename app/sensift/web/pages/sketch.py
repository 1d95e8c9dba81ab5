"""The page of a word's sketch."""

from fastapi import APIRouter, Request, Response

from sensift.discovery.selection import Selection
from sensift.discovery.sketch_rows import build_sketch_rows
from sensift.web.dependencies import WORD_PATH, OptionalText, PageNumber, WordViewDep
from sensift.web.pages.panels import SelectionPanel
from sensift.web.pages.words import render_word_page
from sensift.words.cluster_summaries import summarise_superclusters
from sensift.words.sketch import is_parsed, select_relations

router = APIRouter(prefix=WORD_PATH, include_in_schema=False)

MAX_EXPANDED_RELATIONS = 10  # the others are only linked
# After a verdict, one URL names every row, so their number is limited.
COLLOCATES_PER_RELATION = 6
COLLOCATES_OF_SINGLE_RELATION = 50


@router.get("/sketch")
def show_sketch(
    request: Request,
    view: WordViewDep,
    relation: OptionalText = None,
    pattern: OptionalText = None,
    page_number: PageNumber = 1,
) -> Response:
    """Render the sketch. The panel has the lines of the collocate `pattern`, or else of the first one."""
    word = view.word
    relations = select_relations(word, relation)
    label = pattern or (relations[0].collocates[0].label if relations else None)
    panel = SelectionPanel(view, Selection(pattern=label, sort="reading"), page_number)
    len(panel.uses)  # raise NotFoundError for an invalid `pattern` before rendering
    if request.headers.get("hx-target") == "panel":
        return render_word_page(request, view, "word/panel.html", panel=panel, kind="selection")
    expanded = relations[:MAX_EXPANDED_RELATIONS]
    limit = COLLOCATES_PER_RELATION if len(relations) > 1 else COLLOCATES_OF_SINGLE_RELATION
    return render_word_page(
        request,
        view,
        "word/sketch.html",
        panel=panel,
        kind="selection",
        is_parsed=is_parsed(word),
        selected_relation=relation,
        sections=list(
            zip(expanded, build_sketch_rows(word, expanded, limit, view.display_languages), strict=True)
        ),
        other_relations=relations[MAX_EXPANDED_RELATIONS:],
        superclusters=summarise_superclusters(word, view.display_languages),
    )
