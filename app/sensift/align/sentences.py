"""Sentence alignment: by length first, then by the lexicon that the word aligner learns from the result."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from sensift.align.beads import AlignmentDocument, align_by_length, align_by_words
from sensift.align.passage_scoring import Glossary, build_glossaries, count_stems
from sensift.align.stems import StemmedSide, stem_side
from sensift.align.words import align_words
from sensift.core.jit import map_in_threads
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.ragged import lengths_to_offsets
from sensift.corpus.tokens import tokenise

# The indices of source sentences and of their translations. Either list may be empty.
Bead = tuple[list[int], list[int]]

REALIGNMENT_ITERATIONS = 2
PROGRESS_STAGE = "Aligning sentences"


def align_sentences(
    source: Sequence[str], target: Sequence[str], progress: ProgressCallback = ignore_progress
) -> list[Bead]:
    """Return the beads in document order. Every sentence is in exactly one bead."""
    return align_documents([(source, target)], progress)[0]


def align_documents(
    pairs: Sequence[tuple[Sequence[str], Sequence[str]]], progress: ProgressCallback = ignore_progress
) -> list[list[Bead]]:
    """Return the beads of each document pair, using one lexicon trained on all pairs."""
    if not pairs:
        return []
    progress(PROGRESS_STAGE, 0)
    texts = [list(chain.from_iterable(pair[side] for pair in pairs)) for side in (0, 1)]
    sides = [stem_side(tokenise("und", sentences)) for sentences in texts]
    starts = np.stack([lengths_to_offsets([len(pair[side]) for pair in pairs]) for side in (0, 1)], 1)
    character_offsets = [
        lengths_to_offsets([len("".join(s.split())) for s in sentences]) for sentences in texts
    ]

    def align_all_pairs[Result](
        align: Callable[[AlignmentDocument, AlignmentDocument], Result],
        path: np.ndarray,
        length_ratio: float,
        iteration: int = 0,
    ) -> list[Result]:
        """Align each document pair, with glossaries trained on the beads of the corpus-wide `path`."""
        scaled_offsets = character_offsets[0] * 1.0, character_offsets[1] * length_ratio
        glossaries = learn_glossaries(
            sides,
            path,
            lambda _, share: progress(PROGRESS_STAGE, (iteration + share / 2) / REALIGNMENT_ITERATIONS),
        )

        def iter_documents(pair_index: int) -> Iterator[AlignmentDocument]:
            for side in (0, 1):
                yield AlignmentDocument(
                    glossaries[side],
                    scaled_offsets[side],
                    np.arange(starts[pair_index, side], starts[pair_index + 1, side] + 1),
                )

        return map_in_threads(lambda pair_index: align(*iter_documents(pair_index)), range(len(pairs)))

    # The ratio of the totals misleads if a chapter is missing; that of the means, if sentences are merged.
    total_ratio = (character_offsets[0][-1] + 1) / (character_offsets[1][-1] + 1)
    ratios = total_ratio, total_ratio * (len(texts[1]) + 1) / (len(texts[0]) + 1)
    trials = [align_all_pairs(align_by_length, starts[:1], length_ratio) for length_ratio in ratios]
    paths = [path for path, _ in max(trials, key=lambda trial: sum(score for _, score in trial))]
    for iteration in range(REALIGNMENT_ITERATIONS):
        corpus_path = np.concatenate([path + start for path, start in zip(paths, starts[:-1], strict=True)])
        lengths = np.stack([np.diff(character_offsets[s][corpus_path[:, s]]) for s in (0, 1)], 1)
        lengths = lengths[lengths.all(1)]
        length_ratio = np.median(lengths[:, 0] / lengths[:, 1]) if len(lengths) else total_ratio
        paths = align_all_pairs(align_by_words, corpus_path, length_ratio, iteration)
    return [path_to_beads(path) for path in paths]


def learn_glossaries(
    sides: list[StemmedSide], path: np.ndarray, progress: ProgressCallback
) -> list[Glossary]:
    """Word-align the beads of `path`, and return both sides' glossaries with one row per sentence."""
    source, target = (side._replace(offsets=side.offsets[path[:, s]]) for s, side in enumerate(sides))
    links = align_words(source, target, progress)
    counts = count_stems(source, target, links, np.arange(len(links)))
    return list(build_glossaries(sides[0], sides[1], counts, 1))


def path_to_beads(path: np.ndarray) -> list[Bead]:
    beads: list[Bead] = []
    for (i0, j0), (i, j) in pairwise(path.tolist()):
        source = list(range(i0, i))
        target = list(range(j0, j))
        beads += (
            [(source, target)]
            if source and target
            else [([s], []) for s in source] + [([], [t]) for t in target]
        )
    return beads
