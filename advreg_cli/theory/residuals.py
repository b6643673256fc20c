"""The training residuals of adversarial training.

The loss (|e| + δ‖β̂‖_q)² has a corner at e = 0, so it soft-thresholds the residuals. In the limit they are distributed
as √R·u·soft(G, τ), and the degrees of freedom per row are f = 1 − u·Q(τ).
"""

import math
from collections.abc import Callable
from typing import NamedTuple, Self

import scipy

from ..errors import NoTheory
from .normal import ROOT_HALF, tail_moments, tail_threshold
from .validity import Validity


class Residuals(NamedTuple):
    """The law of the residuals at a threshold τ, for given degrees of freedom."""

    tau: float
    kept: float  # u
    absorbed: float  # 1 − u, without cancellation
    inflation: float  # w: the copy of β is as noisy as for least squares with a risk of w·R
    mean_loss_slope: float  # (1 − u)·M₁(τ) + τ, the mean of |e| + δ‖β̂‖_q in units of √R·u/(1 − u)

    @classmethod
    def solve(cls, freedom: float, spare: float, increasing: Callable[[float, float, float, float], float]) -> Self:
        """The residuals at the root in τ of `increasing(τ, u, 1 − u, M₁)`, given f and 1 − f."""

        def terms(tau: float) -> tuple[float, float, float, float]:
            tail, first, _ = tail_moments(tau)
            absorbed = freedom - math.erf(tau * ROOT_HALF) if freedom < 0.5 else tail - spare
            return tau, spare / tail, absorbed / tail, first

        # At this τ, u reaches 1. The margin keeps rounding from spoiling the bracket.
        highest = 1.001 * (tail_threshold(spare) if freedom > 1e-6 else 1.26 * freedom)
        tau = scipy.optimize.brentq(lambda tau: increasing(*terms(tau)), 0, highest, xtol=1e-15 * highest, rtol=1e-11)
        _, kept, absorbed, first = terms(tau)
        inflation = 1 + (kept / freedom) ** 2 * (spare / kept * math.erf(tau * ROOT_HALF) - tau * first)
        return cls(tau, kept, absorbed, inflation, absorbed * first + tau)

    @property
    def zero_share(self) -> float:
        """The share of the residuals that are exactly zero."""
        return math.erf(self.tau * ROOT_HALF)

    def mean_square(self, risk: float, validity: Validity) -> float | None:
        """The training error, or None where too few residuals are non-zero for it to have a typical value."""
        tail, _, second = tail_moments(self.tau)
        if validity.is_mostly_empty(-validity.n * tail):
            return 0.0
        try:
            validity.check_rare_terms("the training error", validity.n * tail * (1 - tail), 1 - tail, q=4)
        except NoTheory:
            return None
        return risk * self.kept**2 * second
