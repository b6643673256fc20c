import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from pydantic import Field

from .. import theory
from ..array_types import Matrix, Vector
from ..parameters import Count
from ..solvers.design import Design
from .linear import LinearModel
from .sample import Sample


class Latent(LinearModel):
    """Noisy views of d hidden factors: x = Wz + u and y = θ·z + ξ, with WᵀW = (m/d)·I, Eq. (31) and
    (32). For m < d, where that is impossible, WWᵀ = I."""

    name = "latent"

    d: Count = Field(20, description="Hidden factors.")

    def draw(self, rng: np.random.Generator) -> Callable[[Any], Sample]:
        loadings, factors = self._loadings(rng), rng.standard_normal((self.n, self.d))
        X = rng.standard_normal((self.n, self.m))
        # X += ZWᵀ, without a second matrix of that size.
        X = scipy.linalg.blas.dgemm(1.0, loadings, factors.T, 1.0, X.T, overwrite_c=1).T
        design, noise, direction = Design(X), rng.standard_normal(self.n), self.direction(self.d, rng)

        def sample(model: Latent) -> Sample:
            theta = math.sqrt(model.r2) * direction

            def risk(coef: Vector) -> float:
                missed = coef @ loadings - theta
                return model.sigma2 + float(missed @ missed + coef @ coef)

            truth = loadings @ theta / (1 + max(self.m / self.d, 1))
            return Sample.gaussian(design, factors @ theta + math.sqrt(model.sigma2) * noise, risk, truth)

        return sample

    def _loadings(self, rng: np.random.Generator) -> Matrix:
        gaussian = rng.standard_normal((min(self.m, self.d), max(self.m, self.d))).T
        basis, triangle = scipy.linalg.qr(gaussian, mode="economic", overwrite_a=True, check_finite=False)
        # Fixing the signs makes the basis uniform.
        basis *= np.sign(triangle.diagonal()) * math.sqrt(max(self.m / self.d, 1))
        return basis if self.m >= self.d else basis.T

    def population(self) -> theory.Population:
        return theory.latent(self.m, self.r2, self.sigma2, self.d)

    def draw_entries(self) -> float:
        return self.n * self.m + (self.n + self.m) * self.d
