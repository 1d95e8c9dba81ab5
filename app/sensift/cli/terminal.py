"""Results go to standard output; progress and messages go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from sensift.core.progress import ProgressCallback

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def print_message(message: str) -> None:
    print(message, file=sys.stderr)


def print_records(records: Iterable[Mapping[str, Any]]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    # Some readers of JSON lines also end a line at these three characters.
    for record in records:
        line = encode(record).replace("\x85", r"\u0085").replace("\u2028", r"\u2028")
        sys.stdout.write(line.replace("\u2029", r"\u2029") + "\n")


def print_table(columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console().print(table)


@contextmanager
def show_progress() -> Iterator[ProgressCallback]:
    """Yield a callback that draws a progress bar if stderr is a terminal, or else prints each new stage."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=1)
        printed_stages: set[str] = set()

        def report_progress(stage: str, fraction: float) -> None:
            if stage not in printed_stages and not console.is_terminal:
                printed_stages.add(stage)
                print_message(stage)
            bar.update(task, description=escape(stage), completed=fraction)

        yield report_progress
