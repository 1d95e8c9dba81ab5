"""JIT-compiled kernels, the thread pool that runs them, and the BLAS thread limit.

numba's own `parallel=True` aborts when two threads call it, and its sums vary with the thread count.
So kernels release the GIL and run on a pool, over fixed chunks whose results are returned in order.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any, cast

from threadpoolctl import ThreadpoolController

from sensift import config

_blas_lock = Lock()
_blas_limit = ExitStack()
_blas_reference_count = 0


def jit_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, and cache beside the source or, if that is read-only, in the user's cache."""
    import numba  # imported lazily: commands that only limit BLAS start without it

    # Reordering sums lets loops vectorise; infinities and NaN keep their meaning.
    options = {"reassoc", "contract", "arcp", "nsz"}
    return cast(Function, numba.njit(function, nogil=True, cache=True, fastmath=options, error_model="numpy"))


def get_thread_count() -> int:
    import numba

    return int(config.get_thread_limit() or vars(numba.config)["NUMBA_NUM_THREADS"])


def map_in_threads[Chunk, Result](
    function: Callable[[Chunk], Result], chunks: Iterable[Chunk]
) -> list[Result]:
    """Apply `function` to each chunk on a thread pool, and return the results in input order."""
    chunks = list(chunks)
    if len(chunks) < 2:
        return [function(chunk) for chunk in chunks]
    pool = ThreadPoolExecutor(get_thread_count())
    try:
        return list(pool.map(function, chunks))
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C does not wait for pending chunks


@cache
def _get_blas_controller() -> ThreadpoolController:
    import_module("scipy.linalg")  # SciPy bundles its own BLAS, and only loaded libraries are detected
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Limit BLAS to one thread, so that its floating-point sums do not depend on the thread count.

    The limit is process-wide, so it is reference-counted: the last thread to exit restores the old value.
    """
    global _blas_reference_count
    with _blas_lock:
        if not _blas_reference_count:
            _blas_limit.enter_context(_get_blas_controller().limit(limits=1))
        _blas_reference_count += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_reference_count -= 1
            if not _blas_reference_count:
                _blas_limit.close()
