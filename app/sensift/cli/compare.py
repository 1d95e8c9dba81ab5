"""`sensift compare`."""

from typing import TYPE_CHECKING, Annotated

import typer

from sensift.cli.options import CorpusArgument, QueryArgument, open_corpus_by_name, with_word_options
from sensift.cli.terminal import JsonOption, print_records, print_table

if TYPE_CHECKING:
    from sensift.words.options import Options

commands = typer.Typer()


@commands.command("compare")
@with_word_options
def compare_subcorpora(
    options: Options,
    name: CorpusArgument,
    query: QueryArgument,
    side: Annotated[str, typer.Option(help="A period (2001, 1998..1999), a document or a corpus.")] = "",
    against: Annotated[str, typer.Option(help="The other side. An empty side is all the rest.")] = "",
    json: JsonOption = False,
) -> None:
    """Show what is new in a word's uses in one period, document or corpus against another."""
    from sensift.discovery import comparison
    from sensift.words.analysis import analyse_word

    word = analyse_word(open_corpus_by_name(name), query, options)
    result = comparison.compare_word(word, side, against)
    if json:
        print_records([result.to_record()])
        return
    names = [subcorpus.name for subcorpus in result.subcorpora]
    print(
        f"{word.headword}:",
        " against ".join(
            f"{len(subcorpus.uses):,} uses in {subcorpus.name}" for subcorpus in result.subcorpora
        ),
    )
    rows = (
        (
            f"{finding.verdict} in {names[finding.side]}" if finding.verdict else "no clear difference",
            finding.kind,
            finding.heading,
            *finding.counts,
            f"{finding.p:.1g}",
        )
        for finding in result.findings
    )
    print_table(["verdict", "kind", "group", *names, "p"], rows)
