"""Queued jobs must resolve after their functions are renamed or moved."""

import re

import pytest

from sensift.core import resources
from sensift.jobs.registry import JOB_PATHS, get_job_name, resolve_job_name

RELEASED_JOBS = {
    "importing.jobs": ["add_source", "import_files", "import_opus", "import_upload"],
    "words.analysis": ["analyse_slowly"],
    "words.classes": ["compute_classes"],
    "words.scan": ["scan_lexicon"],
}


@pytest.mark.parametrize(
    "name",
    [f"sensift.{module}:{function}" for module, functions in RELEASED_JOBS.items() for function in functions],
)
def test_released_job_name_round_trips(name):
    assert get_job_name(resolve_job_name(name)) == name


def test_every_job_function_has_stored_name():
    sources = "".join(path.read_text(encoding="utf-8") for path in resources.PACKAGE_DIRECTORY.rglob("*.py"))
    functions = re.findall(r"^@\w*job\ndef (\w+)", sources, re.MULTILINE)
    assert sorted(functions) == sorted(path.partition(":")[2] for path in JOB_PATHS.values())
