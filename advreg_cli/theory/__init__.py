"""Predictions of what an estimator does on Gaussian data, without drawing any.

Describe the data with a `Population`, then ask for an estimator's `Limit`:

    >>> limit = ridge(isotropic(600, r2=2), n=300)
    >>> round(limit.risk, 6)
    3.0

Where a formula does not hold, it raises `NoTheory` with the reason. docs/theory.md has the formulas and their symbols.
"""

from ..errors import NoTheory
from .bases import RandomBasis
from .bounds import adversarial_bounds, norm_bounds
from .finite_size import finite_sample_mean, finite_sample_quantile, projection_norms
from .fixed_fits import equal_weights
from .l1_penalties import lasso, sqrt_lasso
from .least_squares import best_ratio, ridge
from .limit import Limit
from .models import ar1, equicorrelated, from_covariance, gaussian, isotropic, latent, weak_features
from .network_spectrum import random_features
from .pareto import frontier_point, frontier_radius, frontier_shrinkage
from .population import Population
from .regimes import interpolation_radius, peak_ratio, zero_radius
from .training import adversarial

__all__ = [
    "Limit",
    "NoTheory",
    "Population",
    "RandomBasis",
    "adversarial",
    "adversarial_bounds",
    "ar1",
    "best_ratio",
    "equal_weights",
    "equicorrelated",
    "finite_sample_mean",
    "finite_sample_quantile",
    "from_covariance",
    "frontier_point",
    "frontier_radius",
    "frontier_shrinkage",
    "gaussian",
    "interpolation_radius",
    "isotropic",
    "lasso",
    "latent",
    "norm_bounds",
    "peak_ratio",
    "projection_norms",
    "random_features",
    "ridge",
    "sqrt_lasso",
    "weak_features",
    "zero_radius",
]
