"""Senses parsed from an existing entry, before the user accepts them."""

import re
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any, Literal

from sensift.dictionary.model import SourceSense

MAX_NAME_LENGTH = 60
MAX_NAME_EQUIVALENTS = 4


@dataclass
class SenseDraft:
    name: str = ""
    gloss: str = ""
    label: str = ""
    kind: Literal["sense", "construction", "idiom"] = "sense"
    examples: list[str] = field(default_factory=list)
    subsenses: list[SenseDraft] = field(default_factory=list)

    def list_subtree(self) -> list[SenseDraft]:
        """Return this draft and all its descendants, in preorder."""
        return [self, *(descendant for subsense in self.subsenses for descendant in subsense.list_subtree())]

    def to_record(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "gloss": self.gloss,
            "label": self.label,
            "kind": self.kind,
            "examples": list(self.examples),
            "subsenses": [subsense.to_record() for subsense in self.subsenses],
        }


@dataclass
class ParsedEntry:
    senses: list[SenseDraft]
    skipped: list[str] = field(default_factory=list)  # the text that is in no sense, for the user to check

    def to_record(self) -> dict[str, Any]:
        return {"senses": [sense.to_record() for sense in self.senses], "skipped": self.skipped}


def build_sense_draft(source: SourceSense) -> SenseDraft:
    """Return `source` as a draft, named by its citation form, indicator, equivalents or definition."""
    equivalents = source.list_equivalents()
    draft = SenseDraft(
        name=source.citation_form or source.indicator,
        gloss=source.definition or ", ".join(equivalents),
        label=source.label,
        kind=source.kind,
        examples=list(source.examples),
        subsenses=[build_sense_draft(subsense) for subsense in source.subsenses],
    )
    if source.indicator and source.citation_form:
        draft.gloss = source.definition or source.indicator
    elif source.definition and not draft.name:
        draft.name = ", ".join(equivalents[:MAX_NAME_EQUIVALENTS])
    normalize_drafts([draft])
    draft.name = draft.name or shorten("".join(source.examples[:1]), MAX_NAME_LENGTH, placeholder="…")
    return draft


def normalize_drafts(drafts: list[SenseDraft]) -> list[SenseDraft]:
    """Flatten `drafts` in place to two levels, name each from its gloss if needed, and omit empty ones."""
    for parent in drafts:
        subtree = parent.list_subtree()
        for draft in subtree:
            draft.subsenses = []
            draft.examples = list(dict.fromkeys(filter(None, draft.examples)))
            if not draft.name:
                clause = re.split(r"[;:.](?:\s|$)", draft.gloss)[0]
                draft.name = shorten(clause, MAX_NAME_LENGTH, placeholder="…")
                draft.gloss = "" if draft.name == draft.gloss.rstrip(".") else draft.gloss
        parent.subsenses = [draft for draft in subtree[1:] if draft != SenseDraft()]
    return [draft for draft in drafts if draft != SenseDraft()]
