"""Formulas as the paper prints them, kept so that `advreg check` can show where they are wrong."""

import math

from .models import latent
from .shrinkage import shrinkage_path


def equicorrelated_risk(ratio: float, r2: float, sigma2: float, rho: float) -> float:
    """Eq. (S.6), which leaves out the noise of the test point."""
    if ratio < 1:
        return sigma2 * ratio / (1 - ratio)
    return r2 * (1 - rho) * (1 - 1 / ratio) + sigma2 / (ratio - 1)


def latent_risk(n: float, m: float, r2: float, sigma2: float, d: float) -> float:
    """Prop. 16, which leaves out that noise too, and has a wrong denominator in E₁."""
    population, ratio, psi = latent(m, r2, sigma2, d), m / n, d / m
    if ratio < 1:
        return population.sigma2 * ratio / (1 - ratio)
    c, spike = 1 / shrinkage_path(population, n).least_kappa, 1 + 1 / psi
    first = (1 - psi + psi * spike**2) / (1 + c) ** 2
    second = (1 - psi) / (1 + c) ** 2 + (1 + psi) / (1 + c * spike) ** 2
    variance = c * first / second
    bias = (1 + variance) * spike / (1 + c * spike) ** 2
    return population.r2 * bias + population.sigma2 * variance


def best_ratio(r2: float, sigma2: float) -> float:
    """Section IV-C's local minimum of the overparameterized risk: r/(r + σ)."""
    return math.sqrt(r2) / (math.sqrt(r2) + math.sqrt(sigma2))
