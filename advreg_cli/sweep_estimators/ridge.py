from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field

from .. import theory
from ..datasets.sample import Sample
from ..parameters import NonNegative
from ..solvers.fit import Fit
from .base import Estimator


class Ridge(Estimator):
    """Minimises the mean squared error + penalty·‖β‖₂², Eq. (34)."""

    name = "ridge"

    penalty: NonNegative = Field(description="scikit-learn's `alpha` divided by n.")

    def unscaled(self, eta: float) -> Self:
        return self.model_copy(update={"penalty": self.penalty * eta**2})

    def fit(self, sample: Sample, companions: Sequence[Any]) -> Fit:
        return Fit(sample.ridge(self.penalty))

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.ridge(population, n, self.penalty)
