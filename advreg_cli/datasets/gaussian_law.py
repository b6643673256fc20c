"""A Gaussian linear model given by its covariance, β and σ², as a data plug-in may give it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .. import theory
from ..array_types import Matrix, Vector
from ..input_checks import number_at_least
from ..solvers.design import Design
from ..theory.covariance_checks import checked_covariance
from .covariances import Covariance, Dense, Diagonal
from .sample import Sample


@dataclass(frozen=True, eq=False)
class GaussianLaw:
    """x ~ N(0, Σ) and y = x·β + N(0, σ²). `entries` is Σ, or its diagonal if it has nothing else."""

    entries: Matrix | Vector
    covariance: Covariance
    beta: Vector
    sigma2: float

    @classmethod
    def from_arrays(cls, covariance: ArrayLike, beta: ArrayLike, sigma2: float) -> Self:
        """Check the three, and raise InputError with the cause. `covariance` is a matrix, or a vector of variances."""
        entries, truth = checked_covariance(covariance, beta)
        noise = number_at_least("sigma2", sigma2, 0)
        return cls(entries, Diagonal(entries) if entries.ndim == 1 else Dense(entries), truth, noise)

    @property
    def m(self) -> int:
        return len(self.beta)

    def sample(self, n: int, rng: np.random.Generator) -> Sample:
        """Draw n rows."""
        X = self.covariance.correlate(rng.standard_normal((n, self.m)))
        y = X @ self.beta + math.sqrt(self.sigma2) * rng.standard_normal(n)
        return Sample.linear(Design(X), y, self.covariance, self.beta, self.sigma2)

    def population(self) -> theory.Population:
        return self._population

    @cached_property
    def _population(self) -> theory.Population:
        return theory.from_covariance(self.entries, self.beta, self.sigma2)
