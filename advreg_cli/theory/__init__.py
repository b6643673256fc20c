"""Large-size limits and bounds, as pure functions of numbers.

Describe the data with a `Population`, then ask for an estimator's `Limit`:

    >>> limit = ridge(isotropic(600, r2=2), n=300)
    >>> round(limit.risk, 6)
    3.0

A setting outside a formula's domain raises `NoTheory` with the reason.
"""

from ..errors import NoTheory
from .bounds import adversarial_bounds, norm_bounds
from .finite_size import finite_sample_mean, finite_sample_quantile, projection_norms
from .least_squares import best_ratio, ridge
from .limit import Limit
from .pareto import frontier_point, frontier_radius, frontier_shrinkage
from .population import Population, equicorrelated, isotropic, latent, weak_features
from .random_features import random_features
from .training import adversarial, interpolation_radius, lasso, peak_ratio, zero_radius

__all__ = [
    "Limit",
    "NoTheory",
    "Population",
    "adversarial",
    "adversarial_bounds",
    "best_ratio",
    "equicorrelated",
    "finite_sample_mean",
    "finite_sample_quantile",
    "frontier_point",
    "frontier_radius",
    "frontier_shrinkage",
    "interpolation_radius",
    "isotropic",
    "lasso",
    "latent",
    "norm_bounds",
    "peak_ratio",
    "projection_norms",
    "random_features",
    "ridge",
    "weak_features",
    "zero_radius",
]
