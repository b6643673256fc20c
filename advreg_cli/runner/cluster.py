"""Where tasks run: a dask.distributed cluster, through joblib."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any, TypeVar

import joblib

from ..errors import AdvregError, InputError
from ..process_pool import RESUME_HINT, LocalPool, drain

T = TypeVar("T")
CONNECT_SECONDS = 10
# How long a cluster may stand without a worker.
EMPTY_SECONDS = 30


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks for the faults that reach the user through our own errors."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(before)


class _Backend(joblib.ParallelBackendBase):
    """joblib's own dask backend waits for ever on a task that the scheduler has given up."""

    supports_retrieve_callback = True

    def __init__(self, executor: Any) -> None:
        super().__init__(nesting_level=0)
        self.executor = executor

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(n_jobs, 2)  # at 1, joblib would run the tasks here

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Future[Any]:
        future = self.executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()


class ClusterPool(LocalPool):
    is_remote = True

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--scheduler needs dask.distributed.", "Install advreg with its `cluster` extra."
            ) from None
        self.address = address
        try:
            self.client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"the scheduler at {address} cannot be reached: {error}.",
                "Check the address, and that it runs.",
            ) from None
        try:
            self.client.wait_for_workers(1, timeout=EMPTY_SECONDS)
        except TimeoutError:
            self.close()
            raise AdvregError(f"the cluster at {address} has no workers.", "Start some, then run again.") from None
        threads = self.client.nthreads()
        self.jobs = sum(threads.values())
        workers = self.client.scheduler_info()["workers"].values()
        self.largest = min(worker["memory_limit"] or self.largest for worker in workers)
        self.total = self.largest * len(threads)

    def map(self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]], at_once: int) -> Iterator[T]:
        from distributed import KilledWorker

        executor, done = self.client.get_executor(pure=False), threading.Event()
        threading.Thread(target=self._watch, args=(executor, done), daemon=True).start()
        # Dask starts whatever it is given, so only the tasks that fit are handed over.
        ahead = 2 * at_once if at_once == self.slots else at_once
        try:
            parallel = joblib.Parallel(
                at_once, _Backend(executor), return_as="generator_unordered", batch_size=1, pre_dispatch=ahead
            )
            with _quiet():
                yield from drain(parallel(joblib.delayed(function)(*call) for call in calls))
        except KilledWorker:
            raise AdvregError(
                "a task killed every worker that tried it: it crashes, or needs more memory than they have.",
                RESUME_HINT,
            ) from None
        except AdvregError:
            raise
        except (Exception, CancelledError) as error:
            cause = f"{error!r}. Its workers need advreg installed"
            if isinstance(error, CancelledError):
                cause = "it has no workers, or its scheduler is gone"
            raise AdvregError(f"the cluster at {self.address} failed: {cause}.", RESUME_HINT) from None
        finally:
            done.set()

    def _watch(self, executor: Any, done: threading.Event) -> None:
        """A scheduler without workers holds its tasks for ever, so they are cancelled."""
        last_seen = time.monotonic()
        while not done.wait(1) and time.monotonic() - last_seen < EMPTY_SECONDS:
            try:
                last_seen = time.monotonic() if self.client.nthreads() else last_seen
            except Exception:  # with the scheduler gone, the client cancels the tasks itself
                return
        if not done.is_set():
            executor.shutdown(wait=False)

    def close(self) -> None:
        with _quiet():
            self.client.close(timeout=5)
