"""From a guess of the signs to an exact answer, and the guesses that need no method of their own."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..array_types import Vector
from ..attacks import steepest_direction
from . import linalg
from .active_set import active_set, one_column_at_a_time
from .data import Point
from .norm_models import gradient_signs
from .problem import Guess, Problem, Quality
from .signed_point import SignedPoint
from .smoothing import smoothing

# Smoothing beats ADMM and the active set from this many rows for each column.
TALL = 15
# With no ADMM to go before it, as for q > 1, it does so from this many.
SOMEWHAT_TALL = 4
# The active set alone is enough while the attack's shift is below this multiple of the mean absolute residual.
WEAK_ATTACK = 0.4
# Above this share of the strength that gives β̂ = 0, a fit is nearer to zero than to least squares.
NEAR_ZERO = 0.5
# With a support or zero rows of this share of n, the problem is nearly a linear program.
NEARLY_LINEAR = 0.95
# A residual below this share of the attack's shift is rounding.
ZERO_RESIDUAL = 1e-7
# Up to this many rows or columns, any Gram matrix is cheap, so the shape need not decide.
SMALL_SIDE = 128


def warm_guess(problem: Problem, theta: Vector, dual: Vector) -> Guess:
    """The fit at another strength, or on other columns, as it is."""
    residual = problem.residual(theta)
    row_signs = np.sign(residual) * (np.abs(residual) > ZERO_RESIDUAL * problem.size(theta) * problem.loss.radii)
    column_signs = gradient_signs(theta[: problem.m], problem.loss.q)
    return Guess(theta, residual, dual, row_signs, column_signs, "warm start", Quality.WARM)


def cold_guess(problem: Problem) -> Guess:
    """A start for Newton's method on a tall matrix."""
    if problem.loss.share > NEAR_ZERO:
        return _ray_guess(problem)
    # The objective holds the term ½‖d‖²t², which makes ‖d‖² a natural ridge penalty.
    factor = linalg.cholesky(problem.design.column_gram.T, problem.loss.radii_squared)
    theta = linalg.solve(factor, problem.target_products)
    guess = warm_guess(problem, theta, problem.y)
    return guess._replace(dual=guess.residual)


def _ray_guess(problem: Problem) -> Guess:
    """The best point on the ray along which β̂ leaves zero, if no residual changes its sign."""
    y, m, loss = problem.y, problem.m, problem.loss
    direction = np.zeros(problem.design.m)
    direction[:m] = steepest_direction(problem.target_products[:m], loss.q)
    fitted, signs = problem.design.times(direction), np.where(y < 0, -1.0, 1.0)
    gains = signs * fitted - loss.radii
    length = float((np.abs(y) @ gains - loss.penalty) / (gains @ gains))
    dual = y - length * signs * gains
    return Guess(
        length * direction, y - length * fitted, dual, signs, np.sign(direction[:m]), "closed form", Quality.WARM
    )


def newton_is_cheap(q: float, n: int, m: int) -> bool:
    """For q > 1 a step moves all m coefficients."""
    return q == 1 or m <= max(n, SMALL_SIDE)


def is_tall(n: int, m: int, q: float = 1) -> bool:
    return n >= (TALL if q == 1 else SOMEWHAT_TALL) * m


def finish(problem: Problem, guess: Guess) -> Iterator[Point]:
    """Proposals from Newton's method. If the guess is itself nearly optimal, it comes last."""
    if newton_is_cheap(problem.loss.q, problem.design.n, problem.m):
        with suppress(np.linalg.LinAlgError, ArithmeticError):  # The next guess may do better.
            yield from _newton(problem, guess)
    if guess.quality == Quality.CONVERGED:
        yield problem.rounded_point(guess)


def _newton(problem: Problem, guess: Guess) -> Iterator[Point]:
    loss = problem.loss
    if not loss.attacks:
        yield from active_set(SignedPoint(problem, guess))
        if one_column_at_a_time(point := SignedPoint(problem, guess)):
            yield from active_set(point)
    elif guess.quality < Quality.CLOSE and is_tall(problem.design.n, problem.m, loss.q):
        if problem.size(guess.theta) * loss.radii_squared < WEAK_ATTACK * (loss.radii @ np.abs(guess.residual)):
            yield from active_set(SignedPoint(problem, guess))
        if (point := SignedPoint(problem, guess)).size > 0:
            yield from smoothing(point)
    elif guess.quality == Quality.CONVERGED or not _misses_its_vertex(problem, guess):
        yield from active_set(SignedPoint(problem, guess))


def _misses_its_vertex(problem: Problem, guess: Guess) -> bool:
    """Near interpolation, q = 1 gives nearly a linear program, and Newton's method needs the very signs of a vertex.

    Unless the data have ties, a vertex has at least as many unknowns as zero rows, and at most n.
    """
    n, zero_rows = problem.design.n, np.count_nonzero(guess.row_signs == 0)
    unknowns = np.count_nonzero(guess.column_signs) + problem.design.m - problem.m
    return problem.loss.q == 1 and min(zero_rows, unknowns) >= NEARLY_LINEAR * n and not zero_rows <= unknowns <= n
