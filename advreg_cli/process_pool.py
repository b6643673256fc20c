"""Where tasks run: worker processes on this machine, started by joblib's executor, loky."""

import itertools
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, TypeVar

from .errors import AdvregError
from .memory import machine_memory, process_memory

T = TypeVar("T")
Call = tuple[object, ...]

RESUME_HINT = "Finished fits are kept: the same command goes on from there."
# Workers wait this long for the next run, which saves a notebook their start.
IDLE_SECONDS = 300
# One thread for each task: the tasks already fill the cores, and their bits must not depend on how many there are.
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")} | {
    "VECLIB_MAXIMUM_THREADS": "1"
}


class Pool:
    """Something that runs tasks.

    Attributes
    ----------
    slots : int
        How many tasks can run at once.
    task_memory, total_memory : int
        The bytes that there are for one task, and for all together.
    is_remote : bool
        Whether even the smallest task must be sent away.
    """

    slots: int
    task_memory: int
    total_memory: int
    is_remote = False

    def map(self, function: Callable[..., T], calls: Iterable[Call], at_once: int) -> Iterator[T]:
        """The result of `function(*call)` for each call, in the order in which they finish.

        Calls are taken as they are needed, and asked for again after each result.
        """
        raise NotImplementedError

    def close(self) -> None:
        """Let go of whatever the pool holds."""


class LocalPool(Pool):
    """Up to `jobs` processes, or one for each core. One task at a time runs in the calling process."""

    def __init__(self, jobs: int | None) -> None:
        self.slots = jobs or _usable_cores()
        self.task_memory, self.total_memory = process_memory(), machine_memory()

    def map(self, function: Callable[..., T], calls: Iterable[Call], at_once: int) -> Iterator[T]:
        if at_once == 1:
            yield from itertools.starmap(function, calls)
            return
        try:
            with _borrowed_workers(at_once) as workers:
                # A second task waits for each worker, so that none is idle while the parent stores a result.
                in_flight = 2 * at_once if at_once == workers.count else at_once
                yield from as_finished(workers.executor, function, calls, in_flight)
        except BrokenExecutor:
            raise AdvregError(
                "a worker process died: it was killed, perhaps for lack of memory, or it crashed.",
                f"{RESUME_HINT} If it happens again, try fewer --jobs.",
            ) from None


def warm_up(jobs: int | None, module: str) -> None:
    """Have workers start and import a module in the background, while this process is busy with something else."""
    count = LocalPool(jobs).slots
    if count > 1:
        with _borrowed_workers(count) as workers:
            for _ in range(count):
                workers.executor.submit(_import, module)


def _import(module: str) -> None:
    import_module(module)


def as_finished(executor: Executor, function: Callable[..., T], calls: Iterable[Call], in_flight: int) -> Iterator[T]:
    """Hand calls to an executor, at most `in_flight` at a time, and yield their results as they come."""
    waiting = iter(calls)
    running: set[Future[T]] = set()
    while True:
        for call in itertools.islice(waiting, in_flight - len(running)):
            # Pickled here, so that a call which cannot be raises its own error, and not one of the executor.
            running.add(executor.submit(_run_pickled, pickle.dumps((function, call))))
        if not running:
            return
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        # Results come before errors, so that the caller can store them.
        for future in sorted(finished, key=lambda future: future.cancelled() or future.exception() is not None):
            yield future.result()


def _run_pickled(pickled: bytes) -> Any:
    function, call = pickle.loads(pickled)
    return function(*call)


def _usable_cores() -> int:
    from joblib import cpu_count

    return cpu_count()


class _Workers:
    """A set of processes. `setting` is what they took over from this process when they started."""

    def __init__(self, count: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self.count, self.setting = count, _setting()
        self.executor = ProcessPoolExecutor(
            count, timeout=IDLE_SECONDS, initializer=_follow_parent, initargs=(os.getpid(),), env=ONE_THREAD
        )
        self.wake()

    def wake(self) -> None:
        """Start the processes, or those that have left. Raises BrokenExecutor if one was killed while it waited."""
        with _deaf_to_ctrl_c():
            self.executor.submit(os.getpid)


def _setting() -> tuple[object, ...]:
    # Importing threadpoolctl or scikit-learn sets KMP_ variables, as it does in a worker.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KMP_")}
    return os.getpid(), os.getcwd(), list(sys.path), environment


# The workers of the last run. A run takes them out while it uses them, so threads never share any.
_idle: list[_Workers] = []
_idle_lock = threading.Lock()


@contextmanager
def _borrowed_workers(count: int) -> Iterator[_Workers]:
    workers = _idle_workers(count) or _Workers(count)
    try:
        yield workers
    except BaseException:
        workers.executor.shutdown(kill_workers=True)
        raise
    with _idle_lock:
        if _idle:
            workers.executor.shutdown(wait=False)
        else:
            _idle.append(workers)


def _idle_workers(count: int) -> _Workers | None:
    with _idle_lock:
        workers = _idle.pop() if _idle else None
    if workers is None:
        return None
    if workers.count >= count and workers.setting == _setting():
        with suppress(BrokenExecutor):
            workers.wake()
            return workers
    workers.executor.shutdown(wait=False)
    return None


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers started in here inherit the blocked signal, so Ctrl-C is their parent's alone to answer."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Started later, it would lift the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent(parent: int) -> None:
    """Make this worker end when its parent does, even if that was killed outright."""
    import psutil
    from joblib.externals.loky import process_executor

    # loky takes 300 MB of growth for a leak: it restarts the worker and warns. One large draw is more than that.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize

    def watch() -> None:
        while os.getppid() == parent and psutil.pid_exists(parent):
            time.sleep(0.3)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
