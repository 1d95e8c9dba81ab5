"""Running the tasks of a job in local processes, or on the Dask cluster at SENSIFT_DASK_ADDRESS."""

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain, islice, starmap
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

from sensift import config
from sensift.core.jit import get_thread_count
from sensift.errors import SensiftError

WorkerPool = tuple[Callable[..., Any], int]  # the submit function and the worker count

CLUSTER_TIMEOUT_SECONDS = 30  # for the scheduler, and for its first worker


def map_in_processes[Result](
    function: Callable[..., Result],
    argument_tuples: Iterable[tuple[Any, ...]],
    max_processes: int | None = None,
) -> Generator[Result]:
    """Yield `function(*arguments)` for each of `argument_tuples`, in order, with a bounded read-ahead.

    `function` must be importable and idempotent: a cluster repeats the tasks of a lost worker.
    `max_processes` limits the local processes. With 1, or with a single task, no process is started.
    """
    tasks = iter(argument_tuples)
    if address := config.get_dask_address():
        pool = _open_cluster_pool(address)
    else:
        first_tasks = deque(islice(tasks, min(max_processes or get_thread_count(), get_thread_count())))
        # Popped one by one, so that large arguments are freed once they have been sent.
        worker_count = len(first_tasks)
        tasks = chain((first_tasks.popleft() for _ in range(len(first_tasks))), tasks)
        if worker_count < 2:
            yield from starmap(function, tasks)
            return
        pool = _open_local_pool(worker_count)
    with pool as (submit, worker_count):
        pending: deque[Any] = deque()
        for arguments in tasks:
            pending.append(submit(function, *arguments))
            if len(pending) >= 2 * worker_count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _open_local_pool(worker_count: int) -> Iterator[WorkerPool]:
    context = multiprocessing.get_context("spawn")
    parent_pipe, write_end = context.Pipe(duplex=False)
    threads_per_worker = max(1, get_thread_count() // worker_count)
    pool = ProcessPoolExecutor(worker_count, context, _initialize_worker, (parent_pipe, threads_per_worker))
    try:
        yield pool.submit, worker_count
    except BrokenProcessPool as error:
        raise SensiftError(
            "A worker process was killed, most likely for lack of memory. "
            "Set SENSIFT_THREADS=1 to do one task at a time."
        ) from error
    finally:
        write_end.close()
        pool.shutdown(wait=False, cancel_futures=True)


def _initialize_worker(parent_pipe: Connection, thread_count: int) -> None:
    """Make this worker exit when `parent_pipe` closes: the parent finished, or was interrupted or killed."""

    def exit_with_parent() -> None:
        try:
            parent_pipe.poll(None)
        finally:
            os._exit(0)

    gc.set_threshold(100_000)  # tasks allocate millions of small objects, and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    config.set_thread_limit(thread_count)
    Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _open_cluster_pool(address: str) -> Iterator[WorkerPool]:
    try:
        from distributed import Client, KilledWorker  # the optional `dask` extra
    except ImportError as error:
        raise SensiftError(
            "SENSIFT_DASK_ADDRESS is set, but Sensift's `dask` extra is not installed."
        ) from error
    try:
        client = Client(address, timeout=CLUSTER_TIMEOUT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SensiftError(f"No Dask scheduler answers at {address} (SENSIFT_DASK_ADDRESS).") from error

    def submit_task(function: Callable[..., Any], *arguments: Any) -> Any:
        return client.submit(_OpaqueTask(function, arguments), pure=False)

    with client:
        try:
            client.wait_for_workers(1, timeout=CLUSTER_TIMEOUT_SECONDS)
        except TimeoutError as error:
            raise SensiftError(f"The Dask scheduler at {address} has no workers.") from error
        try:
            yield submit_task, sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        except KilledWorker as error:
            raise SensiftError(
                "Several Dask workers died on the same task, most likely for lack of memory."
            ) from error


class _OpaqueTask:
    """Hides the arguments from Dask, which would search them for tasks and rebuild their containers."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.function = function
        self.arguments = arguments

    def __call__(self) -> Any:
        return self.function(*self.arguments)
