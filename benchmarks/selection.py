"""Choosing δ by five folds, beside scikit-learn's LassoCV with 30 penalties."""

import warnings

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LassoCV
from sklearn.preprocessing import scale

from advreg_cli import AdversarialRegressor
from advreg_cli.array_types import Matrix, Vector

from .measure import row, seconds

SHAPES = {
    "correlated": [(100, 1000), (500, 5000), (1000, 1000), (2000, 2000), (5000, 100), (100_000, 100)],
    "genotypes": [(500, 5000), (500, 50_000), (1000, 1000)],
}


def table(kind: str, n: int, m: int) -> tuple[Matrix, Vector]:
    """Standardised columns, of which twenty explain four fifths of the target's variance."""
    rng = np.random.default_rng([n, m])
    if kind == "genotypes":
        X = rng.binomial(2, rng.uniform(0.05, 0.5, m), (n, m)).astype(float)
    else:
        X = rng.standard_normal((n, m))
        for column in range(1, m):
            X[:, column] = 0.6 * X[:, column - 1] + 0.8 * X[:, column]
    X = scale(X)
    signal = X[:, rng.choice(m, 20, replace=False)] @ rng.standard_normal(20)
    return X, signal + signal.std() / 2 * rng.standard_normal(n)


def compare(name: str, X: Matrix, y: Vector) -> None:
    with warnings.catch_warnings(action="ignore"):  # LassoCV does not converge at its smallest penalties
        rival = seconds(LassoCV(alphas=30, cv=5).fit, X, y)
    ours = seconds(AdversarialRegressor().fit, X, y)
    row(f"Choosing δ, {name}, {len(X):,} × {X.shape[1]:,}", "LassoCV", ours, rival)


def main() -> None:
    X, y = load_diabetes(return_X_y=True)
    compare("diabetes", scale(X), y)
    for kind, shapes in SHAPES.items():
        for n, m in shapes:
            compare(kind, *table(kind, n, m))
