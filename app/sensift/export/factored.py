"""A language pair as a Moses factored corpus: `word|lemma|class` on both sides, and the word links."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from sensift.core.atomic_files import write_atomically
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.corpus.languages import resolve_language
from sensift.corpus.model import Side
from sensift.errors import InputError
from sensift.search.query import resolve_source_language
from sensift.store.corpora import StoredCorpus
from sensift.word_classes.induction import WordClasses
from sensift.words.word_classes import get_or_compute_classes, make_class_request

# The escapes of Moses's escape-special-chars.perl.
ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "|": "&#124;",
        "<": "&lt;",
        ">": "&gt;",
        "'": "&apos;",
        '"': "&quot;",
        "[": "&#91;",
        "]": "&#93;",
    }
)


def escape_factor(factor: str) -> str:
    return re.sub(r"[\s\x00-\x1f]", "_", factor).translate(ESCAPES) or "_"


def write_factored_corpus(
    corpus: StoredCorpus,
    output: Path,
    *,
    source: str | None = None,
    target: str | None = None,
    method: str = "brown",
    size: int | None = None,
    progress: ProgressCallback = ignore_progress,
) -> list[Path]:
    """Write OUTPUT.SOURCE, OUTPUT.TARGET and OUTPUT.align, or one archive of them if OUTPUT ends in .zip.

    `target` defaults to English, or else to the first target language. Return the paths written.
    """
    source = resolve_source_language(corpus, source)
    targets = [tag for tag in corpus.get_target_languages(source) if corpus.languages[tag]]
    if not targets:
        raise InputError(f"A factored corpus needs a translation, and {corpus.name} has none.")
    target = resolve_language(target, targets) if target else min(targets, key=lambda tag: tag != "en")
    is_archive = output.suffix.lower() == ".zip"
    names = [f"{output.stem if is_archive else output.name}.{end}" for end in (source, target, "align")]
    outputs = [output] if is_archive else [output.parent / name for name in names]
    try:
        # No existing file is replaced until all the files are written.
        with ExitStack() as staging:
            paths = [staging.enter_context(write_atomically(path)) for path in outputs]
            if is_archive:
                archive_path = paths[0]
                paths = [archive_path.with_name(name) for name in names]
            formatters = [
                _FactorFormatter(
                    get_or_compute_classes(make_class_request(corpus, tag, method, size), progress)
                )
                for tag in (source, target)
            ]
            with ExitStack() as stack:
                files = [
                    stack.enter_context(path.open("w", encoding="utf-8", newline="\n")) for path in paths
                ]
                for lines in _iter_row_lines(corpus, (source, target), formatters, progress):
                    for file, line in zip(files, lines, strict=True):
                        file.write(line + "\n")
            if is_archive:
                with ZipFile(archive_path, "w", ZIP_DEFLATED) as archive:
                    for path in paths:
                        archive.write(path, path.name)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error
    return outputs


class _FactorFormatter:
    """Formats one language. Batches must come in corpus order, since `classes.tags` is read sequentially."""

    def __init__(self, classes: WordClasses) -> None:
        self.classes = classes
        self.tags_consumed = 0
        self.forms: list[str] = []
        self.lemmas: list[str] = []

    def format_rows(self, side: Side) -> Iterator[tuple[str, list[int]]]:
        """Yield each row's line, and each token's word index. A contraction is one word: au|à+le|0110."""
        vocabulary = side.vocabulary
        classes = self.classes
        tokens = side.tokens
        if not self.forms:
            lemmas = list(map(escape_factor, vocabulary.lemmas))
            self.forms = [form and escape_factor(form) for form in vocabulary.forms]
            self.lemmas = [lemmas[lemma] for lemma in vocabulary.lemma_of.tolist()]
        tags = classes.class_by_type[tokens.values]
        if len(classes.tags):
            tagged_tokens = np.flatnonzero(tags >= 0)
            tags[tagged_tokens] = classes.tags[self.tags_consumed : self.tags_consumed + len(tagged_tokens)]
            self.tags_consumed = self.tags_consumed + len(tagged_tokens)
        for start, end in zip(tokens.offsets[:-1].tolist(), tokens.offsets[1:].tolist(), strict=True):
            line: list[str] = []
            word_indices = []
            for word_type, tag in zip(
                tokens.values[start:end].tolist(), tags[start:end].tolist(), strict=True
            ):
                if tag >= 0:
                    line.append(f"{self.forms[word_type]}|{self.lemmas[word_type]}|{classes.paths[tag]}")
                elif line:
                    line[-1] = f"+{self.lemmas[word_type]}|".join(line[-1].rsplit("|", 1))
                word_indices.append(max(len(line) - 1, 0))
            yield " ".join(line), word_indices


def _iter_row_lines(
    corpus: StoredCorpus,
    pair: tuple[str, str],
    formatters: list[_FactorFormatter],
    progress: ProgressCallback,
) -> Iterator[tuple[str, str, str]]:
    """Yield the three lines of each row that has both languages: Moses rejects empty lines."""
    for excerpt in corpus.iter_batches(languages=pair, include_texts=False):
        progress("Writing the factored corpus", excerpt.row_indices[0] / corpus.row_count)
        links = excerpt.alignments[pair].links
        formatted_rows = (
            formatter.format_rows(excerpt.sides[tag]) for formatter, tag in zip(formatters, pair, strict=True)
        )
        for row, ((source, source_indices), (target, target_indices)) in enumerate(
            zip(*formatted_rows, strict=True)
        ):
            if source and target:
                word_links = sorted(
                    {
                        (source_indices[source_index], target_indices[target_index])
                        for source_index, target_index, _ in links[row].tolist()
                    }
                )
                yield (
                    source,
                    target,
                    " ".join(f"{source_index}-{target_index}" for source_index, target_index in word_links),
                )
