"""The threads in which the app and the commands fit a chain's links.

Threads share the rows and start at once, where joblib's processes would take seconds to start.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import joblib
import sklearn  # noqa: F401 - `_pools` finds only the libraries that are loaded, and this loads them
from joblib.parallel import ThreadingBackend
from threadpoolctl import ThreadpoolController

from core.data.dataset import Dataset
from core.fitting.bases import Base

MOST_THREADS = 8
# Each thread has its own copy of the features.
CELLS_AT_ONCE = 100_000_000

_pools = cache(ThreadpoolController)
_cores = cache(joblib.cpu_count)


@contextmanager
def links_in_threads(base: Base, data: Dataset) -> Iterator[None]:
    """Estimators that are fitted in here use threads, if that is safe and pays."""
    if base.threads_from is None:
        yield
        return
    cells = data.X.size
    threads = 1
    if cells * len(data.label_names) >= base.threads_from:
        threads = min(_threads_allowed(), max(1, CELLS_AT_ONCE // max(1, cells)))
    with one_thread_each(), joblib.parallel_config(_LinkThreads(), n_jobs=threads):
        yield


def _threads_allowed() -> int:
    """OpenMP's limit is the one that OMP_NUM_THREADS, a study and a public host all lower."""
    limits = [pool["num_threads"] for pool in _pools().select(user_api="openmp").info()]
    return int(min(MOST_THREADS, _cores(), *limits))


class _LinkThreads(ThreadingBackend):  # type: ignore[misc]
    """joblib's threads, with OpenMP limited in each: a new thread does not inherit that limit."""

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        def limited() -> Any:
            with _pools().select(user_api="openmp").limit(limits=1):
                return func()

        return super().submit(limited, callback)


@contextmanager
def one_thread_each() -> Iterator[None]:
    """Keep BLAS and OpenMP from spreading the caller's work over more threads.

    Those would compete with ours, and their number changes a fit's last digits.
    """
    with _ONE_BLAS_THREAD.held(), _pools().limit(limits=1):
        yield


class _BlasLimit:
    """This limit holds for the whole process, so only the last of several fits may lift it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_pools().select(user_api="blas").limit(limits=1))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


_ONE_BLAS_THREAD = _BlasLimit()
