"""Solves the scalar equations of the limits, with scipy's `brentq`."""

from collections.abc import Callable

import scipy


def solve_increasing(
    function: Callable[[float], float], start: float, low: float, high: float, step: float = 1.0
) -> float:
    """The root of a function that is negative below it and positive above, or the end of [low, high] that it lies past.

    The range spans many orders of magnitude, so a narrow bracket is first found by doubling steps from `start`.
    """
    near = min(max(start, low), high)
    at_near = function(near)
    direction = 1 if at_near < 0 else -1
    while True:
        far = min(max(near + direction * step, low), high)
        at_far = function(far)
        if direction * at_far >= 0:
            break
        if far in (low, high):
            return far
        near, at_near, step = far, at_far, 2 * step
    known = {near: at_near, far: at_far}  # brentq starts by asking for these
    return scipy.optimize.brentq(lambda x: known[x] if x in known else function(x), near, far, xtol=1e-9)
