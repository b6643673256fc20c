"""ADMM for q = 1, which tells nearly all signs for the price of one factorisation and a few dozen products.

It alternates between two easy problems: the proximal map of the loss, which is a soft threshold, and the projection
on the constraint r + Aθ = y. It is written in its Douglas–Rachford form, on one state vector (θ + σ·Aᵀu, r + τ·u).
"""

import numpy as np

from ..array_types import Vector
from . import linalg
from .problem import Guess, Problem, Quality

# The steps σ and τ are best near the ratios of θ to Aᵀu and of r to u. For a column of unit length, the first grows
# like 1/share as the strength falls to a share of the one that gives β̂ = 0. A factor of 3 either way costs little.
COLUMN_STEP = 0.3
ROW_STEP = 0.7
# A free coefficient's step, beside that of the others.
FREE_STEP = 1e6
# The usual over-relaxation.
RELAXATION = 1.8
# The proximal map needs t. A Newton step from the last t is enough, unless it changes t by more than this share.
SIZE_ACCURACY = 0.05
MAX_SIZE_STEPS = 8


class Admm:
    """Starts from θ and u, which may be those of another strength."""

    def __init__(self, problem: Problem, theta: Vector, dual: Vector) -> None:
        self.problem = problem
        design, m, loss = problem.design, problem.m, problem.loss
        self.size, residual = problem.size(theta), problem.residual(theta)
        squares = design.column_gram.diagonal()
        step, threshold = COLUMN_STEP / loss.share, loss.threshold(residual, self.size)
        steps = step / np.where(squares > 0, squares, 1.0)
        steps[m:] = FREE_STEP * step
        self.ridge = (ROW_STEP if loss.attacks else 1.0) / steps
        self.factor = linalg.cholesky(design.column_gram.T, self.ridge)
        steps[m:] = 0.0  # A free coefficient is not thresholded.
        self.column_steps = steps

        # The given u belongs to another problem, so it is scaled to this one's threshold.
        correlations = design.transposed_times(dual)
        on_support = np.abs(correlations[:m][theta[:m] != 0])
        scale = threshold / on_support.mean() if len(on_support) else loss.share
        self.state = theta + steps * (scale * correlations).clip(-threshold, threshold)
        if loss.attacks:
            self.state = np.concatenate((self.state, residual + ROW_STEP * min(scale, 1.0) * dual))

    def run(self, steps: int) -> Guess:
        """The guess after this many more steps."""
        return self._run_with_attack(steps) if self.problem.loss.attacks else self._run_lasso(steps)

    def _run_lasso(self, steps: int) -> Guess:
        """Without an attack the loss of the rows is quadratic. It joins the projection, which then needs only AᵀA."""
        problem, state = self.problem, self.state
        levels = self.column_steps * problem.loss.penalty
        for _ in range(steps):
            theta = _soft_threshold(state, np.abs(state), levels)
            projected = linalg.solve(self.factor, problem.target_products + self.ridge * (2 * theta - state))
            state += RELAXATION * (projected - theta)
        dual = problem.residual(projected)
        return Guess(projected, dual, dual, np.sign(dual), np.sign(theta[: problem.m]), "ADMM", Quality.FAIR)

    def _run_with_attack(self, steps: int) -> Guess:
        problem, state = self.problem, self.state
        design, loss, k = problem.design, problem.loss, problem.design.m
        # The proximal map thresholds θ at σB and r at τ·d·t, and then shrinks r.
        shrink = 1 / (1 + ROW_STEP)
        rates = np.zeros((2, len(state)))
        rates[0, :k], rates[1, k:] = self.column_steps, ROW_STEP * loss.radii
        # Over the entries that pass their threshold, these weights sum what B and t depend on.
        size_weights, count_weights = np.zeros((2, 2, len(state)))
        size_weights[0, : problem.m], size_weights[1, k:] = 1.0, shrink * loss.radii
        count_weights[:] = size_weights * rates
        levels = np.dot((0.0, self.size), rates)
        projected = np.empty(len(state))
        for _ in range(steps):
            sizes = np.abs(state)
            for _ in range(MAX_SIZE_STEPS):
                passing = (sizes > levels).astype(float)
                column_sum, row_sum = (size_weights @ (passing * sizes)).tolist()
                column_rate, row_rate = (count_weights @ passing).tolist()
                # t = column_sum − column_rate·B and B = row_sum + per_size·t.
                per_size, last_size = loss.radii_squared - row_rate, self.size
                self.size = max(column_sum - column_rate * row_sum, 0.0) / (1 + column_rate * per_size)
                levels = np.dot((row_sum + per_size * self.size, self.size), rates)
                if abs(self.size - last_size) < SIZE_ACCURACY * self.size:
                    break
            values = _soft_threshold(state, sizes, levels)
            values[k:] *= shrink
            pushes = state - values
            reflected = values - pushes
            right = problem.target_products - design.transposed_times(reflected[k:]) + self.ridge * reflected[:k]
            projected[:k] = linalg.solve(self.factor, right)
            projected[k:] = problem.residual(projected[:k])
            state += RELAXATION * (projected - values)
        signs = np.sign(values)
        dual = pushes[k:] / ROW_STEP
        return Guess(projected[:k], projected[k:], dual, signs[k:], signs[: problem.m], "ADMM", Quality.FAIR)


def _soft_threshold(values: Vector, sizes: Vector, levels: Vector) -> Vector:
    return np.copysign(np.maximum(sizes - levels, 0.0), values)
