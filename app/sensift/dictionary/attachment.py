"""The dictionary attached to a corpus name: storing it, loading it, and matching its languages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sensift.core.cache import WeightedLRUCache
from sensift.dictionary.languages import count_known_texts, match_languages
from sensift.dictionary.model import DictionaryFormat, SourceDictionary
from sensift.dictionary.readers.dictionary_file import DictionaryDocument, read_document
from sensift.errors import NotFoundError
from sensift.formats.input_file import InputFile
from sensift.store.corpora import StoredCorpus
from sensift.store.dictionaries import (
    DictionaryVersion,
    find_dictionary_version,
    read_dictionary_content,
    save_dictionary_file,
)

MAX_CACHED_DICTIONARIES = 4

_dictionary_cache = WeightedLRUCache(MAX_CACHED_DICTIONARIES)


@dataclass(frozen=True)
class DictionarySummary:
    file_name: str
    format: DictionaryFormat
    language: str
    target_languages: list[str]  # those of the corpus in which the dictionary has equivalents
    entry_count: int
    sense_count: int  # including subsenses and expressions
    attested_entry_count: int  # the entries whose headword or variant is a word of the corpus


def attach_dictionary(corpus: StoredCorpus, file: InputFile) -> SourceDictionary:
    """Validate and store `file`. It replaces an earlier dictionary; entries and decisions are kept."""
    document = read_document(file)
    dictionary = document.dictionary
    match_languages(corpus, dictionary)
    version = save_dictionary_file(corpus.store, corpus.name, dictionary.file_name, document.content)
    dictionary.digest = version.digest
    return _dictionary_cache.get_or_compute((corpus.cache_key, version), lambda: dictionary)


def load_dictionary(corpus: StoredCorpus) -> SourceDictionary:
    """Return the attached dictionary, or raise NotFoundError. It is cached, and must not be modified."""
    version = _get_version(corpus)

    def read_stored_dictionary() -> SourceDictionary:
        with _open_document(corpus, version) as (document, _):
            return document.dictionary

    return _dictionary_cache.get_or_compute((corpus.cache_key, version), read_stored_dictionary)


@contextmanager
def open_attached_document(corpus: StoredCorpus) -> Iterator[tuple[DictionaryDocument, InputFile]]:
    """Yield a newly parsed copy of the attached dictionary, which may be edited, and its temporary file."""
    with _open_document(corpus, _get_version(corpus)) as opened:
        yield opened


def summarise_dictionary(corpus: StoredCorpus, dictionary: SourceDictionary) -> DictionarySummary:
    return DictionarySummary(
        file_name=dictionary.file_name,
        format=dictionary.format,
        language=dictionary.language,
        target_languages=list(dictionary.target_tags),
        entry_count=len(dictionary.entries),
        sense_count=len(dictionary.entry_by_sense_key),
        attested_entry_count=sum(
            count_known_texts(corpus, dictionary.language, [entry.headword, *entry.variants]) > 0
            for entry in dictionary.entries
        ),
    )


def _get_version(corpus: StoredCorpus) -> DictionaryVersion:
    if version := find_dictionary_version(corpus.store, corpus.name):
        return version
    raise NotFoundError(f"{corpus.name} has no dictionary.", "Attach one with `sensift dictionary import`.")


@contextmanager
def _open_document(
    corpus: StoredCorpus, version: DictionaryVersion
) -> Iterator[tuple[DictionaryDocument, InputFile]]:
    with TemporaryDirectory() as directory:
        file = InputFile(Path(directory, "dictionary"), version.file_name)
        file.path.write_bytes(read_dictionary_content(corpus.store, corpus.name, version.digest))
        document = read_document(file)
        document.dictionary.digest = version.digest
        match_languages(corpus, document.dictionary)
        yield document, file
