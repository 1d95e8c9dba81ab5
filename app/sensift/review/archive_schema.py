"""The schema of the review log in a `sensift-1` export. The field names are the file format.

A file is validated in full before any of it is restored.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, StrictBool, StrictInt, TypeAdapter, model_validator

from sensift.review.anchors import CONTEXT_WINDOW_SIZES
from sensift.review.entry import ENTRY_STATUSES
from sensift.review.outline import SENSE_KINDS
from sensift.review.precedence import VERDICT_SCOPES

CLUE_COUNT = 2 * len(CONTEXT_WINDOW_SIZES) + 4

Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Name = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$", max_length=500)]
Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9]{1,64}$")]
AnchorKey = Annotated[str, Field(pattern=r"^[A-Za-z0-9]{1,64}:[0-9]{1,15}$")]
Count = Annotated[StrictInt, Field(ge=0, lt=2**32)]

# The value type of each field, by the target of the change. See `review.entry`.
FIELD_TYPES: dict[str, dict[str, Any]] = {
    "uses": {
        "sense": Key | None,
        "note": Text | None,
        "example": Text | None,
        "pos": Name | None,
        "settled": StrictBool,
        "flag:": StrictBool | None,
        "links:": list[tuple[Count, Text]] | None,
    },
    "sense": {
        **dict.fromkeys(("name", "gloss", "label", "parent"), Text),
        "exists": StrictBool,
        "merged": Key,
        "kind": Literal[SENSE_KINDS],
        "examples": list[Text],
        "equivalents:": list[Text],
        "dropped_patterns": list[Text],
    },
    "entry": {
        "order": list[Key],
        "status": Literal[ENTRY_STATUSES],
        "assignee": Text,
        "form:": StrictBool | None,
    },
}
_FIELD_VALIDATORS = {
    (target, name): TypeAdapter(value_type)
    for target, fields in FIELD_TYPES.items()
    for name, value_type in fields.items()
}


def _normalize_time(text: str) -> str:
    """Return the time in the store's format, ISO 8601 in UTC, which sorts as text."""
    time = datetime.fromisoformat(text)
    if not time.tzinfo or not 1970 <= time.year < 9999:
        raise ValueError("a time needs its zone, and a year from 1970 on")
    return time.astimezone(UTC).isoformat(timespec="seconds")


class ArchivedChange(BaseModel, extra="forbid"):
    field: Name
    value: Any
    uses: Annotated[list[AnchorKey], Field(min_length=1)] = []
    scope: Literal[VERDICT_SCOPES] = "use"  # type: ignore[valid-type]
    sense: Key = ""

    @model_validator(mode="after")
    def _validate_value(self) -> Self:
        target = "uses" if self.uses else "sense" if self.sense else "entry"
        if not (validator := _FIELD_VALIDATORS.get((target, "".join(self.field.partition(":")[:2])))):
            raise ValueError(f"this version of Sensift has no field “{self.field}”")
        if self.uses and "scope" not in self.model_fields_set:
            raise ValueError("a verdict needs its scope")
        validator.validate_python(self.value)
        return self


class ArchivedAction(BaseModel):
    key: Key
    author: Text
    time: Annotated[str, AfterValidator(_normalize_time)]
    summary: Text
    undoes: Key | Literal[""]
    changes: list[ArchivedChange]


class ArchivedAnchor(BaseModel):
    row: Count
    spans: Annotated[list[tuple[Count, Count]], Field(min_length=1)]
    part: Count
    text: Annotated[Text, Field(min_length=1)]
    before: Text
    after: Text
    reference: Text
    clues: Annotated[list[Count], Field(min_length=CLUE_COUNT, max_length=CLUE_COUNT)]
    rival: Annotated[StrictInt, Field(ge=-1, le=CLUE_COUNT)]

    @model_validator(mode="after")
    def _validate_spans(self) -> Self:
        if not all(start <= end <= len(self.text) for start, end in self.spans):
            raise ValueError("a span lies outside the sentence")
        return self


class ArchivedReviewLog(BaseModel):
    actions: list[ArchivedAction]
    anchors: dict[AnchorKey, ArchivedAnchor]

    @model_validator(mode="after")
    def _validate_keys(self) -> Self:
        if len({action.key for action in self.actions}) < len(self.actions):
            raise ValueError("two actions have the same key")
        used_keys = {key for action in self.actions for change in action.changes for key in change.uses}
        if missing_keys := used_keys - self.anchors.keys():
            raise ValueError(f"the anchor {min(missing_keys)} is missing")
        return self


class ArchivedWord(BaseModel):
    headword: Name
    language: Annotated[str, Field(pattern=r"^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*$")]
    work: ArchivedReviewLog


class ReviewArchive(BaseModel):
    corpus: Text
    words: list[ArchivedWord]
