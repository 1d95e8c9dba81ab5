"""Every benchmark, in one run."""

from importlib import import_module
from pathlib import Path

from benchmarks.measure import run_benchmark

SPEED_BENCHMARKS = ["align", "importing", "clustering", "pages", "classes", "contexts", "tagging", "server"]
QUALITY_BENCHMARKS = [
    "senses",
    "lemmas",
    "sentences",
    "misalignment",
    "constructions",
    "equivalents",
    "novelty",
    "audit",
    "context_papers",
]


def run_all_benchmarks(data_directory: Path, scratch_directory: Path) -> None:
    for name in SPEED_BENCHMARKS + QUALITY_BENCHMARKS:
        print(f"\n{name}", flush=True)
        import_module(f"benchmarks.{name}").benchmark(data_directory, scratch_directory)


if __name__ == "__main__":
    run_benchmark(run_all_benchmarks)
