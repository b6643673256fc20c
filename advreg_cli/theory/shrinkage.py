"""The shrinkage of ridge regression, on which all the limits for a general spectrum are built.

In the limit, ridge takes a noisy copy of β and multiplies its part along an eigenvalue s by h = s/(s + κ). The number
κ is the effective penalty. It is positive even without a penalty if m > n, since the weak directions then act as one.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..array_types import Vector
from ..errors import NoTheory
from .bases import ChainBasis, FeatureBasis, KnownBasis, RandomBasis
from .equations import solve_increasing
from .limit import CoefficientLaw
from .normal import median_of_largest, sphere_norm, thresholded_norm
from .population import Population
from .validity import RESOLUTION, SINGULAR, TOLERANCE, Validity

# The search for κ ends where β̂ is unshrunk, or zero, to the precision of the formulas.
LEAST_SHRINKAGE, MOST_SHRINKAGE = 1e-14, 1e9


class Shrinkage(NamedTuple):
    """Sums over the levels (s, k, b) at one κ. If the copy of β has noise N·Σ⁻¹/n, then

    the risk is σ² + bias + gain·N, and ‖β̂‖₂² is norm_signal + norm_gain·N.
    """

    kappa: float
    freedom: float  # f = Σ k·h/n, the degrees of freedom per row
    spare: float  # 1 − f, without cancellation
    bias: float  # Σ b·s·(1 − h)²
    gain: float  # Σ k·h²/n
    norm_signal: float  # Σ b·h²
    norm_gain: float  # Σ k·h²/(s·n)
    missed_signal: float  # Σ b·(1 − h)²
    resolvent: float  # Σ k/(s + κ)
    resolvent_square: float  # Σ k/(s + κ)²


class ShrinkagePath:
    """Every shrinkage of a population at n rows, from the least κ, which is that of the minimum-norm fit, upwards."""

    def __init__(self, population: Population, n: float) -> None:
        self.population, self.n, self.validity = population, n, Validity(n)
        self.least_kappa = least = self._interpolating_kappa()
        # Each sum of a Shrinkage is made of these rows, times 1/(s + κ)².
        s, k, b = population.variances, population.counts, population.signals
        ks, bs = k * s, b * s
        self._weights = np.array([k, ks, ks * s, b, bs, bs * s, ks / (s + least), ks * s / (s + least)])

    def _interpolating_kappa(self) -> float:
        """The κ at which f = 1, or 0 if m ≤ n."""
        population = self.population
        s, k, surplus = population.variances, population.counts, max(population.m / self.n - 1, 0.0)
        if surplus == 0 or population.weakest == population.strongest:
            return surplus * population.weakest

        def spare(log_kappa: float) -> float:
            return self.n - float(k @ (s / (s + math.exp(log_kappa))))

        # The answers for the weakest level alone and for the strongest alone bracket it.
        low, high = math.log(surplus * population.weakest), math.log(surplus * population.strongest)
        return math.exp(solve_increasing(spare, low, low, high))

    def at(self, added: float) -> Shrinkage:
        """The shrinkage at κ = least_kappa + added."""
        kappa, n = self.least_kappa + added, self.n
        # Measuring s + κ in this unit keeps its square within the range of floating point.
        unit = self.population.weakest + kappa
        ratios = unit / (self.population.variances + kappa)
        k, ks, kss, b, bs, bss, kept, kept_s = self._weights.dot(ratios * ratios).tolist()
        share = kappa / unit
        return Shrinkage(
            kappa=kappa,
            freedom=(kss / unit + share * ks) / unit / n,
            spare=max(1 - self.population.m / n, 0.0) + added / unit * (kept_s / unit + share * kept) / n,
            bias=bs * share**2,
            gain=kss / unit / unit / n,
            norm_signal=bss / unit / unit,
            norm_gain=ks / unit / unit / n,
            missed_signal=b * share**2,
            resolvent=(ks / unit + share * k) / unit,
            resolvent_square=k / unit / unit,
        )

    def solve(self, increasing: Callable[[Shrinkage], float], most: float = 0.0) -> Shrinkage | None:
        """The shrinkage at which a function that rises with κ is zero, or None if β̂ vanishes before that.

        The search goes on at least to κ = `most`.
        """
        typical = self.least_kappa + self.population.trace / self.population.m
        low = math.log(LEAST_SHRINKAGE * (self.least_kappa + self.population.weakest))
        high = math.log(MOST_SHRINKAGE * (self.least_kappa + self.population.strongest) + most)
        root = solve_increasing(
            lambda log_added: increasing(self.at(math.exp(log_added))), math.log(typical), low, high
        )
        return None if root == high else self.at(math.exp(root))

    def check(self, shrinkage: Shrinkage) -> None:
        """Raise NoTheory if a fit in floating point would not see all the directions that this shrinkage keeps."""
        if self.population.weakest + shrinkage.kappa < RESOLUTION * self.population.strongest:
            raise NoTheory(SINGULAR)


@lru_cache(maxsize=4)
def shrinkage_path(population: Population, n: float) -> ShrinkagePath:
    """The path, shared by all estimators at a data point."""
    return ShrinkagePath(population, n)


@dataclass(frozen=True, eq=False)
class ShrunkLaw(CoefficientLaw):
    """β̂ is normal, with mean Σ(Σ + κ)⁻¹β and covariance (noise·Σ/n + extra_noise·I)(Σ + κ)⁻².

    Ridge and ℓ2 training have no extra noise.
    """

    population: Population
    validity: Validity
    shrinkage: Shrinkage
    noise: float
    extra_noise: float = 0.0

    def norm(self, q: float) -> float:
        population, length = self.population, self.length
        if q == 2 or length == 0 or population.m == 1:
            return length
        if isinstance(population.basis, RandomBasis):
            if math.isinf(q):  # the other norms of a unit vector have an exact formula
                self.validity.check_random_direction(population.m)
            return length * sphere_norm(population.m, q)
        counts, means, variances = self._coordinates()
        norm = thresholded_norm(counts, means, np.sqrt(variances), 0.0, q)
        if math.isinf(q) and not isinstance(population.basis, FeatureBasis):
            self._check_largest(norm)
        return norm

    def support(self) -> float:
        self._check_no_constant_feature()
        return self.population.m if self.population.null_risk > 0 else 0.0

    def true_support(self) -> float:
        self._check_no_constant_feature()
        return self.population.nonzeros

    def coef_error(self) -> float:
        error = self.shrinkage.missed_signal + self._noise_length2()
        if not self.validity.has_enough_terms(self.population.least_count):
            sizes = self._error_variances()
            self.validity.check_squares("the error of the coefficients", error, self.population.counts, sizes)
        return error

    @cached_property
    def length(self) -> float:
        """‖β̂‖₂."""
        square = self.shrinkage.norm_signal + self._noise_length2()
        if not self.validity.has_enough_terms(self.population.least_count):
            self.validity.check_squares("the norm", square, self.population.counts, self._level_variances(), power=0.5)
        return math.sqrt(square)

    def check_risk(self, risk: float) -> None:
        """Raise NoTheory if the typical risk of this β̂ is not close to its mean, `risk`."""
        if not self.validity.has_enough_terms(self.population.least_count):
            sizes = self.population.variances * self._error_variances()
            self.validity.check_squares("the risk", risk, self.population.counts, sizes)

    def _noise_length2(self) -> float:
        """The mean squared length of the noise in β̂."""
        return self.noise * self.shrinkage.norm_gain + self.extra_noise * self.shrinkage.resolvent_square

    def _kept(self) -> Vector:
        """h, for each level."""
        return self.population.variances / (self.population.variances + self.shrinkage.kappa)

    def _noise_variances(self) -> Vector:
        """The variance of β̂ along one eigenvector of each level, for a given β."""
        s, kappa = self.population.variances, self.shrinkage.kappa
        return (self.noise / self.validity.n * s + self.extra_noise) / (s + kappa) / (s + kappa)

    def _error_variances(self) -> Vector:
        """The variance of β̂ − β along one eigenvector of each level, with that of a random β."""
        return self._noise_variances() + (1 - self._kept()) ** 2 * self.population.beta_variances

    def _level_variances(self) -> Vector:
        """The variance of β̂ along one eigenvector of each level, with that of a random β."""
        return self._noise_variances() + self._kept() ** 2 * self.population.beta_variances

    def _coordinates(self) -> tuple[Vector, Vector, Vector]:
        """Groups of coefficients that are alike: their number, their mean and their variance."""
        population, variances = self.population, self._level_variances()
        match population.basis:
            case FeatureBasis():
                fixed_squares = population.signals / population.counts - population.beta_variances
                return population.counts, self._kept() * np.sqrt(fixed_squares), variances
            case KnownBasis(counts, parts, shares):
                return counts, parts @ self._kept(), shares @ variances
            case ChainBasis() as chain:
                means = np.zeros(1) if chain.beta is None else chain.shrunk_beta(self.shrinkage.kappa)
                counts = np.full(len(means), population.m / len(means))
                return counts, means, np.full(len(means), population.counts @ variances / population.m)
        raise NoTheory("a spectrum decides the ℓ2 norm alone: other norms need the basis of the population")

    def _check_no_constant_feature(self) -> None:
        """A feature that is always zero keeps a coefficient of zero, and the levels do not tell it from a tiny one."""
        population = self.population
        if not isinstance(population.basis, RandomBasis) and population.weakest < RESOLUTION * population.strongest:
            raise NoTheory("the support is not predicted where the covariance is singular in floating point")

    def _check_largest(self, largest: float) -> None:
        """The ℓ∞ norm treats the coefficients as independent. Check that their correlation cannot change it much."""
        counts, m, variances = self.population.counts, self.population.m, self._level_variances()
        total = float(counts @ variances)
        if not self.validity.applies or total == 0:
            return
        independent = 1 / float(counts @ (variances / total) ** 2)
        if math.sqrt(total / m) * (median_of_largest(m) - median_of_largest(independent)) > TOLERANCE * largest:
            raise NoTheory("the coefficients are too strongly correlated for a prediction of the largest")
