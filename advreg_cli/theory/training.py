"""The limits of adversarial training and the lasso, and the borders of their regimes."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import scipy

from ..arrays import number_at_least
from ..attacks import MEAN_ABS_NORMAL
from ..errors import NoTheory
from .least_squares import ridge
from .limit import Limit
from .normal import ROOT_HALF, median_of_largest, tail_moments, tail_threshold
from .population import Population, isotropic
from .rules import Effect, Proportional, SoftThreshold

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
    radius2 = (delta * rule.radius_unit) ** 2

    def solve(odds: float) -> tuple[float, float, float, float, float]:
        f, spare = _freedom(odds, ratio)
        effect = rule.effect(f)
        tau = _residual_threshold(effect, f, spare, radius2)
        tail, first, _ = tail_moments(tau)
        zeros, u = math.erf(tau * ROOT_HALF), spare / tail
        noise = 1 + (u / f) ** 2 * (tail * zeros - tau * first)
        # 1/R, not R: away from the root it passes through zero.
        precision = (1 - effect.gain * noise) / (population.sigma2 + effect.bias)
        norm2 = effect.norm_signal * precision + effect.norm_gain * noise
        # δ(1 − u)/(τu), from the equation for τ, which has no cancellation at u = 1.
        reach2 = (effect.stiffness / ((1 - u) * first + tau)) ** 2 * norm2 / radius2
        return 1 - reach2 if reach2 < 1 else -math.log(reach2), f, precision, noise, zeros

    odds = _root_in_odds(lambda odds: solve(odds)[0])
    if odds == LEAST_ODDS:
        return zero
    _, f, precision, noise, zeros = solve(odds)
    if not precision > 0:
        raise NoTheory("at m = n the limiting risk is infinite as the radius goes to 0")
    return Limit(1 / precision, partial(rule.norm, f, noise / precision), zeros, delta)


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


def _residual_threshold(effect: Effect, f: float, spare: float, radius2: float) -> float:
    """The τ with stiffness·τ·u = δ²(1 − u)((1 − u)·M₁(τ) + τ), where u = (1 − f)/Q(τ)."""
    pull = effect.stiffness * spare / radius2

    def excess(tau: float) -> float:
        tail = math.erfc(tau * ROOT_HALF)
        slack = 1 - spare / tail
        first = MEAN_ABS_NORMAL * math.exp(-tau * tau / 2) - tau * tail
        return pull * tau / tail - slack * (slack * first + tau)

    highest = tail_threshold(spare)
    return highest if excess(highest) <= 0 else scipy.optimize.brentq(excess, 0, highest, xtol=1e-12 * highest)


def _root_in_odds(rising: Callable[[float], float]) -> float:
    """The root of a function that is negative below it, or the end of the range that it lies past."""
    known = {0.0: rising(0.0)}
    here, step = 0.0, math.copysign(1.5, -known[0.0])
    while LEAST_ODDS < here < MOST_ODDS:
        before, here = here, min(max(here + step, LEAST_ODDS), MOST_ODDS)
        known[here] = rising(here)
        if known[here] * known[before] <= 0:
            return scipy.optimize.brentq(lambda odds: known.get(odds) or rising(odds), before, here, xtol=1e-8)
        step *= 1.5
    return here
