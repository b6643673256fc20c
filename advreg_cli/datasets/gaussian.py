from collections.abc import Callable
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from .. import theory
from ..array_types import Vector
from ..formulas import Formula
from .covariances import Diagonal, Rotated
from .feature_formulas import every_feature, probed_features, variances
from .linear import LinearModel
from .rotations import RandomRotation
from .sample import Sample


class Gaussian(LinearModel):
    """Independent features with any variances, or the same in a random basis, and y = x·β + noise."""

    name = "gaussian"

    spectrum: Annotated[str, BeforeValidator(lambda value: str(Formula(str(value))))] = Field(
        "1", description="The variance of feature i, for i from 1 to m: a formula of i and the data point, as `i^-0.5`."
    )
    rotate: bool = Field(
        False,
        description="Turn the features and β by a new random rotation in each draw. `spectrum` and `beta` then "
        "describe the eigenvectors of the covariance.",
    )

    @model_validator(mode="after")
    def _check_spectrum(self) -> Self:
        variances(self.spectrum, self.formula_numbers(), probed_features(self.m))
        return self

    def formulas(self) -> list[str]:
        return [*super().formulas(), self.spectrum]

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        if not self.rotate:
            return self.draw_linear(Diagonal(self._variances()), rng)
        rotation = RandomRotation(self.m, rng)
        return self.draw_linear(Rotated(self._variances(), rotation), rng, rotation.turn)

    def build_population(self) -> theory.Population:
        direction = self.listed_direction()
        return theory.gaussian(self._variances(), self.r2, self.sigma2, direction, rotate=self.rotate)

    def _variances(self) -> Vector:
        return variances(self.spectrum, self.formula_numbers(), every_feature(self.m))
