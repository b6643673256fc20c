"""The limit of minimum-norm and ridge regression, for any spectrum."""

import math
from functools import partial

import scipy

from ..errors import NoTheory
from ..input_checks import number_at_least
from .limit import Limit
from .population import Population


def ridge(population: Population, n: float, penalty: float = 0.0) -> Limit:
    """Ridge, Eq. (34), or at penalty 0 the minimum-norm solution:

    κ solves 1 − Σ k·s/(s + κ)/n = penalty/κ, and R = (σ² + κ²·Σ b·s/(s + κ)²) / (1 − Σ k·s²/(s + κ)²/n).
    """
    kappa = effective_penalty(population, number_at_least("n", n, 1e-300), number_at_least("penalty", penalty, 0))
    bias, gain, _, _ = population.shrinkage(kappa, n)
    unexplained = population.sigma2 + bias
    if unexplained > 0 and gain > 1 - 1e-14:
        raise NoTheory("at m = n the limiting risk of least squares is infinite")
    risk = unexplained and unexplained / (1 - gain)
    return Limit(risk, partial(population.shrunk_norm, kappa, risk / n))


def effective_penalty(population: Population, n: float, penalty: float) -> float:
    """The κ of `ridge`."""
    if penalty == 0:
        return population.kappa_for(n)

    def excess(log_kappa: float) -> float:
        kappa = math.exp(log_kappa)
        return 1 - sum(k * s / (s + kappa) for s, k, _ in population.levels) / n - penalty / kappa

    highest = 2 * (penalty + sum(k * s for s, k, _ in population.levels) / n)
    return math.exp(scipy.optimize.brentq(excess, math.log(penalty / 2), math.log(highest), xtol=1e-14))


def best_ratio(r2: float, sigma2: float) -> float:
    """The m/n > 1 at which the isotropic minimum-norm risk is least: r/(r − σ). It is infinite if
    r ≤ σ, where the risk falls for ever."""
    r, sigma = math.sqrt(r2), math.sqrt(sigma2)
    return r / (r - sigma) if r > sigma else math.inf
