"""Timing, peak memory, scoring and reporting, for every benchmark."""

import json
import lzma
import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import psutil

from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import open_store

SENSIFT_COMMAND = [sys.executable, "-m", "sensift"]


@dataclass
class ResourceUsage:
    seconds: float
    megabytes: float  # the peak of the resident memory of the process and all its children


def measure_command(
    command: Sequence[object], output: Path | None = None, store: Path | None = None
) -> ResourceUsage:
    """Measure the time and peak memory of `command`, with stdout in `output` and the store at `store`."""
    environment = os.environ | ({"SENSIFT_DATABASE_URL": f"sqlite:///{store}"} if store else {})
    finished = Event()
    memory_samples = [0]

    def sample_memory() -> None:
        while not finished.wait(0.1):
            with suppress(psutil.Error):
                processes = [process, *process.children(recursive=True)]
                memory_samples.append(sum(member.memory_info().rss for member in processes))

    with Path(output or os.devnull).open("wb") as output_file:
        start_time = time.perf_counter()
        process = psutil.Popen(
            list(map(str, command)), stdout=output_file, stderr=subprocess.PIPE, env=environment
        )
        Thread(target=sample_memory, daemon=True).start()
        _, stderr = process.communicate()
        seconds = time.perf_counter() - start_time
        finished.set()
    if process.returncode:
        sys.exit(f"{command} failed:\n{stderr.decode(errors='replace')}")
    return ResourceUsage(seconds, max(memory_samples) / 1e6)


def measure_best_time(function: Callable[[], object], repeats: int = 3) -> float:
    durations = []
    for _ in range(repeats):
        start_time = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start_time)
    return min(durations)


def decompress_rows(compressed_path: Path, output_directory: Path, row_count: int | None = None) -> Path:
    """Write the first `row_count` lines of the .xz file (None: all) to `output_directory`."""
    output_directory.mkdir(parents=True, exist_ok=True)
    output_path = output_directory / compressed_path.stem
    with lzma.open(compressed_path) as lines, output_path.open("wb") as file:
        file.writelines(islice(lines, row_count))
    return output_path


def get_or_import_corpus(
    data_directory: Path, scratch_directory: Path, name: str, source: str = "fr"
) -> StoredCorpus:
    """Open the corpus `name`, importing it first into a store in `scratch_directory` if there is none."""
    path = scratch_directory / f"{name}-{source}.db"
    if not path.exists():
        measure_command(
            [*SENSIFT_COMMAND, "import", name, data_directory / "corpora" / name, "--source", source],
            store=path,
        )
    return open_corpus(open_store(f"sqlite:///{path}"), name)


def get_or_annotate_corpus(corpus: StoredCorpus) -> StoredCorpus:
    """Open a copy of `corpus` that `sensift annotate` has parsed with the language's default model."""
    path = get_store_path(corpus).with_stem(f"{get_store_path(corpus).stem}-annotated")
    if not path.exists():
        with (
            closing(sqlite3.connect(get_store_path(corpus))) as original,
            closing(sqlite3.connect(path)) as copy,
        ):
            original.backup(copy)
        measure_command([*SENSIFT_COMMAND, "annotate", corpus.name], store=path)
    return open_corpus(open_store(f"sqlite:///{path}"), corpus.name)


def get_store_path(corpus: StoredCorpus) -> Path:
    return Path(str(corpus.store.url.database))


def run_scorer(data_directory: Path, *arguments: object) -> dict[str, float]:
    """Return the scores from `bench/score.py` in `data_directory`, which shares no code with Sensift."""
    return _run_scorer_script(data_directory / "bench" / "score.py", *arguments)


def run_lexicon_scorer(data_directory: Path, command: str, *arguments: object) -> dict[str, float]:
    """Return the scores of `bench/score_lexicon.py` on the French gold set."""
    gold_directory = data_directory / "gold" / "europarl-lexicon"
    return _run_scorer_script(
        data_directory / "bench" / "score_lexicon.py", command, gold_directory, *arguments
    )


def _run_scorer_script(*arguments: object) -> dict[str, float]:
    command = [sys.executable, *arguments]
    return json.loads(subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout)


def report_metric(
    label: str, value: float, *, at_least: float | None = None, at_most: float | None = None, detail: str = ""
) -> None:
    """Print one figure, beside its target if it has one."""
    target = ""
    if at_least is not None:
        target = f">= {at_least:g} {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        target = f"<= {at_most:g} {'met' if value <= at_most else 'MISSED'}"
    print(f"{label:<68} {value:>9.4g}  {target:<16} {detail}", flush=True)


def run_benchmark(benchmark: Callable[[Path, Path], None]) -> None:
    """Call a benchmark with the data directory named on the command line, and a scratch directory."""
    if len(sys.argv) < 2:
        sys.exit("Name the data directory, which holds corpora/, gold/ and bench/.")
    with TemporaryDirectory() as scratch_directory:
        benchmark(Path(sys.argv[1]).resolve(), Path(scratch_directory))
