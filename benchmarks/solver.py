"""`train_adversarial` and `lasso`, with their input checks and certificates."""

import warnings
from math import inf
from statistics import geometric_mean

import numpy as np
from sklearn.linear_model import Lasso

from advreg_cli import lasso, train_adversarial

from .measure import allocated, cost, cvxpy_training, latent, seconds, speedup

GRID = [(n, round(n * ratio)) for n in (100, 200) for ratio in (0.5, 1, 3, 10)]
ATTACKS = ((2, 0.1), (inf, 0.01))


def against_cvxpy(n: int, m: int, p: float, delta: float, scaled: bool = True) -> tuple[float, float]:
    X, y = latent(n, m, scaled=scaled)
    with warnings.catch_warnings(action="ignore"):
        return seconds(train_adversarial, X, y, p=p, delta=delta), seconds(cvxpy_training, X, y, p, delta)


def summary(what: str, timings: list[tuple[float, float]], goal: float) -> None:
    speedup(what, *map(geometric_mean, zip(*timings, strict=True)), goal)


def main() -> None:
    timings = []
    for p, delta in ATTACKS:
        for n, m in GRID:
            timings.append(against_cvxpy(n, m, p, delta))
            speedup(f"p = {p}, {n} × {m}; cvxpy", *timings[-1], 10)
    summary("**Geometric mean of these 16**", timings, 200)
    summary(
        "The same with unscaled inputs",
        [against_cvxpy(*shape, *attack, False) for attack in ATTACKS for shape in GRID],
        200,
    )
    for p, delta in ((1, 0.5), (1.5, 0.2), (4, 0.03)):
        summary(
            f"p = {p}, mean of the four shapes with n = 100",
            [against_cvxpy(*shape, p, delta) for shape in GRID[:4]],
            10,
        )
    for shape in ((20, 5), (1000, 50)):
        summary(
            f"{shape[0]} × {shape[1]}, mean of p = 2 and inf", [against_cvxpy(*shape, *attack) for attack in ATTACKS], 0
        )

    for p, delta in ATTACKS:
        for small, large in (((200, 2000), (200, 20000)), ((2000, 100), (20000, 100))):
            # Fig. 9's radius gives β̂ = 0 on the widest data, which would be too easy.
            attack = {"p": p, "delta": delta / 3}
            times = [seconds(train_adversarial, *latent(*shape), **attack) for shape in (large, small)]
            name = f"p = {p}, {large[0]} × {large[1]}"
            cost(f"{name}; a tenth of that size", *times, 10)
            X, y = latent(*large)
            cost(
                f"{name}, memory with X; X",
                X.nbytes + allocated(train_adversarial, X, y, **attack),
                X.nbytes,
                4,
                "bytes",
            )
        X, y = latent(100, 300)
        radii = delta * np.geomspace(0.1, 3, 30)
        separate = sum(seconds(train_adversarial, X, y, p=p, delta=radius) for radius in radii)
        speedup(
            f"p = {p}, a list of 30 radii; separate fits",
            seconds(train_adversarial, X, y, p=p, delta=radii),
            separate,
            1,
        )

    for n, m, penalty in ((200, 2000, 0.01), (200, 20000, 0.01), (200, 20000, 0.002), (2000, 100, 0.01)):
        X, y = latent(n, m)
        descent = Lasso(alpha=penalty / 2, fit_intercept=False, tol=1e-8, max_iter=100_000)
        times = seconds(lasso, X, y, penalty=penalty), seconds(descent.fit, X, y)
        speedup(f"lasso at {penalty}, {n} × {m}; coordinate descent", *times, m > n)
