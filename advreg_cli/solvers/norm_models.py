"""How the norm t = ‖β‖_q enters an active-set step.

Near the current β, t = slope·β and its Hessian is (diag(curvatures) − coupling·slope·slopeᵀ)/t. The ℓ1 and ℓ∞ norms
have corners, so their models also keep a sign for each coefficient, which says on which side of them β lies.
"""

import math
from typing import NamedTuple

import numpy as np

from ..array_types import Indices, Vector
from ..attacks import dual_exponent, norm

# A constraint that is broken by less than this share counts as met.
TIE = 1e-10
# A curvature that holds a coefficient in place, yet leaves the equations half of their digits.
RIGID = 3e7
# For a warm start at q = ∞, coefficients above this share of the largest are taken to be tied with it.
NEARLY_LARGEST = 0.999


class Expansion(NamedTuple):
    """The norm on the coefficients that may move. `gradient` is the slope, unless that was taken at another point."""

    support: Indices
    slope: Vector
    gradient: Vector
    curvatures: Vector | float = 0.0
    coupling: float = 0.0


class NormModel:
    """The ℓ2 norm, and what the others share."""

    def __init__(self, signs: Vector) -> None:
        self.signs = signs

    def size(self, coef: Vector) -> float:
        return norm(coef, 2)

    def freedom(self) -> int:
        """How many coefficients can move on their own."""
        return len(self.signs)

    def expand(self, coef: Vector, size: float) -> Expansion:
        slope = coef / size
        return Expansion(np.arange(len(coef)), slope, slope, 1.0, 1.0)

    def snap(self, coef: Vector) -> Vector:
        """The nearest β that agrees with the signs."""
        return coef

    def update(self, coef: Vector, correlations: Vector, threshold: float) -> int:
        """Corrects the signs that violate the KKT conditions, given Xᵀu, and counts them."""
        return 0


class _Sparse(NormModel):
    """q = 1: the coefficients without a sign are zero."""

    def size(self, coef: Vector) -> float:
        return float(self.signs @ coef)

    def freedom(self) -> int:
        return int(np.count_nonzero(self.signs))

    def expand(self, coef: Vector, size: float) -> Expansion:
        support = self.signs.nonzero()[0]
        slope = self.signs[support]
        return Expansion(support, slope, slope)

    def snap(self, coef: Vector) -> Vector:
        return np.where(self.signs, coef, 0.0)

    def update(self, coef: Vector, correlations: Vector, threshold: float) -> int:
        """A coefficient that crossed zero leaves, and a column correlated beyond the threshold enters."""
        before, entering = self.signs, np.sign(correlations) * (np.abs(correlations) > threshold * (1 + TIE))
        self.signs = np.where(before, before * (before * coef > 0), entering)
        return int(np.count_nonzero(self.signs != before))


class _Capped(NormModel):
    """q = ∞: the coefficients with a sign share the largest size."""

    def size(self, coef: Vector) -> float:
        return float(self.signs @ coef) / max(int(np.count_nonzero(self.signs)), 1)

    def freedom(self) -> int:
        return int(np.count_nonzero(self.signs == 0)) + 1

    def expand(self, coef: Vector, size: float) -> Expansion:
        slope = self.signs / np.count_nonzero(self.signs)
        return Expansion(np.arange(len(coef)), slope, slope, RIGID * np.abs(slope), RIGID)

    def snap(self, coef: Vector) -> Vector:
        return np.where(self.signs, self.signs * self.size(coef), coef)

    def update(self, coef: Vector, correlations: Vector, threshold: float) -> int:
        """A coefficient that is pulled inwards leaves, and one that passed the others enters."""
        before, entering = self.signs, np.sign(coef) * (np.abs(coef) > self.size(coef) * (1 + TIE))
        self.signs = np.where(before, before * (before * correlations > -TIE * threshold), entering)
        return int(np.count_nonzero(self.signs != before))


class _Smooth(NormModel):
    """Any other q, where |slope|^p = |β/t|^q.

    For q < 2 the slope is steep near βⱼ = 0, so a step overshoots. If a coefficient passed zero while the last
    expansion predicts that its slope did not, the next one is made at that predicted slope.
    """

    def __init__(self, signs: Vector, q: float) -> None:
        super().__init__(signs)
        self.q, self.p = q, dual_exponent(q)
        self.last: tuple[Vector, Vector] | None = None

    def size(self, coef: Vector) -> float:
        return norm(coef, self.q)

    def expand(self, coef: Vector, size: float) -> Expansion:
        q, direction = self.q, coef / size
        slope = np.copysign(np.abs(direction) ** (q - 1), direction)
        if q < 2 and self.last is not None:
            last_slope, last_curvatures = self.last
            predicted = (2 - q) * last_slope + last_curvatures * direction
            slope = np.where(predicted * direction > 0, slope, predicted)
            slope /= norm(slope, self.p)
        curvatures = np.minimum((q - 1) * np.abs(slope) ** (2 - self.p), RIGID)
        self.last = slope, curvatures
        gradient = slope + curvatures * direction - (q - 1) * (slope @ direction) * slope
        return Expansion(np.arange(len(coef)), slope, gradient, curvatures, q - 1)


def norm_model(q: float, signs: Vector) -> NormModel:
    if q == 1:
        return _Sparse(signs)
    if q == 2:
        return NormModel(signs)
    return _Capped(signs) if math.isinf(q) else _Smooth(signs, q)


def gradient_signs(coef: Vector, q: float) -> Vector:
    """The signs of the norm's gradient at β. For q = ∞ only the largest coefficients have one."""
    if math.isinf(q):
        return np.sign(coef) * (np.abs(coef) > NEARLY_LARGEST * norm(coef, q))
    return np.sign(coef)
