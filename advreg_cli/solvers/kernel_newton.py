"""A semismooth Newton method for p = 2 that needs only K = XXᵀ.

At the optimum β = Xᵀα. With the reach s = δ‖β‖₂ and a ridge-like λ, the multipliers are u = λα and

    r = y − Kα = soft-threshold(u, s),      s² = δ²·αᵀKα,      λs = δ²·(ns + ‖r‖₁).

A step fixes the signs of r, which leaves one Cholesky factor and a 2 × 2 system. The method may
cycle, and gives up soon; when it converges, the answer is exact.
"""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from ..attacks import norm
from .problem import Candidate, Problem

MAX_STEPS = 12


class _ShiftedKernel:
    """Solves (K + diag(added))·α + b = right, with Σα = 0 if there is an intercept b."""

    def __init__(self, problem: Problem) -> None:
        self.kernel, self.intercept = problem.design.row_gram, problem.intercept
        n = len(self.kernel)
        self.typical = float(self.kernel.trace()) / n
        if self.intercept:  # centring made K singular along the ones, where α has no part
            self.kernel = self.kernel + self.typical / n
        self.matrix = np.empty((n, n), order="F")
        self.diagonal = self.matrix.ravel(order="F")[:: n + 1]

    def solve(self, added: Vector | float, right: Matrix) -> Matrix:
        self.matrix[:] = self.kernel
        self.diagonal += added
        if self.intercept:
            right = np.vstack((right, np.ones(len(self.matrix))))
        _, solved, failed = scipy.linalg.lapack.dposv(self.matrix, right.T, 1, 1, 0)
        if failed:
            raise FloatingPointError
        solved = solved.T
        if self.intercept:
            sums = solved.sum(axis=1)
            return solved[:-1] - np.outer(sums[:-1] / sums[-1], solved[-1])
        return solved


def solve_in_kernel(problem: Problem, start: Candidate | None = None) -> Iterator[Candidate]:
    """Candidates, from scratch or from the fit at a nearby δ."""
    with suppress(ArithmeticError):
        yield from _steps(problem, start)


def _steps(problem: Problem, start: Candidate | None) -> Iterator[Candidate]:
    y, delta, n = problem.y, problem.delta, len(problem.y)
    kernel = _ShiftedKernel(problem)
    # Keeps K solvable on the zero rows when its rank is low; later steps remove its effect.
    damping = min(1e-12 * kernel.typical, 1e-3 * n * delta**2)
    if start is None:
        # Two reweighted ridge fits give a far better first guess than a Newton step would.
        added: Vector | float = 2 * n * delta**2
        for _ in range(2):
            alpha = kernel.solve(added, y[None])[0]
            residual = added * alpha
            size, reach = np.abs(residual), delta * math.sqrt(abs(alpha @ (y - residual)))
            ridge = delta**2 * (n + float(size.sum()) / reach)
            added = ridge * size / (size + reach) + damping
        signs = np.sign(alpha) * (np.abs(alpha) > reach / ridge)
    else:
        coef, intercept, dual, _ = start
        reach, fitted = delta * norm(coef, 2), problem.X @ coef
        ridge = delta**2 * (n + norm(y - intercept - fitted, 1) / reach)
        # The old α = u·‖β‖²/(u·Xβ) tells best which residuals vanish at this δ, and the old u the new α.
        signs = np.sign(dual) * (np.abs(dual) * float(coef @ coef) > reach / ridge * float(dual @ fitted))
        alpha = dual / ridge

    right = np.empty((3, n))
    for _ in range(MAX_STEPS):
        free = signs * signs
        added = free * (ridge - damping) + damping
        right[1], right[2] = signs, free * alpha
        right[0] = y + reach * signs + damping * (alpha - right[2])
        # The new α is solved[0] + ds·solved[1] − dλ·solved[2].
        solved = kernel.solve(added, right)
        square, square_by_reach, square_by_ridge = ((right - added * solved) @ solved[0]).tolist()
        signed, signed_by_reach, signed_by_ridge = (solved @ signs).tolist()
        zeros, length = n - float(signs @ signs), math.sqrt(abs(square))
        a, b = 1 - delta * square_by_reach / length, delta * square_by_ridge / length
        c = ridge - delta**2 * (zeros + ridge * signed_by_reach)
        d = reach - delta**2 * (signed - ridge * signed_by_ridge)
        e, f = delta * length - reach, delta**2 * (zeros * reach + ridge * signed) - ridge * reach
        dreach, dridge = (e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)
        shortening = max(1.0, -dreach / reach / 0.7, -dridge / ridge / 0.7, dridge / ridge / 4)
        dreach, dridge = dreach / shortening, dridge / shortening
        reach, ridge, alpha = reach + dreach, ridge + dridge, np.dot((1.0, dreach, -dridge), solved)
        new_signs = np.sign(alpha) * (np.abs(alpha) > reach / ridge)
        if abs(dridge) < 3e-3 * ridge and (new_signs == signs).all():
            dual = ridge * alpha
            intercept = float(np.mean(reach * signs - free * dual)) if problem.intercept else 0.0
            yield Candidate(alpha @ problem.X, intercept, dual, "kernel Newton")
        signs = new_signs
