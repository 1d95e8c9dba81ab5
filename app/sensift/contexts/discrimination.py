"""Word sense discrimination of a lexical sample, separately for each lemma."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sensift.clustering.cluto import relabel_by_size
from sensift.contexts.passages import LexicalSampleUse, TokenisedPassages
from sensift.contexts.recipe import Recipe
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.errors import InputError

if TYPE_CHECKING:
    from sensift.contexts.encoder import Encoder

MAX_K = 200


class DiscriminationResult(NamedTuple):
    clusters: np.ndarray  # per use, from 0 within its lemma, largest first
    featureless_count: int  # uses without features, which join their lemma's largest cluster


def check_settings(k: int | None, seed: int) -> None:
    if k is not None and not 1 <= k <= MAX_K:
        raise InputError(f"K, the number of clusters, must be from 1 to {MAX_K}, not {k}.")
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")


def group_indices_by_key(keys: Iterable[str]) -> dict[str, list[int]]:
    """Return the indices of each key, with keys in order of first occurrence."""
    indices = defaultdict(list)
    for index, key in enumerate(keys):
        indices[key].append(index)
    return dict(indices)


def discriminate(
    uses: Sequence[LexicalSampleUse],
    k: int | None = None,
    *,
    seed: int = 0,
    encoder: Encoder | None = None,
    progress: ProgressCallback = ignore_progress,
) -> DiscriminationResult:
    """Cluster `uses` with the default method. With `k=None`, the number of senses is estimated."""
    from sensift.contexts import mixture  # imported lazily to keep start-up fast

    check_settings(k, seed)
    clusters = np.zeros(len(uses), np.int64)
    done_count = 0
    for indices in group_indices_by_key(use.lemma for use in uses).values():
        lemma_uses = [uses[index] for index in indices]

        def report_progress(
            stage: str, share: float, offset: int = done_count, size: int = len(lemma_uses)
        ) -> None:
            progress("Grouping the uses", (offset + share * size) / len(uses))

        report_progress("", 0)
        encoded = encoder.encode_targets(lemma_uses, report_progress) if encoder else None
        features = mixture.extract_features(TokenisedPassages.from_uses(lemma_uses))
        clusters[indices] = relabel_by_size(mixture.cluster_features(features, k, seed, encoded))
        done_count += len(lemma_uses)
    return DiscriminationResult(clusters, 0)


def discriminate_by(
    recipe: Recipe,
    uses: Sequence[LexicalSampleUse],
    k: int | None = None,
    *,
    seed: int = 0,
    training_uses: Sequence[LexicalSampleUse] | None = None,
    training_text: Iterable[str] | None = None,
    progress: ProgressCallback = ignore_progress,
) -> DiscriminationResult:
    """Cluster `uses` with the SenseClusters method that `recipe` describes.

    Features are selected from `training_uses` of the same lemma (local training), from the lines of
    `training_text` (global training), or by default from `uses`.
    """
    # Imported lazily to keep start-up fast.
    from sensift.contexts.features import ContextVectorizer
    from sensift.contexts.senseclusters import SenseClustersPipeline

    check_settings(k, seed)
    if training_uses is not None and training_text is not None:
        raise InputError("Train on other uses (--train) or on running text (--train-text), not on both.")
    lemmas = group_indices_by_key(use.lemma for use in uses)
    training_indices = group_indices_by_key(use.lemma for use in training_uses or ())
    if training_uses is not None and (
        missing := [lemma for lemma in lemmas if lemma not in training_indices]
    ):
        raise InputError(f"The training file has no use of {', '.join(missing[:5])}.")
    global_vectorizer = (
        None
        if training_text is None
        else ContextVectorizer(TokenisedPassages.from_texts(training_text), recipe)
    )
    if global_vectorizer and not global_vectorizer.passages.words:
        raise InputError("The training text is empty.")

    clusters = np.zeros(len(uses), np.int64)
    featureless_count = 0
    for lemma_index, (lemma, indices) in enumerate(lemmas.items()):
        progress("Grouping the uses", lemma_index / len(lemmas))
        contexts = TokenisedPassages.from_uses([uses[index] for index in indices])
        training_passages = (
            TokenisedPassages.from_uses([training_uses[index] for index in training_indices[lemma]])
            if training_uses
            else contexts
        )
        vectorizer = global_vectorizer or ContextVectorizer(training_passages, recipe)
        pipeline = SenseClustersPipeline(vectorizer.build_vector_space(contexts), recipe, seed)
        cluster_count = k or pipeline.choose_k(recipe.method, recipe.criterion, recipe.stop)
        clusters[indices] = relabel_by_size(
            pipeline.assign_labels(recipe.method, recipe.criterion, cluster_count)
        )
        featureless_count += len(indices) - len(pipeline.rows_with_features)
    return DiscriminationResult(clusters, featureless_count)
