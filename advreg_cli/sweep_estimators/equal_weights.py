import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import theory
from ..datasets.sample import Sample
from ..solvers.fit import Fit
from .base import Estimator


class EqualWeights(Estimator):
    """The mean of the unscaled features, whatever the data: each weight is η/m, so 1/√m under `sqrt`."""

    name = "equal-weights"

    def fit(self, sample: Sample, companions: Sequence[Any]) -> Fit:
        return Fit(np.full(sample.design.m, 1 / sample.design.m))

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        m, variance, groups = population.m, population.levels[0].variance, population.coordinates
        if isinstance(groups, str) and not population.is_isotropic:
            raise theory.NoTheory("on correlated features the risk of equal weights depends on the draw")
        # In the models that remain, the vector of ones lies in the first eigenspace.
        mean_entry = 0.0 if isinstance(groups, str) else sum(g.count * g.parts[0] for g in groups) / m
        risk = population.null_risk + variance * (1 / m - 2 * mean_entry)
        return theory.Limit(risk, lambda q: math.pow(m, 1 / q - 1))
