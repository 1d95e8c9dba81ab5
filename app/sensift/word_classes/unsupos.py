"""Unsupos (Biemann 2006): parts of speech from graph clustering, and a tagger for the unclustered words.

Frequent words are linked if their context vectors are similar. Rarer words are linked if they share
significant neighbours on both sides. Chinese Whispers clusters each graph, and overlapping clusters are
merged.
"""

import numpy as np
from scipy.sparse import csr_array

from sensift.core.jit import jit_kernel
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.ragged import RaggedArray
from sensift.core.sparse_vectors import encode_one_hot, normalize_rows
from sensift.word_classes.brown import ClassHierarchy, run_brown_clustering
from sensift.word_classes.tagger import tag_tokens
from sensift.word_classes.word_sequences import count_word_pairs

# Chosen on the even rows of nt11 and of the French and German PUD treebanks. Biemann had millions of
# sentences and one similarity threshold. On less text, suffixes and nearest neighbours work better.
FEATURE_WORD_COUNT = 500  # the commonest words, whose counts describe a frequent word
MAX_TARGET_WORDS = 10_000  # the frequent words are at most this many
MIN_TARGET_FREQUENCY = 3
NEAREST_NEIGHBOUR_COUNT = 3
MIN_SIMILARITY = 0.1
SUFFIX_LENGTHS = 1, 2, 3
SUFFIX_MISMATCH_PENALTY = 0.8  # the share of their cosine that two words lose if no suffix matches
SINGLETON_TAG_COUNT = 100  # the most frequent words each have their own tag
OPTIONAL_SINGLETON_MAX_RANK = 200  # so do unclustered words up to this frequency rank
LOW_FREQUENCY_MIN_RANK = 500
MIN_LOG_LIKELIHOOD = 3.84  # log-likelihood ratio, for p < 0.05
MAX_WORDS_PER_NEIGHBOUR = 100
MIN_OVERLAP = 2  # neighbours of two rarer words, and words of two clusters
MIN_CLUSTER_SIZE = 3  # rarer words
CHINESE_WHISPERS_ITERATIONS = 20
ROW_BATCH_SIZE = 1000


def run_unsupos(
    text: RaggedArray, forms: list[str], size: int, progress: ProgressCallback = ignore_progress
) -> ClassHierarchy:
    """Return each token's class, among at most `size`. Word ids are in descending order of frequency."""
    counts = np.bincount(text.values, minlength=len(forms))
    bigrams = count_word_pairs(text, len(forms))
    similarity_graph = _build_similarity_graph(text, forms, bigrams, counts, progress)
    progress("Clustering rarer words", 0.5)
    clusters = _merge_partitions(
        run_chinese_whispers(similarity_graph.minimum(similarity_graph.T)),
        run_chinese_whispers(_build_low_frequency_graph(bigrams, counts)),
    )
    progress("Tagging the text", 0.6)
    tags = tag_tokens(text, forms, _build_tag_lexicon(clusters, similarity_graph))
    # The graphs decide how many tags there are. Brown's method groups them down to `size`, in a hierarchy.
    tag_counts = np.bincount(tags)
    tags = np.argsort(np.argsort(-tag_counts, kind="stable")).astype(np.int32)[tags]
    tag_bigrams = count_word_pairs(RaggedArray(tags, text.offsets), int(np.count_nonzero(tag_counts)))
    hierarchy = run_brown_clustering(
        tag_bigrams, size, lambda stage, share: progress(stage, 0.8 + 0.2 * share)
    )
    return ClassHierarchy(hierarchy.class_of[tags], hierarchy.paths)


def run_chinese_whispers(graph: csr_array) -> np.ndarray:
    """Return each node's cluster in the symmetric `graph`, or -1 for a singleton."""
    order = np.random.default_rng(0).permutation(graph.shape[0])
    labels = _propagate_labels(
        graph.indptr.astype(np.int64), graph.indices.astype(np.int64), graph.data, order
    )
    return np.where(np.bincount(labels)[labels] > 1, labels, -1)


def _build_similarity_graph(
    text: RaggedArray, forms: list[str], bigrams: csr_array, counts: np.ndarray, progress: ProgressCallback
) -> csr_array:
    """Link each frequent word to its nearest neighbours, by suffix and by a context of two tokens."""
    target_count = min(MAX_TARGET_WORDS, max(int(np.count_nonzero(counts >= MIN_TARGET_FREQUENCY)), 1))
    skip_bigrams = count_word_pairs(text, len(counts), 2)
    context_blocks = (bigrams, 1), (bigrams.T.tocsr(), 1), (skip_bigrams, 0.5), (skip_bigrams.T.tocsr(), 0.5)
    vectors = np.hstack(
        [
            np.sqrt(block[:target_count, :FEATURE_WORD_COUNT].toarray(), dtype=np.float32) * weight
            for block, weight in context_blocks
        ]
    )
    vectors = normalize_rows(vectors)
    suffix_ids = [
        np.unique([form[-n:] for form in forms[:target_count]], return_inverse=True)[1]
        for n in SUFFIX_LENGTHS
    ]
    edges = []
    neighbour_count = min(NEAREST_NEIGHBOUR_COUNT, target_count)
    for batch_start in range(0, target_count, ROW_BATCH_SIZE):
        progress("Clustering frequent words", 0.5 * batch_start / target_count)
        cosines = vectors[batch_start : batch_start + ROW_BATCH_SIZE] @ vectors.T
        suffix_mismatches = np.sum(
            [ids[batch_start : batch_start + ROW_BATCH_SIZE, None] != ids for ids in suffix_ids],
            0,
            np.float32,
        )
        cosines *= 1 - SUFFIX_MISMATCH_PENALTY / len(SUFFIX_LENGTHS) * suffix_mismatches
        np.fill_diagonal(cosines[:, batch_start:], 0)
        thresholds = np.partition(cosines, -neighbour_count, axis=1)[:, -neighbour_count, None].clip(
            MIN_SIMILARITY
        )
        rows, columns = np.nonzero(cosines >= thresholds)
        edges.append((1 / (1.001 - cosines[rows, columns].astype(float)), rows + batch_start, columns))
    weights, rows, columns = map(np.concatenate, zip(*edges, strict=True))
    return csr_array((weights, (rows, columns)), bigrams.shape)


def _build_low_frequency_graph(bigrams: csr_array, counts: np.ndarray) -> csr_array:
    """Weight each word pair by its shared significant neighbours, on the side with fewer."""
    cells = bigrams.tocoo()
    expected = counts[cells.row].astype(float) * counts[cells.col] / counts.sum()
    likelihood = 2 * (cells.data * np.log(cells.data / expected) - cells.data + expected)
    significant = (likelihood >= MIN_LOG_LIKELIHOOD) & (cells.data > expected)
    sides = []
    for word, neighbour in ((cells.row, cells.col), (cells.col, cells.row)):
        selected = np.flatnonzero(significant & (word >= LOW_FREQUENCY_MIN_RANK))
        selected = selected[np.lexsort((-likelihood[selected], neighbour[selected]))]
        selected = selected[
            np.arange(len(selected)) - np.searchsorted(neighbour[selected], neighbour[selected])
            < MAX_WORDS_PER_NEIGHBOUR
        ]
        adjacency = csr_array(
            (np.ones(len(selected), np.int32), (word[selected], neighbour[selected])), bigrams.shape
        )
        shared = (adjacency @ adjacency.T).tocoo()
        kept = (shared.data >= MIN_OVERLAP) & (shared.row != shared.col)
        sides.append(csr_array((shared.data[kept], (shared.row[kept], shared.col[kept])), bigrams.shape))
    return sides[0].minimum(sides[1]).astype(float)


def _merge_partitions(frequent_labels: np.ndarray, rare_labels: np.ndarray) -> np.ndarray:
    """Merge each cluster of rarer words into the cluster of frequent words that it overlaps most, if any."""
    word_count = len(frequent_labels)
    in_both = (frequent_labels >= 0) & (rare_labels >= 0)
    overlap = csr_array(
        (np.ones(in_both.sum()), (rare_labels[in_both], frequent_labels[in_both])), (word_count, word_count)
    )
    fallback_labels = np.where(
        np.bincount(rare_labels + 1, minlength=word_count + 1)[1:] >= MIN_CLUSTER_SIZE,
        word_count + np.arange(word_count),
        -1,
    )
    merged_labels = np.where(
        overlap.max(axis=1).toarray() >= MIN_OVERLAP, overlap.argmax(axis=1), fallback_labels
    )
    return np.where((frequent_labels >= 0) | (rare_labels < 0), frequent_labels, merged_labels[rare_labels])


def _build_tag_lexicon(clusters: np.ndarray, similarity_graph: csr_array) -> csr_array:
    """Return tag probabilities (words, tags). An unclustered frequent word gets its neighbours' tags."""
    word_count = len(clusters)
    rank = np.arange(len(clusters))
    has_own_tag = (rank < SINGLETON_TAG_COUNT) | (rank < OPTIONAL_SINGLETON_MAX_RANK) & (clusters < 0)
    clusters = np.where(has_own_tag, 2 * word_count + rank, clusters)
    tags = np.full(word_count, -1)
    tags[clusters >= 0] = np.unique(clusters[clusters >= 0], return_inverse=True)[1]
    known_tags = encode_one_hot(tags).astype(float)
    votes = similarity_graph @ known_tags
    return csr_array(known_tags + votes.multiply(((clusters < 0) / votes.sum(axis=1).clip(1e-9))[:, None]))


@jit_kernel
def _propagate_labels(
    offsets: np.ndarray, neighbours: np.ndarray, weights: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """Give each node, in `order`, the label with the largest total edge weight among its neighbours."""
    labels = np.arange(len(order))
    label_weights = np.zeros(len(order))
    for _ in range(CHINESE_WHISPERS_ITERATIONS):
        for node in order:
            for edge in range(offsets[node], offsets[node + 1]):
                label_weights[labels[neighbours[edge]]] += weights[edge]
            for edge in range(offsets[node], offsets[node + 1]):
                if label_weights[labels[neighbours[edge]]] > label_weights[labels[node]]:
                    labels[node] = labels[neighbours[edge]]
            for edge in range(offsets[node], offsets[node + 1]):
                label_weights[labels[neighbours[edge]]] = 0
    return labels
