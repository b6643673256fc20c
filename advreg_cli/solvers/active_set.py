"""The primal-dual active-set method: take Newton's step for the guessed signs, then correct every wrong sign.

From a good guess it reaches the exact answer in a few steps. From a poor one it can cycle, so it gives up soon.
"""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..attacks import norm
from .data import Point
from .norm_models import TIE
from .signed_point import SignedPoint

MAX_STEPS = 16
# The method gives up after this many steps that did not lower the number of wrong signs.
MAX_SETBACKS = 3
# It gives up at once if that number doubles and exceeds a few, plus this share of the unknowns.
DIVERGED_SHARE = 0.5
FEW_SIGNS = 8
# For q = 1 the first proposal is exact but for rounding. Other norms need a few more Newton steps.
MAX_PROPOSALS = 4
# On a large matrix, only the rows within this many typical steps of zero are watched.
WATCHED_STEPS = 1.5


def active_set(point: SignedPoint) -> Iterator[Point]:
    """Proposals whose signs meet the KKT conditions. Each after the first refines the one before."""
    n = point.problem.design.n
    fewest_changes, setbacks, proposals = (n + point.unknowns()) // 2, 0, 0
    with suppress(np.linalg.LinAlgError, ArithmeticError):
        for _ in range(MAX_STEPS):
            if not point.norm.freedom() or proposals == MAX_PROPOSALS:
                return
            point.step()
            if not point.size() > 0:
                return
            changes = _update_row_signs(point) + point.update_column_signs()
            if changes == 0 and point.watch_all() == 0:
                point.update_residual()
                yield point.problem.point(point.theta, point.dual(), "active set")
                proposals += 1
                point.recompute()
            elif changes < fewest_changes:
                fewest_changes = changes or fewest_changes
            else:
                setbacks += 1
                tolerated = min(n, max(2 * fewest_changes, DIVERGED_SHARE * point.unknowns())) + FEW_SIGNS
                if changes > tolerated or setbacks == MAX_SETBACKS:
                    return


def _update_row_signs(point: SignedPoint) -> int:
    """Frees each zero row whose multiplier is beyond its limit. A residual that crossed zero changes its sign, unless
    that change alone would pull it back across: then it becomes a zero row."""
    if not point.loss.radii_squared:
        return 0
    before = point.residual
    point.update_residual()
    leverage = min(1.0, point.unknowns() / point.problem.design.n)
    pull = point.multipliers + np.abs(point.row_signs) * point.residual / leverage
    changes = point.set_row_signs(np.sign(pull) * (np.abs(pull) > point.size() * (1 + TIE) * point.radii))
    if changes and point.may_screen:  # Later steps are shorter than this one.
        point.watch_within(WATCHED_STEPS * norm(point.residual - before, 2) / math.sqrt(point.loss.radii_squared))
    return changes
