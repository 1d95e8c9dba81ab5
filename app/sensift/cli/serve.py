"""`sensift serve` and `sensift demo`."""

import os
import sys
from typing import Annotated

import typer

from sensift.cli.terminal import print_message, show_progress
from sensift.cli.worker import configure_logging

commands = typer.Typer()

PortOption = Annotated[
    int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")
]
SAMPLE_CORPUS_NAME = "sample"


def _print_server_url(url: str, owner_token: str | None) -> None:
    lines = [f"Sensift is at {url} (Ctrl-C stops it)"]
    if owner_token:
        lines.append(f"If it asks for a token, open this private link: {url}?token={owner_token}")
    print_message("\n".join(lines))


@commands.command("serve")
def serve_store(
    host: Annotated[str, typer.Option(help="The interface. Any but loopback needs accounts.")] = "127.0.0.1",
    port: PortOption = 8000,
) -> None:
    """Serve the store."""
    from sensift.store.database import open_store
    from sensift.web import server

    configure_logging()
    server.run_server(
        open_store(),
        host,
        port,
        lambda: print_message("Starting. The first time takes a minute."),
        _print_server_url,
    )


@commands.command("demo")
def serve_demo(port: PortOption = 8000) -> None:
    """Load the bundled sample if need be, serve it, and open the browser."""
    import webbrowser
    from threading import Thread

    from sensift.core import resources
    from sensift.dictionary.attachment import attach_dictionary
    from sensift.formats.input_file import InputFile
    from sensift.importing.jobs import import_files, make_import_job_key
    from sensift.jobs.runner import run_job
    from sensift.store.corpora import list_corpora, open_corpus
    from sensift.store.database import open_store
    from sensift.web import server

    def load_sample() -> None:
        if SAMPLE_CORPUS_NAME in (corpus.name for corpus in list_corpora(store)):
            return
        print_message(
            "Loading the sample, whose sentences a language model wrote. The first time takes a minute."
        )
        paths = sorted(map(str, (resources.PACKAGE_DIRECTORY / "sample").glob("sample.*")))
        arguments = {"name": SAMPLE_CORPUS_NAME, "paths": paths, "source": "fr"}
        with show_progress() as progress:
            run_job(
                store,
                import_files,
                arguments,
                "Importing the sample",
                progress,
                key=make_import_job_key(SAMPLE_CORPUS_NAME),
            )
        path = resources.PACKAGE_DIRECTORY / "sample" / "dictionary.csv"
        attach_dictionary(open_corpus(store, SAMPLE_CORPUS_NAME), InputFile(path, path.name))

    def open_browser(url: str, owner_token: str | None) -> None:
        _print_server_url(url, owner_token)
        # The browser gets no token: other users can read a process's arguments.
        # Without a screen, a text browser would take over the terminal.
        if sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    configure_logging()
    store = open_store()
    server.run_server(store, "127.0.0.1", port, load_sample, open_browser)
