"""A Gaussian linear model y = x·β + noise, as the limits see it."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..errors import InputError
from ..input_checks import number_at_least
from .normal import normal_vector_norm, sphere_norm


class Level(NamedTuple):
    """An eigenvalue of Cov x, its multiplicity, and the squared length of β in its eigenspace."""

    variance: float
    count: float  # type: ignore[assignment]
    signal: float


class Coordinates(NamedTuple):
    """Coordinates that are alike: for each level, their part of β and of its projector's diagonal."""

    count: float  # type: ignore[assignment]
    parts: tuple[float, ...]
    shares: tuple[float, ...]


@dataclass(frozen=True)
class Population:
    """`coordinates` gives the ℓq norms: "random" if β̂ points in a uniform direction, the groups of
    a fixed β, or "unknown" if only the ℓ2 norm has a meaning."""

    levels: tuple[Level, ...]
    sigma2: float
    coordinates: Literal["random", "unknown"] | tuple[Coordinates, ...] = "random"

    def __post_init__(self) -> None:
        number_at_least("sigma2", self.sigma2, 0)
        object.__setattr__(self, "levels", tuple(Level(*level) for level in self.levels))
        if not all(0 < s < math.inf and 0 <= k < math.inf and 0 <= b < math.inf for s, k, b in self.levels):
            raise InputError("Variances must be positive, and sizes and signals finite and not negative.")

    @property
    def m(self) -> float:
        return sum(level.count for level in self.levels)

    @property
    def null_risk(self) -> float:
        """The risk of β̂ = 0."""
        return self.sigma2 + sum(s * b for s, _, b in self.levels)

    @property
    def is_isotropic(self) -> bool:
        return len(self.levels) == 1 and self.levels[0].variance == 1

    def kappa_for(self, freedom: float) -> float:
        """The κ at which shrinking each level by s/(s + κ) leaves that many degrees of freedom."""
        kappa = max(self.m / freedom - 1, 0.0) * min(self.levels)[0]
        # Newton's method on the reciprocal, which is concave: it rises to the root from this bound.
        for _ in range(60 if len(self.levels) > 1 and kappa else 0):
            left = slope = 0.0
            for s, k, _ in self.levels:
                left += k * s / (s + kappa)
                slope += k * s / (s + kappa) ** 2
            step = (left / freedom - 1) * left / slope
            kappa += step
            if step <= 1e-8 * kappa:
                break
        return kappa

    def shrinkage(self, kappa: float, n: float) -> tuple[float, float, float, float]:
        """At κ: the bias and the gain of noise in the risk, then those two parts of ‖β̂‖₂²."""
        bias = gain = norm_signal = norm_gain = 0.0
        for s, k, b in self.levels:
            kept = (s / (s + kappa)) ** 2
            bias += b * s * (kappa / (s + kappa)) ** 2
            gain += k * kept
            norm_signal += b * kept
            norm_gain += k * kept / s
        return bias, gain / n, norm_signal, norm_gain / n

    def shrunk_norm(self, kappa: float, noise: float, q: float) -> float:
        """‖β̂‖_q for β̂ ~ N(Σ(Σ + κ)⁻¹β, noise·Σ(Σ + κ)⁻²)."""
        if q == 2 or isinstance(self.coordinates, str):
            _, _, signal, gain = self.shrinkage(kappa, 1)
            shape = 1.0 if q == 2 else sphere_norm(self.m, q) if self.coordinates == "random" else math.nan
            return math.sqrt(signal + noise * gain) * shape
        variances = [level.variance for level in self.levels]
        groups = [
            (
                count,
                sum(part * s / (s + kappa) for part, s in zip(parts, variances, strict=True)),
                math.sqrt(noise * sum(h * s / (s + kappa) ** 2 for h, s in zip(shares, variances, strict=True))),
            )
            for count, parts, shares in self.coordinates
            if count > 0
        ]
        return normal_vector_norm(groups, q)


def isotropic(m: float, r2: float = 1, sigma2: float = 1, nonzeros: float | None = None) -> Population:
    """Cov x = I and ‖β‖² = r2. β points in a random direction, or has `nonzeros` equal entries."""
    levels = (Level(1.0, number_at_least("m", m, 1e-300), number_at_least("r2", r2, 0)),)
    if nonzeros is None:
        return Population(levels, sigma2)
    used = Coordinates(nonzeros, (math.sqrt(r2 / nonzeros),), (1.0,))
    return Population(levels, sigma2, (used, Coordinates(m - nonzeros, (0.0,), (1.0,))))


def equicorrelated(
    m: float, r2: float = 1, sigma2: float = 1, rho: float = 0.5, nonzeros: float | None = None
) -> Population:
    """Cov x = (1 − ρ)·I + ρ·11ᵀ; β as in `isotropic`."""
    along_ones = r2 * ((nonzeros or 1) / m)
    levels = Level(1 + (m - 1) * rho, 1, along_ones), Level(1 - rho, m - 1, r2 - along_ones)
    if nonzeros is None:
        return Population(levels, sigma2)
    entry, shares = math.sqrt(r2 / nonzeros), (1 / m, 1 - 1 / m)
    mean = entry * nonzeros / m
    groups = (
        Coordinates(nonzeros, (mean, entry - mean), shares),
        Coordinates(m - nonzeros, (mean, -mean), shares),
    )
    return Population(levels, sigma2, groups)


def latent(m: float, r2: float = 1, sigma2: float = 1, d: float = 20) -> Population:
    """x = Wz + u and y = θ·z + ξ, with ‖θ‖² = r2 and Var ξ = sigma2; averaged over W if m < d."""
    if m < d:
        return Population((Level(2.0, m, r2 * m / (4 * d)),), sigma2 + r2 * (1 - m / (2 * d)))
    spike = m / d
    levels = Level(1 + spike, d, r2 * spike / (1 + spike) ** 2), Level(1.0, m - d, 0.0)
    return Population(levels, sigma2 + r2 / (1 + spike))


def weak_features(m: float) -> Population:
    """y ~ N(0, 1) and x = y·1 + N(0, I): the latent model with d = 1 and W = 1."""
    model = latent(m, r2=1, sigma2=0, d=1)
    return Population(model.levels, model.sigma2, (Coordinates(m, (1 / (m + 1), 0.0), (1 / m, 1 - 1 / m)),))
