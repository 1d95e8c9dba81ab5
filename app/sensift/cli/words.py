"""`sensift analyse` and `sensift flag`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from sensift.cli.options import (
    CorpusArgument,
    LanguageOption,
    QueryArgument,
    open_corpus_by_name,
    parse_word_options,
    with_word_options,
)
from sensift.cli.terminal import JsonOption, print_message, print_records, print_table, show_progress
from sensift.core.progress import ignore_progress
from sensift.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from sensift.words.analysis import WordAnalysis
    from sensift.words.options import Options

commands = typer.Typer()


@commands.command("analyse")
@with_word_options
def analyse_queries(
    options: Options,
    name: CorpusArgument,
    queries: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words, phrases or unions (a|b).")],
    json: JsonOption = False,
) -> None:
    """Sort the uses of words into clusters and superclusters."""
    from sensift.words.analysis import analyse_word
    from sensift.words.lines import read_lines

    corpus = open_corpus_by_name(name)
    failures: list[str] = []
    for query in queries:
        try:
            with show_progress() if options.encoder else nullcontext(ignore_progress) as progress:
                word = analyse_word(corpus, query, options, progress)
        except (NotFoundError, InputError) as error:
            if str(error) not in failures:  # an invalid option gives the same error for every query
                print_message(f"sensift: {error}")
            failures.append(str(error))
            continue
        if json:
            print_records(line.record() | {"signature": word.signature} for line in read_lines(word))
        else:
            _print_superclusters(word)
    if len(failures) == len(queries):
        raise typer.Exit(1)


def _print_superclusters(word: WordAnalysis) -> None:
    from sensift.words.cluster_summaries import summarise_superclusters

    print(f"{word.headword}: {len(word):,} uses\n{word.signature}")
    rows = (
        (
            summary.number,
            summary.members,
            len(summary.clusters),
            "" if summary.integrity is None else f"{summary.integrity:.2f}",
            summary.heading,
            summary.heading.pattern,
        )
        for summary in summarise_superclusters(word)
    )
    print_table(["supercluster", "uses", "clusters", "integrity", "translations", "pattern"], rows)


@commands.command("flag")
def flag_use(
    name: CorpusArgument,
    query: QueryArgument,
    row: Annotated[int, typer.Option(help="The row of the use, from 1, as `analyse` prints it.")],
    token: Annotated[int, typer.Option(help="Its token in that row, from 1.")],
    flag: Annotated[
        str,
        typer.Option(
            "--as", help="rare, novel, idiom, example, misaligned, not-this-word, unsure or tag:NAME."
        ),
    ],
    note: Annotated[str | None, typer.Option(help="Added to the use's note.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the flag off instead.")] = False,
    language: LanguageOption = None,
) -> None:
    """Flag one use of a word."""
    from sensift.review import verdicts
    from sensift.review.entry import BUILTIN_FLAGS
    from sensift.words.analysis import analyse_word

    # Require the `tag:` prefix, so that a mistyped flag does not silently create a tag.
    if not flag.startswith("tag:") and verdicts.normalize_flag(flag) not in BUILTIN_FLAGS:
        raise InputError(
            f"There is no flag “{flag}”. Choose from {', '.join(BUILTIN_FLAGS)}, or write tag:{flag}."
        )
    word = analyse_word(open_corpus_by_name(name), query, parse_word_options(language))
    uses = word.uses([word.find_use(row, token)])
    entry = verdicts.flag(word.entry, uses, flag.removeprefix("tag:"), not remove, note)
    print_message(f"{word.headword}: {entry.actions[-1].summary}.")
