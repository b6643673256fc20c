"""Soft thresholding of independent features: the lasso and ℓ∞ training for any β.

There the coefficients separate. With noise N and a threshold θ, the feature of variance s gets

    β̂ = soft(β + √(N/(n·s))·G, θ/s).
"""

import math
from collections.abc import Callable

import numpy as np
import scipy

from ..array_types import Vector
from ..attacks import MEAN_ABS_NORMAL
from ..errors import NoTheory
from .equations import solve_increasing
from .limit import CoefficientLaw
from .normal import thresholded_norm
from .population import Population
from .validity import RESOLUTION, SINGULAR, Validity


class IndependentLaw(CoefficientLaw):
    """The law of β̂ at one noise N and one threshold θ, with its risk, its ℓ1 norm and its degrees of freedom."""

    def __init__(self, population: Population, n: float, noise: float, theta: float) -> None:
        self.population, self.validity, self.noise, self.theta = population, Validity(n), noise, theta
        s, counts, beta_variances = population.variances, population.counts, population.beta_variances
        squares = population.signals / counts
        self._means = np.sqrt(squares - beta_variances)
        self._deviations = deviations = np.sqrt(beta_variances + noise / n / s)
        # Row 0 is for a positive coefficient, and row 1 for a negative one.
        margins = (np.array([self._means, -self._means]) - theta / s) / deviations
        chances = scipy.special.ndtr(margins)
        firsts = margins * chances + MEAN_ABS_NORMAL / 2 * np.exp(-0.5 * margins * margins)
        seconds = chances + margins * firsts
        # For each level: P(β̂ ≠ 0), E|β̂|, E β̂, E β̂² and E(β̂ − β)². Stein's lemma gives the part of a random β.
        self.active = chances[0] + chances[1]
        self._sizes = deviations * (firsts[0] + firsts[1])
        self._averages = deviations * (firsts[0] - firsts[1])
        self._squares = deviations**2 * (seconds[0] + seconds[1])
        self._errors = self._squares + squares - 2 * (self._means * self._averages + beta_variances * self.active)

        self.freedom = float(counts @ self.active) / n
        self.norm_1 = float(counts @ self._sizes)
        self.risk = population.sigma2 + max(float(counts @ (s * self._errors)), 0.0)

    def norm(self, q: float) -> float:
        counts, inactive = self.population.counts, 1 - self.active
        # Coefficients that may or may not be zero add terms of unequal size, among which the large ones matter most.
        rates, terms = counts * inactive * self.active, self._sizes / np.maximum(self.active, 1e-300) / self.norm_1
        if (variance := float(rates @ terms**2)) > 0:
            share, typical_term = float(rates @ terms), float(rates @ terms**3) / variance
            self.validity.check_rare_terms("the norm", share / typical_term, share, q)
        variances = self._squares - self._averages**2
        self.validity.check_squares("the norm", float(counts @ self._squares), counts, variances, power=0.5)
        return thresholded_norm(counts, self._means, self._deviations, self.theta / self.population.variances, q)

    def support(self) -> float:
        return self.freedom * self.validity.n

    def true_support(self) -> float:
        return float(self.population.counts @ (self.active * (self.population.signals > 0)))

    def coef_error(self) -> float:
        total = float(self.population.counts @ self._errors)
        self._check_errors("the error of the coefficients", total, 1.0)
        return total

    def check_risk(self, inflation: float) -> None:
        """Raise NoTheory if the risk is not close to its mean, where the noise is `inflation` times the risk."""
        variances = self.population.variances
        if self.active[variances < RESOLUTION * self.population.strongest].max(initial=0) > 1e-6:
            raise NoTheory(SINGULAR)
        # The gain of noise in the risk, with the threshold kept in proportion to the noise's deviation.
        step = 1e-3
        noisier = IndependentLaw(
            self.population, self.validity.n, self.noise * (1 + step) ** 2, self.theta * (1 + step)
        )
        self.validity.check_spare_rows(1 - inflation * (noisier.risk - self.risk) / (noisier.noise - self.noise))
        self._check_errors("the risk", self.risk, variances)

    def _check_errors(self, quantity: str, total: float, weights: Vector | float) -> None:
        counts = self.population.counts
        if self.population.random_beta:
            self.validity.check_squares(quantity, total, counts, weights * self._errors)
        else:  # the error of a coefficient is random only in the draws where it is not zero
            variances = (self._squares - self._averages**2) / np.maximum(self.active, 1e-300)
            self.validity.check_squares(quantity, total, counts * self.active, weights * variances)


def solve_independent(
    population: Population,
    n: float,
    too_sparse: Callable[[IndependentLaw], float],
    inflation: Callable[[IndependentLaw], float] = lambda law: 1.0,
) -> IndependentLaw:
    """Find the noise and the threshold of an estimator whose β̂ is not zero.

    `too_sparse` is zero at its threshold and positive above, and `inflation` is its noise over its risk.
    """
    null_risk = population.null_risk
    typical = math.sqrt(population.trace / population.m)
    last_noise = null_risk

    def law_at(noise: float, relative_theta: float) -> IndependentLaw:
        return IndependentLaw(population, n, noise, relative_theta * math.sqrt(noise / n))

    def consistent_law(log_relative_theta: float) -> IndependentLaw:
        """The law whose risk gives back its noise. With θ in units of the noise's deviation, there is only one."""
        nonlocal last_noise
        relative_theta = math.exp(log_relative_theta)

        def too_noisy(log_noise: float) -> float:
            law = law_at(math.exp(log_noise), relative_theta)
            return log_noise - math.log(inflation(law) * law.risk)

        low, high = math.log(population.sigma2 / 1e3), math.log(null_risk * 1e12)
        last_noise = math.exp(solve_increasing(too_noisy, math.log(last_noise), low, high, step=0.25))
        return law_at(last_noise, relative_theta)

    def excess(log_relative_theta: float) -> float:
        law = consistent_law(log_relative_theta)
        return too_sparse(law) if law.freedom > 1e-30 else 1.0  # an empty support is surely too sparse

    low, high = math.log(1e-14 * math.sqrt(population.weakest)), math.log(1e14 * typical * math.sqrt(n))
    law = consistent_law(solve_increasing(excess, math.log(typical), low, high, step=0.5))
    law.check_risk(inflation(law))
    return law
