"""Senses from contexts: uses in a file, search results, and Zhila and Gelbukh's grid."""

from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sensift.cli.options import (
    CorpusArgument,
    LanguageOption,
    QueryArgument,
    SeedOption,
    open_corpus_by_name,
    parse_word_options,
)
from sensift.cli.terminal import JsonOption, print_message, print_records, print_table, show_progress
from sensift.core.progress import ignore_progress
from sensift.errors import InputError

if TYPE_CHECKING:
    from sensift.contexts.encoder import Encoder

commands = typer.Typer()

MAX_USES_WITHOUT_PROGRESS = 10_000  # these take about a second

ClusterCountOption = Annotated[
    int | None, typer.Option("-k", help="The number of clusters. Without it, Sensift chooses.")
]
EncoderOption = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="NAME",
        help="Add vectors from a transformer: a directory, or a model to download from the Hugging Face hub, "
        "such as sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.",
    ),
]


def _make_recipe_option(description: str) -> Any:
    return typer.Option(
        help=description, rich_help_panel="SenseClusters methods (any of these turns them on)"
    )


def _load_encoder(name: str | None) -> Encoder | None:
    if name is None:
        return None
    from sensift.contexts.encoder import Encoder

    return Encoder(name)


@commands.command("discriminate")
def discriminate_senses(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(help="A table of id, lemma, left, target, right, or Senseval-2 XML.")
    ],
    k: ClusterCountOption = None,
    encoder: EncoderOption = None,
    seed: SeedOption = 0,
    key: Annotated[bool, typer.Option("--key", help="Print a key for the Senseval scorers.")] = False,
    as_json: JsonOption = False,
    preset: Annotated[str | None, _make_recipe_option("PB1, PB2, PB3, SC1, SC2 or SC3.")] = None,
    features: Annotated[
        str | None, _make_recipe_option("unigrams, bigrams, cooccurrences or target-cooccurrences.")
    ] = None,
    window: Annotated[int | None, _make_recipe_option("The maximum span of a pair, in words.")] = None,
    frequency_cut: Annotated[int | None, _make_recipe_option("The minimum count of a feature.")] = None,
    log_likelihood: Annotated[
        float | None, _make_recipe_option("The minimum log-likelihood ratio of a pair.")
    ] = None,
    stop_words: Annotated[Path | None, _make_recipe_option("A file of words to leave out.")] = None,
    order: Annotated[int | None, _make_recipe_option("1 or 2: first- or second-order vectors.")] = None,
    svd: Annotated[
        float | None, _make_recipe_option("The per cent of dimensions that SVD keeps; 0 for none.")
    ] = None,
    measure: Annotated[str | None, _make_recipe_option("cosine or matching.")] = None,
    space: Annotated[str | None, _make_recipe_option("vector or similarity.")] = None,
    method: Annotated[str | None, _make_recipe_option("direct, rb, rbr or agglo (UPGMA).")] = None,
    criterion: Annotated[str | None, _make_recipe_option("i2 or h2.")] = None,
    stop: Annotated[str | None, _make_recipe_option("gap, pk1, pk2 or pk3: the rule that chooses K.")] = None,
    glosses: Annotated[
        str | None, _make_recipe_option("A wordnet: a lexicon installed in wn, or a WN-LMF file.")
    ] = None,
    train: Annotated[
        Path | None, _make_recipe_option("Other uses of the same lemmas, to choose features in.")
    ] = None,
    train_text: Annotated[Path | None, _make_recipe_option("Running text, to choose features in.")] = None,
) -> None:
    """Sort the uses in a file into senses by their contexts, each lemma apart."""
    from sensift.contexts import discrimination
    from sensift.contexts.recipe import Recipe
    from sensift.contexts.samples import format_senseval_key, read_uses
    from sensift.formats.text_files import read_lines

    if key and as_json:
        raise InputError("Choose one of --key and --json.")
    recipe_values = {name: context.params[name] for name in vars(Recipe())}
    overrides = {name: value for name, value in recipe_values.items() if value is not None}
    if stop_words:
        overrides["stop_words"] = frozenset(" ".join(read_lines(stop_words)).lower().split())
    recipe = Recipe.of(preset, **overrides) if preset or overrides or train or train_text else None
    if recipe and encoder:
        raise InputError("--encoder belongs to the default method. Leave out the SenseClusters settings.")

    uses = read_uses(file)
    with (
        show_progress()
        if encoder or len(uses) > MAX_USES_WITHOUT_PROGRESS
        else nullcontext(ignore_progress) as progress
    ):
        if recipe:
            clustering = discrimination.discriminate_by(
                recipe,
                uses,
                k,
                seed=seed,
                training_uses=read_uses(train) if train else None,
                training_text=read_lines(train_text) if train_text else None,
                progress=progress,
            )
        else:
            clustering = discrimination.discriminate(
                uses, k, seed=seed, encoder=_load_encoder(encoder), progress=progress
            )
    if clustering.featureless_count:
        print_message(
            f"{clustering.featureless_count:,} of {len(uses):,} uses have no feature, and join the "
            "largest cluster."
        )
    clusters = (clustering.clusters + 1).tolist()
    if key:
        print("\n".join(sorted(format_senseval_key(uses, clusters))))
    elif as_json:
        print_records(
            {"id": use.id, "cluster": cluster, "lemma": use.lemma}
            for use, cluster in zip(uses, clusters, strict=True)
        )
    else:
        for lemma, indices in discrimination.group_indices_by_key(use.lemma for use in uses).items():
            for cluster, size in sorted(Counter(clusters[index] for index in indices).items()):
                print(f"{lemma}, cluster {cluster}: {size:,} of {len(indices):,} uses")
                for use in [uses[index] for index in indices if clusters[index] == cluster][:3]:
                    print(f"  {use.left[-40:]:>40} [{use.target}] {use.right[:40]}")


@commands.command("snippets")
def cluster_snippets(
    file: Annotated[Path, typer.Argument(help="A table of id, query, url, title, snippet.")],
    k: ClusterCountOption = None,
    encoder: EncoderOption = None,
    corpus: Annotated[
        str | None, typer.Option(help="Map the results onto the senses in this stored corpus.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="With --corpus: the language of the results.")] = None,
    diversified: Annotated[
        bool, typer.Option("--diversified", help="Print the results in the diversified order.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Group search results by the meaning of their query."""
    from sensift.contexts.search_results import read_search_results
    from sensift.contexts.snippets import cluster_search_results

    if corpus and encoder:
        raise InputError("Choose one of --corpus and --encoder.")
    if language and not corpus:
        raise InputError("--language picks a language of a stored corpus. Add --corpus, or leave it out.")
    results = read_search_results(file)
    with show_progress() as progress:
        if corpus:
            from sensift.discovery.snippet_mapping import map_results_to_senses

            groupings = map_results_to_senses(open_corpus_by_name(corpus), results, language, k, progress)
        else:
            groupings = cluster_search_results(results, k, _load_encoder(encoder), progress)

    for note in filter(None, (grouping.note for grouping in groupings)):
        print_message(note)
    if as_json:
        records = []
        for grouping in groupings:
            records += sorted(grouping.to_records(), key=lambda record: record["rank"])
        if not diversified:
            index_by_id = {result.id: index for index, result in enumerate(results)}
            records.sort(key=lambda record: index_by_id[record["id"]])
        print_records(records)
        return
    for grouping in groupings:
        print(f"\n{grouping.query}")
        order = grouping.diversified_order
        if not diversified:
            order = sorted(order, key=lambda pair: pair[::-1])  # by cluster, then by result index
        rows = (
            (
                cluster + 1,
                grouping.groups[cluster].label,
                grouping.results[index].id,
                grouping.results[index].title,
            )
            for index, cluster in order
        )
        print_table(("cluster", "label", "id", "title"), rows)


@commands.command("grid")
def evaluate_context_grid(
    name: CorpusArgument,
    query: QueryArgument,
    language: LanguageOption = None,
    languages: Annotated[
        str, typer.Option(help="The translations to score against, such as fr,it; all by default.")
    ] = "",
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Score Zhila and Gelbukh's 112 clusterings of a word's contexts against its translations."""
    from sensift.evaluate.context_grid import evaluate_grid, select_best_run

    options = parse_word_options(language, languages, seed=seed)
    with show_progress() as progress:
        records = evaluate_grid(open_corpus_by_name(name), query, options, progress).to_records()
    if as_json:
        print_records(records)
        return
    settings = "features", "method", "criterion", "stop"
    for tag in dict.fromkeys(record["language"] for record in records):
        language_records = [record for record in records if record["language"] == tag]
        best_run = select_best_run(language_records)
        columns = (*settings, "clusters", "entropy", "purity")
        summary = "{uses:,} uses, {majority}% in the largest class".format_map(best_run)
        print(f"\n{query} against {tag}: {summary}")
        print_table(columns, ([record[column] for column in columns] for record in language_records))
        print(
            f"\nClasses by clusters in the purest run: {' '.join(best_run[setting] for setting in settings)}"
        )
        cluster_count = len(next(iter(best_run["table"].values())))
        numbers = map(str, range(1, cluster_count + 1))
        print_table(("class", *numbers), ([label, *counts] for label, counts in best_run["table"].items()))
