"""A point together with a guess of its signs, and Newton's step for that guess.

With the signs s of the residuals fixed, the objective of problem.py is smooth:

    ½‖r‖² + t·Σ dᵢsᵢrᵢ + ½‖d‖²t² + λt,      with rᵢ = 0 on the *zero rows*, where sᵢ = 0.

For q = 1 the signs of β make t linear too, so one linear solve gives the exact answer, zeros included.
"""

import copy
from typing import Self

import numpy as np
import scipy

from ..array_types import Indices, Matrix, Vector
from . import linalg
from .design import Design
from .norm_models import Expansion, norm_model
from .problem import Guess, Problem

# A zero row is held by a stiff spring, with residual = softness·(the change of its multiplier). That keeps the
# equations solvable when rows repeat, and leaves the multipliers that they do not determine where they were.
STIFF = 1e-12
# With more zero rows than unknowns the springs enter the Hessian itself, so they must be softer, and are reset.
STIFF_IN_HESSIAN = 1e-6
SPRING_RESETS = 2
# Setting rows aside pays for a matrix with this many entries, if at most this share of the rows is left.
WORTH_SCREENING = 200_000
WATCHED_SHARE = 0.25


class SignedPoint:
    """θ, with the signs that are taken to hold at the optimum.

    Passes over a tall matrix are the main cost. So steps work on AᵀA and on three sums over the rows, which are
    updated and not recomputed. Residuals are needed only to see signs change, so they are kept for the *watched* rows
    alone, and only `update_residual` brings them up to date.

    Attributes
    ----------
    theta, size
        θ and t.
    residual_products, sign_products, signed_sum
        The sums Aᵀr, Aᵀ(d∘s) and (d∘s)·r over all rows.
    design, radii, residual, row_signs, multipliers
        A, d, r, s and u − r on the watched rows.
    pending
        The part of θ that `residual` does not yet reflect.
    """

    def __init__(self, problem: Problem, guess: Guess) -> None:
        self.problem, self.loss, self.m = problem, problem.loss, problem.m
        self.design, self.radii, self.gram = problem.design, problem.loss.radii, problem.design.column_gram
        n, k = self.design.n, self.design.m
        self.free = np.arange(self.m, k)
        self.watched: Indices | None = None
        self.may_screen = n * k >= WORTH_SCREENING and WATCHED_SHARE * n > k

        self.norm = norm_model(problem.loss.q, guess.column_signs)
        self.theta = np.concatenate((self.norm.snap(guess.theta[: self.m]), guess.theta[self.m :]))
        self.size = self.norm.size(self.theta[: self.m])
        self.residual, self.pending = guess.residual, self.theta - guess.theta
        self.residual_products = problem.target_products - self.gram @ self.theta
        self.multipliers = guess.dual - guess.residual
        if self.loss.attacks:
            self._sum_signs(guess.row_signs)
        else:  # Without an attack the signs of the residuals play no part.
            self.row_signs, self.sign_products, self.signed_sum = np.ones(n), np.zeros(k), 0.0
        self._gather_zero_rows()

    def _sum_signs(self, signs: Vector) -> None:
        self.row_signs, signed_radii = signs, self.radii * signs
        self.sign_products = self.design.transposed_times(signed_radii)
        self.signed_sum = float(signed_radii @ self.residual - self.sign_products @ self.pending)

    def _gather_zero_rows(self) -> None:
        self.zero_rows = (self.row_signs == 0).nonzero()[0]
        self.zero_part = self.design.rows(self.zero_rows)

    def recompute(self) -> None:
        """Clears the rounding that the updates gather. All rows must be watched."""
        self.residual, self.pending = self.problem.residual(self.theta), np.zeros(len(self.theta))
        self.residual_products = self.design.transposed_times(self.residual)
        self._sum_signs(self.row_signs)

    def copy(self) -> Self:
        """Arrays are replaced and never changed in place, so the copy may share them."""
        twin = copy.copy(self)
        twin.norm = copy.copy(self.norm)
        return twin

    def watch_within(self, distance: float) -> None:
        """Takes the signs of the rows with |r| > distance·d for granted, if they are most. This is done only once."""
        rows = ((np.abs(self.residual) <= distance * self.radii) | (self.row_signs == 0)).nonzero()[0]
        if len(rows) > WATCHED_SHARE * self.design.n:
            return
        self.watched, self._all_signs, self.may_screen = rows, self.row_signs, False
        self.design, self.radii = Design(self.design.rows(rows)), self.radii[rows]
        self.residual, self.row_signs = self.residual[rows], self.row_signs[rows]
        self.multipliers = self.multipliers[rows]
        self._gather_zero_rows()

    def watch_all(self) -> int:
        """Undoes `watch_within`. Corrects the signs that were wrongly taken for granted, and counts them."""
        if self.watched is None:
            return 0
        signs, multipliers = self._all_signs.copy(), self.size * self.loss.radii * self._all_signs
        signs[self.watched], multipliers[self.watched] = self.row_signs, self.multipliers
        self.watched, self.design, self.radii = None, self.problem.design, self.loss.radii
        self.row_signs, self.multipliers = signs, multipliers
        self.residual, self.pending = self.problem.residual(self.theta), np.zeros(len(self.theta))
        self._gather_zero_rows()
        return self.set_row_signs(np.where(signs * self.residual < 0, -signs, signs))

    def unknowns(self) -> int:
        return self.norm.freedom() + len(self.free)

    def move(self, change: Vector) -> None:
        self.theta, self.pending = self.theta + change, self.pending + change
        self.size = self.norm.size(self.theta[: self.m])
        self.residual_products = self.residual_products - self.gram @ change
        self.signed_sum -= float(self.sign_products @ change)

    def update_residual(self) -> None:
        if np.count_nonzero(self.pending):
            self.residual, self.pending = self.residual - self.design.times(self.pending), np.zeros(len(self.theta))

    def set_row_signs(self, signs: Vector) -> int:
        """Counts the signs that changed. The residual must be up to date."""
        changed = (signs != self.row_signs).nonzero()[0]
        if len(changed):
            differences = (signs[changed] - self.row_signs[changed]) * self.radii[changed]
            self.sign_products = self.sign_products + differences @ self.design.rows(changed)
            self.signed_sum += float(differences @ self.residual[changed])
            self.row_signs = signs
            self._gather_zero_rows()
        return len(changed)

    def set_column_signs(self, signs: Vector) -> None:
        """The coefficients must already agree with them."""
        self.norm.signs = signs
        self.size = self.norm.size(self.theta[: self.m])

    def update_column_signs(self) -> int:
        """After a step, corrects the signs of β that violate the KKT conditions, and counts them."""
        coef = self.theta[: self.m]
        changes = self.norm.update(coef, self.correlations[: self.m], self.threshold)
        if changes:
            change = np.zeros(len(self.theta))
            change[: self.m] = self.norm.snap(coef) - coef
            self.move(change)
        return changes

    def threshold_per_size(self, softness: float) -> float:
        """The slope of B in t."""
        zero_radii = self.radii[self.zero_rows]
        return self.loss.radii_squared + softness * float(zero_radii @ zero_radii)

    def step(self, softness: float = 0.0) -> None:
        """One Newton step. It also sets the multipliers, the correlations Aᵀu and the threshold B.

        A softness ε replaces each constraint rᵢ = 0 by the term rᵢ²/2ε + ε(dᵢt)²/2 in the objective.
        """
        size, zero_rows = self.size, self.zero_rows
        per_size = self.threshold_per_size(softness) if softness else self.loss.radii_squared
        threshold = per_size * size + self.signed_sum + self.loss.penalty
        expansion = self.norm.expand(self.theta[: self.m], size)
        if not len(expansion.support):
            raise ArithmeticError("every coefficient has left the support")
        support = np.concatenate((expansion.support, self.free)) if len(self.free) else expansion.support
        hessian = self._hessian(expansion, support, per_size, threshold / size if self.loss.q > 1 else 0.0)
        descent = (self.residual_products + size * self.sign_products)[support]
        descent[: len(expansion.support)] -= threshold * expansion.gradient

        change = np.zeros(len(self.theta))
        if len(zero_rows):
            limits = 0.0 if softness else abs(size) * self.radii[zero_rows]
            held = np.minimum(np.maximum(self.multipliers[zero_rows], -limits), limits)
            constraints = self.zero_part.take(support, axis=1)
            misses = self.residual[zero_rows] - self.zero_part @ self.pending
            change[support], held = _solve_constrained(hessian, descent, constraints, misses, held, softness)
        else:
            change[support] = linalg.solve(linalg.cholesky(hessian), descent)
        self.move(change)

        self.threshold = per_size * self.size + self.signed_sum + self.loss.penalty
        self.correlations = self.residual_products + self.size * self.sign_products
        self.multipliers = self.size * self.radii * self.row_signs
        if len(zero_rows):
            self.multipliers[zero_rows] = held
            self.correlations += held @ self.zero_part

    def dual(self) -> Vector:
        """u after a step that left all signs as they were. The residual must be up to date."""
        return self.residual + self.multipliers

    def _hessian(self, expansion: Expansion, support: Indices, per_size: float, bending: float) -> Matrix:
        """The lower triangle of the Hessian on the support. `bending` is B/t, the weight of the norm's own Hessian."""
        count = len(expansion.support)
        hessian = self.gram.take(support, axis=0).take(support, axis=1).T
        if per_size:
            slope = np.zeros(len(support))
            slope[:count] = expansion.slope
            partner = (per_size - bending * expansion.coupling) / 2 * slope - self.sign_products[support]
            hessian = scipy.linalg.blas.dsyr2(1.0, slope, partner, a=hessian, lower=True, overwrite_a=True)
        if bending:
            linalg.diagonal(hessian)[:count] += bending * expansion.curvatures
        return hessian


def _solve_constrained(
    hessian: Matrix, descent: Vector, constraints: Matrix, misses: Vector, held: Vector, softness: float
) -> tuple[Vector, Vector]:
    """The x and v with H·x − Cᵀv = descent and C·x + softness·(v − held) = misses, by eliminating the longer."""
    if len(misses) <= len(descent):
        factor = linalg.cholesky(hessian)
        half = linalg.solve_lower(factor, descent + held @ constraints)
        whitened = linalg.solve_lower(factor, constraints.T)
        schur = linalg.cholesky(linalg.lower_gram(whitened), softness or STIFF)
        extra = linalg.solve(schur, misses - half @ whitened)
        return linalg.solve_upper(factor, half + whitened @ extra), held + extra
    spring = softness or STIFF_IN_HESSIAN
    factor = linalg.cholesky(hessian + linalg.lower_gram(constraints) / spring)
    for _ in range(1 if softness else 1 + SPRING_RESETS):
        x = linalg.solve(factor, descent + (held + misses / spring) @ constraints)
        held = held + (misses - constraints @ x) / spring
    return x, held
