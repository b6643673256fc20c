"""A point with a guess of its signs, and Newton's step for that guess.

With the signs fixed the problem is smooth, and for p = ∞ one linear solve gives its exact answer, zeros included.
"""

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from .norm_models import TIE, Expansion, norm_model
from .problem import Candidate, Problem

# Keeps the equations solvable when rows or columns repeat; a further solve removes its effect.
DAMPING = 1e-13


class Face:
    """A point, and the signs that are taken to hold at the optimum.

    Passes over a tall X are the main cost, so Xᵀ·signs and Xᵀr are updated, not recomputed.
    """

    def __init__(self, problem: Problem, start: Candidate, signs: Vector) -> None:
        self.problem, self.X, self.row_signs = problem, problem.X, signs[: len(problem.y)]
        self.model = norm_model(problem.q, signs[len(problem.y) :])
        self.coef = self.model.snap(start.coef)
        self.dual, self.intercept = start.dual, start.intercept
        self.recompute()

    def recompute(self) -> None:
        """Clears the rounding that updates gather."""
        self._measure()
        self.sign_products, self.residual_products = self.row_signs @ self.X, self.residual @ self.X

    def _measure(self) -> None:
        self.residual = self.problem.y - self.intercept - self.X @ self.coef
        self.reach = self.problem.delta * self.model.size(self.coef)

    def _move(self, change: Vector, shift: float = 0.0) -> None:
        self.coef, self.intercept = self.coef + change, self.intercept + shift
        self._measure()
        design = self.problem.design  # with an intercept X is centred, so the shift has no part
        self.residual_products = (
            self.residual @ self.X if design.wide else self.residual_products - design.column_gram @ change
        )

    def set_row_signs(self, signs: Vector) -> int:
        changed = np.flatnonzero(signs != self.row_signs)
        self.sign_products += (signs[changed] - self.row_signs[changed]) @ self.X[changed]
        self.row_signs = signs
        return len(changed)

    def _budget(self) -> float:
        return self.problem.delta * (len(self.residual) * self.reach + float(self.row_signs @ self.residual))

    def candidate(self) -> Candidate:
        return Candidate(self.coef, self.intercept, self.dual, "active set")

    def follow_residuals(self) -> tuple[int, int]:
        """Frees every row with the sign of its residual. Counts the rows and the columns that changed."""
        flips = self.set_row_signs(np.copysign(1.0, self.residual))
        return flips, self._mend_columns(self.residual_products + self.reach * self.sign_products, self._budget())

    def mend(self) -> int:
        """Corrects all signs after a step, and counts the changes. A residual that crossed zero by less
        than its own pull on the fit is held at zero."""
        budget, leverage = self._budget(), self.model.freedom() / len(self.residual)
        pull = np.where(self.row_signs, self.row_signs * self.reach + self.residual / leverage, self.dual)
        changes = self.set_row_signs(np.sign(pull) * (np.abs(pull) > self.reach * (1 + TIE)))
        return changes + self._mend_columns(self.correlations, budget)

    def stop_at_kink(self, before: Candidate, residual: Vector, reach: float) -> bool:
        """Shortens the step from `before` to where the objective is least, and holds a residual that is zero
        there. False if none crossed zero."""
        crossed = np.flatnonzero(self.row_signs * self.residual < 0)
        if not len(crossed):
            return False
        moved = self.residual - residual
        losses, shares = self.row_signs * moved + (self.reach - reach), -residual[crossed] / moved[crossed]
        order = shares.argsort()
        crossed, shares = crossed[order], shares[order]
        # Where the objective would be least if only the kinks up to each one were passed.
        stops = 1 - np.abs(moved[crossed]).cumsum() * (2 * reach / (losses @ losses))
        passed = np.count_nonzero(stops > shares)
        share, signs = stops[passed - 1] if passed else 1.0, self.row_signs.copy()
        signs[crossed[:passed]] *= -1
        if passed < len(crossed) and shares[passed] <= share:
            share, signs[crossed[passed]] = shares[passed], 0
        self._move((1 - share) * (before.coef - self.coef), float(1 - share) * (before.intercept - self.intercept))
        self.set_row_signs(signs)
        # No column may enter on the word of a step that was not taken.
        self._mend_columns(self.correlations, np.inf if self.problem.q == 1 else self._budget())
        return True

    def release(self) -> int:
        """Frees the held row that pulls hardest, or else corrects the columns. Counts the changes."""
        held = np.flatnonzero(self.row_signs == 0)
        pulls = np.abs(self.dual[held])
        if not (pulls > self.reach * (1 + TIE)).any():
            return self._mend_columns(self.correlations, self._budget())
        signs, row = self.row_signs.copy(), held[pulls.argmax()]
        signs[row] = np.sign(self.dual[row])
        return self.set_row_signs(signs)

    def _mend_columns(self, correlations: Vector, budget: float) -> int:
        changes = self.model.mend(self.coef, correlations, budget)
        if changes and (change := self.model.snap(self.coef) - self.coef).any():
            self._move(change)
        return changes

    def step(self, length: float = 1.0) -> bool:
        """One Newton step, which also sets u and Xᵀu. False if the signs cannot be right."""
        if not self.reach > 0:
            return False
        expansion = self.model.expand(self.coef, self.reach / self.problem.delta)
        support, zero_rows = expansion.support, np.flatnonzero(self.row_signs == 0)
        free, size = len(support), len(support) + self.problem.intercept
        if len(zero_rows) > 2 * size + 20 or free > 2 * len(self.residual) + 20:
            return False
        held_rows, held = self.X[zero_rows], self.dual[zero_rows].clip(-self.reach, self.reach)
        system, right = self._equations(expansion, held_rows[:, support], self.residual[zero_rows], held)
        solved = scipy.linalg.lapack.dgesv(system.T, right, 1, 1)[2]
        change = np.zeros(len(self.coef))
        change[support] = length * solved[:free]
        self._move(change, length * float(solved[free]) if self.problem.intercept else 0.0)
        held -= solved[size:]
        self.dual = self.residual + self.reach * self.row_signs
        self.correlations = self.residual_products + self.reach * self.sign_products
        self.correlations += (held - self.dual[zero_rows]) @ held_rows
        self.dual[zero_rows] = held
        return self.reach > 0

    def _equations(
        self, expansion: Expansion, constraints: Matrix, misses: Vector, held: Vector
    ) -> tuple[Matrix, Vector]:
        """For the free coefficients, the intercept, and u on the zero rows. With t = slope·β the
        objective is ½‖r‖² + δt·(signs·r) + ½nδ²t², and r = 0 on the zero rows."""
        problem, delta, n = self.problem, self.problem.delta, len(self.residual)
        support, slope, gradient, bends, coupling = expansion
        free, size = len(support), len(support) + problem.intercept
        budget, sign_products = self._budget(), self.sign_products[support]
        curvature = budget * delta / self.reach
        cross = ((n * delta**2 - curvature * coupling) / 2 * slope - delta * sign_products)[:, None] * slope

        system, right = np.zeros((size + len(held),) * 2), np.empty(size + len(held))
        system[:free, :free] = problem.design.gram_of(support) + cross + cross.T
        system[size:, :free], system[:free, size:] = constraints, constraints.T
        right[:free] = (
            self.residual_products[support] + self.reach * sign_products + held @ constraints - budget * gradient
        )
        right[size:] = misses
        if problem.intercept:
            sign_sum = float(self.row_signs.sum())
            system[free, :free] = system[:free, free] = -delta * sign_sum * slope
            system[free, size:] = system[size:, free] = 1.0
            system[free, free], right[free] = n, self.residual.sum() + self.reach * sign_sum + held.sum()
        diagonal = system.ravel()[:: len(system) + 1]
        diagonal[:free] = diagonal[:free] * (1 + DAMPING) + curvature * bends
        diagonal[size:] = -DAMPING
        return system, right
