"""Solves for q = 1, which is ℓ∞ training and the lasso, in rounds on a growing working set.

Within a round, ever better guesses of the signs are handed to Newton's method: a warm start, ADMM, and at last the
interior point.
"""

from collections.abc import Generator, Iterator

import numpy as np

from ..array_types import Vector
from .admm import Admm
from .data import Point
from .finishing import NEARLY_LINEAR, cold_guess, finish, is_tall, warm_guess
from .interior_point import interior_guesses
from .problem import Guess, Loss, Problem, Quality
from .working_set import LEAST_SIZE, MOST_ROOM, Estimate, WorkingSet

# Sets that drop columns can cycle, so each is larger than the last by its violators, between these factors.
LEAST_GROWTH = 1.1
MOST_GROWTH = 1.4
# Along a path, the support grows by up to this factor from one fit to the next.
PATH_ROOM = 1.8
# A round ends when the violators of a guess outnumber this share of its support. A rough guess overstates them.
TOO_MANY_VIOLATORS = {Quality.ROUGH: 0.03, Quality.FAIR: 0.01, Quality.CLOSE: 0.0, Quality.CONVERGED: 0.0}
# ADMM runs a few steps to judge the set, and some more before Newton's method is tried. If that fails, it runs ever
# more, up to a number that grows with the columns as the cost of the interior point does.
ROUGH_STEPS = 5
FAIR_STEPS = 10
MORE_STEPS = 3
STEPS_PER_COLUMN = 0.1
# ADMM factors a matrix of all columns in the set. Beyond this many for each row, the interior point is cheaper.
ADMM_WIDTH = 3
# A round stalls if it leaves this share of the violators though the set had room. From then on, only the interior point
# is trusted to judge the set.
STALLED = 0.7
# With this many violators for each row, u ranks the columns badly. The strength is then approached by this factor.
HOPELESS_VIOLATORS = 2
STRENGTH_STEP = 0.8


def l1_rounds(columns: WorkingSet, loss: Loss, start: Point | None) -> Iterator[Point]:
    """Proposals, from the fit at a nearby strength or from scratch."""
    data, cold = columns.data, start is None
    # The lasso's Newton steps need no pass over the rows, so they are worth a try from the last fit.
    try_start = not cold and not loss.attacks
    if columns.always_whole:
        problem, point = Problem.on_all_columns(data, loss), start or data.zero
        for guess in _guesses(problem, np.concatenate((point.coef, point.free)), point.dual, try_start=try_start):
            yield from finish(problem, guess)
        return

    if cold:
        columns.forget()
    estimate, may_approach, last_violators = columns.estimate_at_start(start), cold, data.m
    columns.choose(estimate, PATH_ROOM * estimate.support)
    judge_from = Quality.ROUGH if cold else Quality.FAIR
    while outcome := (yield from _round(columns, loss, estimate.point, try_start=try_start, judge_from=judge_from)):
        estimate, try_start = outcome
        size, violators = len(columns.columns), columns.violators(estimate)
        if may_approach and violators > HOPELESS_VIOLATORS * data.n:
            estimate, try_start, may_approach = _approach(columns, loss), False, False
            columns.choose(estimate, PATH_ROOM * estimate.support)
            continue
        if violators > STALLED * last_violators and PATH_ROOM * estimate.support < size:
            judge_from = Quality.CLOSE
        last_violators = violators
        columns.choose(estimate, np.clip(size + violators, LEAST_GROWTH * size, MOST_GROWTH * size))


def _round(
    columns: WorkingSet, loss: Loss, start: Point, *, try_start: bool, judge_from: Quality
) -> Generator[Point, None, tuple[Estimate, bool] | None]:
    """Proposals from the present set, which is judged by each guess of at least the quality `judge_from`.

    If the set is too small, returns the estimate that shows it, and whether that is the exact fit on the set.
    """
    problem, theta = columns.restrict(loss, start)
    partial = problem.m < columns.data.m
    rough = partial and judge_from == Quality.ROUGH
    for guess in _guesses(problem, theta, start.dual, try_start=try_start, rough=rough):
        if partial and guess.quality >= judge_from:
            estimate = columns.estimate_at_guess(problem, guess)
            if columns.violators(estimate) > TOO_MANY_VIOLATORS[guess.quality] * estimate.support:
                return estimate, False
        if guess.quality == Quality.ROUGH:
            continue
        for point in finish(problem, guess):
            yield columns.extend(point)
            # Only a proposal that the certificate refused comes back here.
            if partial and columns.violators(estimate := columns.estimate_at_point(point)):
                return estimate, True
    return None


def _guesses(problem: Problem, theta: Vector, dual: Vector, *, try_start: bool, rough: bool = False) -> Iterator[Guess]:
    """Ever better and costlier guesses, starting from θ and u. A `rough` one is given only on request."""
    n, attacks, support = problem.design.n, problem.loss.attacks, np.count_nonzero(theta[: problem.m])
    # On a tall matrix, smoothing gets there from any start in fewer passes than ADMM.
    if try_start or (attacks and is_tall(n, problem.m) and not rough):
        yield warm_guess(problem, theta, dual) if support else cold_guess(problem)
    if (not attacks or support < NEARLY_LINEAR * n) and problem.m <= max(ADMM_WIDTH * n, 2 * LEAST_SIZE):
        admm = Admm(problem, theta, dual)
        guess = admm.run(ROUGH_STEPS)
        if rough:
            yield guess._replace(quality=Quality.ROUGH)
        steps = FAIR_STEPS
        while steps <= max(STEPS_PER_COLUMN * problem.m, MORE_STEPS * FAIR_STEPS):
            guess = admm.run(steps)
            yield guess
            theta, dual = guess.theta, guess.dual
            if _nearly_interpolates(guess):
                break
            steps *= MORE_STEPS
    if theta[: problem.m].any():
        yield from interior_guesses(problem, (theta, dual))
    yield from interior_guesses(problem)  # A warm start can jam where the central one does not.


def _approach(columns: WorkingSet, loss: Loss) -> Estimate:
    """Follows the path roughly from β = 0 towards this strength, or until the fit stops changing."""
    estimate, share, n = columns.estimate_at_start(None), STRENGTH_STEP**2, columns.data.n
    while share > loss.share:
        columns.choose(estimate, PATH_ROOM * estimate.support)
        problem, theta = columns.restrict(loss.at_share(share), estimate.point)
        guess = Admm(problem, theta, estimate.point.dual).run(FAIR_STEPS)
        estimate = columns.estimate_at_guess(problem, guess)
        if _nearly_interpolates(guess) or (not loss.attacks and estimate.support >= n):
            break
        # A support that leaves most of the set unused can take longer steps.
        share *= STRENGTH_STEP if MOST_ROOM * estimate.support > min(problem.m, n) else STRENGTH_STEP**2
    return estimate


def _nearly_interpolates(guess: Guess) -> bool:
    return bool(np.count_nonzero(guess.row_signs == 0) >= NEARLY_LINEAR * len(guess.row_signs))
