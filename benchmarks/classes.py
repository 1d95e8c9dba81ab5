"""Word classes: their speed and quality, and what they do for alignment and for senses."""

import csv
import json
import lzma
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.measure import (
    SENSIFT_COMMAND,
    get_or_import_corpus,
    get_store_path,
    measure_command,
    report_metric,
    run_benchmark,
    run_scorer,
)
from benchmarks.tagged_text import read_treebank
from sensift.align.files import format_pharaoh_links, read_tokens
from sensift.align.stems import StemmedSide
from sensift.align.words import align_words
from sensift.core.ragged import RaggedArray
from sensift.core.sparse_vectors import normalize_rows, to_float32_csr
from sensift.corpus.model import Side
from sensift.corpus.rows import AnnotatedToken, TaggedText
from sensift.corpus.tokens import tokenise
from sensift.evaluate.metrics import build_contingency_table, compute_purity
from sensift.search.matching import Matches
from sensift.senses.analysis import analyse_uses
from sensift.senses.settings import ClusteringSettings
from sensift.senses.views import View
from sensift.senses.word_features import WordFeatures
from sensift.store.corpora import StoredCorpus
from sensift.word_classes.brown import compute_mutual_information, count_class_bigrams, run_brown_clustering
from sensift.word_classes.induction import WordClasses, induce_word_classes
from sensift.word_classes.word_sequences import build_form_vocabulary, count_word_pairs, encode_as_forms
from sensift.words.analysis import plan_analysis, read_word_features
from sensift.words.options import Options
from sensift.words.word_classes import get_or_compute_classes, make_class_request

CLASS_COUNT = 320
PEER_SCRIPT = """
import sys
from brown_clustering import BigramCorpus, BrownClustering

rows = [line.split() for line in open(sys.argv[1], encoding="utf-8")]
BrownClustering(BigramCorpus(rows, alpha=0.5, min_count=0), m=int(sys.argv[2])).train()
"""


def benchmark_speed(side: Side, store: Path, scratch: Path) -> None:
    command = [*SENSIFT_COMMAND, "classes", "nt11", "--json", "-c"]
    measure_command([*command, 10], store=store)  # compiles the kernels
    sensift_usage = measure_command([*command, CLASS_COUNT], store=store)
    words = build_form_vocabulary(side.vocabulary)
    text = encode_as_forms(side.tokens, words)
    lines = (" ".join(words.forms[word] for word in text[row]) + "\n" for row in range(len(text)))
    (scratch / "greek").write_text("".join(lines), encoding="utf-8")
    peer_usage = measure_command([sys.executable, "-c", PEER_SCRIPT, scratch / "greek", CLASS_COUNT])
    detail = f"{sensift_usage.seconds:.1f} s against {peer_usage.seconds:.0f} s"
    ratio = peer_usage.seconds / sensift_usage.seconds
    report_metric(
        "Brown classes of nt11, times faster than brown-clustering", ratio, at_least=20, detail=detail
    )


def benchmark_memory(data: Path, scratch: Path) -> None:
    store = get_store_path(get_or_import_corpus(data, scratch, "europarl3"))
    usage = measure_command([*SENSIFT_COMMAND, "classes", "europarl3", "-c", 1000, "--json"], store=store)
    report_metric(
        "1,000 Brown classes of europarl3, peak MB",
        usage.megabytes,
        at_most=2000,
        detail=f"{usage.seconds:.0f} s",
    )


def benchmark_mutual_information(side: Side) -> None:
    words = build_form_vocabulary(side.vocabulary)
    bigrams = count_word_pairs(encode_as_forms(side.tokens, words), len(words.forms))
    bits = compute_mutual_information(
        count_class_bigrams(bigrams, run_brown_clustering(bigrams, CLASS_COUNT).class_of, CLASS_COUNT)
    )
    report_metric("Brown classes of nt11, bits between neighbours", bits, at_least=2.91)


def benchmark_pos_accuracy(name: str, side: Side, target_accuracy: float | None = None) -> None:
    """Many-to-one accuracy on the odd rows, since the constants were chosen on the even ones."""
    gold = np.array(side.vocabulary.tags)[side.tokens.values]
    held_out = side.tokens.get_row_indices() % 2 == 1
    unsupos = induce_word_classes(side.tokens, side.vocabulary, "unsupos", CLASS_COUNT)
    size = len(unsupos.paths)
    brown_tags = induce_word_classes(side.tokens, side.vocabulary, "brown", size).class_by_type[
        side.tokens.values
    ]
    for method, tags, min_accuracy in (
        ("Unsupos", unsupos.tags, target_accuracy),
        ("Brown", brown_tags, None),
    ):
        accuracy = compute_purity(build_contingency_table(gold[held_out], tags[held_out]))
        report_metric(
            f"{method} on {name}, many-to-one accuracy",
            accuracy,
            at_least=min_accuracy,
            detail=f"{size} classes",
        )


def benchmark_treebanks(data: Path) -> None:
    for language in ("fr", "de", "en"):
        rows = [
            TaggedText("", [AnnotatedToken(form, lemma, tag) for _, form, lemma, tag in words])
            for words in read_treebank(data, language).words
        ]
        benchmark_pos_accuracy(f"PUD {language}", tokenise(language, rows))


def induce_stem_classes(side: StemmedSide, size: int) -> np.ndarray:
    """The class of each word type, induced from the stems."""
    stems = RaggedArray(side.stem_of[side.words], side.offsets)
    return run_brown_clustering(count_word_pairs(stems, len(side.counts)), size).class_of[side.stem_of]


def replace_aligner_classes(side: StemmedSide) -> StemmedSide:
    """Brown classes instead of the aligner's own, which go by a word's ending."""
    class_of = induce_stem_classes(side, len(side.class_counts) - 1).astype(np.uint8)
    counts = np.bincount(class_of[side.words], minlength=len(side.class_counts))
    return side._replace(class_of=class_of, class_counts=counts.astype(float))


def replace_stems_with_classes(side: StemmedSide) -> StemmedSide:
    """Brown classes instead of the stems, as in the paper."""
    class_of = induce_stem_classes(side, CLASS_COUNT)
    counts = np.bincount(class_of[side.words]).astype(float)
    order = np.argsort(-counts, kind="stable")
    stem_of = np.argsort(order).astype(np.int32)[class_of]
    stem_hashes = side.stem_hashes[side.stem_of[np.unique(stem_of, return_index=True)[1]]]
    return side._replace(stem_of=stem_of, counts=counts[order], stem_hashes=stem_hashes)


def benchmark_alignment(data: Path, scratch: Path) -> None:
    variants = {
        "default": lambda side: side,
        "classes beside words": replace_aligner_classes,
        "classes for words": replace_stems_with_classes,
    }
    for name in ("hansards-en-fr", "xl-wa-en-es", "xl-wa-en-it", "xl-wa-en-nl"):
        base = data / "gold" / "links" / name
        sides = [read_tokens(Path(f"{base}.{end}.xz")) for end in ("source", "target")]
        for variant_name, transform in variants.items():
            lines = islice(format_pharaoh_links(align_words(*map(transform, sides))), 1000)
            (scratch / "links").write_text("\n".join(lines) + "\n")
            report_metric(
                f"AER on {name}, {variant_name}",
                run_scorer(data, "links", f"{base}.tsv.xz", scratch / "links")["aer"],
            )


def build_class_context(matches: Matches, classes: WordClasses) -> csr_array:
    """(uses, 4 positions * classes): the classes of the two words on either side."""
    context_classes = np.append(classes.class_by_type, -1)[
        np.hstack([matches.before[:, :2], matches.after[:, :2]])
    ]
    use, position = np.nonzero(context_classes >= 0)
    shape = len(matches), 4 * len(classes.paths)
    return normalize_rows(
        to_float32_csr(
            csr_array((np.ones(len(use)), (use, 4 * context_classes[use, position] + position)), shape)
        )
    )


def add_class_view(word: WordFeatures, class_view: View) -> WordFeatures:
    extended = replace(word)
    extended.context_views["classes"] = class_view
    return extended


def benchmark_senses(data: Path, corpus: StoredCorpus, scratch: Path) -> None:
    gold = data / "gold" / "nt11-senses.tsv.xz"
    settings = ClusteringSettings()
    with lzma.open(gold, "rt", encoding="utf-8") as file:
        lemmas = Counter(row["lemma"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    classes = get_or_compute_classes(make_class_request(corpus))
    lines_by_variant: dict[str, list[str]] = {}
    for lemma in lemmas:
        matches, translations = read_word_features(plan_analysis(corpus, lemma)[0])
        _, contexts = read_word_features(plan_analysis(corpus, lemma, Options(evidence="contexts"))[0])
        class_view = View(to_float32_csr(build_class_context(matches, classes)))
        variants = {
            "translations": translations,
            "translations and classes": add_class_view(translations, class_view),
            "context words": contexts,
            "context words and classes": add_class_view(contexts, class_view),
        }
        for name, variant in variants.items():
            analysis = analyse_uses(variant, settings)
            columns = matches.rows + 1, matches.first_tokens + 1, analysis.supercluster, analysis.rarity
            lines_by_variant.setdefault(name, []).extend(
                json.dumps(
                    {"query": lemma, "row": row, "token": token, "supercluster": group, "rarity": rarity}
                )
                for row, token, group, rarity in zip(*(column.tolist() for column in columns), strict=True)
            )
    for name, lines in lines_by_variant.items():
        (scratch / "uses").write_text("\n".join(lines))
        scores = run_scorer(data, "senses", gold, scratch / "uses")
        report_metric(
            f"senses of nt11 from {name}, ARI", scores["ari"], detail=f"rare_ap {scores['rare_ap']}"
        )


def benchmark(data: Path, scratch: Path) -> None:
    corpus = get_or_import_corpus(data, scratch, "nt11", "grc")
    greek = corpus.read_rows(languages=["grc"], include_texts=False).sides["grc"]
    benchmark_speed(greek, get_store_path(corpus), scratch)
    benchmark_mutual_information(greek)
    benchmark_pos_accuracy("nt11", greek, target_accuracy=0.85)
    benchmark_treebanks(data)
    benchmark_alignment(data, scratch)
    benchmark_senses(data, corpus, scratch)
    benchmark_memory(data, scratch)


if __name__ == "__main__":
    run_benchmark(benchmark)
