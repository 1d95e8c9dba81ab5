"""`sensift wordlist`."""

from pathlib import Path
from typing import Annotated

import typer

from sensift.cli.options import CorpusArgument, LanguageOption, open_corpus_by_name
from sensift.cli.terminal import JsonOption, print_message, print_records, print_table, show_progress
from sensift.errors import InputError

commands = typer.Typer()

DEFAULT_TABLE_LENGTH = 50


@commands.command("wordlist")
def print_word_list(
    name: CorpusArgument,
    language: LanguageOption = None,
    pattern: Annotated[
        str | None, typer.Option(help="Lemmas with wildcards, such as 'cyber*|*tique'.")
    ] = None,
    pos: Annotated[str | None, typer.Option(help="One part of speech, where the corpus has them.")] = None,
    status: Annotated[
        str | None, typer.Option(help="'not started', 'started', 'in review' or 'finished'.")
    ] = None,
    min_frequency: Annotated[int, typer.Option(min=1, help="Leave out rarer lemmas.")] = 1,
    period: Annotated[str | None, typer.Option(help="Count only this period, such as 1998..1999.")] = None,
    against: Annotated[
        str | None, typer.Option(metavar="CORPUS_OR_PERIOD", help="List the keywords against this reference.")
    ] = None,
    after: Annotated[str | None, typer.Option(help="Only the lemmas first seen after this date.")] = None,
    sort: Annotated[
        str | None, typer.Option(help="frequency, lemma, documents, keyness or first_seen.")
    ] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Reverse the order.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, help="How many lemmas. By default 50 in a table, and otherwise all.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write the list to this .csv or .xlsx file.")] = None,
    json: JsonOption = False,
) -> None:
    """List the lemmas of a corpus with their frequencies, or its keywords."""
    from dataclasses import replace

    from sensift.core.atomic_files import write_atomically
    from sensift.discovery.word_lists import WordListRequest, build_word_list

    if output and output.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{output}: a word list is written to a .csv or .xlsx file.")
    request = WordListRequest(
        language=language,
        pattern=pattern,
        pos=pos,
        status=status,
        min_frequency=min_frequency,
        period=period,
        against=against,
        after=after,
        sort=sort,
        reverse=reverse,
    )
    with show_progress() as progress:
        word_list = build_word_list(open_corpus_by_name(name), request, progress)
    total = len(word_list)
    word_list = replace(
        word_list, items=word_list.items[: limit or (None if json or output else DEFAULT_TABLE_LENGTH)]
    )
    if output:
        from sensift.export.word_list import write_word_list

        with write_atomically(output) as path, path.open("wb") as file:
            write_word_list(word_list, "csv" if output.suffix.lower() == ".csv" else "xlsx", file)
    if json:
        print_records(word_list.iter_records())
    elif not output:
        print_table(word_list.columns, (record.values() for record in word_list.iter_records()))
    print_message(f"Listed {len(word_list):,} of {total:,}, in {word_list.frequencies.token_count:,} tokens.")
