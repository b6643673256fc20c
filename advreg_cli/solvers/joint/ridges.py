"""Where the rough fits start: ridge fits, which cost no pass over the rows."""

from typing import NamedTuple

import numpy as np

from ...array_types import Column, Matrix, Vector
from ...attacks import MEAN_ABS_NORMAL, attacked_risk, norm
from ..problem import Family
from .eigenbasis import Eigenbasis

# With little noise a fit hardly shrinks, so weaker ridges than the likely one are tried too.
WEAKENINGS = np.array([1, 0.3, 0.1, 0.01, 1e-3, 1e-6])


class Estimate(NamedTuple):
    """For each δ: γ, and what its mean |r|, reach and objective would be if r were normal."""

    points: Matrix
    errors: Vector
    reach: Vector
    objectives: Vector

    def only(self, chosen: Column | tuple[Column, Column]) -> "Estimate":
        return Estimate(*(part[chosen] for part in self))


def ridge_fits(family: Family, basis: Eigenbasis, deltas: Vector) -> Estimate:
    # The radius for p = 2 that is as large a share of the one that gives β̂ = 0.
    radius = deltas * (len(family.y) ** 0.5 * norm(basis.target, 2) / family.correlation)
    ridges = np.outer(WEAKENINGS, 2 * radius**2 + 0.3 * basis.typical**0.5 * radius)
    tried = estimate(family, basis, deltas, basis.target / (basis.values + ridges[..., None] * basis.penalised))
    return tried.only((tried.objectives.argmin(axis=0), np.arange(len(deltas))))


def estimate(family: Family, basis: Eigenbasis, deltas: Vector, points: Matrix) -> Estimate:
    risks = np.abs(family.y @ family.y - np.vecdot(2 * basis.target - basis.values * points, points)) / len(family.y)
    errors, reach = MEAN_ABS_NORMAL * np.sqrt(risks), deltas * basis.coef_norms(points)
    return Estimate(points, errors, reach, attacked_risk(risks, errors, reach))
