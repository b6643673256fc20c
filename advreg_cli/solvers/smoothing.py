"""Newton's method on a smoothed objective, for many more rows than unknowns.

Over many rows, the corners of |r| add up to a curvature that a step with fixed signs cannot see. Huber's smoothing
shows it: a row inside the band |rᵢ| < ε·dᵢt has its term dᵢt·|rᵢ| replaced by rᵢ²/2ε + ε(dᵢt)²/2. The objective stays
convex, so a line search makes every step safe. As the softness ε falls, the rows in the band become the zero rows.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..array_types import Vector
from .active_set import active_set, one_column_at_a_time
from .data import Point
from .norm_models import gradient_signs
from .signed_point import SignedPoint

# About ten steps are usual. After this many, the interior point is surer.
MAX_STEPS = 50
# Solves that one step may spend on correcting the signs of β. They make no pass over the rows.
COLUMN_SOLVES = 6
# The first softness lies in this range. Above it the band adds little curvature, and the last is as good as none.
FIRST_SOFTNESS = 1e-6, 1.0
LAST_SOFTNESS = 1e-10
# The softness falls by this factor once the steps have settled: one went this far, and changed the signs of at most
# this share of the band's rows.
FALL = 5
SETTLED_LENGTH = 0.5
SETTLED = 0.3
# On a large matrix, once the steps have settled, only the rows within this multiple of the band are watched.
WATCHED_BANDS = 2
# The active set takes over when the band holds no more rows than this share of the unknowns.
HANDOVER_SHARE = 0.6


def smoothing(point: SignedPoint) -> Iterator[Point]:
    """Proposals from the active-set method, which takes over once the band has shrunk to the zero rows."""
    point.update_residual()
    softness, last_band = _first_softness(point), point.design.n // 2 + 1
    point.set_row_signs(_signs(point, softness))
    for _ in range(MAX_STEPS):
        before, point = point, _solve(point, softness)
        if not (length := _line_search(before, point, softness)) > 0:
            return
        if length < 1:
            _shorten(before, point, length)
        changes, band = point.set_row_signs(_signs(point, softness)), len(point.zero_rows)
        if changes > SETTLED * band or length < SETTLED_LENGTH:
            continue
        # A band that no longer shrinks holds only zero rows, however many they are.
        if band <= HANDOVER_SHARE * point.unknowns() or (changes == 0 and band >= last_band):
            yield from active_set(point.copy())
            if point.watch_all():
                continue
        if softness < LAST_SOFTNESS:
            return
        if point.may_screen:
            point.watch_within(WATCHED_BANDS * softness * point.size)
        # A step with the old band's rows carries them most of the way into the new band.
        softness, last_band = softness / FALL, band
        point = _solve(point, softness)
        point.set_row_signs(_signs(point, softness))


def _first_softness(point: SignedPoint) -> float:
    """A band that holds √(n·unknowns) rows: enough to show the curvature, and few enough to be cheap."""
    n = point.design.n
    rank = min(n // 2, math.isqrt(n * point.unknowns()))
    softness = float(np.partition(np.abs(point.residual) / point.radii, rank)[rank]) / point.size
    return min(max(softness, FIRST_SOFTNESS[0]), FIRST_SOFTNESS[1])


def _signs(point: SignedPoint, softness: float) -> Vector:
    return np.sign(point.residual) * (np.abs(point.residual) > softness * point.size * point.radii)


def _solve(start: SignedPoint, softness: float) -> SignedPoint:
    """The minimum for the present band."""
    point = start.copy()
    for _ in range(COLUMN_SOLVES):
        point.step(softness)
        if not point.update_column_signs():
            break
    else:
        if one_column_at_a_time(careful := start.copy(), softness):
            point = careful
    point.update_residual()
    return point


def _shorten(before: SignedPoint, point: SignedPoint, length: float) -> None:
    point.move((1 - length) * (before.theta - point.theta))
    point.residual = before.residual + length * (point.residual - before.residual)
    point.pending = before.pending
    point.set_column_signs(gradient_signs(point.theta[: point.m], point.loss.q))


def _line_search(before: SignedPoint, after: SignedPoint, softness: float) -> float:
    """The share of the step at which the smoothed objective is least, with t taken as linear along the step.

    The objective is then piecewise quadratic. Its curvature jumps wherever a row enters or leaves the band.
    """
    changing = (_signs(after, softness) != before.row_signs).nonzero()[0]
    if not len(changing):
        return 1.0
    size, inside = before.size, before.zero_rows
    dtheta, dr, dt = after.theta - before.theta, after.residual - before.residual, after.size - size
    per_size, signed_dr = before.threshold_per_size(softness), -(before.sign_products @ dtheta)
    slope = size * signed_dr - before.residual_products @ dtheta + before.residual[inside] @ dr[inside] / softness
    slope += dt * (per_size * size + before.signed_sum)
    curvature = (before.residual_products - after.residual_products) @ dtheta + dr[inside] @ dr[inside] / softness
    curvature += dt * (2 * signed_dr + per_size * dt)

    # How far each row is beyond the band's upper and lower edge, and how fast that changes.
    edges, sides = softness * before.radii[changing], np.array([[1.0], [-1.0]])
    beyond = (sides * before.residual[changing] - edges * size).ravel()
    rates = (sides * dr[changing] - edges * dt).ravel()
    crossings = -beyond / rates
    crossed = ((crossings >= 0) & (crossings < 1)).nonzero()[0]
    crossed = crossed[crossings[crossed].argsort()]
    lengths = np.concatenate(([0.0], crossings[crossed], [1.0]))
    curvatures = np.concatenate(([curvature], -rates[crossed] * np.abs(rates[crossed]) / softness)).cumsum()
    slopes = np.concatenate(([slope], curvatures * (lengths[1:] - lengths[:-1]))).cumsum()
    return float(np.interp(0.0, slopes, lengths))
