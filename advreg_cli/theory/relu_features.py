"""The features σ(Wx) of x ~ N(0, I), with the shifted ReLU σ(z) = max(z, 0) − 1/√(2π), and their exact moments."""

import math

import numpy as np

from ..array_types import Matrix

RELU_MEAN = 1 / math.sqrt(2 * math.pi)
# The variance of σ(G) that is not linear in G: the noise of the Gaussian-equivalent features.
NONLINEAR_VARIANCE = 1 / 4 - 1 / (2 * math.pi)


def unit_rows(m: int, d: int, rng: np.random.Generator) -> Matrix:
    """The weights W: m rows, uniform on the unit sphere in d dimensions."""
    weights = rng.standard_normal((m, d))
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


def relu_features(inputs: Matrix, weights: Matrix) -> Matrix:
    """σ(Wx) for each row x."""
    return np.maximum(inputs @ weights.T, 0) - RELU_MEAN


def moments(weights: Matrix, gaussian: bool = False) -> tuple[Matrix, Matrix]:
    """J², for which θᵀJ²θ is the mean squared input gradient, and K, the covariance of the features.

    With `gaussian`, K is that of their Gaussian equivalent, Wx/2 + noise.
    """
    cosines = weights @ weights.T
    np.clip(cosines, -1, 1, out=cosines)
    np.fill_diagonal(cosines, 1)
    gradient = np.arccos(-cosines)
    gradient *= cosines
    gradient /= 2 * math.pi
    if gaussian:
        return gradient, cosines / 4 + NONLINEAR_VARIANCE * np.eye(len(weights))
    return gradient, gradient + (np.sqrt(1 - cosines**2) - 1) / (2 * math.pi)
