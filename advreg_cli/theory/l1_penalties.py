"""The limits of the lasso, the square-root lasso and the interpolator of least ℓ1 norm."""

from __future__ import annotations

import math
from collections.abc import Callable

from .arguments import amount, size
from .fixed_fits import zero_limit
from .least_squares import ridge
from .limit import Limit
from .population import Population, check_population
from .shrinkage import Shrinkage, shrinkage_path
from .sparse import has_independent_features, is_mostly_zero
from .sparse_independent import IndependentLaw, solve_independent
from .sparse_rotated import RotatedThreshold
from .validity import Validity

# From θ, 1 − f and the risk, the penalty at which an estimator has that threshold.
PenaltyOf = Callable[[float, float, float], float]


def lasso(population: Population, n: float, penalty: float) -> Limit:
    """Predict the lasso, which minimises the mean squared error + penalty·‖β‖₁, Eq. (35).

    Parameters
    ----------
    population : Population
        The law of the data, with noise. Its features must be independent, or its basis random.
    n : float
        The number of training rows.
    penalty : float
        Twice scikit-learn's `alpha`. At 0 the estimator is least squares and, of many solutions, the one of least
        ℓ1 norm.

    Returns
    -------
    Limit

    Raises
    ------
    NoTheory
        For any other population, or if the limit does not describe this n.

    Examples
    --------
    >>> from advreg_cli import theory
    >>> limit = theory.lasso(theory.isotropic(m=400, sigma2=0.25, nonzeros=20), n=200, penalty=0.1)
    >>> round(limit.risk, 3), round(limit.support), round(limit.true_support)
    (0.431, 63, 20)
    """
    penalty = amount("penalty", penalty)
    return _l1_limit(population, size("n", n), penalty, lambda theta, spare, risk: 2 * spare * theta)


def sqrt_lasso(population: Population, n: float, penalty: float) -> Limit:
    """Predict the square-root lasso, which minimises the root mean squared error + penalty·‖β‖₁.

    Its fit is the lasso's at the penalty 2·penalty·√train_mse. If m > n, it interpolates below a positive penalty.

    Parameters
    ----------
    population : Population
        The law of the data, with noise. Its features must be independent, or its basis random.
    n : float
        The number of training rows.
    penalty : float
        The weight of the ℓ1 norm.

    Returns
    -------
    Limit

    Raises
    ------
    NoTheory
        For any other population, or if the limit does not describe this n.
    """
    penalty = amount("penalty", penalty)

    def penalty_of(theta: float, spare: float, risk: float) -> float:
        # The second term ends the path at f = 1, where the fit interpolates.
        return min(theta / math.sqrt(risk), penalty + spare * theta / math.sqrt(risk))

    return _l1_limit(population, size("n", n), penalty, penalty_of)


def _l1_limit(population: Population, n: float, penalty: float, penalty_of: PenaltyOf) -> Limit:
    check_population(population)
    if penalty == 0 and population.m <= n:
        return ridge(population, n)
    population.require_noise()
    if is_mostly_zero(population, n, theta=penalty / penalty_of(1.0, 1.0, population.null_risk)):
        return zero_limit(population, Validity(n))
    if not has_independent_features(population):
        return _rotated_limit(population, n, penalty, penalty_of)

    def too_sparse(law: IndependentLaw) -> float:
        return (penalty_of(law.theta, 1 - law.freedom, law.risk) - penalty) / law.theta

    law = solve_independent(population, n, too_sparse)
    return Limit(law.risk, law, _train_mse(law.risk, 1 - law.freedom))


def _rotated_limit(population: Population, n: float, penalty: float, penalty_of: PenaltyOf) -> Limit:
    path = shrinkage_path(population, n)

    def risk_of(rule: RotatedThreshold) -> float:
        return (population.sigma2 + rule.bias) / max(1 - rule.gain, 1e-16)

    def excess(shrinkage: Shrinkage) -> float:
        rule = RotatedThreshold(path, shrinkage)
        risk = risk_of(rule)
        theta = rule.slope * math.sqrt(rule.norm_signal + rule.norm_gain * risk)
        return penalty_of(theta, shrinkage.spare, risk) - penalty

    shrinkage = path.solve(excess)
    if shrinkage is None:
        return zero_limit(population, path.validity)
    rule = RotatedThreshold(path, shrinkage)
    path.check(shrinkage)
    path.validity.check_spare_rows(1 - rule.gain)
    risk = risk_of(rule)
    law = rule.law(risk)
    law.check_risk(risk)
    return Limit(risk, law, _train_mse(risk, shrinkage.spare))


def _train_mse(risk: float, spare: float) -> float:
    """R·(1 − f)². Below the accuracy to which f is solved for, the fit interpolates."""
    return risk * spare**2 if spare > 1e-9 else 0.0
