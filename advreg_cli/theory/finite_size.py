"""Exact results at finite n and m, for the minimum-norm fit of isotropic Gaussian data."""

import math

import scipy

from .normal import sphere_norm


def finite_sample_mean(n: int, m: int, r2: float = 1, sigma2: float = 1) -> tuple[float, float]:
    """The mean risk and the mean ‖β̂‖₂². With noise both are infinite for |m − n| ≤ 1."""
    rank, spare = min(n, m), abs(m - n) - 1
    noise = sigma2 and (sigma2 * rank / spare if spare > 0 else math.inf)
    return sigma2 + r2 * (1 - rank / m) + noise, r2 * rank / m + noise


def finite_sample_quantile(n: int, m: int, r2: float = 1, sigma2: float = 1, level: float = 0.5) -> float:
    """A quantile of the risk, from Fisher's F law: exact for m ≤ n, approximate above."""
    rank, freedom = min(n, m), abs(m - n) + 1
    noise = sigma2 * rank / freedom * float(scipy.special.fdtri(rank, freedom, level))
    return sigma2 + r2 * (1 - rank / m) + noise


def projection_norms(n: int, m: int, *, one_hot: bool = False) -> tuple[float, float]:
    """E‖Φβ‖₂ and E‖Φβ‖₁ for a uniform projection Φ of rank n < m, and a random or one-hot unit β."""

    def mean_root(k: float) -> float:
        return math.exp(math.lgamma((k + 1) / 2) - math.lgamma(k / 2))

    length = mean_root(n) / mean_root(m)
    if one_hot:
        return length, n / m + 2 / m * mean_root(n) * mean_root(m - n) * sphere_norm(m - 1, 1)
    return length, length * sphere_norm(m, 1)
