"""Serializers for the review types that articles, exports and the API have in common."""

from typing import Any

from sensift.review.outline import Sense


def serialize_sense(sense: Sense) -> dict[str, Any]:
    return {
        "key": sense.key,
        "number": sense.number,
        "name": sense.name,
        "gloss": sense.gloss,
        "label": sense.label,
        "kind": sense.kind,
        "parent": sense.parent,
        "examples": sense.examples,
    }
