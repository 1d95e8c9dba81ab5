"""A sample of uses whose pairs are all compared. What is found for them is interpolated to the other uses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import inv

from sensift.core.jit import map_in_threads
from sensift.senses.evidence import mix_bits
from sensift.senses.word_features import WordFeatures

MAX_LANDMARKS = 500
CONTEXT_WEIGHT = 3  # of the mean context view, which is sparser than the mean primary view
RIDGE_PENALTY = 1


def invert_with_ridge(gram_matrix: np.ndarray) -> np.ndarray:
    return np.asarray(
        inv(gram_matrix + RIDGE_PENALTY * np.eye(len(gram_matrix), dtype=np.float32), assume_a="pos")
    )


@dataclass(frozen=True)
class Landmarks:
    """All matrices have the shape (len(uses), len(uses))."""

    word: WordFeatures
    uses: np.ndarray  # ascending

    @cached_property
    def view_similarities(self) -> dict[str, np.ndarray]:
        views = {**self.word.primary_views, **self.word.context_views}
        matrices = map_in_threads(lambda view: view.compute_gram_matrix(self.uses), views.values())
        return dict(zip(views, matrices, strict=True))

    @cached_property
    def primary_similarities(self) -> np.ndarray:
        return np.asarray(np.mean([self.view_similarities[name] for name in self.word.primary_views], axis=0))

    @cached_property
    def context_similarities(self) -> np.ndarray:
        return np.asarray(np.mean([self.view_similarities[name] for name in self.word.context_views], axis=0))

    @cached_property
    def overall_similarities(self) -> np.ndarray:
        return np.asarray(self.primary_similarities + CONTEXT_WEIGHT * self.context_similarities)

    @cached_property
    def encoder_similarities(self) -> np.ndarray | None:
        if self.word.encode_uses is None:
            return None
        vectors = self.word.encode_uses(self.uses)
        return np.asarray(vectors @ vectors.T)

    @cached_property
    def _inverse(self) -> np.ndarray:
        return invert_with_ridge(self.overall_similarities)

    def interpolate_values(self, values: np.ndarray) -> np.ndarray:
        """Extend `values` (landmarks, columns) to (uses, columns), by kernel ridge regression."""
        coefficients = self._inverse @ values.astype(np.float32)
        interpolated = np.zeros((len(self.word), values.shape[1]), np.float32)
        for views, weight in (self.word.primary_views, 1), (self.word.context_views, CONTEXT_WEIGHT):
            for view in views.values():
                interpolated += view.combine_similarities(self.uses, coefficients * (weight / len(views)))
        interpolated[self.uses] = values
        return interpolated


def select_landmarks(word: WordFeatures, seed: int) -> Landmarks:
    """Sample by a hash of the position, so that a few more or fewer uses hardly change the sample."""
    counted_uses = np.flatnonzero(word.vectors.is_counted)
    priorities = mix_bits(word.evidence.position_hashes[counted_uses] + np.uint64(seed % 2**64))
    return Landmarks(word, np.sort(counted_uses[np.argsort(priorities, kind="stable")[:MAX_LANDMARKS]]))
