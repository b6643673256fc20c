"""Facts about a standard normal G that the limits are made of."""

import math
from statistics import NormalDist

import numpy as np
import scipy

from ..array_types import Vector
from ..attacks import MEAN_ABS_NORMAL

ROOT_HALF = math.sqrt(0.5)
# So many deviations from its mean, a normal tail is 0 in floating point.
UNREACHABLE = 40
# The largest chance whose complement has a logarithm.
ALMOST_SURE = math.nextafter(1, 0)
_quantile = NormalDist().inv_cdf


def tail_moments(t: float) -> tuple[float, float, float]:
    """Q(t) = P(|G| > t), M₁(t) = E(|G| − t)₊ and M₂(t) = E(|G| − t)₊²."""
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
    if m <= 1:
        return 1.0
    if math.isinf(q):
        return min(1.0, median_of_largest(m) / math.sqrt(m))
    moment = math.gamma((q + 1) / 2) / math.sqrt(math.pi)
    return (m * moment) ** (1 / q) / float(scipy.special.poch(m / 2, q / 2)) ** (1 / q)


def soft_threshold_norm(m: float, threshold: float, q: float) -> float:
    """`thresholded_norm` for m standard normal values, in closed form."""
    if math.isinf(q):
        return max(median_of_largest(m) - threshold, 0.0)
    return float(2 * m * positive_part_moment(np.asarray(-threshold), q)) ** (1 / q)


def thresholded_norm(counts: Vector, means: Vector, deviations: Vector, thresholds: Vector | float, q: float) -> float:
    """The typical ℓq norm of independent values (|mean + deviation·G| − threshold)₊, with `counts` of each kind.

    For finite q it is the q-th root of the mean of ‖·‖_q^q, and for q = ∞ the median.
    """
    # Values that never pass their threshold are left out, since their deviation can dwarf all the others.
    can_pass = np.abs(means) + UNREACHABLE * deviations > thresholds
    if not can_pass.any():
        return 0.0
    counts, means, deviations, thresholds = (
        values[can_pass] for values in np.broadcast_arrays(counts, means, deviations, thresholds)
    )
    unit = float(np.max(np.abs(means) + deviations))
    # The floor lets a value without noise pass through the same formulas.
    deviations = np.maximum(deviations / unit, 1e-9)
    # Row 0 is for a positive value, and row 1 for a negative one.
    margins = (np.stack([means, -means]) - thresholds) / unit

    if math.isinf(q):

        def chance_below_less_half(t: float) -> float:
            beyond = scipy.special.ndtr((margins - t) / deviations).sum(axis=0)
            return math.exp(counts @ np.log1p(-np.minimum(beyond, ALMOST_SURE))) - 0.5

        if chance_below_less_half(0) >= 0:
            return 0.0
        return unit * scipy.optimize.brentq(chance_below_less_half, 0, 25)
    moments = deviations**q * positive_part_moment(margins / deviations, q).sum(axis=0)
    return unit * float(counts @ moments) ** (1 / q)


def positive_part_moment(x: Vector, q: float) -> Vector:
    """E(x + G)₊^q, entry by entry."""
    x = np.maximum(x, -UNREACHABLE)
    if q in (1, 2):
        chance = scipy.special.ndtr(x)
        first = x * chance + MEAN_ABS_NORMAL / 2 * np.exp(-x * x / 2)
        return first if q == 1 else chance + x * first
    # The parabolic cylinder function overflows for large x, where the moment's series in 1/x² is accurate.
    near, far = np.minimum(x, 30), np.maximum(x, 30)
    cylinder = scipy.special.pbdv(-q - 1, -near)[0]
    exact = MEAN_ABS_NORMAL / 2 * math.gamma(q + 1) * np.exp(-near * near / 4) * cylinder
    return np.where(x <= 30, exact, far**q * (1 + q * (q - 1) / (2 * far**2)))
