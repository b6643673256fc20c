"""The limit of adversarial training. docs/theory.md has its two equations, and defines their symbols."""

from __future__ import annotations

import math
from dataclasses import replace

from ..attacks import MEAN_ABS_NORMAL
from ..errors import NoTheory
from ..input_checks import number_at_least
from .arguments import amount, size
from .fixed_fits import zero_limit
from .least_squares import ridge
from .limit import CoefficientLaw, Limit
from .normal import ROOT_HALF
from .population import Population, check_population
from .residuals import Residuals
from .shrinkage import Shrinkage, ShrunkLaw, shrinkage_path
from .sparse import has_independent_features, is_mostly_zero
from .sparse_independent import IndependentLaw, solve_independent
from .sparse_rotated import RotatedThreshold
from .validity import Validity

# Closer to f = 1 than this, 1 − f is lost to rounding, and the fit interpolates.
LEAST_SPARE = 1e-12


def adversarial(population: Population, n: float, p: float, delta: float) -> Limit:
    """Predict adversarial training, which minimises the mean of (|y − x·β| + δ‖β‖_q)², Eq. (37).

    Parameters
    ----------
    population : Population
        The law of the data, with noise. For p = ∞ its features must be independent, or its basis random.
    n : float
        The number of training rows.
    p : float
        The norm of the attack that is trained against: 2 or infinity.
    delta : float
        Its radius. At 0 the estimator is the minimum-norm fit.

    Returns
    -------
    Limit

    Raises
    ------
    NoTheory
        For any other p or population, or if the limit does not describe this n.

    Examples
    --------
    >>> from advreg_cli import theory
    >>> limit = theory.adversarial(theory.isotropic(m=100), n=200, p=2, delta=0.5)
    >>> round(limit.risk, 3), round(limit.adv_risk(p=2, delta=0.5), 3)
    (1.421, 2.314)
    """
    check_population(population)
    n, p, delta = size("n", n), number_at_least("p", p, 1, infinite=True), amount("delta", delta)
    if delta == 0:
        interpolates = population.m >= n or population.sigma2 == 0
        return replace(ridge(population, n), zero_residuals=float(interpolates), radius=0.0)
    if p not in (2, math.inf):
        raise NoTheory("the limit of adversarial training is known for p = 2 and p = ∞")
    population.require_noise()
    if _gives_zero(population, n, p, delta):
        solution = None
    elif p == math.inf and has_independent_features(population):
        solution = _solve_independent(population, n, delta)
    else:
        solution = _solve_along_ridge(population, n, p, delta)
    if solution is None:
        return replace(zero_limit(population, Validity(n)), zero_residuals=0.0, radius=delta)
    risk, law, residuals = solution
    return Limit(risk, law, residuals.mean_square(risk, Validity(n)), residuals.zero_share, delta)


def _gives_zero(population: Population, n: float, p: float, delta: float) -> bool:
    """β̂ = 0 where ‖Xᵀy‖_p ≤ δ‖y‖₁."""
    if p == 2:
        return delta >= limiting_zero_radius(population, n)
    return is_mostly_zero(population, n, theta=delta * MEAN_ABS_NORMAL * math.sqrt(population.null_risk))


def _solve_along_ridge(
    population: Population, n: float, p: float, delta: float
) -> tuple[float, CoefficientLaw, Residuals] | None:
    """For ℓ2 training, and ℓ∞ training in a random basis. Return None if β̂ = 0.

    Their risk and norm are linear in the noise, so a trial κ gives τ by one equation, and then all else.
    """
    path = shrinkage_path(population, n)

    last_tau = math.inf

    def trial(shrinkage: Shrinkage) -> tuple[Shrinkage | RotatedThreshold, float, Residuals]:
        nonlocal last_tau
        rule = shrinkage if p == 2 else RotatedThreshold(path, shrinkage)
        # Ω: f times the penalty on ‖β̂‖_q²/2 that the rule stands for.
        omega = shrinkage.freedom * (rule.kappa if isinstance(rule, Shrinkage) else rule.slope)
        penalty = min(omega / delta / delta, 1e200)
        residuals = Residuals.for_penalty(penalty, shrinkage.freedom, shrinkage.spare, guess=last_tau)
        last_tau = residuals.tau
        return rule, omega, residuals

    def excess(shrinkage: Shrinkage) -> float:
        """Negative where ‖β̂‖_q/√R is larger than the threshold τ allows."""
        rule, omega, residuals = trial(shrinkage)
        # 1/R, not R: away from the root it passes through zero.
        precision = (1 - rule.gain * residuals.inflation) / (population.sigma2 + rule.bias)
        relative_norm2 = rule.norm_signal * precision + rule.norm_gain * residuals.inflation
        ratio = min(omega / delta / residuals.loss_slope, 1e100) ** 2 * relative_norm2
        # Both forms are 0 at a ratio of 1. The logarithm tames large ratios, and the other allows negative ones.
        return ratio - 1 if ratio < 1 else math.log(ratio)

    shrinkage = path.solve(excess)
    if shrinkage is None:
        return None
    rule, _, residuals = trial(shrinkage)
    path.check(shrinkage)
    denominator = 1 - rule.gain * residuals.inflation
    path.validity.check_spare_rows(denominator)
    risk = (population.sigma2 + rule.bias) / denominator
    noise = residuals.inflation * risk
    law = ShrunkLaw(population, path.validity, rule, noise) if isinstance(rule, Shrinkage) else rule.law(noise)
    law.check_risk(risk)
    return risk, law, residuals


def _solve_independent(population: Population, n: float, delta: float) -> tuple[float, CoefficientLaw, Residuals]:
    """For ℓ∞ training on independent features."""

    def residuals_of(law: IndependentLaw) -> Residuals:
        freedom = min(max(law.freedom, 1e-100), 1 - LEAST_SPARE)
        return Residuals.for_attack(delta * law.norm_1 / math.sqrt(law.risk), freedom)

    def too_sparse(law: IndependentLaw) -> float:
        """Compare τ with the one that θ·f = δ·√R·((1 − u)·M₁ + τ) asks for.

        They are compared by the shares of zero residuals, which stay finite as the fit comes to interpolate.
        """
        residuals = residuals_of(law)
        asked = residuals.tau + law.theta * law.freedom / (delta * math.sqrt(law.risk)) - residuals.loss_slope
        past_interpolation = max(law.freedom - 1 + LEAST_SPARE, 0)
        return (math.erf(asked * ROOT_HALF) - residuals.zero_share - past_interpolation) / law.freedom

    law = solve_independent(population, n, too_sparse, lambda law: residuals_of(law).inflation)
    return law.risk, law, residuals_of(law)


def limiting_zero_radius(population: Population, n: float) -> float:
    """The limit of ‖Xᵀy‖₂/‖y‖₁."""
    return math.sqrt(population.mean_square_covariance(n) / population.null_risk) / MEAN_ABS_NORMAL
