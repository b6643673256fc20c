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
from .finishing import cold_guess, finish, is_tall, warm_guess
from .interior_point import interior_guesses
from .norm_models import TIE
from .problem import Guess, Loss, Problem, Quality

# The size of the first set. On fewer columns, Python's overhead outweighs the arithmetic.
FIRST_SIZE = 150
# A set that would leave out fewer columns than this takes them all.
FEW_COLUMNS = 70
# A set has room for the support and the violators, between these multiples of the support.
LEAST_ROOM = 1.5
MOST_ROOM = 3.0
# Sets that drop columns can cycle, so each is larger than the last by its violators, between these factors.
LEAST_GROWTH = 1.03
MOST_GROWTH = 1.4
# A set is given up when its violators outnumber this share of the support. A rough guess overstates them.
VIOLATORS = {Quality.ROUGH: 0.03, Quality.FAIR: 0.01, Quality.CLOSE: 0.01, Quality.CONVERGED: 0.0}
# ADMM runs a few steps to judge the set, and some more before Newton's method is tried. If that fails, it runs ever
# more, up to a number that grows with the columns as the cost of the interior point does.
ROUGH_STEPS = 5
FAIR_STEPS = 10
MORE_STEPS = 3
STEPS_PER_COLUMN = 0.1
# Along a path, the support grows by up to this factor from one fit to the next.
PATH_ROOM = 1.8
# With a support or zero rows of this share of n, the problem is nearly a linear program. ADMM does not find its signs.
NEARLY_LINEAR = 0.95
# With this many violators for each row, u ranks the columns badly. The strength is then approached in steps.
HOPELESS_VIOLATORS = 2
STRENGTH_STEP = 0.8
# Multiplications in a Gram matrix, below which computing it afresh is faster than copying what is known.
CHEAP_GRAM = 2e7


class _Estimate(NamedTuple):
    """A point on all columns, with its |Xᵀu| and B. It is `exact` if it is optimal on the last set."""

    point: Point
    correlations: Vector
    threshold: float
    exact: bool = False


class WorkingSets:
    """The working sets of one training set. Along a path, each fit takes over the Gram matrix of the last."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.columns: Indices = np.empty(0, dtype=np.intp)
        self.design: Design | None = None

    def proposals(self, loss: Loss, share: float, start: Point | None) -> Iterator[Point]:
        """For the loss whose strength is `share` of the one that gives β̂ = 0."""
        data = self.data
        # The lasso's Newton steps need no pass over the rows, so they are worth a try from the last fit.
        warm, may_approach = start is not None and not loss.radii_squared, start is None
        if data.m <= FIRST_SIZE + FEW_COLUMNS:
            problem, point = Problem(data.whole, data.y, data.m, loss, data.whole_products), start or data.zero
            theta = np.concatenate((point.coef, point.free))
            for guess in _guesses(problem, theta, point.dual, share, warm=warm, judge_early=False):
                yield from finish(problem, guess)
            return
        if start is None:
            self.design = None  # A fit without a start must not depend on earlier ones, even in its last bits.
        estimate = self._at(start)
        self._choose(estimate, PATH_ROOM * np.count_nonzero(estimate.point.coef))
        while (improved := (yield from self._round(loss, share, estimate.point, warm, start is None))) is not None:
            estimate, warm, size, violators = improved, improved.exact, len(self.columns), self._violators(improved)
            if may_approach and violators > HOPELESS_VIOLATORS * data.n:
                estimate, warm, may_approach = self._approach(loss, share), False, False
                self._choose(estimate, PATH_ROOM * np.count_nonzero(estimate.point.coef))
            else:
                self._choose(estimate, np.clip(size + violators, LEAST_GROWTH * size, MOST_GROWTH * size))

    def _at(self, start: Point | None) -> _Estimate:
        """The fit at another strength, or β = 0."""
        data = self.data
        correlations = np.abs(data.correlations if start is None else data.design.transposed_times(start.dual))
        return _Estimate(start or data.zero, correlations, correlations.max())

    def _approach(self, loss: Loss, share: float) -> _Estimate:
        """Follows the path roughly from β = 0 towards this strength, or until the fit stops changing."""
        estimate, present = self._at(None), STRENGTH_STEP**2
        while present > share:
            self._choose(estimate, PATH_ROOM * np.count_nonzero(estimate.point.coef))
            problem, theta = self._restrict(loss.scaled(present / share), estimate.point)
            guess = Admm(problem, theta, estimate.point.dual, present).run(FAIR_STEPS)
            estimate = self._estimate_from(problem, guess)
            support, n = np.count_nonzero(guess.column_signs), self.data.n
            if np.count_nonzero(guess.row_signs == 0) >= NEARLY_LINEAR * n or (support >= n and not loss.radii_squared):
                break
            # A support that leaves most of the set unused can take longer steps.
            present *= STRENGTH_STEP if MOST_ROOM * support > min(problem.m, n) else STRENGTH_STEP**2
        return estimate

    def _restrict(self, loss: Loss, point: Point) -> tuple[Problem, Vector]:
        """The problem on the present set, and the point's θ in it."""
        assert self.design is not None
        products = np.concatenate((self.data.correlations[self.columns], np.zeros(len(point.free))))
        problem = Problem(self.design, self.data.y, len(self.columns), loss, products)
        return problem, np.concatenate((point.coef[self.columns], point.free))

    def _round(
        self, loss: Loss, share: float, start: Point, warm: bool, growing: bool
    ) -> Generator[Point, None, _Estimate | None]:
        """Proposals from the present set. If it turns out too small, returns the estimate that shows it."""
        problem, theta = self._restrict(loss, start)
        partial = problem.m < self.data.m
        for guess in _guesses(problem, theta, start.dual, share, warm=warm, judge_early=partial and growing):
            if partial and guess.quality != Quality.WARM:
                estimate = self._estimate_from(problem, guess)
                if self._violators(estimate) > VIOLATORS[guess.quality] * np.count_nonzero(guess.column_signs):
                    return estimate
            if guess.quality == Quality.ROUGH:
                continue
            for point in finish(problem, guess):
                yield self._spread(point)
                # The certificate has refused it.
                if partial and self._violators(estimate := self._estimate(point)):
                    return estimate._replace(exact=True)
        return None

    def _spread(self, point: Point) -> Point:
        coef = np.zeros(self.data.m)
        coef[self.columns] = point.coef
        return point._replace(coef=coef)

    def _estimate(self, point: Point) -> _Estimate:
        correlations = np.abs(self.data.design.transposed_times(point.dual))
        return _Estimate(self._spread(point), correlations, correlations[self.columns].max() * (1 + TIE))

    def _estimate_from(self, problem: Problem, guess: Guess) -> _Estimate:
        estimate = self._estimate(problem.rounded_point(guess))
        on_support = estimate.correlations[self.columns[guess.column_signs != 0]]
        if guess.quality >= Quality.CLOSE or not len(on_support):
            return estimate
        # ADMM's correlations on the support scatter around B. Repeats of those columns are no violators.
        rank = 3 * len(on_support) // 4
        return estimate._replace(threshold=np.partition(on_support, rank)[rank])

    def _violators(self, estimate: _Estimate) -> int:
        beyond = estimate.correlations > estimate.threshold
        beyond[self.columns] = False
        return int(np.count_nonzero(beyond))

    def _choose(self, estimate: _Estimate, least_size: float) -> None:
        data, in_support = self.data, estimate.point.coef != 0
        support = int(np.count_nonzero(in_support))
        wanted = np.count_nonzero(in_support | (estimate.correlations > estimate.threshold))
        # No more than n columns are needed in the end.
        room = min(max(LEAST_ROOM * support, wanted), MOST_ROOM * support, LEAST_ROOM * data.n)
        size = int(max(FIRST_SIZE, least_size, room))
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


def _guesses(
    problem: Problem, theta: Vector, dual: Vector, share: float, *, warm: bool, judge_early: bool
) -> Iterator[Guess]:
    """Ever better and costlier guesses."""
    n, support = problem.design.n, np.count_nonzero(theta[: problem.m])
    tall = problem.loss.radii_squared > 0 and is_tall(n, problem.m)
    if warm or (tall and support and not judge_early):
        yield warm_guess(problem, theta, dual)
    elif tall and not judge_early:
        yield cold_guess(problem, share)
    if support < NEARLY_LINEAR * n or not problem.loss.radii_squared:
        admm = Admm(problem, theta, dual, share)
        rough = admm.run(ROUGH_STEPS)
        if judge_early:
            yield rough._replace(quality=Quality.ROUGH)
        steps = FAIR_STEPS
        while steps <= max(STEPS_PER_COLUMN * problem.m, MORE_STEPS * FAIR_STEPS):
            yield (guess := admm.run(steps))
            if np.count_nonzero(guess.row_signs == 0) >= NEARLY_LINEAR * n:
                break
            steps *= MORE_STEPS
    yield from interior_guesses(problem)
