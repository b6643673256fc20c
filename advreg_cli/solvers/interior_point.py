"""Mehrotra's predictor-corrector method for adversarial training, for every p and shape.

Residuals and coefficients are treated alike, as n + m values v = (r, β). Each is split as
v = x⁺ − x⁻, with size ρ = x⁺ + x⁻, multiplier g = (u, Xᵀu) and price c. The slacks
z± = c ∓ g are complementary to x±. A row's price is its loss a = ρ + δt; a coefficient's price
follows from the norm (norm_blocks.py).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..array_types import Matrix, Vector
from .newton_system import ColumnSystem, RowSystem
from .norm_blocks import linearise
from .problem import Candidate, Problem

MAX_STEPS = 100
SMALLEST_GAP = 1e-15


@dataclass(frozen=True)
class Iterate:
    """`state` has the rows x⁺, x⁻, z⁺, z⁻. `gap` is the method's own estimate, and no proof."""

    state: Matrix
    growth: Matrix
    gap: float
    n: int

    def signs(self) -> Vector:
        """The likely signs of (r, β) at the optimum: a part x survives if it shrinks more slowly
        than its slack (Tapia's indicator, which needs no units)."""
        survives = self.growth[:2] > self.growth[2:]
        return np.sign(self.state[0] - self.state[1]) * (survives[0] != survives[1])

    def candidate(self, problem: Problem) -> Candidate:
        values = self.state[0] - self.state[1]
        dual = (self.state[3, : self.n] - self.state[2, : self.n]) / 2
        intercept = -float(values[: self.n].mean()) if problem.intercept else 0.0
        return Candidate(values[self.n :], intercept, dual, "interior point")


def central_start(problem: Problem) -> Matrix:
    """The point of the central path with β = 0, r = 0 and u = 0. It scales with X, y and δ."""
    n, m = problem.X.shape
    size = 0.3 * math.sqrt(problem.y @ problem.y / (n + m))
    loss = size * (1 + m / n)
    t = (loss - size) / problem.delta
    state = np.empty((4, n + m))
    state[:2, :n], state[2:, :n] = size / 2, loss
    state[:2, n:] = t / m ** (1 / problem.q) / 2
    state[2:, n:] = problem.delta * n * loss / m ** (1 / problem.p)
    return state


def iterates(problem: Problem) -> Iterator[Iterate]:
    """The method's steps, until no further one can help."""
    state = central_start(problem)
    for _ in range(MAX_STEPS):
        try:
            newton = _Newton(problem, state)
        except (np.linalg.LinAlgError, ZeroDivisionError):
            return
        x, z = state[:2], state[2:]
        products = float(np.vdot(x, z))
        affine = newton.predictor
        moved = state + affine / max(1.0, -float((affine / state).min()))
        centring = (float(np.vdot(moved[:2], moved[2:])) / products) ** 3
        if newton.nonlinear:
            # Closing in on the boundary while the norm's law is still broken would jam the method.
            centring = max(centring, min(0.9, 0.3 * newton.violation / products))
        target = centring * products / x.size - affine[:2] * affine[2:]
        growth = newton.direction(target / z - x) / state
        growth *= 1 / max(1.0, -float(growth.min()) / 0.995)
        growth += 1
        state = state * growth
        losses = state[2, : newton.n] + state[3, : newton.n]
        gap = 8 * float(np.vdot(state[:2], state[2:]) / (losses @ losses))
        if not gap > SMALLEST_GAP:
            return
        yield Iterate(state, growth, gap, newton.n)


class _Newton:
    """The optimality conditions, linearised at one state and factored once."""

    def __init__(self, problem: Problem, state: Matrix) -> None:
        X, delta = problem.X, problem.delta
        n, m = X.shape
        self.n, self.delta = n, delta
        plus, minus, slack_plus, slack_minus = state
        size, values = plus + minus, plus - minus
        price, multipliers = (slack_minus + slack_plus) / 2, (slack_minus - slack_plus) / 2
        budget = delta * float(price[:n].sum())
        self.block = block = linearise(problem.p, problem.q, size[n:], price[n:], budget)

        primal_error = problem.y - values[:n] - X @ values[n:]
        dual_sum = 0.0
        if problem.intercept:
            primal_error -= primal_error.mean()
            dual_sum = float(multipliers[:n].sum())
        self.errors = primal_error, multipliers[:n] @ X - multipliers[n:], dual_sum
        self.law_error = np.concatenate((size[:n] - price[:n] + delta * block.t, block.error))

        self.nonlinear = 1 < problem.q < math.inf
        if self.nonlinear:
            self.violation = float(np.abs(block.error) @ (size[n:] if block.sums_sizes else price[n:]))
            self.violation += abs(block.budget_error) * block.t

        # A row obeys dc − dρ = δ·dt + error: the law of a block whose three factors are 1.
        law = np.ones((3, n + m))
        law[0, n:], law[1, n:], law[2, n:] = block.own, block.curvature, block.slope
        own, self.curvature, slope = law
        self.ratio = state[:2] / state[2:]
        self.total, self.skew = self.ratio[0] + self.ratio[1], self.ratio[0] - self.ratio[1]
        self.damping = 1 / (own + self.curvature * self.total)
        weights = (own * self.total + 4 * self.curvature * self.ratio[0] * self.ratio[1]) * self.damping
        self.slope, self.response = slope[n:], slope * self.damping
        self.pull = self.curvature * self.skew * self.damping
        self.border = self.skew * self.response
        self.system = (ColumnSystem if n >= m else RowSystem)(X, weights, problem.intercept)

        # The step is linear in the rows' shift δ·dt and the columns' shift ψ: one solve for each.
        offsets = np.zeros((3, n + m))
        offsets[1, :n], offsets[2, n:] = -self.border[:n], -self.border[n:]
        affine = -state[:2]
        base, offsets[0] = self._eliminate(affine)
        solved = self.system.solve(offsets, *self.errors)
        self.per_shift = solved[1:]
        self.inverse = self._invert_scalars()
        self.predictor = self._complete(affine, base, solved[0])

    def direction(self, pushes: Matrix) -> Matrix:
        """The change of the state with dx = pushes − (x/z)·dz."""
        base, offset = self._eliminate(pushes)
        return self._complete(pushes, base, self.system.solve(offset[None], *self.errors)[0])

    def _eliminate(self, pushes: Matrix) -> tuple[Vector, Vector]:
        """The changes of the prices and the values if the multipliers and both shifts stood still."""
        base = (self.curvature * (pushes[0] + pushes[1]) + self.law_error) * self.damping
        return base, pushes[0] - pushes[1] - self.skew * base

    def _invert_scalars(self) -> tuple[float, float, float, float]:
        """The inverse of the 2 × 2 system for (dt, dB): dB = δ·Σda, and the block's own equation."""
        n, delta, block = self.n, self.delta, self.block
        rows_by_rows, rows_by_columns = (self.per_shift[:, :n] @ self.border[:n]).tolist()
        columns_by_rows, columns_by_columns = (self.per_shift[:, n:] @ self.border[n:]).tolist()
        rows_by_rows += float(self.response[:n].sum())
        if block.sums_sizes:
            closing = 1.0, 0.0
            columns_by_columns -= float((self.total[n:] * self.slope) @ self.response[n:])
        else:
            closing = 0.0, -1.0
            columns_by_columns += float(self.slope @ self.response[n:])
        a = -delta * (delta * rows_by_rows + rows_by_columns * block.shift[0])
        b = 1 - delta * rows_by_columns * block.shift[1]
        c = closing[0] - delta * columns_by_rows - columns_by_columns * block.shift[0]
        d = closing[1] - columns_by_columns * block.shift[1]
        determinant = a * d - b * c
        return d / determinant, -b / determinant, -c / determinant, a / determinant

    def _complete(self, pushes: Matrix, base: Vector, dg: Vector) -> Matrix:
        n, block = self.n, self.block
        budget = self.delta * float(base[:n].sum() + self.border[:n] @ dg[:n])
        summed = base[n:]
        if block.sums_sizes:
            summed = pushes[0, n:] + pushes[1, n:] - self.total[n:] * summed
        closing = float(self.slope @ summed + self.border[n:] @ dg[n:]) + block.budget_error
        dt = self.inverse[0] * budget + self.inverse[1] * closing
        dbudget = self.inverse[2] * budget + self.inverse[3] * closing
        shifts = self.delta * dt, block.shift[0] * dt + block.shift[1] * dbudget
        dg = dg + np.dot(shifts, self.per_shift)
        dprice = base + self.pull * dg
        dprice[:n] += shifts[0] * self.response[:n]
        dprice[n:] += shifts[1] * self.response[n:]
        step = np.empty((4, len(dg)))
        np.subtract(dprice, dg, out=step[2])
        np.add(dprice, dg, out=step[3])
        np.subtract(pushes, self.ratio * step[2:], out=step[:2])
        return step
