"""The flagged or noted uses of a corpus, including those that have no match after a re-import."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sensift.review.entry import Entry, Verdict, decode_position, open_entries
from sensift.review.group_notes import list_group_notes
from sensift.review.verdicts import normalize_flag
from sensift.store.corpora import StoredCorpus


@dataclass(frozen=True)
class GroupNoteSummary:
    key: str
    text: str
    use_count: int  # of its uses that are in the corpus


@dataclass(frozen=True)
class Annotation:
    headword: str
    language: str
    row: int | None  # from 1; None if the sentence has no match in this version of the corpus
    token: int | None
    text: str
    spans: list[tuple[int, int]]
    reference: str
    verdict: Verdict
    group_notes: list[GroupNoteSummary]  # those whose first use this is


def list_annotations(
    corpus: StoredCorpus, flag: str | None = None, collapse_groups: bool = False
) -> list[tuple[Entry, int]]:
    """Return `(entry, position)` pairs by word. Unmatched uses come first, whatever their verdict.

    With `collapse_groups`, a group note contributes only its first use.
    """

    def collect_positions(entry: Entry) -> Iterable[int]:
        if flag:
            return entry.flags.get(normalize_flag(flag), ())
        if not collapse_groups:
            return entry.annotated_positions.union(entry.lost_positions)
        return set(entry.lost_positions).union(
            entry.get_field_values("note"), *entry.flags.values(), index_group_notes(entry)
        )

    return [
        (entry, position) for entry in open_entries(corpus) for position in sorted(collect_positions(entry))
    ]


def index_group_notes(entry: Entry) -> dict[int, list[GroupNoteSummary]]:
    """Return the group notes by the position of their first use, preferring uses that are in the corpus."""
    notes = defaultdict(list)
    for note in list_group_notes(entry):
        matched = [position for position in note.positions if position >= 0]
        notes[min(matched or note.positions)].append(GroupNoteSummary(note.key, note.text, len(matched)))
    return dict(notes)


def load_annotations(entry: Entry, positions: list[int]) -> list[Annotation]:
    """Return an annotation for each of `positions`, which must have an anchor in `entry`."""
    language = entry.name.language
    rows = np.unique([decode_position(position)[0] for position in positions if position >= 0]).astype(int)
    excerpt = entry.corpus.read_rows(rows, [language])
    group_notes = index_group_notes(entry)
    annotations = []
    for position, anchor in zip(positions, entry.load_anchors(positions), strict=True):
        row = token = None
        text = anchor["text"]
        spans = [tuple(span) for span in anchor["spans"]]
        reference = anchor["reference"]
        if position >= 0:
            row_index, token_index = decode_position(position)
            row = row_index + 1
            token = token_index + 1
            index = int(rows.searchsorted(row_index))
            side = excerpt.sides[language]
            reference = excerpt.origins[index].reference
            if side.texts[index] != text:  # its spacing has changed
                text = side.texts[index]
                spans = [side.get_token_spans(index)[token_index]]
        annotations.append(
            Annotation(
                headword=entry.headword,
                language=language,
                row=row,
                token=token,
                text=text,
                spans=spans,
                reference=reference,
                verdict=entry.get_verdict(position),
                group_notes=group_notes.get(position, []),
            )
        )
    return annotations


def load_all_annotations(annotations: list[tuple[Entry, int]]) -> list[Annotation]:
    entries = {entry.name: entry for entry, _ in annotations}
    positions = {
        name: [position for entry, position in annotations if entry.name == name] for name in entries
    }
    return [
        annotation
        for name, entry in entries.items()
        for annotation in load_annotations(entry, positions[name])
    ]
