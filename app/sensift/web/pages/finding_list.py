"""The view model of a word's findings."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sensift.discovery.selection import Selection
from sensift.web.dependencies import WordView
from sensift.web.pages.panels import SelectionPanel
from sensift.web.pagination import Pagination
from sensift.words.findings import FindingSummary, get_findings, summarise_findings
from sensift.words.lines import ConcordanceLine, read_lines

FINDING_PAGE_SIZE = 20
MAX_FOLDED_LINES = 12  # displayed under a finding; a link opens all


class FindingItem(NamedTuple):
    summary: FindingSummary
    line: ConcordanceLine  # of the most typical use
    folded_lines: list[ConcordanceLine]
    panel: SelectionPanel  # of all its uses


@dataclass(frozen=True)
class FindingList:
    """One page of findings."""

    view: WordView
    page: int

    @cached_property
    def paging(self) -> Pagination:
        return Pagination(len(get_findings(self.view.word)), self.page, FINDING_PAGE_SIZE)

    @cached_property
    def items(self) -> list[FindingItem]:
        summaries = summarise_findings(self.view.word, self.paging.item_slice)
        displayed = [summary.uses[: MAX_FOLDED_LINES + 1].tolist() for summary in summaries]
        lines = {
            line.use: line for line in read_lines(self.view.word, [u for uses in displayed for u in uses])
        }
        items = []
        for summary, (first, *others) in zip(summaries, displayed, strict=True):
            selection = Selection(finding=summary.id) if others else Selection(use=(summary.id,))
            panel = SelectionPanel(self.view, selection)
            items.append(FindingItem(summary, lines[first], [lines[use] for use in others], panel))
        return items
