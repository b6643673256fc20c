"""How the norm t = ‖β‖_q enters an active-set step.

Near the current β, t = slope·β and its Hessian is (diag(bends) − coupling·slope·slopeᵀ)/t, on the `support`.
The models for q other than 1 and 2 also take a matrix, with a row for each of several δ.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..array_types import Column, Vector
from ..attacks import dual_exponent, norm, row_norms

# A constraint that is tight up to rounding counts as met.
TIE = 1e-10
# A bend that holds a coefficient in place, yet leaves the equations half of their digits.
RIGID = 3e7


class Expansion(NamedTuple):
    """`gradient` is that of the model at β: the slope, unless the model was made at another point."""

    support: Column
    slope: Vector
    gradient: Vector
    bends: Vector | float = 0.0
    coupling: float = 0.0


class NormModel:
    """The ℓ2 norm, and what the others share."""

    def __init__(self, signs: Vector) -> None:
        self.signs = signs

    def size(self, coef: Vector) -> Any:
        return norm(coef, 2)

    def freedom(self) -> Any:
        """How many coefficients can move on their own."""
        return self.signs.shape[-1]

    def expand(self, coef: Vector, size: Any) -> Expansion:
        slope = coef / size
        return Expansion(np.arange(len(coef)), slope, slope, 1.0, 1.0)

    def snap(self, coef: Vector) -> Vector:
        """The nearest β that agrees with the model."""
        return coef

    def mend(self, coef: Vector, correlations: Vector, budget: Any) -> Any:
        """Corrects the model after a step, given Xᵀu, and counts the changes."""
        return 0

    def keep(self, chosen: Column) -> None:
        """Forgets all but the chosen δ."""
        self.signs = self.signs[chosen]


class _Sparse(NormModel):
    """q = 1: the signs of the coefficients are fixed, and some are zero."""

    def size(self, coef: Vector) -> Any:
        return float(self.signs @ coef)

    def freedom(self) -> Any:
        return np.count_nonzero(self.signs)

    def expand(self, coef: Vector, size: Any) -> Expansion:
        support = np.flatnonzero(self.signs)
        slope = self.signs[support]
        return Expansion(support, slope, slope)

    def snap(self, coef: Vector) -> Vector:
        return coef * (self.signs != 0)

    def mend(self, coef: Vector, correlations: Vector, budget: Any) -> Any:
        """A coefficient that crossed zero leaves; a column correlated beyond the budget enters."""
        before, entering = self.signs, np.sign(correlations) * (np.abs(correlations) > budget * (1 + TIE))
        self.signs = np.where(before, before * (before * coef > 0), entering)
        return int(np.count_nonzero(self.signs != before))


class _Capped(NormModel):
    """q = ∞: the coefficients with a sign share the largest size."""

    def size(self, coef: Vector) -> Any:
        return np.vecdot(self.signs, coef) / np.vecdot(self.signs, self.signs)

    def freedom(self) -> Any:
        return np.count_nonzero(self.signs == 0, axis=-1) + 1

    def expand(self, coef: Vector, size: Any) -> Expansion:
        slope = self.signs / np.vecdot(self.signs, self.signs)[..., None]
        return Expansion(np.arange(coef.shape[-1]), slope, slope, RIGID * np.abs(slope), RIGID)

    def snap(self, coef: Vector) -> Vector:
        return np.where(self.signs, self.signs * self.size(coef)[..., None], coef)

    def mend(self, coef: Vector, correlations: Vector, budget: Any) -> Any:
        """A coefficient that is pulled inwards leaves; one that passed the others enters."""
        before, entering = self.signs, np.sign(coef) * (np.abs(coef) > self.size(coef)[..., None] * (1 + TIE))
        self.signs = np.where(before, before * (before * correlations > -TIE * budget), entering)
        return (self.signs != before).sum(axis=-1)


class _Smooth(NormModel):
    """Other q, where |slope|^p = |β/t|^q. For q < 2 the slope is steep near βⱼ = 0, and a step overshoots.
    A coefficient that passed zero, while the last model says that its slope did not, takes that slope."""

    def __init__(self, signs: Vector, q: float) -> None:
        super().__init__(signs)
        self.q, self.p = q, dual_exponent(q)
        self.last: tuple[Vector, Vector] | None = None

    def size(self, coef: Vector) -> Any:
        return row_norms(coef, self.q)

    def expand(self, coef: Vector, size: Any) -> Expansion:
        q, direction = self.q, coef / np.asarray(size)[..., None]
        slope = np.copysign(np.abs(direction) ** (q - 1), direction)
        if q < 2 and self.last is not None:
            before, bends = self.last
            predicted = (2 - q) * before + bends * direction
            slope = np.where(predicted * direction > 0, slope, predicted)
            slope = slope / row_norms(slope, self.p)[..., None]
        bends = np.minimum((q - 1) * np.abs(slope) ** (2 - self.p), RIGID)
        self.last = slope, bends
        gradient = slope + bends * direction - (q - 1) * np.vecdot(slope, direction)[..., None] * slope
        return Expansion(np.arange(coef.shape[-1]), slope, gradient, bends, q - 1)

    def keep(self, chosen: Column) -> None:
        super().keep(chosen)
        self.last = self.last and (self.last[0][chosen], self.last[1][chosen])


def norm_model(q: float, signs: Vector) -> NormModel:
    """`signs` are those of the likely slope of the norm."""
    if q == 1:
        return _Sparse(signs)
    if q == 2:
        return NormModel(signs)
    return _Capped(signs) if math.isinf(q) else _Smooth(signs, q)
