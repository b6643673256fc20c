import math
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from .. import theory
from ..array_types import Vector
from ..attacks import gaussian_abs_error, norm
from ..parameters import NonNegative
from ..solvers.fit import Fit
from .linear import LinearModel
from .sample import Sample


class Projection(LinearModel):
    """β projected on a uniformly random subspace of dimension n, which is the minimum-norm fit of
    noiseless isotropic data. It is drawn from its exact law, with no matrix."""

    name = "projection"
    only_estimators = ("min-norm",)

    sigma2: NonNegative = Field(0.0, le=0, description="Always 0.")

    def draw(self, rng: np.random.Generator) -> Callable[[Any], Sample]:
        projected = direction = self.direction(self.m, rng)
        if self.m > self.n:
            # Φβ = B·β + √(B(1 − B))·w, with B ~ Beta(n/2, (m − n)/2) and w a uniform unit vector ⊥ β.
            kept, across = rng.beta(self.n / 2, (self.m - self.n) / 2), rng.standard_normal(self.m)
            across -= (across @ direction) * direction
            projected = kept * direction + math.sqrt(kept * (1 - kept)) / norm(across, 2) * across
        return lambda model: _Projected(math.sqrt(model.r2) * direction, math.sqrt(model.r2) * projected)

    def population(self) -> theory.Population:
        return theory.isotropic(self.m, self.r2, 0.0, self.support(self.m))

    def draw_entries(self) -> float:
        return 3 * self.m


class _Projected(Sample):
    def __init__(self, truth: Vector, projected: Vector) -> None:
        risk = norm(truth - projected, 2) ** 2
        self.truth = truth
        self.projected, self.score = projected, lambda fit: (risk, gaussian_abs_error(risk))

    def ridge(self, penalty: float) -> Vector:
        return self.projected

    def residual(self, fit: Fit) -> Vector:
        return np.zeros(1)
