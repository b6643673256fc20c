from collections.abc import Sequence
from typing import Any

from .. import theory
from ..datasets.sample import Sample
from ..solvers.fit import Fit
from ..solvers.interpolation import min_l1_norm
from .base import Estimator


class MinL1Norm(Estimator):
    """Least squares; of many solutions, the one of least ℓ1 norm."""

    name = "min-l1-norm"
    cost = 20

    def fit(self, sample: Sample, companions: Sequence[Any]) -> Fit:
        return min_l1_norm(sample.design, sample.y)

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.lasso(population, n, 0.0)
