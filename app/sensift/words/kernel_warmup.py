"""Compiling the analysis kernels before the first request needs them."""

import numpy as np

from sensift.review.anchors import make_anchors
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.senses.suggestions import suggest_senses
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import analyse_word
from sensift.words.cluster_summaries import summarise_superclusters
from sensift.words.options import Options

WARMUP_USE_COUNT = 400  # enough to reach every kernel


def warm_kernels(corpus: StoredCorpus, source: str) -> None:
    """Analyse the lemma of language `source` whose frequency is closest to `WARMUP_USE_COUNT`."""
    vocabulary = get_vocabulary_index(corpus, source).vocabulary
    candidates = [
        (abs(count - WARMUP_USE_COUNT), lemma)
        for lemma, count in zip(vocabulary.lemmas, vocabulary.lemma_counts.tolist(), strict=True)
        if count and lemma.isalpha()
    ]
    if not candidates:
        return
    _, lemma = min(candidates)
    for options in (Options(source, preset="paper"), Options(source, evidence="both"), Options(source)):
        word = analyse_word(corpus, f"={lemma}", options)
    summarise_superclusters(word)
    suggest_senses(word.analysis, np.where(np.arange(len(word)) == 0, 0, -1))
    make_anchors(corpus, source, word.uses([0]).members)
