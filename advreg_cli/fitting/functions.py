"""The public training functions: thin shells over `TrainingSet`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from ..array_types import SparseMatrix, Vector
from ..input_checks import number_at_least
from ..solvers.fit import Fit
from .methods import Adversarial, Lasso, Method
from .training_set import TrainingSet

Strengths = Sequence[float] | Vector


@overload
def train_adversarial(
    X: ArrayLike | SparseMatrix,
    y: ArrayLike,
    *,
    p: float,
    delta: float,
    intercept: bool = ...,
    budget: ArrayLike | None = ...,
    sample_weight: ArrayLike | None = ...,
) -> Fit: ...
@overload
def train_adversarial(
    X: ArrayLike | SparseMatrix,
    y: ArrayLike,
    *,
    p: float,
    delta: Strengths,
    intercept: bool = ...,
    budget: ArrayLike | None = ...,
    sample_weight: ArrayLike | None = ...,
) -> list[Fit]: ...
def train_adversarial(
    X: ArrayLike | SparseMatrix,
    y: ArrayLike,
    *,
    p: float,
    delta: float | Strengths,
    intercept: bool = False,
    budget: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> Fit | list[Fit]:
    """Train the linear model that has the least squared error under the worst attack on each row.

    An attack has ‖Δx / budget‖_p ≤ δ. With row weights s and 1/p + 1/q = 1, the fit minimises

        Σ sᵢ (|yᵢ − xᵢ·β − b| + δ‖budget ∘ β‖_q)² / Σ sᵢ.

    Parameters
    ----------
    X : array or sparse matrix of shape (n, m)
        The inputs.
    y : array of shape (n,)
        The target.
    p : float
        The norm of the attack, from 1 to infinity. Infinity gives sparse models.
    delta : float or sequence of float
        The radius of the attack. A list of radii is faster than separate calls, since each fit starts from another.
    intercept : bool, default=False
        Whether to fit the intercept b, which is neither attacked nor penalised.
    budget : array of shape (m,), optional
        How far the attacker can move each column at δ = 1. A budget of 0 fixes the column. The default is 1 for all.
    sample_weight : array of shape (n,), optional
        The weight of each row. Whole numbers are the same as repeating rows.

    Returns
    -------
    Fit or list of Fit
        One fit, or one for each radius. The relative duality `gap` is at most 1e-8 for p = 2 and ∞, and otherwise 1e-6.

    Raises
    ------
    InputError
        If an argument cannot be used.
    FitError
        If no fit could be proved optimal.

    Examples
    --------
    >>> X = np.random.default_rng(0).standard_normal((100, 300))
    >>> fit = train_adversarial(X, X[:, 0] - X[:, 1], p=np.inf, delta=0.2)
    >>> np.flatnonzero(fit.coef.round(6)), fit.gap <= 1e-8
    (array([0, 1]), True)
    """
    data = TrainingSet(X, y, intercept=intercept, budget=budget, sample_weight=sample_weight)
    fits = _fit_each(data, Adversarial(p), "delta", delta)
    data.warn_if_fixed_columns_fit_exactly()
    return fits


@overload
def lasso(X: ArrayLike | SparseMatrix, y: ArrayLike, *, penalty: float, intercept: bool = ...) -> Fit: ...
@overload
def lasso(X: ArrayLike | SparseMatrix, y: ArrayLike, *, penalty: Strengths, intercept: bool = ...) -> list[Fit]: ...
def lasso(
    X: ArrayLike | SparseMatrix, y: ArrayLike, *, penalty: float | Strengths, intercept: bool = False
) -> Fit | list[Fit]:
    """Fit the lasso, which minimises ‖y − Xβ − b‖²/n + penalty·‖β‖₁.

    Parameters
    ----------
    X : array or sparse matrix of shape (n, m)
        The inputs.
    y : array of shape (n,)
        The target.
    penalty : float or sequence of float
        Twice scikit-learn's `alpha`. At 0 the fit is the least-squares solution of least ℓ1 norm.
    intercept : bool, default=False
        Whether to fit the intercept b, which is not penalised.

    Returns
    -------
    Fit or list of Fit
        One fit, or one for each penalty, with a relative duality `gap` of at most 1e-8.

    Raises
    ------
    InputError
        If an argument cannot be used.
    FitError
        If no fit could be proved optimal.

    Examples
    --------
    >>> lasso([[1, 0], [0, 1]], [3, 0.5], penalty=1).coef.round(6)
    array([2., 0.])
    """
    return _fit_each(TrainingSet(X, y, intercept=intercept), Lasso(), "penalty", penalty)


def _fit_each(data: TrainingSet, method: Method, name: str, strengths: float | Strengths) -> Fit | list[Fit]:
    if isinstance(strengths, float) or np.ndim(strengths) == 0:
        return data.fit(method, number_at_least(name, strengths, 0))
    return data.path(method, [number_at_least(name, strength, 0) for strength in np.asarray(strengths)])
