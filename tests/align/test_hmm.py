from itertools import product

import numpy as np
import pytest

from sensift.align.hmm import (
    FAR_JUMP_INDEX,
    MAX_JUMP,
    OFF_PATH_LINK_WEIGHT,
    SIMD_LANES,
    get_padded_width,
    run_forward_backward,
)


def enumerate_paths(emissions, null_weights, jumps, positions):
    """Return the posteriors and expected jump counts by brute force, summing over every path."""
    words = len(emissions) - 1
    uniform = 1 / (positions + SIMD_LANES)
    choices = [("unlinked", 0), *product(("near", "far", "off_path"), range(positions))]
    posteriors = np.zeros(emissions.shape)
    counts = np.zeros(jumps.shape)
    total = 0.0
    for path in product(*[choices] * words, [("near", positions), ("far", positions)]):
        weight = 1.0
        state = -1
        links = []
        moves = []
        for step, (kind, position) in enumerate(path):
            if kind == "unlinked":
                weight *= null_weights[step]
                continue
            weight *= emissions[step, position]
            links.append((step, position))
            if kind == "off_path":
                weight *= float(OFF_PATH_LINK_WEIGHT) * uniform
                continue
            if kind == "near" and abs(position - state) > MAX_JUMP:
                break
            move = FAR_JUMP_INDEX if kind == "far" else position - state + MAX_JUMP
            weight *= jumps[step, move] * (uniform if kind == "far" else 1)
            moves.append((step, move))
            state = position
        else:
            total += weight
            for link in links:
                posteriors[link] += weight
            for move in moves:
                counts[move] += weight
    return posteriors / total, counts / total


@pytest.mark.parametrize(("words", "positions"), [(1, 1), (3, 2), (2, 7), (2, 8), (2, 17), (4, 2)])
def test_forward_backward_equals_the_sum_over_all_paths(words, positions):
    rng = np.random.default_rng(positions)
    emissions = np.zeros((words + 1, get_padded_width(positions)), np.float32)
    emissions[:words, :positions] = rng.lognormal(0, 2, (words, positions))
    emissions[words, positions] = 1
    null_weights = rng.random(words + 1, np.float32)
    jumps = rng.dirichlet(np.ones(FAR_JUMP_INDEX + 1), words + 1).astype(np.float32)
    counts = np.empty_like(jumps)

    posteriors = run_forward_backward(emissions, null_weights, jumps, positions, counts)

    expected = enumerate_paths(
        emissions.astype(float), null_weights.astype(float), jumps.astype(float), positions
    )
    np.testing.assert_allclose(posteriors, expected[0], atol=1e-5)
    np.testing.assert_allclose(counts, expected[1], atol=1e-5)
