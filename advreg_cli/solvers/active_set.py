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

# Three to six steps are usual.
MAX_STEPS = 16
# The method gives up after this many steps that did not lower the number of wrong signs.
MAX_SETBACKS = 3
# It gives up at once if that number doubles and exceeds a few, plus this share of the unknowns.
DIVERGED_SHARE = 0.5
FEW_SIGNS = 8
# For q = 1 the first proposal is exact but for rounding. Other norms need a few more Newton steps.
MAX_PROPOSALS = 4
# This many steps that change one column cost about as much as the interior point.
MAX_SINGLE_STEPS = 60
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
            if not point.size > 0:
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


def one_column_at_a_time(point: SignedPoint, softness: float = 0.0) -> bool:
    """For q = 1, moves to the minimum over β with the row signs held. Returns whether it got there.

    Where columns are strongly correlated, correcting all their signs at once cycles. Here, as in Lawson and Hanson's
    method, a step stops where the first coefficient reaches zero, so the objective always falls.
    """
    m = point.m
    if point.loss.q != 1 or not 0 < point.norm.freedom() <= MAX_SINGLE_STEPS:
        return False
    for _ in range(MAX_SINGLE_STEPS):
        before, signs = point.theta, point.norm.signs.copy()
        point.step(softness)
        if len(crossed := (signs * point.theta[:m] < 0).nonzero()[0]):
            distances = np.maximum(signs[crossed] * before[crossed], 0)
            lengths = distances / (distances + np.abs(point.theta[crossed]))
            signs[crossed[lengths == lengths.min()]] = 0
            theta = before + lengths.min() * (point.theta - before)
            theta[:m] *= signs != 0
            point.move(theta - point.theta)
        else:
            violations = np.abs(point.correlations[:m]) * (signs == 0)
            if violations[worst := violations.argmax()] <= point.threshold * (1 + TIE):
                return True
            signs[worst] = np.sign(point.correlations[worst])
        point.set_column_signs(signs)
        if not signs.any():
            return False
    return False


def _update_row_signs(point: SignedPoint) -> int:
    """Frees each zero row whose multiplier is beyond its limit. A residual that crossed zero changes its sign, unless
    that change alone would pull it back across: then it becomes a zero row."""
    if not point.loss.attacks:
        return 0
    before = point.residual
    point.update_residual()
    leverage = min(1.0, point.unknowns() / point.problem.design.n)
    nonzero = np.abs(point.row_signs)
    pull = point.multipliers + nonzero * point.residual / leverage
    # A row on the border keeps its state, as many do where the model fits exactly.
    limits = point.radii * (point.size * (1 + TIE) - 2 * point.size * TIE * nonzero)
    changes = point.set_row_signs(np.sign(pull) * (np.abs(pull) > limits))
    if changes and point.may_screen:  # Later steps are shorter than this one.
        point.watch_within(WATCHED_STEPS * norm(point.residual - before, 2) / math.sqrt(point.loss.radii_squared))
    return changes
