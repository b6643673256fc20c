"""How the eigenvectors of the covariance lie among the features.

The risk of ridge and its ℓ2 norm depend on the spectrum alone. Other norms, and the sparse estimators, single out the
features, so they need a basis as well.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from ..array_types import Matrix, Vector


@dataclass(frozen=True)
class RandomBasis:
    """The eigenvectors, and β with them, are turned by a uniformly random rotation.

    Parameters
    ----------
    fixed_directions : int, default 0
        The number of eigenvectors that are not random after all, as the vector of ones for equicorrelated features.
    """

    fixed_directions: int = 0


@dataclass(frozen=True)
class FeatureBasis:
    """The features are independent, so they are the eigenvectors. In a level, the entries of β are equal in size."""


@dataclass(frozen=True, eq=False)
class KnownBasis:
    """Fixed eigenvectors and a fixed β, for groups of features that are alike.

    `parts` and `shares` have a row for each group and a column for each level. They hold the group's entry of the
    projection of β on that level, and its entry on the diagonal of the projector.
    """

    counts: Vector
    parts: Matrix
    shares: Matrix


@dataclass(frozen=True, eq=False)
class ChainBasis:
    """The eigenvectors of AR(1) features: sinusoids, which load all features alike. `beta` is None if random."""

    rho: float
    beta: Vector | None

    def shrunk_beta(self, kappa: float) -> Vector:
        """Σ(Σ + κ)⁻¹β, which is (I + κΣ⁻¹)⁻¹β with a tridiagonal Σ⁻¹."""
        assert self.beta is not None
        bands = np.empty((2, len(self.beta)))
        bands[0], bands[1] = 1 + self.rho**2, -self.rho
        bands[0, [0, -1]] = 1
        bands *= kappa / (1 - self.rho**2)
        bands[0] += 1
        return scipy.linalg.solveh_banded(bands, self.beta, lower=True)


Basis = RandomBasis | FeatureBasis | KnownBasis | ChainBasis
