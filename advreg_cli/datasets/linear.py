"""The keys that the Gaussian models with a true parameter share."""

import math
from collections.abc import Callable
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from ..array_types import Vector
from ..attacks import norm
from ..errors import InputError, suggest
from ..formulas import Formula
from ..parameters import Count, NonNegative
from ..parsing import read_word
from ..solvers.design import Design
from ..theory.arguments import check_listed_features
from .base import DataModel
from .covariances import Covariance
from .feature_formulas import every_feature, finite_values, probed_features
from .sample import Sample

DIRECTIONS = ("random", "constant", "sparse")


def _read_beta(value: object) -> str:
    word = str(read_word(value))
    if word in DIRECTIONS:
        return word
    if word.isalpha() and len(word) > 2:  # longer than any variable that would do as a whole formula
        raise ValueError(f"expected random, constant, sparse or a formula of i. {suggest(word, DIRECTIONS)}")
    return str(Formula(str(value)))


class LinearModel(DataModel):
    """A model whose y is linear in a true parameter, plus noise."""

    # The key that gives the length of the true parameter.
    parameter_size_key: ClassVar[str] = "m"

    r2: NonNegative = Field(1.0, description="Squared length of the true parameter (β, or θ if latent).")
    sigma2: NonNegative = Field(1.0, description="Variance of the noise in y.")
    beta: Annotated[str, BeforeValidator(_read_beta)] = Field(
        "random",
        description="The direction of the true parameter: `random` (uniform on the sphere), `constant` (all entries "
        "equal), `sparse`, or a formula for entry i, such as `i^-1`. It is scaled to the squared length `r2`.",
    )
    nonzeros: Count = Field(
        1, description="How many leading entries of a sparse parameter are equal and non-zero. Implies `beta: sparse`."
    )

    @model_validator(mode="before")
    @classmethod
    def _nonzeros_imply_sparse(cls, values: dict[str, object]) -> dict[str, object]:
        return {"beta": "sparse", **values} if "nonzeros" in values else values

    @model_validator(mode="after")
    def _check_beta(self) -> Self:
        if self.beta not in DIRECTIONS:
            features = probed_features(self.parameter_size)
            if len(features) == self.parameter_size:
                self.fixed_direction()
            else:  # the entries that are not probed may be the non-zero ones
                finite_values("beta", self.beta, self.formula_numbers(), features)
        return self

    @property
    def parameter_size(self) -> int:
        return getattr(self, self.parameter_size_key)

    @property
    def response_keys(self) -> frozenset[str]:
        in_formulas = {name for text in self.formulas() for name in Formula(text).names}
        return frozenset({"r2", "sigma2"} - in_formulas)

    def formulas(self) -> list[str]:
        """The text of each formula of the features in this model."""
        return [] if self.beta in DIRECTIONS else [self.beta]

    def formula_numbers(self) -> dict[str, float]:
        """What those formulas may name, beside i."""
        numbers = {key: value for key, value in self.parameters().items() if type(value) in (int, float)}
        del numbers["nonzeros"]
        return numbers | {"ratio": self.m / self.n}

    def idle_keys(self) -> dict[str, str]:
        if self.r2 == 0:
            return dict.fromkeys(["beta", "nonzeros"], "with r2: 0 the true parameter is zero")
        if self.beta != "sparse":
            return {"nonzeros": "it needs beta: sparse"}
        if self.nonzeros > self.parameter_size:
            return {
                "nonzeros": f"the true parameter has only {self.parameter_size_key} = {self.parameter_size} entries"
            }
        return {}

    def equal_entries(self) -> int | None:
        """The number of non-zero entries of a constant or sparse parameter, and None for any other."""
        return {"constant": self.parameter_size, "sparse": min(self.nonzeros, self.parameter_size)}.get(self.beta)

    def fixed_direction(self) -> Vector | None:
        """The true parameter up to its length, or None if it is random."""
        if self.beta == "random":
            return None
        features = every_feature(self.parameter_size)
        if (count := self.equal_entries()) is not None:
            return (features <= count).astype(float)
        entries = finite_values("beta", self.beta, self.formula_numbers(), features)
        if not entries.any():
            raise InputError(f"beta: {self.beta} is 0 at every i up to {len(features)}", "For no signal, set r2: 0.")
        return entries / np.abs(entries).max()

    def listed_direction(self) -> Vector | None:
        """`fixed_direction` for the theory, which may be asked about sizes that no memory holds."""
        check_listed_features(self.m)
        return self.fixed_direction()

    def draw_direction(self, rng: np.random.Generator) -> Vector:
        """The true parameter, at length 1."""
        vector = self.fixed_direction()
        if vector is None:
            vector = rng.standard_normal(self.parameter_size)
        return vector / norm(vector, 2)

    def signal_and_noise(self) -> tuple[float, float]:
        """‖β‖² and the variance of what the features cannot explain."""
        return self.r2, self.sigma2

    def draw_linear(
        self, covariance: Covariance, rng: np.random.Generator, turn: Callable[[Vector], Vector] = lambda beta: beta
    ) -> Callable[[Self], Sample]:
        """`draw` for features of this covariance, and y = x·β + noise. `turn` takes β to the basis of the features."""
        X = covariance.correlate(rng.standard_normal((self.n, self.m)))
        design, noise, direction = Design(X), rng.standard_normal(self.n), turn(self.draw_direction(rng))
        signal = X @ direction

        def sample(model: LinearModel) -> Sample:
            r2, sigma2 = model.signal_and_noise()
            y = math.sqrt(r2) * signal + math.sqrt(sigma2) * noise
            return Sample.linear(design, y, covariance, math.sqrt(r2) * direction, sigma2)

        return sample
