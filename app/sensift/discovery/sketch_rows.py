"""The rows of a word sketch: each collocate with its translations, senses and superclusters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensift.discovery.verdict_summary import summarise_verdicts
from sensift.review.outline import Sense
from sensift.words.analysis import WordAnalysis
from sensift.words.sketch import Collocate, SketchRelation
from sensift.words.sketch_translations import CollocationTranslation, translate_collocates


class SketchRow(NamedTuple):
    collocate: Collocate
    translations: list[CollocationTranslation]
    sense_counts: list[tuple[Sense, int]]
    supercluster_counts: list[tuple[int, int]]  # (number from 1, use count), by descending count


def build_sketch_rows(
    word: WordAnalysis, relations: Sequence[SketchRelation], limit: int, languages: Sequence[str]
) -> list[list[SketchRow]]:
    """Return the rows of the first `limit` collocates of each of `relations`, translated into `languages`."""
    collocates = tuple(collocate for relation in relations for collocate in relation.collocates[:limit])
    translations = translate_collocates(word, collocates, tuple(languages))

    def build_row(collocate: Collocate) -> SketchRow:
        indices, counts = np.unique(word.analysis.supercluster[collocate.uses], return_counts=True)
        order = np.argsort(-counts, kind="stable")
        return SketchRow(
            collocate=collocate,
            translations=translations[collocate],
            sense_counts=summarise_verdicts(word, collocate.uses).sense_counts,
            supercluster_counts=[(int(indices[index]) + 1, int(counts[index])) for index in order],
        )

    return [list(map(build_row, relation.collocates[:limit])) for relation in relations]
