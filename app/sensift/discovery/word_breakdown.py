"""A word's uses, broken down by supercluster, cluster, sense or metadata facet."""

from typing import NamedTuple

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.discovery.selection import Selection, select_uses
from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import (
    ClusterSummary,
    Heading,
    build_headings,
    compute_document_spread,
    select_typical_uses,
    summarise_superclusters,
)
from sensift.words.lines import ConcordanceLine, read_lines
from sensift.words.rare_uses import RarityExplanation, explain_rarity
from sensift.words.review_state import get_review_state

type UseIndices = np.ndarray  # integer indices into a word's uses, of shape (selected_use_count,)

MAX_SENSE_PARTS = 100
SAMPLE_LINES_PER_PART = 3


class SensePart(NamedTuple):
    """The uses of one sense that are in one cluster."""

    heading: Heading
    cluster_number: int
    sample_lines: list[ConcordanceLine]


def select_supercluster_uses(word: WordAnalysis, number: int) -> UseIndices:
    """Return the uses of supercluster `number` (from 1), in corpus order."""
    return np.flatnonzero(word.analysis.supercluster == number - 1)


def list_misfit_use_ids(word: WordAnalysis) -> list[str]:
    """Return the `ROW.TOKEN` ids of the uses that fit none of the entry's senses."""
    return [word.format_use_id(use) for use in np.flatnonzero(get_review_state(word).misfits).tolist()]


def explain_use_rarity(word: WordAnalysis, use: int, max_similar_lines: int) -> RarityExplanation:
    return explain_rarity(word, np.array([use]), max_similar_lines)[0]


def count_broken_uses(word: WordAnalysis) -> int:
    return int((word.analysis.status == UseStatus.BROKEN).sum())


@cache_on_owner
def count_documents(word: WordAnalysis) -> int:
    """Return the number of documents in which the word occurs."""
    return compute_document_spread(word, np.arange(len(word))).documents


@cache_on_owner
def read_typical_lines(word: WordAnalysis, languages: tuple[str, ...]) -> list[ConcordanceLine]:
    """Return the lines of each supercluster's typical uses, in supercluster order."""
    superclusters = summarise_superclusters(word, list(languages))
    uses = [use for supercluster in superclusters for use in select_typical_uses(word, supercluster)]
    return list(read_lines(word, uses))


def list_facet_values(word: WordAnalysis, facet: str) -> list[str]:
    """Return the sorted non-empty values that `facet` has in the word's rows."""
    names, codes = word.corpus.get_facet(facet)
    return sorted(filter(None, (names[code] for code in np.unique(codes[word.matches.rows]))))


def list_top_documents(word: WordAnalysis, max_documents: int) -> list[str]:
    """Return the sorted names of the `max_documents` documents with the most uses of the word."""
    names, codes = word.corpus.get_facet("document")
    use_counts = np.bincount(codes[word.matches.rows])
    top_codes = np.argsort(-use_counts, kind="stable")[: min(max_documents, np.count_nonzero(use_counts))]
    return sorted(filter(None, (names[code] for code in top_codes)))


def build_cluster_headings(
    word: WordAnalysis, clusters: list[ClusterSummary], languages: list[str]
) -> list[Heading]:
    """Return a heading for each of `clusters`, which must be non-empty and consecutively numbered."""
    offsets = word.analysis.cluster - (clusters[0].number - 1)
    return build_headings(word, np.where((offsets >= 0) & (offsets < len(clusters)), offsets, -1), languages)


def split_sense_by_cluster(
    word: WordAnalysis, sense_key: str, languages: list[str]
) -> tuple[list[SensePart], int]:
    """Return the first `MAX_SENSE_PARTS` parts of a sense, and the total number of its parts."""
    uses = select_uses(word, Selection(sense=sense_key, sort="reading"))
    clusters, part_indices = np.unique(word.analysis.cluster[uses], return_inverse=True)
    labels = np.full(len(word), -1)
    labels[uses] = np.where(part_indices < MAX_SENSE_PARTS, part_indices, -1)
    parts = []
    for index, heading in enumerate(build_headings(word, labels, languages)):
        sample_uses = uses[part_indices == index][:SAMPLE_LINES_PER_PART]
        parts.append(SensePart(heading, int(clusters[index]) + 1, list(read_lines(word, sample_uses))))
    return parts, len(clusters)
