"""Which method is tried when. The table in docs/solver.md has the same rows as `METHODS`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from .certificate import TOLERANCE, first_certified, tolerance_for
from .conic import solve_with_cvxpy
from .data import Data, Point
from .finishing import SMALL_SIDE, cold_guess, finish, newton_is_cheap, warm_guess
from .fit import Fit
from .interior_point import interior_guesses
from .kernel_newton import kernel_newton
from .problem import Loss, Problem
from .working_set import WorkingSets

FEW_ROWS = 8
# cvxpy takes minutes on a matrix with more entries.
CVXPY_ENTRIES = 500_000
# The factor between the strengths from which a tiny one is approached.
STRENGTH_STEP = 30
# Hints name the units of the columns if their lengths differ by this factor, and the strength if it is this small
# beside the one that gives β̂ = 0.
UNEVEN_COLUMNS = 1e4
TINY_SHARE = 1e-4


class Task(NamedTuple):
    """One fit. `share` is its strength over the one that gives β̂ = 0, and `start` a fit at a nearby strength."""

    data: Data
    loss: Loss
    strength: float
    share: float
    start: Point | None
    working_sets: WorkingSets

    def on_all_columns(self) -> Problem:
        return Problem(self.data.whole, self.data.y, self.data.m, self.loss, self.data.whole_products)


def _zero(task: Task) -> Iterator[Point]:
    yield task.data.zero


def _start_interpolates(task: Task) -> bool:
    """Judged by the first few rows, which costs next to nothing."""
    if task.start is None:
        return False
    data, rows = task.data, np.arange(min(task.data.n, FEW_ROWS))
    residual = data.y[rows] - data.design.rows(rows) @ task.start.coef
    return bool(residual @ residual <= TOLERANCE**2 * (data.y[rows] @ data.y[rows]))


def _same_fit(task: Task) -> Iterator[Point]:
    """A fit that interpolates is optimal at every smaller δ."""
    assert task.start is not None
    yield task.start


def _kernel_newton(task: Task) -> Iterator[Point]:
    return kernel_newton(task.data, task.strength, task.start)


def _working_sets(task: Task) -> Iterator[Point]:
    return task.working_sets.proposals(task.loss, task.share, task.start)


def _newton(task: Task) -> Iterator[Point]:
    problem, start = task.on_all_columns(), task.start
    if start is not None:
        yield from finish(problem, warm_guess(problem, np.concatenate((start.coef, start.free)), start.dual))
    if task.data.n > 2 * task.data.m or task.share > 0.97:
        yield from finish(problem, cold_guess(problem, task.share))


def _interior_point(task: Task) -> Iterator[Point]:
    problem = task.on_all_columns()
    for guess in interior_guesses(problem):
        yield from finish(problem, guess)


def _cvxpy(task: Task) -> Iterator[Point]:
    problem = task.on_all_columns()
    if (guess := solve_with_cvxpy(problem)) is not None:
        yield from finish(problem, guess)


class Method(NamedTuple):
    name: str
    applies: Callable[[Task], bool]
    propose: Callable[[Task], Iterator[Point]]


METHODS = (
    Method("zero", lambda task: task.share >= 1 - 1e-9, _zero),
    Method("same fit", _start_interpolates, _same_fit),
    Method("kernel Newton", lambda t: t.loss.p == 2 and t.data.n <= max(2 * t.data.m, SMALL_SIDE), _kernel_newton),
    Method("working sets", lambda task: task.loss.p == math.inf, _working_sets),
    Method("Newton", lambda t: t.loss.p < math.inf and newton_is_cheap(t.loss.q, t.data.n, t.data.m), _newton),
    Method("interior point", lambda task: task.loss.p < math.inf, _interior_point),
)
LAST_RESORT = Method("cvxpy", lambda task: task.data.n * task.data.m <= CVXPY_ENTRIES, _cvxpy)


class PenalisedSolver(ABC):
    """Tries the methods from cheapest to surest, and returns the first fit that the certificate accepts."""

    def __init__(self, data: Data, p: float) -> None:
        self.data, self.p = data, p
        self._working_sets = WorkingSets(data)

    @property
    @abstractmethod
    def zero_strength(self) -> float:
        """The least strength at which β̂ = 0."""

    @abstractmethod
    def _loss(self, strength: float) -> Loss: ...

    @abstractmethod
    def _certify(self, point: Point, strength: float) -> Fit: ...

    @abstractmethod
    def _describe(self, strength: float) -> str: ...

    def _certified_fit(self, strength: float, start: Fit | None) -> Fit:
        return first_certified(
            self._all_attempts(strength, start),
            tolerance_for(self.p),
            self._describe(strength),
            lambda: self.hint(strength / self.zero_strength),
        )

    def _all_attempts(self, strength: float, start: Fit | None) -> Iterator[Fit]:
        yield from self._attempts(METHODS, strength, start)
        # A tiny strength is hard to solve for directly, but the signs stop changing as it falls.
        larger = strength
        while (larger := larger * STRENGTH_STEP) < self.zero_strength:
            fits = self._attempts(METHODS, larger, None)
            if (easier := next((fit for fit in fits if fit.gap <= tolerance_for(self.p)), None)) is not None:
                yield self._certify(self.data.point_of(easier), strength)
                yield from self._attempts(METHODS, strength, easier)
        yield from self._attempts((LAST_RESORT,), strength, None)

    def _attempts(self, methods: tuple[Method, ...], strength: float, start: Fit | None) -> Iterator[Fit]:
        point = self.data.point_of(start) if start is not None and start.coef.any() else None
        share = strength / self.zero_strength if self.zero_strength else math.inf
        task = Task(self.data, self._loss(strength), strength, share, point, self._working_sets)
        for method in methods:
            if method.applies(task):
                with suppress(np.linalg.LinAlgError, ArithmeticError):  # The next method may do better.
                    for proposal in method.propose(task):
                        yield self._certify(proposal, strength)

    def hint(self, share: float) -> str:
        """What is likely to have stopped a fit at this share of the zero strength, and its remedy."""
        norms = self.data.design.column_norms
        if norms.max() > UNEVEN_COLUMNS * norms[norms > 0].min():
            return "The columns differ widely in size. Standardise them, or give each a budget near its spread."
        if share < TINY_SHARE:
            return f"That is only {share:.0e} of the strength that gives β̂ = 0, so rounding rules. Use a larger one."
        return "Some rows or columns may be nearly dependent. A slightly different strength may succeed."
