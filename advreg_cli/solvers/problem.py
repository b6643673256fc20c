"""The adversarial training problem, and the certificate that judges every solver's answer."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..array_types import Matrix, Vector
from ..attacks import dual_exponent, norm, row_norms
from .design import Design
from .fit import Fit

# Below this share of its value at β = 0, rounding in y − Xβ alone moves an objective by 1e-8.
ROUNDING_FLOOR = 1e-12


class Candidate(NamedTuple):
    """A solver's proposal: a primal point and multipliers u for the rows."""

    coef: Vector
    intercept: float
    dual: Vector
    solver: str


def relative_gap(objective: float, bound: float, null_objective: float) -> float:
    if objective <= bound:
        return 0.0
    gap = (objective - bound) / max(objective, ROUNDING_FLOOR * null_objective)
    return gap if math.isfinite(gap) else math.inf


@dataclass(frozen=True)
class Family:
    """The problems min (1/n) Σ (|yᵢ − xᵢ·β − b| + δ‖β‖_q)², Eq. (37), for all δ > 0.

    With `intercept`, X and y are centred and b is free; without it b = 0. The certificate takes one δ and
    vectors, or several δ and matrices with a row for each.
    """

    design: Design
    y: Vector
    p: float
    intercept: bool

    @property
    def X(self) -> Matrix:
        return self.design.X

    @cached_property
    def q(self) -> float:
        return dual_exponent(self.p)

    @cached_property
    def correlation(self) -> float:
        """‖Xᵀy‖_p."""
        return norm(self.y @ self.X, self.p)

    @property
    def tolerance(self) -> float:
        return 1e-8 if self.p in (2, math.inf) else 1e-6

    def certify_each(self, deltas: Vector, coefs: Matrix, intercepts: Vector, duals: Matrix, solver: str) -> list[Fit]:
        objectives, bounds, duals = self._bracket(deltas, coefs, intercepts[:, None], duals)
        null = float(self.y @ self.y) / len(self.y)
        return [
            Fit(coef, intercept, objective, relative_gap(objective, bound, null), solver, dual)
            for coef, intercept, objective, bound, dual in zip(
                coefs, intercepts.tolist(), objectives.tolist(), bounds.tolist(), duals, strict=True
            )
        ]

    def _bracket(self, delta: Any, coef: Matrix, intercept: Any, dual: Matrix) -> tuple[Any, Any, Matrix]:
        """The objective and a bound below the optimum, both from the data alone, and the u of that bound."""
        n = len(self.y)
        losses = coef @ self.X.T
        losses += intercept
        np.abs(np.subtract(self.y, losses, out=losses), out=losses)
        losses += (delta * row_norms(coef, self.q))[..., None]
        if self.intercept:
            dual = dual - np.add.reduce(dual, axis=-1, keepdims=True) / n
        return np.vecdot(losses, losses) / n, self.lower_bound(dual, delta), dual

    def lower_bound(self, u: Matrix, delta: Any) -> Any:
        """max(u·y, 0)² / (n‖a‖²), for the shortest a with a ≥ |u| and Σa ≥ ‖Xᵀu‖_p / δ."""
        n, a = len(self.y), np.abs(u)
        missing = row_norms(u @ self.X, self.p) / delta - np.add.reduce(a, axis=-1)
        _fill(a, missing, 2 * self.design.m + 100)
        alignment, size = u @ self.y, n * np.vecdot(a, a)
        return (alignment > 0) * alignment * (alignment / (size + (size == 0)))


@dataclass(frozen=True)
class Problem(Family):
    """The member of a family at one δ."""

    delta: float

    def certify(self, candidate: Candidate) -> Fit:
        coef, intercept, dual, solver = candidate
        objective, bound, dual = self._bracket(self.delta, coef, intercept, dual)
        gap = relative_gap(float(objective), float(bound), float(self.y @ self.y) / len(self.y))
        return Fit(coef, intercept, float(objective), gap, solver, dual)


def _fill(a: Matrix, missing: Any, likely: int) -> None:
    """Adds `missing` to the smallest entries as water fills a basin, in place and in any order. Near an
    optimum it covers no more than the `likely` smallest, so the rest need no sorting."""
    lowest = a
    if 4 * likely < a.shape[-1]:
        a.partition(likely)
        lowest = a[..., :likely]
    lowest.sort()
    levels = (lowest.cumsum(axis=-1) + missing[..., None]) / np.arange(1.0, lowest.shape[-1] + 1)
    level = np.minimum.reduce(levels, axis=-1, keepdims=True)
    if lowest is not a and (level > lowest[..., -1:]).any():
        return _fill(a, missing, a.shape[-1])
    np.maximum(lowest, level, out=lowest)
