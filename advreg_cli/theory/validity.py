"""When a large-size limit describes the median draw at a finite n.

A limit replaces random sums by their means. That is sound when each sum has many comparable terms. The checks here
estimate how far the median of such a sum lies from its mean, and raise NoTheory where that is too far.
"""

import math
from dataclasses import dataclass

from ..array_types import Vector
from ..errors import NoTheory

# The largest estimated distance between the median and the limit, as a share of the limit.
TOLERANCE = 0.15
# The risk of least squares varies as 1/χ²(k + 1), where k = |m − n|. Its median exceeds the limit's 1/k by about
# 1/(3k), so 3 is the first whole k within the tolerance. For any estimator, k is n times the denominator of its risk.
LEAST_SPARE_ROWS = 3
# A solver in double precision cannot tell a smaller share of the largest eigenvalue from zero.
RESOLUTION = 1e-24
SINGULAR = "the covariance is singular in floating point, and the fit is not regularised"


@dataclass(frozen=True)
class Validity:
    """The checks at `n` rows. With n = 1, sizes count per row and stand for the limit itself, so all checks pass."""

    n: float

    @property
    def applies(self) -> bool:
        return self.n != 1

    def check_rows(self) -> None:
        """Every fit depends on ‖y‖², a χ²(n), whose median lies 2/(3n) below its mean."""
        if self.applies and 2 / (3 * self.n) > TOLERANCE:
            raise NoTheory("a limit does not hold at so tiny an n")

    def check_random_direction(self, m: float) -> None:
        """Normal values stand in for the entries of a random unit vector. Their median length is 1/(3m) too short."""
        if self.applies and 1 / (3 * m) > TOLERANCE:
            raise NoTheory("one or two features are too few for a random direction to look normal")

    def check_spare_rows(self, denominator: float) -> None:
        """Check a risk of the form (noise + bias) / denominator."""
        self.check_rows()
        if self.applies and self.n * denominator < LEAST_SPARE_ROWS - 1e-9:
            raise NoTheory(
                f"the fit leaves fewer than {LEAST_SPARE_ROWS} rows' worth of freedom, so it varies too much between "
                "draws for a limit to hold (as near m = n with little regularisation)"
            )
        if not denominator > 1e-14:
            raise NoTheory("at m = n the limiting risk of least squares is infinite")

    def has_enough_terms(self, least_count: float) -> bool:
        """Whether `check_squares` is sure to pass, since no term can be more than 1/least_count of its sum."""
        return not self.applies or 2 / (3 * least_count) <= TOLERANCE

    def check_squares(self, quantity: str, total: float, counts: Vector, sizes: Vector, power: float = 1) -> None:
        """Check `total ** power`, where the random part of `total` is Σ sizes·χ²(counts).

        The median of a sum lies below its mean by about its third cumulant over six times its variance (the
        Cornish-Fisher expansion), and never by more than the mean of its random part.
        """
        if not self.applies or total == 0:
            return
        if power * max(sizes.tolist()) <= TOLERANCE * total:  # the usual case, in which the estimate cannot fail
            return
        shares = sizes / total
        shift = min(2 / 3 * (counts @ shares**3) / (counts @ shares**2), counts @ shares)
        if power * shift > TOLERANCE:
            raise NoTheory(f"{quantity} rests on too few directions, so it varies too much between draws")

    def check_rare_terms(self, quantity: str, expected: float, share: float = 1, q: float = 1) -> None:
        """Check a sum whose terms are each there by chance: `expected` of them, which make up `share` of it.

        For a Poisson number of exponential terms, the same expansion puts the median half a term below the mean. A
        norm of a finite order q gives the largest terms q times the weight; that of order ∞ is a median already.
        """
        order = 1 if math.isinf(q) else q
        if self.applies and share > TOLERANCE and order * share > 2 * TOLERANCE * expected:
            raise NoTheory(f"{quantity} has too few non-zero terms, so it varies too much between draws")

    def is_mostly_empty(self, log_chance_of_none: float) -> bool:
        """Whether such a sum has no term at all in most draws, so that its median is exactly zero."""
        return self.applies and log_chance_of_none > -math.log(2)
