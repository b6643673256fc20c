"""The shrinkage of ridge regression, on which all the limits for a general spectrum are built.

In the limit, ridge takes a noisy copy of β and multiplies its part along an eigenvalue s by h = s/(s + κ). The number
κ is the effective penalty. It is positive even without a penalty if m > n, since the weak directions then act as one.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..array_types import Vector
from ..errors import NoTheory
from .bases import ChainBasis, FeatureBasis, KnownBasis, RandomBasis
from .equations import solve_increasing
from .limit import CoefficientLaw
from .normal import median_of_largest, sphere_norm, thresholded_norm
from .population import Population
from .validity import TOLERANCE, Validity

# The search for κ ends where β̂ is unshrunk, or zero, to the precision of the formulas.
LEAST_SHRINKAGE, MOST_SHRINKAGE = 1e-14, 1e9
# A solver in double precision cannot tell a smaller share of the largest eigenvalue from zero.
RESOLUTION = 1e-24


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
    resolvent: float  # Σ k/(s + κ)
    resolvent_square: float  # Σ k/(s + κ)²


class ShrinkagePath:
    """Every shrinkage of a population at n rows, from the least κ, which is that of the minimum-norm fit, upwards."""

    def __init__(self, population: Population, n: float) -> None:
        self.population, self.n, self.validity = population, n, Validity(n)
        s, k, b = population.variances, population.counts, population.signals
        self._weakest, self._strongest = float(s.min()), float(s.max())
        self.least_kappa = self._interpolating_kappa()
        kept = k * s / (s + self.least_kappa)
        # Each sum of a Shrinkage is made of these rows, times 1/(s + κ)².
        self._weights = np.array([k, k * s, k * s * s, b * s, b * s * s, kept, kept * s])

    def _interpolating_kappa(self) -> float:
        """The κ at which f = 1, or 0 if m ≤ n."""
        s, k, surplus = self.population.variances, self.population.counts, self.population.m / self.n - 1
        if surplus <= 0:
            return 0.0

        def spare(log_kappa: float) -> float:
            return self.n - float(k @ (s / (s + math.exp(log_kappa))))

        # With one level κ = surplus·s, so the extreme levels bracket it.
        low, high = math.log(surplus * self._weakest), math.log(surplus * self._strongest)
        return math.exp(solve_increasing(spare, low, low, high))

    def at(self, added: float) -> Shrinkage:
        """The shrinkage at κ = least_kappa + added."""
        kappa, n = self.least_kappa + added, self.n
        # Measuring s + κ in this unit keeps its square within the range of floating point.
        unit = self._weakest + kappa
        sums = self._weights @ (unit / (self.population.variances + kappa)) ** 2
        k, ks, kss, bs, bss, kept, kept_s = sums.tolist()
        share = kappa / unit
        return Shrinkage(
            kappa=kappa,
            freedom=(kss / unit + share * ks) / unit / n,
            spare=max(1 - self.population.m / n, 0.0) + added / unit * (kept_s / unit + share * kept) / n,
            bias=bs * share**2,
            gain=kss / unit / unit / n,
            norm_signal=bss / unit / unit,
            norm_gain=ks / unit / unit / n,
            resolvent=(ks / unit + share * k) / unit,
            resolvent_square=k / unit / unit,
        )

    def solve(self, increasing: Callable[[Shrinkage], float], most: float = 0.0) -> Shrinkage | None:
        """The shrinkage at which a function that rises with κ is zero, or None if β̂ vanishes before that.

        The search goes on at least to κ = `most`.
        """
        typical = self.least_kappa + self.population.trace / self.population.m
        low = math.log(LEAST_SHRINKAGE * (self.least_kappa + self._weakest))
        high = math.log(MOST_SHRINKAGE * (self.least_kappa + self._strongest) + most)
        root = solve_increasing(
            lambda log_added: increasing(self.at(math.exp(log_added))), math.log(typical), low, high
        )
        return None if root == high else self.at(math.exp(root))

    def check(self, shrinkage: Shrinkage) -> None:
        """Raise NoTheory if a fit in floating point would not see all the directions that this shrinkage keeps."""
        if self._weakest + shrinkage.kappa < RESOLUTION * self._strongest:
            raise NoTheory("the covariance is singular in floating point, and the fit is not regularised")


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
    kappa: float
    noise: float
    extra_noise: float = 0.0

    def norm(self, q: float) -> float:
        population, length = self.population, self.length()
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
        return self.population.m if self.population.null_risk > 0 else 0.0

    def true_support(self) -> float:
        return self.population.nonzeros

    def coef_error(self) -> float:
        return self._sum_of_squares("the error of the coefficients", self._lost(), 1.0)

    def length(self) -> float:
        """‖β̂‖₂."""
        return math.sqrt(self._sum_of_squares("the norm", self._kept(), 1.0, power=0.5))

    def check_risk(self) -> float:
        """Return the mean risk of this β̂, or raise NoTheory if its typical risk is not close to that."""
        return self._sum_of_squares("the risk", self._lost(), self.population.variances, offset=self.population.sigma2)

    def _kept(self) -> Vector:
        return self.population.variances / (self.population.variances + self.kappa)

    def _lost(self) -> Vector:
        return self.kappa / (self.population.variances + self.kappa)

    def _noise_variances(self) -> Vector:
        """The variance of β̂ along one eigenvector of each level, for a given β."""
        s = self.population.variances
        return (self.noise / self.validity.n * s + self.extra_noise) / (s + self.kappa) / (s + self.kappa)

    def _sum_of_squares(
        self, quantity: str, factors: Vector, weights: Vector | float, offset: float = 0.0, power: float = 1.0
    ) -> float:
        """The mean of offset + Σ weight·(factor·β + noise)² over the eigenvectors, checked to be typical."""
        population = self.population
        noise, signal = weights * self._noise_variances(), weights * factors**2
        total = offset + float(population.counts @ noise + population.signals @ signal)
        random_sizes = noise + signal * population.beta_variances
        self.validity.check_squares(quantity, total, population.counts, random_sizes, power)
        return total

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
                means = np.zeros(1) if chain.beta is None else chain.shrunk_beta(self.kappa)
                counts = np.full(len(means), population.m / len(means))
                return counts, means, np.full(len(means), population.counts @ variances / population.m)
        raise NoTheory("a spectrum decides the ℓ2 norm alone: other norms need the basis of the population")

    def _check_largest(self, largest: float) -> None:
        """The ℓ∞ norm treats the coefficients as independent. Check that their correlation cannot change it much."""
        counts, m, variances = self.population.counts, self.population.m, self._level_variances()
        total = float(counts @ variances)
        if not self.validity.applies or total == 0:
            return
        independent = 1 / float(counts @ (variances / total) ** 2)
        if math.sqrt(total / m) * (median_of_largest(m) - median_of_largest(independent)) > TOLERANCE * largest:
            raise NoTheory("the coefficients are too strongly correlated for a prediction of the largest")
