"""What the estimators with a strength share. They fit and choose through `TrainingSet`, as `advreg fit` does."""

import math
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..errors import NoTheory
from ..fitting.methods import Method
from ..fitting.selection import choose_strength
from ..fitting.training_set import TrainingSet
from ..parameters import size_or_word
from ..solvers.design import Design
from ..theory import Limit
from .base import Estimate, Estimator

Penalty = Annotated[float | Literal["cv"], size_or_word("cv")]


def training_set(sample: Sample, design: Design, *, intercept: bool) -> TrainingSet:
    """One for all fits of a sample, so that they share its factorisations."""
    return sample.shared((id(design), intercept), lambda: TrainingSet(design, sample.y, intercept=intercept))


class Regularised(Estimator):
    """An estimator whose strength is a number, or a word that says how to choose it on each draw."""

    strength_key: ClassVar[str] = "penalty"
    strength_power = 1

    intercept: bool = Field(False, description="Fit an intercept, which is neither penalised nor attacked.")

    @property
    def method(self) -> Method:
        raise NotImplementedError

    @property
    def setting(self) -> float | str:
        """The strength as the config gives it."""
        return getattr(self, self.strength_key)

    @property
    def given_strength(self) -> float:
        return math.nan if isinstance(self.setting, str) else self.setting

    @property
    def cross_validates(self) -> bool:
        return self.setting == "cv"

    @property
    def fitted_intercepts(self) -> int:
        return int(self.intercept)

    def unscaled(self, eta: float) -> Self:
        if eta == 1 or math.isnan(self.given_strength):  # A strength that each draw sets follows the scale by itself.
            return self
        return self.model_copy(update={self.strength_key: self.given_strength * eta**self.strength_power})

    def check(self, data: DataModel) -> None:
        super().check(data)
        if self.cross_validates and data.n < 2:
            raise ValueError("cross-validation needs at least 2 training rows")

    def estimate(self, sample: Sample) -> Estimate:
        rows, method = training_set(sample, sample.design, intercept=self.intercept), self.method
        strength = choose_strength(rows, method, self.setting)
        # Not as a path with warm starts: the last bits would depend on which other strengths are in the sweep.
        return Estimate(rows.fit(method, strength), strength)

    def predict(self, data: DataModel) -> Limit:
        self.require_given_strength()
        return super().predict(data)

    def require_given_strength(self) -> None:
        if isinstance(self.setting, str):
            raise NoTheory(f"`{self.setting}` chooses the strength anew on each draw")
