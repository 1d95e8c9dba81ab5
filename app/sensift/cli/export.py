"""`sensift export` and `sensift restore-work`."""

import sys
from contextlib import nullcontext
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sensift.cli.options import CorpusArgument, open_corpus_by_name, with_word_options
from sensift.cli.terminal import print_message, print_table, show_progress
from sensift.cli.word_classes import WordClassMethod
from sensift.errors import InputError
from sensift.export.registry import EXPORT_FORMATS

if TYPE_CHECKING:
    from sensift.words.options import Options

commands = typer.Typer()


FormatName = StrEnum("FormatName", [*EXPORT_FORMATS, "factored"])  # type: ignore[misc]


@commands.command("export")
@with_word_options
def export_words(
    options: Options,
    name: CorpusArgument,
    query: Annotated[str | None, typer.Argument(help="The word. Without one, every word worked on.")] = None,
    format: Annotated[
        FormatName | None,
        typer.Option(case_sensitive=False, help="By default, the extension of the output file."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write, or - for standard output.")
    ] = Path("-"),
    headwords: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Export the words in this file, one to a line.")
    ] = None,
    gloss_language: Annotated[
        str, typer.Option(help="For lift: the language of your glosses and notes. Detected by default.")
    ] = "",
    classes: Annotated[
        WordClassMethod, typer.Option(help="For factored: the word classes.")
    ] = WordClassMethod.brown,
    size: Annotated[int | None, typer.Option("-c", help="For factored: the number of classes.")] = None,
) -> None:
    """Write a word's clusters, annotations and entry to a file, or those of every word worked on."""
    from sensift.corpus.languages import parse_language
    from sensift.export.contents import collect_export_contents, collect_headword_contents
    from sensift.export.formats import open_export_file, write_export
    from sensift.formats.text_files import normalize_line, read_lines

    extensions = [suffix[1:].lower() for suffix in output.suffixes]
    format_name = format or next(
        (extension for extension in reversed(extensions) if extension in FormatName.__members__), None
    )
    if not format_name:
        raise InputError(f"Say which format to write, with --format: {', '.join(FormatName)}.")
    if query and headwords:
        raise InputError("Give either a word or --headwords.")
    gloss_tag = gloss_language and parse_language(gloss_language)
    corpus = open_corpus_by_name(name)
    to_stdout = str(output) == "-"
    if format_name == "xlsx" and to_stdout and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown here. Name a file with --output.")
    if format_name == "factored":
        if query or headwords or to_stdout or len(options.languages) > 1:
            raise InputError(
                "A factored export is the whole corpus in one pair of languages. "
                "Give no word, one language in --languages, and a file in --output."
            )
        from sensift.export.factored import write_factored_corpus

        with show_progress() as progress:
            files = write_factored_corpus(
                corpus,
                output,
                source=options.language,
                target="".join(options.languages),
                method=classes.value,
                size=size,
                progress=progress,
            )
        print_message(f"Exported {name} to {', '.join(map(str, files))}.")
        return
    with (
        show_progress() as progress,
        nullcontext(sys.stdout.buffer) if to_stdout else open_export_file(output, corpus.store) as file,
    ):
        if headwords:
            queries = filter(None, map(normalize_line, read_lines(headwords)))
            contents, unmatched_queries = collect_headword_contents(corpus, queries, options, progress)
            if not contents.entries:
                raise InputError(
                    f"{headwords} has no word that occurs in {name}. It needs one word to a line."
                )
        else:
            contents = collect_export_contents(corpus, query, options, progress)
            unmatched_queries = []
        write_export(replace(contents, gloss_language=gloss_tag), format_name, file)
    if unmatched_queries:
        print_message(f"Not in {name}: {', '.join(unmatched_queries)}.")
    words = [entry.headword for entry in contents.entries]
    description = words[0] if len(words) == 1 else f"{len(words):,} words"
    hint = "" if words else " None has been worked on yet. To export a word’s clusters, name it."
    print_message(f"Exported {description} to {'standard output' if to_stdout else output}.{hint}")


@commands.command()
def restore_work(
    name: CorpusArgument, file: Annotated[Path, typer.Argument(help="A file from `export --format json`.")]
) -> None:
    """Merge the flags, notes, senses and history of a JSON export into the existing work."""
    from sensift.review import archive

    restored = archive.restore_archive(open_corpus_by_name(name), file)
    if not restored:
        print_message(f"{file} holds no work.")
        return
    print_table(
        ["word", "changes restored", "there already", "uses not found"],
        ((word.headword, word.added, word.present, word.lost) for word in restored),
    )
