from collections.abc import Callable
from typing import Self

import numpy as np

from .. import theory
from .covariances import Identity
from .linear import LinearModel
from .sample import Sample


class Isotropic(LinearModel):
    """Independent features: x ~ N(0, I) and y = x·β + noise."""

    name = "isotropic"

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        return self.draw_linear(Identity(), rng)

    def build_population(self) -> theory.Population:
        return isotropic_population(self)


def isotropic_population(model: LinearModel) -> theory.Population:
    """The population of a model whose features have the covariance I."""
    if not model.formulas():
        return theory.isotropic(model.m, *model.signal_and_noise(), model.equal_entries())
    direction = model.listed_direction()
    return theory.gaussian(np.ones(model.m), *model.signal_and_noise(), direction)
