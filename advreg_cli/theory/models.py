"""The populations of the usual data models."""

from __future__ import annotations

import math

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..array_types import Indices, Matrix, Vector
from ..errors import InputError, NoTheory
from ..input_checks import finite_array, number_at_least
from .arguments import amount, check_listed_features, size, whole_number
from .bases import ChainBasis, FeatureBasis, KnownBasis, RandomBasis
from .chain import chain_spectrum
from .covariance_checks import checked_covariance, checked_eigenvalues, checked_variances
from .population import MeanFeature, Population

# The eigenvectors of a dense covariance take m³ time and several m × m matrices.
MOST_DENSE_FEATURES = 4000
# Beyond this many features, those whose variances and signals agree within BIN_WIDTH count as one level.
MOST_EXACT_LEVELS, BIN_WIDTH = 2000, 0.02
# A variance of zero counts as this share of the largest, which no fit can tell from zero.
VANISHING_VARIANCE = 1e-30


def isotropic(m: float, r2: float = 1, sigma2: float = 1, nonzeros: float | None = None) -> Population:
    """Describe independent features of unit variance.

    Parameters
    ----------
    m : float
        The number of features.
    r2, sigma2 : float, default 1
        The squared length of β, and the variance of the noise.
    nonzeros : float, optional
        If given, β has this many equal non-zero entries. Otherwise it points in a random direction.

    Returns
    -------
    Population

    Examples
    --------
    >>> isotropic(m=100, r2=2, sigma2=0.5).null_risk
    2.5
    """
    m, r2 = size("m", m), amount("r2", r2)
    if nonzeros is None:
        return Population([(1, m, r2)], sigma2, RandomBasis(), mean_feature=MeanFeature(1 / m, 0.0, 0.0))
    counts, entries = _equal_entries(m, r2, nonzeros)
    mean_beta = float(counts @ entries) / m
    levels = [(1, counts[0], r2), (1, counts[1], 0)]
    mean_feature = MeanFeature(1 / m, mean_beta, mean_beta)
    return Population(levels, sigma2, FeatureBasis(), nonzeros=counts[0], mean_feature=mean_feature)


def gaussian(
    spectrum: ArrayLike, r2: float = 1, sigma2: float = 1, beta: ArrayLike | None = None, *, rotate: bool = False
) -> Population:
    """Describe features with any spectrum: independent ones, or the same in a random basis.

    Parameters
    ----------
    spectrum : array-like of shape (m,)
        The variance of each feature.
    r2, sigma2 : float, default 1
        The squared length of β, and the variance of the noise.
    beta : array-like of shape (m,), optional
        The direction of β, which is scaled to `r2`. By default it is random.
    rotate : bool, default False
        Turn the features, and β with them, by a random rotation.

    Returns
    -------
    Population

    Examples
    --------
    >>> round(gaussian([4, 1, 1], beta=[1, 0, 0], sigma2=0.5).null_risk, 6)
    4.5
    """
    variances = _positive(checked_variances("spectrum", spectrum))
    m, r2 = len(variances), amount("r2", r2)
    check_listed_features(m)
    entries = None if beta is None else _scaled_direction(beta, m, r2)
    signals = np.full(m, r2 / m) if entries is None else entries**2
    is_flat = variances.min() == variances.max()
    of_mean = MeanFeature(float(variances.mean()) / m, 0.0, 0.0)
    # On a flat spectrum, a random β is a random basis too, and its length in the one level does not vary.
    if rotate or (is_flat and entries is None):
        random_beta = entries is None and not is_flat
        levels = merged_levels(variances, signals)
        return Population(levels, sigma2, RandomBasis(), random_beta=random_beta, mean_feature=of_mean)
    levels = merged_levels(variances, signals, by_signal=True)
    if entries is None:
        return Population(levels, sigma2, FeatureBasis(), random_beta=True, mean_feature=of_mean)
    of_mean = of_mean._replace(covariance=float(variances @ entries) / m, mean_beta=float(entries.mean()))
    return Population(levels, sigma2, FeatureBasis(), nonzeros=int(np.count_nonzero(entries)), mean_feature=of_mean)


def equicorrelated(
    m: float,
    r2: float = 1,
    sigma2: float = 1,
    rho: float = 0.5,
    nonzeros: float | None = None,
    *,
    beta: ArrayLike | None = None,
) -> Population:
    """Describe features of unit variance with one correlation between any two: Σ = (1 − ρ)·I + ρ·11ᵀ.

    Parameters
    ----------
    m : float
        The number of features, at least 1.
    r2, sigma2 : float, default 1
        The squared length of β, and the variance of the noise.
    rho : float, default 0.5
        The correlation, from 0 up to but not including 1.
    nonzeros : float, optional
        If given, β has this many equal non-zero entries.
    beta : array-like of shape (m,), optional
        Any other direction of β, which is scaled to `r2`. With neither, the direction is random.

    Returns
    -------
    Population
    """
    m, r2, rho = size("m", number_at_least("m", m, 1)), amount("r2", r2), _correlation(rho, least=0)
    if beta is not None and nonzeros is not None:
        raise InputError("Give either nonzeros or beta, not both.")
    if rho == 0 or m == 1:
        return isotropic(m, r2, sigma2, nonzeros) if beta is None else _independent(m, r2, sigma2, beta)
    # The direction of the ones has this variance, and all others 1 − ρ.
    common = 1 + (m - 1) * rho
    if beta is not None:
        entries = _scaled_direction(beta, m, r2)
        counts = np.ones(len(entries))
    elif nonzeros is not None:
        counts, entries = _equal_entries(m, r2, nonzeros)
    else:
        levels = [(common, 1, r2 / m), (1 - rho, m - 1, r2 - r2 / m)]
        return Population(levels, sigma2, RandomBasis(fixed_directions=1), random_beta=True)
    counts, entries = counts[counts > 0], entries[counts > 0]
    mean = float(counts @ entries) / m
    parts = np.column_stack([np.full(len(entries), mean), entries - mean])
    return Population(
        [(common, 1, m * mean**2), (1 - rho, m - 1, float(counts @ (entries - mean) ** 2))],
        sigma2,
        KnownBasis(counts, parts, np.broadcast_to([1 / m, 1 - 1 / m], parts.shape)),
        nonzeros=float(counts @ (entries != 0)),
        mean_feature=MeanFeature(common / m, common * mean, mean),
    )


def ar1(m: int, r2: float = 1, sigma2: float = 1, rho: float = 0.5, beta: ArrayLike | None = None) -> Population:
    """Describe a chain of features of unit variance, in which features i and j have the correlation ρ^|i − j|.

    Parameters
    ----------
    m : int
        The number of features.
    r2, sigma2 : float, default 1
        The squared length of β, and the variance of the noise.
    rho : float, default 0.5
        The correlation of neighbours, strictly between −1 and 1.
    beta : array-like of shape (m,), optional
        The direction of β, which is scaled to `r2`. By default it is random.

    Returns
    -------
    Population
        Its basis is neither random nor that of the features, so the sparse estimators have no theory on it.
    """
    m, r2, rho = whole_number("m", m), amount("r2", r2), _correlation(rho, least=math.nextafter(-1, 0))
    check_listed_features(m)
    if rho == 0 or m == 1:
        return _independent(m, r2, sigma2, beta)
    entries = None if beta is None else _scaled_direction(beta, m, r2)
    eigenvalues, signals = chain_spectrum(m, rho, entries)
    levels = merged_levels(eigenvalues, np.full(m, r2 / m) if signals is None else signals)
    # Each row of Σ sums two geometric series, which share the diagonal entry.
    to_left = np.cumsum(rho ** np.arange(m))
    row_means = (to_left + to_left[::-1] - 1) / m
    of_mean = MeanFeature(float(row_means.mean()), 0.0, 0.0)
    if entries is None:
        return Population(levels, sigma2, ChainBasis(rho, None), random_beta=True, mean_feature=of_mean)
    of_mean = of_mean._replace(covariance=float(row_means @ entries), mean_beta=float(entries.mean()))
    nonzeros = int(np.count_nonzero(entries))
    return Population(levels, sigma2, ChainBasis(rho, entries), nonzeros=nonzeros, mean_feature=of_mean)


def from_covariance(covariance: ArrayLike, beta: ArrayLike, sigma2: float) -> Population:
    """Describe any Gaussian linear model.

    Parameters
    ----------
    covariance : array-like of shape (m, m) or (m,)
        The covariance of the features, for m up to 4,000, or the variances of independent features.
    beta : array-like of shape (m,)
        The true coefficients, used as they are.
    sigma2 : float
        The variance of the noise.

    Returns
    -------
    Population
        The sparse estimators have a theory on it only if the covariance is diagonal.
    """
    covariance, entries = checked_covariance(covariance, beta)
    if covariance.ndim == 1:
        return gaussian(covariance, float(entries @ entries), sigma2, entries if entries.any() else None)
    m = len(entries)
    if m > MOST_DENSE_FEATURES:
        raise NoTheory(f"the theory of a dense covariance is computed for at most {MOST_DENSE_FEATURES:,} features")
    eigenvalues, vectors = scipy.linalg.eigh(covariance, driver="evd")
    projections = entries @ vectors
    return Population(
        np.column_stack([_positive(checked_eigenvalues(eigenvalues)), np.ones(m), projections**2]),
        sigma2,
        KnownBasis(np.ones(m), vectors * projections, vectors**2),
        nonzeros=int(np.count_nonzero(entries)),
        mean_feature=MeanFeature(float(covariance.mean()), float((covariance @ entries).mean()), float(entries.mean())),
    )


def latent(m: float, r2: float = 1, sigma2: float = 1, d: float = 20) -> Population:
    """Describe noisy views of hidden factors: x = Wz + u and y = θ·z + ξ, Eq. (31) and (32).

    Parameters
    ----------
    m : float
        The number of features.
    r2, sigma2 : float, default 1
        The squared length of θ, and the variance of ξ.
    d : float, default 20
        The number of factors.

    Returns
    -------
    Population
        Its β is the best linear predictor of y from x, and its noise is all that this leaves unexplained.
    """
    m, r2, sigma2, d = size("m", m), amount("r2", r2), amount("sigma2", sigma2), size("d", d)
    mean_feature = MeanFeature(2 / m, 0.0, 0.0)
    if m < d:  # the features see a random share m/d of θ
        levels, unexplained = [(2.0, m, r2 * m / (4 * d))], r2 * (1 - m / (2 * d))
    else:
        spike = m / d
        levels, unexplained = [(1 + spike, d, r2 * spike / (1 + spike) ** 2), (1.0, m - d, 0.0)], r2 / (1 + spike)
    # That share varies much between draws only while it is small.
    return Population(levels, sigma2 + unexplained, RandomBasis(), random_beta=2 * m < d, mean_feature=mean_feature)


def weak_features(m: float) -> Population:
    """Describe many noisy copies of the target: y ~ N(0, 1) and x = y·1 + N(0, I), Eq. (9) before scaling.

    Parameters
    ----------
    m : float
        The number of features, at least 1.

    Returns
    -------
    Population
        Its β is the best linear predictor, with every entry 1/(m + 1).
    """
    m = size("m", number_at_least("m", m, 1))
    entry = 1 / (m + 1)
    # One feature has no second level, and is its own eigenvector.
    basis = (
        KnownBasis(np.array([m]), np.array([[entry, 0.0]]), np.array([[1 / m, 1 - 1 / m]])) if m > 1 else FeatureBasis()
    )
    mean_feature = MeanFeature(1 + 1 / m, 1.0, entry)
    return Population([(m + 1, 1, m * entry**2), (1, m - 1, 0)], entry, basis, mean_feature=mean_feature)


def _independent(m: float, r2: float, sigma2: float, beta: ArrayLike | None) -> Population:
    if beta is None:
        return isotropic(m, r2, sigma2)
    direction = _scaled_direction(beta, m, 1.0)
    return gaussian(np.ones(len(direction)), r2, sigma2, direction)


def _positive(variances: Vector) -> Vector:
    return np.maximum(variances, VANISHING_VARIANCE * variances.max())


def _correlation(rho: float, least: float) -> float:
    number = number_at_least("rho", rho, least)
    if number >= 1:
        raise InputError(f"rho must be below 1, but it is {rho}.")
    return number


def _equal_entries(m: float, r2: float, nonzeros: float) -> tuple[Vector, Vector]:
    """The numbers of non-zero and zero entries of β, and their values."""
    count = size("nonzeros", nonzeros)
    if count > m:
        raise InputError(f"nonzeros must be at most m = {m:g}, but it is {nonzeros}.")
    return np.array([count, m - count]), np.array([math.sqrt(r2 / count), 0.0])


def _scaled_direction(beta: ArrayLike, m: float, r2: float) -> Vector:
    entries = finite_array("beta", beta, 1)
    if len(entries) != m or not entries.any():
        raise InputError(f"beta must have m = {m:g} entries, not all of them zero, but it has {len(entries)}.")
    entries = entries / np.abs(entries).max()
    return entries * math.sqrt(r2 / (entries @ entries))


def merged_levels(variances: Vector, signals: Vector, by_signal: bool = False) -> Matrix:
    """Levels of the features that are alike in variance and, if asked, in the size of their entry of β."""
    width = BIN_WIDTH if len(variances) > MOST_EXACT_LEVELS else 1e-12

    def bins_of(values: Vector) -> Indices:
        return np.unique(np.round(np.log(np.maximum(values, 1e-300)) / width), return_inverse=True)[1]

    level = bins_of(variances)
    if by_signal:
        level = np.unique(level * len(signals) + bins_of(signals), return_inverse=True)[1]
    counts = np.bincount(level)
    return np.column_stack([np.bincount(level, variances) / counts, counts, np.bincount(level, signals)])
