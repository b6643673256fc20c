"""The network θ·σ(Wx) with the shifted ReLU σ(z) = max(z, 0) − 1/√(2π), on x ~ N(0, I)."""

import math
from functools import lru_cache

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from ..errors import NoTheory
from .population import Level, Population

RELU_MEAN = 1 / math.sqrt(2 * math.pi)
# The variance of σ(G) that is not linear in G: the noise of the Gaussian-equivalent features.
NONLINEAR_VARIANCE = 1 / 4 - 1 / (2 * math.pi)
MOST_FEATURES = 4000
SPECTRUM_BINS = 64


def unit_rows(m: int, d: int, rng: np.random.Generator) -> Matrix:
    weights = rng.standard_normal((m, d))
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


def moments(weights: Matrix, gaussian: bool = False) -> tuple[Matrix, Matrix]:
    """J², for which θᵀJ²θ is the mean squared input gradient, and K, the covariance of the features
    or, if `gaussian`, of their Gaussian equivalent Wx/2 + noise."""
    cosines = weights @ weights.T
    np.clip(cosines, -1, 1, out=cosines)
    np.fill_diagonal(cosines, 1)
    gradient = np.arccos(-cosines)
    gradient *= cosines
    gradient /= 2 * math.pi
    if gaussian:
        return gradient, cosines / 4 + NONLINEAR_VARIANCE * np.eye(len(weights))
    return gradient, gradient + (np.sqrt(1 - cosines**2) - 1) / (2 * math.pi)


def random_features(m: int, d: int, r2: float = 1, sigma2: float = 1, *, gaussian: bool = False) -> Population:
    """The Gaussian linear model that m random features of d inputs act as, in the coordinates Jθ
    in which an attack on the input is an ℓ2 attack. It holds for ℓ2 adversarial training."""
    if m > MOST_FEATURES:
        raise NoTheory(f"the random-features limit is computed for at most {MOST_FEATURES} features")
    levels = tuple(Level(s, k, b * r2) for s, k, b in _unit_spectrum(m, d, gaussian))
    return Population(levels, sigma2 + max(r2 - sum(s * b for s, _, b in levels), 0.0), "unknown")


@lru_cache(maxsize=64)
def _unit_spectrum(m: int, d: int, gaussian: bool) -> list[tuple[float, float, float]]:
    """The eigenvalues of K relative to J² for one fixed draw of W, with the signal averaged over β,
    merged in narrow bins."""
    weights = unit_rows(m, d, np.random.default_rng([m, d]))
    gradient, covariance = moments(weights, gaussian)
    try:
        values, vectors = scipy.linalg.eigh(covariance, gradient, check_finite=False)
    except np.linalg.LinAlgError:
        values = np.zeros(1)
    if not values[0] > 1e-12:
        raise NoTheory("the features are linearly dependent: d is too small for this m")
    explained = ((vectors.T @ weights / 2) ** 2).sum(axis=1) / (d * values)

    def binned(amounts: Vector | None) -> Vector:
        return np.histogram(np.log(values), SPECTRUM_BINS, weights=amounts)[0]

    bins = zip(binned(None).tolist(), binned(values).tolist(), binned(explained).tolist(), strict=True)
    return [(total / count, count, share * count / total) for count, total, share in bins if count]
