"""Where tasks run: processes on this machine, through joblib."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from ..errors import AdvregError
from .estimates import machine_memory, process_memory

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
            yield from parallel(joblib.delayed(function)(*call) for call in calls)
        except BrokenProcessPool:
            raise AdvregError(
                "a worker process died: it was killed, perhaps for lack of memory, or it crashed.",
                f"{RESUME_HINT} If it happens again, try fewer --jobs.",
            ) from None

    def close(self) -> None:
        pass


def _serve(parent: int) -> None:
    """Workers leave Ctrl-C to their parent, and end when it does, even if it was killed outright."""
    import psutil

    def watch() -> None:
        while os.getppid() == parent and psutil.pid_exists(parent):
            time.sleep(0.3)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
