"""Solves the scalar equations of the limits, with scipy's `brentq`."""

from collections.abc import Callable
from functools import cache

import scipy


def solve_increasing(
    function: Callable[[float], float], start: float, low: float, high: float, step: float = 1.0
) -> float:
    """The root of a function that is negative below it and positive above, or the end of [low, high] that it lies past.

    The range spans many orders of magnitude, so a narrow bracket is first found by doubling steps from `start`.
    """
    function = cache(function)  # brentq evaluates the ends of the bracket again
    near = min(max(start, low), high)
    direction = 1 if function(near) < 0 else -1
    while True:
        far = min(max(near + direction * step, low), high)
        if direction * function(far) >= 0:
            return scipy.optimize.brentq(function, near, far, xtol=1e-10)
        if far in (low, high):
            return far
        near, step = far, 2 * step
