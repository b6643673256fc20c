from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field

from .. import theory
from ..datasets.sample import Sample
from ..parameters import NonNegative
from ..solvers.fit import Fit
from ..solvers.lasso import LassoPath
from .base import Estimator


class Lasso(Estimator):
    """Minimises the mean squared error + penalty·‖β‖₁, Eq. (35)."""

    name = "lasso"
    cost = 4

    penalty: NonNegative = Field(description="Twice scikit-learn's `alpha`.")

    def unscaled(self, eta: float) -> Self:
        return self.model_copy(update={"penalty": self.penalty * eta})

    def fit(self, sample: Sample, companions: Sequence[Any]) -> Fit:
        path = sample.shared("lasso", lambda: LassoPath(sample.design, sample.y, [c.penalty for c in companions]))
        return path.fit(self.penalty)

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.lasso(population, n, self.penalty)
