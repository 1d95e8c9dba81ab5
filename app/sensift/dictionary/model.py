"""The entries of the user's own dictionary, independent of its file format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal
from uuid import UUID, uuid5

from sensift.corpus.spelling import make_search_key

DictionaryFormat = Literal["tei", "lift", "dmlex", "lexonomy", "nvh", "csv", "spreadsheet"]
SenseKind = Literal["sense", "construction", "idiom"]

SOURCE_KEY_PREFIX = "d"  # of `SourceSense.key`; the key of a sense that the user creates starts with "s"
UUID_NAMESPACE = UUID("5d0c7a0e-6f3b-4c52-9a51-0b7e3c1d8f24")
WORD_PATTERN = re.compile(r"[^\s'’]+")


@dataclass
class SourceSense:
    """A sense or an expression, as the dictionary file has it."""

    key: str = ""  # unique in the dictionary; a digest of the headword and of `identifier` or else the text
    identifier: str = ""  # the file's own id, if any
    kind: SenseKind = "sense"
    citation_form: str = ""  # of an expression
    indicator: str = ""
    definition: str = ""
    label: str = ""
    equivalents: dict[str, list[str]] = field(default_factory=dict)  # by language tag; "" if unknown
    examples: list[str] = field(default_factory=list)
    subsenses: list[SourceSense] = field(default_factory=list)  # they have no subsenses

    def list_equivalents(self) -> list[str]:
        """Return the distinct equivalents of all languages."""
        return list(dict.fromkeys(text for texts in self.equivalents.values() for text in texts))


@dataclass(eq=False)
class SourceEntry:
    """One entry of the file. Homographs are separate entries with the same headword."""

    headword: str
    variants: list[str] = field(default_factory=list)  # other spellings, writing systems and stems
    part_of_speech: str = ""  # in the file's own notation
    senses: list[SourceSense] = field(default_factory=list)
    expressions: list[SourceSense] = field(default_factory=list)
    kind: SenseKind = "idiom"  # as an expression of another word, if `headword` is a phrase

    def list_all_senses(self) -> list[SourceSense]:
        """Return the senses and expressions, each followed by its subsenses."""
        return list(iter_with_subsenses(self.senses + self.expressions))

    def to_expressions(self) -> list[SourceSense]:
        """Return the senses of this phrase entry as expressions, for the entry of one of its words."""
        return [replace(sense, kind=self.kind, citation_form=self.headword) for sense in self.senses]


@dataclass(eq=False)
class SourceDictionary:
    file_name: str  # without a compression suffix
    format: DictionaryFormat
    entries: list[SourceEntry]
    # These are set when the dictionary is matched to a corpus.
    digest: str = ""  # of the file, for cache keys
    language: str = ""  # the corpus's tag of the headword language
    target_tags: dict[str, str] = field(default_factory=dict)  # the file's language tag, by the corpus's

    def find_entries(self, headword: str) -> list[SourceEntry]:
        """Return the entries with `headword`, or else with that variant, or else with either's search key."""
        candidates = self._entries_by_form.get(make_search_key(headword, self.language), [])
        return (
            [entry for entry in candidates if entry.headword == headword]
            or [entry for entry in candidates if headword in entry.variants]
            or candidates
        )

    def find_phrase_entries(self, word: str) -> list[SourceEntry]:
        """Return the entries whose headword has several words, of which one is `word`."""
        return self._phrase_entries_by_word.get(make_search_key(word, self.language), [])

    def list_senses(self, headword: str) -> list[SourceSense]:
        """Return the senses of `headword`, then its expressions, including those with their own entry."""
        entries = self.find_entries(headword)
        phrases = [entry for entry in self.find_phrase_entries(headword) if entry not in entries]
        return [
            *(sense for entry in entries for sense in entry.senses),
            *(expression for entry in entries for expression in entry.expressions),
            *(expression for entry in phrases for expression in entry.to_expressions()),
        ]

    @cached_property
    def entry_by_sense_key(self) -> dict[str, SourceEntry]:
        return {sense.key: entry for entry in self.entries for sense in entry.list_all_senses()}

    @cached_property
    def _entries_by_form(self) -> dict[str, list[SourceEntry]]:
        index: dict[str, list[SourceEntry]] = {}
        for entry in self.entries:
            for form in {make_search_key(form, self.language) for form in (entry.headword, *entry.variants)}:
                index.setdefault(form, []).append(entry)
        return index

    @cached_property
    def _phrase_entries_by_word(self) -> dict[str, list[SourceEntry]]:
        index: dict[str, list[SourceEntry]] = {}
        for entry in self.entries:
            if " " in entry.headword:
                for word in set(WORD_PATTERN.findall(make_search_key(entry.headword, self.language))):
                    index.setdefault(word, []).append(entry)
        return index


def iter_with_subsenses(senses: Iterable[SourceSense]) -> Iterator[SourceSense]:
    for sense in senses:
        yield sense
        yield from sense.subsenses


def make_export_uuid(language: str, headword: str, sense_key: str = "") -> UUID:
    """Return the UUID of an entry or sense. It is the same in every export, so a re-import updates it."""
    return uuid5(UUID_NAMESPACE, f"{language}\n{headword}\n{sense_key}")


def make_sense_guid(uuid: UUID) -> UUID:
    """Return the LIFT id of the sense with the export UUID `uuid`, which a subentry has as its own GUID."""
    return uuid5(uuid, "sense")


def format_xml_id(uuid: UUID, *, is_sense: bool) -> str:
    return f"{'s' if is_sense else 'e'}{uuid.hex[:16]}"
