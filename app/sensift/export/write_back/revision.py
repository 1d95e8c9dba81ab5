"""The revised dictionary: the attached file, with the differences between each entry and its source."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.dictionary.article import ArticleSense, Example, Quote, build_article
from sensift.dictionary.attachment import open_attached_document
from sensift.dictionary.languages import detect_text_language
from sensift.dictionary.model import (
    SOURCE_KEY_PREFIX,
    SourceDictionary,
    SourceEntry,
    SourceSense,
    make_export_uuid,
)
from sensift.dictionary.readers.dictionary_file import DictionaryDocument
from sensift.dictionary.readers.drafts import build_sense_draft
from sensift.dictionary.readers.table_entries import TableEntryReader
from sensift.dictionary.source_senses import find_removed_sense_keys, link_senses
from sensift.export.contents import analyse_entry
from sensift.export.write_back.editor import DictionaryEditor, SourceText, TextField
from sensift.export.write_back.table_editor import EDITABLE_WORKBOOK_SUFFIXES, TableEditor
from sensift.export.write_back.xml_formats import (
    DmlexEditor,
    LexonomyEditor,
    LiftEditor,
    NvhEditor,
    TeiEditor,
)
from sensift.formats.input_file import InputFile
from sensift.review.entry import Entry, open_entries
from sensift.review.outline import Sense
from sensift.store.corpora import StoredCorpus
from sensift.words.options import Options


@dataclass(frozen=True)
class RevisedDictionary:
    file_name: str
    content: bytes
    changed_headwords: list[str]


def build_revised_dictionary(
    corpus: StoredCorpus, progress: ProgressCallback = ignore_progress
) -> RevisedDictionary:
    """Return the attached file with the user's changes, or its exact bytes if there are none.

    A changed XLS or ODS file is converted to XLSX.
    """
    with open_attached_document(corpus) as (document, file):
        dictionary = document.dictionary
        editor = _create_editor(corpus, document, file)
        entries = [entry for entry in open_entries(corpus) if entry.name.language == dictionary.language]
        changed_headwords = []
        for index, entry in enumerate(entries):
            progress("Exporting", index / len(entries))
            if _EntryWriter(entry, dictionary, editor).write_changes():
                changed_headwords.append(entry.headword)
        if not changed_headwords:
            return RevisedDictionary(dictionary.file_name, document.content, [])
        file_name = PurePosixPath(dictionary.file_name)
        if dictionary.format == "spreadsheet" and file.suffix not in EDITABLE_WORKBOOK_SUFFIXES:
            file_name = file_name.with_suffix(".xlsx")
        return RevisedDictionary(file_name.name, editor.serialize(), changed_headwords)


def _create_editor(corpus: StoredCorpus, document: DictionaryDocument, file: InputFile) -> DictionaryEditor:
    dictionary = document.dictionary
    reader = document.reader
    if isinstance(reader, TableEntryReader):
        return TableEditor(document, reader, file)
    match dictionary.format:
        case "tei":
            return TeiEditor(dictionary, reader)
        case "lift":
            languages = [*dictionary.target_tags, dictionary.language]
            return LiftEditor(dictionary, reader, partial(detect_text_language, corpus, languages))
        case "dmlex":
            return DmlexEditor(dictionary, reader)
        case "nvh":
            return NvhEditor(dictionary, reader, SourceText(document, file))
        case _:
            return LexonomyEditor(dictionary, reader)


def _read_initial_fields(entry: Entry) -> dict[str, dict[str, Any]]:
    """Return the fields that each sense was created with, by sense key."""
    initial_fields: dict[str, dict[str, Any]] = {}
    for action in entry.actions:
        created_keys = set()
        for change in action.changes:
            if change["field"] == "exists" and change["value"]:
                created_keys.add(change["sense"])
                initial_fields[change["sense"]] = {}
            elif change.get("sense") in created_keys:
                initial_fields[change["sense"]].setdefault(change["field"], change["value"])
    return initial_fields


class _EntryWriter:
    """A three-way merge: only what the user changed since adopting a sense overrides the file."""

    def __init__(self, entry: Entry, dictionary: SourceDictionary, editor: DictionaryEditor) -> None:
        self.entry = entry
        self.dictionary = dictionary
        self.editor = editor
        self.links = link_senses(entry, dictionary)
        self.initial_fields = _read_initial_fields(entry)
        self.source_entries = list(dictionary.find_entries(entry.headword))
        self.owners = {key: dictionary.entry_by_sense_key[source.key] for key, source in self.links.items()}
        self.changed_entries: set[SourceEntry] = set()

    def write_changes(self) -> bool:
        """Edit the file, and return whether anything changed."""
        # An adopted sense without a link was deleted from the file before it was attached again.
        senses = [
            sense
            for sense in self.entry.senses
            if sense.key in self.links or not sense.key.startswith(SOURCE_KEY_PREFIX)
        ]
        has_additions = len(senses) > len(self.links)
        needs_examples = senses and (has_additions or "example" in self.entry.flags)
        word = analyse_entry(self.entry, Options()) if needs_examples else None
        article = build_article(self.entry, word)
        evidence = {article_sense.sense.key: article_sense for article_sense in article.list_all_senses()}
        for sense in senses:
            is_new = sense.key not in self.links
            if is_new:
                self._add_sense(sense, evidence[sense.key].part_of_speech)
            else:
                self._write_texts(sense)
            self._write_equivalents(sense)
            self._write_examples(sense, evidence[sense.key], is_new)
        source_keys = [self.links[sense.key].key for sense in senses]
        if "order" in self.entry.fields and self.editor.order_senses(source_keys):
            self.changed_entries.update(self.source_entries)
        for key in sorted(find_removed_sense_keys(self.entry)):
            owner = self.dictionary.entry_by_sense_key.get(key)
            # A phrase with its own entry is only listed under this headword, so it stays in the file.
            if owner in self.source_entries and key not in source_keys:
                self.editor.remove_sense(key)
                self.changed_entries.add(owner)
        for source_entry in self.changed_entries:
            self.editor.mark_modified(source_entry, self.entry.actions[-1].time)
        return bool(self.changed_entries)

    def _select_source_entry(self, part_of_speech: str) -> SourceEntry:
        """Return the homograph with `part_of_speech`, or else the first, or else a new entry."""
        if not self.source_entries:
            self.source_entries.append(SourceEntry(self.entry.headword))
            uuid = make_export_uuid(self.entry.name.language, self.entry.headword)
            self.editor.add_entry(self.source_entries[0], uuid)
        matches = (
            source_entry
            for source_entry in self.source_entries
            if (prefix := source_entry.part_of_speech.lower()[:3].rstrip("."))
            and part_of_speech.lower().startswith(prefix)
        )
        return next(matches, self.source_entries[0])

    def _add_sense(self, sense: Sense, part_of_speech: str) -> None:
        is_expression = sense.kind != "sense" and bool(sense.name)
        source = SourceSense(
            key=f"{self.entry.headword}\n{sense.key}",
            kind="construction" if sense.kind == "construction" else "idiom" if is_expression else "sense",
            citation_form=sense.name if is_expression else "",
            indicator="" if is_expression or self._repeats_equivalents(sense, sense.name) else sense.name,
            definition="" if self._repeats_equivalents(sense, sense.gloss) else sense.gloss,
            label=sense.label,
        )
        parent = self.links.get(sense.parent)
        owner = self.owners.get(sense.parent) or self._select_source_entry(part_of_speech)
        uuid = make_export_uuid(self.entry.name.language, self.entry.headword, sense.key)
        self.editor.add_sense(owner, source, parent.key if parent else "", uuid)
        self.links[sense.key] = source
        self.owners[sense.key] = owner
        self.changed_entries.add(owner)

    def _repeats_equivalents(self, sense: Sense, text: str) -> bool:
        """Return whether `text` only lists equivalents that the file will have for `sense`."""
        chosen = self.entry.get_chosen_equivalents(sense.key)
        equivalents = [each for language in self.dictionary.target_tags for each in chosen.get(language, ())]
        equivalents += self.links[sense.key].list_equivalents() if sense.key in self.links else []
        items = {item.strip() for item in re.split("[,;]", ",".join(equivalents))}
        return bool(text) and all(item.strip() in items for item in re.split("[,;]", text))

    def _write_texts(self, sense: Sense) -> None:
        owner = self.owners[sense.key]
        source = self.links[sense.key]
        if sense.kind != "sense" and not source.citation_form and owner not in self.source_entries:
            source = replace(source, citation_form=owner.headword)
        initial = self.initial_fields.get(sense.key, {})
        draft = build_sense_draft(source)
        fields: list[tuple[TextField, str, str, str, str]] = [
            ("indicator", sense.name, initial.get("name", ""), draft.name, source.indicator),
            ("definition", sense.gloss, initial.get("gloss", ""), draft.gloss, source.definition),
            ("label", sense.label, initial.get("label", ""), draft.label, source.label),
        ]
        for field, text, initial_text, draft_text, source_text in fields:
            is_edited = text != initial_text or not (source_text or sense.key.startswith(SOURCE_KEY_PREFIX))
            if not is_edited or text in (draft_text, source_text):
                continue
            if field == "indicator" and source.citation_form:
                if not text:
                    continue
                self.editor.replace_citation_form(source.key, source.citation_form, text)
            elif field != "label" and self._repeats_equivalents(sense, text):
                continue
            else:
                self.editor.set_text(source.key, field, text)
            self.changed_entries.add(owner)

    def _get_adopted_values(self, sense: Sense, field: str) -> list[str]:
        """Return the value of the list `field` when `sense` was adopted, or [] if the user created it."""
        is_adopted = sense.key.startswith(SOURCE_KEY_PREFIX)
        return list(self.initial_fields[sense.key].get(field, ())) if is_adopted else []

    def _write_equivalents(self, sense: Sense) -> None:
        source = self.links[sense.key]
        for language, chosen in self.entry.get_chosen_equivalents(sense.key).items():
            adopted = self._get_adopted_values(sense, f"equivalents:{language}")
            if language not in self.dictionary.target_tags or chosen == adopted:
                continue
            current = source.equivalents.get(language, [])
            texts = [text for text in chosen if text in current or text not in adopted]
            texts += [text for text in current if text not in chosen and text not in adopted]
            if texts != current:
                self.editor.set_equivalents(source.key, language, texts)
                self.changed_entries.add(self.owners[sense.key])

    def _write_examples(self, sense: Sense, evidence: ArticleSense, is_new: bool) -> None:
        """Add the picked examples. A new sense without any gets the best suggested one."""
        source = self.links[sense.key]
        known_texts = {" ".join(text.split()) for text in source.examples}
        known_texts.update(" ".join(text.split()) for text in self._get_adopted_values(sense, "examples"))
        examples = [Example(Quote(text, []), "") for text in sense.examples]
        examples += evidence.examples or evidence.suggestions[:is_new]
        for example in examples:
            if (text := " ".join(example.quote.text.split())) not in known_texts:
                known_texts.add(text)
                self.editor.add_example(source.key, example)
                self.changed_entries.add(self.owners[sense.key])
