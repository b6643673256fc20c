"""Which method is tried when. The table in docs/solver.md has the same rows as `METHODS`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from . import linalg
from .certificate import TOLERANCE, first_certified, tolerance_for
from .conic import solve_with_cvxpy
from .data import Data, Point
from .design import Design
from .finishing import SMALL_SIDE, cold_guess, finish, newton_is_cheap, warm_guess
from .fit import Fit
from .interior_point import interior_guesses
from .kernel_newton import kernel_newton
from .l1_rounds import l1_rounds
from .least_squares import EVEN_COLUMNS
from .problem import Loss, Problem
from .working_set import WorkingSet

# Whether a fit interpolates is judged from this many rows, which costs next to nothing.
FEW_ROWS = 8
# Above this share of the zero strength, Newton's method can start from β = 0 at any shape.
NEARLY_ZERO = 0.97
# Added to XXᵀ, as a share of its trace, so that it has a factor at any rank.
RANK_DAMPING = 1e-14
# cvxpy takes minutes on a matrix with more entries.
CVXPY_ENTRIES = 500_000
# The factor between the strengths from which a tiny one is approached.
STRENGTH_STEP = 30
# A hint blames the strength below this share of the zero strength.
TINY_SHARE = 1e-4


class Task(NamedTuple):
    """One fit. `start` is a fit at a nearby strength."""

    data: Data
    loss: Loss
    strength: float
    start: Point | None
    working_set: WorkingSet


def _zero(task: Task) -> Iterator[Point]:
    yield task.data.zero


def _start_interpolates(task: Task) -> bool:
    if task.start is None:
        return False
    data, rows = task.data, np.arange(min(task.data.n, FEW_ROWS))
    residual = data.y[rows] - data.design.rows(rows) @ task.start.coef
    return bool(residual @ residual <= TOLERANCE**2 * (data.y[rows] @ data.y[rows]))


def _same_fit(task: Task) -> Iterator[Point]:
    """A fit that interpolates is optimal at every smaller δ."""
    assert task.start is not None
    yield task.start


def _kernel_is_small(task: Task) -> bool:
    return task.loss.p == 2 and task.data.n <= max(2 * task.data.m, SMALL_SIDE)


def _kernel_newton(task: Task) -> Iterator[Point]:
    return kernel_newton(task.data, task.strength, task.start)


def _l1_rounds(task: Task) -> Iterator[Point]:
    return l1_rounds(task.working_set, task.loss, task.start)


def _has_few_columns(task: Task) -> bool:
    return task.loss.q > 1 and newton_is_cheap(task.loss.q, task.data.n, task.data.m)


def _newton(task: Task) -> Iterator[Point]:
    problem, start = Problem.on_all_columns(task.data, task.loss), task.start
    if start is not None:
        yield from finish(problem, warm_guess(problem, np.concatenate((start.coef, start.free)), start.dual))
    if task.data.n > 2 * task.data.m or task.loss.share > NEARLY_ZERO:
        yield from finish(problem, cold_guess(problem))


def _interior_point(task: Task) -> Iterator[Point]:
    problem = Problem.on_all_columns(task.data, task.loss)
    for guess in interior_guesses(problem):
        yield from finish(problem, guess)


def _row_space(task: Task) -> Iterator[Point]:
    """For p = 2, β = Xᵀα, so a factor L of XXᵀ can stand in for a wide X. Its coefficients are Lᵀα."""
    data = task.data
    factor = np.tril(linalg.cholesky(data.design.row_gram, RANK_DAMPING * data.design.row_gram.trace()))
    reduced = Data(Design(factor), data.y, data.basis)
    for point in _interior_point(task._replace(data=reduced)):
        coef = data.design.transposed_times(linalg.solve_upper(factor, point.coef))
        yield point._replace(coef=coef, free=reduced.fixed_coef(point))


def _cvxpy(task: Task) -> Iterator[Point]:
    problem = Problem.on_all_columns(task.data, task.loss)
    if (guess := solve_with_cvxpy(problem)) is not None:
        yield from finish(problem, guess)


class Method(NamedTuple):
    name: str
    applies: Callable[[Task], bool]
    propose: Callable[[Task], Iterator[Point]]


METHODS = (
    Method("zero", lambda task: task.loss.share >= 1 - TOLERANCE, _zero),
    Method("same fit", _start_interpolates, _same_fit),
    Method("kernel Newton", _kernel_is_small, _kernel_newton),
    Method("working sets", lambda task: task.loss.q == 1, _l1_rounds),
    Method("row space", lambda task: task.loss.p == 2 and task.data.design.wide, _row_space),
    Method("Newton", _has_few_columns, _newton),
    Method("interior point", lambda task: task.loss.q > 1, _interior_point),
)
LAST_RESORT = Method("cvxpy", lambda task: task.data.n * task.data.m <= CVXPY_ENTRIES, _cvxpy)


class PenalisedSolver(ABC):
    """Tries the methods from cheapest to surest, and returns the first fit that the certificate accepts.

    The *strength* is δ for adversarial training, and the penalty for the lasso.
    """

    def __init__(self, data: Data, p: float) -> None:
        self.data, self.p = data, p
        self._working_set = WorkingSet(data)

    @property
    @abstractmethod
    def zero_strength(self) -> float:
        """The least strength at which β̂ = 0."""

    @abstractmethod
    def _loss(self, strength: float, share: float) -> Loss: ...

    @abstractmethod
    def _certify(self, point: Point, strength: float) -> Fit: ...

    def _certified_fit(self, strength: float, start: Fit | None, what: str) -> Fit:
        fits = self._all_attempts(strength, start)
        return first_certified(fits, tolerance_for(self.p), what, lambda: self.hint(self._share(strength)))

    def _share(self, strength: float) -> float:
        return strength / self.zero_strength if self.zero_strength else math.inf

    def _all_attempts(self, strength: float, start: Fit | None) -> Iterator[Fit]:
        yield from self._attempts(METHODS, strength, start)
        # A tiny strength is hard to solve for directly, but the signs stop changing as it falls.
        larger = strength
        while (larger := larger * STRENGTH_STEP) < self.zero_strength:
            certified = (fit for fit in self._attempts(METHODS, larger, None) if fit.gap <= tolerance_for(self.p))
            if (easier := next(certified, None)) is not None:
                yield self._certify(self.data.point_of(easier), strength)
                yield from self._attempts(METHODS, strength, easier)
                break
        yield from self._attempts((LAST_RESORT,), strength, None)

    def _attempts(self, methods: tuple[Method, ...], strength: float, start: Fit | None) -> Iterator[Fit]:
        point = self.data.point_of(start) if start is not None and np.count_nonzero(start.coef) else None
        task = Task(self.data, self._loss(strength, self._share(strength)), strength, point, self._working_set)
        for method in methods:
            if method.applies(task):
                with suppress(np.linalg.LinAlgError, ArithmeticError):  # The next method may do better.
                    for proposal in method.propose(task):
                        yield self._certify(proposal, strength)

    def hint(self, share: float) -> str:
        """What is likely to have stopped a fit at this share of the zero strength, and its remedy."""
        if self.data.design.column_spread > EVEN_COLUMNS:
            return "The columns differ widely in size. Standardise them, or give each a budget near its spread."
        if share < TINY_SHARE:
            return f"That is only {share:.0e} of the value that makes all coefficients zero. Use a larger one."
        return "Some rows or columns may be nearly dependent. A slightly different value may succeed."
