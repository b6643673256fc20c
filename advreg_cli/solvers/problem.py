"""The one problem that the iterative methods solve, for adversarial training and the lasso alike:

    minimise  ½ Σ (|rᵢ| + dᵢ·t)² + λ·t,      r = y − Aθ,      t = ‖β‖_q.

The matrix A holds some or all columns of X, followed by the basis Q of the fixed columns, and θ holds β followed by
their free coefficients. Adversarial training has the radii d = δ·w and λ = 0. The lasso has d = 0 and q = 1.

The KKT conditions use the multipliers u, the row losses a = |r| + d·t, and the *threshold* B = d·a + λ:

    uᵢ = aᵢ·sign(rᵢ), or |uᵢ| ≤ aᵢ where rᵢ = 0;      Xᵀu = B·(a subgradient of ‖β‖_q);      Qᵀu = 0.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..array_types import Vector
from ..attacks import dual_exponent, norm
from .data import Data, Point
from .design import Design


class Quality(IntEnum):
    """How good a guess is likely to be."""

    WARM = 0  # the exact fit of a nearby problem
    ROUGH = 1  # it tells which columns matter
    FAIR = 2  # most signs are right
    CLOSE = 3  # nearly all signs are right
    CONVERGED = 4  # it may be good enough as it is


class Guess(NamedTuple):
    """θ, its residual and u, with the likely signs of the residuals and of the norm's gradient at the optimum."""

    theta: Vector
    residual: Vector
    dual: Vector
    row_signs: Vector
    column_signs: Vector
    method: str
    quality: Quality


@dataclass(frozen=True)
class Loss:
    """What is minimised: the radii d, the penalty λ, and the p whose dual norm measures β.

    `share` is the strength, as a share of the least one that gives β̂ = 0. It sets the scale of starts and steps.
    """

    radii: Vector
    penalty: float
    p: float
    share: float

    @cached_property
    def q(self) -> float:
        return dual_exponent(self.p)

    @cached_property
    def radii_squared(self) -> float:
        """‖d‖²."""
        return float(self.radii @ self.radii)

    @property
    def attacks(self) -> bool:
        """False for the lasso."""
        return self.radii_squared > 0

    def at_share(self, share: float) -> "Loss":
        factor = share / self.share
        return Loss(factor * self.radii, factor * self.penalty, self.p, share)

    def threshold(self, residual: Vector, size: float) -> float:
        """B, at a point with this residual and ‖β‖_q."""
        return float(self.radii @ np.abs(residual)) + self.radii_squared * size + self.penalty


@dataclass(frozen=True)
class Problem:
    """A loss on the matrix A, of which the first m columns are penalised. `target_products` is Aᵀy."""

    design: Design
    y: Vector
    m: int
    loss: Loss
    target_products: Vector

    @classmethod
    def on_all_columns(cls, data: Data, loss: Loss) -> "Problem":
        return cls(data.whole, data.y, data.m, loss, data.whole_products)

    def size(self, theta: Vector) -> float:
        """t."""
        return norm(theta[: self.m], self.loss.q)

    def residual(self, theta: Vector) -> Vector:
        return self.y - self.design.times(theta)

    def with_free(self, coef: Vector, residual: Vector) -> Vector:
        """θ for this β and r. Since y and X are orthogonal to Q, its coefficients are −Qᵀr."""
        if self.m == self.design.m:
            return coef
        return np.concatenate((coef, -self.design.transposed_times(residual)[self.m :]))

    def point(self, theta: Vector, dual: Vector, method: str) -> Point:
        return Point(theta[: self.m], theta[self.m :], dual, method)

    def rounded_point(self, guess: Guess) -> Point:
        """The guess as a proposal. For q = 1, the coefficients without a sign become exact zeros."""
        point = self.point(guess.theta, guess.dual, guess.method)
        return point._replace(coef=np.where(guess.column_signs, point.coef, 0.0)) if self.loss.q == 1 else point
