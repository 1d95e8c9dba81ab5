"""`sensift import` and `sensift headwords`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from sensift.cli.annotate import DownloadOption, ModelOption, annotate_corpus
from sensift.cli.terminal import JsonOption, print_message, print_records, print_table, show_progress
from sensift.errors import InputError

commands = typer.Typer()

MAX_REPORT_LINES = 10  # per kind of message; --json prints all


@commands.command("import")
def import_corpus(
    name: Annotated[str, typer.Argument(help="The name of the corpus.")] = "",
    files: Annotated[list[Path] | None, typer.Argument(help="Files, directories and archives.")] = None,
    source: Annotated[str, typer.Option(metavar="LANG", help="The language of the headwords.")] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the corpus, and keep the work on it.")
    ] = False,
    add: Annotated[bool, typer.Option("--add", help="Add the files' languages to the corpus.")] = False,
    languages: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LANG,...", help="Keep only these. They name, in order, any texts that are unnamed."
        ),
    ] = None,
    unaligned: Annotated[
        bool, typer.Option("--unaligned", help="Split documents and align their sentences.")
    ] = False,
    links: Annotated[
        list[Path] | None, typer.Option(help="Use the word links in this Pharaoh or GIZA++ file.")
    ] = None,
    read: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT=ROLE", help="Read a file or a column as a language, as a date, and so on."
        ),
    ] = None,
    references: Annotated[
        str, typer.Option(metavar="RULE", help="What references consist of, such as {document}:{date}:*")
    ] = "",
    first: Annotated[
        int, typer.Option(min=0, metavar="N", help="Read only the first N rows of each file.")
    ] = 0,
    header_row: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The row of a table's header, or 0 if it has none.")
    ] = None,
    opus: Annotated[
        str, typer.Option(metavar="CORPUS", help="Fetch this OPUS corpus, such as Europarl.")
    ] = "",
    search_opus: Annotated[bool, typer.Option("--search-opus", help="List what OPUS has, and stop.")] = False,
    annotate: Annotated[
        bool, typer.Option("--annotate", help="Tag and parse the headword language afterwards.")
    ] = False,
    model: ModelOption = "",
    download: DownloadOption = False,
    json: JsonOption = False,
) -> None:
    """Read, tokenise, lemmatise, align and store a corpus."""
    language_names = [item for text in languages or [] for item in text.split(",") if item.strip()]
    if add and replace:
        raise InputError("--add keeps the corpus and --replace does not: choose one.")
    if not add and not source:
        raise InputError("Give the language of the headwords, as in --source fr.")
    if search_opus:
        _print_opus_corpora(source, language_names, json)
        return
    if not name or bool(files) == bool(opus):
        raise InputError("Give the corpus a name, and then either its files or --opus CORPUS.")
    if invalid_items := [item for item in read or [] if "=" not in item]:
        raise InputError(
            f"--read takes a file or a column and its role, as in aaf=aar, not {invalid_items[0]}."
        )

    from sensift.importing.jobs import import_files, import_opus, make_import_job_key
    from sensift.importing.replacement import estimate_replacement
    from sensift.jobs.runner import run_job
    from sensift.store.corpora import find_corpus, open_corpus
    from sensift.store.database import open_store

    store = open_store()
    source = open_corpus(store, name).sources[0] if add else source
    if annotate:
        from sensift.corpus.languages import parse_language
        from sensift.importing.tagging import TaggingRequest

        TaggingRequest(model=model, allow_download=download).resolve_model(parse_language(source))
    elif model or download:
        raise InputError("--model and --download need --annotate.")
    if replace and (previous := find_corpus(store, name)):
        cost = estimate_replacement(previous, source, None, first)
        for line in (cost.summary, *cost.losses, "Any language that the new files lack will be dropped."):
            print_message(line)
    if opus:
        _confirm_download(opus, source, language_names, first)
    arguments = {
        "name": name,
        "paths": list(map(str, files or [])),
        "opus": opus,
        "source": source,
        "replace": replace,
        "add": add,
        "languages": language_names,
        "unaligned": unaligned,
        "links": list(map(str, links or [])),
        "corrections": dict(item.rsplit("=", 1) for item in read or []),
        "references": references,
        "first": first,
        "header_row": header_row,
    }
    job_function = import_opus if opus else import_files
    with show_progress() as progress:
        report = run_job(
            store, job_function, arguments, f"Import {name}", progress, key=make_import_job_key(name)
        )
    if json:
        print_records([{"name": name, **report}])
    else:
        _print_report(name, report)
    if annotate:
        annotate_corpus(name, None, model, download)


def _print_opus_corpora(source: str, languages: list[str], json: bool) -> None:
    from rich.filesize import decimal

    from sensift.importing.opus import search_corpora

    if not (offers := search_corpora(source, languages)):
        print_message(f"OPUS has no corpus that pairs {source} with {', '.join(languages)}.")
    elif json:
        print_records(offer.record() for offer in offers)
    else:
        rows = (
            [offer.corpus, offer.version, " ".join(offer.languages), f"{offer.rows:,}", decimal(offer.size)]
            for offer in offers
        )
        print_table(["corpus", "version", "languages", "rows", "download"], rows)


def _confirm_download(corpus: str, source: str, languages: list[str], row_limit: int) -> None:
    from rich.filesize import decimal

    from sensift.importing.opus import find_opus_corpus

    offer = find_opus_corpus(corpus, source, languages)
    offer.check_limits(row_limit)
    print_message(f"{offer.corpus} {offer.version} with {', '.join(offer.languages)}: {decimal(offer.size)}.")
    if offer.missing:
        print_message(f"It lacks {', '.join(offer.missing)}.")
    if sys.stdin.isatty():
        typer.confirm("Download it?", default=True, abort=True, err=True)


def _print_report(name: str, report: dict[str, Any]) -> None:
    from sensift.corpus.languages import get_language_name
    from sensift.importing.replacement import describe_replacement
    from sensift.importing.report import describe_offset

    skipped = [
        f"{item['file']}: {item['rows']:,} skipped, {item['reason']}"
        + (f" (from {item['first']})." if item["first"] else ".")
        for item in report["skipped"]
    ]
    misaligned_ranges = [
        f"Rows {item['first']:,} to {item['last']:,} "
        f"look misaligned in {get_language_name(item['language'])}"
        + (f": each translation is {describe_offset(item['offset'])}." if item["offset"] else ".")
        for item in report["misaligned"]
    ]
    for lines in (report["notes"], skipped, misaligned_ranges, describe_replacement(report)):
        for line in lines[:MAX_REPORT_LINES]:
            print_message(line)
        if len(lines) > MAX_REPORT_LINES:
            print_message(f"... and {len(lines) - MAX_REPORT_LINES} more.")
    print(f"{name}: {report['rows']:,} rows, with headwords in {get_language_name(report['source'])}")
    qualities = {
        item["language"]: ", alignment quality "
        + ("not measurable" if item["quality"] is None else f"{item['quality']:.0%}")
        for item in report["alignment"]
    }
    for tag, rows in report["coverage"].items():
        coverage = f"{rows:>10,} {100 * rows // report['rows']:>4}% of the rows"
        print(f"  {tag:<7} {get_language_name(tag):<24} {coverage}{qualities.get(tag, '')}")


@commands.command("headwords")
def add_headword_language(
    name: Annotated[str, typer.Argument(help="The name of the corpus.")],
    language: Annotated[str, typer.Argument(help="One of its languages.")],
) -> None:
    """Give a corpus a further headword language."""
    from sensift.importing.jobs import add_source, make_import_job_key
    from sensift.jobs.runner import run_job
    from sensift.store.database import open_store

    arguments = {"name": name, "language": language}
    title = f"Add headwords to {name}"
    with show_progress() as progress:
        tag = run_job(open_store(), add_source, arguments, title, progress, key=make_import_job_key(name))
    print_message(f"The words of {tag} can now be looked up in {name}, with --language {tag}.")
