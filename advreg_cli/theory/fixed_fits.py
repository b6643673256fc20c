"""Coefficients that do not depend on the training set: zero, and equal weights."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import NoTheory
from .limit import CoefficientLaw, Limit
from .population import Population, check_population
from .validity import Validity


@dataclass(frozen=True)
class FixedLaw(CoefficientLaw):
    """A β̂ that is known without any data."""

    norm_formula: Callable[[float], float]
    nonzeros: float
    true_nonzeros: float
    squared_error: float

    def norm(self, q: float) -> float:
        return self.norm_formula(q)

    def support(self) -> float:
        return self.nonzeros

    def true_support(self) -> float:
        return self.true_nonzeros

    def coef_error(self) -> float:
        return self.squared_error


def zero_limit(population: Population, validity: Validity) -> Limit:
    """The limit of β̂ = 0."""
    risk = population.null_risk
    validity.check_rows()
    if population.random_beta:
        validity.check_squares("the risk", risk, population.counts, population.variances * population.beta_variances)
    return Limit(risk, FixedLaw(lambda q: 0.0, 0.0, 0.0, population.r2), risk)


def equal_weights(population: Population) -> Limit:
    """Predict the estimator that averages the features, so that every coefficient is 1/m.

    Parameters
    ----------
    population : Population
        The law of the data.

    Returns
    -------
    Limit
        Exact if β and the covariance are fixed.
    """
    check_population(population)
    if population.mean_feature is None:
        raise NoTheory("on these features the risk of equal weights depends on the draw")
    m, (variance, covariance, mean_beta) = population.m, population.mean_feature
    # No training rows are used, so only the checks of β apply.
    risk = zero_limit(population, Validity(n=math.inf)).risk + variance - 2 * covariance
    coef_error = max(population.r2 + 1 / m - 2 * mean_beta, 0.0)
    return Limit(risk, FixedLaw(lambda q: m ** (1 / q - 1), m, population.nonzeros, coef_error), risk)
