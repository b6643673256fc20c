"""The best trade-off between risk and ℓ2 adversarial risk on isotropic data, with β known."""

import math

import scipy

from ..attacks import MEAN_ABS_NORMAL
from ..errors import NoTheory
from .limit import Limit
from .population import Population


def frontier_shrinkage(population: Population, delta: float, weight: float) -> float:
    """The c for which c·β minimises weight·risk + adversarial risk, under ℓ2 attacks of radius δ."""
    if not population.is_isotropic or population.sigma2 == 0:
        raise NoTheory("the Pareto frontier is known for isotropic data with noise")
    r2, sigma2 = population.levels[0].signal, population.sigma2

    def slope(c: float) -> float:
        deviation = math.sqrt(sigma2 + r2 * (1 - c) ** 2)
        robust = MEAN_ABS_NORMAL * delta * (deviation - c * (1 - c) * r2 / deviation)
        return ((1 + weight) * (c - 1) + delta**2 * c) * math.sqrt(r2) + robust

    return 0.0 if slope(0) >= 0 else scipy.optimize.brentq(slope, 0, 1, xtol=1e-15)


def frontier_point(population: Population, delta: float, weight: float) -> Limit:
    """The risk and the norms of that minimiser."""
    c = frontier_shrinkage(population, delta, weight)
    risk = population.sigma2 + population.levels[0].signal * (1 - c) ** 2
    return Limit(risk, lambda q: c * population.shrunk_norm(0, 0, q))


def frontier_radius(population: Population, delta: float, weight: float) -> float:
    """The least training radius at which ℓ2 adversarial training reaches that point as n/m → ∞."""
    c = frontier_shrinkage(population, delta, weight)
    r2 = population.levels[0].signal
    if c == 0:
        return math.sqrt(r2 / population.null_risk) / MEAN_ABS_NORMAL
    odds, spread = 1 / c - 1, math.sqrt(population.sigma2 / r2 + (1 - c) ** 2) / c
    half = MEAN_ABS_NORMAL * (spread - odds / spread) / 2
    return math.sqrt(half**2 + odds) - half
