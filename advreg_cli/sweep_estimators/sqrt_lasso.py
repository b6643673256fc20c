from pydantic import Field

from .. import theory
from ..fitting import methods
from .regularised import Penalty, Regularised


class SqrtLasso(Regularised):
    """Minimises the root mean squared error + penalty·‖β‖₁. Its best penalty hardly depends on the noise level."""

    name = "sqrt-lasso"
    cost = 5

    penalty: Penalty = Field(description="The weight of ‖β‖₁. `cv` chooses it on each draw, by five folds.")

    @property
    def method(self) -> methods.SqrtLasso:
        return methods.SqrtLasso()

    def limit(self, population: theory.Population, n: int) -> theory.Limit:
        return theory.sqrt_lasso(population, n, self.given_strength)
