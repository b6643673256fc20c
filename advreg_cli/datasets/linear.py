"""The keys that the Gaussian models with a true parameter share."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ..array_types import Matrix, Vector
from ..attacks import norm
from ..parameters import AsWord, Count, NonNegative
from ..solvers.design import Design
from .base import DataModel
from .sample import Sample


class LinearModel(DataModel):
    response_keys = frozenset({"r2", "sigma2"})

    r2: NonNegative = Field(1.0, description="Squared length of the true parameter (β, or θ if latent).")
    sigma2: NonNegative = Field(1.0, description="Variance of the noise in y.")
    beta: Annotated[Literal["random", "constant", "sparse"], AsWord] = Field(
        "random", description="The true parameter: uniform on the sphere, all entries equal, or sparse."
    )
    nonzeros: Count = Field(1, description="For a sparse parameter, how many leading entries are equal and non-zero.")

    def support(self, size: int) -> int | None:
        """The number of non-zero entries of a fixed parameter; None for a random one."""
        return {"random": None, "constant": size, "sparse": min(self.nonzeros, size)}[self.beta]

    def direction(self, size: int, rng: np.random.Generator) -> Vector:
        count = self.support(size)
        vector = rng.standard_normal(size) if count is None else (np.arange(size) < count).astype(float)
        return vector / norm(vector, 2)

    def signal_and_noise(self) -> tuple[float, float]:
        """‖β‖² and the variance of what the features cannot explain."""
        return self.r2, self.sigma2

    def respond(
        self, X: Matrix, rng: np.random.Generator, variance_along: Callable[[Vector], float]
    ) -> Callable[[Any], Sample]:
        """The samples with y = Xβ + noise, where `variance_along(v)` is vᵀ·Cov x·v."""
        design, noise, direction = Design(X), rng.standard_normal(self.n), self.direction(self.m, rng)
        signal = X @ direction

        def sample(model: LinearModel) -> Sample:
            r2, sigma2 = model.signal_and_noise()
            truth, y = math.sqrt(r2) * direction, math.sqrt(r2) * signal + math.sqrt(sigma2) * noise
            return Sample.gaussian(design, y, lambda coef: sigma2 + variance_along(coef - truth), truth)

        return sample
