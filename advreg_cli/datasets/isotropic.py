from collections.abc import Callable
from typing import Any

import numpy as np

from .. import theory
from .linear import LinearModel
from .sample import Sample


class Isotropic(LinearModel):
    """Independent features: x ~ N(0, I) and y = x·β + noise."""

    name = "isotropic"

    def draw(self, rng: np.random.Generator) -> Callable[[Any], Sample]:
        return self.respond(rng.standard_normal((self.n, self.m)), rng, lambda v: float(v @ v))

    def population(self) -> theory.Population:
        return theory.isotropic(self.m, *self.signal_and_noise(), self.support(self.m))
