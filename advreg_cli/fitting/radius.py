"""Choosing the training radius: by the size of pure noise, or by cross-validation."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..array_types import Column, Matrix, Vector
from ..attacks import MEAN_ABS_NORMAL, attacked_risk, dual_exponent, row_norms
from ..errors import InputError
from ..solvers.adversarial import Trainer
from ..solvers.design import Design
from ..solvers.fit import Fit
from .scales import column_scales

NOISE_DRAWS = 200
NOISE_QUANTILE = 0.95
PATH_DECADES = 3

# Training rows, which it may overwrite, and their target, to one fit for each strength.
PathFitter = Callable[[Matrix, Vector], Sequence[Fit]]


def noise_radius(trainer: Trainer, seed: int) -> float:
    """The δ at which a target of pure noise gives β̂ = 0 with probability 0.95: that quantile of
    ‖Xᵀε‖_p / ‖ε‖₁ over Gaussian ε. The ratio does not depend on the size of the noise."""
    X, rng = trainer.design.X, np.random.default_rng(seed)
    n, m = X.shape
    if n > max(10_000, m):
        # Xᵀε is exactly N(0, XᵀX), and ‖ε‖₁ is within a percent of its mean.
        values, vectors = np.linalg.eigh(trainer.design.column_gram)
        correlations = rng.standard_normal((NOISE_DRAWS, m)) @ (vectors * np.sqrt(values.clip(0))) @ vectors.T
        ratios = list(row_norms(correlations, trainer.p) / (n * MEAN_ABS_NORMAL))
    else:
        ratios = []
        for _ in range(NOISE_DRAWS // 20):
            noise = rng.standard_normal((20, n))
            noise -= noise.mean(axis=1, keepdims=True) * trainer.intercept
            sizes = row_norms(noise, 1)
            ratios += list(row_norms(noise @ X, trainer.p) / np.where(sizes, sizes, 1))
    return float(np.quantile(ratios, NOISE_QUANTILE))


def path_below(largest: float, points: int) -> Vector:
    """Strengths that rise evenly in their logarithm to the one at which β̂ = 0."""
    return (largest or 1.0) * np.logspace(-PATH_DECADES, 0, points)


def shuffled_folds(n: int, count: int, seed: int) -> Iterator[tuple[Column, Column]]:
    """The training and the test rows of each fold."""
    if not 2 <= count <= n:
        raise InputError(
            f"cross-validation needs from 2 folds to as many as rows; there are {count} folds and n_samples = {n} rows."
        )
    folds = np.random.default_rng(seed).permutation(n) % count
    return ((np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(count))


def adversarial_path(p: float, radii: Vector, intercept: bool) -> PathFitter:
    return lambda X, y: Trainer(Design(X), y, p, intercept, overwrite=True).path(radii.tolist())


class CrossValidation:
    """Held-out errors of a path of fits. With `standardize`, each fold scales the columns by its own
    training rows, and an attack is measured in those units."""

    def __init__(
        self,
        X: Matrix,
        y: Vector,
        fit_path: PathFitter,
        folds: Sequence[tuple[Column, Column]],
        *,
        p: float,
        standardize: bool,
        advance: Callable[[float], None] = lambda share: None,
    ) -> None:
        def held_out_moments(train: Column, test: Column) -> list[Vector]:
            inputs = X[np.arange(len(y))[train]]  # a copy, even for a slice
            scales = column_scales(inputs) if standardize else np.ones(X.shape[1])
            inputs /= scales
            fits = fit_path(inputs, y[train])
            coefs = np.array([fit.coef for fit in fits])
            errors = y[test] - (coefs / scales) @ X[test].T - np.array([[fit.intercept] for fit in fits])
            return [np.mean(errors**2, axis=1), np.mean(np.abs(errors), axis=1), row_norms(coefs, dual_exponent(p))]

        moments = []
        for fold in folds:
            moments.append(held_out_moments(*fold))
            advance(1 / len(folds))
        self._risk, self._abs_error, self._norm = np.array(moments).transpose(1, 0, 2)
        self._weights = [len(test) for _, test in folds]

    def risk(self, delta: float = 0.0) -> Vector:
        """For each strength, the mean squared error on held-out rows under an attack of radius δ."""
        return np.average(attacked_risk(self._risk, self._abs_error, delta * self._norm), axis=0, weights=self._weights)
