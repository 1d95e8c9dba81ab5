"""`sensift scan`."""

from typing import Annotated

import typer

from sensift.cli.options import CorpusArgument, LanguageOption, open_corpus_by_name
from sensift.cli.terminal import JsonOption, print_message, print_records, print_table, show_progress

commands = typer.Typer()


@commands.command("scan")
def scan_corpus(
    name: CorpusArgument,
    language: LanguageOption = None,
    limit: Annotated[int, typer.Option(min=1, help="How many headwords to print.")] = 50,
    again: Annotated[
        bool, typer.Option("--again", help="Recompute the list instead of using the saved one.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """List the headwords that have a coherent group of unusual uses, best first."""
    from sensift.discovery.scan import list_skipped_headwords, refresh_scan_results, run_scan
    from sensift.search.query import resolve_source_language

    corpus = open_corpus_by_name(name)
    source = resolve_source_language(corpus, language)
    with show_progress() as progress:
        scan = run_scan(corpus, source, progress, again)
    print_message(
        f"Of {scan.headword_count:,} headwords that were read, {len(scan.results):,} are on the reading list."
    )
    if skipped_headwords := list_skipped_headwords(corpus, source):
        print_message(f"Skipped as too frequent or grammatical: {len(skipped_headwords):,}.")
    results = refresh_scan_results(corpus, source, scan.results[:limit])
    if json:
        print_records(result.to_record() for result in results)
        return

    def format_terms(terms: dict[str, str]) -> str:
        return ", ".join(list(dict.fromkeys(terms.values()))[:3])

    rows = (
        (
            result.headword,
            f"{result.uses} of {result.total}",
            format_terms(result.translations),
            format_terms(result.usual),
            result.pattern,
            result.row,
        )
        for result in results
    )
    print_table(["headword", "uses", "translated as", "usually", "pattern", "row"], rows)
