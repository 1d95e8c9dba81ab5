"""Lexical samples: reading the uses in a table or in Senseval-2 XML, and writing Senseval keys."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sensift.contexts.passages import LexicalSampleUse
from sensift.formats.input_file import InputFile
from sensift.formats.named_columns import read_rows_with_unique_ids


def read_uses(path: Path) -> list[LexicalSampleUse]:
    """Read the uses from a table with the columns of `LexicalSampleUse`, or from Senseval-2 XML."""
    file = InputFile(Path(path), str(path))
    if file.head_markup:
        # Imported lazily: tables do not need the XML parser.
        from sensift.formats.readers.senseval import read_lexical_sample

        return [
            LexicalSampleUse(
                id=instance.id,
                lemma=instance.lemma,
                left=instance.left,
                target=instance.target,
                right=instance.right,
            )
            for instance in read_lexical_sample(file)
        ]
    rows = read_rows_with_unique_ids(file, LexicalSampleUse._fields, ("id", "lemma", "target"))
    return [LexicalSampleUse(*map(row.__getitem__, LexicalSampleUse._fields)) for row in rows]


def format_senseval_key(uses: Sequence[LexicalSampleUse], clusters: Iterable[int]) -> Iterator[str]:
    """Yield `lexelt instance answer` lines for the Senseval scorers. Spaces in a field become `_`."""
    for use, cluster in zip(uses, clusters, strict=True):
        lemma, name = ("_".join(field.split()) for field in (use.lemma, use.id))
        yield f"{lemma} {name} {lemma}.C{cluster}"
