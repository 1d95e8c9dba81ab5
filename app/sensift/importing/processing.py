"""The tokenise and align stages of `build.build_corpus`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sensift import config
from sensift.core.progress import ProgressCallback
from sensift.core.ragged import concatenate_ranges
from sensift.corpus.languages import get_language_name
from sensift.corpus.model import DEPENDENCY_DTYPE, MAX_ROW_TOKENS, NO_HEAD, Alignment, Corpus, Side
from sensift.corpus.rows import Origin
from sensift.errors import InputError
from sensift.importing.external_links import map_links_to_tokens, reverse_links
from sensift.importing.table import LanguagePair, SegmentColumn, SegmentTable

# Below this text size, starting worker processes costs more time than it saves.
MULTIPROCESSING_MIN_BYTES = 3_000_000
# Memory limit of all workers. Measured on Europarl, each needs a dictionary plus 8 times its text size.
WORKER_MEMORY_BUDGET_BYTES = 1_400_000_000
WORKER_BASE_MEMORY_BYTES = 300_000_000
WORKER_MEMORY_PER_TEXT_BYTE = 8
MAX_ROW_BYTES = 100_000
MAX_RELATIONS = 10_000
CONCURRENT_ALIGNMENT_MAX_TOKENS = 4_000_000  # tokens on one side; several such pairs fit in memory at once
ALIGNMENT_STAGE = "Linking words"


@dataclass(frozen=True)
class TokenisedTable:
    sides: dict[str, Side]
    origins: list[Origin]
    external_links: dict[LanguagePair, SegmentColumn]
    pretokenised_tags: set[str]  # the languages whose files supplied their own tokens


def tokenise_table(table: SegmentTable, progress: ProgressCallback) -> TokenisedTable:
    """Tokenise and lemmatise each column, removing it from `table` to free its memory."""
    pretokenised_tags = {tag for tag, column in table.columns.items() if column.words}
    return TokenisedTable(_tokenise_columns(table, progress), table.origins, table.links, pretokenised_tags)


def align_table(
    table: TokenisedTable,
    sources: Sequence[str],
    progress: ProgressCallback,
    existing_sides: Mapping[str, Side] | None = None,
) -> Corpus:
    """Word-align each of `sources` with each side of `table`, using external links where they exist.

    `existing_sides` are the sides of a stored corpus that `table` extends. They are not aligned again.
    """
    from sensift.align.words import build_alignment_from_links  # slow import

    sides = {**(existing_sides or {}), **table.sides}
    alignments = {}
    for (first, second), link_column in table.external_links.items():
        if {first, second} <= sides.keys() and {first, second} & set(sources):
            is_pretokenised = first in table.pretokenised_tags, second in table.pretokenised_tags
            links = map_links_to_tokens(link_column, (sides[first], sides[second]), is_pretokenised)
            for pair, directed in (((first, second), links), ((second, first), reverse_links(links))):
                if pair[0] in sources:
                    alignments[pair] = build_alignment_from_links(sides[pair[0]], sides[pair[1]], directed)
    pairs = [(source, tag) for source in sources for tag in table.sides if tag != source]
    alignments |= align_pairs(sides, [pair for pair in pairs if pair not in alignments], progress)
    return Corpus(
        sides, {pair: alignments[pair] for pair in pairs}, table.origins, np.arange(len(table.origins))
    )


def _tokenise_columns(table: SegmentTable, progress: ProgressCallback) -> dict[str, Side]:
    from sensift.jobs.executor import map_in_processes  # slow import

    for tag, column in table.columns.items():
        _check_row_sizes(table, tag, column.row_byte_counts, MAX_ROW_BYTES, "bytes")
    tags = list(table.columns)
    sizes = [len(column.data) for column in table.columns.values()] or [0]
    max_processes = WORKER_MEMORY_BUDGET_BYTES // (
        WORKER_BASE_MEMORY_BYTES + WORKER_MEMORY_PER_TEXT_BYTE * max(sizes)
    )
    process_count = max(max_processes, 1) if sum(sizes) > MULTIPROCESSING_MIN_BYTES else 1
    columns: Iterator[tuple[str, SegmentColumn]] = ((tag, table.columns.pop(tag)) for tag in tags)
    sides = {}
    progress("Finding words and lemmas", 0)
    for side in map_in_processes(_tokenise_column, columns, process_count):
        _check_row_sizes(table, side.language, side.tokens.lengths, MAX_ROW_TOKENS - 1, "words")
        sides[side.language] = side
        progress("Finding words and lemmas", len(sides) / len(tags))
    return sides


def _tokenise_column(language: str, column: SegmentColumn) -> Side:
    """Tokenise `column`, keeping its dependencies. A token whose head is outside its row is not parsed."""
    from sensift.corpus.tokens import tokenise  # slow import

    side = tokenise(language, column)
    names = dict.fromkeys(["", *(relation for _, relation in dict.fromkeys(column.dependencies))])
    if len(names) == 1:
        return side
    if len(names) > MAX_RELATIONS:
        raise InputError(
            f"The {get_language_name(language)} text has {len(names) - 1:,} distinct dependency relations, "
            f"and the limit is {MAX_RELATIONS - 1:,}. Check the DEPREL column."
        )
    code_by_name = {name: code for code, name in enumerate(names)}
    word_counts = np.diff(column.word_ends)
    parsed = slice(min(len(column.dependencies), column.word_ends[-1]))
    codes = np.array([code_by_name[relation] for _, relation in column.dependencies[parsed]])
    head_offsets = np.array([offset for offset, _ in column.dependencies[parsed]])
    tokens = concatenate_ranges(side.tokens.offsets[:-1], word_counts)[parsed]
    heads = concatenate_ranges(np.zeros_like(word_counts), word_counts)[parsed] + head_offsets
    is_valid = (heads >= 0) & (heads < np.repeat(word_counts, word_counts)[parsed])
    dependencies = np.full(len(side.tokens.values), np.array((NO_HEAD, 0), DEPENDENCY_DTYPE))
    dependencies["head"][tokens] = np.where(is_valid & (head_offsets != 0), heads, NO_HEAD)
    dependencies["relation"][tokens] = codes * is_valid
    return replace(
        side, vocabulary=replace(side.vocabulary, relations=list(names)), dependencies=dependencies
    )


def _check_row_sizes(table: SegmentTable, language: str, sizes: np.ndarray, limit: int, unit: str) -> None:
    if sizes[row := int(sizes.argmax())] > limit:
        raise InputError(
            f"{table.name}, row {row + 1}: the {get_language_name(language)} text has {sizes[row]:,} {unit}, "
            f"and the limit is {limit:,}. Import the files as whole documents, to split them.",
            cli_hint="Add --unaligned.",
        )


def align_pairs(
    sides: Mapping[str, Side], pairs: Sequence[LanguagePair], progress: ProgressCallback
) -> dict[LanguagePair, Alignment]:
    """Word-align each (source, target) of `pairs`: on the Dask cluster, in threads or sequentially."""
    # Slow imports, deferred to keep start-up fast.
    from sensift.align.words import align_sides
    from sensift.core.jit import map_in_threads
    from sensift.jobs.executor import map_in_processes

    progress_by_pair = dict.fromkeys(pairs, 0.0)

    def report_progress(pair: LanguagePair, share: float) -> None:
        progress_by_pair[pair] = share
        progress(ALIGNMENT_STAGE, sum(progress_by_pair.values()) / len(pairs))

    def align_pair(pair: LanguagePair) -> Alignment:
        return align_sides(sides[pair[0]], sides[pair[1]], lambda _, share: report_progress(pair, share))

    if pairs and config.get_dask_address():
        alignments = []
        results = map_in_processes(align_sides, ((sides[source], sides[target]) for source, target in pairs))
        for pair, alignment in zip(pairs, results, strict=True):
            alignments.append(alignment)
            report_progress(pair, 1)
    elif all(len(side.tokens.values) < CONCURRENT_ALIGNMENT_MAX_TOKENS for side in sides.values()):
        # The serial steps of one pair overlap with the parallel steps of another.
        alignments = map_in_threads(align_pair, pairs)
    else:
        alignments = list(map(align_pair, pairs))
    return dict(zip(pairs, alignments, strict=True))
