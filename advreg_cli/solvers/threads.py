"""One BLAS thread: the same bits on every run, and faster than many at these sizes, where the
separate thread pools of numpy and scipy would fight for the cores."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit = ExitStack()
_users = 0


@cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  Only libraries that are loaded can be limited.

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit belongs to the process, so the last thread to leave is the one that lifts it."""
    global _users
    with _lock:
        if _users == 0:
            _limit.enter_context(_pools().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()
