"""Clustering speed and objective beside the paper's two steps on plain scikit-learn."""

import tracemalloc
import warnings
from math import ceil
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from benchmarks.measure import get_or_import_corpus, measure_best_time, report_metric, run_benchmark
from sensift.clustering.nsecting import split_indices_by_group
from sensift.core.progress import ignore_progress
from sensift.core.ragged import RaggedArray
from sensift.core.sparse_vectors import compute_row_norms, sum_rows_by_group
from sensift.corpus.lexicon import count_links
from sensift.corpus.model import Corpus
from sensift.patterns.embeddings import build_lemma_embeddings
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.word_roles import build_language_profile
from sensift.senses import paper_method
from sensift.senses.analysis import analyse_uses, get_default_max_cluster_size
from sensift.senses.evidence import Evidence, collect_evidence
from sensift.senses.paper_method import DEFAULT_SUPERCLUSTER_COUNT
from sensift.senses.settings import ClusteringSettings
from sensift.senses.vectors import build_use_vectors
from sensift.senses.word_features import WordFeatures

# French words of about 3,000 and 14,000 uses, with two translations and with ten.
WORDS = {"europarl3": ("insister", "prendre"), "europarl11": ("pouvoir", "être")}
FREQUENT_LEMMA = "ne"  # in europarl3: about 140,000 and 570,000 uses
MOST_FREQUENT_LEMMA = "un"
SMALL_M = 20
SAMPLE_TOKENS = 1_000_000  # of running text, for the language resources
SEEDS = 3


def run_scikit_learn(
    vectors: csr_array, m: int, k: int = DEFAULT_SUPERCLUSTER_COUNT, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Each use's cluster and each cluster's supercluster. `vectors` is a paper analysis's `translations`."""
    cluster = np.empty(vectors.shape[0], int)
    pending = [np.arange(vectors.shape[0])]
    cluster_count = 0
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        while pending:
            uses = pending.pop()
            if len(uses) <= m:
                cluster[uses] = cluster_count
                cluster_count = cluster_count + 1
                continue
            n = ceil(len(uses) / m)
            parts = split_indices_by_group(KMeans(n, random_state=seed).fit_predict(vectors[uses]))
            pending += [uses[part] for part in parts] if len(parts) > 1 else np.array_split(uses, n)
        centroids = sum_rows_by_group(vectors, cluster, 1 / np.bincount(cluster)[cluster])
        return cluster, KMeans(min(k, cluster_count), random_state=seed).fit_predict(centroids)


def compute_inertia(vectors: csr_array, cluster: np.ndarray) -> float:
    """The summed squared distances of the vectors to their centroids."""
    return (compute_row_norms(vectors) ** 2).sum() - (
        compute_row_norms(sum_rows_by_group(vectors, cluster)) ** 2 / np.bincount(cluster)
    ).sum()


class BenchmarkWord:
    def __init__(self, corpus: Corpus, lemma: str) -> None:
        side = corpus.sides["fr"]
        lemmas = side.vocabulary.lemma_of[side.tokens.values]
        token_indices = np.flatnonzero(lemmas == side.vocabulary.lemmas.index(lemma))
        rows = side.tokens.get_row_indices()[token_indices]
        tokens = RaggedArray(token_indices - side.tokens.offsets[rows], np.arange(len(rows) + 1))
        self.languages = [target for _, target in corpus.alignments]
        self.evidence: Evidence = collect_evidence(corpus, "fr", self.languages, rows, tokens)
        self.vocabularies = {language: other.vocabulary for language, other in corpus.sides.items()}
        self.lexicons = {
            target: count_links(side, corpus.sides[target], corpus.alignments["fr", target])
            for target in self.languages
        }
        text = side.tokens.values[:SAMPLE_TOKENS]
        self.resources = LanguageResources(
            "fr",
            side.vocabulary,
            build_language_profile(side.vocabulary, text),
            build_lemma_embeddings(side.vocabulary, text, self.lexicons),
        )
        self.name = f"{lemma}, {len(rows):,} uses in {len(self.languages)} languages"
        self.vectors = build_use_vectors(self.evidence, self.vocabularies, ClusteringSettings("paper"))

    def run_default_method(self, m: int | None = None) -> None:
        settings = ClusteringSettings(m=m)
        features = WordFeatures(
            evidence=self.evidence,
            vectors=build_use_vectors(self.evidence, self.vocabularies, settings),
            vocabularies=self.vocabularies,
            lexicons=self.lexicons,
            resources=self.resources,
        )
        analyse_uses(features, settings)

    def run_paper_method(self, m: int | None = None, seed: int = 0) -> np.ndarray:
        """Return each use's cluster."""
        m = m or get_default_max_cluster_size(len(self.evidence))
        return paper_method.cluster_uses(
            self.vectors, m, None, np.random.default_rng(seed), ignore_progress
        ).cluster

    def measure_seconds(self, preset: str, m: int | None = None) -> float:
        """Time clustering alone for the paper preset, and vectors plus clustering for the default."""
        if preset == "paper":
            return measure_best_time(lambda: self.run_paper_method(m))
        return measure_best_time(lambda: self.run_default_method(m))


def compare_with_scikit_learn(word: BenchmarkWord, m: int) -> None:
    matrix = word.vectors.translations
    peer_labels = []
    peer_seconds = measure_best_time(
        lambda: peer_labels.append(run_scikit_learn(matrix, m, seed=len(peer_labels))[0]), SEEDS
    )
    sensift_labels = [word.run_paper_method(m, seed) for seed in range(SEEDS)]
    seconds = word.measure_seconds("paper", m)
    name = f"{word.name}, m={m}"
    report_metric(
        f"{name}: times faster",
        peer_seconds / seconds,
        at_least=10,
        detail=f"{seconds:.3f} s, {peer_seconds:.2f} s",
    )
    inertia, peer_inertia = (
        np.mean([compute_inertia(matrix, labels) for labels in runs])
        for runs in (sensift_labels, peer_labels)
    )
    detail = (
        f"{inertia:.1f} in {sensift_labels[0].max() + 1} clusters, "
        f"{peer_inertia:.1f} in {peer_labels[0].max() + 1}"
    )
    # Adding 1 keeps the ratio meaningful where both objectives are 0.
    report_metric(
        f"{name}: objective", round((inertia + 1) / (peer_inertia + 1), 2), at_most=1, detail=detail
    )
    seconds = word.measure_seconds("default", m)
    report_metric(
        f"{name}: whole default", peer_seconds / seconds, at_least=1, detail=f"times faster; {seconds:.3f} s"
    )


def benchmark_scaling(corpus: Corpus, small: BenchmarkWord) -> None:
    large = BenchmarkWord(corpus, FREQUENT_LEMMA)
    for preset in "paper", "default":
        seconds = large.measure_seconds(preset)
        ratio = seconds / len(large.evidence) / (small.measure_seconds(preset) / len(small.evidence))
        metric_name = f"{large.name}, {preset}: time per use over {len(small.evidence):,}'s"
        report_metric(metric_name, ratio, at_most=2, detail=f"{seconds:.2f} s")
    largest = BenchmarkWord(corpus, MOST_FREQUENT_LEMMA)
    tracemalloc.start()
    seconds = measure_best_time(largest.run_default_method, 1)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    report_metric(f"{largest.name}: megabytes allocated", megabytes, at_most=1200, detail=f"{seconds:.1f} s")


def benchmark(data: Path, scratch: Path) -> None:
    for name, lemmas in WORDS.items():
        corpus = get_or_import_corpus(data, scratch, name).read_rows(include_texts=False)
        for lemma in lemmas:
            word = BenchmarkWord(corpus, lemma)
            for m in SMALL_M, get_default_max_cluster_size(len(word.evidence)):
                compare_with_scikit_learn(word, m)
        if name == "europarl3":
            benchmark_scaling(corpus, word)


if __name__ == "__main__":
    run_benchmark(benchmark)
