"""Job functions with JSON arguments, run by both the command line and the web application."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sensift.core.progress import ProgressCallback
from sensift.importing import imports, uploads
from sensift.importing.options import ImportOptions
from sensift.importing.opus_codes import parse_opus_language
from sensift.importing.tagging import start_tagging_after_import
from sensift.jobs.runner import register_job
from sensift.store.database import Store
from sensift.store.versions import validate_corpus_name


def make_import_job_key(name: str) -> str:
    """Return the job key that allows only one import at a time into the corpus `name`."""
    return f"import {name}"


@register_job
def import_files(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> dict[str, Any]:
    """`arguments` requires `name`, `paths`, and `source` or `add`. Optional: `replace`, `ImportOptions`
    fields.
    """
    name = arguments["name"]
    paths = list(map(Path, arguments["paths"]))
    options = ImportOptions(
        **{key: arguments[key] for key in ImportOptions.__dataclass_fields__ if key in arguments}
    )
    if arguments.get("add"):
        return asdict(imports.add_languages(store, name, paths, options=options, progress=progress))
    source = arguments["source"]
    replace = arguments.get("replace", False)
    report = imports.import_corpus(
        store, name, paths, source, replace=replace, options=options, progress=progress
    )
    if arguments.get("annotate"):
        start_tagging_after_import(store, name)
    return asdict(report)


@register_job
def import_upload(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> dict[str, Any]:
    """As `import_files`, with a token in `upload` instead of paths. After a failure the files are kept."""
    upload_directory = uploads.get_upload_directory(arguments["upload"])
    report = import_files(
        store,
        arguments | {"paths": uploads.list_upload_paths(upload_directory), "root": upload_directory},
        progress,
    )
    uploads.delete_upload(arguments["upload"])
    return report


@register_job
def import_opus(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> dict[str, Any]:
    """As `import_files`, with the name of an OPUS corpus in `opus` instead of paths."""
    from sensift.importing import opus  # httpx is slow to import

    validate_corpus_name(store, arguments["name"], arguments.get("replace") or arguments.get("add", False))
    source = arguments["source"]
    opus_corpus = opus.find_opus_corpus(arguments["opus"], source, arguments["languages"])
    opus_corpus.check_limits(arguments.get("first", 0))
    paths = opus.download_corpus(opus_corpus, source, progress)
    overrides = {
        "paths": paths,
        "source": parse_opus_language(source),
        "languages": [],
        "corrections": arguments.get("corrections") or opus.map_text_files(opus_corpus, source, paths),
    }
    report = import_files(store, arguments | overrides, progress)
    shutil.rmtree(opus.get_download_directory(opus_corpus), ignore_errors=True)
    return report


@register_job
def add_source(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> str:
    return imports.add_source(store, arguments["name"], arguments["language"], progress=progress)
