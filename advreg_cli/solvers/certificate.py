"""The duality gaps that judge every method's answer. docs/solver.md derives them.

A method only proposes coefficients and multipliers u. The objective and a lower bound on its minimum are computed
here from X, y and Z as they were given, with no factorisation, rank decision or working set.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np

from ..array_types import Vector
from ..attacks import dual_exponent, norm
from ..errors import FitError
from .data import Data, Point
from .fit import Fit

# The largest gap that is accepted. For p other than 2 and ∞ the methods gain the last digits too slowly.
TOLERANCE = 1e-8
LOOSE_TOLERANCE = 1e-6
# Below this share of its value at β = 0, rounding in y − Xβ alone moves an objective by 1e-8.
ROUNDING_FLOOR = 1e-12
# No u in floating point is exactly orthogonal to a column. A cosine this small is taken for rounding.
ROUNDING_COSINE = 1e-13
# Gathering the columns of the support beats a product with all of X if they are at most this share of it.
SMALL_SUPPORT = 0.02
# Sorting this many rows costs less than finding the few that need it.
SORTED_AT_ONCE = 1000


def tolerance_for(p: float) -> float:
    return TOLERANCE if p in (2, math.inf) else LOOSE_TOLERANCE


def first_certified(fits: Iterable[Fit], tolerance: float, what: str, hint: str | Callable[[], str]) -> Fit:
    """The first of the fits whose gap is within the tolerance. Later ones are never computed."""
    least = math.inf
    with np.errstate(all="ignore"):  # A method that breaks down is caught by its gap.
        for fit in fits:
            if fit.gap <= tolerance:
                return fit
            least = min(least, fit.gap)
    raise FitError(
        f"{what} could not be certified: the least duality gap was {least:.1e}, above {tolerance:g}.",
        hint if isinstance(hint, str) else hint(),
    )


def certify_adversarial(data: Data, point: Point, p: float, delta: float) -> Fit:
    """The bound is (u·y)² / (n‖a‖²), for the shortest a with a ≥ |u| and δ·(w·a) ≥ ‖Xᵀu‖_p."""
    evidence, scales = _Evidence(data, point, p), data.row_scales
    shift = delta * norm(point.coef, dual_exponent(p))
    losses = np.abs(evidence.residual) + shift * scales

    def bound(alignment: float, largest: float) -> float:
        if largest and not delta:
            return 0.0
        a = _raise_smallest(np.abs(evidence.dual), scales, largest / delta if largest else 0.0, shift)
        return alignment**2 / (data.n * (a @ a))

    return evidence.fit(losses @ losses / data.n, bound, delta * float(scales @ losses), data.mean_square)


def certify_lasso(data: Data, point: Point, penalty: float) -> Fit:
    """The bound is (2u·y − ‖u‖²)/n, for the best multiple of u with ‖Xᵀu‖_∞ ≤ n·penalty/2."""
    evidence, threshold = _Evidence(data, point), data.n * penalty / 2
    objective = evidence.residual @ evidence.residual / data.n + penalty * norm(point.coef, 1)

    def bound(alignment: float, largest: float) -> float:
        square = evidence.dual @ evidence.dual
        multiple = 1 / max(square / alignment, largest / threshold)
        return multiple * (2 * alignment - multiple * square) / data.n

    return evidence.fit(objective, bound, threshold, data.mean_square)


def certify_sqrt_lasso(data: Data, point: Point, penalty: float) -> Fit:
    """The bound is u·y, for the largest multiple of u with √n·‖u‖₂ ≤ 1 and ‖Xᵀu‖_∞ ≤ penalty."""
    evidence = _Evidence(data, point)
    objective = norm(evidence.residual, 2) / math.sqrt(data.n) + penalty * norm(point.coef, 1)
    length = math.sqrt(data.n) * norm(evidence.dual, 2)

    def bound(alignment: float, largest: float) -> float:
        return alignment / max(length, largest / penalty)

    # This objective is a root, and so is its floor.
    return evidence.fit(objective, bound, penalty * length, math.sqrt(data.mean_square / ROUNDING_FLOOR))


def certify_min_l1_norm(data: Data, point: Point) -> Fit:
    """The objective is ‖β‖₁. No β with the same fitted values ŷ has a norm below u·ŷ / ‖Xᵀu‖_∞."""
    evidence, objective = _Evidence(data, point), norm(point.coef, 1)
    evidence.alignment -= float(evidence.dual @ evidence.residual)

    def bound(alignment: float, largest: float) -> float:
        return alignment / largest if largest else 0.0

    return evidence.fit(objective, bound, evidence.alignment / (objective or 1.0), 0.0)


class _Evidence:
    """The residual of a proposal, and the products of its u with the data."""

    def __init__(self, data: Data, point: Point, p: float = math.inf) -> None:
        self.data, self.point, self.p = data, point, p
        design, y = data.given_design, data.given_y
        self.fixed_coef, self.dual = data.fixed_coef(point), data.without_fixed(point.dual)
        if np.count_nonzero(point.coef) < SMALL_SUPPORT * data.m:
            support = point.coef.nonzero()[0]
            self.residual = y - design.columns(support).times(point.coef[support])
        else:
            self.residual = y - design.times(point.coef)
        self.correlations = np.abs(design.transposed_times(self.dual))
        self.alignment = float(self.dual @ y)
        if data.fixed.shape[1]:
            self.residual -= data.fixed @ self.fixed_coef
            # Every bound needs Zᵀu = 0. What rounding leaves of it is charged to u·y.
            leftover = np.abs(self.dual @ data.fixed)
            self.alignment -= float(leftover @ np.abs(self.fixed_coef))
            if np.count_nonzero(leftover > ROUNDING_COSINE * math.sqrt(self.dual @ self.dual) * data.fixed_norms):
                self.alignment = 0.0

    def fit(self, objective: float, bound: Callable[[float, float], float], threshold: float, at_zero: float) -> Fit:
        """The proposal with its gap.

        `bound` maps u·y and ‖Xᵀu‖_p to a lower bound. `threshold` is what that norm would be at the optimum, and
        `at_zero` is the objective at β = 0.
        """

        def gap_for(alignment: float, correlations: Vector) -> float:
            lower = bound(alignment, norm(correlations, self.p)) if alignment > 0 else 0.0
            if objective <= lower < math.inf:
                return 0.0
            gap = float(np.divide(objective - lower, max(objective, ROUNDING_FLOOR * at_zero)))
            return gap if gap >= 0 else math.inf

        gap = gap_for(self.alignment, self.correlations)
        if gap > tolerance_for(self.p):
            gap = min(gap, gap_for(*self._without_rounding(threshold)))
        point, dual = self.point, self.dual * self.data.row_scales
        return Fit(point.coef, 0.0, float(objective), gap, point.method, dual, self.fixed_coef)

    def _without_rounding(self, threshold: float) -> tuple[float, Vector]:
        """u·y and |Xᵀu|, where the correlations are cut back to the threshold as far as rounding explains the excess.

        At a tiny strength, or for a column in huge units, that rounding alone spoils the bound. What is cut off is
        charged to u·y, at the size of the column's coefficient.
        """
        found, p = self.correlations, self.p
        rounding = np.minimum(found, ROUNDING_COSINE * norm(self.dual, 2) * self.data.given_design.stored_norms)
        cut_back = found - rounding
        if math.isinf(p):
            cut_back = np.clip(threshold, cut_back, found)
        else:
            cut_back += rounding * np.clip((threshold - norm(cut_back, p)) / (norm(rounding, p) or 1.0), 0, 1)
        return self.alignment - float((found - cut_back) @ np.abs(self.point.coef)), cut_back


def _raise_smallest(sizes: Vector, scales: Vector, total: float, likely_level: float) -> Vector:
    """The shortest a ≥ sizes with scales·a ≥ total. It is max(sizes, level·scales), as water fills a basin."""
    missing = total - scales @ sizes
    if not missing > 0:
        return sizes
    heights, areas = sizes / scales, scales * scales
    if len(sizes) > SORTED_AT_ONCE:
        # Pouring all that is missing into some rows gives too high a level, so the rows above it need no sorting.
        some = (heights <= max(likely_level, heights.min())).nonzero()[0]
        too_high = (areas[some] @ heights[some] + missing) / areas[some].sum()
        below = (heights <= too_high * (1 + TOLERANCE)).nonzero()[0]
        heights, areas = heights[below], areas[below]
    order = heights.argsort()
    level = (((areas * heights)[order].cumsum() + missing) / areas[order].cumsum()).min()
    return np.maximum(sizes, level * scales)
