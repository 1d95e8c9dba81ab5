"""`sensift dictionary`: attaching the user's dictionary to a corpus, and writing it back."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from sensift.cli.options import CorpusArgument, LanguageOption, QueryArgument, open_corpus_by_name
from sensift.cli.terminal import print_message, show_progress
from sensift.errors import InputError

commands = typer.Typer()
dictionary_commands = typer.Typer(no_args_is_help=True)
commands.add_typer(
    dictionary_commands, name="dictionary", help="Attach a dictionary to a corpus, and write it back revised."
)


@dictionary_commands.command("import")
def import_dictionary(
    name: CorpusArgument,
    file: Annotated[Path, typer.Argument(help="TEI, LIFT, DMLex, Lexonomy XML, NVH, CSV or a spreadsheet.")],
) -> None:
    """Attach a dictionary to the corpus. It replaces an earlier one, and no work is lost."""
    from sensift.dictionary.attachment import attach_dictionary, summarise_dictionary
    from sensift.formats.input_file import InputFile

    corpus = open_corpus_by_name(name)
    summary = summarise_dictionary(corpus, attach_dictionary(corpus, InputFile(file, file.name)))
    targets = ", ".join(summary.target_languages) or "no language of the corpus"
    print_message(
        f"Attached {summary.file_name} to {name}. Entries: {summary.entry_count:,}, of which "
        f"{summary.attested_entry_count:,} occur in the corpus ({summary.language}). "
        f"Senses: {summary.sense_count:,}, with equivalents in {targets}."
    )


@dictionary_commands.command("export")
def export_dictionary(
    name: CorpusArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write, or - for standard output.")
    ] = Path("-"),
) -> None:
    """Write the attached dictionary in its own format, with the accepted changes."""
    from sensift.export.formats import open_export_file
    from sensift.export.write_back.revision import build_revised_dictionary

    corpus = open_corpus_by_name(name)
    with show_progress() as progress:
        revised = build_revised_dictionary(corpus, progress)
    to_stdout = str(output) == "-"
    if revised.file_name.endswith(".xlsx") and (
        sys.stdout.isatty() if to_stdout else output.suffix.lower() in (".xls", ".ods")
    ):
        raise InputError("The revised dictionary is an XLSX workbook. Name an .xlsx file with --output.")
    with nullcontext(sys.stdout.buffer) if to_stdout else open_export_file(output, corpus.store) as file:
        file.write(revised.content)
    print_message(
        f"Exported {revised.file_name} to {'standard output' if to_stdout else output}. "
        f"Changed headwords: {len(revised.changed_headwords):,}."
    )


@dictionary_commands.command("copy-senses")
def copy_word_senses(
    name: CorpusArgument,
    query: QueryArgument,
    source: Annotated[str, typer.Option("--from", metavar="NAME", help="The corpus that has the senses.")],
    language: LanguageOption = None,
) -> None:
    """Add the senses that a word has in another corpus."""
    from sensift.dictionary.sense_copying import copy_senses
    from sensift.store.corpora import open_corpus
    from sensift.words.analysis import plan_analysis
    from sensift.words.options import Options

    corpus = open_corpus_by_name(name)
    _, entry = plan_analysis(corpus, query, Options(language=language))
    sense_count = len(copy_senses(entry, open_corpus(corpus.store, source)).senses) - len(entry.senses)
    print_message(f"Senses of {entry.headword} copied from {source}: {sense_count}.")
