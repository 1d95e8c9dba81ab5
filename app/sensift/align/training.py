"""Training the two HMMs to agree (Liang, Taskar & Klein 2006), by incremental EM.

A batch's counts are subtracted from the table, the batch is realigned with the counts of the other rows, and
its new counts are added. So a rare word cannot support its own links, and the model improves within a pass:
a large corpus needs only two.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from sensift.align.hmm import FAR_JUMP_INDEX, MAX_JUMP
from sensift.align.link_counts import (
    WEIGHTED_LINK_DTYPE,
    LinkCountTable,
    create_link_count_table,
    update_counts,
)
from sensift.align.posteriors import WordClassParameters, find_candidate_links
from sensift.align.stems import CLASS_COUNT, StemmedSide
from sensift.core.jit import map_in_threads
from sensift.core.progress import ProgressCallback

MIN_BATCH_COUNT = 32
BATCH_ROWS = 2048
CHUNK_ROWS = 256  # one thread's share of a batch
# The rest was chosen on the even gold pairs of Hansards and XL-WA together.
SAMPLE_ROWS = 4000
JUMP_PRIOR = 20
AFFINITY_PRIOR = 2
AFFINITY_EXPONENT = 1.3


class TrainingPass(NamedTuple):
    uses_full_corpus: bool  # the whole corpus, or a sample
    min_posterior_sum: float  # the least sum of a link's two posteriors
    exponent: float  # a link's weight is the product of its posteriors, to this power
    learns_word_order: bool  # whether jumps are learnt, and links compete for words


WARMUP_PASS = TrainingPass(
    uses_full_corpus=False, min_posterior_sum=0.01, exponent=0.5, learns_word_order=False
)
SAMPLE_PASS = TrainingPass(
    uses_full_corpus=False, min_posterior_sum=0.08, exponent=0.8, learns_word_order=True
)
FULL_PASS = SAMPLE_PASS._replace(uses_full_corpus=True)
TRAINING_SCHEDULE = [WARMUP_PASS] * 3 + [SAMPLE_PASS] * 2 + [FULL_PASS] * 2
MIN_LINK_WEIGHT_RATIO = 0.3  # of a pass's `min_posterior_sum`, for a link to be counted


def make_initial_jumps() -> np.ndarray:
    short_jumps = 0.6 ** np.abs(np.arange(-MAX_JUMP, MAX_JUMP + 1) - 1)
    return np.asarray(np.append(short_jumps / short_jumps.sum(), 1) / 2)


def estimate_jumps(counts: np.ndarray) -> np.ndarray:
    """Return the factors P(jump | previous class) and P(jump | next class) / P(jump) of each jump."""
    overall = counts[:, :1].sum(2, keepdims=True) + make_initial_jumps()
    overall /= overall.sum(-1, keepdims=True)
    jumps = counts + JUMP_PRIOR * overall
    jumps /= jumps.sum(-1, keepdims=True)
    jumps[:, 1:] /= overall
    return np.asarray(jumps.astype(np.float32))


def estimate_affinity(class_link_counts: np.ndarray, source: StemmedSide, target: StemmedSide) -> np.ndarray:
    expected_shares = np.outer(
        source.class_counts / len(source.words), target.class_counts / len(target.words)
    )
    ratio = (class_link_counts + AFFINITY_PRIOR) / (
        expected_shares * class_link_counts.sum() + AFFINITY_PRIOR
    )
    return np.asarray((ratio**AFFINITY_EXPONENT).astype(np.float32))


def weight_candidate_links(candidates: np.ndarray, training_pass: TrainingPass) -> np.ndarray:
    weights = (candidates["forward"] * candidates["backward"]) ** np.float32(training_pass.exponent)
    kept = np.flatnonzero(weights > MIN_LINK_WEIGHT_RATIO * training_pass.min_posterior_sum)
    links = np.empty(len(kept), WEIGHTED_LINK_DTYPE)
    links["weight"] = weights[kept]
    for name in ("row", "source", "target"):
        links[name] = candidates[name][kept]
    return links


@dataclass
class RowChunk:
    """A set of rows, and the links that they currently contribute to the table."""

    rows: np.ndarray
    counted_links: np.ndarray = field(default_factory=lambda: np.empty(0, WEIGHTED_LINK_DTYPE))
    last_pass: TrainingPass | None = None


def make_batches(rows: np.ndarray) -> list[list[RowChunk]]:
    """Split `rows` into batches of chunks. Adjacent rows share rare words, so they are separated."""
    batch_count = min(len(rows), max(MIN_BATCH_COUNT, len(rows) // BATCH_ROWS))
    chunk_count = -(-(len(rows) // batch_count) // CHUNK_ROWS)
    return [
        [RowChunk(part.copy()) for part in np.array_split(rows[batch_index::batch_count], chunk_count)]
        for batch_index in range(batch_count)
    ]


def run_e_step(
    table: LinkCountTable,
    class_parameters: WordClassParameters,
    source: StemmedSide,
    target: StemmedSide,
    training_pass: TrainingPass,
    learn_jumps: bool,
    chunk: RowChunk,
) -> tuple[np.ndarray, np.ndarray]:
    """Return a chunk's candidate links, and its expected jump counts (empty unless `learn_jumps`)."""
    jumps = np.zeros((2, 2, CLASS_COUNT * learn_jumps, FAR_JUMP_INDEX + 1), np.float32)
    previous_links = (
        chunk.counted_links
        if chunk.last_pass and chunk.last_pass.learns_word_order
        else chunk.counted_links[:0]
    )
    candidates = find_candidate_links(
        table,
        class_parameters,
        source,
        target,
        chunk.rows,
        previous_links,
        training_pass.min_posterior_sum,
        jumps,
    )
    chunk.counted_links = weight_candidate_links(candidates, training_pass)
    chunk.last_pass = training_pass
    return candidates, jumps


def train_aligner(
    source: StemmedSide, target: StemmedSide, progress: ProgressCallback
) -> Iterator[list[np.ndarray]]:
    """Yield the final candidate links per batch, one array per chunk. Rows with an empty side are skipped."""
    rows = np.flatnonzero((source.lengths > 0) & (target.lengths > 0))
    if not len(rows):
        return
    batches = make_batches(rows)
    sample = batches[: -(-SAMPLE_ROWS * len(batches) // len(rows))]
    table = create_link_count_table(source, target)
    jumps = np.zeros((2, 2, CLASS_COUNT, FAR_JUMP_INDEX + 1), np.float32)
    completed_batches = 0
    total_batches = sum(
        len(batches if training_pass.uses_full_corpus else sample) for training_pass in TRAINING_SCHEDULE
    )

    for pass_number, training_pass in enumerate(TRAINING_SCHEDULE, 1):
        is_last_pass = pass_number == len(TRAINING_SCHEDULE)
        class_parameters = WordClassParameters(
            estimate_jumps(jumps), estimate_affinity(table.class_link_counts, source, target)
        )
        jumps[:] = 0
        table.class_link_counts[:] = 0
        for index, batch in enumerate(batches if training_pass.uses_full_corpus else sample):
            progress("Aligning words", completed_batches / total_batches)
            completed_batches += 1
            learn_jumps = training_pass.learns_word_order and not is_last_pass and index < 3 * len(sample)
            for chunk in batch:
                if chunk.last_pass:
                    update_counts(table, source, target, chunk.rows, chunk.counted_links, -1)
            results = map_in_threads(
                partial(run_e_step, table, class_parameters, source, target, training_pass, learn_jumps),
                batch,
            )
            for chunk, (_, chunk_jumps) in zip(batch, results, strict=True):
                update_counts(table, source, target, chunk.rows, chunk.counted_links, 1)
                if learn_jumps:
                    jumps += chunk_jumps
            if is_last_pass:
                batch.clear()  # its links are not needed again
                yield [candidates for candidates, _ in results]
