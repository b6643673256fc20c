"""Dual norms, the worst perturbation of an input, and the adversarial risk."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .array_types import Matrix, Vector
from .errors import InputError
from .input_checks import finite_array, number_at_least, regression_data

MEAN_ABS_NORMAL = math.sqrt(2 / math.pi)


def dual_exponent(p: Any) -> float:
    """The q with 1/p + 1/q = 1."""
    p = number_at_least("p", p, 1, infinite=True)
    return math.inf if p == 1 else 1.0 if math.isinf(p) else p / (p - 1)


def norm(vector: Vector, q: float) -> float:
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
    return largest * np.add.reduce((size / (largest + (largest == 0))[..., None]) ** q, axis=-1) ** (1 / q)


def attacked_risk(risk: Any, mean_abs_error: Any, reach: Any) -> Any:
    """E(|e| + reach)², Eq. (7), where reach = δ‖β̂‖_q is how far an attack moves a prediction."""
    return risk + reach * (2 * mean_abs_error + reach)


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
    X: ArrayLike, y: ArrayLike, coef: ArrayLike, *, p: float, delta: float, intercept: float = 0.0
) -> float:
    """Mean of (|y − x·coef − intercept| + δ‖coef‖_q)² over the rows: the squared error under
    the worst perturbation of each row with ‖Δx‖_p ≤ δ (Lemma 1)."""
    errors, weights = _errors(X, y, coef, intercept)
    reach = number_at_least("delta", delta, 0) * norm(weights, dual_exponent(p))
    return float(attacked_risk(np.mean(errors**2), np.mean(np.abs(errors)), reach))


def worst_perturbation(
    X: ArrayLike, y: ArrayLike, coef: ArrayLike, *, p: float, delta: float, intercept: float = 0.0
) -> Matrix:
    """The Δx, shaped like X, that attains `adversarial_risk`."""
    errors, weights = _errors(X, y, coef, intercept)
    delta = number_at_least("delta", delta, 0)
    return np.outer(np.where(errors >= 0, -delta, delta), steepest_direction(weights, p))


def _errors(X: ArrayLike, y: ArrayLike, coef: ArrayLike, intercept: float) -> tuple[Vector, Vector]:
    inputs, target = regression_data(X, y)
    weights = finite_array("coef", coef, 1)
    if len(weights) != inputs.shape[1]:
        raise InputError(f"X has {inputs.shape[1]} columns but coef has {len(weights)} values.")
    return target - inputs @ weights - intercept, weights
