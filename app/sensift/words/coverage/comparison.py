"""Comparing a word's uses with senses, by two fitted models. `python -m benchmarks.audit --fit` fits them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensift.core.jit import single_threaded_blas
from sensift.core.linear_model import Weights, predict_probabilities
from sensift.core.owner_cache import cache_on_owner
from sensift.words.analysis import WordAnalysis
from sensift.words.coverage.cells import Cells, get_cells
from sensift.words.coverage.descriptions import SenseDescription
from sensift.words.coverage.features import average_by_group, compute_match_features
from sensift.words.coverage.gaps import GapCandidates

WEIGHTS_PATH = Path(__file__).with_name("model_weights.json")
FITTED_SENSE_COUNT = 12  # the mean of the gold entries
MIN_GAP_SCORE = 0.08
MIN_SEED_PROBABILITY = 0.25
MIN_SEED_RATIO = 1.5  # of a seed's best probability to its second best
MAX_SEEDS_PER_SENSE = 12
SENSE_BATCH_SIZE = 50  # bounds the memory of the features


class Gap(NamedTuple):
    uses: np.ndarray  # ascending
    score: float  # from 0 to 1: how likely the uses are a sense that the entry lacks


@dataclass(frozen=True)
class EntryComparison:
    cells: Cells
    sample_probabilities: np.ndarray  # (len(cells.sample), senses): that the use has the sense
    cell_probabilities: np.ndarray  # (cells, senses)
    gaps: list[Gap]  # disjoint, best first

    def assign_senses(self, min_probability: float) -> np.ndarray:
        """Return each use's most likely sense index, or -1 if that is below `min_probability`."""
        scores = np.pad(self.cell_probabilities, ((0, 1), (1, 0)))
        scores[:, 0] = min_probability
        return np.asarray(scores.argmax(axis=1)[self.cells.of_use] - 1)

    def select_seeds(self, is_excluded: np.ndarray) -> np.ndarray:
        """Return a sense index for the uses that match one sense most clearly, and -1 for all others.

        A wrong seed propagates through the suggestions, whereas a missing one costs only a verdict.
        """
        sample = self.cells.sample
        probabilities = np.pad(self.sample_probabilities, ((0, 0), (0, 2)))
        second, best = np.sort(probabilities, axis=1)[:, -2:].T
        is_clear = (best >= MIN_SEED_PROBABILITY) & (best >= MIN_SEED_RATIO * second) & ~is_excluded[sample]
        winners = np.where(is_clear, probabilities.argmax(axis=1), -1)
        labels = np.full(len(is_excluded), -1)
        for sense in np.unique(winners[is_clear]).tolist():
            rows = np.flatnonzero(winners == sense)
            labels[
                sample[rows[np.argsort(second[rows] - best[rows], kind="stable")[:MAX_SEEDS_PER_SENSE]]]
            ] = sense
        return labels


@cache
def load_weights() -> Mapping[str, Weights]:
    """Return the weights of the models "matches" and "gaps"."""
    weights: Mapping[str, Weights] = json.loads(WEIGHTS_PATH.read_bytes())
    return weights


@cache_on_owner
@single_threaded_blas()
def compare_senses(word: WordAnalysis, senses: tuple[SenseDescription, ...]) -> EntryComparison:
    """Match the uses of `word` with `senses`, and find the groups of uses that none of them covers."""
    cells = get_cells(word)
    probabilities = np.zeros((len(cells.sample), len(senses)), np.float32)
    is_listed = np.zeros_like(probabilities)
    if not len(cells.sample):
        return EntryComparison(cells, probabilities, probabilities, [])
    for start in range(0, len(senses), SENSE_BATCH_SIZE):
        batch = slice(start, start + SENSE_BATCH_SIZE)
        features = compute_match_features(word, cells.sample, senses[batch])
        probabilities[:, batch] = predict_probabilities(features, load_weights()["matches"])
        is_listed[:, batch] = features.get("equivalent_linked", 0)
    candidates = list_gap_candidates(cells, probabilities, is_listed)
    gaps = find_gaps(candidates, load_weights()["gaps"])
    return EntryComparison(cells, adjust_to_sense_count(probabilities), candidates.probabilities, gaps)


def adjust_to_sense_count(probabilities: np.ndarray) -> np.ndarray:
    """Raise `probabilities` (uses, senses) for an entry with fewer senses than the model was fitted on."""
    factor = max(1, FITTED_SENSE_COUNT / max(probabilities.shape[1], 1))
    return np.asarray(factor * probabilities / (1 + (factor - 1) * probabilities))


def list_gap_candidates(cells: Cells, probabilities: np.ndarray, is_listed: np.ndarray) -> GapCandidates:
    """Both arrays are (len(cells.sample), senses). `is_listed` marks the links to a sense's equivalents."""
    sample_cells = cells.of_use[cells.sample]
    cell_probabilities = average_by_group(adjust_to_sense_count(probabilities), sample_cells)
    return GapCandidates(cells, cell_probabilities, average_by_group(is_listed, sample_cells))


def find_gaps(candidates: GapCandidates, weights: Weights) -> list[Gap]:
    if not len(candidates.masks):
        return []
    selected = candidates.select_gaps(candidates.compute_scores(weights))
    return [
        Gap(candidates.cells.list_uses(mask), score) for mask, score in selected if score >= MIN_GAP_SCORE
    ]
