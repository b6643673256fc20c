from .. import theory
from ..datasets.sample import Sample
from ..fitting.methods import Lasso
from .base import Estimate, Estimator
from .regularised import training_set


class MinL1Norm(Estimator):
    """Least squares; of many solutions, the one of least ℓ1 norm."""

    name = "min-l1-norm"
    cost = 20

    @property
    def training_radius(self) -> float:
        return 0.0

    def estimate(self, sample: Sample) -> Estimate:
        return Estimate(training_set(sample, sample.design, intercept=False).fit(Lasso(), 0.0))

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.lasso(population, n, 0.0)
