"""The limits of adversarial training and the lasso, and the borders of their regimes."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import scipy

from ..attacks import MEAN_ABS_NORMAL
from ..errors import NoTheory
from ..input_checks import number_at_least
from .least_squares import ridge
from .limit import Limit
from .normal import ROOT_HALF, median_of_largest, tail_moments, tail_threshold
from .population import Population, isotropic
from .roots import find_root
from .rules import Proportional, SoftThreshold

# The degrees of freedom are searched by their log-odds. Past these ends β̂ is zero, or unshrunk,
# to the precision of the formulas.
LEAST_ODDS, MOST_ODDS = -20.0, 32.0


def adversarial(population: Population, n: float, p: float, delta: float) -> Limit:
    """Adversarial training with radius δ: for p = 2 on any spectrum, for p = ∞ on isotropic data.

    A residual is exactly zero where a standard normal lies within ±τ. For each trial f, one equation
    gives τ; the right f is the one at which the threshold τ is that of δ‖β̂‖_q.
    """
    ratio = population.m / number_at_least("n", n, 1e-300)
    if number_at_least("delta", delta, 0) == 0:
        return replace(ridge(population, n), zero_residuals=float(ratio >= 1), radius=0.0)
    if p not in (2, math.inf):
        raise NoTheory("the limit of adversarial training is known for p = 2 and p = ∞")
    _require_noise(population)
    rule = Proportional(population, n) if p == 2 else SoftThreshold(population, n)
    zero = Limit(population.null_risk, lambda q: 0.0, 0.0, delta)
    if p == 2 and delta >= zero_radius(population, n):
        return zero
    state = _Balance(rule, ratio, population.sigma2, (delta * rule.radius_unit) ** 2)
    if _root_in_odds(state.excess) == LEAST_ODDS:
        return zero
    if not state.precision > 0:
        raise NoTheory("at m = n the limiting risk is infinite as the radius goes to 0")
    return Limit(1 / state.precision, partial(rule.norm, state.f, state.noise / state.precision), state.zeros, delta)


class _Balance:
    """The two equations of adversarial training. It keeps the values of its last trial."""

    def __init__(self, rule: Proportional | SoftThreshold, ratio: float, sigma2: float, radius2: float) -> None:
        self.rule, self.ratio, self.sigma2, self.radius2 = rule, ratio, sigma2, radius2
        self.f = self.precision = self.noise = self.zeros = math.nan
        self._share_of_highest = 0.5

    def excess(self, odds: float) -> float:
        """Negative where δ‖β̂‖_q is too large for this f, that is where (δ(1 − u)/(τu))²·‖β̂‖²/R > 1."""
        f, spare = _freedom(odds, self.ratio)
        stiffness, bias, gain, norm_signal, norm_gain = self.rule.effect(f)
        tau = self._residual_threshold(stiffness * spare / self.radius2, spare)
        tail, first, _ = tail_moments(tau)
        self.f, self.zeros, u = f, math.erf(tau * ROOT_HALF), spare / tail
        self.noise = 1 + (u / f) ** 2 * (tail * self.zeros - tau * first)
        # 1/R, not R: away from the root it passes through zero.
        self.precision = (1 - gain * self.noise) / (self.sigma2 + bias)
        # By the equation for τ, this form is the same, and has no cancellation at u = 1.
        reach2 = (stiffness / ((1 - u) * first + tau)) ** 2 / self.radius2
        reach2 *= norm_signal * self.precision + norm_gain * self.noise
        return 1 - reach2 if reach2 < 1 else -math.log(reach2)

    def _residual_threshold(self, pull: float, spare: float) -> float:
        """The τ with stiffness·τ·u = δ²(1 − u)((1 − u)·M₁(τ) + τ), where u = (1 − f)/Q(τ) ≤ 1.
        Newton's method, from the last trial's τ and inside a bracket."""
        low, high = 0.0, (highest := tail_threshold(spare))
        tau = self._share_of_highest * highest
        for _ in range(100):
            tail, density = math.erfc(tau * ROOT_HALF), MEAN_ABS_NORMAL * math.exp(-tau * tau / 2)
            first, u, hazard = density - tau * tail, spare / tail, density / tail
            slack = 1 - u
            value = pull * tau / tail - slack * (slack * first + tau)
            slope = (
                pull * (1 + tau * hazard) / tail + u * hazard * (2 * slack * first + tau) - slack * (1 - slack * tail)
            )
            low, high = (tau, high) if value < 0 else (low, tau)
            step = -value / slope if slope > 0 else math.inf
            if not low <= tau + step <= high:
                tau = (low + high) / 2
                if high - low < 1e-13 * high:
                    break
            elif abs(step) <= 1e-6 * (tau := tau + step):
                break
        self._share_of_highest = tau / highest
        return tau


def lasso(population: Population, n: float, penalty: float) -> Limit:
    """The lasso, Eq. (35), on isotropic data; at penalty 0, the interpolator of least ℓ1 norm."""
    ratio = population.m / number_at_least("n", n, 1e-300)
    if number_at_least("penalty", penalty, 0) == 0 and ratio <= 1:
        return ridge(population, n)
    rule = SoftThreshold(population, n)
    _require_noise(population)

    def risk(f: float) -> float:
        effect = rule.effect(f)
        return (population.sigma2 + effect.bias) / (1 - effect.gain)

    def excess(odds: float) -> float:
        f, spare = _freedom(odds, ratio)
        return penalty * rule.radius_unit - 2 * tail_threshold(f / ratio) * rule.spread(risk(f)) * spare

    f = _freedom(_root_in_odds(excess), ratio)[0]
    return Limit(risk(f), partial(rule.norm, f, risk(f)))


def zero_radius(population: Population, n: float) -> float:
    """The ℓ2 training radius from which β̂ = 0."""
    aligned = sum(s * s * b for s, _, b in population.levels) / (population.null_risk or 1.0)
    return math.sqrt(aligned + sum(s * k for s, k, _ in population.levels) / n) / MEAN_ABS_NORMAL


def interpolation_radius(population: Population, n: float) -> float:
    """The median ℓ2 training radius up to which β̂ is the minimum-norm interpolator; 0 if m ≤ n.
    It shrinks like 1/√(log n), so this regime has no part in the limit."""
    if population.m <= n:
        return 0.0
    _require_noise(population)
    limit = ridge(population, n)
    return population.kappa_for(n) * limit.norm(2) / (median_of_largest(n) * math.sqrt(limit.risk))


def peak_ratio(delta: float, r2: float = 1, sigma2: float = 1) -> float:
    """The m/n in [1, 10] at which the risk of ℓ2 training on isotropic data peaks."""
    search = scipy.optimize.minimize_scalar(
        lambda ratio: -adversarial(isotropic(ratio, r2, sigma2), 1, 2, delta).risk,
        bounds=(1, 10),
        options={"xatol": 1e-7},
    )
    if not 1 + 1e-6 < search.x < 10 - 1e-5 or -search.fun <= r2 + sigma2:
        raise NoTheory("the risk has no peak between m/n = 1 and 10")
    return float(search.x)


def _require_noise(population: Population) -> None:
    if population.sigma2 <= 1e-12 * population.null_risk:
        raise NoTheory("the limits of adversarial training and the lasso need noise (sigma2 > 0)")


def _freedom(odds: float, ratio: float) -> tuple[float, float]:
    """f, which lies between 0 and min(m/n, 1), and 1 − f without cancellation."""
    most = min(ratio, 1.0)
    return most / (1 + math.exp(-odds)), 1 - most + most / (1 + math.exp(odds))


def _root_in_odds(rising: Callable[[float], float]) -> float:
    return find_root(rising, 0.0, 1.0, LEAST_ODDS, MOST_ODDS, 1e-9)
