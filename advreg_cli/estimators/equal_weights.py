import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import theory
from ..datasets.base import DataModel
from ..datasets.latent import Latent
from ..datasets.sample import Sample
from ..solvers.fit import Fit
from .base import Estimator


class EqualWeights(Estimator):
    """The mean of the unscaled features, whatever the data: each weight is η/m, so 1/√m under `sqrt`."""

    name = "equal-weights"

    def fit(self, sample: Sample, companions: Sequence[Any]) -> Fit:
        return Fit(np.full(sample.design.m, 1 / sample.design.m))

    def predict(self, data: DataModel) -> theory.Limit:
        if isinstance(data, Latent):
            raise theory.NoTheory("the risk of equal weights on latent data depends on the draw of W")
        return super().predict(data)

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        # In the other models the vector of ones lies in the first eigenspace.
        m, variance, groups = population.m, population.levels[0].variance, population.coordinates
        mean_entry = 0.0 if isinstance(groups, str) else sum(g.count * g.parts[0] for g in groups) / m
        risk = population.null_risk + variance * (1 / m - 2 * mean_entry)
        return theory.Limit(risk, lambda q: math.pow(m, 1 / q - 1))
