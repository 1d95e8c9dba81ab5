"""Tagging: the time of `sensift annotate` relative to spaCy's `nlp.pipe`, and the accuracy on PUD.

`python -m benchmarks.tagging DATA` needs the French, English and German default models.
"""

import lzma
import sys
from collections import Counter
from pathlib import Path

import conllu

from benchmarks.measure import SENSIFT_COMMAND, decompress_rows, measure_command, report_metric, run_benchmark
from sensift.core.jit import get_thread_count
from sensift.corpus.grammar.parsing import UNUSED_COMPONENTS, list_token_rows, parse_rows
from sensift.corpus.grammar.retagging import apply_parse
from sensift.corpus.grammar.spacy_models import LocalModel, resolve_model
from sensift.corpus.tokens import tokenise

ROW_COUNT = 5000
SPACY_SCRIPT = f"""
import sys, spacy
pipeline = spacy.load(sys.argv[1], exclude={UNUSED_COMPONENTS})
lines = open(sys.argv[2], encoding="utf-8").read().splitlines()
for document in pipeline.pipe(lines, n_process=int(sys.argv[3])):
    pass
"""


def benchmark_speed(data_directory: Path, scratch_directory: Path, model: LocalModel) -> None:
    corpus_directory = data_directory / "corpora" / "europarl3"
    paths = [
        decompress_rows(corpus_directory / f"europarl3.{tag}.xz", scratch_directory / "tagging", ROW_COUNT)
        for tag in ("fr", "en")
    ]
    store = scratch_directory / "tagging.db"
    measure_command([*SENSIFT_COMMAND, "import", "slice", *paths, "--source", "fr"], store=store)
    spacy = measure_command(
        [sys.executable, "-c", SPACY_SCRIPT, model.directory, paths[0], get_thread_count()]
    )
    sensift = measure_command(
        [*SENSIFT_COMMAND, "annotate", "slice", "--model", model.directory], store=store
    )
    report_metric(
        f"annotate / nlp.pipe, {ROW_COUNT:,} rows, {get_thread_count()} processes",
        sensift.seconds / spacy.seconds,
        at_most=1.25,
        detail=f"{sensift.seconds:.1f} s and {sensift.megabytes:.0f} MB; spaCy {spacy.seconds:.1f} s",
    )


def benchmark_accuracy(data_directory: Path, language: str, model: LocalModel) -> None:
    """Score the words of the sentences in which Sensift finds as many tokens as the treebank has."""
    path = data_directory / "gold" / "lemmas" / f"pud.{language}.conllu.xz"
    sentences = conllu.parse(lzma.decompress(path.read_bytes()).decode())
    untagged = tokenise(language, [sentence.metadata["text"] for sentence in sentences])
    side = apply_parse(untagged, parse_rows(str(model.directory), list_token_rows(untagged)))
    correct: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for row, sentence in enumerate(sentences):
        words = [word for word in sentence if isinstance(word["id"], int)]
        for token, word in enumerate(
            words if len(words) == len(side.tokens[row]) else (), side.tokens.offsets[row]
        ):
            head, relation = side.dependencies[token].tolist()
            arc = head + 1, side.vocabulary.relations[relation].partition(":")[0]
            results = {
                "UPOS": side.vocabulary.tags[side.tokens.values[token]] == word["upos"],
                "head and relation": arc == (word["head"], word["deprel"].partition(":")[0]),
            }
            if word["upos"] in ("NOUN", "VERB", "ADJ"):
                for name, version in (("lemma without tags", untagged), ("lemma with tags", side)):
                    lemma = version.vocabulary.lemmas[
                        version.vocabulary.lemma_of[version.tokens.values[token]]
                    ]
                    results[name] = lemma.lower() == word["lemma"].lower()
            if word["upos"] != "PUNCT":
                correct.update(name for name, is_correct in results.items() if is_correct)
                totals.update(results.keys())
    for name, total in totals.items():
        report_metric(f"{language}: {name}", correct[name] / total, detail=f"{total:,} words")


def benchmark(data_directory: Path, scratch_directory: Path) -> None:
    for language in ("fr", "en", "de"):
        model = resolve_model("", language)
        if not isinstance(model, LocalModel):
            print(f"{model.name} is not installed: its figures are skipped")
            continue
        if language == "fr":
            benchmark_speed(data_directory, scratch_directory, model)
        benchmark_accuracy(data_directory, language, model)


if __name__ == "__main__":
    run_benchmark(benchmark)
