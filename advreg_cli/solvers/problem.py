"""The adversarial training problem, and the certificate that judges every solver's answer."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Matrix, Vector
from ..attacks import dual_exponent, norm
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
class Problem:
    """Minimise (1/n) Σ (|yᵢ − xᵢ·β − b| + δ‖β‖_q)², Eq. (37), for δ > 0.

    With `intercept`, X and y are centred and b is free; without it b = 0.
    """

    design: Design
    y: Vector
    p: float
    delta: float
    intercept: bool

    @property
    def X(self) -> Matrix:
        return self.design.X

    @property
    def q(self) -> float:
        return dual_exponent(self.p)

    @property
    def tolerance(self) -> float:
        return 1e-8 if self.p in (2, math.inf) else 1e-6

    def certify(self, candidate: Candidate) -> Fit:
        """The candidate with its objective and gap, both computed here from the data alone."""
        coef, intercept, dual, solver = candidate
        losses = np.abs(self.y - intercept - self.X @ coef) + self.delta * norm(coef, self.q)
        objective = float(losses @ losses) / len(losses)
        if self.intercept:
            dual = dual - dual.mean()
        gap = relative_gap(objective, self.lower_bound(dual), float(self.y @ self.y) / len(losses))
        return Fit(coef, intercept, objective, gap, solver, dual)

    def lower_bound(self, u: Vector) -> float:
        """max(u·y, 0)² / (n‖a‖²), for the shortest a with a ≥ |u| and Σa ≥ ‖Xᵀu‖_p / δ."""
        alignment = float(u @ self.y)
        if not alignment > 0:
            return 0.0
        a = np.abs(u)
        missing = norm(u @ self.X, self.p) / self.delta - a.sum()
        if missing > 0:
            # Raise the smallest entries to a common level, as water fills a basin.
            a.sort()
            a = np.maximum(a, ((a.cumsum() + missing) / np.arange(1, len(a) + 1)).min())
        return alignment**2 / (len(a) * float(a @ a))
