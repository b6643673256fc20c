"""Mehrotra's predictor-corrector method. It solves the problem of problem.py for every p and shape.

Residuals and coefficients are treated alike, as n + m values v = (r, β). Each is split as v = x⁺ − x⁻, and has the
size ρ = x⁺ + x⁻, the multiplier g = (u, Xᵀu) and a price c. The slacks z± = c ∓ g are complementary to x±. A row's
price is its loss a = ρ + d·t. A coefficient's price follows from the norm: see norm_blocks.py.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..array_types import Matrix, Vector
from .certificate import tolerance_for
from .newton_system import NewtonSystem
from .norm_blocks import linearise
from .problem import Guess, Problem, Quality

# Ten to twenty steps are usual.
MAX_STEPS = 100
# The estimated gap at which the signs are first worth a try, and the factor by which it must fall before the next.
HANDOVER_GAP = 0.01
HANDOVER_FALL = 10
# Beyond this estimate, or this many steps past the tolerance, steps only add rounding.
MAX_CONVERGED_STEPS = 8
SMALLEST_GAP = 1e-15
# The usual share of the way to the boundary that a step may go.
TO_BOUNDARY = 0.995
# The size of the starting values beside that of y. Any value works, and this one saves a step or two.
STARTING_SIZE = 0.3
# The gap at which a warm start sets out. One nearer the boundary has no room to correct its signs.
WARM_GAP = 0.2
# While the norm's law is broken, closing in on the boundary would jam the method. Centring is then kept at this
# multiple of the violation, up to the maximum.
CENTRING_PER_VIOLATION = 0.3
MAX_CENTRING = 0.9


def interior_guesses(problem: Problem, start: tuple[Vector, Vector] | None = None) -> Iterator[Guess]:
    """A guess whenever the method's own estimate of its gap has fallen far enough, and at each step near the end.

    For q = 1, a `start` of θ and u saves about half of the steps.
    """
    n, tolerance = len(problem.y), tolerance_for(problem.loss.p)
    next_gap, converged = HANDOVER_GAP, 0
    first = _central_start(problem) if start is None else _warm_start(problem, *start)
    for state, growth, gap in _iterates(problem, first):
        if gap > max(next_gap, tolerance):
            continue
        next_gap = gap / HANDOVER_FALL
        plus, minus, slack_plus, slack_minus = state
        values = plus - minus
        # Tapia's indicator, which needs no units: a part x stays positive if it shrinks more slowly than its slack.
        stays = growth[:2] > growth[2:]
        signs = np.sign(values) * (stays[0] != stays[1])
        theta, dual = problem.with_free(values[n:], values[:n]), (slack_minus[:n] - slack_plus[:n]) / 2
        quality = Quality.CONVERGED if gap <= tolerance else Quality.CLOSE
        yield Guess(theta, problem.residual(theta), dual, signs[:n], signs[n:], "interior point", quality)
        if gap <= tolerance and (converged := converged + 1) == MAX_CONVERGED_STEPS:
            return


def _iterates(problem: Problem, state: Matrix) -> Iterator[tuple[Matrix, Matrix, float]]:
    """For each step: the state with the rows x⁺, x⁻, z⁺ and z⁻, the factor by which each entry grew, and the gap."""
    n = len(problem.y)
    for _ in range(MAX_STEPS):
        try:
            newton = _Linearisation(problem, state)
        except (np.linalg.LinAlgError, ArithmeticError):
            return
        x, z = state[:2], state[2:]
        products = float(np.vdot(x, z))
        predictor = newton.predictor
        predicted = state + predictor / max(1.0, -float((predictor / state).min()))
        centring = (float(np.vdot(predicted[:2], predicted[2:])) / products) ** 3
        centring = max(centring, min(MAX_CENTRING, CENTRING_PER_VIOLATION * newton.violation / products))
        target = centring * products / x.size - predictor[:2] * predictor[2:]
        growth = newton.direction(target / z - x) / state
        growth *= 1 / max(1.0, -float(growth.min()) / TO_BOUNDARY)
        growth += 1
        state = state * growth
        twice_losses = state[2, :n] + state[3, :n]
        objective = twice_losses @ twice_losses / 8 + problem.loss.penalty * newton.block.t
        gap = float(np.vdot(state[:2], state[2:]) / objective)
        if not gap > SMALLEST_GAP:
            return
        yield state, growth, gap


def _central_start(problem: Problem) -> Matrix:
    """A point with β = 0, r = 0 and u = 0, and nearly equal products x·z. It scales with X, y and δ."""
    n, m, loss = len(problem.y), problem.m, problem.loss
    size = STARTING_SIZE * math.sqrt(problem.y @ problem.y / (n + m))
    t = m * size**2 / (size * loss.radii.sum() + loss.penalty)
    row_losses = size + loss.radii * t
    state = np.empty((4, n + m))
    state[:2, :n], state[2:, :n] = size / 2, row_losses
    state[:2, n:] = t / m ** (1 / loss.q) / 2
    state[2:, n:] = (loss.radii @ row_losses + loss.penalty) / m ** (1 / loss.p)
    return state


def _warm_start(problem: Problem, theta: Vector, dual: Vector) -> Matrix:
    """For q = 1, the point near θ and u at which all products x·z are equal. It need not meet the other conditions."""
    n, m, loss = len(problem.y), problem.m, problem.loss
    size, residual = problem.size(theta), problem.residual(theta)
    losses, threshold = np.abs(residual) + loss.radii * size, loss.threshold(residual, size)
    correlations = problem.design.transposed_times(dual)[:m]
    # The given u may belong to another strength, so it is scaled to this one's threshold.
    scale = threshold * size / (np.abs(correlations) @ np.abs(theta[:m]))
    values, multipliers = np.concatenate((residual, theta[:m])), scale * np.concatenate((dual, correlations))
    prices = np.concatenate((losses, np.full(m, threshold)))

    # Each pair keeps its difference x − ratio·z, where the ratio is that of a typical x to a typical z.
    ratios = np.concatenate((np.ones(n), np.full(m, size / min(m, n) / threshold)))
    product = WARM_GAP * (losses @ losses / 2 + loss.penalty * size) / (2 * (n + m))
    sides = np.array([[1.0], [-1.0]])
    differences = np.maximum(sides * values, 0) - ratios * (prices - sides * multipliers)
    larger = (np.abs(differences) + np.sqrt(differences**2 + 4 * product * ratios)) / 2
    x = np.where(differences > 0, larger, product * ratios / larger)
    return np.vstack((x, product / x))


class _Linearisation:
    """The KKT conditions, linearised at one state and factored once.

    Given the change dg of its multiplier, each value's other changes follow from its own equations and from two
    numbers that all share: dt for the rows, and the block's ψ for the columns. That leaves one linear system for dg,
    and a 2 × 2 system for dt and dB.
    """

    def __init__(self, problem: Problem, state: Matrix) -> None:
        n, m, loss = len(problem.y), problem.m, problem.loss
        self.n, self.radii = n, loss.radii
        plus, minus, slack_plus, slack_minus = state
        size, values = plus + minus, plus - minus
        price, multipliers = (slack_minus + slack_plus) / 2, (slack_minus - slack_plus) / 2
        threshold = float(loss.radii @ price[:n]) + loss.penalty
        self.block = block = linearise(loss.p, loss.q, size[n:], price[n:], threshold)
        self.law_error = np.concatenate((size[:n] - price[:n] + loss.radii * block.t, block.error))

        # A row obeys dc − dρ = d·dt + error, which is the law of a block whose slope is d and other factors are 1.
        law = np.ones((3, n + m))
        law[0, n:], law[1, n:], law[2, :n], law[2, n:] = block.own, block.curvature, loss.radii, block.slope
        own, self.curvature, slope = law
        self.ratio = state[:2] / state[2:]
        self.ratio_sum, self.ratio_difference = self.ratio[0] + self.ratio[1], self.ratio[0] - self.ratio[1]
        self.damping = 1 / (own + self.curvature * self.ratio_sum)
        self.slope = slope[n:]
        self.price_per_shift = slope * self.damping
        self.price_per_multiplier = self.curvature * self.ratio_difference * self.damping
        self.border = self.ratio_difference * self.price_per_shift
        weights = (own * self.ratio_sum + 4 * self.curvature * self.ratio[0] * self.ratio[1]) * self.damping
        self.system = NewtonSystem(problem, weights, values, multipliers)
        self.violation = block.violation

        # The step is linear in dt and ψ, so one more solve for each serves the predictor and the corrector.
        offsets = np.zeros((3, n + m))
        offsets[1, :n], offsets[2, n:] = -self.border[:n], -self.border[n:]
        to_zero = -state[:2]
        prices, offsets[0] = self._eliminate(to_zero)
        solved = self.system.solve(offsets)
        self.multipliers_per_shift = solved[1:]
        self.inverse = self._invert_shared_equations()
        self.predictor = self._complete(to_zero, prices, solved[0])

    def direction(self, pushes: Matrix) -> Matrix:
        """The change of the state with dx = pushes − (x/z)·dz."""
        prices, offset = self._eliminate(pushes)
        return self._complete(pushes, prices, self.system.solve(offset[None])[0])

    def _eliminate(self, pushes: Matrix) -> tuple[Vector, Vector]:
        """The changes of the prices and of the values, if the multipliers, t and ψ stood still."""
        prices = (self.curvature * (pushes[0] + pushes[1]) + self.law_error) * self.damping
        return prices, pushes[0] - pushes[1] - self.ratio_difference * prices

    def _invert_shared_equations(self) -> tuple[float, float, float, float]:
        """The inverse of the 2 × 2 system for (dt, dB). Its equations are dB = d·da, and the block's closing one."""
        n, block = self.n, self.block
        rows_by_rows, rows_by_columns = (self.multipliers_per_shift[:, :n] @ self.border[:n]).tolist()
        columns_by_rows, columns_by_columns = (self.multipliers_per_shift[:, n:] @ self.border[n:]).tolist()
        rows_by_rows += float(self.radii @ self.price_per_shift[:n])
        if block.sums_sizes:
            closing = 1.0, 0.0
            columns_by_columns -= float((self.ratio_sum[n:] * self.slope) @ self.price_per_shift[n:])
        else:
            closing = 0.0, -1.0
            columns_by_columns += float(self.slope @ self.price_per_shift[n:])
        a = -rows_by_rows - rows_by_columns * block.shift[0]
        b = 1 - rows_by_columns * block.shift[1]
        c = closing[0] - columns_by_rows - columns_by_columns * block.shift[0]
        d = closing[1] - columns_by_columns * block.shift[1]
        determinant = a * d - b * c
        return d / determinant, -b / determinant, -c / determinant, a / determinant

    def _complete(self, pushes: Matrix, prices: Vector, dg: Vector) -> Matrix:
        """The change of the whole state, from those of the prices and multipliers at dt = ψ = 0."""
        n, block = self.n, self.block
        threshold = float(self.radii @ prices[:n] + self.border[:n] @ dg[:n])
        summed = prices[n:]
        if block.sums_sizes:
            summed = pushes[0, n:] + pushes[1, n:] - self.ratio_sum[n:] * summed
        closing = float(self.slope @ summed + self.border[n:] @ dg[n:]) + block.threshold_error
        dt = self.inverse[0] * threshold + self.inverse[1] * closing
        dthreshold = self.inverse[2] * threshold + self.inverse[3] * closing
        psi = block.shift[0] * dt + block.shift[1] * dthreshold
        dg = dg + np.dot((dt, psi), self.multipliers_per_shift)
        dprice = prices + self.price_per_multiplier * dg
        dprice[:n] += dt * self.price_per_shift[:n]
        dprice[n:] += psi * self.price_per_shift[n:]
        step = np.empty((4, len(dg)))
        np.subtract(dprice, dg, out=step[2])
        np.add(dprice, dg, out=step[3])
        np.subtract(pushes, self.ratio * step[2:], out=step[:2])
        return step
