"""Small problems beside cvxpy, and everyday data beside Gaussian data. All times include the checks and the proof."""

import runpy
import warnings
from collections.abc import Callable
from math import inf
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from advreg_cli import lasso, train_adversarial
from advreg_cli.array_types import Matrix, Vector

from .measure import cvxpy_training, latent, row, seconds

# The kinds of data that the tests use.
PROBLEMS = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "problems.py"))
EVERYDAY, everyday, zero_radius = PROBLEMS["EVERYDAY"], PROBLEMS["everyday"], PROBLEMS["zero_radius"]

GRID = [(n, round(n * ratio)) for n in (100, 200) for ratio in (0.5, 1, 3, 10)]
ATTACKS = ((2, 0.1), (inf, 0.01))
EVERYDAY_SHAPES = ((3000, 40), (300, 300), (200, 1500))
# Shares of the strength that gives β̂ = 0.
EVERYDAY_SHARES = (0.5, 0.1, 0.01)


def beside_cvxpy(n: int, m: int, p: float, delta: float, scaled: bool = True) -> tuple[float, float]:
    X, y = latent(n, m, scaled=scaled)
    with warnings.catch_warnings(action="ignore"):
        return seconds(train_adversarial, X, y, p=p, delta=delta), seconds(cvxpy_training, X, y, p, delta)


def mean_row(what: str, timings: list[tuple[float, float]]) -> None:
    ours, theirs = zip(*timings, strict=True)
    row(what, "cvxpy", geometric_mean(ours), geometric_mean(theirs))


def small_problems() -> None:
    timings = {(p, n, m): beside_cvxpy(n, m, p, delta) for p, delta in ATTACKS for n, m in GRID}
    for (p, n, m), pair in timings.items():
        row(f"p = {p}, {n} × {m}", "cvxpy", *pair)
    mean_row("**Geometric mean of these 16**", list(timings.values()))
    unscaled = [beside_cvxpy(*shape, *attack, scaled=False) for attack in ATTACKS for shape in GRID[:4]]
    mean_row("The eight with n = 100, on unscaled inputs, where most fits interpolate", unscaled)
    for p, delta in ((1, 0.5), (1.5, 0.2), (4, 0.03)):
        mean_row(f"p = {p}, the four shapes with n = 100", [beside_cvxpy(*shape, p, delta) for shape in GRID[:4]])
    for n, m in ((20, 5), (1000, 50)):
        mean_row(f"{n} × {m}, p = 2 and inf", [beside_cvxpy(n, m, *attack) for attack in ATTACKS])


def train_at_each_share(p: float) -> Callable[[Matrix, Vector], object]:
    return lambda X, y: [train_adversarial(X, y, p=p, delta=s * zero_radius(X, y, p)) for s in EVERYDAY_SHARES]


def lasso_at_each_share(X: Matrix, y: Vector) -> object:
    return [lasso(X, y, penalty=share * 2 * np.abs(y @ X).max() / len(y)) for share in EVERYDAY_SHARES]


def everyday_data() -> None:
    """For each estimator, the kind and shape of data that is slowest beside Gaussian data of the same shape."""
    fitters = {"p = inf": train_at_each_share(inf), "p = 2": train_at_each_share(2), "The lasso": lasso_at_each_share}
    for name, fit in fitters.items():
        cases = []
        for n, m in EVERYDAY_SHAPES:
            gaussian = seconds(fit, *everyday("Gaussian", n, m, np.random.default_rng(0)))
            for kind in EVERYDAY:
                ours = seconds(fit, *everyday(kind, n, m, np.random.default_rng(0)))
                cases.append((ours / gaussian, f"{kind}, {n} × {m}", ours, gaussian))
        _, worst, ours, gaussian = max(cases)
        row(
            f"{name}, three fits on the slowest of {len(cases)} untidy tables ({worst})",
            "Gaussian data",
            ours,
            gaussian,
        )


def main() -> None:
    small_problems()
    everyday_data()
