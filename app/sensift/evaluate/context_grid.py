"""Zhila and Gelbukh's experiment on a stored word: do clusters of its contexts match its translations?"""

from collections import Counter
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from sensift.contexts.corpus_vectors import compute_word_weights
from sensift.contexts.grid_search import GridRun, run_grid_for_features
from sensift.contexts.passages import LexicalSampleUse, TokenisedPassages
from sensift.contexts.recipe import FeatureType
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.errors import InputError
from sensift.evaluate import metrics
from sensift.jobs.executor import map_in_processes
from sensift.senses.evidence import collect_evidence
from sensift.senses.vectors import MIN_ALIGNMENT_FIT
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import WordAnalysis, analyse_word
from sensift.words.link_corrections import apply_link_corrections
from sensift.words.options import Options

CONTEXT_ROW_COUNT = 7
MAX_USES = 5000  # more frequent words are sampled
MAX_RARE_CLASS_SIZE = 6  # the paper merges the equivalents with at most this many uses
NO_EQUIVALENT = "(no equivalent)"
OTHER = "(other)"
MISALIGNED = ""
MIN_USES_FOR_PROCESSES = 300  # below this, process start-up costs more than it saves


@dataclass(frozen=True)
class GridEvaluation:
    query: str
    runs: list[GridRun]
    classes: dict[str, np.ndarray]  # per language, each use's translation class

    def to_records(self) -> list[dict[str, Any]]:
        """Return a record per language and run, with its scores and contingency table."""
        records = []
        for language, classes in self.classes.items():
            is_scored = classes != MISALIGNED
            names, class_ids, sizes = np.unique(classes[is_scored], return_inverse=True, return_counts=True)
            for run in self.runs if is_scored.any() else ():
                clusters = run.clusters[is_scored]
                counts = metrics.build_contingency_table(class_ids, clusters)
                records.append(
                    {"query": self.query, "language": language, "uses": int(is_scored.sum())}
                    | run._asdict()
                    | {
                        "clusters": int(run.clusters.max()) + 1,
                        "entropy": round(100 * metrics.compute_entropy(counts), 1),
                        "purity": round(100 * metrics.compute_purity(counts), 1),
                        "majority": round(100 * metrics.compute_majority_baseline(counts), 1),
                        "ari": round(metrics.compute_adjusted_rand_index(class_ids, clusters), 3),
                        "table": {
                            str(names[index]): counts[index].tolist()
                            for index in np.argsort(-sizes, kind="stable")
                        },
                    }
                )
        return records


def evaluate_grid(
    corpus: StoredCorpus,
    query: str,
    options: Options | None = None,
    progress: ProgressCallback = ignore_progress,
) -> GridEvaluation:
    """Run the 112 settings on seven-sentence contexts, and score them against `options.languages`."""
    word = analyse_word(corpus, query, options)
    if not word.plan.languages:
        raise InputError(f"{corpus.name} has no translations to score the clusters against.")
    seed = word.plan.options.seed
    uses = np.sort(np.random.default_rng(seed).permutation(len(word))[:MAX_USES])
    contexts = TokenisedPassages.from_uses(read_wide_contexts(word, uses))
    feature_types = get_args(FeatureType)
    progress("Clustering the contexts", 0)
    runs: list[GridRun] = []
    processes = 1 if len(uses) < MIN_USES_FOR_PROCESSES else None
    for done_count, part in enumerate(
        map_in_processes(
            run_grid_for_features,
            [(contexts, feature_type, seed) for feature_type in feature_types],
            processes,
        ),
        1,
    ):
        runs += part
        progress("Clustering the contexts", done_count / len(feature_types))
    return GridEvaluation(query, runs, assign_translation_classes(word, uses))


def read_wide_contexts(word: WordAnalysis, uses: np.ndarray) -> list[LexicalSampleUse]:
    """Return `CONTEXT_ROW_COUNT` rows around each use, shifting the window to stay within its document."""
    documents = word.corpus.get_facet("document").codes
    rows = word.matches.rows[uses]
    document_boundaries = np.flatnonzero(np.diff(documents.astype(np.int64), prepend=-1, append=-1))
    next_boundary = np.searchsorted(document_boundaries, rows, "right")
    starts = np.maximum(
        np.minimum(rows - CONTEXT_ROW_COUNT // 2, document_boundaries[next_boundary] - CONTEXT_ROW_COUNT),
        document_boundaries[next_boundary - 1],
    )
    ends = np.minimum(starts + CONTEXT_ROW_COUNT, document_boundaries[next_boundary])
    context_rows = np.unique(
        np.concatenate([np.arange(*window) for window in zip(starts, ends, strict=True)])
    )
    side = word.corpus.read_rows(context_rows, [word.language], include_texts=False).sides[word.language]
    forms = np.array(side.vocabulary.forms, object)[side.tokens.values]

    contexts = []
    for use, row_indices in zip(
        uses, np.searchsorted(context_rows, np.column_stack([starts, rows, ends])), strict=True
    ):
        start, row, end = side.tokens.offsets[row_indices]
        first, last = row + word.matches.tokens[use][[0, -1]]
        parts = forms[start:first], forms[first : last + 1], forms[last + 1 : end]
        contexts.append(LexicalSampleUse(str(use), word.headword, *map(" ".join, parts)))
    return contexts


def assign_translation_classes(word: WordAnalysis, uses: np.ndarray) -> dict[str, np.ndarray]:
    """Return, per language, each use's most confidently linked lemma, preferring content words."""
    languages = word.plan.languages
    matches = word.matches
    excerpt = word.corpus.read_rows(
        np.unique(matches.rows[uses]), [word.language, *languages], include_texts=False
    )
    excerpt = apply_link_corrections(excerpt, word.language, matches, word.plan.corrections)
    rows = np.searchsorted(excerpt.row_indices, matches.rows[uses])
    evidence = collect_evidence(excerpt, word.language, languages, rows, matches.tokens.take_rows(uses))

    classes = {}
    for language_index, language in enumerate(languages):
        vocabulary = excerpt.sides[language].vocabulary
        in_language = evidence.links.values["language"] == language_index
        links = evidence.links.values[in_language]
        use_indices = evidence.links.get_row_indices()[in_language]
        link_scores = links["confidence"] * (0.1 + compute_word_weights(vocabulary)[links["lemma"]])
        lemma_by_use = {
            use_indices[link]: vocabulary.lemmas[links["lemma"][link]]
            for link in np.argsort(link_scores, kind="stable")
        }
        aligned_uses = np.flatnonzero(evidence.fit[:, language_index] >= MIN_ALIGNMENT_FIT)
        names = [lemma_by_use.get(use, NO_EQUIVALENT) for use in aligned_uses]
        sizes = Counter(names)
        classes[language] = np.full(len(uses), MISALIGNED, object)
        classes[language][aligned_uses] = [
            name if sizes[name] > MAX_RARE_CLASS_SIZE or name == NO_EQUIVALENT else OTHER for name in names
        ]
    return classes


def select_best_run(records: list[dict[str, Any]]) -> dict[str, Any]:
    """Return the purest run, preferring those with at least four clusters as the paper does."""
    return max(records, key=lambda record: (record["clusters"] >= 4, record["purity"], -record["entropy"]))
