"""Regression data, and answers that do not come from the package's solvers."""

import cvxpy as cp
import numpy as np

from advreg_cli.attacks import dual_exponent

AWKWARD = [
    "repeated rows",
    "repeated columns",
    "zeros",
    "no noise",
    "outliers",
    "whole numbers",
    "uneven columns",
    "offset",
]


def sample(n, m, seed=0):
    rng = np.random.default_rng([seed, n, m])
    X = rng.standard_normal((n, m))
    return X, X @ rng.standard_normal(m) / np.sqrt(m) + 0.5 * rng.standard_normal(n)


def zero_radius(X, y, p):
    return np.linalg.norm(y @ X, p) / np.abs(y).sum()


def bound_from(X, y, u, p, delta):
    """The certificate again, by bisection and without the package."""
    need, low, high = np.linalg.norm(u @ X, p) / delta, 0.0, 1.0
    while np.maximum(np.abs(u), high).sum() < need:
        high *= 2
    for _ in range(200):
        middle = (low + high) / 2
        low, high = (middle, high) if np.maximum(np.abs(u), middle).sum() < need else (low, middle)
    return max(u @ y, 0) ** 2 / (len(y) * (np.maximum(np.abs(u), high) ** 2).sum())


def cvxpy_objective(X, y, p, delta, intercept):
    coef, bias = cp.Variable(X.shape[1]), cp.Variable() if intercept else 0
    losses = cp.abs(y - X @ coef - bias) + delta * cp.norm(coef, dual_exponent(p))
    return cp.Problem(cp.Minimize(cp.sum_squares(losses) / len(y))).solve(solver="CLARABEL")


def mixed_table(n, m, seed=0, noise=1):
    """Yes-or-no and skewed columns, with heavy-tailed noise."""
    rng = np.random.default_rng([seed, n, m])
    X = rng.standard_normal((n, m))
    X[:, ::3], X[:, 1::3] = X[:, ::3] > 0.5, np.exp(X[:, 1::3] / 2)
    return X / X.std(axis=0), X @ rng.standard_normal(m) + noise * rng.standard_t(4, n)


def awkward(kind, n, m, rng):
    X, y = sample(n, m, rng.integers(1000))
    if kind == "repeated rows":
        X[n // 2 :], y[n // 2 :: 2] = X[: n - n // 2], y[: n - n // 2 : 2]
    elif kind == "repeated columns":
        X[:, m // 2 :] = X[:, : m - m // 2]
    elif kind == "zeros":
        X[0], X[:, : m // 3] = 0, 0
    elif kind == "no noise":
        y = X @ rng.standard_normal(m)
    elif kind == "outliers":
        y[::7] *= 1e5
    elif kind == "whole numbers":
        X, y = X.round(), y.round()
    elif kind == "uneven columns":
        X *= np.logspace(-6, 6, m)
    elif kind == "offset":
        X, y = X + 100, y + 1000
    return X, y
