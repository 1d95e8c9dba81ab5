"""The arguments and options shared by several commands."""

from annotationlib import Format
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from inspect import Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from sensift.store.corpora import StoredCorpus
    from sensift.words.options import Options


class PresetName(StrEnum):
    default = "default"
    paper = "paper"


class EvidenceName(StrEnum):
    translations = "translations"
    contexts = "contexts"
    both = "both"


CorpusArgument = Annotated[str, typer.Argument(metavar="NAME", help="The corpus.")]
QueryArgument = Annotated[str, typer.Argument(help="The word.")]
LanguageOption = Annotated[
    str | None, typer.Option(help="The headword language, where the corpus has several.")
]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same result.")]


def open_corpus_by_name(name: str) -> StoredCorpus:
    from sensift.store.corpora import open_corpus
    from sensift.store.database import open_store

    return open_corpus(open_store(), name)


def parse_word_options(
    language: LanguageOption = None,
    languages: Annotated[
        str, typer.Option(help="The languages to cluster on, such as en,de. All by default.")
    ] = "",
    evidence: Annotated[
        EvidenceName | None, typer.Option(help="What to cluster on. Translations by default.")
    ] = None,
    pos: Annotated[str | None, typer.Option(help="One part of speech, where the corpus has them.")] = None,
    preset: Annotated[
        PresetName, typer.Option(help="'paper' is Schwarz's method without the improvements.")
    ] = PresetName.default,
    k: Annotated[int | None, typer.Option("-k", help="The number of superclusters.")] = None,
    m: Annotated[int | None, typer.Option("-m", help="The maximum number of uses in a cluster.")] = None,
    seed: SeedOption = 0,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Add a transformer's vectors: a directory, or a Hugging Face model to download.",
        ),
    ] = None,
    regroup: Annotated[
        str, typer.Option(help="Splits and merges of superclusters, as a signature gives them.")
    ] = "",
) -> Options:
    from sensift.contexts.encoder_files import find_encoder_files
    from sensift.words.options import Options

    tags = tuple(languages.replace(",", " ").split())
    options = Options(
        language=language,
        languages=tags,
        evidence=evidence.value if evidence else None,
        pos=pos,
        preset=preset.value,
        k=k,
        m=m,
        seed=seed,
        encoder=encoder or None,
        regroup=tuple(regroup.replace(",", " ").split()),
    )
    if encoder:
        find_encoder_files(encoder, allow_download=True)  # the analysis itself never downloads
    return options


def with_word_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the parameters of `parse_word_options` to `command`, and pass their result as `options`."""
    # FORWARDREF leaves `Options` unresolved: it is imported only when a command runs, to keep --help fast.
    shared_parameters = signature(parse_word_options, annotation_format=Format.FORWARDREF).parameters
    command_parameters = signature(command, annotation_format=Format.FORWARDREF).parameters
    parameters = {**command_parameters, **shared_parameters}
    del parameters["options"]

    @wraps(command)
    def run_command(**arguments: Any) -> None:
        options = parse_word_options(**{name: arguments.pop(name) for name in shared_parameters})
        command(options=options, **arguments)

    run_command.__signature__ = Signature(list(parameters.values()))  # type: ignore[attr-defined]
    run_command.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return run_command
