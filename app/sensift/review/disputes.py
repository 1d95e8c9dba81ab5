"""Listing and settling the uses to which authors gave different senses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sensift.errors import ConflictError, InputError
from sensift.review.actions import PendingAction, record_action
from sensift.review.entry import Entry, decode_position
from sensift.review.replay import ActionChange
from sensift.review.senses import find_sense
from sensift.review.verdicts import VerdictTarget


class AlreadySettledError(ConflictError):
    """No use is disputed any more, and all have the requested sense."""


@dataclass(frozen=True, order=True)
class Opinion:
    author: str
    sense: str  # its number
    name: str
    key: str


@dataclass(frozen=True)
class DisputedUse:
    place: int  # the position key, under its name in the JSON API
    row: int | None  # from 1; None if the use has no match in this version of the corpus
    token: int | None
    text: str
    spans: list[list[int]]


@dataclass(frozen=True)
class Dispute:
    """The uses on which the same authors hold the same senses."""

    opinions: list[Opinion]
    places: list[int]  # the position keys, under their name in the JSON API
    uses: list[DisputedUse]


def list_disputes(entry: Entry, max_uses: int | None = None) -> list[Dispute]:
    """Return the open disputes, each with all its `places` and its first `max_uses` uses."""
    groups = defaultdict(list)
    for position, senses in sorted(entry.disagreements.items()):
        opinions = [Opinion(author, sense.number, sense.name, sense.key) for author, sense in senses.items()]
        groups[frozenset(opinions)].append(position)
    return [
        Dispute(sorted(opinion_set), positions, _read_uses(entry, positions[:max_uses]))
        for opinion_set, positions in groups.items()
    ]


def _read_uses(entry: Entry, positions: list[int]) -> list[DisputedUse]:
    uses = []
    for position, anchor in zip(positions, entry.load_anchors(positions), strict=True):
        row, token = (index + 1 if position >= 0 else None for index in decode_position(position))
        uses.append(DisputedUse(position, row, token, anchor["text"], anchor["spans"]))
    return uses


def settle_dispute(
    entry: Entry, positions: Sequence[int], sense: str, corpus_stamp: str, author: str | None = None
) -> Entry:
    """Give disputed uses `sense`, a key or a number, and discard the earlier opinions on them.

    `positions` refer to the corpus version `corpus_stamp`. Raise ConflictError if that version was
    replaced, or if any of the uses is not disputed.
    """
    if corpus_stamp != entry.corpus.stamp:
        raise ConflictError("Nothing was settled: the corpus was imported again. Reload the disagreements.")
    if not positions:
        raise InputError("places is empty. A settlement needs at least one disputed use.")
    positions = sorted(set(positions))

    def build_action(entry: Entry) -> PendingAction:
        chosen_sense = find_sense(entry, sense)
        undisputed = [position for position in positions if position not in entry.disagreements]
        if undisputed == positions and all(
            entry.get_field_values("sense").get(p) == chosen_sense for p in positions
        ):
            raise AlreadySettledError(f"These uses have sense {chosen_sense.number} already.")
        if undisputed:
            raise ConflictError(
                f"Nothing was settled: no dispute is open on {len(undisputed):,} of {len(positions):,} uses. "
                "Reload the disagreements."
            )
        target = {"scope": "use", "uses": [entry.anchor_key_by_position[position] for position in positions]}
        changes: list[ActionChange] = [
            {"field": "settled", "value": True, **target},
            {"field": "sense", "value": chosen_sense.key, **target},
        ]
        return PendingAction(
            f"Settled {VerdictTarget.from_positions(positions)} as sense {chosen_sense.number}", changes
        )

    return record_action(entry, author, build_action)


def format_dispute_warning(entry: Entry) -> str | None:
    """Return the warning for finishing `entry`, or None if it has no open dispute."""
    if not (use_count := len(entry.disagreements)):
        return None
    return f"Colleagues still disagree on the sense of {use_count:,} use{'s' * (use_count > 1)}."
