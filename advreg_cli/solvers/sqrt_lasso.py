"""The square-root lasso, from a few fits of the lasso.

With γ = √n·penalty, it has the same solution as ½‖r‖² + λ‖β‖₁ at λ = γ‖r‖. While the lasso keeps its signs, its
residual is r₀ + λ·v with r₀ orthogonal to v, so that equation has a closed form. Where r₀ = 0, its root is λ = 0, and
the fit interpolates.
"""

import math
from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np

from ..array_types import Matrix, Vector
from ..attacks import norm
from ..errors import FitError
from . import linalg
from .certificate import TOLERANCE, certify_sqrt_lasso, first_certified
from .data import Point
from .design import Design
from .fit import Fit
from .lasso import LassoSolver
from .least_squares import REFINEMENTS

# Two to five fits are usual, and bisection needs no more than this.
MAX_FITS = 60
# The closed form holds only while the signs do, so λ is lowered by at most this factor at a time.
MAX_FALL = 10


class SqrtLassoSolver:
    """Minimises the root of the weighted mean of (y − Xβ − Zc)², plus penalty·‖β‖₁.

    Parameters
    ----------
    design, y, fixed, weights
        As in `AdversarialSolver`.
    """

    def __init__(self, design: Design, y: Vector, fixed: Matrix | None = None, weights: Vector | None = None) -> None:
        self.lasso = LassoSolver(design, y, fixed, weights)
        self.data = self.lasso.data

    @property
    def zero_penalty(self) -> float:
        """The least penalty at which β̂ = 0."""
        data = self.data
        return norm(data.correlations, math.inf) / (math.sqrt(data.n) * norm(data.y, 2) or 1.0)

    def fit(self, penalty: float, start: Fit | None = None) -> Fit:
        """The certified fit at one penalty. `start` is a fit that this solver gave at a nearby penalty.

        At penalty 0 it is the least-squares fit of least ℓ1 norm, and has that norm as its objective.
        """
        if penalty == 0:
            return self.lasso.fit(0.0)
        return first_certified(
            (certify_sqrt_lasso(self.data, point, penalty) for point in self._proposals(penalty, start)),
            TOLERANCE,
            f"the square-root lasso with penalty {penalty:g}",
            lambda: self.lasso.hint(penalty / self.zero_penalty),
        )

    def _proposals(self, penalty: float, start: Fit | None) -> Iterator[Point]:
        data, gamma = self.data, math.sqrt(self.data.n) * penalty
        if penalty >= self.zero_penalty:
            yield data.zero
        low, high = 0.0, norm(data.correlations, math.inf)  # These bracket λ.
        threshold, fit = gamma * norm(data.y, 2), start
        if start is not None:
            point = data.point_of(start)
            yield point  # A fit that interpolates is optimal at every smaller penalty.
            threshold = max(gamma * norm(data.y - data.design.times(point.coef), 2), TOLERANCE * high)
        with suppress(FitError, np.linalg.LinAlgError):  # The caller's own error names the square-root lasso.
            for _ in range(MAX_FITS):
                fit = self.lasso.fit(2 * threshold / data.n, fit)
                point = data.point_of(fit)  # The lasso's u is its residual.
                low, high = (low, threshold) if gamma * norm(point.dual, 2) < threshold else (threshold, high)
                root = yield from self._solve_with_signs(point, gamma)
                yield point
                root = max(root, high / MAX_FALL)
                threshold = root if low < root < high else (low + high) / 2

    def _solve_with_signs(self, point: Point, gamma: float) -> Generator[Point, None, float]:
        """Proposes the solution that has the signs of this lasso fit, if there is one. Returns its λ."""
        support = point.coef.nonzero()[0]
        if not len(support):
            return gamma * norm(point.dual, 2)
        part, signs = self.data.design.columns(support), np.sign(point.coef[support])
        factor = linalg.cholesky(part.lower_gram())

        def with_correlations(u: Vector, wanted: Vector) -> tuple[Vector, Vector]:
            """The u + X·x, for x on the support, that has these correlations there, and that x."""
            total = np.zeros(len(support))
            for _ in range(1 + REFINEMENTS):
                correction = linalg.solve(factor, wanted - part.transposed_times(u))
                u, total = u + part.times(correction), total + correction
            return u, total

        slope, growth = with_correlations(np.zeros(part.n), signs)  # v, and how β grows as λ falls
        remainder, excess = with_correlations(point.dual, 0 * signs)  # r₀, and what β loses on the way to λ = 0
        room = 1 - gamma**2 * (slope @ slope)
        if not room > 0:
            return math.inf
        root = gamma * norm(remainder, 2) / math.sqrt(room)
        moved = point.coef[support] - excess - root * growth
        # A coefficient that ends at zero is left with rounding, whose sign means nothing.
        moved[np.abs(moved) < TOLERANCE * np.abs(point.coef[support])] = 0.0
        if (moved * signs >= 0).all():
            coef = np.zeros(self.data.m)
            coef[support] = moved
            yield self.data.point(coef, remainder + root * slope, point.method)
            yield self.data.point(coef, slope, point.method)
        return root
