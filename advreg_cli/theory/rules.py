"""Shrinkage rules. In the limit a trained β̂ is a rule applied to a noisy copy of β, and the rule
is fixed by f, its degrees of freedom per sample."""

import math
from typing import NamedTuple

from ..errors import NoTheory
from .normal import soft_threshold_norm, tail_moments, tail_threshold
from .population import Population


class Effect(NamedTuple):
    """With noise of relative size w: R = (σ² + bias) / (1 − gain·w), and the squared norm that the
    attack sees is norm_signal + norm_gain·w·R. `stiffness` is the penalty that the rule stands for."""

    stiffness: float
    bias: float
    gain: float
    norm_signal: float
    norm_gain: float


class Proportional:
    """Multiplies each eigenspace by s/(s + κ): ℓ2 training."""

    radius_unit = 1.0

    def __init__(self, population: Population, n: float) -> None:
        self.population, self.n = population, n

    def effect(self, f: float) -> Effect:
        kappa = self.population.kappa_for(f * self.n)
        return Effect(kappa * f, *self.population.shrinkage(kappa, self.n))

    def norm(self, f: float, noise: float, q: float) -> float:
        return self.population.shrunk_norm(self.population.kappa_for(f * self.n), noise / self.n, q)


class SoftThreshold:
    """Moves each coordinate towards zero by a fixed amount: ℓ∞ training and the lasso."""

    def __init__(self, population: Population, n: float) -> None:
        if not population.is_isotropic or population.coordinates != "random":
            raise NoTheory("the limits of sparse estimators are known for isotropic data with a random β")
        self.m, self.r2 = population.m, population.levels[0].signal
        self.ratio, self.radius_unit = self.m / n, math.sqrt(self.m)

    def effect(self, f: float) -> Effect:
        threshold = tail_threshold(f / self.ratio)
        tail, first, second = tail_moments(threshold)
        bias = self.r2 * max(1 - 2 * tail + second, 0.0)
        return Effect(threshold * f / first, bias, self.ratio * second, self.r2 * first**2, self.ratio * first**2)

    def spread(self, noise: float) -> float:
        """√m times the deviation of a coordinate before the threshold."""
        return math.sqrt(self.r2 + self.ratio * noise)

    def norm(self, f: float, noise: float, q: float) -> float:
        size = soft_threshold_norm(self.m, tail_threshold(f / self.ratio), q)
        return size * self.spread(noise) / self.radius_unit
