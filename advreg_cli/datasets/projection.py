import math
from collections.abc import Callable
from typing import Self

import numpy as np
from pydantic import Field

from .. import theory
from ..array_types import Vector
from ..attacks import norm
from ..parameters import NonNegative
from ..solvers.design import Design
from .isotropic import isotropic_population
from .linear import LinearModel
from .sample import Sample, gaussian_score


class Projection(LinearModel):
    """β projected on a uniformly random subspace of dimension n, which is the minimum-norm fit of
    noiseless isotropic data. It is drawn from its exact law, with no matrix."""

    name = "projection"
    only_estimators = ("min-norm",)

    sigma2: NonNegative = Field(0.0, le=0, description="Always 0.")

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        projected = direction = self.draw_direction(rng)
        if self.m > self.n:
            # Φβ = B·β + √(B(1 − B))·w, with B ~ Beta(n/2, (m − n)/2) and w a uniform unit vector ⊥ β.
            kept, across = rng.beta(self.n / 2, (self.m - self.n) / 2), rng.standard_normal(self.m)
            across -= (across @ direction) * direction
            projected = kept * direction + math.sqrt(kept * (1 - kept)) / norm(across, 2) * across
        return lambda model: _Projected(math.sqrt(model.r2) * direction, math.sqrt(model.r2) * projected)

    def build_population(self) -> theory.Population:
        return isotropic_population(self)

    def draw_entries(self) -> float:
        return 3 * self.m


class _Projected(Sample):
    """A sample that knows its minimum-norm fit. In place of the rows that were never drawn it has one row of zeros."""

    def __init__(self, truth: Vector, projected: Vector) -> None:
        score = gaussian_score(lambda coef: norm(coef - truth, 2) ** 2)
        super().__init__(Design(np.zeros((1, len(truth)))), np.zeros(1), score, truth)
        self.projected = projected

    def ridge(self, penalty: float) -> Vector:
        return self.projected
