"""Solves for q = 1 on a few columns at a time, so that the cost follows the support and not the size of X.

Each round takes the support and the columns that come nearest to violating the KKT condition |Xᵀu| ≤ B. One pass
over X then tells whether any column outside this *working set* violates it.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from ..array_types import Indices, Vector
from .admm import Admm
from .data import Data, Point
from .design import Design, require_gram_memory
from .finishing import finish, warm_guess
from .interior_point import interior_guesses
from .norm_models import TIE
from .problem import Guess, Loss, Problem

# The size of the first set. On fewer columns, Python's overhead outweighs the arithmetic.
FIRST_SIZE = 150
# A set has room for this multiple of the support, and for the violators up to a larger multiple.
LEAST_GROWTH = 1.4
MOST_GROWTH = 3.0
# A set that would leave out fewer columns than this takes them all.
FEW_COLUMNS = 70
# A rough guess is not worth finishing while the violators outnumber this share of its support.
MANY_VIOLATORS = 0.03
ROUGH_VIOLATORS = 0.25
# ADMM runs for the first number of steps to judge the set, and for each later one before Newton's method is tried.
ADMM_STEPS = (5, 10, 25)
# Sets that drop columns can cycle, so after this many rounds they only grow.
SWAPPING_ROUNDS = 10
MAX_ROUNDS = 60
# Multiplications in a Gram matrix, below which computing it afresh is faster than copying what is known.
CHEAP_GRAM = 2e7
WARM_DIRECT = 1e9


class _Estimate(NamedTuple):
    """A point on all columns, with its |Xᵀu| and B. `exact` says that it is optimal on some set or at some strength."""

    point: Point
    correlations: Vector
    threshold: float
    exact: bool


class WorkingSets:
    """The working sets of one training set. Along a path, each fit takes over the Gram matrix of the last."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.columns: Indices = np.empty(0, dtype=np.intp)
        self.design: Design | None = None

    def proposals(self, loss: Loss, share: float, start: Point | None) -> Iterator[Point]:
        data = self.data
        if data.m <= FIRST_SIZE + FEW_COLUMNS:
            problem = Problem(data.whole, data.y, data.m, loss, data.whole_products)
            point = start or data.point(np.zeros(data.m), data.y, "closed form")
            for guess in _guesses(
                problem, np.concatenate((point.coef, point.free)), point.dual, share, start is not None, False
            ):
                yield from finish(problem, guess)
            return
        if start is None:
            self.design = None  # A fit without a start must not depend on earlier ones, even in its last bits.
            zero = data.point(np.zeros(data.m), data.y, "closed form")
            estimate = _Estimate(zero, np.abs(data.correlations), loss.threshold(data.y, 0.0), exact=False)
        else:
            correlations = np.abs(data.design.transposed_times(start.dual))
            estimate = _Estimate(start, correlations, correlations.max() * 0.8, exact=True)
        for round_number in range(MAX_ROUNDS):
            self._choose(estimate, only_grow=round_number >= SWAPPING_ROUNDS)
            if (improved := (yield from self._round(loss, share, estimate))) is None:
                return
            estimate = improved

    def _round(self, loss: Loss, share: float, last: _Estimate) -> Generator[Point, None, _Estimate | None]:
        """Proposals from the present set. If it turns out too small, returns the estimate that shows it."""
        assert self.design is not None
        data, columns = self.data, self.columns
        products = np.concatenate((data.correlations[columns], np.zeros(len(last.point.free))))
        problem = Problem(self.design, data.y, len(columns), loss, products)
        theta = np.concatenate((last.point.coef[columns], last.point.free))
        partial = len(columns) < data.m
        for guess in _guesses(problem, theta, last.point.dual, share, last.exact, partial):
            if partial and guess.method != "warm start":
                rounded = guess.theta.copy()
                rounded[: problem.m] *= guess.column_signs != 0
                estimate = self._estimate(problem.point(rounded, guess.dual, guess.method), exact=False)
                support = rounded[: problem.m].nonzero()[0]
                if len(support) and not guess.close:
                    estimate = estimate._replace(threshold=np.median(estimate.correlations[columns[support]]))
                if (
                    self._violators(estimate)
                    > (ROUGH_VIOLATORS if guess.method == "rough" else MANY_VIOLATORS) * len(support) + 2
                ):
                    return estimate
                if guess.method == "rough":
                    continue
            for point in finish(problem, guess):
                if not partial:
                    yield point
                elif self._violators(estimate := self._estimate(point, exact=True)):
                    return estimate
                else:
                    yield estimate.point
        return None

    def _estimate(self, point: Point, *, exact: bool) -> _Estimate:
        coef = np.zeros(self.data.m)
        coef[self.columns] = point.coef
        correlations = np.abs(self.data.design.transposed_times(point.dual))
        return _Estimate(point._replace(coef=coef), correlations, correlations[self.columns].max() * (1 + TIE), exact)

    def _violators(self, estimate: _Estimate) -> int:
        beyond = estimate.correlations > estimate.threshold
        beyond[self.columns] = False
        return int(np.count_nonzero(beyond))

    def _choose(self, estimate: _Estimate, *, only_grow: bool) -> None:
        data = self.data
        kept = estimate.point.coef != 0
        if only_grow:
            kept[self.columns] = True
        # How far u is from each column's constraint, which does not depend on the column's units.
        distances = (estimate.threshold - estimate.correlations) / data.given_design.column_norms
        distances[kept] = -np.inf
        count, wanted = np.count_nonzero(kept), np.count_nonzero(distances < 0)
        size = max(
            FIRST_SIZE,
            int(min(max(1.2 * wanted, LEAST_GROWTH * count + 30), MOST_GROWTH * count, max(1.3 * count, 2 * data.n))),
        )
        if size + FEW_COLUMNS >= data.m:
            self.columns, self.design = np.arange(data.m), data.whole
            return
        require_gram_memory(size)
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
        if len(new) < 0.4 * len(after):
            gram = self.design.column_gram.take(positions, axis=0).take(positions, axis=1)
            if len(new):
                gram[new] = products = design.columns(new).inner_products(design)
                gram[:, new] = products.T
            design.column_gram = gram


def _guesses(problem: Problem, theta: Vector, dual: Vector, share: float, warm: bool, partial: bool) -> Iterator[Guess]:
    """Ever better and costlier guesses."""
    if warm:
        yield warm_guess(problem, theta, dual)
    admm = Admm(problem, theta, dual, share)
    rough = admm.run(ADMM_STEPS[0])
    if partial:
        yield rough._replace(method="rough")
    for steps in ADMM_STEPS[1:]:
        yield admm.run(steps)
    yield from interior_guesses(problem)
