from collections.abc import Callable
from typing import Self

import numpy as np

from .. import theory
from ..solvers.design import Design
from .base import DataModel
from .sample import Sample


class WeakFeatures(DataModel):
    """Many noisy copies of the target: y ~ N(0, 1) and x = y·1 + N(0, I), Eq. (9) before scaling."""

    name = "weak-features"

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        X, y = rng.standard_normal((self.n, self.m)), rng.standard_normal(self.n)
        X += y[:, None]
        truth = np.full(self.m, 1 / (self.m + 1))
        sample = Sample.gaussian(Design(X), y, lambda coef: float((coef.sum() - 1) ** 2 + coef @ coef), truth)
        return lambda model: sample

    def build_population(self) -> theory.Population:
        return theory.weak_features(self.m)
