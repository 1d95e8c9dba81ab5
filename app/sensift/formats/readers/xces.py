"""OPUS XML: a file of XCES links, and the documents whose sentences it pairs. A row for each link."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from operator import eq
from pathlib import PurePosixPath

from sensift.corpus.languages import find_language, parse_filename_language
from sensift.corpus.row_metadata import merge_origins
from sensift.corpus.rows import AnnotatedToken, Origin, ParallelRow, Segment
from sensift.errors import InputError
from sensift.formats.input_file import InputFile, strip_compression_suffix
from sensift.formats.pretokenised import (
    detokenise_words,
    get_form,
    join_segments,
    make_annotated_token,
    memoize_unary,
)
from sensift.formats.text_files import normalize_line
from sensift.formats.xml_stream import Element, extract_text, iter_elements

NAME = "XCES links"

XcesSentence = tuple[Segment, Origin]


class _Document:
    """Streams a document's sentences, buffering only those that were read but not yet linked."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.unread = iter_sentences(file)
        self.buffered: dict[str, XcesSentence] = {}

    def pop_sentence(self, target_id: str) -> XcesSentence:
        if target_id in self.buffered:
            return self.buffered.pop(target_id)
        for sentence_id, sentence in self.unread:
            if sentence_id == target_id:
                return sentence
            self.buffered[sentence_id] = sentence
        return self.all_sentences[target_id]  # linked twice, or missing (KeyError)

    @cached_property
    def all_sentences(self) -> dict[str, XcesSentence]:
        return dict(iter_sentences(self.file))


def recognises(file: InputFile) -> bool:
    return bool(re.search(r"<(cesAlign|linkGrp)\b", file.head_markup))


def find_linked_documents(file: InputFile) -> set[InputFile]:
    """Return the available documents that the links in `file` refer to."""
    names = {name for group in iter_elements(file, "linkGrp") for name in _get_document_names(group)}
    return {document for name in names if (document := _find_document(file, name))}


def read(file: InputFile) -> Iterator[ParallelRow]:
    names: list[str] = []
    sides: list[_Document] = []
    group = None
    for link in iter_elements(file, "link"):
        if link.getparent() is not group or link.get("fromDoc"):
            group = link.getparent()
            link_names = _get_document_names(link)
        if link_names != names:
            _record_unlinked_sentences(file, names, sides)
            names = link_names
            documents = [_find_document(file, name) for name in link_names]
            sides = [_Document(document) for document in documents if document] if all(documents) else []
            labels = [parse_filename_language(name) for name in names]
            keys = list(map(str, labels)) if all(labels) and labels[0] != labels[1] else ["source", "target"]
            title = strip_compression_suffix(names[0]).stem
        ids = [side.split() for side in link.get("xtargets", "").split(";")]
        if len(ids) != 2 or not all(names):
            raise InputError(
                f"{file.name}, line {link.sourceline}: a link needs two documents and two sides."
            )
        origin = Origin(f"{title}:{' '.join(ids[0])}", title)
        if not sides:
            # A Moses download has links without documents. They supply the references of its lines.
            if all(ids):
                yield ParallelRow({}, origin)
            continue
        try:
            sentences = [
                list(map(document.pop_sentence, side)) for document, side in zip(sides, ids, strict=True)
            ]
        except KeyError as missing:
            raise InputError(
                f"{file.name}, line {link.sourceline}: no sentence {missing} in {' or '.join(names)}."
            ) from None
        for side in filter(None, sentences):
            origin = merge_origins(origin, side[0][1])
        yield ParallelRow(
            {
                key: join_segments([segment for segment, _ in side])
                for key, side in zip(keys, sentences, strict=True)
            },
            origin,
        )
    _record_unlinked_sentences(file, names, sides)


def _record_unlinked_sentences(file: InputFile, names: list[str], sides: list[_Document]) -> None:
    for name, document in zip(names, sides, strict=False):
        for _ in chain(document.buffered, document.unread):
            file.record_skipped_row("a sentence that no link mentions", name)


def _get_document_names(element: Element) -> list[str]:
    ancestors = [element, *element.iterancestors()]
    return [
        next((ancestor.get(key) for ancestor in ancestors if ancestor.get(key)), "")
        for key in ("fromDoc", "toDoc")
    ]


def _find_document(file: InputFile, name: str) -> InputFile | None:
    """Resolve `fi/a.xml.gz` to an input file such as `Books/xml/fi/a.xml`, or to a path next to `file`."""
    relative_path = strip_compression_suffix(name)
    matches = [
        other
        for other in file.files_by_name.get(relative_path.name, [])
        if other is not file and f"/{strip_compression_suffix(other.name)}".endswith(f"/{relative_path}")
    ]
    if matches:
        return max(
            matches, key=lambda other: sum(map(eq, other.name.split("/"), file.name.split("/"), strict=False))
        )
    # The pattern excludes `..` and absolute paths, so the lookup stays under the directory of `file`.
    if file.is_discovered or not re.fullmatch(r"\w[\w .-]*(/\w[\w .-]*)*", str(relative_path)):
        return None
    for path in (file.path.parent / f"{relative_path}{suffix}" for suffix in ("", ".gz")):
        if path.is_file():
            return InputFile(path, str(PurePosixPath(file.name).parent / relative_path))
    return None


@memoize_unary
def _parse_token(parts: tuple[str, str, str]) -> AnnotatedToken:
    return make_annotated_token(*parts)


def iter_sentences(document: InputFile) -> Iterator[tuple[str, XcesSentence]]:
    """Yield the id, segment and origin of each sentence of an OPUS document."""
    # Detect the attribute names once. Trying every name on every word takes twice as long.
    lemma, tag = (
        next((name for name in names if re.search(rf"\s{name}\s*=", document.head_markup)), names[0]).encode()
        for names in (("lem", "lemma"), ("upos", "pos", "tree"))
    )
    parent = None
    origin = Origin()
    for sentence in iter_elements(document, "s"):
        if sentence.getparent() is not parent:
            parent = sentence.getparent()
            turn: Element = next(sentence.iterancestors("{*}SPEAKER"), {})
            origin = Origin("", "", "", turn.get("NAME", ""), find_language(turn.get("LANGUAGE", "")) or "")
        tokens = [
            _parse_token(
                (extract_text(word) if len(word) else word.text or "", word.get(lemma, ""), word.get(tag, ""))
            )
            for word in sentence.iter("{*}w")
        ]
        words = list(filter(get_form, tokens))
        yield (
            sentence.get("id", ""),
            (detokenise_words(words) if words else normalize_line(extract_text(sentence)), origin),
        )
