"""Finding the ranges in which each translation is a constant number of rows away from its source.

Only sentence lengths are used, since no glossary can be learnt from a corpus that is misaligned throughout.
"""

import numpy as np

from sensift.align.measurements import ShiftedRange
from sensift.core.jit import jit_kernel

MAX_LOCAL_OFFSET = 10  # a larger offset is found if it is the commonest one of the corpus
# Costs are negative log likelihood ratios of a translation against an unrelated sentence.
SWITCH_COST = 12.0  # of a change of offset
MAX_ROW_COST = 3.0
MODEL_CORRELATION_BOUNDS = 0.6, 0.9  # of the log lengths of a sentence and its translation
# A range needs these rows, this correlation at its offset, and this margin over offset 0.
MIN_RANGE_ROWS = 20
MIN_CORRELATION = 0.45
MIN_CORRELATION_MARGIN = 0.2
MIN_Z_SCORE_MARGIN = 1.5  # over the highest z-score that chance gives among all rows and offsets


def find_shifted_ranges(source_lengths: np.ndarray, target_lengths: np.ndarray) -> list[ShiftedRange]:
    """The lengths are in characters, of shape (rows,), and 0 where the text is missing."""
    if min(np.count_nonzero(source_lengths), np.count_nonzero(target_lengths)) < MIN_RANGE_ROWS:
        return []
    source = _standardize_lengths(source_lengths)
    target = _standardize_lengths(target_lengths)
    local_offsets = sorted(range(-MAX_LOCAL_OFFSET, MAX_LOCAL_OFFSET + 1), key=abs)
    commonest_offset = _find_commonest_offset(source, target)
    offsets = np.array(list(dict.fromkeys([*local_offsets, commonest_offset])))
    peak_correlation = _correlate_lengths(source, target, 0, len(source), commonest_offset)
    starts, states = _decode_offsets(
        source, target, offsets, float(np.clip(peak_correlation, *MODEL_CORRELATION_BOUNDS))
    )
    min_z_score = np.sqrt(2 * np.log(len(source) * len(offsets))) + MIN_Z_SCORE_MARGIN
    ranges = []
    end = len(source)
    while end:
        start = int(starts[end - 1])
        if offset := int(offsets[states[end - 1]]):
            correlation = _correlate_lengths(source, target, start, end, offset)
            baseline = _correlate_lengths(source, target, start, end, 0)
            significant_correlation = np.tanh(min_z_score / np.sqrt(end - start))  # Fisher's transformation
            if correlation > max(MIN_CORRELATION, significant_correlation, baseline + MIN_CORRELATION_MARGIN):
                ranges.append(ShiftedRange(start, end, offset))
        end = start
    return ranges[::-1]


def _standardize_lengths(lengths: np.ndarray) -> np.ndarray:
    """Return the z-scores of the log lengths, with NaN for missing text."""
    logs = np.where(lengths > 0, np.log(lengths + 5.0), np.nan)
    return np.asarray((logs - np.nanmean(logs)) / (np.nanstd(logs) + 1e-9))


def _find_commonest_offset(source: np.ndarray, target: np.ndarray) -> int:
    """Return the peak of the cross-correlation."""
    size = 1 << (2 * len(source) - 1).bit_length()
    source_spectrum, target_spectrum = (np.fft.rfft(np.nan_to_num(side), size) for side in (source, target))
    peak = int(np.fft.irfft(source_spectrum.conj() * target_spectrum).argmax())
    return peak if peak < size // 2 else peak - size


def _correlate_lengths(source: np.ndarray, target: np.ndarray, start: int, end: int, offset: int) -> float:
    """Return Pearson's r, or 0 with fewer than `MIN_RANGE_ROWS` pairs or without variance."""
    rows = np.arange(max(start, -offset), min(end, len(target) - offset))
    pairs = np.stack([source[rows], target[rows + offset]])
    pairs = pairs[:, np.isfinite(pairs).all(0)]
    if pairs.shape[1] < MIN_RANGE_ROWS or pairs.std(1).min() < 1e-6:
        return 0
    return float(np.corrcoef(pairs)[0, 1])


@jit_kernel
def _decode_offsets(
    source: np.ndarray, target: np.ndarray, offsets: np.ndarray, correlation: float
) -> tuple[np.ndarray, np.ndarray]:
    """Viterbi search over `offsets`, of which the first is 0. Aligned lengths are bivariate normal.

    Return, for the best path that ends in each row, the start of its last range and the index of its offset.
    """
    costs = np.full(len(offsets), SWITCH_COST / 2)
    costs[0] = 0
    range_starts = np.zeros(len(offsets), np.int64)
    best_starts = np.zeros(len(source), np.int64)
    best_states = np.zeros(len(source), np.int64)
    switch_cost = SWITCH_COST
    variance = 1 - correlation * correlation
    base_cost = np.log(variance) / 2
    for row in range(len(source)):
        best = 0
        for state in range(len(offsets)):
            if costs[state] > switch_cost:
                costs[state] = switch_cost
                range_starts[state] = row
            other = row + offsets[state]
            if 0 <= other < len(target) and not np.isnan(source[row] + target[other]):
                residual = target[other] - correlation * source[row]
                cost = base_cost + (residual * residual / variance - target[other] * target[other]) / 2
                costs[state] += min(max(cost, -MAX_ROW_COST), MAX_ROW_COST)
            if costs[state] < costs[best]:
                best = state
        best_starts[row] = range_starts[best]
        best_states[row] = best
        switch_cost = costs[best] + SWITCH_COST
    return best_starts, best_states
