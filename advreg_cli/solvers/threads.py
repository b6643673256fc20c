"""How many threads the linear algebra uses, and how the caller gets its own limits back.

Small fits are fastest on one thread, which also gives the same bits on every run. Large fits use the threads that
the caller allows. numpy and scipy may each bring a BLAS with a thread pool of its own, and two pools fight for the
cores. So the solvers do their heavy work through scipy, and numpy's pool stays at one thread.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache

from threadpoolctl import LibController, ThreadpoolController

# Multiplications in a Gram matrix, about 30 ms of work. Below that, waking the threads costs what they save.
LARGE_FIT = 1e9

_lock = threading.Lock()


class _Pool:
    """One BLAS library's thread pool."""

    def __init__(self, library: LibController) -> None:
        self.library = library
        # OpenBLAS without OpenMP has one limit for the whole process. Other libraries may have one for each thread.
        self.shared = library.internal_api == "openblas" and library.threading_layer != "openmp"
        self.users = 0
        self.callers_limit = 1

    @contextmanager
    def limited(self) -> Iterator[None]:
        """Hold the pool at one thread. A shared limit is lifted by the last thread to leave."""
        with _lock:
            found = self.library.num_threads
            if self.users == 0:
                self.callers_limit = found
            self.users += 1
            if found > 1:
                self._set_limit(1)
        try:
            yield
        finally:
            with _lock:
                self.users -= 1
                if self.shared and self.users == 0 and self.callers_limit > 1:
                    self._set_limit(self.callers_limit)
                elif not self.shared and found > 1:
                    self._set_limit(found)

    def _set_limit(self, threads: int) -> None:
        self.library.set_num_threads(threads)
        # From threadpoolctl 3.8, the thread that sets a shared limit owns it, and all others are silently ignored.
        if hasattr(self.library, "clear_controlling_thread"):
            self.library.clear_controlling_thread()


_pools: list[_Pool] = []


@cache
def _load_pools() -> None:
    import scipy.linalg  # noqa: F401  Only libraries that are loaded can be limited.

    _pools.extend(_Pool(library) for library in ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def _limited(*, only_numpy: bool) -> Iterator[None]:
    with _lock:
        _load_pools()
    with ExitStack() as stack:
        for pool in _pools:
            if not only_numpy or "numpy" in pool.library.filepath:
                stack.enter_context(pool.limited())
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """Run the linear algebra on one thread, so that its bits do not depend on the number of cores."""
    with _limited(only_numpy=False):
        yield


def threads_for(n: int, m: int) -> AbstractContextManager[None]:
    """The thread limit that suits fits of an n × m matrix. It never raises a limit, so `one_thread` around it holds."""
    return _limited(only_numpy=n * m * min(n, m) >= LARGE_FIT)
