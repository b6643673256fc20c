"""Small radii, at which adversarial training returns the interpolator of least ℓq norm."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..array_types import Vector
from ..attacks import norm
from ..errors import FitError
from .adversarial import AdversarialSolver
from .certificate import TOLERANCE, certify_adversarial, certify_min_l1_norm, first_certified
from .data import Data, Point
from .design import Design
from .fit import Fit
from .ridge import least_squares_fit

# Residuals this small beside the target count as zero.
INTERPOLATES = 1e-7
# The shares of the zero radius at which an interpolator is looked for. Smaller ones cost digits.
SHARES = (1e-2, 1e-4, 1e-6, 1e-8, 1e-10)
# The relative accuracy of an interpolation radius that has to be found by bisection.
RADIUS_ACCURACY = 1e-4


def min_l1_norm_fit(data: Data) -> Fit:
    """The least-squares fit of least ‖β‖₁. Its objective is that norm, and its gap covers both claims."""
    least_squares = data.point_of(least_squares_fit(data))

    def certify(point: Point) -> Fit:
        fit = certify_min_l1_norm(data, point)
        squares = certify_adversarial(data, point._replace(dual=least_squares.dual), p=2, delta=0.0)
        return replace(fit, gap=max(fit.gap, squares.gap))

    return first_certified(
        map(certify, _min_l1_proposals(data, least_squares.coef)),
        TOLERANCE,
        "the least-squares fit of least ℓ1 norm",
        "Some rows or columns are so nearly dependent that rounding decides the fit. Use a small lasso penalty.",
    )


def _min_l1_proposals(data: Data, coef: Vector) -> Iterator[Point]:
    design, factors = data.design, data.least_squares
    if not coef.any():
        yield data.point(coef, data.y, "closed form")
    if not design.wide:  # If the columns are independent, some u has Xᵀu = sign(β), which proves that β is the one.
        yield data.point(coef, factors.solve_transposed(np.sign(coef)), "closed form")
    fitted = design.times(coef)

    def polished(found: Vector, dual: Vector, method: str) -> Iterator[Point]:
        """With what rounding left of the residuals removed, on the support if that is enough."""
        support, on_support = found.nonzero()[0], found.copy()
        on_support[support] += design.columns(support).ridge(fitted - design.times(found))
        yield data.point(on_support, dual, method)
        yield data.point(found + factors.solve(fitted - design.times(found)), dual, method)

    if factors.well_conditioned or design.sparse:
        for fit in _interpolators(AdversarialSolver(design, fitted, math.inf, data.basis)):
            yield from polished(fit.coef, fit.dual, fit.solver)
    # Orthonormal rows with the same span have the same solutions, and none of the bad conditioning.
    rows = Design(np.ascontiguousarray(factors.row_space[0].T))
    for fit in _interpolators(AdversarialSolver(rows, rows.times(coef), math.inf)):
        yield from polished(fit.coef, factors.solve_transposed(rows.transposed_times(fit.dual)), fit.solver)


def interpolation_radius(solver: AdversarialSolver) -> float:
    """The largest δ at which every training residual is zero, or 0 if there is none."""
    data, p = solver.data, solver.p
    design, factors = data.design, data.least_squares
    coef = factors.solve(data.y)
    if not coef.any() or not _interpolates(data, coef):
        return 0.0
    independent_rows = data.n <= data.m + data.basis.shape[1] and factors.well_conditioned
    if p == 2 and design.wide and independent_rows:
        dual = factors.solve_row_gram(data.y)
    elif (fit := next(_interpolators(solver), None)) is not None:
        coef, dual = fit.coef, data.point_of(fit).dual
    else:
        return 0.0  # The radius is below all SHARES, and lost in rounding.
    # An interpolator stays optimal while a multiple of its u meets the KKT conditions |u| ≤ δtw and ‖Xᵀu‖_p = nδ²t.
    low = norm(design.transposed_times(dual), p) / (data.n * norm(dual / data.row_scales, math.inf))
    if independent_rows and np.count_nonzero(coef) + data.basis.shape[1] >= data.n:
        return low
    high = solver.zero_radius  # Otherwise there is a choice of u, and this one may stop short.
    while high > low * (1 + RADIUS_ACCURACY):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if _interpolates(data, solver.fit(middle).coef) else (low, middle)
    return low


def _interpolates(data: Data, coef: Vector) -> bool:
    residual = data.y - data.design.times(coef)
    return norm(residual / data.row_scales, math.inf) <= INTERPOLATES * norm(data.y / data.row_scales, math.inf)


def _interpolators(solver: AdversarialSolver) -> Iterator[Fit]:
    """The fits that interpolate, at ever smaller δ."""
    for share in SHARES:
        try:
            fit = solver.fit(share * solver.zero_radius)
        except FitError:
            continue
        if _interpolates(solver.data, fit.coef):
            yield fit
