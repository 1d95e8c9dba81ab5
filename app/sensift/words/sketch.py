"""A word sketch: the collocates of a word by grammatical relation, ranked by logDice."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.errors import NotFoundError
from sensift.patterns.collocations import (
    compute_log_dice,
    find_dependency_occurrences,
    find_window_occurrences,
    get_relation_name,
    resolve_clause_relations,
)
from sensift.words.analysis import WordAnalysis
from sensift.words.language_resources import get_language_resources

MIN_COLLOCATE_USES = 2
MAX_COLLOCATES_PER_RELATION = 1000
COLLOCATE_LABEL_PATTERN = re.compile(r".+ \(.+\)")


@dataclass(frozen=True, eq=False)
class Collocate:
    lemma: str
    relation: str
    log_dice: float
    uses: np.ndarray  # ascending
    tokens: np.ndarray  # the collocate's position in the row of each of `uses`

    @property
    def label(self) -> str:
        """The value of the `pattern` filter that selects `uses`."""
        return f"{self.lemma} ({self.relation})"


class SketchRelation(NamedTuple):
    name: str
    preposition: str  # empty unless the relation is prepositional
    is_inverse: bool  # the headword depends on the collocates
    use_count: int  # the uses that have any of `collocates`
    collocates: list[Collocate]  # by descending logDice


def is_parsed(word: WordAnalysis) -> bool:
    return bool(word.corpus.get_vocabulary(word.language).relations)


@cache_on_owner
def build_sketch(word: WordAnalysis) -> list[SketchRelation]:
    """Return the relations by descending use count. Without a parse, there is only `nearby`."""
    occurrences = _find_occurrences(word)
    keys = occurrences["relation"].astype(np.int64) << 32 | occurrences["preposition"] + 1
    relations = [_build_relation(word, occurrences[keys == key]) for key in np.unique(keys)]
    return sorted((item for item in relations if item.collocates), key=lambda item: -item.use_count)


def select_relations(word: WordAnalysis, name: str | None) -> list[SketchRelation]:
    """Return the relation `name` alone, or all relations for None."""
    relations = build_sketch(word)
    selected = [relation for relation in relations if name in (None, relation.name)]
    if name is not None and not selected:
        names = ", ".join(relation.name for relation in relations) or "none"
        raise NotFoundError(f"The sketch of {word.headword} has no relation “{name}”. It has: {names}.")
    return selected


def find_collocate(word: WordAnalysis, label: str) -> Collocate | None:
    """Return the collocate with `label`. The sketch is built only if `label` has a collocate's format."""
    return _index_collocates(word).get(label) if COLLOCATE_LABEL_PATTERN.fullmatch(label) else None


@cache_on_owner
def _index_collocates(word: WordAnalysis) -> dict[str, Collocate]:
    return {item.label: item for relation in build_sketch(word) for item in relation.collocates}


def _find_occurrences(word: WordAnalysis) -> np.ndarray:
    matches = word.matches
    resources = get_language_resources(word.corpus, word.language)
    if not is_parsed(word):
        return find_window_occurrences(matches.before, matches.after, matches.tokens, resources)
    batches = []
    for excerpt in word.corpus.iter_batches(np.unique(matches.rows), [word.language], include_texts=False):
        uses = np.flatnonzero(np.isin(matches.rows, excerpt.row_indices))
        rows = excerpt.row_indices.searchsorted(matches.rows[uses])
        side = excerpt.sides[word.language]
        batch = find_dependency_occurrences(side, rows, matches.tokens.take_rows(uses), resources)
        batch["use"] = uses[batch["use"]]
        batches.append(batch)
    occurrences = np.concatenate(batches)
    occurrences["relation"] = resolve_clause_relations(occurrences)
    return occurrences


def _build_relation(word: WordAnalysis, occurrences: np.ndarray) -> SketchRelation:
    """Rank the collocates of `occurrences`, which share a relation. A use counts once per collocate."""
    vocabulary = word.corpus.get_vocabulary(word.language)
    code = int(occurrences["relation"][0])
    preposition_id = occurrences["preposition"][0]
    preposition = vocabulary.lemmas[preposition_id] if preposition_id >= 0 else ""
    name = get_relation_name(code) + (f" with {preposition}" if preposition else "")

    pairs = occurrences["lemma"].astype(np.int64) << 32 | occurrences["use"]
    distinct = occurrences[np.unique(pairs, return_index=True)[1]]
    lemmas, starts, counts = np.unique(distinct["lemma"], return_index=True, return_counts=True)
    # One token can be the collocate of two uses, which must not raise a score above 14.
    scores = compute_log_dice(counts, len(word), np.maximum(vocabulary.lemma_counts[lemmas], counts))
    ranked = np.argsort(-scores, kind="stable")
    collocates = []
    has_collocate = np.zeros(len(word), bool)
    for index in ranked[counts[ranked] >= MIN_COLLOCATE_USES][:MAX_COLLOCATES_PER_RELATION]:
        members = distinct[starts[index] : starts[index] + counts[index]]
        uses = members["use"].copy()
        has_collocate[uses] = True
        lemma = vocabulary.lemmas[lemmas[index]]
        collocates.append(Collocate(lemma, name, float(scores[index]), uses, members["token"].copy()))
    return SketchRelation(name, preposition, bool(code % 2), int(has_collocate.sum()), collocates)
