"""Dual norms, the worst perturbation of an input, and the adversarial risk."""

from __future__ import annotations

import math
from typing import TypeVar

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .array_types import DataMatrix, Matrix, SparseMatrix, Vector
from .errors import InputError
from .input_checks import (
    column_budgets,
    finite_array,
    is_sparse,
    number_at_least,
    regression_data,
    require_memory,
    row_weights,
)

# E|G| for a standard normal G.
MEAN_ABS_NORMAL = math.sqrt(2 / math.pi)

Numbers = TypeVar("Numbers", float, Vector)


def dual_exponent(p: float) -> float:
    """The q with 1/p + 1/q = 1."""
    p = number_at_least("p", p, 1, infinite=True)
    return math.inf if p == 1 else 1.0 if math.isinf(p) else p / (p - 1)


def norm(vector: Vector, q: float) -> float:
    """The ℓq norm of one vector."""
    return float(row_norms(vector, q))


def row_norms(rows: Matrix, q: float) -> Vector:
    """The ℓq norm along the last axis, without overflow at large q."""
    if q == 2:
        return np.sqrt(np.vecdot(rows, rows))
    size = np.abs(rows)
    if q == 1:
        return np.add.reduce(size, axis=-1)
    largest = np.maximum.reduce(size, axis=-1)
    if math.isinf(q):
        return largest
    relative = size / np.where(largest > 0, largest, 1.0)[..., None]
    return largest * np.add.reduce(relative**q, axis=-1) ** (1 / q)


def attacked_risk(risk: Numbers, mean_abs_error: Numbers | float, shift: Numbers | float) -> Numbers:
    """E(|e| + shift)², Eq. (7), where shift = δ‖β̂‖_q is how far an attack moves a prediction."""
    return risk + shift * (2 * mean_abs_error + shift)


def gaussian_abs_error(variance: float, mean: float = 0.0) -> float:
    """E|e| for a normal e."""
    if variance <= 0:
        return abs(mean)
    deviation = math.sqrt(variance)
    z = mean / deviation
    return MEAN_ABS_NORMAL * deviation * math.exp(-z * z / 2) + mean * math.erf(z / math.sqrt(2))


def steepest_direction(coef: Vector, p: float) -> Vector:
    """The unit vector of the ℓp norm whose product with `coef` is ‖coef‖_q (Prop. 2, corrected)."""
    q, size = dual_exponent(p), np.abs(coef)
    if not size.any():
        return np.zeros_like(coef)
    direction = np.sign(coef) * (size / size.max()) ** (q - 1)
    return direction / norm(direction, float(p))


def adversarial_risk(
    X: ArrayLike | SparseMatrix,
    y: ArrayLike,
    coef: ArrayLike,
    *,
    p: float,
    delta: float,
    intercept: float = 0.0,
    budget: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The mean squared error of a linear model when an attacker moves each row as harmfully as it can.

    An attack has ‖Δx / budget‖_p ≤ δ. The result is the mean over the rows of
    (|y − x·coef − intercept| + δ‖budget ∘ coef‖_q)², where 1/p + 1/q = 1 (Lemma 1 of the paper).

    Parameters
    ----------
    X : array or sparse matrix of shape (n, m)
        The inputs.
    y : array of shape (n,)
        The target.
    coef : array of shape (m,)
        The model's coefficients.
    p : float
        The norm of the attack, from 1 to infinity.
    delta : float
        The radius of the attack.
    intercept : float, default=0
        The model's intercept.
    budget : array of shape (m,), optional
        How far the attacker can move each column at δ = 1. A budget of 0 fixes the column. The default is 1 for all.
    sample_weight : array of shape (n,), optional
        The weight of each row in the mean.

    Returns
    -------
    float
        The adversarial risk on these rows.

    Examples
    --------
    The model is exact, and the attacker moves its prediction by 0.5·2 + 0·3 = 1.

    >>> adversarial_risk([[1, 1]], [5], [2, 3], p=np.inf, delta=1, budget=[0.5, 0])
    1.0
    """
    errors, coefficients, budgets = _errors(X, y, coef, intercept, budget)
    shift = number_at_least("delta", delta, 0) * norm(budgets * coefficients, dual_exponent(p))
    return float(np.average((np.abs(errors) + shift) ** 2, weights=row_weights(sample_weight, len(errors))))


def worst_perturbation(
    X: ArrayLike | SparseMatrix,
    y: ArrayLike,
    coef: ArrayLike,
    *,
    p: float,
    delta: float,
    intercept: float = 0.0,
    budget: ArrayLike | None = None,
) -> DataMatrix:
    """The change to each row that does a linear model the most harm.

    Parameters
    ----------
    X, y, coef, p, delta, intercept, budget
        As in `adversarial_risk`.

    Returns
    -------
    array or sparse matrix of shape (n, m)
        The Δx for which the mean squared error on X + Δx is the adversarial risk. It is sparse if X is, with an
        entry in every row for each column that the attack moves.

    Examples
    --------
    The prediction is too low, so the attacker lowers it further.

    >>> worst_perturbation([[1, 1]], [9], [2, -3], p=np.inf, delta=0.1)
    array([[-0.1,  0.1]])
    """
    errors, coefficients, budgets = _errors(X, y, coef, intercept, budget)
    delta = number_at_least("delta", delta, 0)
    lengths = np.where(errors >= 0, -delta, delta)
    direction = budgets * steepest_direction(budgets * coefficients, p)
    if not is_sparse(X):
        return np.outer(lengths, direction)
    moved = np.count_nonzero(direction)
    require_memory(16 * len(lengths) * int(moved), f"moving {moved:,} columns in each of {len(lengths):,} rows")
    return scipy.sparse.csr_array(lengths[:, None]) @ scipy.sparse.csr_array(direction[None, :])


def _errors(
    X: ArrayLike | SparseMatrix, y: ArrayLike, coef: ArrayLike, intercept: float, budget: ArrayLike | None
) -> tuple[Vector, Vector, Vector]:
    """The model's error on each row, with its checked coefficients and budgets."""
    inputs, target = regression_data(X, y)
    coefficients, columns = finite_array("coef", coef, 1), inputs.shape[1]
    if len(coefficients) != columns:
        raise InputError(f"X has {columns} columns but coef has {len(coefficients)} values.")
    budgets = column_budgets(budget, columns)
    errors = target - inputs @ coefficients - number_at_least("intercept", intercept, -math.inf)
    return errors, coefficients, np.ones(columns) if budgets is None else budgets
