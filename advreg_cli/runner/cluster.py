"""Where tasks run: a dask.distributed cluster."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor
from typing import TypeVar

from ..errors import AdvregError, InputError
from ..process_pool import RESUME_HINT, Call, Pool, as_finished

T = TypeVar("T")
CONNECT_SECONDS = 10
# How long a cluster may stand without a worker.
EMPTY_SECONDS = 30


class ClusterPool(Pool):
    """The workers that a scheduler has when the run starts. With `jobs`, at most that many tasks run at once."""

    is_remote = True

    def __init__(self, address: str, jobs: int | None = None) -> None:
        try:
            import distributed
        except ImportError:
            hint = "Install advreg with its `cluster` extra."
            raise InputError("--scheduler needs dask.distributed.", hint) from None
        self.address = address
        try:
            self.client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            hint = "Check the address, and that it runs."
            raise InputError(f"the scheduler at {address} cannot be reached: {error}.", hint) from None
        try:
            self.client.wait_for_workers(1, timeout=EMPTY_SECONDS)
        except TimeoutError:
            self.close()
            raise AdvregError(f"the cluster at {address} has no workers.", "Start some, then run again.") from None
        self._threads = sum(self.client.nthreads().values())
        self.slots = min(self._threads, jobs or self._threads)
        self.task_memory, self.total_memory = self._memory()

    def _memory(self) -> tuple[int, int]:
        """The bytes that the smallest worker has, and that all have. Workers with no limit share their machine's."""
        from distributed.system import memory_limit

        workers = self.client.run(
            lambda dask_worker: (dask_worker.ip, dask_worker.memory_manager.memory_limit, memory_limit())
        ).values()
        on_host = Counter(host for host, _, _ in workers)
        smallest = min(limit or machine for _, limit, machine in workers)
        smallest_share = min(limit or machine // on_host[host] for host, limit, machine in workers)
        return smallest, smallest_share * len(workers)

    def map(self, function: Callable[..., T], calls: Iterable[Call], at_once: int) -> Iterator[T]:
        from distributed import KilledWorker

        executor, done = self.client.get_executor(pure=False), threading.Event()
        threading.Thread(target=self._cancel_if_deserted, args=(executor, done), daemon=True).start()
        # Dask starts whatever it is given, so tasks may queue only if every thread has room for one.
        in_flight = 2 * at_once if at_once == self._threads else at_once
        try:
            yield from as_finished(executor, function, calls, in_flight)
        except KilledWorker:
            problem = "a task killed every worker that tried it: it crashes, or needs more memory than they have."
            raise AdvregError(problem, RESUME_HINT) from None
        except AdvregError:
            raise
        except CancelledError:
            raise self._failure("it has no workers, or its scheduler is gone") from None
        except Exception as error:
            raise self._failure(f"{error!r}. Its workers need advreg installed") from None
        finally:
            done.set()

    def _failure(self, cause: str) -> AdvregError:
        return AdvregError(f"the cluster at {self.address} failed: {cause}.", RESUME_HINT)

    def _cancel_if_deserted(self, executor: Executor, done: threading.Event) -> None:
        """A scheduler without workers would hold its tasks for ever."""
        last_seen = time.monotonic()
        while not done.wait(1):
            try:
                if self.client.nthreads():
                    last_seen = time.monotonic()
            except Exception:  # With the scheduler gone, the client cancels the tasks itself.
                return
            if time.monotonic() - last_seen > EMPTY_SECONDS:
                executor.shutdown(wait=False)
                return

    def close(self) -> None:
        self.client.close(timeout=5)
