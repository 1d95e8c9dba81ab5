"""The JSON export: each word's uses, its article, and the action log from which it can be restored."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from sensift.dictionary.article import build_article
from sensift.dictionary.records import serialize_sense
from sensift.export.contents import ExportContents
from sensift.export.use_records import iter_use_records
from sensift.review.archive import ARCHIVE_FORMAT, serialize_review_log
from sensift.review.entry import Entry
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import summarise_superclusters

_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def write(contents: ExportContents, file: IO[bytes]) -> None:
    header = {"format": ARCHIVE_FORMAT, "producer": contents.producer, "corpus": contents.corpus.name}
    for chunk in _iter_object_chunks(
        header, "words", (_iter_word_chunks(entry, word) for entry, word in contents)
    ):
        file.write(chunk.encode())
    file.write(b"\n")


def _iter_word_chunks(entry: Entry, word: WordAnalysis | None) -> Iterator[str]:
    fields = {
        "headword": entry.headword,
        "language": entry.name.language,
        "signature": word and word.signature,
        "status": entry.status,
        "senses": [serialize_sense(sense) for sense in entry.senses],
        "superclusters": [
            group.to_record() | {"heading": str(group.heading)}
            for group in (summarise_superclusters(word) if word else ())
        ],
        "entry": build_article(entry, word, max_flagged=0).to_record(),
        "work": serialize_review_log(entry),
    }
    return _iter_object_chunks(
        fields, "uses", ([_encode_json(use.record)] for use in iter_use_records(entry, word))
    )


def _iter_object_chunks(
    fields: dict[str, Any], list_name: str, items: Iterable[Iterable[str]]
) -> Iterator[str]:
    """Stream a JSON object of `fields`, followed by the array `list_name` of the already encoded `items`."""
    yield (
        "{\n"
        + "".join(f'"{name}": {_encode_json(value)},\n' for name, value in fields.items())
        + f'"{list_name}": ['
    )
    for index, item in enumerate(items):
        yield ",\n" if index else "\n"
        yield from item
    yield "\n]}"
