"""Importing the senses of an existing entry, and checking them against the corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sensift.corpus.lemmas import lemmas_of
from sensift.corpus.tokens import split_words
from sensift.dictionary.model import SourceDictionary
from sensift.dictionary.readers.dictionary_file import is_dictionary_file, read_dictionary
from sensift.dictionary.readers.drafts import ParsedEntry, SenseDraft, build_sense_draft, normalize_drafts
from sensift.dictionary.readers.text_entry import parse_text_entry
from sensift.dictionary.records import serialize_sense
from sensift.errors import ConflictError, InputError
from sensift.formats.input_file import InputFile
from sensift.formats.text_files import open_bytes
from sensift.review.entry import Entry
from sensift.review.outline import MAX_SENSES, Sense
from sensift.review.senses import add_senses
from sensift.search.vocabulary_index import fold_case_and_accents, get_vocabulary_index
from sensift.words.analysis import WordAnalysis
from sensift.words.review_state import get_review_state

MAX_ENTRY_CHARACTERS = 200_000
MAX_FILE_BYTES = 100 * 10**6


@dataclass(frozen=True)
class Attestation:
    """The corpus evidence for one sense."""

    sense: Sense
    given: int  # the number of uses that the user assigned to it
    suggested: int
    closest: list[int]  # up to three of those uses, the most confident first
    attested: bool  # whether it or a subsense has any use

    def to_record(self) -> dict[str, Any]:
        return {
            "sense": serialize_sense(self.sense),
            "given": self.given,
            "suggested": self.suggested,
            "closest": self.closest,
            "attested": self.attested,
        }


def parse_entry_text(word: WordAnalysis, text: str) -> ParsedEntry:
    if len(text) > MAX_ENTRY_CHARACTERS:
        raise InputError(
            f"An entry has at most {MAX_ENTRY_CHARACTERS:,} characters. Paste one word’s entry at a time."
        )
    parsed = parse_text_entry(text, word.headword, _build_headword_detector(word))
    if len(parsed.senses) > MAX_SENSES:
        raise InputError(f"An entry has at most {MAX_SENSES} senses. Paste one word’s entry at a time.")
    if not parsed.senses:
        raise InputError("No sense was found. Paste an entry with its senses numbered, or one to a line.")
    return parsed


def parse_entry_file(word: WordAnalysis, file: InputFile) -> ParsedEntry:
    """Parse the entry for `word` from a dictionary file, or from a text file with one entry."""
    with open_bytes(file.path, file.name) as content:
        if len(content.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise InputError(f"{file.name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    if is_dictionary_file(file):
        return select_entry(read_dictionary(file), word.headword, _build_headword_detector(word))
    file.languages = [word.language]
    return parse_entry_text(word, "\n".join(file.iter_lines()))


def select_entry(
    dictionary: SourceDictionary, headword: str, mentions_headword: Callable[[str], bool]
) -> ParsedEntry:
    """Return the senses of the entries for `headword`. Entries for phrases with it become subentries."""
    entries = dictionary.find_entries(headword)
    senses = [sense for entry in entries for sense in entry.senses]
    for entry in dictionary.entries:
        if entry in entries:
            senses += entry.expressions
        else:
            phrases = entry.expressions + (entry.to_expressions() if " " in entry.headword else [])
            senses += [phrase for phrase in phrases if mentions_headword(phrase.citation_form)]
    if not senses:
        forms = ", ".join(list(dict.fromkeys(entry.headword for entry in dictionary.entries))[:5])
        raise InputError(
            f"{dictionary.file_name} has no senses of “{headword}”. It has entries such as {forms}."
        )
    return ParsedEntry([build_sense_draft(sense) for sense in senses])


def add_draft_senses(word: WordAnalysis, drafts: list[SenseDraft], author: str | None = None) -> Entry:
    """Add the senses that the entry does not have yet, as one action."""
    existing = {(sense.name, sense.gloss, sense.examples) for sense in word.entry.senses}
    new_drafts = [
        draft
        for draft in normalize_drafts(drafts)
        if (draft.name, draft.gloss, tuple(draft.examples)) not in existing
    ]
    if drafts and not new_drafts:
        raise ConflictError(f"{word.headword} has all these senses already.")

    return add_senses(word.entry, [draft.to_record() for draft in new_drafts], author)


def find_attestations(word: WordAnalysis) -> list[Attestation]:
    state = get_review_state(word)
    senses = word.entry.senses
    if not senses:
        return []
    labels = np.maximum(state.sense, state.suggested)
    attested_keys = {
        key
        for label in set(labels[labels >= 0].tolist())
        for key in (senses[label].key, senses[label].parent)
    }
    confidence = 2 * (state.sense >= 0) + (state.seed_labels >= 0) - word.analysis.rarity
    order = np.argsort(-confidence, kind="stable")
    return [
        Attestation(
            sense=sense,
            given=state.sense_counts[index],
            suggested=int(np.sum(state.suggested == index)),
            closest=order[labels[order] == index][:3].tolist(),
            attested=sense.key in attested_keys,
        )
        for index, sense in enumerate(senses)
    ]


def _build_headword_detector(word: WordAnalysis) -> Callable[[str], bool]:
    """Return a predicate for whether a text has the headword, even in a form that the corpus lacks."""
    index = get_vocabulary_index(word.corpus, word.language)
    vocabulary = index.vocabulary
    spellings_by_alternative = [
        [
            {
                index.make_key(spelling)
                for word_type in slot.types
                for spelling in (
                    vocabulary.forms[word_type],
                    vocabulary.lemmas[vocabulary.lemma_of[word_type]],
                )
                if spelling
            }
            for slot in slots
        ]
        for _, slots in word.plan.query.alternatives
    ]

    @cache
    def get_spellings(form: str) -> set[str]:
        # Lemmatiser lookups are slow. Irregular forms are frequent enough to be in the corpus already.
        shares_prefix = fold_case_and_accents(form)[:2] in fold_case_and_accents(word.headword)
        needs_lookup = shares_prefix and index.make_key(form) not in index.forms
        return set(map(index.make_key, [form, *(lemmas_of(form, word.language) if needs_lookup else ())]))

    def mentions_headword(text: str) -> bool:
        text_spellings = set().union(*map(get_spellings, split_words(text, word.language)))
        return any(
            all(spellings & text_spellings for spellings in slots) for slots in spellings_by_alternative
        )

    return mentions_headword
