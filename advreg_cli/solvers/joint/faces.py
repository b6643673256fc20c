"""Newton's method on a guess of which kinks are at zero.

With the other signs fixed, the fit is a projection on those constraints. It is linear in the reach s = δ‖β‖_q
and in a second number: the budget c = δ(ns + ‖r‖₁) for p = ∞, and the change of the ridge c/‖β‖₂ for p = 2.
So a step is one Cholesky factor of the size of the constraints, and a 2 × 2 system.
"""

from itertools import pairwise

import numpy as np
import scipy

from ...arrays import Column, Matrix, Vector
from ..active_set import DAMPING, TIE
from ..problem import Family
from .eigenbasis import Eigenbasis
from .splitting import Guess

# Directions that X leaves flatter than this share of the typical one are tied to the last point.
FLAT = 1e-8
# More constraints than unknowns cannot all hold, so they only pull.
SOFT = 0.1


class Faces:
    """For each δ: a point γ, and for each kink its sign and its slope, which differ only where the sign is zero."""

    def __init__(self, family: Family, basis: Eigenbasis, deltas: Vector, guess: Guess) -> None:
        self.basis, self.y, self.n, self.deltas = basis, family.y, len(family.y), deltas
        self.points, self.slopes = guess.points, guess.slopes.astype(float)
        self.signs = np.trunc(guess.slopes)
        size = basis.coef_norms(self.points)
        self.reach = deltas * size
        self.budget = deltas * (self.n * self.reach + guess.abs_errors)
        self.ridge = self.budget / size
        which, kinks = self._where(self.signs == 0)
        which, rows = which[kinks < self.n], kinks[kinks < self.n]
        residuals = self.y[rows] - (self.points @ basis.to_fitted.T)[which, rows]
        self._free_beyond_one(which, rows, self.slopes[which, rows] + 2.5 * residuals / self._pull()[which])

    def keep(self, chosen: Column) -> None:
        self.deltas, self.points, self.ridge = self.deltas[chosen], self.points[chosen], self.ridge[chosen]
        self.reach, self.budget = self.reach[chosen], self.budget[chosen]
        self.signs, self.slopes = self.signs[chosen], self.slopes[chosen]

    def step(self) -> None:
        basis, n, points = self.basis, self.n, self.points
        # The new γ is parts[0] + s·parts[1] + (the second number)·parts[2].
        parts = np.empty((len(points), 3, len(basis.values)))
        parts[:, 1] = by_rows = self.slopes[:, :n] @ basis.to_fitted
        if basis.sparse:
            curvature = np.broadcast_to(np.maximum(basis.values, FLAT * basis.typical), points.shape)
            parts[:, 0] = basis.target + (curvature - basis.values) * points
            parts[:, 2] = by_norm = self.slopes[:, n:] @ basis.kinks[n:]
        else:
            curvature = basis.values + self.ridge[:, None] * basis.penalised
            parts[:, 0], parts[:, 2] = basis.target, (by_norm := -points * basis.penalised)
        which, kinks = self._held = self._where(self.signs == 0)
        multipliers = self._project(parts, curvature**-0.5)
        mix = self._solve_scalars(np.vecdot(parts, by_rows[:, None]).T, np.vecdot(parts, by_norm[:, None]).T)
        self.points = (mix[:, None] @ parts)[:, 0]
        bounds = np.where(kinks < n, self.reach[which], self.budget[which])
        self.slopes[which, kinks] -= np.vecdot(multipliers, mix[which]) / bounds

    def _project(self, parts: Matrix, scales: Matrix) -> Matrix:
        """Turns gradients into points that keep the held kinks at zero, in place. Returns their multipliers."""
        (which, kinks), basis = self._held, self.basis
        aims = basis.kink_targets[kinks]
        multipliers = np.zeros((len(kinks), 3))
        parts *= scales[:, None]
        ends = np.searchsorted(which, np.arange(len(parts) + 1)).tolist()
        for part, scale, (start, end) in zip(parts, scales, pairwise(ends), strict=True):
            if not 0 < end - start <= 2 * len(scale) + 20:
                continue
            held = basis.kinks.take(kinks[start:end], axis=0)
            held *= scale
            gram = scipy.linalg.blas.dsyrk(1.0, held.T, trans=1, lower=1)
            gram.ravel(order="F")[:: len(gram) + 1] *= 1 + (DAMPING if len(gram) <= len(scale) else SOFT)
            misses = part @ held.T
            misses[0] -= aims[start:end]
            multipliers[start:end] = solved = scipy.linalg.lapack.dposv(gram, misses.T, 1, 1, 1)[1]
            part -= solved.T @ held
        parts *= scales[:, None]
        return multipliers

    def _solve_scalars(self, signed: Matrix, normed: Matrix) -> Matrix:
        """The weights of the parts. Under them ‖r‖₁ = signs·y − `signed`, and `normed` gives −‖β‖_q."""
        basis, delta = self.basis, self.deltas
        c, d, f = delta * (signed[1] - self.n), delta * signed[2], delta * (self.slopes[:, : self.n] @ self.y - signed[0])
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

    def mend(self) -> Column:
        """Corrects the signs after a step, and counts the changes for each δ. A kink that crossed zero is held
        there, but for a residual that crossed by more than its own pull on the fit."""
        self._values = values = self.points @ self.basis.kinks.T
        np.subtract(self.basis.kink_targets, values, out=values)
        which, kinks = self._where(values * self.signs < 0)
        pulled = self.signs[which, kinks] + values[which, kinks] * (kinks < self.n) / self._pull()[which]
        self._free_beyond_one(which, kinks, pulled)
        freed = self._free_beyond_one(*self._held, self.slopes[self._held])
        return np.bincount(np.concatenate((which, self._held[0][freed])), minlength=len(values))

    def candidates(self, chosen: Column) -> tuple[Matrix, Vector, Matrix]:
        """The coefficients, intercepts and u of δ whose signs have settled."""
        n, points = self.n, self.points[chosen]
        duals = self.slopes[chosen, :n]
        duals *= self.reach[chosen, None]
        duals += self._values[chosen, :n]
        coefs = points @ self.basis.to_coef.T
        if self.basis.sparse:
            coefs[self.signs[chosen, n:] == 0] = 0
        return coefs, points @ self.basis.to_intercept, duals

    def _pull(self) -> Vector:
        """How far a typical row moves its own residual when its slope goes from −1 to 1."""
        basis = self.basis
        if basis.sparse:
            freedom = np.count_nonzero(self.signs[:, self.n :], axis=1) + 1
        else:
            freedom = (basis.values / (basis.values + self.ridge[:, None] * basis.penalised)).sum(axis=1)
        return 2 * self.reach * freedom / self.n

    def _free_beyond_one(self, which: Column, kinks: Column, slopes: Vector) -> Column:
        """Frees the kinks that would need a slope beyond ±1, and holds the others. Tells which are free."""
        free = np.abs(slopes) > 1 + TIE
        self.signs[which, kinks], self.slopes[which, kinks] = np.sign(slopes) * free, slopes.clip(-1, 1)
        return free

    @staticmethod
    def _where(found: Column) -> tuple[Column, Column]:
        return np.divmod(np.flatnonzero(found), found.shape[1])  # several times faster than np.nonzero
