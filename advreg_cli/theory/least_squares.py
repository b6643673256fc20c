"""The limit of minimum-norm and ridge regression, for any spectrum."""

from __future__ import annotations

import math

from .arguments import amount, size
from .limit import Limit
from .population import Population, check_population
from .shrinkage import ShrunkLaw, shrinkage_path


def ridge(population: Population, n: float, penalty: float = 0.0) -> Limit:
    """Predict ridge regression, which minimises the mean squared error + penalty·‖β‖₂², Eq. (34).

    Parameters
    ----------
    population : Population
        The law of the data.
    n : float
        The number of training rows.
    penalty : float, default 0
        At 0 the estimator is least squares and, of many solutions, the one of least ℓ2 norm.

    Returns
    -------
    Limit

    Raises
    ------
    NoTheory
        If the limit does not describe this n, as near m = n with little or no penalty.

    Examples
    --------
    >>> from advreg_cli import theory
    >>> round(theory.ridge(theory.isotropic(m=600, r2=2), n=300).risk, 6)
    3.0
    """
    check_population(population)
    path, penalty = shrinkage_path(population, size("n", n)), amount("penalty", penalty)
    shrinkage = path.solve(lambda at: at.spare - penalty / at.kappa, most=2 * penalty) if penalty else path.at(0.0)
    assert shrinkage is not None  # at the end of the search, 1 − f exceeds penalty/κ
    path.check(shrinkage)
    unexplained = population.sigma2 + shrinkage.bias
    if unexplained == 0:  # β is recovered exactly, at any n
        risk = 0.0
    else:
        path.validity.check_spare_rows(1 - shrinkage.gain)
        risk = unexplained / (1 - shrinkage.gain)
    law = ShrunkLaw(population, path.validity, shrinkage, risk)
    law.check_risk(risk)
    return Limit(risk, law, risk * shrinkage.spare**2)


def best_ratio(r2: float, sigma2: float) -> float:
    """Find the m/n > 1 at which the minimum-norm fit of isotropic data has its least risk.

    Parameters
    ----------
    r2, sigma2 : float
        The squared length of β, and the variance of the noise.

    Returns
    -------
    float
        r/(r − σ). It is infinite if r ≤ σ, where the risk falls for ever.
    """
    r, sigma = math.sqrt(amount("r2", r2)), math.sqrt(amount("sigma2", sigma2))
    return r / (r - sigma) if r > sigma else math.inf
