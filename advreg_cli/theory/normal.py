"""Facts about a standard normal G that the limits are made of."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import scipy

from ..attacks import MEAN_ABS_NORMAL

ROOT_HALF = math.sqrt(0.5)
_quantile = NormalDist().inv_cdf


def tail_moments(t: float) -> tuple[float, float, float]:
    """P(|G| > t), E(|G| − t)₊ and E(|G| − t)₊²."""
    tail = math.erfc(t * ROOT_HALF)
    first = MEAN_ABS_NORMAL * math.exp(-t * t / 2) - t * tail
    return tail, first, tail - t * first


def tail_threshold(tail: float) -> float:
    """The t with P(|G| > t) = tail."""
    return -_quantile(tail / 2) if tail < 1 else 0.0


def median_of_largest(count: float) -> float:
    """The median of the largest of `count` values |G|."""
    return tail_threshold(-math.expm1(-math.log(2) / count))


def sphere_norm(m: float, q: float) -> float:
    """The typical ℓq norm of a uniform unit vector in m dimensions."""
    if math.isinf(q):
        return min(1.0, median_of_largest(m) / math.sqrt(m))
    log_moment = math.lgamma((q + 1) / 2) + math.lgamma(m / 2) - math.lgamma((m + q) / 2)
    return math.exp((math.log(m / math.sqrt(math.pi)) + log_moment) / q)


def normal_vector_norm(groups: Sequence[tuple[float, float, float]], q: float) -> float:
    """The typical ℓq norm of independent normal coordinates, in groups of (count, mean, deviation)."""
    unit = max(abs(mean) + deviation for _, mean, deviation in groups)
    if unit == 0:
        return 0.0
    # The floor lets a fixed coordinate pass through the same formulas.
    scaled = [(count, abs(mean) / unit, max(deviation / unit, 1e-9)) for count, mean, deviation in groups]
    if math.isinf(q):

        def chance_above_half(t: float) -> float:
            beyond = [sum(math.erfc((t + s * mean) / sd * ROOT_HALF) for s in (1, -1)) / 2 for _, mean, sd in scaled]
            return math.prod(max(1 - b, 0.0) ** group[0] for b, group in zip(beyond, scaled, strict=True)) - 0.5

        return unit * scipy.optimize.brentq(chance_above_half, 0, 11)
    moment = math.exp(q / 2 * math.log(2) + math.lgamma((q + 1) / 2)) / math.sqrt(math.pi)
    total = sum(
        count * (mean**q if sd < 1e-6 else sd**q * moment * scipy.special.hyp1f1(-q / 2, 0.5, -((mean / sd) ** 2) / 2))
        for count, mean, sd in scaled
    )
    return unit * float(total) ** (1 / q)


def soft_threshold_norm(m: float, threshold: float, q: float) -> float:
    """The typical ℓq norm of m independent values (|G| − threshold)₊."""
    if math.isinf(q):
        return max(median_of_largest(m) - threshold, 0.0)
    if q in (1, 2):
        return (m * max(tail_moments(threshold)[int(q)], 0.0)) ** (1 / q)
    cylinder = float(scipy.special.pbdv(-q - 1, threshold)[0])
    return (m * MEAN_ABS_NORMAL * math.gamma(q + 1) * math.exp(-(threshold**2) / 4) * cylinder) ** (1 / q)
