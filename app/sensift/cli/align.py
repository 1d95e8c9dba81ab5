"""`sensift align`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sensift.cli.terminal import show_progress

commands = typer.Typer()


@commands.command("align")
def align_files(
    source: Annotated[Path, typer.Argument(help="A text file with a sentence on each line.")],
    target: Annotated[Path, typer.Argument(help="Its translation.")],
    sentences: Annotated[
        bool,
        typer.Option("--sentences", help="Align the lines themselves, and print their numbers: [0, 1]:[2]."),
    ] = False,
) -> None:
    """Print the word links (0-0 1-2) of two files of space-separated tokens, a line for each pair."""
    from sensift.align import files

    align = files.align_sentences_in_files if sentences else files.align_words_in_files
    with show_progress() as progress:
        lines = align(source, target, progress)
    sys.stdout.writelines(line + "\n" for line in lines)
