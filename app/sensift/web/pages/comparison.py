"""The page that compares a word between two periods, documents or corpora."""

from fastapi import APIRouter, Request, Response

from sensift.discovery.comparison import ComparisonFinding, compare_word
from sensift.discovery.comparison_subsets import build_finding_selection
from sensift.discovery.subcorpora import assign_periods, suggest_comparisons
from sensift.discovery.word_breakdown import list_top_documents
from sensift.errors import InputError, NotFoundError
from sensift.web.dependencies import WORD_PATH, WordView, WordViewDep
from sensift.web.pages.words import render_word_page
from sensift.words.analysis import WordAnalysis
from sensift.words.lines import read_lines

router = APIRouter(include_in_schema=False)

MAX_SUGGESTED_DOCUMENTS = 200


@router.get(f"{WORD_PATH}/compare")
def show_comparison(request: Request, view: WordViewDep, side: str = "", against: str = "") -> Response:
    word = view.word
    suggestions = suggest_comparisons(word)
    has_explicit_sides = bool(side.strip() or against.strip())
    if not has_explicit_sides and suggestions and suggestions[0][0]:
        side, against = suggestions[0]

    result = None
    error_message = ""
    if side.strip() or against.strip():
        try:
            result = compare_word(word, side, against, view.display_languages)
        except (InputError, NotFoundError) as error:  # shown next to the form, so that it can be corrected
            error_message = str(error)

    def get_view(other: WordAnalysis) -> WordView:
        return view if other is word else WordView(other, view.root_path, view.display_languages, ())

    def build_count_url(side_index: int, finding: ComparisonFinding | None = None) -> str:
        """Return the URL of the concordance of one side, or of `finding` on that side."""
        assert result
        subcorpus = result.subcorpora[side_index]
        selection = subcorpus.selection
        if finding:
            selection = build_finding_selection(word, side, against, result.subcorpora, finding, side_index)
        return get_view(subcorpus.word).build_url("concordance", **selection)

    periods, _ = assign_periods(word)
    other_corpora = [second.removeprefix("corpus:") for first, second in suggestions if not first]
    return render_word_page(
        request,
        view,
        "discovery/compare.html",
        status=400 if error_message and has_explicit_sides else 200,
        side=side,
        against=against,
        common_comparisons=suggestions,
        choices=[*periods, *other_corpora, *list_top_documents(word, MAX_SUGGESTED_DOCUMENTS)],
        result=result,
        error_message=error_message,
        get_view=get_view,
        build_count_url=build_count_url,
        read_lines=read_lines,
    )
