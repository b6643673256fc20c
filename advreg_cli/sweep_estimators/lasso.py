from pydantic import Field

from .. import theory
from ..fitting import methods
from .regularised import Penalty, Regularised


class Lasso(Regularised):
    """Minimises the mean squared error + penalty·‖β‖₁, Eq. (35)."""

    name = "lasso"
    cost = 4

    penalty: Penalty = Field(description="Twice scikit-learn's `alpha`. `cv` chooses it on each draw, by five folds.")

    @property
    def method(self) -> methods.Lasso:
        return methods.Lasso()

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.lasso(population, n, self.given_strength)
