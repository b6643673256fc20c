"""Regression data, and answers that do not come from the package's solvers."""

import cvxpy as cp
import numpy as np

EVERYDAY = [
    "ties",
    "repeated rows",
    "repeated columns",
    "indicators",
    "polynomials",
    "spectra",
    "heavy tails",
    "exact fit",
    "sparse exact fit",
    "genotypes",
    "yes or no",
    "little noise",
]


def sample(n, m, seed=0):
    rng = np.random.default_rng([seed, n, m])
    X = rng.standard_normal((n, m))
    return X, X @ rng.standard_normal(m) / np.sqrt(m) + 0.5 * rng.standard_normal(n)


def standardised(X):
    spread = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)


def everyday(kind, n, m, rng):
    """Standardised columns and a centred target, of one of the kinds in EVERYDAY or else Gaussian."""
    X, noise = standardised(_columns(kind, n, m, rng)), rng.standard_normal(n)
    signal = X[:, rng.choice(m, min(m, 5), replace=False)] @ rng.standard_normal(min(m, 5))
    targets = {
        "ties": np.round(signal + noise / 2),
        "repeated rows": np.round(signal),
        "indicators": np.round(signal + noise / 3),
        "polynomials": np.sin(3 * X[:, 0]) + noise / 50,
        "heavy tails": signal + rng.standard_cauchy(n),
        "exact fit": X @ rng.standard_normal(m),
        "sparse exact fit": signal,
        "yes or no": (signal + noise > 0).astype(float),
        "little noise": signal + noise / 100,
    }
    y = targets.get(kind, signal + noise / 2)
    return np.ascontiguousarray(X), y - y.mean()


def _columns(kind, n, m, rng):
    X = rng.standard_normal((n, m))
    if kind == "ties":
        return X.round()
    if kind == "repeated rows":
        return X[rng.integers(max(n // 4, 2), size=n)]
    if kind == "repeated columns":
        return X[:, rng.integers(max(m // 2, 1), size=m)]
    if kind == "indicators":  # full sets, each independent of the last, nearly determined by it, or determined by it
        sets, codes = [], rng.integers(6, size=n)
        for levels in rng.integers(2, 7, size=m // 2 + 1):
            codes = np.where(rng.random(n) < rng.choice([0, 0.9, 1]), codes % levels, rng.integers(levels, size=n))
            sets.append(np.eye(levels)[codes])
        return np.hstack(sets)[:, :m]
    if kind == "polynomials":
        return (rng.random((n, m // 8 + 1, 1)) ** np.arange(1, 9)).reshape(n, -1)[:, :m]
    if kind == "spectra":
        peaks = np.exp(-(((np.linspace(0, 1, m) - rng.random((12, 1))) / 0.1) ** 2))
        return rng.lognormal(size=(n, 12)) @ peaks + rng.choice([0, 1e-4, 1e-2]) * X
    if kind == "heavy tails":
        return rng.standard_t(1.5, (n, m))
    if kind == "genotypes":  # neighbouring markers are often identical
        return rng.binomial(2, rng.uniform(0.02, 0.5, m), (n, m))[:, np.sort(rng.integers(m, size=m))].astype(float)
    return X


def dual_of(p):
    return np.inf if p == 1 else 1 if p == np.inf else p / (p - 1)


def length(vector, p):
    """The ℓp norm, which numpy lets underflow at large p."""
    largest = np.abs(vector).max() or 1.0
    return largest * np.linalg.norm(vector / largest, p)


def zero_radius(X, y, p):
    return np.linalg.norm(y @ X, p) / np.abs(y).sum()


def adversarial_gap(X, y, fit, p, delta, fixed=None, weights=None):
    """The certificate of docs/solver.md again, by bisection and without the package."""
    n, u = len(y), fit.dual
    shares = np.full(n, 1 / n) if weights is None else weights / weights.sum()
    residual = y - X @ fit.coef
    if fixed is not None:
        residual = residual - fixed @ fit.fixed_coef
        assert (np.abs(u @ fixed) <= 1e-12 * np.linalg.norm(u) * np.linalg.norm(fixed, axis=0)).all()
    objective = shares @ (np.abs(residual) + delta * length(fit.coef, dual_of(p))) ** 2
    needed = length(u @ X, p) / delta
    low, high = 0.0, needed
    for _ in range(120):
        level = (low + high) / 2
        low, high = (level, high) if np.maximum(np.abs(u), level * shares).sum() < needed else (low, level)
    a = np.maximum(np.abs(u), high * shares)
    return 1 - max(u @ y, 0) ** 2 / (a @ (a / shares)) / objective


def lasso_gap(X, y, fit, penalty):
    """For centred data. The dual point is the fit's, shrunk until it is feasible."""
    n = len(y)
    objective = np.mean((y - X @ fit.coef) ** 2) + penalty * np.abs(fit.coef).sum()
    u = fit.dual / max(1, np.abs(fit.dual @ X).max() / (n * penalty / 2))
    return 1 - u @ (2 * y - u) / n / objective


def sqrt_lasso_gap(X, y, fit, penalty):
    """For centred data."""
    n, u = len(y), fit.dual
    objective = np.linalg.norm(y - X @ fit.coef) / np.sqrt(n) + penalty * np.abs(fit.coef).sum()
    return 1 - u @ y / max(np.sqrt(n) * np.linalg.norm(u), np.abs(u @ X).max() / penalty) / objective


def cvxpy_minimum(objective, X, y, fixed=None):
    """The least value of objective(residual, coef)."""
    coef = cp.Variable(X.shape[1])
    residual = y - X @ coef
    if fixed is not None:
        residual = residual - fixed @ cp.Variable(fixed.shape[1])
    return cp.Problem(cp.Minimize(objective(residual, coef))).solve(solver="CLARABEL")
