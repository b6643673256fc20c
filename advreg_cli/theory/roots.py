"""A root finder for the nested equations of the limits. Unlike scipy's, it can start from a good
guess and needs no bracket, which makes a theory curve several times cheaper."""

import math
from collections.abc import Callable

from ..errors import NoTheory


def find_root(
    rising: Callable[[float], float], x: float, step: float, low: float, high: float, tolerance: float
) -> float:
    """The root of a function that is negative below it, or the end of [low, high] that it lies past.
    The point returned is the last one evaluated. Secant steps, with bisection where they stall."""
    value, below, above = rising(x), -math.inf, math.inf
    step = math.copysign(step, -value)
    for _ in range(200):
        if value < 0:
            below = x
        else:
            above = x
        target = x + step
        if not below <= target <= above:
            target = (below + above) / 2
        if not low < target < high:
            target = low if target <= low else high
        if abs(target - x) <= tolerance or value == 0:
            return x
        before, step, x = value, target - x, target
        value = rising(x)
        ratio = value / before
        if above - below < math.inf and abs(ratio) > 0.7:
            step = ((above if value < 0 else below) - x) / 2
        else:  # the secant, but never more than thrice the last step
            step *= ratio / (1 - ratio) if ratio < 0.75 else 3
    raise NoTheory("its equations did not converge")
