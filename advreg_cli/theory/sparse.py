"""What the lasso and ℓ∞ training share: which theory applies, and when they give β̂ = 0."""

import math

import numpy as np

from ..errors import NoTheory
from .bases import FeatureBasis, RandomBasis
from .normal import ALMOST_SURE, tail_moments
from .population import Population
from .sparse_independent import IndependentLaw
from .validity import Validity

# With a smaller expected support, β̂ is zero to the precision of the formulas.
NEGLIGIBLE_SUPPORT = 1e-9


def has_independent_features(population: Population) -> bool:
    """Whether the theory for independent features applies, or that for a random basis. Raise NoTheory if neither."""
    if not isinstance(population.basis, FeatureBasis | RandomBasis):
        raise NoTheory("the limits of sparse estimators are known for independent features, and for a random basis")
    population.require_noise()
    return isinstance(population.basis, FeatureBasis)


def is_mostly_zero(population: Population, n: float, theta: float) -> bool:
    """Whether, in most draws, no feature has a covariance with y above θ on the training rows. Then β̂ = 0."""
    if has_independent_features(population):
        chances = IndependentLaw(population, n, population.null_risk, min(theta, 1e100)).active
        log_chance_of_none = float(population.counts @ np.log1p(-np.minimum(chances, ALMOST_SURE)))
    else:
        chance = tail_moments(theta / math.sqrt(population.mean_square_covariance(n) / population.m))[0]
        log_chance_of_none = population.m * math.log1p(-min(chance, ALMOST_SURE))
    return log_chance_of_none > -NEGLIGIBLE_SUPPORT or Validity(n).is_mostly_empty(log_chance_of_none)
