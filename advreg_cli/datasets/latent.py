import math
from collections.abc import Callable
from typing import Self

import numpy as np
import scipy
from pydantic import Field

from .. import theory
from ..array_types import Matrix, Vector
from ..parameters import Count
from ..solvers.design import Design
from .linear import LinearModel
from .rotations import random_orthonormal
from .sample import Sample


class Latent(LinearModel):
    """Noisy views of d hidden factors: x = Wz + u and y = θ·z + ξ, with WᵀW = (m/d)·I, Eq. (31) and
    (32). For m < d, where that is impossible, WWᵀ = I. W is random, so a sparse θ does not make β sparse."""

    name = "latent"
    parameter_size_key = "d"

    d: Count = Field(20, description="Hidden factors.")

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        loadings, factors = self._draw_loadings(rng), rng.standard_normal((self.n, self.d))
        X = rng.standard_normal((self.n, self.m))
        # X += ZWᵀ, without a second matrix of that size.
        X = scipy.linalg.blas.dgemm(alpha=1.0, a=loadings, b=factors.T, beta=1.0, c=X.T, overwrite_c=True).T
        design, noise, direction = Design(X), rng.standard_normal(self.n), self.draw_direction(rng)

        def sample(model: Latent) -> Sample:
            theta = math.sqrt(model.r2) * direction

            def risk(coef: Vector) -> float:
                missed = coef @ loadings - theta
                return model.sigma2 + float(missed @ missed + coef @ coef)

            best_linear = loadings @ theta / (1 + self._factor_variance)
            return Sample.gaussian(design, factors @ theta + math.sqrt(model.sigma2) * noise, risk, best_linear)

        return sample

    @property
    def _factor_variance(self) -> float:
        """The non-zero eigenvalue of WWᵀ."""
        return max(self.m / self.d, 1)

    def _draw_loadings(self, rng: np.random.Generator) -> Matrix:
        basis = random_orthonormal(max(self.m, self.d), min(self.m, self.d), rng)
        basis *= math.sqrt(self._factor_variance)
        return basis if self.m >= self.d else basis.T

    def build_population(self) -> theory.Population:
        return theory.latent(self.m, self.r2, self.sigma2, self.d)

    def draw_entries(self) -> float:
        return self.n * self.m + (self.n + self.m) * self.d
