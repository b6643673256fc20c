"""Timing, memory, data and the table's rows."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np

from advreg_cli.array_types import Matrix, Vector
from advreg_cli.attacks import dual_exponent
from advreg_cli.datasets.latent import Latent

# A small process in between, so that the peak is the command's own and not this one's at the fork.
TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, peak)
"""


class Usage(NamedTuple):
    wall: float
    cpu: float
    peak: float


def seconds(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    """CPU time: the least of up to seven calls, or of as many as fit in a second."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 1:
        start = time.process_time()
        work(*arguments, **options)
        times.append(time.process_time() - start)
    return min(times)


def allocated(work: Callable[..., Any], *arguments: Any, **options: Any) -> int:
    tracemalloc.start()
    work(*arguments, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def python(*words: Any, repeats: int = 1) -> Usage:
    command = [sys.executable, "-S", "-c", TIMER, sys.executable, *map(str, words)]
    return min(Usage(*map(float, subprocess.check_output(command).split())) for _ in range(repeats))


def advreg(*words: Any, repeats: int = 1) -> Usage:
    return python("-m", "advreg_cli", *words, repeats=repeats)


def config(name: str, text: str) -> str:
    Path(f"{name}.yaml").write_text(text, encoding="utf-8")
    return f"{name}.yaml"


def latent(n: int, m: int, seed: int = 7, scaled: bool = True) -> tuple[Matrix, Vector]:
    """The data of the paper's Fig. 9."""
    model = Latent(n=n, m=m, sigma2=0.01)
    sample = model.draw(np.random.default_rng([seed, n, m]))(model)
    return sample.design.X / (np.sqrt(m) if scaled else 1), sample.y


def cvxpy_training(X: Matrix, y: Vector, p: float, delta: float) -> Vector:
    """Eq. (37) as anyone would write it."""
    coef = cp.Variable(X.shape[1])
    losses = cp.abs(y - X @ coef) + delta * cp.norm(coef, dual_exponent(p))
    cp.Problem(cp.Minimize(cp.sum_squares(losses) / len(y))).solve(solver=cp.CLARABEL)
    return coef.value


def _amount(value: float, unit: str) -> str:
    if unit == "bytes":
        return f"{value / 1e6:,.0f} MB"
    return f"{value:,.0f} s" if value >= 100 else f"{value:.3g} s" if value >= 1 else f"{value * 1e3:.3g} ms"


def row(what: str, baseline_is: str, ours: float, baseline: float, unit: str = "s") -> None:
    """Prints one comparison. The ratio is the baseline over advreg, so above 1 advreg takes less."""
    ratio = f"{baseline / ours:,.0f}" if baseline > 20 * ours else f"{baseline / ours:.2f}"
    print(f"| {what} | {baseline_is} | {_amount(ours, unit)} | {_amount(baseline, unit)} | {ratio}× |", flush=True)
