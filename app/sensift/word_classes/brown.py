"""Brown classes: maximise the mutual information of adjacent classes (Brown et al. 1992).

Brown merges words one at a time, at a cost of C² for each word. The exchange algorithm (Kneser and Ney 1993)
raises the same objective by moving each word to its best class, at a cost of C for each of its neighbours'
classes. Brown's merging then builds the hierarchy over the C classes.

With f(n) = n log n, the objective is the sum of f over the counts of pairs of classes, less the sums of f
over the counts of first and of second classes.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensift.core.jit import jit_kernel
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.sparse_vectors import encode_one_hot

MAX_ITERATIONS = 12
CONVERGENCE_MOVE_SHARE = 0.01  # stop after a sweep that moves at most this share of the words
WORD_BATCH_SIZE = 2000  # between reports of progress

_N_LOG_N = np.arange(1 << 14) * np.log(np.arange(1 << 14).clip(1))


class ClassHierarchy(NamedTuple):
    class_of: np.ndarray  # int32, into `paths`
    paths: list[str]  # each class's path from the root, in 0s and 1s; sorted


def run_brown_clustering(
    bigrams: csr_array, size: int, progress: ProgressCallback = ignore_progress
) -> ClassHierarchy:
    """Return at most `size` classes. `bigrams` is (words, words), most frequent words first."""
    word_count = bigrams.shape[0]
    size = min(size, word_count)
    # The most frequent words seed the classes. The rest start in an extra class that the first sweep empties.
    class_of = np.arange(word_count, dtype=np.int32).clip(max=size)
    counts = count_class_bigrams(bigrams, class_of, size + 1)
    state = class_of, np.bincount(class_of, minlength=size + 1), counts, counts.T.copy()
    following, preceding = [
        (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)
        for matrix in (bigrams, bigrams.T.tocsr())
    ]
    for sweep in range(MAX_ITERATIONS):
        move_count = 0
        for batch_start in range(0, word_count, WORD_BATCH_SIZE):
            progress("Sorting words into classes", 0.9 * (sweep + batch_start / word_count) / MAX_ITERATIONS)
            batch_end = min(batch_start + WORD_BATCH_SIZE, word_count)
            move_count += _run_exchange_sweep(batch_start, batch_end, following, preceding, *state, _N_LOG_N)
        if move_count <= CONVERGENCE_MOVE_SHARE * word_count:
            break
    progress("Building the hierarchy", 0.9)
    paths, path_indices = np.unique(compute_class_paths(counts[:size, :size]), return_inverse=True)
    return ClassHierarchy(path_indices.astype(np.int32)[class_of], paths.tolist())


def count_class_bigrams(bigrams: csr_array, class_of: np.ndarray, size: int) -> np.ndarray:
    """Return the class bigram counts, shape (size, size), for the per-word classes `class_of`."""
    members = encode_one_hot(class_of, size).astype(np.int64)
    return np.asarray((members.T @ bigrams @ members).toarray(order="C"))


def compute_mutual_information(counts: np.ndarray) -> float:
    """Return the mutual information of adjacent classes in bits, from their bigram counts."""
    first, second = np.nonzero(counts)
    pairs = counts[first, second].astype(float)
    total = counts.sum()
    return float(
        pairs @ np.log2(pairs * total / counts.sum(1)[first] / counts.sum(0)[second]) / max(total, 1)
    )


def compute_merge_order(counts: np.ndarray) -> list[list[int]]:
    """Return the (survivor, absorbed) class pairs; each merge loses the least mutual information."""
    merges: list[list[int]] = _merge_classes(counts.astype(np.int64), _N_LOG_N).tolist()
    return merges


def compute_class_paths(counts: np.ndarray) -> list[str]:
    paths = ["" if len(counts) > 1 else "0"] * len(counts)
    for survivor, absorbed in reversed(compute_merge_order(counts)):
        paths[absorbed] = paths[survivor] + "1"
        paths[survivor] += "0"
    return paths


@jit_kernel
def _compute_n_log_n(count: int, n_log_n: np.ndarray) -> float:
    return float(n_log_n[np.uint64(count)] if count < len(n_log_n) else count * np.log(count))


@jit_kernel
def _compute_pooling_gain(left: int, right: int, n_log_n: np.ndarray) -> float:
    """Return f(left + right) - f(left) - f(right): the change in the objective when two counts are pooled."""
    return (
        _compute_n_log_n(left + right, n_log_n)
        - _compute_n_log_n(left, n_log_n)
        - _compute_n_log_n(right, n_log_n)
    )


@jit_kernel
def _run_exchange_sweep(
    start: int,
    end: int,
    following: tuple[np.ndarray, ...],
    preceding: tuple[np.ndarray, ...],
    class_of: np.ndarray,
    sizes: np.ndarray,
    counts: np.ndarray,
    transposed: np.ndarray,
    n_log_n: np.ndarray,
) -> int:
    """Move each word in `range(start, end)` to its best class, and return the number of moves."""
    class_count = len(sizes) - 1
    totals = np.zeros((2, class_count + 1), np.int64)  # as the first and as the second of a pair
    for first_class in range(class_count + 1):
        for other_class in range(class_count + 1):
            totals[0, first_class] += counts[first_class, other_class]
            totals[1, other_class] += counts[first_class, other_class]
    neighbour_counts = np.zeros((2, class_count + 1), np.int64)
    gains = np.empty(class_count)
    move_count = 0
    for word in range(start, end):
        old_class = class_of[word]
        if sizes[old_class] == 1 and old_class < class_count:
            continue
        neighbour_counts[:] = 0
        self_bigram_count = 0
        following_count = 0
        preceding_count = 0
        for side, (offsets, neighbours, bigram_counts) in enumerate((following, preceding)):
            for index in range(offsets[word], offsets[word + 1]):
                following_count = following_count + bigram_counts[index] * (1 - side)
                preceding_count = preceding_count + bigram_counts[index] * side
                if neighbours[index] == word:
                    self_bigram_count = bigram_counts[index]
                else:
                    neighbour_counts[side, class_of[neighbours[index]]] += bigram_counts[index]
        new_class = old_class
        for sign in (-1, 1):  # take the word out of its class, then put it into the best one
            for other_class in range(class_count + 1):
                if neighbour_counts[0, other_class] or neighbour_counts[1, other_class]:
                    counts[new_class, other_class] += sign * neighbour_counts[0, other_class]
                    counts[other_class, new_class] += sign * neighbour_counts[1, other_class]
                    transposed[other_class, new_class] = counts[new_class, other_class]
                    transposed[new_class, other_class] = counts[other_class, new_class]
            counts[new_class, new_class] += sign * self_bigram_count
            transposed[new_class, new_class] = counts[new_class, new_class]
            totals[0, new_class] += sign * following_count
            totals[1, new_class] += sign * preceding_count
            sizes[new_class] += sign
            if sign == 1:
                break
            for candidate in range(class_count):
                gains[candidate] = -_compute_pooling_gain(
                    totals[0, candidate], following_count, n_log_n
                ) - _compute_pooling_gain(totals[1, candidate], preceding_count, n_log_n)
                if (
                    neighbour_counts[0, candidate] or neighbour_counts[1, candidate] or self_bigram_count
                ):  # within the class, three counts join at once
                    within = counts[candidate, candidate]
                    right = neighbour_counts[0, candidate]
                    left = neighbour_counts[1, candidate]
                    gains[candidate] += _compute_n_log_n(
                        within + right + left + self_bigram_count, n_log_n
                    ) + _compute_n_log_n(within, n_log_n)
                    gains[candidate] -= _compute_n_log_n(within + right, n_log_n) + _compute_n_log_n(
                        within + left, n_log_n
                    )
            for side, matrix in enumerate((transposed, counts)):
                for other_class in range(class_count + 1):
                    added = neighbour_counts[side, other_class]
                    if added:
                        for candidate in range(class_count):
                            gains[candidate] += _compute_n_log_n(
                                matrix[other_class, candidate] + added, n_log_n
                            ) - _compute_n_log_n(matrix[other_class, candidate], n_log_n)
            for candidate in range(class_count):
                if new_class == class_count or gains[candidate] > gains[new_class] + 1e-6:
                    new_class = candidate
        class_of[word] = new_class
        move_count += new_class != old_class
    return move_count


@jit_kernel
def _merge_classes(counts: np.ndarray, n_log_n: np.ndarray) -> np.ndarray:
    """Return the (survivor, absorbed) class pairs in merge order, shape (classes - 1, 2)."""
    class_count = len(counts)
    transposed = counts.T.copy()
    gains = np.zeros((class_count, class_count))
    merges = np.empty((class_count - 1, 2), np.int64)
    active = np.arange(class_count)
    for left in range(class_count):
        for right in range(left):
            gains[right, left] = _compute_merge_gain(counts, transposed, right, left, n_log_n)
    for step in range(class_count - 1):
        active_count = class_count - step
        survivor = active[0]
        absorbed = active[1]
        for n in range(active_count):
            for m in range(n + 1, active_count):
                if gains[active[n], active[m]] > gains[survivor, absorbed]:
                    survivor = active[n]
                    absorbed = active[m]
        merges[step, 0] = survivor
        merges[step, 1] = absorbed
        for n in range(active_count - 1):
            active[n] = active[n + 1] if active[n] >= absorbed else active[n]
        # Every other pair's gain has a term for each of the two classes, which now become one term.
        for matrix in (counts, transposed):
            for n in range(active_count - 1):
                a = matrix[survivor, active[n]]
                b = matrix[absorbed, active[n]]
                for m in range(n + 1, active_count - 1 if a or b else 0):
                    c = matrix[survivor, active[m]]
                    d = matrix[absorbed, active[m]]
                    if c or d:
                        change = (
                            _compute_pooling_gain(a + b, c + d, n_log_n)
                            - _compute_pooling_gain(a, c, n_log_n)
                            - _compute_pooling_gain(b, d, n_log_n)
                        )
                        gains[active[n], active[m]] += change
        for matrix in (counts, transposed):
            for n in range(class_count):
                matrix[survivor, n] = matrix[survivor, n] + matrix[absorbed, n]
                matrix[absorbed, n] = 0
            for n in range(class_count):
                matrix[n, survivor] = matrix[n, survivor] + matrix[n, absorbed]
                matrix[n, absorbed] = 0
        for n in range(active_count - 1):
            left = min(survivor, active[n])
            right = max(survivor, active[n])
            gains[left, right] = _compute_merge_gain(counts, transposed, left, right, n_log_n)
    return merges


@jit_kernel
def _compute_merge_gain(
    counts: np.ndarray, transposed: np.ndarray, left: int, right: int, n_log_n: np.ndarray
) -> float:
    """Return the change in the objective if two classes merge. It is never positive."""
    gain = _compute_pooling_gain(
        counts[left, left] + counts[right, left], counts[left, right] + counts[right, right], n_log_n
    )
    gain -= _compute_pooling_gain(counts[left, left], counts[left, right], n_log_n)
    gain -= _compute_pooling_gain(counts[right, left], counts[right, right], n_log_n)
    for matrix in (counts, transposed):
        left_total = 0
        right_total = 0
        for n in range(len(counts)):
            gain += _compute_pooling_gain(matrix[left, n], matrix[right, n], n_log_n)
            left_total = left_total + matrix[left, n]
            right_total = right_total + matrix[right, n]
        gain -= _compute_pooling_gain(left_total, right_total, n_log_n)
    return gain
