"""The names under which jobs are stored, and the functions that they resolve to."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

# Stored name -> import path. The names are in users' stores: when a function moves, change only its path.
JOB_PATHS = {
    "sensift.dictionary:audit": "sensift.dictionary.audit.job:run_audit_job",
    "sensift.discovery:count_words": "sensift.discovery.lemma_frequencies:run_counting_job",
    "sensift.importing.jobs:add_source": "sensift.importing.jobs:add_source",
    "sensift.importing.jobs:import_files": "sensift.importing.jobs:import_files",
    "sensift.importing.jobs:import_opus": "sensift.importing.jobs:import_opus",
    "sensift.importing.jobs:import_upload": "sensift.importing.jobs:import_upload",
    "sensift.importing.tagging:execute_tagging": "sensift.importing.tagging:execute_tagging",
    "sensift.words.analysis:analyse_slowly": "sensift.words.analysis:run_analysis_job",
    "sensift.words.classes:compute_classes": "sensift.words.word_classes:run_classes_job",
    "sensift.words.scan:scan_lexicon": "sensift.discovery.scan:run_scan_job",
}


def get_job_name(function: Callable[..., Any]) -> str:
    """Return the stored name of `function`. A job defined outside Sensift is named by its import path."""
    path = f"{function.__module__}:{function.__qualname__}"
    return next((name for name, job_path in JOB_PATHS.items() if job_path == path), path)


def resolve_job_name(name: str) -> Any:
    """Import and return the object that the stored job `name` refers to."""
    return resolve_name(JOB_PATHS.get(name, name))
