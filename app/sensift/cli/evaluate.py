"""`sensift evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sensift.cli.options import CorpusArgument, open_corpus_by_name, with_word_options
from sensift.cli.terminal import JsonOption, print_message, print_records, print_table
from sensift.errors import InputError

if TYPE_CHECKING:
    from sensift.words.options import Options

commands = typer.Typer()


@commands.command("evaluate")
@with_word_options
def evaluate_clustering(
    options: Options,
    name: CorpusArgument,
    queries: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY", help="Pseudowords (a|b); with --labels or --senses, the words to score."
        ),
    ] = None,
    pairs: Annotated[
        int, typer.Option(min=1, max=10_000, help="How many pseudowords to draw if none is given.")
    ] = 40,
    words: Annotated[Path | None, typer.Option(help="A file with more queries, one a line.")] = None,
    labels: Annotated[
        Path | None, typer.Option(help="Score against a table of lemma, row, token and sense.")
    ] = None,
    senses: Annotated[bool, typer.Option("--senses", help="Score against your own senses.")] = False,
    clusters: Annotated[
        bool, typer.Option("--clusters", help="Score the clusters, not the superclusters.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Check the method: on pseudowords, against a file of labels, or against your own senses."""
    from sensift.evaluate.labels import evaluate_against_labels, evaluate_against_senses
    from sensift.evaluate.metrics import ClusteringScores
    from sensift.evaluate.pseudowords import evaluate_pseudowords, sample_pseudowords
    from sensift.evaluate.word_scores import ClusterLevel, summarize_results
    from sensift.formats.text_files import read_lines

    if labels and senses:
        raise InputError("Choose either --labels or --senses.")
    corpus = open_corpus_by_name(name)
    file_queries = [line.strip() for line in read_lines(words) if line.strip()] if words else []
    if words and not file_queries:
        raise InputError(f"{words} has no queries.")
    all_queries = [*(queries or []), *file_queries]
    level: ClusterLevel = "cluster" if clusters else "supercluster"
    if labels:
        results = list(evaluate_against_labels(corpus, labels, all_queries, options, level, print_message))
    elif senses:
        results = list(evaluate_against_senses(corpus, all_queries, options, level, print_message))
    else:
        results = list(
            evaluate_pseudowords(
                corpus, all_queries or sample_pseudowords(corpus, pairs, options), options, level
            )
        )
    if not results:
        raise InputError(f"No use in {name} has a {'label' if labels else 'sense'} to score against.")

    records = [*(result.record() for result in results), summarize_results(results)]
    if json:
        print_records(records)
        return
    rows = (
        [record["query"] or "mean", *(record.get(name, "") for name in ("uses", "classes", "groups"))]
        + [f"{record[name]:.3f}" for name in ClusteringScores._fields]
        for record in records
    )
    print_table(["word", "uses", "classes", "groups", *ClusteringScores._fields], rows)
