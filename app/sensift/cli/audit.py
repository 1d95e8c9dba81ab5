"""`sensift audit`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sensift.cli.options import CorpusArgument, open_corpus_by_name
from sensift.cli.terminal import JsonOption, print_message, print_records, print_table, show_progress

commands = typer.Typer()

DEFAULT_TABLE_ROWS = 50


@commands.command("audit")
def audit_dictionary(
    name: CorpusArgument,
    dictionary: Annotated[
        Path | None, typer.Argument(help="A dictionary file to attach. By default, the attached one.")
    ] = None,
    kind: Annotated[
        Literal["missing-sense", "missing-equivalent", "unattested-sense", "missing-headword"] | None,
        typer.Option(help="Print only the findings of this kind."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="How many findings to print: by default 50, or all with --json.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """List what the corpus shows and the dictionary lacks, best first."""
    from sensift.dictionary.attachment import attach_dictionary
    from sensift.dictionary.audit.decisions import find_decisions
    from sensift.dictionary.audit.job import require_no_active_audit, run_audit
    from sensift.dictionary.audit.lines import iter_use_records, serialize_finding
    from sensift.formats.input_file import InputFile

    corpus = open_corpus_by_name(name)
    if dictionary:
        require_no_active_audit(corpus)
        attach_dictionary(corpus, InputFile(dictionary, dictionary.name))
    with show_progress() as progress:
        state = run_audit(corpus, progress)
    decisions = find_decisions(corpus, state.language, state.findings)
    findings = [finding for finding in state.findings if finding.key not in decisions]
    print_message(
        f"Open findings: {len(findings):,}. Decided earlier: {len(decisions):,}. "
        f"Headwords skipped as too frequent or as inflected forms: {len(state.skipped_headwords):,}."
    )
    findings = [finding for finding in findings if kind in (None, finding.kind)]
    if json:
        print_records(
            serialize_finding(finding, "open", iter_use_records(corpus, state, finding))
            for finding in findings[:limit]
        )
        return
    rows = (
        (finding.headword, finding.kind, f"{finding.score:.2f}", finding.reason)
        for finding in findings[: limit or DEFAULT_TABLE_ROWS]
    )
    print_table(["headword", "kind", "score", "reason"], rows)
