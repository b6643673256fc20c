"""Exact results at finite n and m, for the minimum-norm fit of isotropic Gaussian data."""

from __future__ import annotations

import math

import scipy

from ..errors import InputError
from .arguments import amount, whole_number
from .normal import sphere_norm


def finite_sample_mean(n: int, m: int, r2: float = 1, sigma2: float = 1) -> tuple[float, float]:
    """Compute the mean risk and the mean ‖β̂‖₂² of the minimum-norm fit, from the inverse Wishart law.

    Parameters
    ----------
    n, m : int
        The numbers of training rows and of features.
    r2, sigma2 : float, default 1
        The squared length of β, and the variance of the noise.

    Returns
    -------
    risk, squared_norm : float
        With noise, both are infinite for |m − n| ≤ 1.
    """
    n, m, r2, sigma2 = whole_number("n", n), whole_number("m", m), amount("r2", r2), amount("sigma2", sigma2)
    rank, spare = min(n, m), abs(m - n) - 1
    if sigma2 > 0 and spare <= 0:
        return math.inf, math.inf
    noise = sigma2 * rank / max(spare, 1)
    return sigma2 + r2 * (1 - rank / m) + noise, r2 * rank / m + noise


def finite_sample_quantile(n: int, m: int, r2: float = 1, sigma2: float = 1, level: float = 0.5) -> float:
    """Compute a quantile of the risk of the minimum-norm fit, from Fisher's F law. It holds at m = n too.

    Parameters
    ----------
    n, m : int
        The numbers of training rows and of features.
    r2, sigma2 : float, default 1
        The squared length of β, and the variance of the noise.
    level : float, default 0.5
        Strictly between 0 and 1.

    Returns
    -------
    float
        Exact for m ≤ n. For m > n it takes the bias at its mean, so only the median is close.
    """
    n, m, r2, sigma2 = whole_number("n", n), whole_number("m", m), amount("r2", r2), amount("sigma2", sigma2)
    if not 0 < amount("level", level) < 1:
        raise InputError(f"level must lie strictly between 0 and 1, but it is {level}.")
    rank, freedom = min(n, m), abs(m - n) + 1
    noise = sigma2 * rank / freedom * float(scipy.special.fdtri(rank, freedom, level))
    return sigma2 + r2 * (1 - rank / m) + noise


def projection_norms(n: int, m: int, *, one_hot: bool = False) -> tuple[float, float]:
    """Compute the mean norms of a unit vector β after a projection Φ on a uniformly random subspace.

    Parameters
    ----------
    n, m : int
        The dimensions of the subspace and of β. For m ≤ n, Φ is the identity.
    one_hot : bool, default False
        Whether β has one non-zero entry. Otherwise it points in a random direction.

    Returns
    -------
    norm_2, norm_1 : float
        E‖Φβ‖₂ and E‖Φβ‖₁.
    """
    n, m = whole_number("n", n), whole_number("m", m)
    if m <= n:
        return 1.0, 1.0 if one_hot else sphere_norm(m, 1)

    def mean_root(k: float) -> float:
        """E√(χ²(k)/2)."""
        return float(scipy.special.poch(k / 2, 0.5))

    length = mean_root(n) / mean_root(m)
    if one_hot:
        return length, n / m + 2 / m * mean_root(n) * mean_root(m - n) * sphere_norm(m - 1, 1)
    return length, length * sphere_norm(m, 1)
