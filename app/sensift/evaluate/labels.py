"""Evaluation of an analysis against a file of labelled uses, or against the user's senses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensift.errors import InputError, NotFoundError
from sensift.evaluate.word_scores import ClusterLevel, EvaluationResult, evaluate_word
from sensift.formats.input_file import InputFile
from sensift.formats.named_columns import read_rows_with_locations
from sensift.review.entry import open_entries
from sensift.search.query import format_headword_query, parse_query, resolve_source_language
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import WordAnalysis, analyse_word
from sensift.words.options import Options
from sensift.words.review_state import get_review_state

THOUSANDS_SEPARATOR_PATTERN = re.compile(r"(?<=\d)[,\s](?=\d{3}\b)")
WORD_COLUMNS = ("query", "headword", "lemma", "word")
# Senses assigned to a whole group or accepted from suggestions derive from the method under evaluation.
MANUAL_SCOPES = ("use", "pattern")

WarningCallback = Callable[[str], None]  # receives a message about skipped or unreliable labels


class GoldLabel(NamedTuple):
    location: str  # in the file
    row: int
    token: int | None
    sense: str


def read_labels(path: Path) -> dict[str, list[GoldLabel]]:
    """Return the labels by word, or under "" without a word column. Rows without a sense are skipped."""
    labels: dict[str, list[GoldLabel]] = defaultdict(list)
    for location, cells in read_rows_with_locations(InputFile(path, str(path)), ["row", "sense"]):
        if cells["sense"]:
            token = _parse_positive_integer(cells["token"], "token", location) if cells.get("token") else None
            word = next((cells[name] for name in WORD_COLUMNS if cells.get(name)), "")
            labels[word].append(
                GoldLabel(
                    location,
                    _parse_positive_integer(cells["row"], "row", location),
                    token,
                    cells["sense"].casefold(),
                )
            )
    if not labels:
        raise InputError(f"{path} has no row with a sense.")
    return dict(labels)


def _parse_positive_integer(cell: str, column: str, location: str) -> int:
    digits = THOUSANDS_SEPARATOR_PATTERN.sub("", cell.removesuffix(".0"))
    if not (digits.isdecimal() and len(digits) < 12 and int(digits)):
        raise InputError(f"{location}: the {column} is “{cell[:40]}”, and must be a whole number from 1.")
    return int(digits)


def evaluate_against_labels(
    corpus: StoredCorpus,
    path: Path,
    queries: Sequence[str],
    options: Options,
    level: ClusterLevel,
    warn: WarningCallback,
) -> Iterator[EvaluationResult]:
    """Yield a result for each of `queries`, or for every word in `path` if there are none."""
    language = resolve_source_language(corpus, options.language)
    labels = read_labels(path)
    if "" in labels and len(queries) != 1:
        raise InputError(
            f"{labels[''][0].location}: no word is named. Add a column “lemma”, or give the word as QUERY."
        )
    requested_headwords = {parse_query(corpus, query, language).headword for query in queries}
    by_headword: dict[str, list[GoldLabel]] = defaultdict(list)
    for name, word_labels in labels.items():
        try:
            query = format_headword_query(corpus, language, name) if name else queries[0]
            by_headword[parse_query(corpus, query, language).headword] += word_labels
        except (InputError, NotFoundError) as error:
            if not queries:
                warn(f"{word_labels[0].location}: {error}")
    for headword in sorted(requested_headwords or by_headword):
        word = analyse_word(corpus, format_headword_query(corpus, language, headword), options)
        if senses := _match_labels_to_uses(word, by_headword[headword], warn):
            yield evaluate_word(word, np.array(list(senses)), list(senses.values()), level)
        elif not by_headword[headword]:
            warn(f"{path} has no labels for {headword}.")


def _match_labels_to_uses(
    word: WordAnalysis, labels: list[GoldLabel], warn: WarningCallback
) -> dict[int, str]:
    senses: dict[int, str] = {}
    missing = []
    for label in labels:
        uses = range(*word.matches.rows.searchsorted([label.row - 1, label.row]))
        matching_uses = [
            use for use in uses if label.token is None or label.token == word.matches.tokens[use][0] + 1
        ]
        if len(matching_uses) > 1:
            raise InputError(
                f"{label.location}: row {label.row} has {len(matching_uses)} uses of {word.headword}. "
                "Give the token."
            )
        if not matching_uses:
            missing.append(label)
        elif senses.setdefault(matching_uses[0], label.sense) != label.sense:
            raise InputError(
                f"{label.location}: an earlier line gives this use the sense “{senses[matching_uses[0]]}”."
            )
    if missing:
        warn(
            f"{missing[0].location}: {word.headword} has no use there. "
            f"Left out: {len(missing):,} of its {len(labels):,} labels."
        )
    return senses


def evaluate_against_senses(
    corpus: StoredCorpus,
    queries: Sequence[str],
    options: Options,
    level: ClusterLevel,
    warn: WarningCallback,
) -> Iterator[EvaluationResult]:
    """Yield a result for each of `queries`, or for every entry with senses if there are none."""
    language = resolve_source_language(corpus, options.language)
    entries_with_senses = (
        entry for entry in open_entries(corpus) if entry.name.language == language and entry.senses
    )
    for query in queries or sorted(
        format_headword_query(corpus, language, entry.headword) for entry in entries_with_senses
    ):
        try:
            word = analyse_word(corpus, query, options)
        except NotFoundError as error:
            warn(str(error))
            continue
        dismissed = set(word.positions[get_review_state(word).dismissed].tolist())
        sense_by_position = {
            key: sense for key, sense in word.entry.get_field_values("sense").items() if key not in dismissed
        }
        uses = word.find_uses_at_positions(sense_by_position)
        senses = np.array([sense.key for sense in sense_by_position.values()])
        if not (uses >= 0).any():
            warn(f"No use of {word.headword} has a sense yet.")
            continue
        if derived_count := sum(
            word.entry.get_verdict(position).scope not in MANUAL_SCOPES for position in sense_by_position
        ):
            warn(
                f"{word.headword}: {derived_count:,} of {len(sense_by_position):,} uses got their sense "
                "with a group or as suggestions, which inflates the scores of the analysis behind them."
            )
        yield evaluate_word(word, uses[uses >= 0], senses[uses >= 0], level)
