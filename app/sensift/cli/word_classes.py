"""`sensift classes`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from sensift.cli.options import CorpusArgument, open_corpus_by_name
from sensift.cli.terminal import JsonOption, print_message, print_records, show_progress
from sensift.errors import InputError

commands = typer.Typer()

MAX_WORDS_PER_CLASS = 10


class WordClassMethod(StrEnum):
    brown = "brown"
    unsupos = "unsupos"


@commands.command("classes")
def print_word_classes(
    name: CorpusArgument,
    language: Annotated[
        str | None, typer.Option(help="Any of its languages. The headwords' by default.")
    ] = None,
    method: Annotated[
        WordClassMethod, typer.Option(help="Unsupos lets a word's class depend on its context.")
    ] = WordClassMethod.brown,
    size: Annotated[
        int | None,
        typer.Option("-c", help="The maximum number of classes. 320 by default, fewer for a small corpus."),
    ] = None,
    paths: Annotated[
        bool, typer.Option("--paths", help="Print Liang's format: path, word and count.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Group a language's word forms into classes, without a tagger."""
    from sensift.words.word_classes import get_or_compute_classes, make_class_request

    if paths and json:
        raise InputError("--paths and --json are two formats. Choose one.")
    request = make_class_request(open_corpus_by_name(name), language, method.value, size)
    with show_progress() as progress:
        word_classes = get_or_compute_classes(request, progress)
    if size and len(word_classes.paths) < size:
        print_message(
            f"The text's {len(word_classes.forms):,} distinct words "
            f"gave {len(word_classes.paths):,} classes, not {size:,}."
        )
    if json:
        print_records(word_classes.iter_records())
    elif paths:
        sys.stdout.writelines(
            "{class}\t{word}\t{count}\n".format_map(record) for record in word_classes.iter_records()
        )
    else:
        width = max(map(len, word_classes.paths))
        for class_index, path in enumerate(word_classes.paths):
            words = word_classes.get_members(class_index)
            line = " ".join(word_classes.forms[word] for word in words[:MAX_WORDS_PER_CLASS])
            if len(words) > MAX_WORDS_PER_CLASS:
                line += f" (+{len(words) - MAX_WORDS_PER_CLASS:,})"
            print(f"{path:<{width}}  {line}")
