"""The borders between the regimes of ℓ2 adversarial training, and the peak of its risk."""

from __future__ import annotations

import math

import scipy

from ..attacks import MEAN_ABS_NORMAL
from ..errors import NoTheory
from .arguments import size
from .least_squares import ridge
from .models import isotropic
from .normal import median_of_largest
from .population import Population, check_population
from .shrinkage import shrinkage_path
from .training import adversarial, limiting_zero_radius
from .validity import Validity


def zero_radius(population: Population, n: float) -> float:
    """Predict the radius from which ℓ2 adversarial training gives β̂ = 0.

    Parameters
    ----------
    population : Population
        The law of the data.
    n : float
        The number of training rows.

    Returns
    -------
    float
        The limit of ‖Xᵀy‖₂/‖y‖₁, which is that radius on one data set.
    """
    check_population(population)
    n, s = size("n", n), population.variances
    if population.null_risk == 0:
        return 0.0
    radius, validity = limiting_zero_radius(population, n), Validity(n)
    validity.check_rows()
    random_sizes = s / n + s * s * population.beta_variances / population.null_risk
    validity.check_squares("the radius", (MEAN_ABS_NORMAL * radius) ** 2, population.counts, random_sizes, power=0.5)
    return radius


def interpolation_radius(population: Population, n: float) -> float:
    """Predict the radius up to which ℓ2 adversarial training gives the minimum-norm interpolator.

    Parameters
    ----------
    population : Population
        The law of the data, with noise.
    n : float
        The number of training rows.

    Returns
    -------
    float
        Its median over draws, or 0 if m ≤ n. It shrinks like 1/√(log n), so this regime has no part in the limit.
    """
    check_population(population)
    n = size("n", n)
    if population.m <= n:
        return 0.0
    population.require_noise()
    limit, kappa = ridge(population, n), shrinkage_path(population, n).least_kappa
    return kappa * limit.norm(2) / (median_of_largest(max(n, 1)) * math.sqrt(limit.risk))


def peak_ratio(delta: float, r2: float = 1, sigma2: float = 1) -> float:
    """Find the m/n at which the risk of ℓ2 adversarial training on isotropic data peaks.

    Parameters
    ----------
    delta : float
        The training radius.
    r2, sigma2 : float, default 1
        The squared length of β, and the variance of the noise.

    Returns
    -------
    float

    Raises
    ------
    NoTheory
        If the risk has no peak between m/n = 1 and 10.
    """
    search = scipy.optimize.minimize_scalar(
        lambda ratio: -adversarial(isotropic(ratio, r2, sigma2), 1, 2, delta).risk,
        bounds=(1, 10),
        options={"xatol": 1e-7},
    )
    if not 1 + 1e-6 < search.x < 10 - 1e-5 or -search.fun <= r2 + sigma2:
        raise NoTheory("the risk has no peak between m/n = 1 and 10")
    return float(search.x)
