"""Where tasks run: processes on this machine, through joblib."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from .errors import AdvregError
from .memory import machine_memory, process_memory

T = TypeVar("T")
RESUME_HINT = "Finished fits are kept: the same command goes on from there."


class LocalPool:
    """`slots` tasks can run at once. `largest` bytes are there for one task, and `total` for all."""

    is_remote = False

    def __init__(self, jobs: int | None) -> None:
        self.jobs = jobs
        self.largest, self.total = process_memory(), machine_memory()

    @property
    def slots(self) -> int:
        if self.jobs is None:
            import joblib

            self.jobs = joblib.cpu_count()
        return self.jobs

    def map(self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]], at_once: int) -> Iterator[T]:
        """The results, as they finish."""
        if at_once == 1:
            yield from (function(*call) for call in calls)
            return
        import joblib

        with joblib.parallel_config("loky", inner_max_num_threads=1, initializer=_serve, initargs=(os.getpid(),)):
            parallel = joblib.Parallel(at_once, return_as="generator_unordered", batch_size=1)
        try:
            with parallel:
                with _deaf_to_ctrl_c():
                    results = parallel(joblib.delayed(function)(*call) for call in calls)
                yield from drain(results)
        except BrokenProcessPool:
            raise AdvregError(
                "a worker process died: it was killed, perhaps for lack of memory, or it crashed.",
                f"{RESUME_HINT} If it happens again, try fewer --jobs.",
            ) from None

    def close(self) -> None:
        pass


def drain(results: Generator[T, None, None]) -> Iterator[T]:
    """When an error ends a run early, joblib would also warn of the tasks that it drops."""
    try:
        for result in results:  # noqa: UP028  `yield from` would close it first, and loudly.
            yield result
    finally:
        with warnings.catch_warnings(action="ignore"):
            results.close()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers started in here inherit the blocked signal, so Ctrl-C is their parent's alone to answer."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # started later, it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """Workers end when their parent does, even if it was killed outright."""
    import psutil

    def watch() -> None:
        while os.getppid() == parent and psutil.pid_exists(parent):
            time.sleep(0.3)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
