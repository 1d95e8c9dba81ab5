"""Search results grouped by the meaning of their query, with labels and a diversified order.

The constants were chosen on AMBIENT.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from sensift.clustering.cluto import build_upgma_tree, cut_tree, relabel_by_size
from sensift.contexts.discrimination import check_settings, group_indices_by_key
from sensift.contexts.passages import TokenisedPassages, build_count_matrix
from sensift.contexts.search_results import SearchResult
from sensift.contexts.stopwords import detect_function_words
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.sparse_vectors import compute_paired_cosines, divide_rows, normalize_rows, sum_rows_by_group
from sensift.errors import InputError

if TYPE_CHECKING:
    from sensift.contexts.encoder import Encoder

MAX_RESULTS = 2000  # per query; the similarity matrix is quadratic in it
STEM_LENGTH = 6
URL_WEIGHT = 0.5
QUERY_NEIGHBOUR_WEIGHT = 2
# A word that also occurs in d of `REFERENCE_QUERY_COUNT` other queries, such as *home* or *official*, has
# weight (1 + d) ** -GENERIC_WORD_EXPONENT.
GENERIC_WORD_EXPONENT = 0.3
REFERENCE_QUERY_COUNT = 20
NEIGHBOUR_COUNT_FACTOR = 0.8  # times the square root of the number of results
ENCODER_WEIGHT = 0.55
MIN_MERGE_SIMILARITY = 0.13  # of two groups that are merged
LABEL_WORD_COUNT = 3
NON_WORD_PATTERN = re.compile(
    r"[!-/:-@\[-`{-~\x80-\xbf×\u2000-\u2bff\u3000-\u3004\u3008-\u301f，：；！？（）،।]"
)
URL_BOILERPLATE_PATTERN = re.compile(r"^\w+://(www\d*\.)?|\.(com|org|net)\b|\.(s?html?|php|aspx?)\b")


class SearchResultCluster(NamedTuple):
    label: str
    members: list[int]  # into the query's results, in their order
    representative: int  # the member nearest to the centroid


@dataclass(frozen=True)
class QueryClustering:
    query: str
    results: list[SearchResult]  # as ranked in the file
    groups: list[SearchResultCluster]  # largest first
    note: str = ""

    @property
    def diversified_order(self) -> list[tuple[int, int]]:
        """(result, group): the best result of each group, then the second best of each, and so on."""
        rank_order = sorted(
            (rank_in_group, group_index, member)
            for group_index, group in enumerate(self.groups)
            for rank_in_group, member in enumerate(group.members)
        )
        return [(member, group_index) for _, group_index, member in rank_order]

    def to_records(self) -> list[dict[str, Any]]:
        """Return one record per result, in file order. Clusters and ranks are one-based."""
        ranked = sorted(
            (member, group_index, rank)
            for rank, (member, group_index) in enumerate(self.diversified_order, 1)
        )
        return [
            {"id": result.id, "cluster": group_index + 1, "query": self.query}
            | {"label": self.groups[group_index].label, "rank": rank}
            for result, (_, group_index, rank) in zip(self.results, ranked, strict=True)
        ]


def split_by_query(results: Sequence[SearchResult]) -> list[list[SearchResult]]:
    queries = [
        [results[index] for index in indices]
        for indices in group_indices_by_key(result.query for result in results).values()
    ]
    if oversized_queries := [
        query_results[0].query for query_results in queries if len(query_results) > MAX_RESULTS
    ]:
        raise InputError(
            f"The query “{oversized_queries[0]}” has more than the limit of {MAX_RESULTS:,} results."
        )
    return queries


def cluster_search_results(
    results: Sequence[SearchResult],
    k: int | None = None,
    encoder: Encoder | None = None,
    progress: ProgressCallback = ignore_progress,
) -> list[QueryClustering]:
    """Cluster each query's results. With `k=None`, merging stops at `MIN_MERGE_SIMILARITY`."""
    check_settings(k, 0)
    queries = split_by_query(results)
    versions = [
        [
            _count_stems(query_results),
            *(
                _count_stems(_get_translated_results(query_results, tag))
                for tag in query_results[0].translations
            ),
        ]
        for query_results in queries
    ]
    query_frequencies = Counter(
        stem for stem_counts in versions for stem in {key for version in stem_counts for key in version.words}
    )
    groupings: list[QueryClustering] = []
    for query_results, stem_counts in zip(queries, versions, strict=True):
        progress("Grouping the results", len(groupings) / len(queries))
        blocks = []
        for counts, words in stem_counts:
            other_query_counts = np.array([query_frequencies[stem] - 1 for stem in words]) / max(
                1, len(queries) / REFERENCE_QUERY_COUNT
            )
            blocks.append(_weight_by_idf(counts, (1 + other_query_counts) ** -GENERIC_WORD_EXPONENT))
        vectors = normalize_rows(hstack(blocks, "csr"))
        similarities = (vectors @ vectors.T).toarray()
        if encoder:
            encoded = ENCODER_WEIGHT * encoder.encode_passages(
                [f"{result.title}. {result.snippet}" for result in query_results]
            )
            similarities += encoded @ encoded.T
        groupings.append(label_clusters(query_results, _cluster_similarities(similarities, k)))
    return groupings


def label_clusters(results: list[SearchResult], clusters: np.ndarray) -> QueryClustering:
    """Label each cluster with its frequent and distinctive words, or else with its representative's title."""
    clusters = relabel_by_size(clusters)
    counts, stems = _count_stems(
        [result._replace(url="", title=URL_BOILERPLATE_PATTERN.sub(" ", result.title)) for result in results]
    )
    vectors = _weight_by_idf(counts, np.ones(len(stems)))
    words = list(stems.values())
    weights, document_counts = (
        sum_rows_by_group(matrix, clusters).sorted_indices() for matrix in (vectors, vectors > 0)
    )
    scores = (
        weights.data
        * document_counts.data
        / np.bincount(vectors.indices)[document_counts.indices]
        * (document_counts.data > 1)
    )
    cosines = compute_paired_cosines(vectors, weights, clusters)
    groups = []
    for group_index, (start, end) in enumerate(pairwise(weights.indptr)):
        members = np.flatnonzero(clusters == group_index).tolist()
        best = start + np.argsort(-scores[start:end], kind="stable")[:LABEL_WORD_COUNT]
        label = ", ".join(words[stem] for stem in weights.indices[best[scores[best] > 0]])
        representative = members[cosines[members].argmax()]
        example = results[representative]
        groups.append(
            SearchResultCluster(label or example.title or example.url or example.id, members, representative)
        )
    return QueryClustering(results[0].query, results, groups)


def _get_translated_results(results: Sequence[SearchResult], language: str) -> list[SearchResult]:
    """Return the results in `language`. The translated query is kept as text, since it separates senses."""
    versions = [result.translations[language] for result in results]
    return [
        SearchResult("", "", "", f"{version.query} {version.title}", version.snippet) for version in versions
    ]


class _StemCounts(NamedTuple):
    counts: csr_array  # (results, stems)
    words: dict[str, str]  # the most frequent word of each stem, in column order


def _count_stems(results: Sequence[SearchResult]) -> _StemCounts:
    """Count the content stems of each title, snippet and URL, excluding those of the query."""
    texts = [
        text
        for result in results
        for text in (result.title, result.snippet, URL_BOILERPLATE_PATTERN.sub(" ", result.url))
    ]
    passages = TokenisedPassages.from_texts(
        NON_WORD_PATTERN.sub(" ", text) for text in [*texts, results[0].query]
    )
    spellings = [word[:STEM_LENGTH].rstrip("s") for word in passages.words]
    names, stems = np.unique(np.array(spellings, object), return_inverse=True)
    text_indices = passages.tokens.get_row_indices()
    tokens = passages.tokens.values
    is_query = np.isin(stems[tokens], stems[passages.tokens[len(texts)]])
    is_query_neighbour = np.zeros(len(tokens), bool)
    in_same_text = text_indices[1:] == text_indices[:-1]
    is_query_neighbour[1:] |= is_query[:-1] & in_same_text
    is_query_neighbour[:-1] |= is_query[1:] & in_same_text
    weights = np.where(text_indices % 3 == 2, URL_WEIGHT, 1) * np.where(
        is_query_neighbour, QUERY_NEIGHBOUR_WEIGHT, 1
    )
    weights *= ~is_query & ~detect_function_words(passages)[tokens]
    word_by_stem = {
        spellings[word]: passages.words[word] for word in np.argsort(passages.counts, kind="stable")
    }
    counts = build_count_matrix(text_indices // 3, stems[tokens], weights, (len(results), len(names)))
    return _StemCounts(counts, {name: word_by_stem[name] for name in names})


def _weight_by_idf(counts: csr_array, weights: np.ndarray) -> csr_array:
    """Return unit rows, weighted by `weights` and the square root of the inverse document frequency."""
    document_counts = np.bincount(counts.indices, minlength=len(weights)).clip(1)
    return normalize_rows(counts.multiply(weights * np.sqrt(np.log((1 + counts.shape[0]) / document_counts))))


def _cluster_similarities(similarities: np.ndarray, k: int | None) -> np.ndarray:
    """Cluster by average linkage, after smoothing each (short) snippet with its nearest neighbours."""
    result_count = len(similarities)
    if result_count == 1:
        return np.zeros(1, np.int64)
    similarities = _convert_to_cosines(similarities)
    off_diagonal = similarities - np.diag(similarities.diagonal())
    count = min(round(NEIGHBOUR_COUNT_FACTOR * np.sqrt(result_count)), result_count - 1)
    neighbour_weights = csr_array(
        off_diagonal
        * (off_diagonal >= np.partition(off_diagonal, -count)[:, -count, None])
        * (off_diagonal > 0)
    )
    lengths = np.sqrt(neighbour_weights.multiply(neighbour_weights @ similarities).sum(axis=1).clip(0))
    mixing = divide_rows(neighbour_weights, lengths) + eye_array(result_count, dtype=np.float32)
    smoothed = _convert_to_cosines(mixing @ (mixing @ similarities).T)
    tree = build_upgma_tree(smoothed)
    estimated_k = 1 + int(np.sum(smoothed.max() - tree[:, 2] < MIN_MERGE_SIMILARITY))
    return cut_tree(tree, min(k, result_count) if k else estimated_k)


def _convert_to_cosines(products: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(products.diagonal().clip(1e-6))
    return np.asarray(products / lengths / lengths[:, None])
