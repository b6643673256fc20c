"""The training residuals of adversarial training.

The loss (|e| + δ‖β̂‖_q)² has a corner at e = 0, so it soft-thresholds the residuals. In the limit they are distributed
as √R·u·soft(G, τ), and the degrees of freedom per row are f = 1 − u·Q(τ).
"""

import math
from typing import NamedTuple, Self

import scipy

from ..errors import NoTheory
from .normal import ROOT_HALF, tail_moments, tail_threshold
from .validity import Validity

# Newton's method doubles the correct digits, so after a step this small the root is exact to rounding.
LAST_STEP = 1e-7
MOST_STEPS = 100


class Residuals(NamedTuple):
    """The law of the residuals at a threshold τ, for given degrees of freedom."""

    tau: float
    kept: float  # u
    inflation: float  # w: the copy of β is as noisy as for least squares with a risk of w·R
    loss_slope: float  # (1 − u)·M₁(τ) + τ, the mean of |e| + δ‖β̂‖_q in units of u·√R/(1 − u)

    @classmethod
    def at(cls, tau: float, freedom: float, spare: float) -> Self:
        """The law at τ, given f and 1 − f."""
        tail, first, _ = tail_moments(tau)
        kept, zeros = spare / tail, math.erf(tau * ROOT_HALF)
        inflation = 1 + (kept / freedom) ** 2 * (tail * zeros - tau * first)
        lost = (freedom - zeros) / tail if freedom < 0.5 else 1 - kept  # 1 − u, without cancellation
        return cls(tau, kept, inflation, lost * first + tau)

    @classmethod
    def for_attack(cls, attack: float, freedom: float) -> Self:
        """The law at the τ with τ·u = attack·(1 − u), where `attack` is δ‖β̂‖_q/√R."""

        def imbalance(tau: float) -> float:
            # Q(τ) times the equation, written so that a tiny f keeps its digits.
            return tau * (1 - freedom) - attack * (freedom - math.erf(tau * ROOT_HALF))

        # Here erf(τ/√2) exceeds f, whatever the rounding.
        highest = 1.01 * math.sqrt(2) * float(scipy.special.erfinv(freedom))
        tau = scipy.optimize.brentq(imbalance, 0, highest, xtol=1e-15 * highest, rtol=1e-11)
        return cls.at(tau, freedom, 1 - freedom)

    @classmethod
    def for_penalty(cls, penalty: float, freedom: float, spare: float, guess: float) -> Self:
        """The law at the τ with penalty·τ·u = (1 − u)·((1 − u)·M₁(τ) + τ), where `penalty` is Ω/δ².

        This is the innermost loop of most theory curves. Newton's method from the last τ, with bisection where it
        would leave the bracket, makes a curve more than twice as fast as `brentq` does.
        """
        low, high = 0.0, tail_threshold(spare)  # at the upper end u reaches 1
        tau = guess if guess < high else high / 2
        for _ in range(MOST_STEPS):
            tail, first, _ = tail_moments(tau)
            kept = spare / tail
            lost, kept_slope = 1 - kept, kept * (first / tail + tau)
            value = penalty * tau * kept - lost * (lost * first + tau)
            slope = penalty * kept + kept_slope * ((penalty + 1) * tau + 2 * lost * first) - lost * (1 - lost * tail)
            low, high = (tau, high) if value < 0 else (low, tau)
            is_inside = slope > 0 and low <= tau - value / slope <= high
            last, tau = tau, tau - value / slope if is_inside else (low + high) / 2
            if abs(tau - last) <= (LAST_STEP if is_inside else LAST_STEP**2) * tau:
                break
        return cls.at(tau, freedom, spare)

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
