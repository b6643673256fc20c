"""The paper's bounds. Arguments may be numbers or arrays, and NaN stands for a missing value."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..array_types import Vector
from ..errors import InputError


def adversarial_bounds(
    risk: ArrayLike, delta: ArrayLike, lowest_norm: ArrayLike, highest_norm: ArrayLike
) -> tuple[Vector, Vector]:
    """Bound the adversarial risk by the plain risk R and the norm N = ‖β̂‖_q.

    With the norm itself this is Eq. (8), and with limits Eq. (15). With `norm_bounds` it is Eq. (23) and (24).

    Parameters
    ----------
    risk : array-like
        The plain risk.
    delta : array-like
        The radius of the attack.
    lowest_norm, highest_norm : array-like
        The range that N is known to lie in.

    Returns
    -------
    lower, upper : ndarray
        R + δ²N² at the lowest norm, and (√R + δN)² at the highest.
    """
    risks, radii = _at_least("risk", risk, 0), _at_least("delta", delta, 0)
    lowest, highest = _at_least("lowest_norm", lowest_norm, 0), _at_least("highest_norm", highest_norm, 0)
    if np.any(lowest > highest):
        raise InputError("lowest_norm must not exceed highest_norm.")
    return risks + (radii * lowest) ** 2, (np.sqrt(risks) + radii * highest) ** 2


def norm_bounds(norm_2: ArrayLike, m: ArrayLike, p: ArrayLike) -> tuple[Vector, Vector]:
    """Bound ‖β̂‖_q by ‖β̂‖₂, where 1/p + 1/q = 1: Eq. (22).

    Parameters
    ----------
    norm_2 : array-like
        ‖β̂‖₂.
    m : array-like
        The number of features.
    p : array-like
        The norm of the attack, from 1 to infinity.

    Returns
    -------
    lower, upper : ndarray
    """
    length = _at_least("norm_2", norm_2, 0)
    other = length * _at_least("m", m, 1) ** (0.5 - 1 / _at_least("p", p, 1))
    return np.minimum(length, other), np.maximum(length, other)


def _at_least(name: str, values: ArrayLike, least: float) -> Vector:
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number or an array of numbers.") from None
    if np.any(numbers < least):
        raise InputError(f"{name} must be at least {least}, but it holds {np.nanmin(numbers):g}.")
    return numbers
