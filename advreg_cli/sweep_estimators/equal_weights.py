import numpy as np

from .. import theory
from ..datasets.sample import Sample
from ..solvers.fit import Fit
from .base import Estimate, Estimator


class EqualWeights(Estimator):
    """The mean of the unscaled features, whatever the data: each weight is η/m, so 1/√m under `sqrt`."""

    name = "equal-weights"

    def estimate(self, sample: Sample) -> Estimate:
        return Estimate(Fit(np.full(sample.design.m, 1 / sample.design.m)))

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.equal_weights(population)
