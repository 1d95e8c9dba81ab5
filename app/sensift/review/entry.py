"""An entry is the state of one headword: the result of its actions on the current version of the corpus.

An action's changes each set a `field` to a `value`, of
- some uses (`uses`, their anchors' keys, with the `scope` of the verdict): `sense`, `note`,
  `example`, `pos`, `settled`, `flag:NAME` or `links:LANGUAGE`;
- a sense (`sense`, its key): `exists`, `merged`, `equivalents:LANGUAGE`, `dropped_patterns` or a field
  of `Sense`;
- or else the entry: `order`, `status`, `assignee` or `form:FORM`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sensift.core.cache import WeightedLRUCache
from sensift.corpus.model import MAX_ROW_TOKENS
from sensift.review.anchors import Anchor, locate_anchors
from sensift.review.outline import Sense, build_outline, resolve_merged_senses
from sensift.review.precedence import VERDICT_SCOPES, Opinions, ScopedValues
from sensift.review.replay import find_undone_keys, iter_effective_changes
from sensift.store import review_log
from sensift.store.corpora import StoredCorpus
from sensift.store.review_log import Action, EntryName

BUILTIN_FLAGS = ("rare", "novel", "idiom", "example", "misaligned", "not-this-word", "unsure")
FLAG_LABELS = {"example": "good example", "not-this-word": "not this word"}
ENTRY_STATUSES = ("started", "in review", "finished")


def encode_position(row: Any, token: Any) -> Any:
    """Return the position key of a use, for integers or arrays. Unmatched uses have negative keys."""
    return row * MAX_ROW_TOKENS + token


def decode_position(position: int) -> tuple[int, int]:
    """Return the row index and the token index of a position key."""
    return divmod(position, MAX_ROW_TOKENS)


@dataclass(frozen=True)
class Verdict:
    """The effective values of all fields for one use."""

    sense: Sense | None = None
    scope: str = ""  # of the verdict that assigned the sense
    flags: tuple[str, ...] = ()  # including the user's tags
    note: str = ""
    group_notes: tuple[str, ...] = ()
    example: str = ""  # the sentence as the user shortened it


@dataclass
class Entry:
    corpus: StoredCorpus
    name: EntryName
    revision: str
    actions: list[Action]
    position_by_anchor_key: dict[str, int]
    undone_keys: set[str] = field(default_factory=set)
    fields: dict[str, Any] = field(default_factory=dict)
    group_notes: dict[frozenset[int], str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._scoped_values: dict[str, ScopedValues] = defaultdict(ScopedValues)
        self._sense_fields: dict[str, dict[str, Any]] = defaultdict(dict)
        self._opinions = Opinions()
        self._resolved_values: dict[str, dict[int, Any]] = {}
        self.undone_keys = find_undone_keys(self.actions)
        for author, change in iter_effective_changes(self.actions, self.undone_keys):
            if "uses" in change:
                self._apply_verdict(
                    author, [self.position_by_anchor_key[key] for key in change["uses"]], change
                )
            else:
                fields = self._sense_fields[change["sense"]] if "sense" in change else self.fields
                fields[change["field"]] = change["value"]

    def _apply_verdict(self, author: str, positions: list[int], change: dict[str, Any]) -> None:
        name = change["field"]
        value = change["value"]
        scope = change["scope"]
        if name == "note" and scope != "use":
            # Groups overlap and change with the settings, so one group's note never replaces another's.
            self.group_notes[frozenset(positions)] = value
        elif name == "settled":
            self._opinions.add_settlement(positions)
        else:
            self._scoped_values[name].set_value(positions, scope, value)
        if name == "sense":
            self._opinions.add_verdict(author, positions, scope, value)

    @property
    def headword(self) -> str:
        return self.name.headword

    @property
    def status(self) -> str:
        return self.fields.get("status") or ENTRY_STATUSES[0]

    @property
    def assignee(self) -> str:
        return self.fields.get("assignee") or ""

    @property
    def forms(self) -> dict[str, bool]:
        """The forms that the user added (True) or dropped (False)."""
        return {
            name.removeprefix("form:"): value
            for name, value in self.fields.items()
            if name.startswith("form:") and value is not None
        }

    @cached_property
    def senses(self) -> list[Sense]:
        """The senses in outline order, each followed by its subsenses."""
        return build_outline(self._sense_fields, self.fields.get("order", []))

    @cached_property
    def _sense_by_key(self) -> dict[str, Sense]:
        return resolve_merged_senses(self._sense_fields, self.senses)

    def get_chosen_equivalents(self, sense_key: str) -> dict[str, list[str]]:
        """Return the equivalents that the user or the attached dictionary gives a sense, by language tag."""
        return {
            name.removeprefix("equivalents:"): texts
            for name, texts in self._sense_fields.get(sense_key, {}).items()
            if name.startswith("equivalents:")
        }

    def get_dropped_patterns(self, sense_key: str) -> list[str]:
        """Return the labels of the patterns that the user omits from a sense."""
        return list(self._sense_fields.get(sense_key, {}).get("dropped_patterns", ()))

    def get_field_values(self, name: str) -> dict[int, Any]:
        """Return the effective values of the field `name`, by position."""
        if name not in self._resolved_values:
            self._resolved_values[name] = self._resolve_values(name, VERDICT_SCOPES)
        return self._resolved_values[name]

    def _resolve_values(self, name: str, scopes: Collection[str]) -> dict[int, Any]:
        if name not in self._scoped_values:
            return {}
        if name == "sense":
            return self._scoped_values[name].resolve_senses(self._sense_by_key, scopes)
        return self._scoped_values[name].resolve_values(scopes)

    def get_prefixed_fields(self, kind: str) -> dict[str, dict[int, Any]]:
        """Return the values of the non-empty fields `kind:SUFFIX`, by suffix. `kind` is "flag" or "links"."""
        names = [
            name
            for name in self._scoped_values
            if name.startswith(f"{kind}:") and self.get_field_values(name)
        ]
        return {name.partition(":")[2]: self.get_field_values(name) for name in names}

    def count_overridden(self, name: str, positions: Collection[int], scope: str) -> int:
        """Count the `positions` whose field `name` is set in a scope of higher precedence than `scope`."""
        higher_scopes = VERDICT_SCOPES[VERDICT_SCOPES.index(scope) + 1 :]
        return len(self._resolve_values(name, higher_scopes).keys() & positions)

    @cached_property
    def flags(self) -> dict[str, dict[int, Any]]:
        """The positions that have each flag or tag."""
        return self.get_prefixed_fields("flag")

    def get_verdict(self, position: int) -> Verdict:
        sense = self.get_field_values("sense").get(position)
        keys_by_scope = self._scoped_values["sense"].by_scope if sense else {}
        sense_scopes = (
            scope
            for scope in reversed(keys_by_scope)
            if keys_by_scope[scope].get(position) in self._sense_by_key
        )
        return Verdict(
            sense=sense,
            scope=next(sense_scopes, ""),
            flags=tuple(flag for flag, positions in self.flags.items() if position in positions),
            note=self.get_field_values("note").get(position, ""),
            group_notes=tuple(note for group, note in self.group_notes.items() if note and position in group),
            example=self.get_field_values("example").get(position, ""),
        )

    @cached_property
    def annotated_positions(self) -> set[int]:
        """The positions with a flag or a note."""
        groups = [group for group, note in self.group_notes.items() if note]
        return set(self.get_field_values("note")).union(*self.flags.values(), *groups)

    @cached_property
    def judged_positions(self) -> set[int]:
        """The positions with any verdict."""
        return self.annotated_positions.union(
            self.get_field_values("sense"),
            self.get_field_values("example"),
            self.get_field_values("pos"),
            *self.get_prefixed_fields("links").values(),
        )

    @property
    def lost_positions(self) -> list[int]:
        """The judged uses that have no unambiguous match in this version of the corpus."""
        return sorted((position for position in self.judged_positions if position < 0), reverse=True)

    @cached_property
    def disagreements(self) -> dict[int, dict[str, Sense]]:
        """Each author's sense, by position key, for the uses with an open dispute."""
        return self._opinions.find_disagreements(self._sense_by_key)

    @cached_property
    def anchor_key_by_position(self) -> dict[int, str]:
        return {position: key for key, position in self.position_by_anchor_key.items()}

    def load_anchors(self, positions: Iterable[int]) -> list[Anchor]:
        """Return the anchors of `positions`, which hold each use as it was at its first verdict."""
        keys = [self.anchor_key_by_position[position] for position in positions]
        return list(review_log.read_anchors(self.corpus.store, self.name, keys).values()) if keys else []


def make_anchor_key(corpus: StoredCorpus, position: int) -> str:
    """Return the key of a new anchor: the stamp of the corpus version, and the position in it."""
    return f"{corpus.stamp}:{position}"


_entry_cache = WeightedLRUCache(500_000, lambda entry: 500 + len(entry.position_by_anchor_key))


def open_entry(corpus: StoredCorpus, language: str, headword: str) -> Entry:
    """Return the current entry of `headword`, which is empty if it has no action."""
    name = EntryName(corpus.name, language, headword)
    revision = review_log.get_entry_revision(corpus.store, name)

    def load_entry() -> Entry:
        actions = review_log.read_actions(corpus.store, name) if revision else []
        keys = dict.fromkeys(
            key for action in actions for change in action.changes for key in change.get("uses", ())
        )
        return Entry(corpus, name, revision, actions, _resolve_anchor_positions(corpus, name, list(keys)))

    return _entry_cache.get_or_compute((corpus.cache_key, name, revision), load_entry)


def open_entries(corpus: StoredCorpus) -> list[Entry]:
    """Return the entries that have at least one action."""
    return [
        open_entry(corpus, name.language, name.headword)
        for name in review_log.list_entry_names(corpus.store, corpus.name)
    ]


def _resolve_anchor_positions(corpus: StoredCorpus, name: EntryName, keys: list[str]) -> dict[str, int]:
    """Return the position for each anchor key. Each unmatched anchor gets a distinct negative one."""
    prefix = f"{corpus.stamp}:"
    positions = {key: int(key.removeprefix(prefix)) for key in keys if key.startswith(prefix)}
    if other_version_keys := [key for key in keys if key not in positions]:
        placements = review_log.read_placements(corpus, name)
        if unlocated_keys := [key for key in other_version_keys if key not in placements]:
            new_placements = locate_anchors(
                corpus, name.language, review_log.read_anchors(corpus.store, name, unlocated_keys)
            )
            review_log.save_placements(corpus, name, new_placements)
            placements |= new_placements
        for number, key in enumerate(other_version_keys, 1):
            placement = placements[key]
            positions[key] = encode_position(*placement) if placement else -number
    return positions
