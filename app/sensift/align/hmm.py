"""Forward-backward for the HMM of Vogel, Ney & Tillmann (1996), in time linear in the number of cells.

The model emits the words of one side in order. Its state is a position on the other side, from -1 before
the first word to one past the last. A word either jumps to a position and is linked there, or keeps the state
and is unlinked or linked off-path to any position, like a clause-final German verb.

Short jumps have a probability each and all others share one, so a step is a small convolution, not a product
with a matrix.
"""

from typing import Any

import numpy as np
from numba.np.unsafe import ndarray

from sensift.core.jit import jit_kernel

MAX_JUMP = 7  # jumps from -MAX_JUMP to MAX_JUMP have separate probabilities
FAR_JUMP_INDEX = 2 * MAX_JUMP + 1  # the index of the uniform long jump, after those of the short jumps
# Tuned on the even pairs of Hansards and XL-WA.
OFF_PATH_LINK_WEIGHT = np.float32(0.02)
SIMD_LANES = 8  # rows are padded to a multiple of this, so that vectorised loops have no remainder

to_fixed_tuple: Any = ndarray.to_fixed_tuple  # a tuple stays in registers


@jit_kernel
def get_padded_width(position_count: int) -> int:
    """Return the smallest multiple of `SIMD_LANES` that holds the positions and the end state."""
    return (position_count + SIMD_LANES) // SIMD_LANES * SIMD_LANES


@jit_kernel
def convolve_at(weights: tuple[float, ...], values: np.ndarray, position: int) -> float:
    """Return the dot product of the `FAR_JUMP_INDEX` weights and `values[position:]`.

    It is unrolled because a loop stops the compiler from vectorising the caller, which is three times slower.
    """

    def compute_term(k: int) -> float:
        value: float = values[np.uint64(position + k)]
        return weights[k] * value

    def sum_five_terms(k: int) -> float:
        return (
            compute_term(k)
            + compute_term(k + 1)
            + compute_term(k + 2)
            + compute_term(k + 3)
            + compute_term(k + 4)
        )

    return sum_five_terms(0) + sum_five_terms(5) + sum_five_terms(10)


@jit_kernel
def run_forward_backward(
    emissions: np.ndarray,
    null_weights: np.ndarray,
    jumps: np.ndarray,
    position_count: int,
    jump_counts: np.ndarray,
) -> np.ndarray:
    """Return the posterior of each step's link to each position, with the shape of `emissions`.

    There is one step per word and a last one that emits the end. `emissions` is (steps, width),
    `null_weights` (steps,) and `jumps` (steps, FAR_JUMP_INDEX + 1). Unless `jump_counts` is empty, it is
    filled with the expected jump counts of each step.
    """
    step_count, width = emissions.shape
    one = np.float32(1)
    uniform = one / np.float32(position_count + SIMD_LANES)
    posteriors = np.empty((step_count, width), np.float32)
    # The state distribution before each step, padded with MAX_JUMP zeros on either side.
    state = np.zeros((step_count + 1, width + 2 * MAX_JUMP), np.float32)
    state[0, MAX_JUMP - 1] = 1
    scales = np.empty(step_count, np.float32)
    stay_weights = np.zeros(step_count, np.float32)
    for step in range(step_count - 1):
        total = np.float32(0)
        for position in range(width):
            total += emissions[step, position]
        stay_weights[step] = null_weights[step] + OFF_PATH_LINK_WEIGHT * uniform * total

    for step in range(step_count):
        short_jumps = to_fixed_tuple(jumps[step], FAR_JUMP_INDEX)[::-1]
        far_jump = jumps[step, FAR_JUMP_INDEX] * uniform
        previous_state = state[step]
        stay_weight = stay_weights[step]
        total = stay_weight
        for position in range(width):
            transition = far_jump + convolve_at(short_jumps, previous_state, position)
            forward = transition * emissions[step, position]
            posteriors[step, position] = forward
            total += forward
        scale = one / total
        scales[step] = scale
        state[step + 1, MAX_JUMP - 1] = state[step, MAX_JUMP - 1] * stay_weight * scale
        for position in range(width):
            state[step + 1, position + MAX_JUMP] = (
                posteriors[step, position] + stay_weight * previous_state[position + MAX_JUMP]
            ) * scale

    backward = np.ones(width, np.float32)
    emitted_backward = np.zeros(width + 2 * MAX_JUMP, np.float32)
    for step in range(step_count - 1, -1, -1):
        scale = scales[step]
        total = np.float32(0)
        jump_mass = total
        for position in range(width):
            scaled_backward = backward[position] * scale
            posterior = posteriors[step, position] * scaled_backward
            posteriors[step, position] = posterior
            scaled_backward = scaled_backward * emissions[step, position]
            emitted_backward[position + MAX_JUMP] = scaled_backward
            total += scaled_backward
            jump_mass += posterior
        short_jumps = to_fixed_tuple(jumps[step], FAR_JUMP_INDEX)
        far_jump = jumps[step, FAR_JUMP_INDEX] * uniform * total
        if len(jump_counts):
            jump_counts[step, FAR_JUMP_INDEX] = far_jump
            for jump in range(FAR_JUMP_INDEX):
                total = np.float32(0)
                previous_state = state[step, FAR_JUMP_INDEX - 1 - jump :]
                for position in range(width):
                    total += emitted_backward[position + MAX_JUMP] * previous_state[position]
                jump_counts[step, jump] = total * short_jumps[jump]
        stay_weight = stay_weights[step] * scale
        for position in range(width):
            backward[position] = (
                far_jump
                + stay_weight * backward[position]
                + convolve_at(short_jumps, emitted_backward, position)
            )
        if step < step_count - 1:
            off_path_weight = (
                max(one - jump_mass, np.float32(0)) * OFF_PATH_LINK_WEIGHT * uniform / stay_weights[step]
            )
            for position in range(width):
                posteriors[step, position] += off_path_weight * emissions[step, position]
    return posteriors
