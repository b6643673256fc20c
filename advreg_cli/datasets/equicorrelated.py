import math
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from .. import theory
from ..parameters import NonNegative
from .linear import LinearModel
from .sample import Sample


class Equicorrelated(LinearModel):
    """Features of unit variance with correlation `rho` between any two, and y = x·β + noise."""

    name = "equicorrelated"

    rho: NonNegative = Field(0.5, lt=1, description="Correlation between any two features.")

    def draw(self, rng: np.random.Generator) -> Callable[[Any], Sample]:
        X, rho = rng.standard_normal((self.n, self.m)), self.rho
        # The square root of the covariance stretches the direction of the ones.
        common = (math.sqrt(1 + (self.m - 1) * rho) - math.sqrt(1 - rho)) * X.mean(axis=1, keepdims=True)
        X *= math.sqrt(1 - rho)
        X += common
        return self.respond(X, rng, lambda v: float((1 - rho) * (v @ v) + rho * v.sum() ** 2))

    def population(self) -> theory.Population:
        return theory.equicorrelated(self.m, self.r2, self.sigma2, self.rho, self.support(self.m))
