"""`sensift corpora` and `sensift remove`."""

import sys
from typing import Annotated

import typer

from sensift.cli.options import CorpusArgument, open_corpus_by_name
from sensift.cli.terminal import JsonOption, print_message, print_records, print_table
from sensift.errors import ConflictError

commands = typer.Typer()


@commands.command("corpora")
def print_corpora(json: JsonOption = False) -> None:
    """List the corpora in the store."""
    from sensift.store.corpora import list_corpora
    from sensift.store.database import open_store

    corpora = list_corpora(open_store())
    if json:
        print_records(corpus.record() for corpus in corpora)
    elif corpora:
        rows = (
            (corpus.name, " ".join(corpus.sources), f"{corpus.row_count:,}", " ".join(corpus.languages))
            for corpus in corpora
        )
        print_table(["name", "headwords", "rows", "languages"], rows)
    else:
        print_message("There are no corpora yet. Add one with `sensift import`, or try `sensift demo`.")


@commands.command("remove")
def remove_corpus(
    name: CorpusArgument,
    yes: Annotated[
        bool, typer.Option("--yes", help="Delete its flags, notes and senses without asking.")
    ] = False,
) -> None:
    """Remove a corpus from the store."""
    from sensift.importing.removal import remove_corpus_and_jobs

    store = open_corpus_by_name(name).store
    try:
        remove_corpus_and_jobs(store, name, annotations=yes)
    except ConflictError as error:
        if not sys.stdin.isatty():
            raise ConflictError(f"{error} Export them first if you need them, then add --yes.") from error
        typer.confirm(f"{error} Remove it all the same?", abort=True, err=True)
        remove_corpus_and_jobs(store, name, annotations=True)
    print_message(f"Removed {name}.")
