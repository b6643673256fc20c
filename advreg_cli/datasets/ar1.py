from collections.abc import Callable
from typing import Self

import numpy as np
from pydantic import Field

from .. import theory
from ..parameters import Number
from .covariances import Chain
from .linear import LinearModel
from .sample import Sample


class Ar1(LinearModel):
    """A chain of features of unit variance, with correlation `rho`^|i − j| between features i and j, and
    y = x·β + noise."""

    name = "ar1"

    rho: Number = Field(0.5, gt=-1, lt=1, description="Correlation between neighbouring features.")

    def idle_keys(self) -> dict[str, str]:
        return super().idle_keys() | ({"rho": "there is only one feature"} if self.m == 1 else {})

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        return self.draw_linear(Chain(self.m, self.rho), rng)

    def build_population(self) -> theory.Population:
        return theory.ar1(self.m, self.r2, self.sigma2, self.rho, self.listed_direction())
