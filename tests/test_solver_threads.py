"""Thread limits: what a fit sees, and what the caller finds afterwards."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import scipy.linalg  # noqa: F401  Its BLAS must be loaded to be limited.
from threadpoolctl import threadpool_info, threadpool_limits

from advreg_cli.solvers.threads import one_thread, threads_for


def limits():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


@pytest.fixture
def two_threads():
    """The caller allows two threads, and no thread owns that limit."""
    before = max(limits())
    with ThreadPoolExecutor(1) as pool:
        pool.submit(threadpool_limits, 2, "blas").result()
    yield limits()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(threadpool_limits, before, "blas").result()


def test_only_large_fits_outside_a_sweep_use_the_callers_threads(two_threads):
    with threads_for(100, 100):
        assert max(limits()) == 1
    with threads_for(3000, 3000):
        assert max(limits()) == 2
    with one_thread(), threads_for(3000, 3000):
        assert max(limits()) == 1
    assert limits() == two_threads


def test_the_limit_holds_until_the_last_thread_leaves(two_threads):
    entered, may_leave = threading.Event(), threading.Event()

    def other():
        with one_thread():
            entered.set()
            may_leave.wait()
            return limits()

    with ThreadPoolExecutor(1) as pool:
        with one_thread():
            seen = pool.submit(other)
            entered.wait()
        may_leave.set()
        assert max(seen.result()) == 1
    assert limits() == two_threads


def test_another_thread_can_still_set_a_limit_afterwards(two_threads):
    def limited():
        with threadpool_limits(1, "blas"):
            return limits()

    with one_thread():
        assert max(limits()) == 1
    with ThreadPoolExecutor(1) as pool:
        assert max(pool.submit(limited).result()) == 1
