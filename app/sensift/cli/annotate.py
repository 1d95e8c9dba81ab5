"""`sensift annotate`."""

from typing import Annotated

import typer

from sensift.cli.options import CorpusArgument, open_corpus_by_name
from sensift.cli.terminal import print_message, show_progress

commands = typer.Typer()

ModelOption = Annotated[
    str,
    typer.Option(
        metavar="NAME_OR_DIRECTORY", help="The spaCy model. By default the language's medium-sized one."
    ),
]
DownloadOption = Annotated[
    bool, typer.Option("--download", help="Download the spaCy model if it is not on this machine.")
]


@commands.command("annotate")
def annotate_corpus(
    name: CorpusArgument,
    language: Annotated[str | None, typer.Option(help="A headword language. The first by default.")] = None,
    model: ModelOption = "",
    download: DownloadOption = False,
) -> None:
    """Tag and parse a corpus with spaCy. After an interruption, the same command resumes."""
    from sensift.importing.tagging import TaggingRequest, run_tagging_job

    corpus = open_corpus_by_name(name)
    with show_progress() as progress:
        summary = run_tagging_job(corpus, TaggingRequest(language, model, download), progress)
    print_message(summary)
