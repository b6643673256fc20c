"""Newton's method on a guess of which residuals and coefficients are zero, for p = ∞ and p = 2.

With the signs fixed the problem is smooth, and for p = ∞ one linear solve gives its exact answer,
with exact zeros. A few wrong signs are mended between solves; a poor guess is given up.
"""

from collections.abc import Iterator

import numpy as np
import scipy

from ..arrays import Vector
from ..attacks import norm
from .problem import Candidate, Problem

MAX_SOLVES = 12
# Keeps the equations solvable when rows or columns repeat; a further solve removes its effect.
DAMPING = 1e-13
# A constraint that is tight up to rounding counts as met.
TIE = 1e-10


def refine(problem: Problem, start: Candidate, signs: Vector, *, distant: bool = False) -> Iterator[Candidate]:
    """Candidates from `start`, given the guessed `signs` of the residuals and the coefficients.
    A `distant` start is only roughly right, as the fit at another δ is."""
    face = _Face(problem, start, signs)
    if distant and len(problem.y) > 10 * problem.design.m:
        face.approach()
    fewest_changes, setbacks = len(signs), 0
    for _ in range(MAX_SOLVES):
        if not face.step():
            return
        candidate = Candidate(face.coef, face.intercept, face.dual, "active set")
        changes = face.mend_rows() + face.mend_columns()
        if changes == 0:
            yield candidate
        elif changes < fewest_changes:
            fewest_changes = changes
        elif (setbacks := setbacks + 1) > 2 or changes > 2 * fewest_changes + 4:
            return


class _Face:
    """A point, and the signs that are taken to hold at the optimum."""

    def __init__(self, problem: Problem, start: Candidate, signs: Vector) -> None:
        self.problem, self.sparse = problem, problem.q == 1
        self.row_signs, self.column_signs = signs[: len(problem.y)], signs[len(problem.y) :]
        self.dual, self.reach, self.budget = start.dual, 0.0, 0.0
        self._move(start.coef * (self.column_signs != 0) if self.sparse else start.coef, start.intercept)

    def _move(self, coef: Vector, intercept: float) -> None:
        self.coef, self.intercept = coef, intercept
        self.residual = self.problem.y - intercept - self.problem.X @ coef
        self.reach = self.problem.delta * (float(self.column_signs @ coef) if self.sparse else norm(coef, 2))
        self.budget = self.problem.delta * (len(self.residual) * self.reach + float(self.row_signs @ self.residual))

    def approach(self) -> None:
        """Over many rows the kinks of |r| blur into curvature, which a step with fixed signs ignores.
        Shortened steps account for it, until few residuals still change sign."""
        flips = len(self.residual)
        self.row_signs = np.where(self.dual < 0, -1.0, 1.0)
        for _ in range(MAX_SOLVES):
            size = np.abs(self.residual)
            window = 0.3 * size.mean()
            if not self.step(1 / (1 + self.reach * np.mean(size < window) / window)):
                return
            signs, flips_before = np.where(self.residual < 0, -1.0, 1.0), flips
            flips = int(np.count_nonzero(signs != self.row_signs))
            self.row_signs, self.dual = signs, self.residual + self.reach * signs
            if not self.mend_columns() and (flips == 0 or flips > 0.8 * flips_before):
                return

    def mend_rows(self) -> int:
        """A residual that crossed zero by less than its own pull on the fit is held at zero."""
        leverage = np.count_nonzero(self.coef) / len(self.residual)
        pull = np.where(self.row_signs, self.row_signs * self.reach + self.residual / leverage, self.dual)
        signs, before = np.sign(pull) * (np.abs(pull) > self.reach * (1 + TIE)), self.row_signs
        self.row_signs = signs
        return int(np.count_nonzero(signs != before))

    def mend_columns(self) -> int:
        """A coefficient that crossed zero leaves; a column correlated beyond the budget enters."""
        if not self.sparse:
            return 0
        before, correlations = self.column_signs, self.dual @ self.problem.X
        entering = np.sign(correlations) * (np.abs(correlations) > self.budget * (1 + TIE))
        self.column_signs = np.where(before, before * (before * self.coef > 0), entering)
        changes = int(np.count_nonzero(self.column_signs != before))
        if changes:
            self._move(self.coef * (self.column_signs != 0), self.intercept)
        return changes

    def step(self, length: float = 1.0) -> bool:
        """One Newton step. With t = slope·β the objective is ½‖r‖² + δt·(signs·r) + ½nδ²t²,
        and r = 0 on the zero rows. False if the signs cannot be right."""
        problem, signs = self.problem, self.row_signs
        X, delta, n = problem.X, problem.delta, len(signs)
        support = np.flatnonzero(self.column_signs) if self.sparse else np.arange(X.shape[1])
        zero_rows = np.flatnonzero(signs == 0)
        free, size = len(support), len(support) + problem.intercept
        if not self.reach > 0 or len(zero_rows) > 2 * size + 20 or free > 2 * n + 20:
            return False
        slope = self.column_signs[support] if self.sparse else self.coef * (delta / self.reach)
        budget = delta * (n * self.reach + float(signs @ self.residual))
        held = np.clip(self.dual[zero_rows], -self.reach, self.reach)
        pair = np.array((signs, self.residual + self.reach * signs))
        pair[1, zero_rows] += held
        if problem.design.wide:
            columns = X[:, support]
            gram, products, constraints = columns.T @ columns, pair @ columns, columns[zero_rows]
        else:
            gram = problem.design.column_gram[support][:, support]
            products, constraints = np.array((signs @ X, pair[1] @ X))[:, support], X[zero_rows][:, support]
        curvature = 0.0 if self.sparse else budget * delta / self.reach
        cross = np.outer((n * delta**2 - curvature) / 2 * slope - delta * products[0], slope)

        system, right = np.zeros((size + len(zero_rows),) * 2), np.empty(size + len(zero_rows))
        system[:free, :free] = gram + cross + cross.T
        system[size:, :free], system[:free, size:] = constraints, constraints.T
        right[:free], right[size:] = products[1] - budget * slope, self.residual[zero_rows]
        if problem.intercept:
            system[free, :free] = system[:free, free] = -delta * signs.sum() * slope
            system[free, size:] = system[size:, free] = 1.0
            system[free, free], right[free] = n, pair[1].sum()
        diagonal = system.ravel()[:: len(system) + 1]
        diagonal[:free] = diagonal[:free] * (1 + DAMPING) + curvature
        diagonal[size:] = -DAMPING
        change = scipy.linalg.lapack.dgesv(system.T, right, 1, 1)[2]

        coef = self.coef.copy()
        coef[support] += length * change[:free]
        self._move(coef, self.intercept + length * float(change[free]) if problem.intercept else 0.0)
        self.dual = self.residual + self.reach * signs
        self.dual[zero_rows] = held - change[size:]
        return self.reach > 0
