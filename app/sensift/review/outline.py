"""The senses of an entry, in order and numbered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

SENSE_KINDS = ("sense", "construction", "idiom")
MAX_SENSES = 500


@dataclass(frozen=True)
class Sense:
    key: str
    number: str  # 1, 2, 2a, 2b, 3
    name: str = ""  # for a construction or an idiom, its citation form
    gloss: str = ""
    label: str = ""  # a usage label, such as "informal"
    kind: str = SENSE_KINDS[0]  # the other kinds are subentries
    parent: str = ""  # the key of the sense that it is a subsense of
    examples: tuple[str, ...] = ()  # from the entry that the user is revising


def serialize_sense_fields(sense: Sense) -> dict[str, Any]:
    """Return the editable fields of `sense`, under the names that stored changes use."""
    return {
        "name": sense.name,
        "gloss": sense.gloss,
        "label": sense.label,
        "kind": sense.kind,
        "parent": sense.parent,
        "examples": sense.examples,
    }


def _deserialize_sense(fields: Mapping[str, Any], key: str, number: str, parent: str) -> Sense:
    return Sense(
        key=key,
        number=number,
        name=fields.get("name", ""),
        gloss=fields.get("gloss", ""),
        label=fields.get("label", ""),
        kind=fields.get("kind", SENSE_KINDS[0]),
        parent=parent,
        examples=tuple(fields.get("examples", ())),
    )


def build_outline(senses: Mapping[str, Mapping[str, Any]], order: Sequence[str]) -> list[Sense]:
    """Return the existing senses, numbered, each followed by its subsenses.

    `senses` has the stored fields by sense key, oldest first. Keys that are not in `order` come last.
    """
    ranks = {key: rank for rank, key in enumerate(order)}
    keys = [key for key in senses if senses[key].get("exists")]
    keys.sort(key=lambda key: ranks.get(key, len(ranks)))
    stored_parents = {key: senses[key]["parent"] for key in keys if senses[key].get("parent") in keys}
    # The outline has two levels. After an undo, a sense whose parent is missing or a subsense is top-level.
    parents = {key: parent for key, parent in stored_parents.items() if parent not in stored_parents}

    outline = []
    for number, parent in enumerate((key for key in keys if key not in parents), 1):
        outline.append(_deserialize_sense(senses[parent], parent, str(number), ""))
        for index, key in enumerate(key for key in keys if parents.get(key) == parent):
            suffix = ascii_lowercase[index % 26] * (index // 26 + 1)
            outline.append(_deserialize_sense(senses[key], key, f"{number}{suffix}", parent))
    return outline


def resolve_merged_senses(
    senses: Mapping[str, Mapping[str, Any]], outline: Sequence[Sense]
) -> dict[str, Sense]:
    """Map each sense key to its sense in `outline`, or to the sense that it was merged into."""
    senses_by_key = {sense.key: sense for sense in outline}
    while merged_senses := {
        key: senses_by_key[fields["merged"]]
        for key, fields in senses.items()
        if key not in senses_by_key and fields.get("merged") in senses_by_key
    }:
        senses_by_key |= merged_senses
    return senses_by_key
