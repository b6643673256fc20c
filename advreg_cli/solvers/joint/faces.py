"""Newton's method on a guess of which kinks are at zero.

With the other signs fixed, the fit is a projection on those constraints. It is linear in the reach s = δ‖β‖_q
and in the budget c = δ(ns + ‖r‖₁). So a step is one Cholesky factor of the size of the constraints, and two
equations for s and c.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
import scipy

from ...array_types import Column, Matrix, Vector
from ...attacks import row_norms
from ..face import DAMPING
from ..norm_models import TIE
from .eigenbasis import Eigenbasis
from .penalties import Terms, penalty
from .screening import screen
from .splitting import Guess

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
        self.near, self.far_products, self.far_targets, self.margin = screen(basis, y, guess)
        self.rows, columns = len(y[self.near]), len(basis.to_coef) * basis.sparse
        self.kinks = np.vstack((basis.to_fitted[self.near], -basis.to_coef[:columns]))
        self.targets = np.append(y[self.near], np.zeros(columns))
        self.slopes = np.empty((len(deltas), len(self.kinks)))
        self.slopes[:, : self.rows] = guess.row_slopes[:, self.near]
        self.slopes[:, self.rows :] = guess.column_slopes[:, :columns]
        self.signs = np.trunc(self.slopes)
        leverages = np.einsum("ij,ij,j->i", self.kinks, self.kinks, 1 / basis.curvature)
        self.leverages = np.maximum(leverages / len(basis.values), 1 / len(y))  # for each degree of freedom
        self.penalty, self.reach = penalty(basis, guess), deltas * basis.coef_norms(self.points)
        self.budget = deltas * (len(y) * self.reach + guess.abs_errors)
        # Rough fits are slow to free a small residual.
        self._push(_pairs(self.signs == 0), 1.3 * self.kink_values())

    def keep(self, chosen: Column) -> None:
        self.penalty.keep(chosen)
        self.deltas, self.points = self.deltas[chosen], self.points[chosen]
        self.signs, self.slopes = self.signs[chosen], self.slopes[chosen]
        self.far_products, self.far_targets = self.far_products[chosen], self.far_targets[chosen]
        self.reach, self.budget = self.reach[chosen], self.budget[chosen]

    def set_aside(self, far: Column, values: Matrix) -> Column:
        """Fixes the signs of more rows at those of their `kink_values`. Gives the kinks that are left."""
        signs = np.copysign(far, values[:, : self.rows])
        self.far_products = self.far_products + signs @ self.kinks[: self.rows]
        self.far_targets = self.far_targets + signs @ self.targets[: self.rows]
        left = np.append(np.flatnonzero(~far), np.arange(self.rows, len(self.kinks)))
        self.near = np.arange(len(self.y))[self.near][~far]
        self.rows, self.kinks, self.targets = len(self.near), self.kinks[left], self.targets[left]
        self.leverages, self.signs, self.slopes = self.leverages[left], self.signs[:, left], self.slopes[:, left]
        return left

    def step(self) -> Column:
        """Takes a step and corrects the signs. Gives the number of changes for each δ."""
        which, kinks = held = _pairs(self.signs == 0)
        multipliers = np.zeros((len(kinks), 3))
        self.move(partial(self._project, held, multipliers))
        reach, budget = self.reach[which], self.budget[which]
        pulls = multipliers[:, 0] + reach * multipliers[:, 1] + budget * multipliers[:, 2]
        slopes = self.slopes[held] - pulls / np.where(kinks < self.rows, reach, budget)
        values = self.kink_values()
        crossed = _pairs(values * self.signs < 0)
        self._push(crossed, values)
        freed = self._free_beyond_one(held, slopes)
        changes = np.bincount(np.concatenate((crossed[0], which[freed])), minlength=len(values))
        return changes + self.penalty.mend(self.points, self.budget[:, None])

    def candidates(self, chosen: Column) -> tuple[Matrix, Vector, Matrix]:
        """The coefficients, intercepts and u of δ whose signs have settled."""
        basis, points, reach = self.basis, self.points[chosen], self.reach[chosen, None]
        coefs = self.penalty.coefs(self.points, self.signs[:, self.rows :])[chosen]
        residuals = points @ basis.to_fitted.T
        np.subtract(self.y, residuals, out=residuals)
        duals = np.copysign(reach, residuals)
        duals[:, self.near] = reach * self.slopes[chosen, : self.rows]
        duals += residuals
        return coefs, points @ basis.to_intercept, duals

    def move(self, solve: Callable[[Matrix, Terms], None]) -> None:
        """A step at the present slopes. `solve` turns three parts of the gradient, in place, into parts of the
        new γ = parts[0] + s·parts[1] + c·parts[2]."""
        basis, rows, delta = self.basis, self.rows, self.deltas
        terms = self.penalty.expand(self.points, self.slopes[:, rows:], self.budget[:, None])
        by_rows = self.far_products + self.slopes[:, :rows] @ self.kinks[:rows]
        parts = np.empty((len(delta), 3, len(basis.values)))
        parts[:, 0] = basis.target + terms.anchor
        parts[:, 1], parts[:, 2] = by_rows + terms.coupled / delta[:, None], -terms.slope
        solve(parts, terms)
        # What each part adds to δ·‖β‖_q and to δ·‖r‖₁, and so to the definitions of s and c.
        to_reach = delta * np.vecdot(parts, terms.slope[:, None]).T
        to_budget = -delta * np.vecdot(parts, by_rows[:, None]).T
        to_budget[0] += delta * (self.far_targets + self.slopes[:, :rows] @ self.targets[:rows])
        to_budget[1] += delta * len(self.y)
        to_reach[1] -= 1
        to_budget[2] -= 1
        mix = np.cross(to_reach, to_budget, axis=0)  # (1, s, c) is normal to both
        mix = (mix / mix[0]).T
        self.points, self.reach, self.budget = (mix[:, None] @ parts)[:, 0], mix[:, 1], mix[:, 2]

    def abs_errors(self, values: Matrix) -> Vector:
        """‖r‖₁, given the `kink_values`."""
        return row_norms(values[:, : self.rows], 1) + self.far_targets - np.vecdot(self.far_products, self.points)

    def _project(self, held: Pairs, multipliers: Matrix, parts: Matrix, terms: Terms) -> None:
        """Solves for parts that keep the held kinks at zero, and for the parts of their `multipliers`."""
        which, kinks = held
        targets = self.targets[kinks]
        ends = np.searchsorted(which, np.arange(len(parts) + 1)).tolist()
        for part, root, (start, end) in zip(parts, terms.roots(), pairwise(ends), strict=True):
            times = np.multiply if root.ndim == 1 else np.matmul
            whitened = times(part, root)
            if 0 < end - start <= 2 * len(root) + 20:
                constraints = times(self.kinks.take(kinks[start:end], axis=0), root)
                gram = scipy.linalg.blas.dsyrk(1.0, constraints.T, trans=1, lower=1)
                gram.ravel(order="F")[:: len(gram) + 1] *= 1 + (DAMPING if len(gram) <= len(root) else SOFT)
                misses = whitened @ constraints.T
                misses[0] -= targets[start:end]
                multipliers[start:end] = solved = scipy.linalg.lapack.dposv(gram, misses.T, 1, 1, 1)[1]
                whitened -= solved.T @ constraints
            times(whitened, root.T, out=part)

    def kink_values(self) -> Matrix:
        values = self.points @ self.kinks.T
        return np.subtract(self.targets, values, out=values)

    def _push(self, pairs: Pairs, values: Matrix) -> None:
        """Moves the slopes of these rows about as far as would bring their residuals to zero. So a residual
        that crossed zero by less than its own pull on the fit is held there, as is any coefficient."""
        which, kinks = pairs
        ridge = self.budget * self.reach / (self.deltas * (self.points**2 @ self.basis.penalised))
        freedom = self.penalty.freedom(self.signs[:, self.rows :], ridge)
        pulls = (self.reach * freedom)[which] * self.leverages[kinks]
        self._free_beyond_one(pairs, self.slopes[pairs] + (kinks < self.rows) * values[pairs] / pulls)

    def _free_beyond_one(self, pairs: Pairs, slopes: Vector) -> Column:
        """Frees the kinks that would need a slope beyond ±1, and holds the others. Tells which are free."""
        free = np.abs(slopes) > 1 + TIE
        self.signs[pairs], self.slopes[pairs] = np.sign(slopes) * free, slopes.clip(-1, 1)
        return free


def _pairs(found: Column) -> Pairs:
    return np.divmod(np.flatnonzero(found), found.shape[1])  # several times faster than np.nonzero
