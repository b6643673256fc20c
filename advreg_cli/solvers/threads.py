"""How many threads the linear algebra uses, and how the caller gets its own limits back.

Small fits are fastest on one thread, which also gives the same bits on every run. Large fits use the threads that
the caller allows. numpy and scipy may each bring a BLAS with a thread pool of its own, and two pools fight for the
cores. So the solvers do their heavy work through scipy, and numpy's pool stays at one thread.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

from threadpoolctl import LibController, ThreadpoolController

# Multiplications in a Gram matrix, about 30 ms of work. Below that, waking the threads costs what they save.
LARGE_FIT = 1e9


class _Pool:
    """One BLAS library's thread pool."""

    def __init__(self, library: LibController) -> None:
        self.library = library
        self.belongs_to_numpy = "numpy.libs" in library.filepath or "numpy/.dylibs" in library.filepath
        # OpenBLAS without OpenMP has one limit for the whole process. Other libraries may have one for each thread.
        self.shared = library.internal_api == "openblas" and library.threading_layer != "openmp"
        self.users = 0
        self.callers_limit = 1

    def enter(self) -> int:
        """Limits the pool to one thread, and returns the limit that it found."""
        found = self.library.num_threads
        if self.users == 0:
            self.callers_limit = found
        self.users += 1
        if found > 1:
            self._set_limit(1)
        return found

    def leave(self, found: int) -> None:
        """A shared limit is lifted by the last thread to leave, and any other by the thread that set it."""
        self.users -= 1
        if self.shared:
            found = self.callers_limit if self.users == 0 else 1
        if found > 1:
            self._set_limit(found)

    def _set_limit(self, threads: int) -> None:
        self.library.set_num_threads(threads)
        # From threadpoolctl 3.8, the thread that sets a shared limit owns it, and all others are silently ignored.
        if hasattr(self.library, "clear_controlling_thread"):
            self.library.clear_controlling_thread()


class _ThisThread(threading.local):
    limits_all_pools = False


_this_thread = _ThisThread()
_lock = threading.Lock()


@cache
def _pools() -> list[_Pool]:
    import scipy.linalg  # noqa: F401  Only libraries that are loaded can be limited.

    return [_Pool(library) for library in ThreadpoolController().select(user_api="blas").lib_controllers]


@contextmanager
def _limited(*, all_pools: bool) -> Iterator[None]:
    with _lock:
        entered = [(pool, pool.enter()) for pool in _pools() if all_pools or pool.belongs_to_numpy]
    before, _this_thread.limits_all_pools = _this_thread.limits_all_pools, all_pools
    try:
        yield
    finally:
        _this_thread.limits_all_pools = before
        with _lock:
            for pool, found in entered:
                pool.leave(found)


@contextmanager
def one_thread() -> Iterator[None]:
    """Run the linear algebra on one thread, so that its bits do not depend on the number of cores."""
    with _limited(all_pools=True):
        yield


def threads_for(n: int, m: int) -> AbstractContextManager[None]:
    """The thread limit that suits fits of an n × m matrix. Inside `one_thread` it changes nothing."""
    if _this_thread.limits_all_pools:
        return nullcontext()
    return _limited(all_pools=n * m * min(n, m) < LARGE_FIT)
