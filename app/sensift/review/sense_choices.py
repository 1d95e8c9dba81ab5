"""What the user prints under a sense: its chosen equivalents in order, and the patterns that are dropped."""

from collections.abc import Sequence
from typing import Any

from sensift.corpus.languages import resolve_language
from sensift.errors import InputError, NotFoundError
from sensift.review.actions import PendingAction, quote_text, record_action, validate_text
from sensift.review.entry import Entry
from sensift.review.outline import Sense
from sensift.review.senses import find_sense

MAX_CHOICE_LENGTH = 500  # characters of an equivalent or a pattern
MAX_CHOICES = 200  # equivalents per sense and language, or dropped patterns per sense


def _set_membership(texts: Sequence[str], text: str, is_member: bool, field_name: str) -> list[str]:
    """Return `texts` with or without `text`. Messages call it `field_name`."""
    if text in texts:  # An attached dictionary's texts are not normalised.
        return [other for other in texts if is_member or other != text]
    text = " ".join(validate_text(text, field_name, MAX_CHOICE_LENGTH).split())
    if not text:
        raise InputError(f"The {field_name} is empty.")
    if is_member and text not in texts:
        if len(texts) >= MAX_CHOICES:
            raise InputError(f"A sense has at most {MAX_CHOICES} {field_name}s.")
        return [*texts, text]
    return [other for other in texts if is_member or other != text]


def _make_change(sense: Sense, field_name: str, texts: list[str]) -> list[dict[str, Any]]:
    return [{"sense": sense.key, "field": field_name, "value": texts}]


def _get_equivalents(entry: Entry, sense: Sense, language: str) -> tuple[str, list[str]]:
    """Return the tag that `language` names, and the chosen equivalents of `sense` in it."""
    chosen = entry.get_chosen_equivalents(sense.key)
    available = dict.fromkeys([*entry.corpus.get_target_languages(entry.name.language), *chosen])
    tag = resolve_language(language, available)
    return tag, chosen.get(tag, [])


def choose_equivalent(
    entry: Entry, sense_id: str, language: str, text: str, chosen: bool = True, author: str | None = None
) -> Entry:
    """Append `text` to the sense's chosen equivalents in `language`, or with `chosen=False` remove it."""

    def build_action(entry: Entry) -> PendingAction | None:
        sense = find_sense(entry, sense_id)
        tag, old_texts = _get_equivalents(entry, sense, language)
        texts = _set_membership(old_texts, text, chosen, "equivalent")
        summary = (
            f"{'Chose' if chosen else 'Removed'} the equivalent {quote_text(text)} of sense {sense.number}"
        )
        changes = _make_change(sense, f"equivalents:{tag}", texts)
        return PendingAction(summary, changes) if texts != old_texts else None

    return record_action(entry, author, build_action)


def move_equivalent(
    entry: Entry, sense_id: str, language: str, text: str, steps: int, author: str | None = None
) -> Entry:
    """Move the chosen equivalent `text` by `steps`: towards the start if it is negative."""

    def build_action(entry: Entry) -> PendingAction | None:
        sense = find_sense(entry, sense_id)
        tag, old_texts = _get_equivalents(entry, sense, language)
        if text not in old_texts:
            raise NotFoundError(f"{quote_text(text)} is not a chosen equivalent of sense {sense.number}.")
        texts = [other for other in old_texts if other != text]
        texts.insert(min(max(old_texts.index(text) + steps, 0), len(texts)), text)
        summary = f"Moved the equivalent {quote_text(text)} of sense {sense.number}"
        changes = _make_change(sense, f"equivalents:{tag}", texts)
        return PendingAction(summary, changes) if texts != old_texts else None

    return record_action(entry, author, build_action)


def drop_pattern(
    entry: Entry, sense_id: str, pattern: str, dropped: bool = True, author: str | None = None
) -> Entry:
    """Omit the pattern with the label `pattern` from the sense, or with `dropped=False` restore it."""

    def build_action(entry: Entry) -> PendingAction | None:
        sense = find_sense(entry, sense_id)
        old_labels = entry.get_dropped_patterns(sense.key)
        labels = _set_membership(old_labels, pattern, dropped, "dropped pattern")
        verb = "Dropped" if dropped else "Restored"
        summary = f"{verb} the pattern {quote_text(pattern)} of sense {sense.number}"
        changes = _make_change(sense, "dropped_patterns", labels)
        return PendingAction(summary, changes) if labels != old_labels else None

    return record_action(entry, author, build_action)
