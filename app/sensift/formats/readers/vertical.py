"""Sketch Engine and CWB verticals: one token per line in tab-separated columns, with structure tags."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import chain

from sensift.corpus.languages import find_language, parse_filename_language
from sensift.corpus.row_metadata import merge_origins
from sensift.corpus.rows import AnnotatedToken, Origin, ParallelRow, TaggedText
from sensift.formats.input_file import TEXT_LABEL, InputFile
from sensift.formats.pretokenised import (
    NO_SPACE_MARKER,
    add_spacing,
    join_pieces,
    make_annotated_token,
    memoize_unary,
)

NAME = "Vertical"
TAG_PATTERN = re.compile(r"<(/?)([A-Za-z_?!][\w.:-]*)( [^\t\n]*?|/?)>[ \t]*$", re.MULTILINE)
NO_SPACE_TAG = "<g/>"  # so frequent that it is read like a token
STRUCTURE_PATTERN = re.compile(rf"\n(?!{NO_SPACE_TAG}\n){TAG_PATTERN.pattern}", re.MULTILINE)
ATTRIBUTE_PATTERN = re.compile(r"""(\w+)=(?:"([^"]*)"|'([^']*)')""")
ENTITY_PATTERN = re.compile(r"&(amp|lt|gt|quot|apos|#\d+);")
LEMPOS_PATTERN = re.compile("^(.+)-([a-z])$")  # Sketch Engine's lemma with a part of speech: `pay-v`
DOCUMENT_TAGS = {"doc", "text"}
PARAGRAPH_TAGS = {"p", "head", "u", "sp"}
# The alignment units of a parallel corpus. Each holds any number of sentences.
ALIGNMENT_UNIT_TAGS = ("align", "seg")

TokenLine = tuple[AnnotatedToken | None, str]  # a line's token, if any, and its text with spacing


def recognises(file: InputFile) -> bool:
    starts_with_tag = any(TAG_PATTERN.match(line) for line in file.head_lines[:5])
    return file.suffix in (".vert", ".vrt") or (
        starts_with_tag
        and file.matches_majority_of_lines(r"^[^\s<]+(\t|$)|^<")
        and any(re.match("[^<]", line) for line in file.head_lines)
        and any(re.match(r"</?(s|p|doc|text)\b", line) for line in file.head_lines)
    )  # fmt: skip


def read(file: InputFile) -> Iterator[ParallelRow]:
    head_tokens = [line.split("\t") for line in file.head_lines if not TAG_PATTERN.match(line)]
    lemma_column, tag_column = _get_registry_columns(file) or _infer_columns(head_tokens)
    has_lempos = _is_lempos_column(head_tokens, lemma_column)
    structures = {match[2].lower() for line in file.head_lines if (match := TAG_PATTERN.match(line))}
    row_tag = next((name for name in (*ALIGNMENT_UNIT_TAGS, "s") if name in structures), None)
    registry_language = parse_filename_language(file.name) is None and find_language(
        file.registry.get("language", [""])[0]
    )

    @memoize_unary
    def parse_token_line(line: str) -> TokenLine:
        if line == NO_SPACE_TAG:
            return None, NO_SPACE_MARKER
        cells = [*ENTITY_PATTERN.sub(lambda entity: unescape(entity[0]), line).split("\t"), ""]
        lemma, tag = (cells[min(column, len(cells) - 1)] for column in (lemma_column, tag_column))
        if has_lempos and (lempos := LEMPOS_PATTERN.fullmatch(lemma)):
            lemma = lempos[1]
            tag = tag or lempos[2]
        word = make_annotated_token(cells[0], lemma, tag)
        if not word.form:
            return None, ""
        return word, f"{word.form} " if "g" in structures else add_spacing(word.form)

    def flush_row() -> ParallelRow:
        words, pieces = zip(*tokens or [parse_token_line("")], strict=True)
        tokens.clear()
        return ParallelRow(
            {registry_language or TEXT_LABEL: TaggedText(join_pieces(pieces), list(filter(None, words)))},
            origin,
        )

    tokens: list[TokenLine] = []
    document = Origin()
    origin = document
    for lines, closing_slash, name, attribute_text in _iter_token_runs(file):
        if row_tag:
            tokens += map(parse_token_line, lines)
        else:  # without sentence tags, a capital after a full stop begins the next one
            for line in filter(str.strip, lines):
                if (
                    line[0].isupper()
                    and tokens
                    and (previous_word := tokens[-1][0])
                    and previous_word.form in ".!?"
                ):
                    yield flush_row()
                tokens.append(parse_token_line(line))
        if name == "g":
            tokens.append(parse_token_line(NO_SPACE_TAG))
        elif (
            name == row_tag
            or name in DOCUMENT_TAGS
            or (row_tag not in ALIGNMENT_UNIT_TAGS and name in PARAGRAPH_TAGS)
        ):
            if any(word for word, _ in tokens) or (
                name == row_tag and (closing_slash or attribute_text.endswith("/"))
            ):
                yield flush_row()
            if closing_slash and name not in DOCUMENT_TAGS:
                continue
            attributes = {
                key.lower(): unescape(double or single)
                for key, double, single in ATTRIBUTE_PATTERN.findall(attribute_text)
            }
            if name in DOCUMENT_TAGS:
                document = _make_origin(
                    attributes, _get_first_value(attributes, "title", "id", "file", "filename", "url")
                )
                origin = document
            else:
                enclosing_origin = Origin("", *origin[1:]) if name == row_tag else document
                origin = (
                    merge_origins(_make_origin(attributes, "", attributes.get("id", "")), enclosing_origin)
                    if attributes
                    else enclosing_origin
                )


def _iter_token_runs(file: InputFile) -> Iterator[tuple[list[str], str, str, str]]:
    """Yield each run of token lines, with the closing slash, name and attribute text of the next tag."""
    for block in chain(file.iter_blocks(), ["</doc>"]):
        parts = iter([*STRUCTURE_PATTERN.split(f"\n{block}"), "", "", ""])
        for tokens, closing_slash, name, attribute_text in zip(parts, parts, parts, parts, strict=True):
            yield tokens.split("\n")[1:], closing_slash, name.lower(), attribute_text


def _get_first_value(attributes: dict[str, str], *keys: str) -> str:
    return next((attributes[key] for key in keys if attributes.get(key)), "")


def _make_origin(attributes: dict[str, str], document: str, reference: str = "") -> Origin:
    return Origin(
        reference,
        document,
        _get_first_value(attributes, "date", "year"),
        _get_first_value(attributes, "speaker", "who", "author"),
    )


def _get_registry_columns(file: InputFile) -> tuple[int, int] | None:
    """Return the lemma and tag column indices from the registry, or None if it names no lemma."""
    names = file.registry.get("attribute", [])
    lemma, tag = (
        next((names.index(name) for name in candidates if name in names), -1)
        for candidates in (["lemma", "lempos"], ["upos", "tag", "pos"])
    )
    return (lemma, tag) if lemma > 0 else None


def _is_lempos_column(tokens: list[list[str]], column: int) -> bool:
    cells = [token[column] for token in tokens if 0 < column < len(token) and token[0].isalpha()]
    return 2 * sum(bool(LEMPOS_PATTERN.fullmatch(cell)) for cell in cells) > len(cells)


def _infer_columns(tokens: list[list[str]]) -> tuple[int, int]:
    """Infer the lemma and tag column indices (-1 if absent). Sketch Engine and CWB order them differently."""
    lemma_candidates = {}
    tag_candidates = []
    for column in range(1, min(map(len, tokens), default=0)):
        cells = [(token[0].lower(), token[column]) for token in tokens if token[0].isalpha()]
        share = sum(LEMPOS_PATTERN.sub(r"\1", cell).lower()[:2] == form[:2] for form, cell in cells) / max(
            len(cells), 1
        )
        # False for a column that is only a lower-case copy of the form.
        differs_from_form = any(cell.lower() != form for form, cell in cells)
        if share > 0.5:
            lemma_candidates[column] = differs_from_form, not _is_lempos_column(tokens, column)
        elif all(re.fullmatch(r"[^\s\"]{1,30}", cell) for _, cell in cells) and any(
            cell.lower() != cell for _, cell in cells
        ):
            tag_candidates.append(column)
    return max(lemma_candidates, key=lemma_candidates.__getitem__, default=-1), next(iter(tag_candidates), -1)
