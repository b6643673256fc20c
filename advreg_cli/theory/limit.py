"""What the theory predicts of an estimator."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..attacks import attacked_risk, dual_exponent, gaussian_abs_error

# Above this a moment of order q says little about the typical norm.
LARGEST_FINITE_Q = 20


@dataclass(frozen=True)
class Limit:
    """`risk` includes the noise. `zero_residuals` is the share of training rows fitted exactly,
    and `radius` the training radius; both are NaN except for adversarial training."""

    risk: float
    norm_formula: Callable[[float], float]
    zero_residuals: float = math.nan
    radius: float = math.nan
    support: float = math.nan
    true_support: float = math.nan
    coef_error: float = math.nan
    train_mse: float = math.nan

    def norm(self, q: float) -> float:
        """The typical ‖β̂‖_q; NaN for finite q above 20."""
        return math.nan if LARGEST_FINITE_Q < q < math.inf else self.norm_formula(q)

    def adv_risk(self, p: float, delta: float) -> float:
        """R + 2·√(2R/π)·δ‖β̂‖_q + δ²‖β̂‖_q²: exact for Gaussian data, given R and the norm."""
        return attacked_risk(self.risk, gaussian_abs_error(self.risk), delta * self.norm(dual_exponent(p)))
