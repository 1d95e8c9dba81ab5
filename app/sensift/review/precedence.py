"""Precedence among verdicts of different scopes, for the entry as a whole and for each author."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sensift.review.outline import Sense

# The scopes of a verdict, in ascending precedence. Time decides only within one scope.
VERDICT_SCOPES = ("suggestion", "supercluster", "cluster", "pattern", "use")


class ScopedValues:
    """The values of one field, by scope and position key."""

    def __init__(self) -> None:
        self.by_scope: dict[str, dict[int, Any]] = {scope: {} for scope in VERDICT_SCOPES}

    def set_value(self, positions: Collection[int], scope: str, value: Any) -> None:
        """Set `value` in `scope`. None clears `scope` and every scope of lower precedence."""
        if value is not None:
            self.by_scope[scope].update(dict.fromkeys(positions, value))
            return
        for cleared_scope in VERDICT_SCOPES[: VERDICT_SCOPES.index(scope) + 1]:
            values = self.by_scope[cleared_scope]
            for position in values.keys() & positions:
                del values[position]

    def resolve_values(self, scopes: Collection[str] = VERDICT_SCOPES) -> dict[int, Any]:
        """Return each position's value of highest precedence in `scopes`, which must be ascending."""
        resolved: dict[int, Any] = {}
        for scope in scopes:
            resolved |= self.by_scope[scope]
        return resolved

    def resolve_senses(
        self, senses_by_key: Mapping[str, Sense], scopes: Collection[str] = VERDICT_SCOPES
    ) -> dict[int, Sense]:
        """Like `resolve_values`, for sense keys. A key that is not in `senses_by_key` is skipped."""
        return {
            position: senses_by_key[key]
            for scope in scopes
            for position, key in self.by_scope[scope].items()
            if key in senses_by_key
        }


class Opinions:
    """Each author's sense for each use, from that author's verdicts since the use's last settlement."""

    def __init__(self) -> None:
        self._by_author: dict[str, ScopedValues] = defaultdict(ScopedValues)
        self._settled_positions: set[int] = set()

    def add_verdict(self, author: str, positions: Collection[int], scope: str, sense_key: str | None) -> None:
        self._by_author[author].set_value(positions, scope, sense_key)
        if sense_key is None and scope == "use":
            self._settled_positions.difference_update(positions)

    def add_settlement(self, positions: Collection[int]) -> None:
        for opinions in self._by_author.values():
            opinions.set_value(positions, "use", None)
        self._settled_positions.update(positions)

    def find_disagreements(self, senses_by_key: Mapping[str, Sense]) -> dict[int, dict[str, Sense]]:
        """Return each author's sense, by position, where the senses differ.

        A settlement has the scope `use`. While its sense exists, only that scope can reopen the dispute.
        """
        if len(self._by_author) < 2:
            return {}
        use_opinions = {
            author: opinions.resolve_senses(senses_by_key, ["use"])
            for author, opinions in self._by_author.items()
        }
        settled_positions = self._settled_positions & set().union(*use_opinions.values())
        by_position: dict[int, dict[str, Sense]] = defaultdict(dict)
        for author, opinions in self._by_author.items():
            for position, sense in opinions.resolve_senses(senses_by_key).items():
                if position not in settled_positions or position in use_opinions[author]:
                    by_position[position][author] = sense
        return {
            position: senses
            for position, senses in by_position.items()
            if len({sense.key for sense in senses.values()}) > 1
        }
