"""Concurrency rules for verdicts: a request affects only the uses that its page showed, and only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sensift.discovery.selection import Selection, get_group_note_key, select_uses, select_verdict_target
from sensift.errors import ConflictError, InputError
from sensift.review.entry import Entry
from sensift.review.group_notes import find_group_note
from sensift.review.idempotency import use_action_key
from sensift.review.verdicts import VerdictTarget
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import build_heading
from sensift.words.revisions import rewind_word
from sensift.words.sketch import find_collocate


@dataclass(frozen=True)
class SelectedUses:
    """The uses that `selection` matched at `revision` of the entry (None for the current revision)."""

    word: WordAnalysis
    selection: Selection
    revision: int | None

    def select_indices(self) -> np.ndarray:
        return select_uses(rewind_word(self.word, self.revision), self.selection)

    def select_target(self) -> VerdictTarget:
        return select_verdict_target(rewind_word(self.word, self.revision), self.selection)

    def select_note_target(self) -> VerdictTarget:
        """Like `select_target`, but an existing group note keeps the uses that it was written for."""
        if group_key := get_group_note_key(self.selection):
            positions = sorted(find_group_note(self.word.entry, group_key).positions)
            return VerdictTarget.from_positions(positions, "pattern")
        return self.select_target()

    def suggest_sense_name(self, languages: Sequence[str]) -> str:
        """Return the selected pattern, or else the uses' heading in `languages` (default: the first two)."""
        heading_languages = list(languages or self.word.plan.languages[:2])
        if self.selection.pattern and not find_collocate(self.word, self.selection.pattern):
            return self.selection.pattern
        return str(build_heading(self.word, self.select_indices(), heading_languages))


def build_version_token(word: WordAnalysis) -> str:
    """Return the token that identifies the corpus version and the clustering of `word`."""
    return f"{word.corpus.stamp}.{word.plan.cache_key}"


def validate_selection(word: WordAnalysis, selection: Selection, version_token: str) -> None:
    """Raise InputError if `selection` has no condition, or ConflictError if `version_token` is stale.

    An empty `version_token` is not checked. A selection by use id does not depend on the clustering.
    """
    if not replace(selection, sort=None).get_conditions():
        raise InputError(
            "Say which uses this is for: for example use=ROW.TOKEN, cluster=N or supercluster=N."
        )
    if not version_token:
        return
    corpus_stamp, _, analysis_key = version_token.partition(".")
    if corpus_stamp != word.corpus.stamp:
        raise ConflictError("The corpus has been imported again since this page was loaded. Reload the page.")
    if not selection.use and analysis_key != word.plan.cache_key:
        raise ConflictError("The clusters have changed since this page was loaded. Reload the page.")


def apply_action_once(entry: Entry, action_key: str, operation: Callable[[], Entry]) -> tuple[Entry, str]:
    """Run `operation` unless the action `action_key` exists. Return the entry and that action's summary."""
    if all(action.key != action_key for action in entry.actions):
        with use_action_key(action_key):
            entry = operation()
    summaries = (action.summary for action in entry.actions if action.key == action_key)
    return entry, next(summaries, "Nothing changed")
