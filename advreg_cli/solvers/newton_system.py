"""The linear algebra of an interior-point step, on the smaller side of the matrix A.

Vectors hold the n rows first and the m columns after them. Given weights E > 0 and offsets f, the system finds the
change dg of the multipliers g = (u, Xᵀu) for which the change dv = f + E·dg of the values v = (r, β) keeps r + Aθ = y.
"""

import numpy as np

from ..array_types import Matrix, Vector
from . import linalg
from .problem import Problem

# A free coefficient acts as one whose weight is far above those of the rows, which are near 1.
FREE_WEIGHT = 1e8


class NewtonSystem:
    """Factors diag(E_rows) + A·diag(E_columns)·Aᵀ if A is wide, and Aᵀ·diag(1/E_rows)·A + diag(1/E_columns) if not."""

    def __init__(self, problem: Problem, weights: Vector, values: Vector, multipliers: Vector) -> None:
        self.design = design = problem.design
        self.n = n = design.n
        self.free = design.m - problem.m
        self.dual_error = design.transposed_times(multipliers[:n])
        self.dual_error[: problem.m] -= multipliers[n:]
        self.primal_error = problem.residual(problem.with_free(values[n:], values[:n])) - values[:n]
        if self.free:
            weights = np.concatenate((weights, np.full(self.free, FREE_WEIGHT)))
        self.weights = weights
        if design.wide:
            self.factor = linalg.cholesky(design.transposed.lower_gram(weights[n:]), weights[:n])
        else:
            self.factor = linalg.cholesky(design.lower_gram(1 / weights[:n]), 1 / weights[n:])

    def solve(self, offsets: Matrix) -> Matrix:
        """dg for each row of `offsets`, which it may overwrite. The first also cancels y − r − Aθ and Aᵀu − g."""
        width = offsets.shape[1]
        if self.free:
            offsets = np.concatenate((offsets, np.zeros((len(offsets), self.free))), axis=1)
        offsets[0, : self.n] -= self.primal_error
        solved = self._solve_for_rows(offsets) if self.design.wide else self._solve_for_columns(offsets)
        return solved[:, :width]

    def _solve_for_rows(self, offsets: Matrix) -> Matrix:
        n, design = self.n, self.design
        offsets[0, n:] += self.weights[n:] * self.dual_error
        du = -linalg.solve(self.factor, design.times(offsets[:, n:].T) + offsets[:, :n].T)
        offsets[:, :n], offsets[:, n:] = du.T, design.transposed_times(du).T
        offsets[0, n:] += self.dual_error
        return offsets

    def _solve_for_columns(self, offsets: Matrix) -> Matrix:
        n, design = self.n, self.design
        offsets /= self.weights
        right = offsets[:, n:].T - design.transposed_times(offsets[:, :n].T)
        right[:, 0] += self.dual_error
        dtheta = linalg.solve(self.factor, right)
        return np.concatenate((-design.times(dtheta).T, dtheta.T), axis=1) / self.weights - offsets
