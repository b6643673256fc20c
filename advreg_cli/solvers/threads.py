"""One BLAS thread: the same bits on every run, and faster than many at these sizes, where the
separate thread pools of numpy and scipy would fight for the cores."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import LibController, ThreadpoolController

_lock = threading.Lock()
_before: list[int] = []
_users = 0


@cache
def _pools() -> list[LibController]:
    import scipy.linalg  # noqa: F401  Only libraries that are loaded can be limited.

    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit belongs to the process, so the last thread to leave is the one that lifts it."""
    global _users
    with _lock:
        if _users == 0:
            _before[:] = [pool.num_threads for pool in _pools()]
            for pool in _pools():
                pool.set_num_threads(1)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            for pool, threads in zip(_pools(), _before, strict=True) if _users == 0 else ():
                pool.set_num_threads(threads)
