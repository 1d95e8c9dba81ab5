"""Running a spaCy pipeline on Sensift's own tokens."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from sensift.corpus.grammar.relations import ParsedRow, get_tree_converter
from sensift.corpus.languages import get_base_language
from sensift.corpus.model import NO_HEAD, Side
from sensift.corpus.spelling import strip_compound_marks
from sensift.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language

UNUSED_COMPONENTS = ("ner", "senter")
BATCH_TOKENS = 6000  # the mean size of spaCy's batches, which determines its memory use
APOSTROPHE_TABLE = str.maketrans("’ʼ", "''")


class TokenRow(NamedTuple):
    words: list[str]  # empty for the later words of a contraction, which the pipeline does not receive
    spaces: list[bool]  # whether a space follows each word


class StringColumn(NamedTuple):
    """Token t has the value `names[codes[t]]`."""

    names: list[str]
    codes: np.ndarray

    @classmethod
    def from_strings(cls, strings: Iterator[str]) -> Self:
        names = {"": 0}
        codes = np.array([names.setdefault(string, len(names)) for string in strings], np.int32)
        return cls(list(names), codes)

    @classmethod
    def concatenate(cls, columns: Sequence[StringColumn]) -> Self:
        merged = cls.from_strings(chain.from_iterable(column.names for column in columns))
        mappings = np.split(merged.codes, np.cumsum([len(column.names) for column in columns])[:-1])
        codes = [mapping[column.codes] for mapping, column in zip(mappings, columns, strict=True)]
        return cls(merged.names, np.concatenate(codes))


class Parse(NamedTuple):
    """A pipeline's output for consecutive rows, with one item per token."""

    lemmas: StringColumn
    tags: StringColumn
    relations: StringColumn
    heads: np.ndarray  # int16 token positions within the row, or `NO_HEAD`

    @classmethod
    def concatenate(cls, parts: Sequence[Parse]) -> Self:
        return cls(
            lemmas=StringColumn.concatenate([part.lemmas for part in parts]),
            tags=StringColumn.concatenate([part.tags for part in parts]),
            relations=StringColumn.concatenate([part.relations for part in parts]),
            heads=np.concatenate([part.heads for part in parts]),
        )

    def to_values(self) -> dict[str, Any]:
        """Serialize for the result cache."""
        return {
            "lemma_names": self.lemmas.names,
            "lemmas": self.lemmas.codes,
            "tag_names": self.tags.names,
            "tags": self.tags.codes,
            "relation_names": self.relations.names,
            "relations": self.relations.codes,
            "heads": self.heads,
        }

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        return cls(
            lemmas=StringColumn(values["lemma_names"], values["lemmas"]),
            tags=StringColumn(values["tag_names"], values["tags"]),
            relations=StringColumn(values["relation_names"], values["relations"]),
            heads=values["heads"],
        )


def list_token_rows(side: Side) -> list[TokenRow]:
    """Return the input of `parse_rows` for each row of `side`, which must have its texts."""
    vocabulary = side.vocabulary
    is_english = get_base_language(side.language) == "en"
    words = {}
    for word_type in np.unique(side.tokens.values).tolist():
        form = vocabulary.forms[word_type]
        # Only the English pipelines were trained on split contractions.
        is_split = is_english and form.lower() in ("", "cannot")
        lemma = vocabulary.lemmas[vocabulary.lemma_of[word_type]]
        words[word_type] = lemma if is_split else form.translate(APOSTROPHE_TABLE)
    rows = []
    for row, text in enumerate(side.texts):
        spaces = [text[end : end + 1].isspace() for _, end in side.get_token_spans(row)]
        rows.append(TokenRow([words[word_type] for word_type in side.tokens[row].tolist()], spaces))
    return rows


@lru_cache(maxsize=1)
def load_pipeline(directory: str) -> Language:
    """Load the pipeline in `directory`, without its tokenizer."""
    import spacy  # the optional `grammar` extra

    try:
        return spacy.load(directory, exclude=[*UNUSED_COMPONENTS, "tokenizer"])
    except Exception as error:  # a pipeline's components raise errors of any type
        raise InputError(f"spaCy cannot load the model in {directory}: {error}") from error


def parse_rows(directory: str, rows: Sequence[TokenRow]) -> Parse:
    """Tag and parse `rows` with the pipeline in `directory`. The relations are Universal Dependencies."""
    from spacy.tokens import Doc

    pipeline = load_pipeline(directory)
    convert_tree = get_tree_converter(pipeline.pipe_labels.get("parser", ()))
    positions_by_row = [[position for position, word in enumerate(row.words) if word] for row in rows]
    inputs = (
        Doc(
            pipeline.vocab,
            words=[row.words[position] for position in positions],
            spaces=[row.spaces[position] for position in positions],
        )
        for row, positions in zip(rows, positions_by_row, strict=True)
    )
    batch_size = 1 + BATCH_TOKENS * len(rows) // max(sum(map(len, positions_by_row)), 1)
    parsed_rows = []
    for document, row in zip(pipeline.pipe(inputs, batch_size=batch_size), rows, strict=True):
        parsed = ParsedRow(
            lemmas=[strip_compound_marks(token.lemma_, token.text) for token in document],
            tags=[token.pos_.replace("SPACE", "X") for token in document],
            treebank_tags=[token.tag_ for token in document],
            heads=[NO_HEAD if token.head.i == token.i else token.head.i for token in document],
            relations=[token.dep_.lower() for token in document],
        )
        if convert_tree:
            convert_tree(parsed)
        _insert_contracted_words(parsed, row.words)
        parsed_rows.append(parsed)
    return Parse(
        lemmas=StringColumn.from_strings(lemma for row in parsed_rows for lemma in row.lemmas),
        tags=StringColumn.from_strings(tag for row in parsed_rows for tag in row.tags),
        relations=StringColumn.from_strings(relation for row in parsed_rows for relation in row.relations),
        heads=np.array([head for row in parsed_rows for head in row.heads], np.int16),
    )


def _insert_contracted_words(row: ParsedRow, words: list[str]) -> None:
    """Add a token to `row` for each empty item of `words`: an article, or else a pronoun."""
    if all(words):
        return
    positions = [position for position, word in enumerate(words) if word]
    row.heads = [NO_HEAD if head == NO_HEAD else positions[head] for head in row.heads]
    for position, word in enumerate(words):
        if word:
            continue
        if not position:  # a pre-tokenised file may start a row with an empty form
            tag, head, relation = "X", NO_HEAD, ""
        elif row.relations[position - 1] in ("case", "det", "mark"):
            tag, head, relation = "DET", row.heads[position - 1], "det"
        else:
            tag = "DET" if row.tags[position - 1] in ("ADP", "DET") else "PRON"
            head, relation = (position - 1, "dep") if row.relations[position - 1] else (NO_HEAD, "")
        row.lemmas.insert(position, "")
        row.tags.insert(position, tag)
        row.heads.insert(position, head)
        row.relations.insert(position, relation)
