from typing import Self

from pydantic import Field

from .. import theory
from ..datasets.base import DataModel
from ..datasets.isotropic import Isotropic
from ..datasets.sample import Sample
from ..parameters import NonNegative
from ..solvers.fit import Fit
from .base import Estimate, Estimator


class Pareto(Estimator):
    """A point of the Pareto frontier: the multiple of the true β that minimises weight·risk +
    ℓ2 adversarial risk. It is an oracle, for isotropic data."""

    name = "pareto"
    fits_with_theory = True

    delta: NonNegative = Field(description="Radius of the ℓ2 attack that the frontier is for.")
    weight: NonNegative = Field(description="Weight of the risk beside the adversarial risk.")

    def unscaled(self, eta: float) -> Self:
        return self.model_copy(update={"delta": self.delta * eta})

    def check(self, data: DataModel) -> None:
        if not isinstance(data, Isotropic) or data.sigma2 == 0:
            raise ValueError("the Pareto frontier is known for isotropic data with sigma2 > 0")

    @property
    def training_radius(self) -> float:
        return self.delta

    def estimate(self, sample: Sample) -> Estimate:
        assert sample.truth is not None
        truth = Fit(sample.truth)
        population = theory.isotropic(len(truth.coef), float(truth.coef @ truth.coef), sample.score(truth)[0])
        return Estimate(Fit(theory.frontier_shrinkage(population, self.delta, self.weight) * truth.coef))

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.frontier_point(population, self.delta, self.weight)
