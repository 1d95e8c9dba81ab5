"""Page latency: a word's first request, and the small requests that follow."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from statistics import mean, median

import httpx
import numpy as np
import psutil

from benchmarks.clustering import SMALL_M, run_scikit_learn
from benchmarks.measure import (
    SENSIFT_COMMAND,
    get_or_import_corpus,
    get_store_path,
    measure_best_time,
    measure_command,
    report_metric,
    run_benchmark,
)
from sensift.core import resources
from sensift.search.matching import find_candidate_rows, find_matches
from sensift.search.query import parse_query
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import analyse_word
from sensift.words.options import Options

WORDS_PER_SIZE = 3


@contextmanager
def run_server(store: Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    environment = os.environ | {"SENSIFT_DATABASE_URL": f"sqlite:///{store}"}
    process = psutil.Popen(
        [*SENSIFT_COMMAND, "serve", "--port=0"], stderr=subprocess.PIPE, env=environment, text=True
    )
    try:
        base_url = next(match[0] for line in process.stderr if (match := re.search(r"http://\S+", line)))
        with httpx.Client(base_url=base_url, timeout=600) as client:
            while any(job["state"] in ("queued", "running") for job in client.get("/api/jobs").json()):
                time.sleep(1)
            yield client, process
    finally:
        process.terminate()
        process.wait()


def measure_request(request: Callable[[], httpx.Response]) -> float:
    start_time = time.perf_counter()
    request().raise_for_status()
    return time.perf_counter() - start_time


def find_words_by_frequency(corpus: StoredCorpus, uses: int) -> list[str]:
    """Return the lemmas of four or more letters whose frequency is nearest to `uses`."""
    words = corpus.get_vocabulary("fr")
    nearest = (words.lemmas[lemma] for lemma in np.argsort(abs(words.lemma_counts - uses)))
    return [lemma for lemma in nearest if lemma.isalpha() and lemma.islower() and len(lemma) > 3][
        :WORDS_PER_SIZE
    ]


def benchmark_first_requests(client: httpx.Client, corpus: StoredCorpus) -> None:
    for uses in (3000, 14_000):
        words = find_words_by_frequency(corpus, uses)
        sensift_seconds = mean(
            measure_request(partial(client.get, f"/corpora/europarl3/words/{word}")) for word in words
        )
        analyses = [analyse_word(corpus, word, Options(preset="paper")).analysis for word in words]
        for m in SMALL_M, analyses[0].m:
            scikit_learn_seconds = mean(
                measure_best_time(partial(run_scikit_learn, analysis.translations, m), 2)
                for analysis in analyses
            )
            label = f"first page of {uses:,} uses: times faster than scikit-learn, m={m}"
            report_metric(
                label,
                scikit_learn_seconds / sensift_seconds,
                at_least=1,
                detail=f"{sensift_seconds:.3f} s, {scikit_learn_seconds:.3f} s: {', '.join(words)}",
            )


def benchmark_later_requests(client: httpx.Client) -> None:
    def measure_median_times(name: str) -> dict[str, float]:
        word = f"/corpora/{name}/words/payer"
        request_counter = count()
        uses = [f"{use['row']}.{use['token']}" for use in client.get(f"/api{word}/uses").json()["uses"]]
        requests = {
            "a word opened before": lambda: client.get(word),
            "a cluster": lambda: client.get(
                f"{word}/clusters/{1 + next(request_counter) % 20}", headers={"HX-Target": "panel"}
            ),
            "a flag": lambda: client.post(
                f"/api{word}/flags?use={uses[next(request_counter) % 100]}", json={"flag": "rare"}
            ),
            "a search suggestion": lambda: client.get(
                "/search/suggestions",
                params={"corpus": name, "q": "abandonner"[: 1 + next(request_counter) % 5]},
            ),
        }
        return {
            label: median(measure_request(request) for _ in range(40)) for label, request in requests.items()
        }

    sample_times = measure_median_times("sample")
    europarl_times = measure_median_times("europarl3")
    for label in sample_times:
        detail = f"{1000 * europarl_times[label]:.1f} ms against {1000 * sample_times[label]:.1f} ms"
        report_metric(
            f"{label}: europarl3 over the sample",
            europarl_times[label] / sample_times[label],
            at_most=3,
            detail=detail,
        )


def benchmark_word_list(client: httpx.Client) -> None:
    """The two pages alternate, so that a change in the machine's load affects both."""
    requests = [partial(client.get, f"/corpora/europarl3/{path}") for path in ("wordlist", "words/payer")]
    list_seconds, word_seconds = np.median([list(map(measure_request, requests)) for _ in range(40)], axis=0)
    report_metric(
        "a word list's first page over a word opened before",
        list_seconds / word_seconds,
        at_most=1,
        detail=f"{1000 * list_seconds:.1f} ms against {1000 * word_seconds:.1f} ms",
    )


def benchmark_query_cost(corpus: StoredCorpus) -> None:
    """Report the CPU time to find the matches of compiled queries, with the number of rows that are read."""
    for text in ("ferme", '[word="..*"] [lemma="ferme"]', '[lemma="le"] [lemma="ferme"]', "cadre", "*-cadre"):
        query = parse_query(corpus, text)
        start_time = time.process_time()
        rows = find_candidate_rows(corpus, query)
        for excerpt in corpus.iter_batches(rows, ["fr"], include_texts=False):
            find_matches(excerpt.sides["fr"], query)
        report_metric(
            f"matching {text}, ms", 1000 * (time.process_time() - start_time), detail=f"{len(rows):,} rows"
        )


def benchmark_most_frequent_words(client: httpx.Client, process: psutil.Process) -> None:
    for word in ("être", "de"):
        start_time = time.perf_counter()
        peak_bytes = 0
        response_times = []
        client.get(f"/corpora/europarl3/words/{word}")
        while any(job["state"] in ("queued", "running") for job in client.get("/api/jobs").json()):
            response_times.append(measure_request(lambda: client.get("/corpora/europarl3/words/payer")))
            peak_bytes = max(
                peak_bytes,
                sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]),
            )
            time.sleep(0.1)
        client.get(f"/corpora/europarl3/words/{word}").raise_for_status()
        elapsed_seconds = time.perf_counter() - start_time
        peak_bytes = max(peak_bytes, process.memory_info().rss)
        uses = client.get(f"/api/corpora/europarl3/words/{word}/uses?size=1").json()["total"]
        median_ms = 1000 * median(response_times)
        detail = f"{uses:,} uses in {elapsed_seconds:.1f} s; another word meanwhile in {median_ms:.0f} ms"
        report_metric(
            f"{word}: peak memory of the server and its job, MB",
            peak_bytes / 1e6,
            at_most=2000,
            detail=detail,
        )


def benchmark(data: Path, scratch: Path) -> None:
    corpus = get_or_import_corpus(data, scratch, "europarl3")
    sample = (resources.PACKAGE_DIRECTORY / "sample").glob("sample.*")
    path = shutil.copy(get_store_path(corpus), scratch / "pages.db")  # the flags stay out of the shared store
    measure_command([*SENSIFT_COMMAND, "import", "sample", *sample, "--source", "fr"], store=path)
    with run_server(path) as (client, process):
        benchmark_first_requests(client, corpus)
        benchmark_later_requests(client)
        benchmark_word_list(client)
        benchmark_query_cost(corpus)
        benchmark_most_frequent_words(client, process)


if __name__ == "__main__":
    run_benchmark(benchmark)
