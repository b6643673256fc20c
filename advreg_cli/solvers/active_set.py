"""Newton's method on a guess of which residuals and coefficients are zero.

With the signs fixed the problem is smooth, and for p = ∞ one linear solve gives its exact answer,
with exact zeros. A few wrong signs are mended between solves; a poor guess is given up.
"""

from collections.abc import Iterator

import numpy as np
import scipy

from ..arrays import Matrix, Vector
from .norm_models import TIE, Expansion, norm_model
from .problem import Candidate, Problem

MAX_SOLVES = 12
FEW_ROWS = 20
# Keeps the equations solvable when rows or columns repeat; a further solve removes its effect.
DAMPING = 1e-13


def refine(problem: Problem, start: Candidate, signs: Vector, *, distant: bool = False) -> Iterator[Candidate]:
    """Candidates from `start`, given the guessed `signs` of the residuals and the coefficients.
    A `distant` start is only roughly right, as the fit at another δ is."""
    face = _Face(problem, start, signs)
    # Over many rows a step is far cheaper than the next method, so it pays to persist.
    persist = distant and len(problem.y) > 4 * problem.design.m
    if persist:
        face.approach()
    fewest_changes, setbacks = len(signs), 0
    for _ in range(MAX_SOLVES * (3 if persist else 1)):
        if not face.step():
            return
        candidate = Candidate(face.coef, face.intercept, face.dual, "active set")
        changes = face.mend(singly=persist and setbacks > 0)
        if changes == 0:
            yield candidate
            face.recompute()
        elif changes < fewest_changes:
            fewest_changes = changes
        else:
            setbacks += 1
            if not persist and (setbacks > 2 or changes > 2 * fewest_changes + 4):
                return


class _Face:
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

    def _set_row_signs(self, signs: Vector) -> int:
        changed = np.flatnonzero(signs != self.row_signs)
        self.sign_products += (signs[changed] - self.row_signs[changed]) @ self.X[changed]
        self.row_signs = signs
        return len(changed)

    def _budget(self) -> float:
        return self.problem.delta * (len(self.residual) * self.reach + float(self.row_signs @ self.residual))

    def approach(self) -> None:
        """Over many rows the kinks of |r| blur into curvature, which a step with fixed signs ignores.
        Shortened steps account for it, until few residuals still change sign."""
        flips = n = len(self.residual)
        self._set_row_signs(np.copysign(1.0, self.dual))
        for _ in range(MAX_SOLVES):
            size = np.abs(self.residual)
            window = 0.3 * float(size.sum()) / n
            if not window > 0 or not self.step(1 / (1 + self.reach * np.count_nonzero(size < window) / (n * window))):
                return
            flips, flips_before = self._set_row_signs(np.copysign(1.0, self.residual)), flips
            settled = flips <= self.model.freedom() or flips > 0.8 * flips_before
            if (
                self._mend_columns(self.residual_products + self.reach * self.sign_products, self._budget()) <= 3
                and settled
            ):
                return

    def mend(self, singly: bool) -> int:
        """Corrects the signs after a step, and counts the changes. A residual that crossed zero by less
        than its own pull on the fit is held at zero. Changing a few rows `singly` stops them from cycling."""
        budget, leverage = self._budget(), self.model.freedom() / len(self.residual)
        pull = np.where(self.row_signs, self.row_signs * self.reach + self.residual / leverage, self.dual)
        signs = np.sign(pull) * (np.abs(pull) > self.reach * (1 + TIE))
        if singly and 0 < len(wrong := np.flatnonzero(signs != self.row_signs)) <= FEW_ROWS:
            signs, held = self.row_signs.copy(), wrong[self.row_signs[wrong] == 0]
            if len(held):
                row = held[np.abs(pull[held]).argmax()]
                signs[row] = np.sign(pull[row])
            else:
                signs[wrong[np.abs(self.residual[wrong]).argmax()]] = 0
        return self._set_row_signs(signs) + self._mend_columns(self.correlations, budget)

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
        if problem.design.wide:
            columns = self.X[:, support]
            gram = columns.T @ columns
        else:
            gram = problem.design.column_gram[support][:, support]
        curvature = budget * delta / self.reach
        cross = ((n * delta**2 - curvature * coupling) / 2 * slope - delta * sign_products)[:, None] * slope

        system, right = np.zeros((size + len(held),) * 2), np.empty(size + len(held))
        system[:free, :free] = gram + cross + cross.T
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
