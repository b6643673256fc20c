from pydantic import Field

from .. import theory
from ..fitting import methods
from .regularised import Penalty, Regularised


class Ridge(Regularised):
    """Minimises the mean squared error + penalty·‖β‖₂², Eq. (34)."""

    name = "ridge"
    strength_power = 2

    penalty: Penalty = Field(
        description="scikit-learn's `alpha` divided by n. `cv` chooses it on each draw, by five folds."
    )

    @property
    def method(self) -> methods.Ridge:
        return methods.Ridge()

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.ridge(population, n, self.given_strength)
