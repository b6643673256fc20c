from collections.abc import Callable
from typing import Self

import numpy as np
from pydantic import Field

from .. import theory
from ..parameters import NonNegative
from .covariances import EqualCorrelation
from .linear import LinearModel
from .sample import Sample


class Equicorrelated(LinearModel):
    """Features of unit variance with correlation `rho` between any two, and y = x·β + noise."""

    name = "equicorrelated"

    rho: NonNegative = Field(0.5, lt=1, description="Correlation between any two features.")

    def idle_keys(self) -> dict[str, str]:
        return super().idle_keys() | ({"rho": "there is only one feature"} if self.m == 1 else {})

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        return self.draw_linear(EqualCorrelation(self.rho), rng)

    def build_population(self) -> theory.Population:
        direction = self.listed_direction() if self.formulas() else None
        return theory.equicorrelated(self.m, self.r2, self.sigma2, self.rho, self.equal_entries(), beta=direction)
