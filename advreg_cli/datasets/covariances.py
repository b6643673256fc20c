"""Covariances Σ of Gaussian features: how to draw rows from each, and the variance of x·v.

Only `Dense` holds an m × m matrix.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from ..theory.covariance_checks import checked_eigenvalues
from .rotations import RandomRotation

# A chain is drawn this many features at a time, as one matrix product, which is faster than one by one.
CHAIN_BLOCK = 32


class Covariance(Protocol):
    def correlate(self, rows: Matrix) -> Matrix:
        """Turn standard normal rows into rows of this covariance. The argument may be overwritten."""

    def variance_along(self, v: Vector) -> float:
        """vᵀΣv."""


class Identity:
    """Independent features of unit variance."""

    def correlate(self, rows: Matrix) -> Matrix:
        return rows

    def variance_along(self, v: Vector) -> float:
        return float(v @ v)


@dataclass(frozen=True, eq=False)
class Diagonal:
    """Independent features."""

    variances: Vector

    def correlate(self, rows: Matrix) -> Matrix:
        rows *= np.sqrt(self.variances)
        return rows

    def variance_along(self, v: Vector) -> float:
        return float(self.variances @ v**2)


@dataclass(frozen=True, eq=False)
class Rotated:
    """Independent features, turned by a rotation."""

    variances: Vector
    rotation: RandomRotation

    def correlate(self, rows: Matrix) -> Matrix:
        # Standard normal rows look the same with any order and signs of their columns, so only the variances move.
        rows *= np.sqrt(self.variances[self.rotation.order])
        return self.rotation.turn_shuffled(rows)

    def variance_along(self, v: Vector) -> float:
        return float(self.variances @ self.rotation.turn_back(v) ** 2)


@dataclass(frozen=True)
class EqualCorrelation:
    """(1 − ρ)·I + ρ·11ᵀ."""

    rho: float

    def correlate(self, rows: Matrix) -> Matrix:
        # The square root of the covariance stretches the direction of the ones.
        stretch = math.sqrt(1 + (rows.shape[1] - 1) * self.rho) - math.sqrt(1 - self.rho)
        common = stretch * rows.mean(axis=1, keepdims=True)
        rows *= math.sqrt(1 - self.rho)
        rows += common
        return rows

    def variance_along(self, v: Vector) -> float:
        return float((1 - self.rho) * (v @ v) + self.rho * v.sum() ** 2)


class Chain:
    """ρ^|i − j|: the first feature is standard normal, and each next is ρ times the last plus √(1 − ρ²)·noise."""

    def __init__(self, m: int, rho: float) -> None:
        self.rho = rho
        self.innovations = np.full(m, math.sqrt(1 - rho**2))
        self.innovations[0] = 1
        # The recursion is a bidiagonal system. LAPACK takes its diagonal as ones, and its second band from here.
        self.bands = np.full((2, m), -rho, order="F")

    def correlate(self, rows: Matrix) -> Matrix:
        weights = _chain_weights(self.rho)
        for start in range(1, rows.shape[1], CHAIN_BLOCK):
            # The last finished feature, and the noise of the next block.
            known = rows[:, start - 1 : start + CHAIN_BLOCK]
            width = known.shape[1]
            known[:, 1:] = known @ weights[:width, : width - 1]
        return rows

    def variance_along(self, v: Vector) -> float:
        loadings = self.innovations * scipy.linalg.lapack.dtbtrs(self.bands, v, uplo="L", trans="T", diag="U")[0]
        return float(loadings @ loadings)


@lru_cache(maxsize=4)
def _chain_weights(rho: float) -> Matrix:
    """What one feature (row 0) and each later noise (the other rows) add to each feature of the next block."""
    weights = np.triu(scipy.linalg.toeplitz(rho ** np.arange(CHAIN_BLOCK + 1)))
    weights[1:] *= math.sqrt(1 - rho**2)
    return weights[:, 1:]


class Dense:
    """Any symmetric positive semidefinite matrix, held as a factor with Σ = factor·factorᵀ."""

    def __init__(self, matrix: Matrix) -> None:
        try:
            self.factor = scipy.linalg.cholesky(matrix, lower=True, check_finite=False)
        except scipy.linalg.LinAlgError:  # singular, or no covariance at all
            values, vectors = scipy.linalg.eigh(matrix, check_finite=False)
            self.factor = vectors * np.sqrt(checked_eigenvalues(values))

    def correlate(self, rows: Matrix) -> Matrix:
        return rows @ self.factor.T

    def variance_along(self, v: Vector) -> float:
        loadings = v @ self.factor
        return float(loadings @ loadings)
