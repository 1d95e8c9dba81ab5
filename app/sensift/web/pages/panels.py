"""View models for a selection of uses: its concordance lines and its verdict controls."""

from dataclasses import dataclass, replace
from functools import cached_property

from sensift.core.owner_cache import cache_on_owner_by
from sensift.discovery.selection import Selection, depends_on_verdicts, get_group_note_key, select_uses
from sensift.discovery.verdict_summary import summarise_verdicts
from sensift.discovery.word_breakdown import UseIndices
from sensift.review.group_notes import GroupNote, compute_group_key, find_group_note, list_group_notes
from sensift.review.outline import Sense
from sensift.review.verdicts import VerdictTarget, get_note
from sensift.senses.descriptions import TranslationTerm
from sensift.web.dependencies import WordView
from sensift.web.pagination import Pagination
from sensift.web.urls import build_query_string
from sensift.words import cluster_summaries
from sensift.words.analysis import WordAnalysis
from sensift.words.lines import ConcordanceLine, read_lines
from sensift.words.rare_uses import RarityExplanation, explain_rarity
from sensift.words.review_state import get_review_state
from sensift.words.revisions import rewind_word


@dataclass(frozen=True)
class VerdictControls:
    """The state of the buttons that give a verdict to one use or to a group."""

    target: str  # the selection as a query string, with `revision` if verdicts can change it
    size: int
    senses: list[tuple[Sense, int]]
    to_do: int
    flags: list[str]  # the flags that every use has
    suggested: int = 0  # number of uses with a suggestion
    suggestion: Sense | None = None  # None unless all suggestions name one sense
    # The remaining fields are set only for a single use.
    misfit: bool = False
    scope: str = ""
    group_notes: tuple[GroupNote, ...] = ()
    views: dict[str, Sense] | None = None  # each author's sense, if the use is disputed


@cache_on_owner_by(lambda word: word.entry.revision)
def _get_group_notes(word: WordAnalysis) -> list[GroupNote]:
    return list_group_notes(word.entry)


def build_use_controls(word: WordAnalysis, use: int) -> VerdictControls:
    review_state = get_review_state(word)
    position = int(word.positions[use])
    verdict = word.entry.get_verdict(position)
    suggestion = review_state.get_suggestion(use)
    return VerdictControls(
        target=f"use={word.format_use_id(use)}",
        size=1,
        senses=[(verdict.sense, 1)] if verdict.sense else [],
        to_do=int(review_state.pending[use]),
        flags=list(verdict.flags),
        suggested=int(suggestion is not None),
        suggestion=suggestion,
        misfit=bool(review_state.misfits[use]),
        scope=verdict.scope,
        group_notes=tuple(note for note in _get_group_notes(word) if position in note.positions),
        views=word.entry.disagreements.get(position),
    )


def build_selection_controls(
    word: WordAnalysis, selection: Selection, revision: int | None = None
) -> VerdictControls:
    """Return the current state of the uses that `selection` matched at `revision` (default: now)."""
    uses = select_uses(rewind_word(word, revision), replace(selection, sort="corpus"))
    if selection == Selection(use=selection.use) and len(selection.use) == 1:
        return build_use_controls(word, int(uses[0]))
    conditions = replace(selection, sort=None).get_conditions()
    if depends_on_verdicts(selection):
        conditions["revision"] = len(word.entry.actions) if revision is None else revision
    summary = summarise_verdicts(word, uses)
    return VerdictControls(
        target=build_query_string(conditions),
        size=len(uses),
        senses=summary.sense_counts,
        to_do=summary.pending_count,
        flags=summary.common_flags,
        suggested=summary.suggestion_count,
        suggestion=summary.common_suggestion,
    )


@dataclass(frozen=True)
class SelectionPanel:
    """One page of a selection."""

    view: WordView
    selection: Selection
    page: int = 1
    size: int = 25

    @cached_property
    def uses(self) -> UseIndices:
        return select_uses(self.view.word, self.selection, self.view.display_languages)

    @cached_property
    def paging(self) -> Pagination:
        return Pagination(len(self.uses), self.page, self.size)

    @cached_property
    def lines(self) -> list[ConcordanceLine]:
        return list(read_lines(self.view.word, self.uses[self.paging.item_slice]))

    @cached_property
    def rarities(self) -> list[RarityExplanation]:
        return explain_rarity(self.view.word, self.uses[self.paging.item_slice])

    @cached_property
    def heading(self) -> cluster_summaries.Heading:
        return cluster_summaries.build_heading(self.view.word, self.uses, self.view.display_languages)

    @cached_property
    def centre(self) -> list[TranslationTerm]:
        return cluster_summaries.get_centroid_terms(self.view.word, self.uses)

    @cached_property
    def spread(self) -> cluster_summaries.DocumentSpread:
        return cluster_summaries.compute_document_spread(self.view.word, self.uses)

    @cached_property
    def marks(self) -> VerdictControls:
        return build_selection_controls(self.view.word, self.selection)

    @property
    def note(self) -> str:
        """The text of the note on the selection as a group."""
        entry = self.view.word.entry
        if key := get_group_note_key(self.selection):
            return find_group_note(entry, key).text
        positions = self.view.word.positions[self.uses].tolist()
        scope = self.selection.scope if len(positions) == 1 else "pattern"
        return get_note(entry, VerdictTarget.from_positions(positions, scope)) if positions else ""

    @property
    def group_key(self) -> str:
        """The key of the note on the selection as a group, whether or not that note exists."""
        positions = self.view.word.positions[self.uses].tolist()
        return get_group_note_key(self.selection) or compute_group_key(positions)
