from .. import theory
from ..datasets.sample import Sample
from ..solvers.fit import Fit
from .base import Estimate, Estimator


class MinNorm(Estimator):
    """Least squares; of many solutions, the one of least ℓ2 norm, Eq. (11)."""

    name = "min-norm"

    @property
    def training_radius(self) -> float:
        return 0.0

    def estimate(self, sample: Sample) -> Estimate:
        return Estimate(Fit(sample.ridge(0.0)))

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.ridge(population, n)
