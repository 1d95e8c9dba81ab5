"""Cluster use vectors into clusters and superclusters, with integrity, rarity and a reading order."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from math import ceil, sqrt
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from sensift.core.jit import single_threaded_blas
from sensift.core.linear_model import predict_probabilities
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.sparse_vectors import compute_integrity, compute_paired_cosines, sum_rows_by_group
from sensift.patterns.expressions import Expressions, select_expressions
from sensift.senses import default_method, paper_method
from sensift.senses.model_weights import MethodWeights, get_configuration_name, load_method_weights
from sensift.senses.settings import ClusteringSettings
from sensift.senses.vectors import UseStatus
from sensift.senses.word_features import WordFeatures


@dataclass(frozen=True, kw_only=True)
class SenseAnalysis:
    """One word's clustering. Superclusters are numbered from 0, largest first, with contiguous clusters."""

    m: int  # the maximum cluster size
    k: int  # the number of superclusters
    # Per use.
    cluster: np.ndarray
    supercluster: np.ndarray
    rarity: np.ndarray  # from 0 to 1; 0 for a broken use
    reading_rank: np.ndarray
    status: np.ndarray  # of UseStatus
    repeats: np.ndarray  # the representative use of the same sentence, or -1
    expression: np.ndarray  # into `citation_forms`, or -1
    # Per expression.
    citation_forms: np.ndarray
    # Per cluster.
    parent: np.ndarray  # its supercluster
    integrity: np.ndarray  # NaN for one use
    similarity: np.ndarray  # the cosine of its centroid to its supercluster's
    # Per supercluster.
    supercluster_integrity: np.ndarray
    # Per term.
    term_language: np.ndarray
    term_lemma: np.ndarray
    term_content: np.ndarray  # false for function words
    # The arrays of `vectors` and `points`, in narrow types since they are large, and of `translations`.
    vector_data: np.ndarray
    vector_indices: np.ndarray
    vector_indptr: np.ndarray
    point_data: np.ndarray  # the three arrays of `points` are empty if it equals `vectors`
    point_indices: np.ndarray
    point_indptr: np.ndarray
    translation_data: np.ndarray
    translation_indices: np.ndarray
    translation_indptr: np.ndarray

    def __len__(self) -> int:
        return len(self.cluster)

    @cached_property
    def vectors(self) -> csr_array:
        """(uses, dimensions): the product of two rows is the similarity of their uses."""
        return _unpack_matrix(self.vector_data, self.vector_indices, self.vector_indptr)

    @property
    def points(self) -> csr_array:
        """(uses, dimensions): the unit vectors on which integrity is computed."""
        if not len(self.point_indptr):
            return self.vectors
        return _unpack_matrix(self.point_data, self.point_indices, self.point_indptr)

    @cached_property
    def translations(self) -> csr_array:
        """(uses, terms): the weight of each use's translations."""
        shape = len(self), len(self.term_lemma)
        return csr_array((self.translation_data, self.translation_indices, self.translation_indptr), shape)

    def get_citation_form(self, use: int) -> str | None:
        """Return the citation form of the expression that `use` belongs to, if any."""
        return str(self.citation_forms[self.expression[use]]) if self.expression[use] >= 0 else None

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return the fields as arrays, for `np.savez`."""
        return {field.name: np.asarray(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        array_fields = {
            field.name: arrays[field.name] for field in fields(cls) if field.name not in ("m", "k")
        }
        return cls(m=int(arrays["m"]), k=int(arrays["k"]), **array_fields)


def find_expressions(word: WordFeatures, weights: MethodWeights) -> Expressions:
    probabilities = predict_probabilities(word.expression_features, weights["expressions"])
    # A phrase has no expressions: a citation form is built around one token, and would omit the others.
    probabilities *= word.evidence.query_types.lengths.max(initial=1) == 1
    return select_expressions(word.candidates, probabilities, word.windows, word.translations)


@single_threaded_blas()
def analyse_uses(
    word: WordFeatures,
    settings: ClusteringSettings,
    progress: ProgressCallback = ignore_progress,
    weights: MethodWeights | None = None,
) -> SenseAnalysis:
    """Cluster the uses with the method that `settings.preset` names. `weights` replace the fitted ones."""
    rng = np.random.default_rng(settings.seed)
    vectors = word.vectors
    m = settings.m or get_default_max_cluster_size(len(word))
    weights = weights or load_method_weights(get_configuration_name(word))
    expressions = find_expressions(word, weights)
    if settings.preset == "paper" or not len(word):
        clustering = paper_method.cluster_uses(vectors, m, settings.k, rng, progress)
    else:
        clustering = default_method.cluster_uses(word, expressions, weights, m, settings, rng, progress)

    # Renumber the superclusters by descending size, and within each the clusters by size, broken ones last.
    is_broken = vectors.status == UseStatus.BROKEN
    sizes = np.bincount(clustering.cluster)
    parent = np.argsort(np.argsort(-np.bincount(clustering.parent, sizes), kind="stable"))[clustering.parent]
    order = np.lexsort((-sizes, np.bincount(clustering.cluster, is_broken) > 0, parent))
    cluster = np.argsort(order)[clustering.cluster]
    parent = parent[order]
    sizes = sizes[order]
    cluster_sums = sum_rows_by_group(clustering.points, cluster)
    supercluster_sums = sum_rows_by_group(cluster_sums, parent)

    # Broken uses and repeated sentences are read last.
    rarity = np.where(is_broken, 0, clustering.rarity)
    priority_rank = np.full(len(cluster), len(cluster))
    priority_rank[clustering.priority_uses] = np.arange(len(clustering.priority_uses))
    reading_order = np.lexsort((-rarity, priority_rank, vectors.repeats >= 0, is_broken))
    similarity_vectors = clustering.similarity_vectors
    points = clustering.points
    stored_length = 0 if points is similarity_vectors else None
    translations = vectors.translations
    return SenseAnalysis(
        m=m,
        k=supercluster_sums.shape[0],
        cluster=cluster,
        supercluster=parent[cluster],
        rarity=rarity,
        reading_rank=np.argsort(reading_order),
        status=vectors.status,
        repeats=vectors.repeats,
        expression=expressions.of_use,
        citation_forms=np.array(expressions.citation_forms, str),
        parent=parent,
        integrity=compute_integrity(cluster_sums, sizes),
        similarity=compute_paired_cosines(cluster_sums, supercluster_sums, parent),
        supercluster_integrity=compute_integrity(supercluster_sums, np.bincount(parent, sizes)),
        term_language=vectors.term_language,
        term_lemma=vectors.term_lemma,
        term_content=vectors.term_content,
        vector_data=similarity_vectors.data.astype(np.float16),
        vector_indices=similarity_vectors.indices.astype(np.min_scalar_type(similarity_vectors.shape[1])),
        vector_indptr=similarity_vectors.indptr,
        point_data=points.data[:stored_length].astype(np.float16),
        point_indices=points.indices[:stored_length].astype(np.min_scalar_type(points.shape[1])),
        point_indptr=points.indptr[:stored_length],
        translation_data=translations.data,
        translation_indices=translations.indices,
        translation_indptr=translations.indptr,
    )


def _unpack_matrix(data: np.ndarray, indices: np.ndarray, indptr: np.ndarray) -> csr_array:
    columns = indices.astype(np.int32)
    return csr_array(
        (data.astype(np.float32), columns, indptr), (len(indptr) - 1, columns.max(initial=0) + 1)
    )


def get_default_max_cluster_size(use_count: int) -> int:
    """Return m. It grows as sqrt(uses) so that the clusters fit on a screen; 8 was best on nt11."""
    return max(8, ceil(sqrt(use_count)))
