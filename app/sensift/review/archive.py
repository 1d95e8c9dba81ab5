"""The review log in the JSON export, and its restore into any store that has the corpus.

Actions have unique keys, so a restore adds only those that the store lacks. Anchors are then located as
after a re-import.
"""

import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import Any

import numpy as np
from pydantic import ValidationError

from sensift.errors import InputError
from sensift.formats.text_files import open_bytes
from sensift.review.actions import PendingAction, make_action
from sensift.review.anchors import Anchor, locate_anchors
from sensift.review.archive_schema import ArchivedWord, ReviewArchive
from sensift.review.entry import Entry, decode_position, encode_position, open_entry
from sensift.store import review_log
from sensift.store.corpora import StoredCorpus
from sensift.store.review_log import Action, EntryName, deserialize_action, serialize_action

ARCHIVE_FORMAT = "sensift-1"
MAX_ARCHIVE_BYTES = 2 * 10**9


@dataclass(frozen=True)
class RestoreResult:
    headword: str
    language: str
    added: int  # actions
    present: int  # those that the store had already
    lost: int  # judged uses that have no unambiguous match in this corpus


def serialize_review_log(entry: Entry) -> dict[str, Any]:
    anchors = review_log.read_anchors(entry.corpus.store, entry.name, list(entry.position_by_anchor_key))
    return {"actions": [serialize_action(action) for action in entry.actions], "anchors": anchors}


def restore_archive(
    corpus: StoredCorpus, path: Path, name: str = "", author: str | None = None
) -> list[RestoreResult]:
    """Merge the review logs of the JSON export at `path` into the store. Messages call the file `name`."""
    name = name or str(path)
    archive = _read_archive(path, name)
    words = [word for word in archive.words if word.work.actions]
    anchors = [{key: anchor.model_dump() for key, anchor in word.work.anchors.items()} for word in words]
    positions = [
        _locate_archived_anchors(corpus, word.language, word_anchors, name)
        for word, word_anchors in zip(words, anchors, strict=True)
    ]
    matches_corpus = (
        any(positions) if any(anchors) else all(word.language in corpus.sources for word in words)
    )
    if archive.corpus != corpus.name and not matches_corpus:
        raise InputError(
            f"{name} holds work on the corpus {archive.corpus}, and none of its sentences is in "
            f"{corpus.name}. Nothing was restored."
        )
    return [
        _restore_word(corpus, word, word_anchors, word_positions, author)
        for word, word_anchors, word_positions in zip(words, anchors, positions, strict=True)
    ]


def _read_archive(path: Path, name: str) -> ReviewArchive:
    with open_bytes(path, name) as file:
        data = bytearray()
        while (block := file.read(1 << 24)) and len(data) <= MAX_ARCHIVE_BYTES:
            data += block
    if len(data) > MAX_ARCHIVE_BYTES:
        raise InputError(
            f"{name} is larger than the limit of {MAX_ARCHIVE_BYTES // 10**9} GB. Export word by word."
        )
    try:
        # Discard the use records while parsing: they are most of the file, and are not restored.
        document = json.loads(data, object_hook=lambda value: None if "reading_rank" in value else value)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not JSON, or it is cut short ({error}). Nothing was restored."
        ) from error
    if not isinstance(document, dict) or document.get("format") != ARCHIVE_FORMAT:
        raise InputError(
            f"{name} is not a JSON export that this version of Sensift reads. Nothing was restored."
        )
    try:
        return ReviewArchive.model_validate(document)
    except ValidationError as error:
        first_error = error.errors()[0]
        location = ".".join(map(str, first_error["loc"]))
        cause = first_error["msg"].removeprefix("Value error, ")
        raise InputError(f"{name} is damaged at {location}: {cause}. Nothing was restored.") from error


def _locate_archived_anchors(
    corpus: StoredCorpus, language: str, anchors: Mapping[str, Anchor], name: str
) -> dict[str, int]:
    """Return the position, by key, of each anchor that has a match in `corpus`."""
    prefix = f"{corpus.stamp}:"
    positions = {key: int(key.removeprefix(prefix)) for key in anchors if key.startswith(prefix)}
    # `open_entry` does not validate the position in a key of the current version, so it is validated here.
    if positions and not _are_positions_in_corpus(corpus, language, positions.values()):
        raise InputError(f"{name} is damaged: it names a use outside the corpus. Nothing was restored.")
    other_anchors = {key: anchor for key, anchor in anchors.items() if key not in positions}
    placements = locate_anchors(corpus, language, other_anchors) if other_anchors else {}
    return positions | {
        key: encode_position(*placement) for key, placement in placements.items() if placement
    }


def _are_positions_in_corpus(corpus: StoredCorpus, language: str, positions: Iterable[int]) -> bool:
    placements = [decode_position(position) for position in positions]
    rows = sorted({row for row, _ in placements})
    if language not in corpus.sources or rows[-1] >= corpus.row_count:
        return False
    side = corpus.read_rows(np.array(rows), [language], include_texts=False).sides[language]
    token_counts = dict(zip(rows, side.tokens.lengths.tolist(), strict=True))
    return all(token < token_counts[row] for row, token in placements)


def _restore_word(
    corpus: StoredCorpus,
    word: ArchivedWord,
    anchors: dict[str, Anchor],
    positions: dict[str, int],
    author: str | None,
) -> RestoreResult:
    actions = [deserialize_action(action.model_dump(exclude_unset=True)) for action in word.work.actions]
    new_actions: list[Action] = []

    def build_records() -> tuple[list[Action], dict[str, Anchor]]:
        entry = open_entry(corpus, word.language, word.headword)
        stored_keys = {action.key for action in entry.actions}
        new_actions[:] = [action for action in actions if action.key not in stored_keys]
        undone_keys = {action.undoes for action in new_actions}
        excluded_keys = {action.key for action in actions} | entry.undone_keys | undone_keys
        local_actions = [action for action in entry.actions if action.key not in excluded_keys]
        restored_actions = [action for action in new_actions if action.key not in undone_keys]
        all_positions = positions | {
            key: position for key, position in entry.position_by_anchor_key.items() if position >= 0
        }
        changes = _resolve_conflicts(
            _index_latest_changes(local_actions, all_positions),
            _index_latest_changes(restored_actions, all_positions),
        )
        if not changes:
            return new_actions, anchors
        summary = "Merged restored work: kept both of two notes, and the later of two other verdicts"
        return [*new_actions, make_action(PendingAction(summary, changes), token_hex(8), author)], anchors

    review_log.append_actions(
        corpus.store, EntryName(corpus.name, word.language, word.headword), build_records
    )
    return RestoreResult(
        headword=word.headword,
        language=word.language,
        added=len(new_actions),
        present=len(actions) - len(new_actions),
        lost=len(open_entry(corpus, word.language, word.headword).lost_positions),
    )


LatestChanges = dict[Hashable, tuple[str, dict[str, Any]]]  # (time, change) by the change's target


def _index_latest_changes(actions: Iterable[Action], positions: Mapping[str, int]) -> LatestChanges:
    latest: LatestChanges = {}
    for action in actions:
        for change in action.changes:
            field = change["field"]
            keys = change.get("uses", [])
            if not keys or (field == "note" and change["scope"] != "use"):
                group = frozenset(positions.get(key, key) for key in keys)
                latest[field, change.get("sense"), group] = action.time, change
            else:
                for key in keys:
                    latest[field, change["scope"], positions.get(key, key)] = (
                        action.time,
                        change | {"uses": [key]},
                    )
    return latest


def _resolve_conflicts(local_changes: LatestChanges, restored_changes: LatestChanges) -> list[dict[str, Any]]:
    """Return the changes that resolve conflicts, which restored actions would otherwise always win.

    Two notes are joined. For any other field, the later change is kept.
    """
    changes = []
    for target, (time, change) in local_changes.items():
        restored_time, restored_change = restored_changes.get(target, (time, change))
        if change["value"] == restored_change["value"]:
            continue
        if change["field"] == "note":
            lines = (
                line
                for version in (change, restored_change)
                for line in (version["value"] or "").splitlines()
            )
            changes.append(change | {"value": "\n".join(dict.fromkeys(lines))})
        elif time > restored_time:
            changes.append(change)
    return changes
