"""Linking the senses of an entry to those of the attached dictionary, and adding the missing ones.

An adopted sense has the key of its source sense. Any sense without a link is an addition of the user.
"""

from collections.abc import Callable, Iterable
from typing import Any

from sensift.dictionary.model import (
    SOURCE_KEY_PREFIX,
    SourceDictionary,
    SourceSense,
    format_xml_id,
    iter_with_subsenses,
    make_export_uuid,
    make_sense_guid,
)
from sensift.dictionary.readers.drafts import build_sense_draft
from sensift.review.actions import PendingAction, record_action
from sensift.review.entry import Entry
from sensift.review.outline import MAX_SENSES, Sense
from sensift.review.replay import iter_effective_changes
from sensift.review.senses import make_new_sense_changes

MAX_ADOPTED_SENSES = MAX_SENSES - 100  # leaves room for the user's additions


def link_senses(entry: Entry, dictionary: SourceDictionary) -> dict[str, SourceSense]:
    """Return the source sense of each sense of `entry` that has one, by sense key.

    Senses are linked by key, or else by exported id or by text, which covers a file that was attached again
    after an export or an edit.
    """
    links = {}
    for sense in entry.senses:
        if source_entry := dictionary.entry_by_sense_key.get(sense.key):
            links[sense.key] = next(each for each in source_entry.list_all_senses() if each.key == sense.key)
    if len(links) == len(entry.senses):
        return links

    phrase_entries = [
        phrase_entry
        for sense in entry.senses
        if sense.kind != "sense"
        for phrase_entry in dictionary.find_entries(sense.name)
    ]
    expressions = [expression for phrase in phrase_entries for expression in phrase.to_expressions()]
    candidates = {
        source.key: source
        for source in iter_with_subsenses(dictionary.list_senses(entry.headword) + expressions)
        if source.key not in links
    }
    for is_match in _list_link_tests(entry, dictionary):
        for sense in entry.senses:
            matches = (source for source in candidates.values() if is_match(sense, source))
            if sense.key not in links and (match := next(matches, None)):
                links[sense.key] = candidates.pop(match.key)
    return links


def _list_link_tests(
    entry: Entry, dictionary: SourceDictionary
) -> list[Callable[[Sense, SourceSense], bool]]:
    """Return predicates for whether a sense is a source sense with another key, the most reliable first."""

    def get_equivalents(sense: Sense) -> set[str]:
        chosen = entry.get_chosen_equivalents(sense.key)
        return {text for language in dictionary.target_tags for text in chosen.get(language, ())}

    def has_exported_id(sense: Sense, source: SourceSense) -> bool:
        uuid = make_export_uuid(entry.name.language, entry.headword, sense.key)
        return source.identifier in (str(make_sense_guid(uuid)), format_xml_id(uuid, is_sense=True))

    def has_same_text(sense: Sense, source: SourceSense) -> bool:
        if sense.kind != "sense" or source.kind != "sense":
            return bool(sense.name) and sense.name == source.citation_form
        if (sense.gloss and sense.gloss == source.definition) or (
            sense.name and sense.name == source.indicator
        ):
            return True
        draft = build_sense_draft(source)
        return bool(sense.name) and (sense.name, sense.gloss) == (draft.name, draft.gloss)

    def has_same_equivalents(sense: Sense, source: SourceSense) -> bool:
        is_comparable = sense.kind == source.kind == "sense" and bool(source.equivalents)
        return is_comparable and get_equivalents(sense) == set(source.list_equivalents())

    def is_edited_source(sense: Sense, source: SourceSense) -> bool:
        is_comparable = sense.key.startswith(SOURCE_KEY_PREFIX) and sense.kind == source.kind == "sense"
        return is_comparable and not get_equivalents(sense).isdisjoint(source.list_equivalents())

    return [has_exported_id, has_same_text, has_same_equivalents, is_edited_source]


def find_removed_sense_keys(entry: Entry) -> set[str]:
    """Return the keys of the senses that the user removed or merged into another."""
    changes = (change for _, change in iter_effective_changes(entry.actions, entry.undone_keys))
    exists_by_key = {change["sense"]: change["value"] for change in changes if change["field"] == "exists"}
    return {key for key, exists in exists_by_key.items() if not exists}


def make_adoption_changes(
    entry: Entry, dictionary: SourceDictionary, senses: Iterable[SourceSense] | None = None
) -> list[dict[str, Any]]:
    """Return the changes that add the source `senses` that `entry` lacks and the user has not removed.

    `senses` defaults to `dictionary.list_senses(entry.headword)`. Their equivalents become chosen ones.
    """
    sense_keys = {source.key: key for key, source in link_senses(entry, dictionary).items()}
    removed_keys = find_removed_sense_keys(entry)
    sense_count = len(entry.senses)
    changes = []
    for parent in dictionary.list_senses(entry.headword) if senses is None else senses:
        for source in (parent, *parent.subsenses):
            if source.key in sense_keys or source.key in removed_keys or sense_count >= MAX_ADOPTED_SENSES:
                continue
            fields = build_sense_draft(source).to_record()
            del fields["subsenses"]
            fields["parent"] = "" if source is parent else sense_keys.get(parent.key, "")
            fields |= {
                f"equivalents:{tag}": source.equivalents.get(tag, []) for tag in dictionary.target_tags
            }
            changes += make_new_sense_changes(entry, fields, source.key)[1]
            sense_keys[source.key] = source.key
            sense_count += 1
    return changes


def adopt_source_senses(entry: Entry, dictionary: SourceDictionary, author: str | None = None) -> Entry:
    """Add the dictionary's senses of the headword to `entry`, in one action. A second call adds nothing."""

    def build_action(entry: Entry) -> PendingAction | None:
        changes = make_adoption_changes(entry, dictionary)
        return PendingAction(f"Added the senses of {dictionary.file_name}", changes) if changes else None

    return record_action(entry, author, build_action)
