"""From a guess of the signs to an exact answer, and the guesses that need no method of their own."""

from collections.abc import Iterator

import numpy as np

from ..array_types import Vector
from ..attacks import steepest_direction
from .active_set import active_set
from .data import Point
from .norm_models import gradient_signs
from .problem import Guess, Problem
from .signed_point import SignedPoint
from .smoothing import smoothing

# Smoothing is for at least this many rows for each unknown.
TALL = 4
# The active set alone is enough while the attack's shift is below this multiple of the mean absolute residual.
WEAK_ATTACK = 0.5
# A residual below this share of the attack's shift is rounding.
ZERO_RESIDUAL = 1e-7
# Up to this many rows or columns, any Gram matrix is cheap, so the shape need not decide.
SMALL_SIDE = 128


def warm_guess(problem: Problem, theta: Vector, dual: Vector) -> Guess:
    """The fit at another strength, or on other columns, as it is."""
    residual = problem.residual(theta)
    row_signs = np.sign(residual) * (np.abs(residual) > ZERO_RESIDUAL * problem.size(theta) * problem.loss.radii)
    return Guess(theta, residual, dual, row_signs, gradient_signs(theta[: problem.m], problem.loss.q), "warm start")


def ray_guess(problem: Problem) -> Guess:
    """The best point on the ray along which β̂ leaves zero, if no residual changes its sign."""
    y, m, loss = problem.y, problem.m, problem.loss
    direction = np.zeros(problem.design.m)
    direction[:m] = steepest_direction(problem.target_products[:m], loss.q)
    fitted, signs = problem.design.times(direction), np.where(y < 0, -1.0, 1.0)
    gains = signs * fitted - loss.radii
    length = float((np.abs(y) @ gains - loss.penalty) / (gains @ gains))
    dual = y - length * signs * gains
    return Guess(length * direction, y - length * fitted, dual, signs, np.sign(direction[:m]), "closed form")


def newton_is_cheap(q: float, n: int, m: int) -> bool:
    """For q > 1 a step moves all m coefficients."""
    return q == 1 or m <= max(n, SMALL_SIDE)


def finish(problem: Problem, guess: Guess) -> Iterator[Point]:
    """Proposals from Newton's method. If the guess is itself nearly optimal, it comes last."""
    n, loss = problem.design.n, problem.loss
    if newton_is_cheap(loss.q, n, problem.m):
        point = SignedPoint(problem, guess)
        if loss.radii_squared and not guess.close and n >= TALL * point.unknowns() > 0 and point.size() > 0:
            if _attack_is_weak(point, guess):
                yield from active_set(point.copy())
            yield from smoothing(point)
        else:
            yield from active_set(point)
    if guess.converged:
        theta = guess.theta.copy()
        if loss.q == 1:  # An interior point has no exact zeros, so it is rounded.
            theta[: problem.m] *= guess.column_signs != 0
        yield problem.point(theta, guess.dual, guess.method)


def _attack_is_weak(point: SignedPoint, guess: Guess) -> bool:
    weak = WEAK_ATTACK * (3 if guess.method == "ADMM" else 1)
    return bool(point.size() * point.loss.radii_squared < weak * (point.radii @ np.abs(point.residual)))
