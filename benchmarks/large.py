"""Large, wide and sparse problems, beside celer's lasso with about the same support."""

import warnings
from math import inf
from pathlib import Path
from statistics import geometric_mean

import celer
import numpy as np
import scipy.signal
import scipy.sparse
from sklearn.preprocessing import scale

from advreg_cli import lasso, train_adversarial
from advreg_cli.array_types import DataMatrix, Matrix, Vector

from .measure import allocated, python, row, seconds

# The kind of columns, the shape, and shares of the radius that gives β̂ = 0. None of these fits interpolates.
CASES = (
    ("genotypes", 500, 50_000, (0.5, 0.3)),
    ("correlated", 2000, 20_000, (0.3, 0.15)),
    ("correlated", 3000, 3000, (0.3, 0.1, 0.03)),
    ("genotypes", 3000, 3000, (0.2, 0.05)),
    ("correlated", 20_000, 2000, (0.3, 0.03)),
)
TWO_THREADS = """
import os, sys, time
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = sys.argv[1]
import numpy as np
from advreg_cli import train_adversarial
X = np.random.default_rng(0).standard_normal((3000, 3000))
y = X[:, :100].sum(axis=1) / 10 + np.random.default_rng(1).standard_normal(3000)
times = []
for _ in range(3):
    start = time.perf_counter()
    train_adversarial(X, y, p=2, delta=0.1)
    times.append(time.perf_counter() - start)
open("seconds", "w").write(str(min(times)))
"""


def table(kind: str, n: int, m: int) -> tuple[Matrix, Vector]:
    """Standardised columns, each correlated with the last. A hundred explain two thirds of the target's variance."""
    rng = np.random.default_rng([n, m])

    def correlated() -> Matrix:
        return scipy.signal.lfilter([0.8], [1, -0.6], rng.standard_normal((n, m)), axis=1)

    if kind == "genotypes":
        cuts = rng.uniform(0, 1.6, m)
        X = scale((correlated() > cuts).astype(float) + (correlated() > cuts))
    else:
        X = scale(correlated())
    signal = X[:, rng.choice(m, 100, replace=False)] @ rng.standard_normal(100)
    y = signal + 0.7 * signal.std() * rng.standard_normal(n)
    return np.ascontiguousarray(X), y - y.mean()


def zero_radius(X: DataMatrix, y: Vector) -> float:
    return np.abs(X.T @ y).max() / np.abs(y).sum()


def penalty_with_support(X: DataMatrix, y: Vector, delta: float) -> tuple[float, int]:
    """The support of ℓ∞ training, and a penalty at which the lasso has about the same."""
    fit = train_adversarial(X, y, p=inf, delta=delta)
    support = np.count_nonzero(fit.coef)
    # The lasso's threshold is in proportion to its residuals, as that of training is to its losses.
    rough = 2 * delta * np.abs(y - X @ fit.coef).mean()
    penalties = rough * np.geomspace(4, 0.7, 14)
    supports = np.array([np.count_nonzero(each.coef) for each in lasso(X, y, penalty=penalties)])
    return float(np.exp(np.interp(support, np.maximum.accumulate(supports), np.log(penalties)))), support


def celer_seconds(X: DataMatrix, y: Vector, penalty: float, intercept: bool = False) -> float:
    """celer gets X in the column order that it wants, so that it does not pay for a copy."""
    columns = X if scipy.sparse.issparse(X) else np.asfortranarray(X)
    with warnings.catch_warnings(action="ignore"):
        return seconds(celer.Lasso(alpha=penalty / 2, tol=1e-8, fit_intercept=intercept).fit, columns, y)


def dense_problems() -> None:
    timings = []
    for kind, n, m, shares in CASES:
        X, y = table(kind, n, m)
        for delta in np.array(shares) * zero_radius(X, y):
            penalty, support = penalty_with_support(X, y, delta)
            training, rival = seconds(train_adversarial, X, y, p=inf, delta=delta), celer_seconds(X, y, penalty)
            timings.append((training, seconds(lasso, X, y, penalty=penalty), rival))
            row(f"p = inf, {kind}, {n:,} × {m:,}, {support:,} non-zero", "celer's lasso", training, rival)
    training, ours, rival = map(geometric_mean, zip(*timings, strict=True))
    row(f"**Geometric mean of these {len(timings)}**", "celer's lasso", training, rival)
    row("The lasso on the same problems, geometric mean", "celer's lasso", ours, rival)


def interpolating_problem() -> None:
    X, y = table("genotypes", 500, 50_000)
    small, large = (seconds(train_adversarial, X, y, p=inf, delta=share * zero_radius(X, y)) for share in (0.03, 0.3))
    row("p = inf, genotypes, 500 × 50,000, at a δ that interpolates", "a δ ten times as large", small, large)


def sparse_problem() -> None:
    rng = np.random.default_rng(0)
    X = scipy.sparse.random_array((20_000, 200_000), density=5e-4, rng=rng, data_sampler=rng.standard_normal).tocsc()
    y = X[:, :200] @ (3 * rng.standard_normal(200)) + 0.5 * rng.standard_normal(20_000)
    y -= y.mean()
    delta = 0.05 * zero_radius(X, y)
    penalty, support = penalty_with_support(X, y, delta)
    options = {"p": inf, "delta": delta, "intercept": True}
    name = f"p = inf, sparse, 20,000 × 200,000 with 2 million entries, {support:,} non-zero"
    rival = celer_seconds(scipy.sparse.csc_matrix(X), y, penalty, intercept=True)
    row(name, "celer's lasso", seconds(train_adversarial, X, y, **options), rival)
    memory = allocated(train_adversarial, X, y, **options)
    row("The memory that this fit takes", "X as a dense matrix", memory, 8 * 20_000 * 200_000, "bytes")


def two_threads() -> None:
    """Wall time, since threads do not save CPU time."""
    times = []
    for threads in (2, 1):
        python("-c", TWO_THREADS, threads)
        times.append(float(Path("seconds").read_text()))
    row("p = 2, 3,000 × 3,000, on two threads", "one thread", *times)


def main() -> None:
    dense_problems()
    interpolating_problem()
    sparse_problem()
    two_threads()
