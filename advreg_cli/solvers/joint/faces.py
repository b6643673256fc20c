"""Newton's method on a guess of which kinks are at zero.

With the other signs fixed, the fit is a projection on those constraints. It is linear in the reach s = δ‖β‖_q
and in a second number: the budget c = δ(ns + ‖r‖₁) for p = ∞, and the change of the ridge c/‖β‖₂ for p = 2.
So a step is one Cholesky factor of the size of the constraints, and a 2 × 2 system.
"""

from itertools import pairwise

import numpy as np
import scipy

from ...arrays import Column, Matrix, Vector
from ..active_set import DAMPING
from ..norm_models import TIE
from .eigenbasis import Eigenbasis
from .screening import screen
from .splitting import Guess

# Directions that X leaves flatter than this share of the typical one are tied to the last point.
FLAT = 1e-8
# More constraints than unknowns cannot all hold, so they only pull.
SOFT = 0.1

Pairs = tuple[Column, Column]


class Faces:
    """For each δ: a point γ, and the sign and the slope of each kink, which differ only where the sign is zero.

    The objective has a kink wherever an entry of `targets` − `kinks`·γ is zero. These are the residuals of the
    first `rows`, followed for p = ∞ by the coefficients. Pairs (which δ, which kink) pick out a few of them.
    """

    def __init__(self, basis: Eigenbasis, y: Vector, deltas: Vector, guess: Guess) -> None:
        self.basis, self.y, self.deltas, self.points = basis, y, deltas, guess.points
        self.near, self.far_products, self.far_targets = screen(basis, y, guess)
        self.rows, columns = len(y[self.near]), guess.column_slopes.shape[1]
        self.kinks = np.vstack((basis.to_fitted[self.near], -basis.to_coef[:columns]))
        self.targets = np.append(y[self.near], np.zeros(columns))
        self.slopes = np.empty((len(deltas), len(self.kinks)))
        self.slopes[:, : self.rows], self.slopes[:, self.rows :] = guess.row_slopes[:, self.near], guess.column_slopes
        self.signs = np.trunc(self.slopes)
        self.curvature = np.maximum(basis.values, FLAT * basis.typical)
        leverages = np.einsum("ij,ij,j->i", self.kinks, self.kinks, 1 / self.curvature)
        self.leverages = np.maximum(leverages / len(basis.values), 1 / len(y))  # for each degree of freedom
        size = basis.coef_norms(self.points)
        self.reach = deltas * size
        self.budget = deltas * (len(y) * self.reach + guess.abs_errors)
        self.ridge = self.budget / size
        # Rough fits are slow to free a small residual.
        self._push(_pairs(self.signs == 0), 1.3 * self._kink_values())

    def keep(self, chosen: Column) -> None:
        self.deltas, self.points, self.ridge = self.deltas[chosen], self.points[chosen], self.ridge[chosen]
        self.signs, self.slopes = self.signs[chosen], self.slopes[chosen]
        self.far_products, self.far_targets = self.far_products[chosen], self.far_targets[chosen]
        self.reach, self.budget = self.reach[chosen], self.budget[chosen]

    def step(self) -> Column:
        """Takes a step and corrects the signs. Gives the number of changes for each δ."""
        held = _pairs(self.signs == 0)
        self._solve(held)
        values = self._kink_values()
        crossed = _pairs(values * self.signs < 0)
        self._push(crossed, values)
        freed = self._free_beyond_one(held, self.slopes[held])
        return np.bincount(np.concatenate((crossed[0], held[0][freed])), minlength=len(values))

    def candidates(self, chosen: Column) -> tuple[Matrix, Vector, Matrix]:
        """The coefficients, intercepts and u of δ whose signs have settled."""
        basis, points, reach = self.basis, self.points[chosen], self.reach[chosen, None]
        coefs = points @ basis.to_coef.T
        if basis.sparse:
            coefs[self.signs[chosen, self.rows :] == 0] = 0
        residuals = points @ basis.to_fitted.T
        np.subtract(self.y, residuals, out=residuals)
        duals = np.copysign(reach, residuals)
        duals[:, self.near] = reach * self.slopes[chosen, : self.rows]
        duals += residuals
        return coefs, points @ basis.to_intercept, duals

    def _solve(self, held: Pairs) -> None:
        basis, rows, points = self.basis, self.rows, self.points
        # The new γ is parts[0] + s·parts[1] + (the second number)·parts[2].
        parts = np.empty((len(points), 3, len(basis.values)))
        parts[:, 1] = by_rows = self.far_products + self.slopes[:, :rows] @ self.kinks[:rows]
        if basis.sparse:
            curvature = np.broadcast_to(self.curvature, points.shape)
            parts[:, 0] = basis.target + (curvature - basis.values) * points
            parts[:, 2] = by_norm = self.slopes[:, rows:] @ self.kinks[rows:]
        else:
            curvature = basis.values + self.ridge[:, None] * basis.penalised
            parts[:, 0] = basis.target
            parts[:, 2] = by_norm = -points * basis.penalised
        multipliers = self._project(held, parts, curvature**-0.5)
        mix = self._weigh_parts(np.vecdot(parts, by_rows[:, None]).T, np.vecdot(parts, by_norm[:, None]).T)
        self.points = (mix[:, None] @ parts)[:, 0]
        which, kinks = held
        bounds = np.where(kinks < rows, self.reach[which], self.budget[which])
        self.slopes[held] -= np.vecdot(multipliers, mix[which]) / bounds

    def _project(self, held: Pairs, parts: Matrix, scales: Matrix) -> Matrix:
        """Turns gradients into points that keep the held kinks at zero, in place. Gives their multipliers."""
        which, kinks = held
        targets, multipliers = self.targets[kinks], np.zeros((len(kinks), 3))
        parts *= scales[:, None]
        ends = np.searchsorted(which, np.arange(len(parts) + 1)).tolist()
        for part, scale, (start, end) in zip(parts, scales, pairwise(ends), strict=True):
            if not 0 < end - start <= 2 * len(scale) + 20:
                continue
            constraints = self.kinks.take(kinks[start:end], axis=0)
            constraints *= scale
            gram = scipy.linalg.blas.dsyrk(1.0, constraints.T, trans=1, lower=1)
            gram.ravel(order="F")[:: len(gram) + 1] *= 1 + (DAMPING if len(gram) <= len(scale) else SOFT)
            misses = part @ constraints.T
            misses[0] -= targets[start:end]
            multipliers[start:end] = solved = scipy.linalg.lapack.dposv(gram, misses.T, 1, 1, 1)[1]
            part -= solved.T @ constraints
        parts *= scales[:, None]
        return multipliers

    def _weigh_parts(self, signed: Matrix, normed: Matrix) -> Matrix:
        """Solves the definitions of s and c. With the parts so weighed, ‖r‖₁ = slopes·y − `signed`, and `normed`
        is −‖β‖₁, or for p = 2 the first-order estimate of −‖β‖₂ times its last value."""
        basis, delta = self.basis, self.deltas
        signed_target = self.far_targets + self.slopes[:, : self.rows] @ self.targets[: self.rows]
        c, d, f = delta * (signed[1] - len(self.y)), delta * signed[2], delta * (signed_target - signed[0])
        if basis.sparse:
            d += 1
        else:
            size = basis.coef_norms(self.points)
            normed, c, d = normed / size, c + self.ridge / delta, d + size
        a, b, e = 1 + delta * normed[1], delta * normed[2], -delta * normed[0]
        self.reach, second = (e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)
        if basis.sparse:
            self.budget = second
        else:
            self.ridge = np.maximum(self.ridge + second, 0.3 * self.ridge)
        return np.column_stack((np.ones(len(delta)), self.reach, second))

    def _kink_values(self) -> Matrix:
        values = self.points @ self.kinks.T
        return np.subtract(self.targets, values, out=values)

    def _push(self, pairs: Pairs, values: Matrix) -> None:
        """Moves the slopes of these rows about as far as would bring their residuals to zero. So a residual
        that crossed zero by less than its own pull on the fit is held there, as is any coefficient."""
        basis, (which, kinks) = self.basis, pairs
        if basis.sparse:
            freedom = np.count_nonzero(self.signs[:, self.rows :], axis=1) + 1
        else:
            freedom = (basis.values / (basis.values + self.ridge[:, None] * basis.penalised)).sum(axis=1)
        pulls = (self.reach * freedom)[which] * self.leverages[kinks]
        self._free_beyond_one(pairs, self.slopes[pairs] + (kinks < self.rows) * values[pairs] / pulls)

    def _free_beyond_one(self, pairs: Pairs, slopes: Vector) -> Column:
        """Frees the kinks that would need a slope beyond ±1, and holds the others. Tells which are free."""
        free = np.abs(slopes) > 1 + TIE
        self.signs[pairs], self.slopes[pairs] = np.sign(slopes) * free, slopes.clip(-1, 1)
        return free


def _pairs(found: Column) -> Pairs:
    return np.divmod(np.flatnonzero(found), found.shape[1])  # several times faster than np.nonzero
