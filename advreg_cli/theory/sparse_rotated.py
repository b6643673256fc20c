"""Soft thresholding in a random basis: the lasso and ℓ∞ training on any spectrum.

There a sparse estimator behaves as ridge with the same degrees of freedom, plus some extra noise, and each of its
coefficients is a soft-thresholded normal value. docs/theory.md has the formulas.
"""

import math
from dataclasses import dataclass

from ..errors import NoTheory
from .bases import RandomBasis
from .limit import CoefficientLaw
from .normal import soft_threshold_norm, tail_moments, tail_threshold
from .shrinkage import Shrinkage, ShrinkagePath, ShrunkLaw
from .validity import TOLERANCE


class RotatedThreshold:
    """The soft threshold that has the degrees of freedom of a shrinkage.

    If the copy of β has noise N·Σ⁻¹/n, the risk is σ² + bias + gain·N, and ‖β̂‖₁² is norm_signal + norm_gain·N. The
    threshold θ is `slope` times ‖β̂‖₁.
    """

    def __init__(self, path: ShrinkagePath, ridge: Shrinkage) -> None:
        m, n = path.population.m, path.n
        self.path, self.ridge = path, ridge
        self.active = min(ridge.freedom * n / m, 1.0)
        self.threshold = tail_threshold(self.active)
        _, first, second = tail_moments(self.threshold)
        # The share of a thresholded normal's variance that is linear in the normal.
        linear = min(self.active**2 / second, 1.0)
        # The variance of 1/(s + κ) over its squared mean, in whichever form has no cancellation.
        if self.active < 0.5:
            spread = (ridge.gain * n / m - self.active**2) / (1 - self.active) ** 2
        else:
            spread = m * ridge.resolvent_square / ridge.resolvent**2 - 1
        # ‖β̂‖₂² and the variance of the extra noise are these multiples of ridge's ‖β̂‖₂².
        self.inflation = 1 / (linear - spread * (1 - linear))
        self.extra = self.inflation * (1 - linear) * m / ridge.resolvent**2

        extra_risk = self.extra * ridge.norm_gain * n
        self.bias = ridge.bias + extra_risk * ridge.norm_signal
        self.gain = ridge.gain + extra_risk * ridge.norm_gain
        l1_per_l2 = self.inflation * m * first**2 / second
        self.norm_signal, self.norm_gain = l1_per_l2 * ridge.norm_signal, l1_per_l2 * ridge.norm_gain
        self.slope = self.threshold * self.active / (ridge.resolvent * first)

    def law(self, noise: float) -> "RotatedLaw":
        """The law of β̂ at that noise N."""
        ridge, path = self.ridge, self.path
        extra_noise = self.extra * (ridge.norm_signal + ridge.norm_gain * noise)
        return RotatedLaw(ShrunkLaw(path.population, path.validity, ridge, noise, extra_noise), self.threshold)


@dataclass(frozen=True, eq=False)
class RotatedLaw(CoefficientLaw):
    """Coefficients in proportion to (|G| − threshold)₊, with the second moments of `moments`."""

    moments: ShrunkLaw
    threshold: float

    def norm(self, q: float) -> float:
        m, second = self.moments.population.m, tail_moments(self.threshold)[2]
        self._check_support("the norm", 1.0, q)
        deviation = self.moments.length / math.sqrt(m * second)
        return deviation * soft_threshold_norm(m, self.threshold, q)

    def support(self) -> float:
        return self.moments.population.m * tail_moments(self.threshold)[0]

    def true_support(self) -> float:
        return self.moments.population.nonzeros * tail_moments(self.threshold)[0]

    def coef_error(self) -> float:
        error = self.moments.coef_error()
        self._check_support("the error of the coefficients", abs(error - self.moments.population.r2) / error, q=2)
        return error

    def check_risk(self, risk: float) -> None:
        """Raise NoTheory if the typical risk of this β̂ is not close to its mean, `risk`."""
        population, validity = self.moments.population, self.moments.validity
        validity.check_random_direction(population.m)
        assert isinstance(population.basis, RandomBasis)
        # An eigenvector takes up at most one degree of freedom, which is one coefficient of the support.
        if validity.applies and population.basis.fixed_directions > TOLERANCE * self.support():
            raise NoTheory("the support is too small for the basis of these features to count as random")
        self.moments.check_risk(risk)
        self._check_support("the risk", abs(population.null_risk - risk) / risk)

    def _check_support(self, quantity: str, share: float, q: float = 1) -> None:
        """Check a quantity of which the non-zero coefficients decide that share."""
        uncertain = 1 - tail_moments(self.threshold)[0]
        self.moments.validity.check_rare_terms(quantity, uncertain * self.support(), uncertain * min(share, 1.0), q)
