"""The few columns on which a problem with q = 1 is solved, so that the cost follows the support and not the size of X.

A set takes the support, and the columns that come nearest to violating the KKT condition |Xᵀu| ≤ B. One pass over X
tells whether any column outside it is such a *violator*.
"""

from typing import NamedTuple

import numpy as np

from ..array_types import Indices, Vector
from .data import Data, Point
from .design import Design, require_gram_memory
from .norm_models import TIE
from .problem import Guess, Loss, Problem, Quality

# The least size of a set. On fewer columns, Python's overhead outweighs the arithmetic.
LEAST_SIZE = 150
# A set that would leave out fewer columns than this takes them all.
FEW_COLUMNS = 70
# A set has room for the support and the violators, between these multiples of the support.
LEAST_ROOM = 1.5
MOST_ROOM = 3.0
# ADMM's correlations on the support scatter around B. This quantile of them spares the repeats of those columns.
THRESHOLD_QUANTILE = 0.75
# Multiplications in a Gram matrix, below which computing it afresh is faster than copying what is known.
CHEAP_GRAM = 2e7


class Estimate(NamedTuple):
    """A point on all columns, with its |Xᵀu| and B."""

    point: Point
    correlations: Vector
    threshold: float

    @property
    def support(self) -> int:
        return int(np.count_nonzero(self.point.coef))


class WorkingSet:
    """The present columns of one training set. Each choice takes over what it can of the last Gram matrix."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.always_whole = data.m <= LEAST_SIZE + FEW_COLUMNS
        self.columns: Indices = np.empty(0, dtype=np.intp)
        self.design: Design | None = None

    def forget(self) -> None:
        """Makes what follows independent of earlier fits, even in its last bits."""
        self.design = None

    def choose(self, estimate: Estimate, least_size: float) -> None:
        data, in_support, support = self.data, estimate.point.coef != 0, estimate.support
        wanted = int(np.count_nonzero(in_support | (estimate.correlations > estimate.threshold)))
        # No more than n columns are needed in the end.
        room = min(max(LEAST_ROOM * support, wanted), MOST_ROOM * support, LEAST_ROOM * data.n)
        size = int(max(LEAST_SIZE, least_size, room))
        if size + FEW_COLUMNS >= data.m:
            self.columns, self.design = np.arange(data.m), data.whole
            return
        require_gram_memory(size)
        # How far u is from each column's constraint, which does not depend on the column's units.
        distances = (estimate.threshold - estimate.correlations) / data.given_design.column_norms
        distances[in_support] = -np.inf
        columns = np.sort(np.argpartition(distances, size)[:size])
        design = data.design.columns(columns).beside(data.basis)
        if data.n * size**2 > CHEAP_GRAM:
            self._reuse_gram(columns, design)
        self.columns, self.design = columns, design

    def _reuse_gram(self, columns: Indices, design: Design) -> None:
        """Gives the new set's design its Gram matrix, if most of that is known from the last set."""
        if self.design is None:
            return
        free = np.arange(self.data.m, self.data.m + self.data.basis.shape[1])
        before, after = np.concatenate((self.columns, free)), np.concatenate((columns, free))
        positions = np.searchsorted(before, after).clip(max=len(before) - 1)
        new = (before[positions] != after).nonzero()[0]
        if 2 * len(new) < len(after):  # A symmetric product costs half as much for each entry.
            gram = self.design.column_gram.take(positions, axis=0).take(positions, axis=1)
            if len(new):
                gram[new] = products = design.columns(new).inner_products(design)
                gram[:, new] = products.T
            design.column_gram = gram

    def restrict(self, loss: Loss, point: Point) -> tuple[Problem, Vector]:
        """The problem on these columns, and the point's θ in it."""
        assert self.design is not None
        products = np.concatenate((self.data.correlations[self.columns], np.zeros(len(point.free))))
        problem = Problem(self.design, self.data.y, len(self.columns), loss, products)
        return problem, np.concatenate((point.coef[self.columns], point.free))

    def extend(self, point: Point) -> Point:
        """A point on these columns, with zeros for all others."""
        coef = np.zeros(self.data.m)
        coef[self.columns] = point.coef
        return point._replace(coef=coef)

    def estimate_at_start(self, start: Point | None) -> Estimate:
        """From the fit at another strength, or from β = 0."""
        data = self.data
        correlations = np.abs(data.correlations if start is None else data.design.transposed_times(start.dual))
        return Estimate(start or data.zero, correlations, correlations.max())

    def estimate_at_point(self, point: Point) -> Estimate:
        """From a point that is optimal on these columns."""
        correlations = np.abs(self.data.design.transposed_times(point.dual))
        return Estimate(self.extend(point), correlations, correlations[self.columns].max() * (1 + TIE))

    def estimate_at_guess(self, problem: Problem, guess: Guess) -> Estimate:
        estimate = self.estimate_at_point(problem.rounded_point(guess))
        on_support = estimate.correlations[self.columns[guess.column_signs != 0]]
        if guess.quality >= Quality.CLOSE or not len(on_support):
            return estimate
        rank = int(THRESHOLD_QUANTILE * len(on_support))
        return estimate._replace(threshold=np.partition(on_support, rank)[rank])

    def violators(self, estimate: Estimate) -> int:
        beyond = estimate.correlations > estimate.threshold
        beyond[self.columns] = False
        return int(np.count_nonzero(beyond))
