"""The best trade-off between risk and ℓ2 adversarial risk on isotropic data, with β known."""

from __future__ import annotations

import math

import scipy

from ..attacks import MEAN_ABS_NORMAL
from ..errors import NoTheory
from .arguments import amount
from .fixed_fits import FixedLaw, zero_limit
from .limit import Limit
from .population import Population, check_population
from .shrinkage import ShrunkLaw, shrinkage_path
from .validity import Validity


def frontier_shrinkage(population: Population, delta: float, weight: float) -> float:
    """Find the c for which c·β minimises weight·risk + adversarial risk, under ℓ2 attacks.

    Parameters
    ----------
    population : Population
        Isotropic, with noise.
    delta : float
        The radius of the attack.
    weight : float
        The weight of the plain risk.

    Returns
    -------
    float
        From 0 to 1.

    Raises
    ------
    NoTheory
        For any other population.
    """
    check_population(population)
    delta, weight = amount("delta", delta), amount("weight", weight)
    if not population.is_isotropic or population.sigma2 == 0:
        raise NoTheory("the Pareto frontier is known for isotropic data with noise")
    r2, sigma2 = population.r2, population.sigma2

    def slope(c: float) -> float:
        deviation = math.sqrt(sigma2 + r2 * (1 - c) ** 2)
        robust = MEAN_ABS_NORMAL * delta * (deviation - c * (1 - c) * r2 / deviation)
        return ((1 + weight) * (c - 1) + delta * delta * c) * math.sqrt(r2) + robust

    return scipy.optimize.brentq(slope, 0, 1, xtol=1e-15) if slope(0) < 0 else 0.0


def frontier_point(population: Population, delta: float, weight: float) -> Limit:
    """Describe the point of the Pareto frontier that minimises weight·risk + adversarial risk.

    Parameters
    ----------
    population : Population
        Isotropic, with noise.
    delta : float
        The radius of the ℓ2 attack.
    weight : float
        The weight of the plain risk.

    Returns
    -------
    Limit
        The risk and the norms of c·β, with the c of `frontier_shrinkage`. They do not depend on n.

    Examples
    --------
    >>> from advreg_cli import theory
    >>> point = theory.frontier_point(theory.isotropic(m=100), delta=0.5, weight=0)
    >>> round(point.risk, 3), round(point.adv_risk(p=2, delta=0.5), 3)
    (1.233, 1.758)
    """
    c, exact = frontier_shrinkage(population, delta, weight), Validity(n=1)
    if c == 0:
        return zero_limit(population, exact)
    # With no shrinkage and no noise, this law is that of β itself.
    beta = ShrunkLaw(population, exact, shrinkage_path(population, population.m).at(0.0), noise=0.0)
    coef_error = population.r2 * (1 - c) ** 2
    law = FixedLaw(lambda q: c * beta.norm(q), population.nonzeros, population.nonzeros, coef_error)
    return Limit(population.sigma2 + coef_error, law, population.sigma2 + coef_error)


def frontier_radius(population: Population, delta: float, weight: float) -> float:
    """Find the least radius at which ℓ2 adversarial training reaches a point of the frontier as n/m → ∞.

    Parameters
    ----------
    population : Population
        Isotropic, with noise.
    delta : float
        The radius of the ℓ2 attack that the frontier is for.
    weight : float
        The weight of the plain risk.

    Returns
    -------
    float
        The training radius.
    """
    c, r2 = frontier_shrinkage(population, delta, weight), population.r2
    if c == 0:
        return math.sqrt(r2 / population.null_risk) / MEAN_ABS_NORMAL
    odds, spread = 1 / c - 1, math.sqrt(population.sigma2 / r2 + (1 - c) ** 2) / c
    half = MEAN_ABS_NORMAL * (spread - odds / spread) / 2
    return math.sqrt(half**2 + odds) - half
