"""The findings of Purandare, of Albano et al., and of Zhila and Gelbukh, measured again."""

import csv
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.measure import get_or_import_corpus, report_metric, run_benchmark
from sensift.contexts import mixture
from sensift.contexts.corpus_vectors import extract_context_features
from sensift.contexts.discrimination import discriminate, discriminate_by
from sensift.contexts.passages import LexicalSampleUse
from sensift.contexts.recipe import PRESETS
from sensift.core.ragged import RaggedArray
from sensift.evaluate import metrics
from sensift.evaluate.context_grid import evaluate_grid, select_best_run
from sensift.formats.text_files import read_lines
from sensift.store.corpora import StoredCorpus

MIN_SENSE_SHARE = 0.1  # minimum share of a sense in Purandare's comparison
ALBANO_LANGUAGES = "en", "it", "fr", "es"  # joined to the Greek in this order


def read_gold_uses(path: Path) -> dict[str, list[dict[str, str]]]:
    words = defaultdict(list)
    for row in csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["sense"]:
            words[row["lemma"]].append(row)
    return words


def score_methods(
    words: dict[str, list[dict[str, str]]],
) -> dict[str, dict[str, metrics.ClusteringScores]]:
    """Return the scores by method and lemma, with K set to the number of gold senses."""
    scores: dict[str, dict[str, metrics.ClusteringScores]] = defaultdict(dict)
    for lemma, rows in words.items():
        uses = [LexicalSampleUse(*(row[field] for field in LexicalSampleUse._fields)) for row in rows]
        senses = [row["sense"] for row in rows]
        for name, recipe in {**PRESETS, "default": None}.items():
            k = len(set(senses))
            clusters = (discriminate_by(recipe, uses, k) if recipe else discriminate(uses, k)).clusters
            scores[name][lemma] = metrics.score_clustering(senses, clusters)
    return scores


def replicate_purandare(data: Path) -> None:
    gold_directory = data / "gold" / "contexts"
    for name, words in score_methods(
        read_gold_uses(gold_directory / "line-hard-serve-interest.tsv.xz")
    ).items():
        detail = ", ".join(f"{lemma} {s.accuracy:.2f} ({s.majority:.2f})" for lemma, s in words.items())
        report_metric(f"{name}: accuracy (majority)", mean(s.accuracy for s in words.values()), detail=detail)

    main_sense_uses = {}
    for lemma, rows in read_gold_uses(gold_directory / "senseval2.tsv.xz").items():
        kept = {
            sense
            for sense, n in Counter(row["sense"] for row in rows).items()
            if n >= MIN_SENSE_SHARE * len(rows)
        }
        if len(kept) > 1 and len(rows) > 10:
            main_sense_uses[lemma] = [row for row in rows if row["sense"] in kept]
    for name, words in score_methods(main_sense_uses).items():
        wins = Counter(lemma[-1] for lemma, s in words.items() if s.accuracy > s.majority)
        accuracy, majority = np.mean([(s.accuracy, s.majority) for s in words.values()], axis=0)
        detail = f"{dict(wins)}; accuracy {accuracy:.3f} ({majority:.3f})"
        report_metric(
            f"{name}: Senseval-2 words of {len(words)} that beat the majority", wins.total(), detail=detail
        )


def replicate_albano(data: Path, corpus: StoredCorpus) -> None:
    """Greek alone, and then joined with one to four of the paper's languages. K is the number of senses."""
    excerpt = corpus.read_rows(include_texts=False)
    scores_by_language_count = defaultdict(list)
    for rows in read_gold_uses(data / "gold" / "nt11-senses.tsv.xz").values():
        senses = [row["sense"] for row in rows]
        if max(Counter(senses).values()) > 0.85 * len(rows):  # as the scorer does
            continue
        positions = (
            np.array([int(row["row"]) - 1 for row in rows]),
            RaggedArray.from_rows([[int(r["token"]) - 1] for r in rows]),
        )
        for count in range(5):
            words = mixture.drop_singleton_features(
                extract_context_features(excerpt, "grc", ALBANO_LANGUAGES[:count], *positions)
            )
            clusters = mixture.cluster_features(words, len(set(senses)))
            counts = metrics.build_contingency_table(senses, clusters)
            # The F-measure of a clustering: each sense with the cluster that matches it best.
            sizes = counts.sum(axis=1)
            f_measure = sizes @ (2 * counts / (sizes[:, None] + counts.sum(axis=0))).max(axis=1) / sizes.sum()
            scores_by_language_count[count + 1].append(
                (f_measure, metrics.compute_adjusted_rand_index(senses, clusters))
            )
    for count, word_scores in scores_by_language_count.items():
        f_measure, ari = np.mean(word_scores, axis=0)
        report_metric(
            f"nt11, contexts in {count} languages: F-measure",
            f_measure,
            detail=f"ARI {ari:.3f}, {len(word_scores)} words",
        )


def replicate_zhila(corpus: StoredCorpus) -> None:
    for query in ("facility", "post", "language"):
        records = evaluate_grid(corpus, query).to_records()
        for language in corpus.get_target_languages("en"):
            best = select_best_run([record for record in records if record["language"] == language])
            detail = f"{len(best['table'])} classes, " + str({k: v for k, v in best.items() if k != "table"})
            report_metric(
                f"{query} against {language}: purity of the best run", best["purity"], detail=detail
            )
        for rule in ("gap", "pk1", "pk2", "pk3"):
            runs_by_k = Counter(
                r["clusters"] for r in records if (r["stop"], r["language"]) == (rule, language)
            )
            run_count = sum(runs for clusters, runs in runs_by_k.items() if clusters >= 4)
            report_metric(
                f"{query}, {rule}: runs of 28 with four or more clusters",
                run_count,
                detail=str(sorted(runs_by_k.items())),
            )


def benchmark(data: Path, scratch: Path) -> None:
    replicate_purandare(data)
    replicate_albano(data, get_or_import_corpus(data, scratch, "nt11", "grc"))
    replicate_zhila(get_or_import_corpus(data, scratch, "europarl3", "en"))


if __name__ == "__main__":
    run_benchmark(benchmark)
