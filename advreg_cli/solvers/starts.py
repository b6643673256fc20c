"""Starting points for the Newton methods: a candidate, and the likely signs of (r, β)."""

import numpy as np

from ..array_types import Vector
from ..attacks import norm, steepest_direction
from .fit import Fit
from .problem import Candidate, Problem

Start = tuple[Candidate, Vector]


def first_step(problem: Problem) -> Start:
    """The best point on the ray along which β̂ leaves zero, if no residual changes sign."""
    y = problem.y
    direction, signs = steepest_direction(y @ problem.X, problem.q), np.sign(y)
    gains = signs * (problem.X @ direction) - problem.delta
    length = float(np.abs(y) @ gains / (gains @ gains))
    start = Candidate(length * direction, 0.0, y - length * signs * gains, "closed form")
    return start, np.concatenate((signs, np.sign(direction)))


def from_fit(problem: Problem, delta: float, fit: Fit) -> Start:
    """The fit at another δ, as it is."""
    residual = problem.y - fit.intercept - problem.X @ fit.coef
    size = norm(fit.coef, problem.q)
    # For q = ∞ only the largest coefficients have a slope.
    sloped = np.abs(fit.coef) > 0.999 * size if problem.p == 1 else True
    signs = np.concatenate((residual_signs(residual, delta * size), np.sign(fit.coef) * sloped))
    return Candidate(fit.coef, fit.intercept, fit.dual, fit.solver), signs


def residual_signs(residual: Vector, reach: float) -> Vector:
    """Zero for a residual that only rounding keeps from it."""
    return np.sign(residual) * (np.abs(residual) > 1e-7 * reach)
