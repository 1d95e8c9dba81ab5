"""The command line. Commands use function-level imports, so that `--help` loads no numerical library."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from sensift import __version__, config
from sensift.cli import (
    align,
    annotate,
    audit,
    backup,
    compare,
    contexts,
    corpora,
    dictionary,
    evaluate,
    export,
    importing,
    scan,
    serve,
    users,
    word_classes,
    word_lists,
    words,
    worker,
)
from sensift.errors import SensiftError

app = typer.Typer(
    help="Sort the uses of a word by how they were translated.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

for module in (
    serve,
    importing,
    annotate,
    corpora,
    words,
    export,
    audit,
    dictionary,
    word_lists,
    compare,
    scan,
    evaluate,
    align,
    contexts,
    word_classes,
    users,
    worker,
    backup,
):
    app.add_typer(module.commands)


def _print_version(requested: bool) -> None:
    if requested:
        print(f"sensift {__version__}")
        raise typer.Exit


@app.callback()
def _validate_settings(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    config.get_thread_limit()  # rejects an invalid value before any work starts


def main() -> None:
    # Avoid repeated garbage collection passes while the libraries are imported, and the final pass at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except SensiftError as error:
        sys.exit(f"sensift: {error.format_for_cli()}")
    except OSError as error:  # a full disk behind standard output, for example
        sys.exit(f"sensift: {error}")
